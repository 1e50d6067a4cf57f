//! The table of lines beside events, which each kind of report lays out in its own way.

use eventcov_model::report::{ApplicationReport, EventReport, Figure, LengthFigure, LineFigure};

pub(crate) const TITLE: &str = "Lines beside events";
/// The heading of [`misleading`].
pub(crate) const MISLEADING: &str = "All their lines ran, but nobody performed them";

pub(crate) struct Row<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_component: bool,
    pub(crate) lines: Figure,
    lengths: &'a [LengthFigure],
}

impl<'a> Row<'a> {
    pub(crate) fn length(&self, n: usize) -> Option<&'a Figure> {
        let cell = self.lengths.iter().find(|cell| cell.n == n)?;
        Some(&cell.figure)
    }
}

/// The lengths that stand beside the lines: events, and pairs if they were counted.
pub(crate) fn lengths(report: &ApplicationReport) -> std::ops::RangeInclusive<usize> {
    1..=report.lengths.len().min(2)
}

/// The components with the root first, the other code, and the total. None without `--lines`.
pub(crate) fn rows<'a>(report: &'a ApplicationReport) -> Vec<Row<'a>> {
    let Some(lines) = &report.lines else {
        return Vec::new();
    };
    let row = |name: &'a str, is_component, lines: LineFigure, lengths| Row {
        name,
        is_component,
        lines: Figure {
            covered: lines.covered,
            with_generated: None,
            total: lines.total.into(),
        },
        lengths,
    };
    let components = report.components.iter().filter_map(|component| {
        let own = lines
            .components
            .iter()
            .find(|it| it.name == component.name)?;
        Some(row(&own.name, true, own.figure, &component.lengths[..]))
    });
    let mut rows = Vec::from_iter(components);
    rows.sort_by_key(|row| row.name != report.root);
    rows.push(row("(other code)", false, lines.elsewhere, &[]));
    rows.push(row("Total", false, lines.all, &report.lengths));
    rows
}

/// The events that no test performed, although all their lines ran.
pub(crate) fn misleading(report: &ApplicationReport) -> impl Iterator<Item = &EventReport> {
    let ids = report.lines.as_ref().map(|it| &it.run_but_not_performed);
    (report.events.iter()).filter(move |event| ids.is_some_and(|ids| ids.contains(&event.id)))
}
