//! The toolbar. Its buttons are other events than the menu entries that do the same.

use egui::{Button, Ui};

use crate::Wordpad;
use crate::search::SearchWindow;

#[eventcov::component("Main")]
impl Wordpad {
    pub(crate) fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            #[event(opens = "SaveChanges", maybe)]
            if ui.button("New").clicked() {
                self.new_document();
            }
            #[event(opens = "FileOpen")]
            if ui.button("Open").clicked() {
                self.ask_to_open();
            }
            #[event(opens = "FileSave", maybe)]
            if ui.button("Save").clicked() {
                self.save();
            }
            #[event(opens = "Print")]
            if ui.button("Print").clicked() {
                self.ask_to_print();
            }
            ui.separator();
            let document = &mut self.document;
            if ui
                .add_enabled(document.can_undo(), Button::new("Undo"))
                .clicked()
            {
                document.undo();
            }
            if ui
                .add_enabled(document.can_redo(), Button::new("Redo"))
                .clicked()
            {
                document.redo();
            }
            ui.separator();
            ui.toggle_value(&mut self.font.italic, "Italic");
            ui.toggle_value(&mut self.font.underline, "Underline");
            ui.separator();
            #[event(shows = "find")]
            if ui.button("Find").clicked() {
                self.show_search(SearchWindow::Find);
            }
        });
    }
}
