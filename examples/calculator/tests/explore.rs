//! Under `cargo eventcov`, presses every pair of keys and then walks on at random.

eventcov_explore::main!(
    use calculator::Calculator;
    use egui_kittest::Harness;

    fn start(_folder: &std::path::Path) -> Harness<'static, Calculator> {
        Harness::new_ui_state(|ui, app| app.ui(ui), Calculator::default())
    }
);
