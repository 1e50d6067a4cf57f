//! Keyboard shortcuts.

use egui::{Key, Modifiers, Popup, Ui};

use crate::Wordpad;
use crate::search::SearchWindow;

#[eventcov::component("Main")]
impl Wordpad {
    pub(crate) fn shortcuts(&mut self, ui: &Ui) {
        let unread = ui.input(|input| input.events.len());
        // egui's modals block the pointer, but not the keys.
        if self.dialog.is_none() {
            self.command_keys(ui);
        }
        if self.dialog.is_none() || cfg!(feature = "fault-modal-shortcut") {
            self.undo_key(ui);
        }
        // A shortcut closes the open menu, as a click would.
        if ui.input(|input| input.events.len()) < unread {
            Popup::close_all(ui.ctx());
        }
    }

    fn command_keys(&mut self, ui: &Ui) {
        #[event(opens = "SaveChanges", maybe)]
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::N)) {
            self.new_document();
        }
        #[event(opens = "FileOpen")]
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::O)) {
            self.ask_to_open();
        }
        #[event(opens = "FileSave", maybe)]
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S)) {
            self.save();
        }
        #[event(opens = "Print")]
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::P)) {
            self.ask_to_print();
        }
        #[event(shows = "find")]
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            self.show_search(SearchWindow::Find);
        }
        #[event(shows = "replace")]
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::H)) {
            self.show_search(SearchWindow::Replace);
        }
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Y)) {
            self.document.redo();
        }
    }

    fn undo_key(&mut self, ui: &Ui) {
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Z)) {
            self.document.undo();
        }
    }
}
