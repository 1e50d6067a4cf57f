//! Opens the editor in a window: `wordpad [DOCUMENTS_FOLDER]`.

use std::path::PathBuf;

use wordpad::Wordpad;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut wordpad = match std::env::args_os().nth(1) {
        Some(documents) => Wordpad::new(PathBuf::from(documents)),
        None => Wordpad::with_samples(std::env::temp_dir().join("wordpad"))?,
    };
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_inner_size([880.0, 620.0])
            .with_min_inner_size([720.0, 520.0]),
        ..Default::default()
    };
    eframe::run_ui_native("Wordpad", options, move |ui, _| wordpad.ui(ui))?;
    Ok(())
}
