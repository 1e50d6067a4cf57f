//! The figures of the first page: criteria, tables and the dialog graph.

use std::collections::HashMap;
use std::slice;

use eventcov_model::report::{self, ApplicationReport, LengthFigure};
use eventcov_model::{Fraction, Kind};

use super::catalog::Catalog;
use super::data::{
    Change, ChangeEntry, ChangeList, Component, Criterion, Event, Figure, Gap, Graph, GraphLink,
    Row, Share, Table,
};
use crate::gate::{Changes, Item, ItemKind};
use crate::render::graph::layout::{self, Link, Size, text_width};
use crate::render::lines_table;
use crate::support::wording::counted;

const MOST_CHANGES: usize = 1000;
/// `script/graph.js` draws the nodes to fit.
const NODE: Size = Size {
    width: 168.0,
    height: 62.0,
};

/// A figure with a total of 0 has no percentage, and is shown as none.
fn figure(figure: &report::Figure) -> Option<Figure> {
    let share = |fraction: Fraction| {
        let percent = fraction.percent()?;
        Some(Share {
            fraction: fraction.to_string(),
            percent: percent.to_string(),
            share: percent.to_f64(),
            full: fraction.is_full(),
        })
    };
    Some(Figure {
        written: share(figure.written())?,
        generated: figure.with_generated.and_then(|_| share(figure.all())),
    })
}

pub(super) fn summary(report: &ApplicationReport) -> String {
    let tests = report.tests;
    let mut parts = vec![counted(tests.written, "written test")];
    let others = [
        (tests.generated, "generated test"),
        (tests.random, "random walk"),
        (tests.manual, "manual session"),
        (tests.failed, "failed test"),
    ];
    let others = others.into_iter().filter(|&(count, _)| count > 0);
    parts.extend(others.map(|(count, noun)| counted(count, noun)));
    parts.extend(report.skip_menus.then(|| "menus skipped".to_owned()));
    parts.join(" · ")
}

pub(super) fn criteria(report: &ApplicationReport, changes: Option<&Changes>) -> Vec<Criterion> {
    let criterion = |title, meaning, kind, measured: Option<&report::Figure>| {
        let count = |items: &[Item]| items.iter().filter(|item| item.kind == kind).count();
        Some(Criterion {
            title,
            meaning,
            figure: figure(measured?)?,
            change: changes.map(|changes| Change {
                gained: count(&changes.gained),
                lost: count(&changes.lost),
            }),
        })
    };
    let (opened, closed) = (&report.invocation, &report.invocation_termination);
    let all = [
        criterion(
            "Events",
            "Things that a user can do",
            ItemKind::Event,
            report.length(1),
        ),
        criterion(
            "Interactions",
            "Pairs of events in a row",
            ItemKind::Pair,
            report.length(2),
        ),
        criterion(
            "Invocations",
            "Ways to open a dialog",
            ItemKind::Invocation,
            Some(opened),
        ),
        criterion(
            "Terminations",
            "Ways to open one and close it",
            ItemKind::Termination,
            Some(closed),
        ),
    ];
    all.into_iter().flatten().collect()
}

pub(super) fn change_lists(changes: &Changes) -> Vec<ChangeList> {
    let items = changes.lost.iter().chain(&changes.gained);
    let items = items.map(|item| (item.to_string(), &item.events[..]));
    let new_events = (changes.new_events.iter()).map(|id| (id.clone(), slice::from_ref(id)));
    let subjects: HashMap<_, _> = items.chain(new_events).collect();
    let entry = |text| ChangeEntry {
        subject: subjects.get(&text).map_or_else(Vec::new, |it| it.to_vec()),
        text,
    };
    let list = |(title, entries): (_, Vec<_>)| ChangeList {
        title,
        total: entries.len(),
        entries: entries.into_iter().take(MOST_CHANGES).map(entry).collect(),
    };
    changes.lists().into_iter().map(list).collect()
}

pub(super) fn components(
    report: &ApplicationReport,
    catalog: &Catalog<'_>,
    events: &[Event],
) -> Vec<Component> {
    let component = |(index, name): (usize, &&str)| {
        // A model that is a plain graph has only the application row.
        let row = report.components.iter().find(|row| row.name == *name);
        let only = report.length(1).filter(|_| catalog.components.len() == 1);
        let scopes = 0..catalog.scopes.len();
        let scopes = Vec::from_iter(scopes.filter(|&at| catalog.scopes[at].component == index));
        let own = scopes.iter().flat_map(|&at| &catalog.scopes[at].events);
        Component {
            name: (*name).to_owned(),
            events: row.map_or(only, |row| row.length(1)).and_then(figure),
            pairs: figure(&pairs_after(own.map(|&at| &events[at]))),
            scopes,
        }
    };
    Vec::from_iter(catalog.components.iter().enumerate().map(component))
}

fn pairs_after<'a>(events: impl Iterator<Item = &'a Event>) -> report::Figure {
    let (mut written, mut generated, mut others) = (0, 0, 0);
    for tally in events.map(|event| &event.pairs.tally) {
        written += tally.written as u64;
        generated += tally.generated as u64;
        others += (tally.missed + tally.blocked) as u64;
    }
    report::Figure {
        covered: written,
        with_generated: (generated > 0).then_some(written + generated),
        total: (written + generated + others).into(),
    }
}

/// The paper's table, with a part for each kind of row.
pub(super) fn tables(report: &ApplicationReport, catalog: &Catalog<'_>) -> Vec<Table> {
    let cells = |lengths: &[LengthFigure]| -> Vec<_> {
        lengths.iter().map(|cell| figure(&cell.figure)).collect()
    };
    let row = |name, component: &str, cells| Row {
        name,
        component: catalog.component(component),
        cells,
    };
    let columns = |first: &[&str], from: usize| {
        let lengths = (from..=report.lengths.len()).map(|n| match n {
            1 => "Events".to_owned(),
            2 => "Pairs".to_owned(),
            n => format!("Length {n}"),
        });
        first
            .iter()
            .map(|&title| title.to_owned())
            .chain(lengths)
            .collect()
    };

    let whole = Row {
        name: "Whole application".to_owned(),
        component: None,
        cells: cells(&report.lengths),
    };
    let mut components = Vec::from_iter(
        (report.components.iter()).map(|it| row(it.name.clone(), &it.name, cells(&it.lengths))),
    );
    components.sort_by_key(|row| row.component);
    components.insert(0, whole);
    let invocations = report.invocations.iter().map(|it| {
        let mut all = vec![figure(&it.invocation), figure(&it.invocation_termination)];
        all.extend(cells(&it.lengths));
        row(format!("{} → {}", it.from, it.to), &it.from, all)
    });
    let returns = (report.returns.iter()).map(|it| {
        row(
            format!("{} → {}", it.from, it.to),
            &it.from,
            vec![figure(&it.figure)],
        )
    });
    vec![
        Table {
            title: "Sequences by length",
            meaning: "A component's row has only the sequences that never leave it.",
            columns: columns(&["Component"], 1),
            rows: components,
        },
        Table {
            title: "Into dialogs",
            meaning: "Sequences that begin in one component and enter a dialog.",
            columns: columns(&["Opens", "Invocations", "Terminations"], 2),
            rows: invocations.collect(),
        },
        Table {
            title: "Back from dialogs",
            meaning: "Pairs whose first event closes a dialog.",
            columns: vec!["Returns".to_owned(), "Pairs".to_owned()],
            rows: returns.collect(),
        },
    ]
}

pub(super) fn lines_beside_events(report: &ApplicationReport, catalog: &Catalog<'_>) -> Table {
    let lengths = lines_table::lengths(report);
    let rows = lines_table::rows(report).into_iter().map(|row| {
        let events = lengths.clone().map(|n| figure(row.length(n)?));
        Row {
            name: row.name.to_owned(),
            component: catalog.component(row.name).filter(|_| row.is_component),
            cells: std::iter::once(figure(&row.lines)).chain(events).collect(),
        }
    });
    let columns = &["Component", "Lines", "Events", "Pairs"][..2 + lengths.end()];
    Table {
        title: lines_table::TITLE,
        meaning: "The lines that the same tests ran.",
        columns: columns.iter().map(|&title| title.to_owned()).collect(),
        rows: rows.collect(),
    }
}

pub(super) fn graph(report: &ApplicationReport, catalog: &Catalog<'_>) -> Graph {
    let node = |name: &&str| Size {
        width: NODE.width.max(text_width(name, 13.0) + 24.0),
        ..NODE
    };
    let sizes: Vec<_> = catalog.components.iter().map(node).collect();
    let (links, figures): (Vec<_>, Vec<_>) = (report.invocations.iter())
        .filter_map(|row| {
            let figure = figure(&row.invocation)?;
            let link = Link {
                from: catalog.component(&row.from)?,
                to: catalog.component(&row.to)?,
                label: Size {
                    width: text_width(&figure.written.fraction, 11.0),
                    height: 12.0,
                },
            };
            Some((link, figure))
        })
        .unzip();
    let placed = layout::layout(&sizes, &links);
    let nodes = placed.nodes.iter().zip(&sizes);
    let links = links.iter().zip(figures).zip(&placed.links);
    Graph {
        size: [placed.size.width, placed.size.height],
        nodes: Vec::from_iter(nodes.map(|(at, size)| [at.x, at.y, size.width, size.height])),
        links: Vec::from_iter(links.map(|((link, figure), route)| GraphLink {
            from: link.from,
            to: link.to,
            path: route.svg_path(),
            at: [route.label.x, route.label.y],
            figure,
        })),
    }
}

pub(super) fn gaps(gaps: &[report::Gap], catalog: &Catalog<'_>) -> Vec<Gap> {
    let find = |ids: &[String]| {
        ids.iter()
            .map(|id| catalog.find(id))
            .collect::<Option<Vec<_>>>()
    };
    let is_menu = |&at: &usize| catalog.model.event(catalog.events[at]).kind() == Kind::MenuOpen;
    let gap = |gap: &report::Gap| {
        let events = find(&gap.events)?;
        Some(Gap {
            subject: match &events[..] {
                [first, between @ .., last] if between.iter().all(is_menu) => vec![*first, *last],
                _ => events.clone(),
            },
            events,
            reason: gap.reason.clone(),
            route: gap.route.as_deref().and_then(find),
            place: gap.location.as_ref().map(ToString::to_string),
        })
    };
    gaps.iter().filter_map(gap).collect()
}
