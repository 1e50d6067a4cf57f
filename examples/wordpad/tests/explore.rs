//! Under `cargo eventcov`, performs every event and then walks on at random.

eventcov_explore::main!(
    use egui_kittest::Harness;
    use wordpad::Wordpad;

    fn start(folder: &std::path::Path) -> Harness<'static, Wordpad> {
        let wordpad = Wordpad::with_samples(folder).unwrap();
        Harness::new_ui_state(|ui, app| app.ui(ui), wordpad)
    }

    fn invariant(app: &Wordpad) -> Result<(), String> {
        app.check_invariants()
    }
);
