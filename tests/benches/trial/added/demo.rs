//! Prints the census of the demo, or the least time of one of its frames in nanoseconds.

include!("census.rs");

fn main() {
    let mut demo = egui_demo_lib::DemoWindows::default();
    if std::env::args().any(|argument| argument == "census") {
        return census(|ui| demo.ui(ui));
    }
    let context = egui::Context::default();
    let times = (0..150).map(|_| {
        let start = std::time::Instant::now();
        frame(&context, |ui| demo.ui(ui));
        start.elapsed()
    });
    println!("{}", times.skip(20).min().unwrap().as_nanos());
}
