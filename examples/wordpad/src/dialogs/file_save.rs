//! File > Save as.

use std::path::{Path, PathBuf};

use egui::{Button, Context};

use super::browser::Browser;
use super::form::{self, Answer};
use crate::document::Document;
use crate::folder::{Folder, is_file_name};

#[derive(Debug)]
pub(crate) struct FileSave {
    browser: Browser,
    /// The document's own file, which it may always replace.
    own_path: Option<PathBuf>,
    overwrite: bool,
    pub(super) crlf: bool,
    /// File > New is waiting for the document to be saved.
    pub(super) then_new: bool,
}

#[eventcov::component("FileSave")]
impl FileSave {
    pub(crate) fn new(documents: &Folder, document: &Document, then_new: bool) -> Self {
        let location = document.path().and_then(Path::parent);
        Self {
            browser: Browser::new(
                documents,
                location.unwrap_or(Path::new("")),
                document.name(),
            ),
            own_path: document.path().map(Path::to_owned),
            overwrite: false,
            crlf: document.crlf,
            then_new,
        }
    }

    pub(super) fn path(&self) -> PathBuf {
        self.browser.path()
    }

    pub(super) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Save as", 420.0, |ui| {
            #[scope(uses = "Browser", name = "browser")]
            self.browser.show(ui);
            ui.checkbox(&mut self.crlf, "Windows line endings");
            ui.checkbox(&mut self.overwrite, "Replace an existing file");
            let problem = self.problem();
            form::problem(ui, problem);
            form::buttons(ui, |ui| {
                #[event(closes_dialog, dismiss)]
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                #[event(closes_dialog)]
                if ui
                    .add_enabled(problem.is_none(), Button::new("Save"))
                    .clicked()
                {
                    answer = Some(Answer::Ok);
                }
                if ui.button("New folder").clicked() {
                    self.browser.create_folder();
                }
            });
        });
        if modal.should_close() {
            answer = Some(Answer::Cancel);
        }
        answer
    }

    fn problem(&self) -> Option<&'static str> {
        let may_replace = self.overwrite || self.own_path == Some(self.path());
        match self.browser.chosen() {
            _ if !is_file_name(&self.browser.file_name) => Some("That is not a valid file name."),
            Some(entry) if !entry.is_file => Some("A folder has that name."),
            Some(_) if !may_replace => Some("A file has that name already."),
            _ => None,
        }
    }
}
