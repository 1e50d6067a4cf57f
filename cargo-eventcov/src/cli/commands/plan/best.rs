//! A test of its own for each of a few gaps.

use std::collections::BTreeSet;

use eventcov_model::ranking::{RankedGap, Ranking};
use eventcov_model::{EventId, Kind, Model};

use super::Args;
use super::performed::Performer;
use crate::analysis::Analysis;
use crate::render::plan::PlannedTest;
use crate::support::error::{Error, Result};
use crate::support::terminal;
use crate::support::wording::counted;

/// The tests for the gaps that were asked for, or else for the best `count`.
pub(super) fn tests(
    args: &Args,
    analysis: &Analysis,
    count: usize,
    performer: Option<&Performer<'_>>,
) -> Result<Vec<PlannedTest>> {
    let (model, name) = (analysis.coverage.model(), &analysis.declared.name);
    let ranking = Ranking {
        origins: args.covered_by(),
        ..analysis.ranking()
    };
    let gaps = match &args.gap[..] {
        // Some may turn out to be impossible.
        [] => without_repeats(ranking.top(2 * count + 10)),
        named => named
            .iter()
            .map(|it| named_gap(ranking, it))
            .collect::<Result<_>>()?,
    };
    let mut attempts = match performer.filter(|_| !gaps.is_empty()) {
        Some(performer) => performer.perform(analysis, &gaps, count)?.into_iter(),
        None => Vec::new().into_iter(),
    };
    let (mut tests, mut passed_over) = (Vec::<PlannedTest>::new(), Vec::new());
    for gap in gaps {
        if tests.len() == count {
            break;
        }
        let chain = model.ids(&gap.events).join(" → ");
        let (events, shown) = match (attempts.next(), gap.route) {
            (Some(Ok(shown)), _) => {
                let ids = shown.steps.iter().flat_map(|step| &step.events);
                (
                    ids.filter_map(|id| model.find_event(id)).collect(),
                    Some(shown),
                )
            }
            (None, Some(route)) => (route, None),
            (attempt, _) => {
                let why = attempt.and_then(Result::err).unwrap_or(gap.reason);
                passed_over.push(format!("{chain}: {why}"));
                continue;
            }
        };
        if args.max_steps.is_some_and(|most| events.len() > most.get()) {
            passed_over.push(format!("{chain}: it takes {} steps", events.len()));
            continue;
        }
        tests.push(PlannedTest {
            name: test_name(model, &gap.events, &tests),
            purpose: Some(format!("{chain}: {}", gap.reason)),
            events,
            shown,
        });
    }
    args.warn("passed over", passed_over.into_iter());
    let performed = tests.iter().filter(|it| it.shown.is_some()).count();
    let planned = counted(tests.len(), "test");
    match performer {
        Some(_) => terminal::status(
            "Planned",
            format!("{planned} for {name}, of which the explorer performed {performed}"),
        ),
        None => terminal::status("Planned", format!("{planned} for {name}, from its model")),
    }
    Ok(tests)
}

/// One test closes all the gaps that have its steps.
fn without_repeats(mut gaps: Vec<RankedGap>) -> Vec<RankedGap> {
    let mut routes = BTreeSet::new();
    gaps.retain(|gap| gap.route.clone().is_none_or(|route| routes.insert(route)));
    gaps
}

fn named_gap(ranking: Ranking<'_>, text: &str) -> Result<RankedGap> {
    let model = ranking.coverage.model();
    let event = |id: &str| {
        let unknown = || {
            Error::input(format!("the model has no event `{id}`"))
                .suggest(id, model.events().map(|it| model.id(it)))
        };
        model.find_event(id).ok_or_else(unknown)
    };
    let ids = text.split(['→', ',']).map(str::trim);
    let gap = ranking.gap_of(&ids.map(event).collect::<Result<Vec<_>>>()?);
    gap.ok_or_else(|| {
        Error::input(format!("no test can perform `{text}`"))
            .help("the events must be able to follow each other, and none may be excluded")
    })
}

/// Such as `insert_bullet_then_undo`.
fn test_name(model: &Model, events: &[EventId], others: &[PlannedTest]) -> String {
    let root = format!("{}.", model.component(model.root()).name);
    let is_named = |it: &&EventId| model.event(**it).kind() != Kind::MenuOpen || events.len() <= 2;
    let ids = events.iter().filter(is_named).map(|&it| model.id(it));
    let ids = Vec::from_iter(ids.map(|id| id.strip_prefix(&root).unwrap_or(id)));
    let name = crate::render::skeleton::function_name(&ids.join(" then "));
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names
        .find(|it| others.iter().all(|other| other.name != *it))
        .expect("there are always more")
}
