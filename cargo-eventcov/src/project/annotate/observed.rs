//! Turns what the tests showed into annotations.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::Location;
use eventcov_model::annotations::{Remedy, Repair};
use eventcov_model::report::UnannotatedSite;

use super::containers::declared_name;
use super::naming::{camel_case, unique};
use super::{Proposal, Proposer};
use crate::project::source::{Reading, line_column};
use crate::support::wording::series;

/// `controls` are those that no event owned.
pub(super) fn propose(
    reading: &Reading<'_>,
    repairs: &[Repair],
    controls: &[UnannotatedSite],
) -> Vec<Proposal> {
    let mut taken = reading
        .sites
        .iter()
        .filter_map(declared_name)
        .map(str::to_owned)
        .collect();
    let (mut labels, mut in_dialogs) = (BTreeMap::new(), BTreeSet::new());
    let mut proposals = Vec::new();
    for repair in repairs {
        let Some(site) = reading.site_at(&repair.location) else {
            continue;
        };
        let why = match &repair.tests[..] {
            [] => repair.seen.clone(),
            tests => format!("{}, in {}", repair.seen, series(tests)),
        };
        proposals.extend(Proposer::one(reading, |proposer| match &repair.remedy {
            Remedy::Options(options) => proposer.event(site, options, &why),
            Remedy::Unprompted => proposer.declaration(site, ["unprompted"], &why),
            Remedy::Label(label) => {
                let listed = reading.sites[site].event()?.each.iter().map(|it| &it.label);
                let all = labels.entry(site).or_insert_with(|| Vec::from_iter(listed));
                all.extend((!all.contains(&label)).then_some(label));
                proposer.event(site, [format!("each = {all:?}")], &why)
            }
            Remedy::Dialog(places) => {
                let sites = Vec::from_iter(places.iter().filter_map(|it| reading.site_at(it)));
                sites
                    .iter()
                    .all(|&it| in_dialogs.insert(it))
                    .then_some(())?;
                let name = unique(
                    vec![camel_case(&reading.sites[site].event()?.name)],
                    &mut taken,
                );
                dialog(reading, proposer, &sites, &name, &why)?;
                proposer.event(site, [format!("opens = {name:?}")], &why)
            }
        }));
    }
    proposals.extend(
        controls
            .iter()
            .filter_map(|it| control(reading, it, controls)),
    );
    proposals
}

/// Scopes the sites of a modal that foreign code draws: in each function, the innermost statement
/// that hands them all to a call as a closure, or else the whole function.
fn dialog(
    reading: &Reading<'_>,
    proposer: &mut Proposer<'_>,
    sites: &[usize],
    name: &str,
    why: &str,
) -> Option<()> {
    for function in BTreeSet::from_iter(sites.iter().filter_map(|&it| reading.sites[it].function)) {
        let own = sites
            .iter()
            .map(|&it| &reading.sites[it])
            .filter(|it| it.function == Some(function));
        let places = Vec::from_iter(own.map(|site| site.start()));
        let calls = reading.functions[function]
            .calls
            .iter()
            .filter(|call| call.takes_closure);
        let calls = Vec::from_iter(calls.map(|call| line_column(&call.location)));
        let mut statements = reading.spots(reading.file_of(function)).around(places[0]);
        let holding = statements.find(|statement| {
            let wraps = calls
                .iter()
                .any(|call| (statement.extent.start..places[0]).contains(call));
            wraps && places.iter().all(|place| statement.extent.contains(place))
        });
        match holding {
            Some(statement) => proposer.attribute(
                function,
                statement,
                "scope",
                [format!("component = {name:?}")],
                why,
            )?,
            None => proposer.component(function, vec![format!("{name:?}")], why)?,
        }
    }
    Some(())
}

/// A control in the application's own function is found more exactly once that is a component.
fn control(
    reading: &Reading<'_>,
    control: &UnannotatedSite,
    all: &[UnannotatedSite],
) -> Option<Proposal> {
    let is_there = |it: &Location| {
        (&it.file, it.line, it.column)
            == (
                &control.location.file,
                control.location.line,
                control.location.column,
            )
    };
    let mut functions = reading.functions.iter().enumerate();
    let (function, call) = functions
        .find_map(|(index, function)| {
            let listed = function
                .sites
                .iter()
                .find(|site| is_there(&site.location))
                .map(|_| None);
            Some((
                index,
                function
                    .calls
                    .iter()
                    .find(|call| is_there(&call.location))
                    .map(Some)
                    .or(listed)?,
            ))
        })
        .or_else(|| Some((reading.function_around(&control.location)?, None)))?;
    let why = format!(
        "a test had this on screen, and no event owned it: {}",
        control.name
    );
    // Areas have no labels, so nothing tells those of one call's name apart, such as a table's cells.
    let is_alike =
        |it: &&UnannotatedSite| (&it.function, &it.name) == (&control.function, &control.name);
    let is_one_of_many = control.name.contains(" area") && all.iter().filter(is_alike).count() > 1;
    let name = call.filter(|_| is_one_of_many).map(|call| {
        format!(
            "name = \"{}_{}\"",
            reading.functions[function].name, call.name
        )
    });
    let is_callee = |&it: &usize| call.is_some_and(|call| call.name == reading.functions[it].name);
    let callees = Vec::from_iter((0..reading.functions.len()).filter(is_callee));
    Proposer::one(reading, |proposer| match callees[..] {
        _ if !control.fix.ends_with(eventcov_model::FIXED) => None,
        [callee]
            if reading.functions[callee]
                .calls
                .iter()
                .any(|it| it.takes_closure)
                && !reading.functions[callee].is_component
                && !reading.functions[callee].is_handler =>
        {
            proposer.component(callee, vec!["\"Main\"".to_owned()], &why)
        }
        _ => proposer.own_controls(function, line_column(&control.location), name, &why),
    })
}
