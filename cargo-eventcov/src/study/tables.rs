//! A study's results as tables: for people, and as CSV.

use super::results::Results;
use super::sheet;
use crate::render::text::style::BOLD;
use crate::render::text::{Line, Page};
use crate::study::sampling::{Level, Spread};
use crate::support::wording::counted;

/// A table whose first row is its header, and whose first column holds names.
pub(super) struct Table {
    pub(super) title: &'static str,
    pub(super) rows: Vec<Vec<String>>,
}

pub(super) fn tables(results: &Results) -> Vec<Table> {
    let mut tables = vec![suites(results), usual_finds(results), curve(results)];
    tables.retain(|table| table.rows.len() > 1);
    tables
}

fn table<const N: usize>(
    title: &'static str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Table {
    let rows = std::iter::once(header.map(str::to_owned)).chain(rows);
    Table {
        title,
        rows: rows.map(Vec::from).collect(),
    }
}

fn suites(results: &Results) -> Table {
    let shown = |spread: &Spread, digits: usize| {
        format!("{:.digits$} ± {:.digits$}", spread.mean, spread.deviation)
    };
    let rows = results.rows().map(|(criterion, level)| {
        [
            criterion.name.clone(),
            format!("{}%", level.percent),
            shown(&level.size, 1),
            shown(&level.faults, 1),
            shown(&level.faults_per_test, 2),
            shown(&level.control_faults, 1),
            format!("{:+.1}", level.advantage.mean),
        ]
    });
    let header = [
        "Criterion",
        "Level",
        "Tests",
        "Faults",
        "Faults/test",
        "Control",
        "Gain",
    ];
    table(
        "Suites (mean ± standard deviation; the control is a random suite of the same size)",
        header,
        rows,
    )
}

fn usual_finds(results: &Results) -> Table {
    let rows = results
        .criteria
        .iter()
        .filter(|criterion| criterion.units > 0)
        .map(|criterion| {
            [
                criterion.name.clone(),
                criterion.units.to_string(),
                criterion.usually_found.len().to_string(),
                results.unique_to(criterion).count().to_string(),
            ]
        });
    let header = [
        "Criterion",
        "Units in the pool",
        "Faults",
        "By no other criterion",
    ];
    table(
        "Faults that at least half of the suites of the highest level find",
        header,
        rows,
    )
}

fn curve(results: &Results) -> Table {
    let rows = results.curve.iter().map(|point| {
        [
            point.length.to_string(),
            point.total.clone(),
            point.tried.to_string(),
            point.infeasible.to_string(),
            format!("{}/{}", point.lines, point.of_lines),
            // Rounded down, so that only all the lines are 100%.
            format!("{:.1}%", (point.percent() * 10.0).floor() / 10.0),
        ]
    });
    let header = [
        "Length",
        "Sequences",
        "Tried",
        "Infeasible",
        "Lines",
        "Share",
    ];
    table(
        "Lines that sequences of up to each length run, without their prefixes",
        header,
        rows,
    )
}

pub(crate) fn text(results: &Results) -> String {
    /// How many faults of a group are named.
    const LISTED: usize = 5;
    let mut page = Page::default();
    page.heading(format!(
        "Adequacy criteria compared on {}",
        results.application
    ));
    page.text(0, &Line::plain(results.summary()));
    for table in tables(results) {
        page.heading(table.title);
        page.table(1, &table.rows);
    }
    for (label, names) in results.faults.set_apart() {
        page.gap();
        page.text(
            0,
            &Line::styled(BOLD, counted(names.len(), "fault"))
                .then_plain(format!(" set apart: {label}")),
        );
        names
            .iter()
            .take(LISTED)
            .for_each(|name| page.text(1, &Line::plain(name)));
        if names.len() > LISTED {
            page.text(
                1,
                &Line::plain(format!(
                    "and {} more, in the HTML and the JSON",
                    names.len() - LISTED
                )),
            );
        }
    }
    page.to_string()
}

/// A row for each criterion, level and measure.
pub(crate) fn csv(results: &Results) -> String {
    let header = [
        "criterion",
        "level",
        "measure",
        "mean",
        "deviation",
        "min",
        "q1",
        "median",
        "q3",
        "max",
    ];
    let rows = results.rows().flat_map(|(criterion, level)| {
        measures(level).map(|(measure, spread)| {
            let Spread {
                mean,
                deviation,
                min,
                q1,
                median,
                q3,
                max,
            } = spread;
            let figures = [mean, deviation, min, q1, median, q3, max]
                .map(|figure| ((figure * 1e4).round() / 1e4).to_string());
            let names = [
                sheet::text(&criterion.name).into_owned(),
                level.percent.to_string(),
                measure.to_owned(),
            ];
            [&names[..], &figures].concat()
        })
    });
    sheet::write(std::iter::once(header.map(str::to_owned).to_vec()).chain(rows))
}

fn measures(level: &Level) -> [(&'static str, Spread); 6] {
    [
        ("covered", level.covered),
        ("size", level.size),
        ("faults", level.faults),
        ("faults_per_test", level.faults_per_test),
        ("control_faults", level.control_faults),
        ("advantage", level.advantage),
    ]
}
