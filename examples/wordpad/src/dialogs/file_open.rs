//! File > Open.

use std::path::{Path, PathBuf};

use egui::{Button, Context, Label};

use super::browser::Browser;
use super::form::{self, Answer};
use crate::folder::Folder;

#[derive(Debug)]
pub(crate) struct FileOpen {
    browser: Browser,
    show_preview: bool,
    /// The file that was last previewed, and its first line.
    preview: (PathBuf, String),
    pub(crate) insert: bool,
    pub(crate) back_up: bool,
}

#[eventcov::component("FileOpen")]
impl FileOpen {
    pub(crate) fn new(documents: &Folder) -> Self {
        Self {
            browser: Browser::new(documents, Path::new(""), String::new()),
            show_preview: true,
            preview: Default::default(),
            insert: false,
            back_up: true,
        }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.browser.path()
    }

    pub(super) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Open a document", 420.0, |ui| {
            #[scope(uses = "Browser", name = "browser")]
            self.browser.show(ui);
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.show_preview, "Preview");
                if self.show_preview {
                    ui.add(Label::new(egui::RichText::new(self.first_line()).weak()).truncate());
                }
            });
            ui.checkbox(&mut self.insert, "Insert at the cursor");
            ui.checkbox(&mut self.back_up, "Back up unsaved changes");
            let exists = self.browser.chosen().is_some_and(|entry| entry.is_file);
            form::buttons(ui, |ui| {
                #[event(closes_dialog, dismiss)]
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                #[event(closes_dialog)]
                if ui.add_enabled(exists, Button::new("Open")).clicked() {
                    answer = Some(Answer::Ok);
                }
            });
        });
        if modal.should_close() {
            answer = Some(Answer::Cancel);
        }
        answer
    }

    fn first_line(&mut self) -> &str {
        if self.preview.0 != self.path() {
            let text = self.browser.read_chosen().unwrap_or_default();
            self.preview = (self.path(), text.lines().take(1).collect());
        }
        &self.preview.1
    }
}
