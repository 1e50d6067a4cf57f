//! What ran, and the application's own figures.

use eventcov_model::report::{ApplicationReport, Figure, TestCounts};
use eventcov_model::{Count, Fraction};

use super::line::Line;
use super::page::Page;
use super::rows::{self, Detail};
use super::style::{self, ACCENT, BAD, BOLD, FAINT, PARTIAL};
use super::table::{Align, Column};
use crate::support::wording::counted;

const BAR_WIDTH: u64 = 20;

pub(super) fn write(page: &mut Page, report: &ApplicationReport) {
    page.gap();
    page.text(0, &title(report));
    page.gap();

    let mut figures = Vec::new();
    let mut meanings = Vec::new();
    for cell in &report.lengths {
        figures.push((rows::length_title(cell.n), &cell.figure));
        meanings.push(match cell.n {
            1 => "things that a user can do".to_owned(),
            n => format!("{n} events in a row"),
        });
        if cell.n == report.lengths.len().min(2) && !report.invocations.is_empty() {
            figures.push(("Invocations".to_owned(), &report.invocation));
            figures.push(("Terminations".to_owned(), &report.invocation_termination));
            meanings.push("ways to open a dialog".to_owned());
            meanings.push("ways to open one and close it".to_owned());
        }
    }
    let names = figures.iter().map(|(name, _)| Line::plain(name));
    let cells: Vec<_> = figures.iter().map(|(_, figure)| Some(*figure)).collect();
    let mut columns = vec![Column::new(
        Align::Right,
        rows::cells(&cells, Detail::Written),
    )];
    // Bars and words say nothing once they are parted from their figures.
    let is_short = |(_, figure): &(_, &Figure)| figure.total.to_string().len() <= 11;
    let mut last = with_generated(&figures);
    if figures.iter().all(is_short) {
        let bars = figures.iter().map(|(_, figure)| bar(figure));
        columns.push(Column::new(Align::Left, bars));
        let meanings = meanings.iter().map(|text| Line::styled(FAINT, text));
        last.get_or_insert_with(|| Column::new(Align::Left, meanings));
    }
    columns.extend(last);
    page.figures(1, Column::new(Align::Left, names), columns);
}

fn title(report: &ApplicationReport) -> Line {
    let TestCounts {
        written,
        generated,
        random,
        manual,
        failed,
    } = report.tests;
    let mut title = Line::styled(BOLD, format!("Event coverage of {}", report.name));
    let has_generated = generated + random > 0;
    let noun = if has_generated {
        "written test"
    } else {
        "test"
    };
    title = title.then_plain(format!(": {}", counted(written, noun)));
    for (count, noun) in [
        (manual, "manual session"),
        (generated, "generated test"),
        (random, "random walk"),
    ] {
        if count > 0 {
            title = title.then_plain(format!(", {}", counted(count, noun)));
        }
    }
    let mut add = |style, text: String| {
        title = std::mem::take(&mut title)
            .then_plain(", ")
            .then(style, text);
    };
    if failed > 0 {
        add(BAD.bold(), counted(failed, "failed test"));
    }
    if report.skip_menus {
        add(Default::default(), "menus skipped".to_owned());
    }
    if !report.mismatches.is_empty() {
        add(PARTIAL.bold(), counted(report.mismatches.len(), "mismatch"));
    }
    if !report.warnings.is_empty() {
        add(PARTIAL.bold(), counted(report.warnings.len(), "warning"));
    }
    match report.unannotated.len() {
        0 if !report.audited => {}
        0 => add(Default::default(), counted(0, "unannotated site")),
        sites => add(PARTIAL.bold(), counted(sites, "unannotated site")),
    }
    title
}

/// Written coverage, then what generated tests add. Only full coverage fills it.
fn bar(figure: &Figure) -> Line {
    if figure.total.is_zero() {
        return Line::default();
    }
    let length = |share: Fraction| {
        let reached = |step: &u64| share.at_least(*step, BAR_WIDTH) == Some(true);
        (1..=BAR_WIDTH).take_while(reached).count()
    };
    let (written, all) = (length(figure.written()), length(figure.all()));
    let sliver = usize::from(all == 0 && figure.covered > 0);
    let filled = "█".repeat(written) + &"▏".repeat(sliver);
    Line::styled(style::of_share(&figure.written()), filled)
        .then(ACCENT, "▒".repeat(all.saturating_sub(written)))
        .then(
            FAINT,
            "·".repeat(BAR_WIDTH as usize - all.max(written) - sliver),
        )
}

fn with_generated(figures: &[(String, &Figure)]) -> Option<Column> {
    let counts = figures.iter().map(|(_, figure)| figure.with_generated);
    let width = Count::from(counts.flatten().max()?).to_string().len();
    let cell = |(_, figure): &(_, &Figure)| match figure.all().percent() {
        Some(percent) => Line::styled(FAINT, "with generated ")
            .then_plain(format!("{:>width$}", Count::from(figure.all().covered)))
            .then(ACCENT, format!("  {percent:>5}")),
        None => Line::default(),
    };
    Some(Column::new(Align::Left, figures.iter().map(cell)))
}
