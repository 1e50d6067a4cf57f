//! The file list that Open and Save as share. Each of them gets its own copy of these events.

use std::path::{Path, PathBuf};

use egui::{Button, Color32, Frame, ScrollArea, TextEdit, Ui};

use crate::folder::{Entry, Folder};
use crate::theme;

#[derive(Debug)]
pub(super) struct Browser {
    documents: Folder,
    /// The folder on show, inside `documents`.
    location: PathBuf,
    entries: Vec<Entry>,
    /// Why the folder could not be listed or changed.
    error: Option<String>,
    all_files: bool,
    pub(super) file_name: String,
}

impl Browser {
    pub(super) fn new(documents: &Folder, location: &Path, file_name: String) -> Self {
        let mut browser = Self {
            documents: documents.clone(),
            location: location.to_owned(),
            entries: Vec::new(),
            error: None,
            all_files: false,
            file_name,
        };
        browser.refresh();
        browser
    }

    pub(super) fn path(&self) -> PathBuf {
        self.location.join(&self.file_name)
    }

    /// What already has the chosen name.
    pub(super) fn chosen(&self) -> Option<&Entry> {
        self.entries
            .iter()
            .find(|entry| entry.name == self.file_name)
    }

    pub(super) fn read_chosen(&self) -> Option<String> {
        self.chosen()?;
        self.documents.read(&self.path()).ok()
    }

    pub(super) fn create_folder(&mut self) {
        let path = self.documents.unused(&self.location, "New folder", "");
        match self.documents.create_folder(&path) {
            Ok(()) => self.refresh(),
            Err(error) => self.error = Some(format!("Cannot create a folder: {error}")),
        }
    }

    fn refresh(&mut self) {
        (self.entries, self.error) = match self.documents.list(&self.location) {
            Ok(entries) => (entries, None),
            Err(error) => (
                Vec::new(),
                Some(format!("Cannot list this folder: {error}")),
            ),
        };
    }
}

#[eventcov::component(part = "Browser")]
impl Browser {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let nested = self.location.parent().is_some();
            if ui.add_enabled(nested, Button::new("Up")).clicked() {
                self.location.pop();
                self.refresh();
            }
            ui.label(
                Path::new("Documents")
                    .join(&self.location)
                    .display()
                    .to_string(),
            );
        });
        let list = Frame::new().fill(Color32::WHITE).stroke((1.0, theme::DESK));
        list.inner_margin(4).corner_radius(4).show(ui, |ui| {
            ui.set_height(140.0);
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.rows(ui));
        });
        ui.horizontal(|ui| {
            let label = ui.label("File name");
            ui.add(TextEdit::singleline(&mut self.file_name).desired_width(240.0))
                .labelled_by(label.id);
            ui.checkbox(&mut self.all_files, "All files");
        });
    }

    fn rows(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 1.0;
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        let mut entered = None;
        for entry in &self.entries {
            let row = Button::selectable(entry.name == self.file_name, &entry.name)
                .min_size([ui.available_width(), 0.0].into());
            if !entry.is_file {
                #[event(name = "folder")]
                if ui.add(row.shortcut_text("Folder")).clicked() {
                    entered = Some(self.location.join(&entry.name));
                }
            } else if self.all_files || entry.name.ends_with(".txt") {
                #[event(name = "file")]
                if ui
                    .add(row.shortcut_text(format!("{} bytes", entry.bytes)))
                    .clicked()
                {
                    self.file_name.clone_from(&entry.name);
                }
            }
        }
        if let Some(location) = entered {
            self.location = location;
            self.refresh();
        }
    }
}
