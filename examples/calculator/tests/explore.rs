//! Under `cargo eventcov`, presses every pair of keys and then walks on at random.

eventcov_explore::main!(
    use calculator::Calculator;
    use egui_kittest::Harness;

    fn start(_folder: &std::path::Path) -> Harness<'static, Calculator> {
        Harness::builder()
            .with_size([320.0, 480.0])
            .build_ui_state(|ui, app| app.ui(ui), Calculator::default())
    }
);
