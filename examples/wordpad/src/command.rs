//! Commands that write into the document. Menus only choose one, so the enum holds the events.

use crate::document::Document;
use crate::printout::PAGE_BREAK;

#[derive(Clone, Copy, Debug, eventcov::Events)]
pub(crate) enum Command {
    #[event(within = "insert")]
    Bullet,
    #[event(within = "insert")]
    PageBreak,
    #[event(within = "insert")]
    FileName,
    #[event(within = "insert.symbol")]
    Dash,
    #[event(within = "insert.symbol")]
    Copyright,
    #[event(within = "format.change_case")]
    Uppercase,
    #[event(within = "format.change_case")]
    Lowercase,
}

impl Command {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Bullet => "Bullet",
            Self::PageBreak => "Page break",
            Self::FileName => "File name",
            Self::Dash => "Dash —",
            Self::Copyright => "Copyright ©",
            Self::Uppercase => "UPPERCASE",
            Self::Lowercase => "lowercase",
        }
    }

    pub(crate) fn run(self, document: &mut Document) {
        eventcov::dispatch!(&self);
        match self {
            Self::Bullet => {
                let before = &document.text()[..document.selection().start];
                let line = before.rfind('\n').map_or(0, |newline| newline + 1);
                document.replace(line..line, "• ");
            }
            Self::PageBreak => document.insert(&format!("\n{PAGE_BREAK}\n")),
            Self::FileName => document.insert(&document.name()),
            Self::Dash => document.insert("—"),
            Self::Copyright => document.insert("©"),
            Self::Uppercase => convert(document, str::to_uppercase),
            Self::Lowercase => convert(document, str::to_lowercase),
        }
    }
}

fn convert(document: &mut Document, case: fn(&str) -> String) {
    let range = document.selection_or_word();
    let converted = case(&document.text()[range.clone()]);
    document.replace(range.clone(), &converted);
    document.select(range.start..range.start + converted.len());
}
