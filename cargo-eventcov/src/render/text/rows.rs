//! The tables of components, invocations and returns.

use eventcov_model::Count;
use eventcov_model::report::{ApplicationReport, Figure, InvocationRow, ReturnRow};

use super::line::Line;
use super::page::Page;
use super::style::{self, ACCENT, BOLD, FAINT};
use super::table::{Align, Column};

/// Totals are lined up under each other unless one is longer than this.
const LINED_UP_TOTAL: usize = 30;

/// How much a cell says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// `1/2`
    Count,
    /// `1/2  50.0%`
    Written,
    /// `1/2  50.0% (100%)`, if generated tests ran.
    Both,
}

pub(super) fn write(page: &mut Page, report: &ApplicationReport) {
    // A lone component's row would repeat the headline.
    if report.components.len() < 2 {
        return;
    }
    components(page, report);
    invocations(page, report);
    if report
        .lengths
        .iter()
        .any(|cell| cell.figure.with_generated.is_some())
    {
        page.text(
            0,
            &Line::styled(FAINT, "In brackets: with generated tests."),
        );
    }
}

fn components(page: &mut Page, report: &ApplicationReport) {
    let mut rows = Vec::from_iter(&report.components);
    rows.sort_by_key(|row| row.name != report.root);
    let columns = report.lengths.iter().map(|cell| {
        let figures = rows.iter().map(|row| row.length(cell.n));
        column(&length_title(cell.n), figures, Detail::Both)
    });
    let names = rows.iter().map(|row| Line::plain(&row.name));
    page.gap();
    page.figures(
        0,
        titled("Component", Align::Left, names),
        columns.collect(),
    );
}

/// The way into a dialog and the way back share a line. A replaced dialog has only one of them.
struct Passage<'a> {
    from: &'a str,
    dialog: &'a str,
    entry: Option<&'a InvocationRow>,
    back: Option<&'a ReturnRow>,
}

fn passages(report: &ApplicationReport) -> Vec<Passage<'_>> {
    let mut passages = std::collections::BTreeMap::new();
    let ends = report
        .invocations
        .iter()
        .map(|row| (&row.from, &row.to, Some(row), None));
    let ends = ends.chain(
        report
            .returns
            .iter()
            .map(|row| (&row.to, &row.from, None, Some(row))),
    );
    for (from, dialog, entry, back) in ends {
        let order = (*from != report.root, from, dialog);
        let passage = passages.entry(order).or_insert(Passage {
            from,
            dialog,
            entry,
            back,
        });
        passage.back = back;
    }
    passages.into_values().collect()
}

fn invocations(page: &mut Page, report: &ApplicationReport) {
    let rows = passages(report);
    if rows.is_empty() {
        return;
    }
    let entries = || rows.iter().map(|row| row.entry);
    let opened = entries().map(|entry| Some(&entry?.invocation));
    let closed = entries().map(|entry| Some(&entry?.invocation_termination));
    let mut columns = vec![
        column("Opened", opened, Detail::Count),
        column("Closed", closed, Detail::Count),
    ];
    for n in 2..=report.lengths.len() {
        let figures = entries().map(|entry| entry?.length(n));
        columns.push(column(&length_title(n), figures, Detail::Both));
        if n == 2 {
            let returns = rows.iter().map(|row| Some(&row.back?.figure));
            columns.push(column("Returns", returns, Detail::Both));
        }
    }
    let names = rows.iter().map(|row| match row.entry {
        Some(_) => style::chain(&[row.from, row.dialog]),
        None => style::chain(&[row.from, "…", row.dialog]),
    });
    page.gap();
    page.figures(0, titled("Invocation", Align::Left, names), columns);
}

pub(super) fn length_title(n: usize) -> String {
    match n {
        1 => "Events".to_owned(),
        2 => "Interactions".to_owned(),
        _ => format!("Length {n}"),
    }
}

pub(super) fn titled(title: &str, align: Align, cells: impl IntoIterator<Item = Line>) -> Column {
    Column::new(align, [Line::styled(BOLD, title)].into_iter().chain(cells))
}

pub(super) fn column<'a>(
    title: &str,
    figures: impl Iterator<Item = Option<&'a Figure>>,
    detail: Detail,
) -> Column {
    titled(title, Align::Right, cells(&Vec::from_iter(figures), detail))
}

/// Cells to be aligned on the right, which puts their slashes under each other.
pub(super) fn cells(figures: &[Option<&Figure>], detail: Detail) -> Vec<Line> {
    let present = || figures.iter().flatten();
    let totals = present().map(|figure| figure.total.to_string().len());
    let total_width = totals.max().filter(|width| *width <= LINED_UP_TOTAL);
    let total_width = total_width.unwrap_or(0);
    let percents = present().filter_map(|figure| figure.written().percent());
    let percent_width = percents.map(|percent| percent.to_string().len()).max();
    let percent_width = percent_width.unwrap_or(0) + usize::from(detail == Detail::Written);
    let shows_generated =
        detail == Detail::Both && present().any(|figure| figure.with_generated.is_some());
    let cell = |figure: &Figure| {
        let written = figure.written();
        let covered = Count::from(figure.covered);
        let total = format!("/{:<total_width$}", figure.total);
        let (style, percent) = match written.percent() {
            Some(percent) => (style::of_share(&written), percent.to_string()),
            None => (FAINT, "-".to_owned()),
        };
        if detail == Detail::Count {
            return Line::styled(style, covered).then(style, total);
        }
        let line = Line::plain(covered)
            .then(FAINT, total)
            .then(style, format!(" {percent:>percent_width$}"));
        if !shows_generated {
            return line;
        }
        let all = figure.all().percent().map(|all| format!("({all})"));
        line.then(ACCENT, format!(" {:>7}", all.unwrap_or_default()))
    };
    let cells = figures.iter().map(|figure| figure.map(cell));
    cells.map(Option::unwrap_or_default).collect()
}
