//! The modal dialogs. Each is a component, and edits a draft that only its OK applies.

mod browser;
mod file_open;
mod file_save;
mod form;
mod format_font;
mod messages;
mod page_setup;
mod print;
mod properties;

use egui::Context;

pub(crate) use self::file_open::FileOpen;
pub(crate) use self::file_save::FileSave;
use self::form::Answer;
pub(crate) use self::format_font::FormatFont;
use self::messages::Changes;
pub(crate) use self::messages::SaveChanges;
pub(crate) use self::page_setup::PageSetup;
pub(crate) use self::print::Print;
use crate::Wordpad;

#[derive(Debug)]
pub(crate) enum Dialog {
    FileOpen(FileOpen),
    FileSave(FileSave),
    Print(Print),
    PageSetup(PageSetup),
    FormatFont(FormatFont),
    SaveChanges(SaveChanges),
    About,
}

impl Wordpad {
    pub(crate) fn open_dialog(&mut self, dialog: Dialog) {
        self.revision_behind_dialog = self.document.revision();
        self.dialog = Some(dialog);
    }

    pub(crate) fn show_dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let answer = match &mut dialog {
            Dialog::FileOpen(open) => open.show(ctx),
            Dialog::FileSave(save) => save.show(ctx),
            Dialog::Print(print) => print.show(ctx),
            Dialog::PageSetup(setup) => setup.show(ctx),
            Dialog::FormatFont(font) => font.show(ctx),
            Dialog::SaveChanges(question) => question.show(ctx),
            Dialog::About => messages::about(ctx),
        };
        match (answer, dialog) {
            (None, dialog) => self.dialog = Some(dialog),
            (Some(Answer::Ok), dialog) => self.apply(dialog),
            (Some(Answer::Cancel), Dialog::PageSetup(setup))
                if cfg!(feature = "fault-cancel-applies") =>
            {
                self.page.pitch = setup.page.pitch;
            }
            (Some(Answer::Cancel), _) => {}
        }
        if answer.is_some() {
            ctx.request_repaint();
        }
    }

    fn apply(&mut self, dialog: Dialog) {
        match dialog {
            Dialog::FileOpen(open) => self.open(&open),
            Dialog::FileSave(save) => {
                self.document.crlf = save.crlf;
                if self.save_to(save.path()) && save.then_new {
                    self.discard_document();
                }
            }
            Dialog::Print(print) => self.print(print.job),
            Dialog::PageSetup(setup) => self.set_page(setup.page),
            Dialog::FormatFont(format) => self.font = format.font,
            Dialog::SaveChanges(question) => match question.changes {
                Changes::Discard => self.discard_document(),
                Changes::SaveAs => self.ask_to_save(true),
                Changes::Save => {
                    self.save();
                    if !self.document.is_modified() {
                        self.discard_document();
                    }
                }
            },
            Dialog::About => {}
        }
    }
}
