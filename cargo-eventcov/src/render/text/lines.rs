//! Lines beside events.

use eventcov_model::report::ApplicationReport;

use super::Options;
use super::line::Line;
use super::page::Page;
use super::rows::{Detail, column, length_title, titled};
use super::style::{self, FAINT};
use super::table::Align;
use crate::render::lines_table;
use crate::support::wording::counted;

/// How many events and tests are named, unless all are asked for.
const LISTED: usize = 10;

pub(super) fn write(page: &mut Page, report: &ApplicationReport, options: Options) {
    let Some(lines) = &report.lines else {
        return;
    };
    figures(page, report);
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
            "{}: {}",
            lines_table::MISLEADING,
            counted(misleading.len(), "event")
        ));
        let events = lines_table::misleading(report);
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

fn figures(page: &mut Page, report: &ApplicationReport) {
    let rows = lines_table::rows(report);
    let lines = rows.iter().map(|row| Some(&row.lines));
    let mut columns = vec![column("Lines", lines, Detail::Written)];
    for n in lines_table::lengths(report) {
        let figures = rows.iter().map(|row| row.length(n));
        columns.push(column(&length_title(n), figures, Detail::Both));
    }
    let names = rows.iter().map(|row| Line::plain(row.name));
    page.gap();
    page.figures(0, titled(lines_table::TITLE, Align::Left, names), columns);
}
