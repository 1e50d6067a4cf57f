//! The application's state and its frame.

use std::io;
use std::path::PathBuf;

use egui::{Align, Layout, OutputCommand, Panel, Ui};

use crate::dialogs::Dialog;
use crate::document::Document;
use crate::folder::Folder;
use crate::font::Font;
use crate::page::{Grid, Orientation, Page};
use crate::printout::{Job, paginate};
use crate::search::Search;
use crate::{sheet, theme};

/// The whole application.
#[derive(Debug)]
pub struct Wordpad {
    pub(crate) folder: Folder,
    pub(crate) document: Document,
    pub(crate) clipboard: String,
    pub(crate) font: Font,
    pub(crate) alignment: Align,
    pub(crate) page: Page,
    /// The characters that fit on `page`.
    pub(crate) grid: Grid,
    /// The last print job, which the next one starts from.
    pub(crate) job: Job,
    pub(crate) search: Search,
    pub(crate) view: View,
    pub(crate) dialog: Option<Dialog>,
    /// The document's revision when `dialog` was opened.
    pub(crate) revision_behind_dialog: u64,
    /// The outcome of the last action, for the status bar.
    pub(crate) notice: String,
    started: bool,
}

#[derive(Debug)]
pub(crate) struct View {
    pub(crate) toolbar: bool,
    pub(crate) ruler: bool,
    pub(crate) status_bar: bool,
    pub(crate) zoom_percent: u16,
}

impl Wordpad {
    /// An editor with an empty document. It touches no file outside `documents`.
    pub fn new(documents: impl Into<PathBuf>) -> Self {
        let page = Page::default();
        Self {
            folder: Folder::new(documents.into()),
            document: Document::default(),
            clipboard: String::new(),
            font: Font::default(),
            alignment: Align::Min,
            page,
            grid: page.grid(),
            job: Job::default(),
            search: Search::default(),
            view: View {
                toolbar: true,
                ruler: true,
                status_bar: true,
                zoom_percent: 100,
            },
            dialog: None,
            revision_behind_dialog: 0,
            notice: String::new(),
            started: false,
        }
    }

    /// Like [`Self::new`], but adds two sample documents to the folder and opens one.
    ///
    /// # Errors
    /// If the folder cannot be written or read.
    pub fn with_samples(documents: impl Into<PathBuf>) -> io::Result<Self> {
        let mut wordpad = Self::new(documents);
        let welcome = wordpad.folder.add_samples()?;
        wordpad.document = Document::loaded(&wordpad.folder.read(&welcome)?, welcome);
        Ok(wordpad)
    }

    /// The document's text.
    pub fn text(&self) -> &str {
        self.document.text()
    }

    /// The selected part of the text.
    pub fn selected_text(&self) -> &str {
        self.document.selected_text()
    }

    /// Checks what must hold after every event.
    ///
    /// # Errors
    /// Says which invariant is broken.
    pub fn check_invariants(&self) -> Result<(), String> {
        let upright = Page {
            orientation: Orientation::Portrait,
            ..self.page
        };
        let broken = if self.grid != self.page.grid() && self.grid == upright.grid() {
            "the text is laid out upright on a landscape page"
        } else if self.grid != self.page.grid() {
            "the text is laid out for another page than the one set up"
        } else if self.dialog.is_some() && self.document.revision() != self.revision_behind_dialog {
            "the document changed behind a dialog"
        } else if matches!(&self.dialog, Some(Dialog::Print(print)) if print.lacks_its_selection())
        {
            "Print is set to a selection, but nothing is selected"
        } else {
            return Ok(());
        };
        Err(broken.to_owned())
    }

    /// Draws one frame and handles its input.
    pub fn ui(&mut self, ui: &mut Ui) {
        if !std::mem::replace(&mut self.started, true) {
            theme::install(ui);
            ui.memory_mut(|memory| memory.request_focus(sheet::editor_id()));
        }
        self.shortcuts(ui);
        Panel::top("bars").frame(theme::bar()).show(ui, |ui| {
            self.menus(ui);
            if self.view.toolbar {
                self.toolbar(ui);
            }
        });
        if self.view.status_bar {
            let panel = Panel::bottom("status").frame(theme::bar());
            panel.show(ui, |ui| self.status_bar(ui));
        }
        self.sheet(ui);
        self.search_window(ui.ctx());
        self.show_dialog(ui.ctx());
        self.follow_clipboard(ui);
        self.back_up_on_close(ui.ctx());
    }

    pub(crate) fn set_page(&mut self, page: Page) {
        self.page = page;
        self.grid = page.grid();
    }

    fn status_bar(&self, ui: &mut Ui) {
        let edited = if self.document.is_modified() {
            " (edited)"
        } else {
            ""
        };
        ui.horizontal(|ui| {
            ui.label(format!("{}{edited}", self.document.name()));
            ui.colored_label(theme::ACCENT, &self.notice);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 18.0;
                ui.label(format!("{}%", self.view.zoom_percent));
                ui.label(format!("Pages: {}", paginate(self.text(), self.grid).len()));
                ui.label(format!("Words: {}", self.text().split_whitespace().count()));
            });
        });
    }

    /// Lets Edit > Paste insert what any text field copied with its own keys.
    fn follow_clipboard(&mut self, ui: &Ui) {
        ui.output(|output| {
            for command in &output.commands {
                if let OutputCommand::CopyText(text) = command {
                    self.clipboard.clone_from(text);
                }
            }
        });
    }
}
