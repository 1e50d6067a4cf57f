//! Lines beside events.

use eventcov_model::report::{ApplicationReport, Figure, LineFigure, LineReport};

use super::Options;
use super::line::Line;
use super::page::Page;
use super::rows::{Detail, column, length_title, titled};
use super::style::{self, FAINT};
use super::table::Align;

/// How many events and tests are named, unless all are asked for.
const LISTED: usize = 10;

pub(super) fn write(page: &mut Page, report: &ApplicationReport, options: Options) {
    let Some(lines) = &report.lines else {
        return;
    };
    figures(page, report, lines);
    let limit = if options.show_missing {
        usize::MAX
    } else {
        LISTED
    };
    let more = |page: &mut Page, count: usize| {
        if count > limit {
            page.text(
                1,
                &Line::styled(
                    FAINT,
                    format!("and {} more; --show-missing lists them", count - limit),
                ),
            );
        }
    };

    let misleading = &lines.run_but_not_performed;
    if !misleading.is_empty() {
        page.heading(format!(
            "All their lines ran, but nobody performed them: {}",
            style::counted(misleading.len(), "event")
        ));
        let events = report
            .events
            .iter()
            .filter(|event| misleading.contains(&event.id));
        page.list(
            1,
            events.take(limit).map(|event| {
                [
                    Line::plain(&event.id),
                    style::place(event.location.as_ref()),
                ]
            }),
        );
        more(page, misleading.len());
    }
    if !lines.tests.is_empty() {
        let mut tests = Vec::from_iter(&lines.tests);
        tests.sort_by_key(|test| std::cmp::Reverse((test.only, test.lines)));
        let rows = tests.iter().take(limit).map(|test| {
            vec![
                test.test.clone(),
                test.lines.to_string(),
                test.only.to_string(),
            ]
        });
        page.gap();
        page.table(
            0,
            &Vec::from_iter(
                [["Test", "Lines", "In no other test"]
                    .map(String::from)
                    .to_vec()]
                .into_iter()
                .chain(rows),
            ),
        );
        more(page, tests.len());
    }
}

fn figures(page: &mut Page, report: &ApplicationReport, lines: &LineReport) {
    let figure = |lines: LineFigure| Figure {
        covered: lines.covered,
        with_generated: None,
        total: lines.total.into(),
    };
    let mut components = Vec::from_iter(report.components.iter().zip(&lines.components));
    components.sort_by_key(|(row, _)| row.name != report.root);
    let components = components
        .into_iter()
        .map(|(row, lines)| (row.name.as_str(), figure(lines.figure), &row.lengths[..]));
    let others = [
        ("(other code)", figure(lines.elsewhere), &[][..]),
        ("Total", figure(lines.all), &report.lengths[..]),
    ];
    let rows = Vec::from_iter(components.chain(others));

    let mut columns = vec![column(
        "Lines",
        rows.iter().map(|row| Some(&row.1)),
        Detail::Written,
    )];
    for n in 1..=report.lengths.len().min(2) {
        let figures = rows.iter().map(|row| Some(&row.2.get(n - 1)?.figure));
        columns.push(column(&length_title(n), figures, Detail::Both));
    }
    page.gap();
    page.figures(
        0,
        titled(
            "Lines beside events",
            Align::Left,
            rows.iter().map(|row| Line::plain(row.0)),
        ),
        columns,
    );
}
