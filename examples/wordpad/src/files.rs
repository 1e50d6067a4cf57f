//! What the File menu does. Failures go to the status bar, and never cost the document.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};

use crate::Wordpad;
use crate::dialogs::{Dialog, FileOpen, FileSave, Print, SaveChanges};
use crate::document::Document;
use crate::printout::{Job, Source};

impl Wordpad {
    pub(crate) fn new_document(&mut self) {
        if self.document.is_modified() {
            self.open_dialog(Dialog::SaveChanges(SaveChanges::new(&self.document)));
        } else {
            self.discard_document();
        }
    }

    pub(crate) fn discard_document(&mut self) {
        self.document = Document::default();
        self.notice.clear();
    }

    pub(crate) fn ask_to_open(&mut self) {
        self.open_dialog(Dialog::FileOpen(FileOpen::new(&self.folder)));
    }

    pub(crate) fn open(&mut self, request: &FileOpen) {
        let path = request.path();
        let document = match self.folder.read(&path) {
            Ok(contents) => Document::loaded(&contents, path),
            Err(error) => {
                self.notice = format!("Cannot open {}: {error}", path.display());
                return;
            }
        };
        self.notice.clear();
        if request.insert {
            self.document.insert(document.text());
        } else if !request.back_up || self.back_up() {
            self.document = document;
        }
    }

    pub(crate) fn save(&mut self) {
        match self.document.path() {
            Some(path) => _ = self.save_to(path.to_owned()),
            None => self.ask_to_save(false),
        }
    }

    pub(crate) fn ask_to_save(&mut self, then_new: bool) {
        let dialog = FileSave::new(&self.folder, &self.document, then_new);
        self.open_dialog(Dialog::FileSave(dialog));
    }

    pub(crate) fn save_to(&mut self, path: PathBuf) -> bool {
        let saved = self.write(&path, &self.document.contents(), "Saved");
        if saved {
            self.document.mark_saved(path);
        }
        saved
    }

    pub(crate) fn ask_to_print(&mut self) {
        let dialog = Print::new(self.job.clone(), self.print_source());
        self.open_dialog(Dialog::Print(dialog));
    }

    pub(crate) fn print(&mut self, job: Job) {
        let path = self.folder.unused(Path::new(""), &job.output, ".txt");
        self.write(&path, &job.render(&self.print_source()), "Printed to");
        self.job = job;
    }

    pub(crate) fn back_up_on_close(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.back_up() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        }
    }

    fn print_source(&self) -> Source {
        Source {
            title: self.document.name(),
            text: self.text().to_owned(),
            selection: self.selected_text().to_owned(),
            grid: self.grid,
        }
    }

    /// Copies unsaved changes to a new file. Returns whether the document may now be dropped.
    fn back_up(&mut self) -> bool {
        if !self.document.is_modified() {
            return true;
        }
        let path = self.folder.unused(Path::new(""), "Recovered", ".txt");
        self.write(&path, &self.document.contents(), "Kept your changes in")
    }

    fn write(&mut self, path: &Path, text: &str, done: &str) -> bool {
        let result = self.folder.write(path, text);
        self.notice = match &result {
            Ok(()) => format!("{done} {}", path.display()),
            Err(error) => format!("Cannot write {}: {error}", path.display()),
        };
        result.is_ok()
    }
}
