//! Prints the census of the file dialog, in the mode that shows most.

include!("census.rs");

fn main() {
    let mut dialog = egui_file_dialog::FileDialog::new().add_save_extension("Text", "txt");
    dialog.save_file();
    census(|ui| {
        dialog.update(ui.ctx());
    });
}
