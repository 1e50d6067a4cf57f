//! For the `explore_rate` benchmark: explores as `tests/explore.rs` does, and after each run of the
//! editor gives a bare kittest loop the same input, frame for frame. Its seconds go to `$SECONDS_FILE`.

eventcov_explore::main!(
    use std::io::Write as _;
    use std::path::Path;
    use std::time::Instant;

    use egui_kittest::Harness;
    use wordpad::Wordpad;

    struct Tape(Vec<Vec<egui::Event>>);

    fn start(folder: &Path) -> Harness<'static, (Wordpad, Tape)> {
        let state = (Wordpad::with_samples(folder).unwrap(), Tape(Vec::new()));
        let draw = |ui: &mut egui::Ui, (app, tape): &mut (Wordpad, Tape)| {
            if ui.current_pass_index() == 0 {
                tape.0.push(ui.input(|input| input.raw.events.clone()));
            }
            app.ui(ui);
        };
        let mut harness = Harness::new_ui_state(draw, state);
        // Any harness runs these frames as it is built.
        harness.state_mut().1.0.clear();
        harness
    }

    impl Drop for Tape {
        fn drop(&mut self) {
            let frames = std::mem::take(&mut self.0);
            // On this thread the explorer would be watching.
            std::thread::spawn(|| replay(frames)).join().unwrap();
        }
    }

    fn replay(frames: Vec<Vec<egui::Event>>) {
        let began = Instant::now();
        let folder = tempfile::tempdir().unwrap();
        let wordpad = Wordpad::with_samples(folder.path()).unwrap();
        let mut harness = Harness::new_ui_state(|ui, app| app.ui(ui), wordpad);
        for events in frames {
            harness.input_mut().events = events;
            harness.step();
        }
        drop((harness, folder));
        let path = std::env::var_os("SECONDS_FILE").expect("the benchmark names a file");
        let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
        writeln!(file, "{}", began.elapsed().as_secs_f64()).unwrap();
    }
);
