//! Opens the calculator in a window.

use calculator::Calculator;

fn main() -> eframe::Result {
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_inner_size([320.0, 480.0])
            .with_min_inner_size([280.0, 400.0]),
        ..Default::default()
    };
    let mut calculator = Calculator::default();
    eframe::run_ui_native("Calculator", options, move |ui, _| calculator.ui(ui))
}
