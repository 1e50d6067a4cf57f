//! The colours and wording that the parts of the text report share.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use eventcov_model::{Count, Fraction, Location};

use super::line::Line;
use crate::support::wording::counted_big;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const PARTIAL: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Green for all, red for none. What lies between is the user's to judge.
pub(super) fn of_share(share: &Fraction) -> Style {
    match share.covered {
        _ if share.is_full() => GOOD,
        0 => BAD,
        _ => PARTIAL,
    }
}

/// `1 event`, `2 interactions`, `3 sequences of length 3`.
pub(super) fn sequences(count: &Count, length: usize) -> String {
    match length {
        1 => counted_big(count, "event"),
        2 => counted_big(count, "interaction"),
        _ => format!("{} of length {length}", counted_big(count, "sequence")),
    }
}

/// `a → b → c`.
pub(super) fn chain(events: &[impl Display]) -> Line {
    let mut line = Line::default();
    for (index, event) in events.iter().enumerate() {
        line = line
            .then(FAINT, if index > 0 { " → " } else { "" })
            .then_plain(event);
    }
    line
}

pub(crate) fn place(location: Option<&Location>) -> Line {
    location.map_or_else(Line::default, |location| Line::styled(FAINT, location))
}
