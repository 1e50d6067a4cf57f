//! What no written test covers.

use std::collections::HashMap;

use eventcov_model::report::{ApplicationReport, Gap, GapKind, MissedSequence};
use eventcov_model::{Fraction, Location};

use super::line::Line;
use super::page::Page;
use super::style::{self, ACCENT, FAINT};
use crate::support::wording::counted_big;

const SHOWN: usize = 5;

/// The few gaps that are most worth a test.
pub(super) fn write_best(page: &mut Page, report: &ApplicationReport) {
    if report.gaps.is_empty() {
        return;
    }
    page.heading("Most useful gaps");
    page.list(1, report.gaps.iter().take(SHOWN).map(row));
    let next = Line::styled(ACCENT, "--show-missing")
        .then(FAINT, " lists every gap, and ")
        .then(ACCENT, "cargo eventcov plan --top 20")
        .then(FAINT, " prints tests for the best.");
    page.text(1, &next);
}

fn row(gap: &Gap) -> [Line; 3] {
    [
        style::chain(&gap.events),
        Line::styled(FAINT, &gap.reason),
        style::place(gap.location.as_ref()),
    ]
}

/// Every gap that the report names.
pub(super) fn write_all(page: &mut Page, report: &ApplicationReport) {
    let events = report.events.iter();
    let places: HashMap<_, _> = events
        .filter_map(|event| Some((event.id.as_str(), event.location.as_ref()?)))
        .collect();
    for cell in &report.lengths {
        let missed = cell.figure.written().missed();
        if !missed.is_zero() {
            page.heading(format!("Missed: {}", style::sequences(&missed, cell.n)));
        }
        if cell.n == 1 {
            write_events(page, report);
        } else {
            let of_length = |missed: &&MissedSequence| missed.events.len() == cell.n;
            let listed: Vec<_> = report.missed.iter().filter(of_length).collect();
            write_sequences(page, &listed, &places);
            let unlisted = Fraction::new(listed.len() as u64, missed).missed();
            if !unlisted.is_zero() {
                let more = format!("and {unlisted} more, beyond the cap of the report's lists");
                page.text(1, &Line::styled(FAINT, more));
            }
        }
        if cell.n == report.lengths.len().min(2) {
            write_dialogs(page, report);
        }
    }
    let missed_event = report
        .events
        .iter()
        .any(|e| e.count == 0 && e.generated_count > 0);
    if missed_event || report.missed.iter().any(|missed| missed.generated) {
        page.gap();
        let key = Line::styled(ACCENT, "*").then(FAINT, " Only generated tests cover this.");
        page.text(0, &key);
    }
}

fn write_events(page: &mut Page, report: &ApplicationReport) {
    let missed = report.events.iter().filter(|event| event.count == 0);
    let rows = missed.map(|event| {
        [
            starred(Line::plain(&event.id), event.generated_count > 0),
            style::place(event.location.as_ref()),
        ]
    });
    page.list(1, rows);
}

fn write_dialogs(page: &mut Page, report: &ApplicationReport) {
    for (kind, noun, figure) in [
        (GapKind::Invocation, "invocation", &report.invocation),
        (
            GapKind::InvocationTermination,
            "termination",
            &report.invocation_termination,
        ),
    ] {
        let missed = figure.written().missed();
        if !missed.is_zero() {
            page.heading(format!("Missed: {}", counted_big(&missed, noun)));
            let gaps = report.gaps.iter().filter(|gap| gap.kind == kind);
            let row = |gap: &Gap| {
                let events = starred(style::chain(&gap.events), gap.generated);
                [events, style::place(gap.location.as_ref())]
            };
            page.list(1, gaps.map(row));
        }
    }
}

/// Sequences that differ only in their last event share a paragraph.
fn write_sequences(page: &mut Page, missed: &[&MissedSequence], places: &HashMap<&str, &Location>) {
    fn start(missed: &MissedSequence) -> &[String] {
        &missed.events[..missed.events.len() - 1]
    }
    for group in missed.chunk_by(|a, b| start(a) == start(b)) {
        let start = start(group[0]);
        let place = start.last().and_then(|last| places.get(last.as_str()));
        let after = Line::styled(FAINT, "after ")
            .join(&style::chain(start))
            .then_plain("  ")
            .join(&style::place(place.copied()));
        page.text(1, &after);
        let mut endings = Line::default();
        for (index, missed) in group.iter().enumerate() {
            endings = endings.then_plain(if index > 0 { ", " } else { "" });
            endings = starred(
                endings.then_plain(&missed.events[start.len()]),
                missed.generated,
            );
        }
        page.text(3, &endings);
    }
}

fn starred(line: Line, generated: bool) -> Line {
    line.then(ACCENT, if generated { "*" } else { "" })
}
