//! Dialogs that only ask or tell something.

use egui::{Button, Context};

use super::form::{self, Answer};
use crate::document::Document;

/// What to do with unsaved changes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Changes {
    Save,
    SaveAs,
    Discard,
}

#[derive(Debug)]
pub(crate) struct SaveChanges {
    name: String,
    has_file: bool,
    pub(super) changes: Changes,
}

#[eventcov::component("SaveChanges")]
impl SaveChanges {
    pub(crate) fn new(document: &Document) -> Self {
        Self {
            name: document.name(),
            has_file: document.path().is_some(),
            changes: Changes::Save,
        }
    }

    pub(super) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Save changes?", 360.0, |ui| {
            ui.label(format!("{} has changes that are not saved.", self.name));
            form::buttons(ui, |ui| {
                #[event(closes_dialog, dismiss)]
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                #[event(closes_dialog)]
                if ui.button("Discard").clicked() {
                    (self.changes, answer) = (Changes::Discard, Some(Answer::Ok));
                }
                #[event(opens = "FileSave", closes_dialog)]
                if ui.button("Save as…").clicked() {
                    (self.changes, answer) = (Changes::SaveAs, Some(Answer::Ok));
                }
                #[event(closes_dialog)]
                if ui.add_enabled(self.has_file, Button::new("Save")).clicked() {
                    (self.changes, answer) = (Changes::Save, Some(Answer::Ok));
                }
            });
        });
        if modal.should_close() {
            answer = Some(Answer::Cancel);
        }
        answer
    }
}

#[eventcov::component("About")]
pub(super) fn about(ctx: &Context) -> Option<Answer> {
    let mut closed = false;
    let modal = form::modal(ctx, "Wordpad", 300.0, |ui| {
        ui.label("A small text editor, written to show what eventcov measures.");
        form::buttons(ui, |ui| {
            #[event(closes_dialog, dismiss)]
            if ui.button("OK").clicked() {
                closed = true;
            }
        });
    });
    (closed || modal.should_close()).then_some(Answer::Ok)
}
