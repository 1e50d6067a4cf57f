//! Makes an event of each call of a helper that draws one widget, and of code that egui draws for.

use std::collections::BTreeSet;

use eventcov_model::annotations::Form;
use eventcov_syntax::{Anchor, Repetition};

use super::choices::each;
use super::placing::differ;
use super::{Proposal, Proposer, View};
use crate::project::audit::helpers_option;
use crate::project::simulation::{ContainerKind, DrawingCall};
use crate::project::source::{Holder, line_column};

pub(super) fn relays(view: &View<'_>) -> Vec<Proposal> {
    Vec::from_iter((0..view.reading.functions.len()).filter_map(|it| relay(view, it)))
}

pub(super) fn single_widgets(view: &View<'_>) -> Vec<Proposal> {
    let functions = (0..view.reading.functions.len()).filter_map(|it| one_widget(view, it));
    let closures = (0..view.reading.sites.len()).filter_map(|it| local_closure(view, it));
    functions.chain(closures).collect()
}

pub(super) fn unobserved(view: &View<'_>) -> Vec<Proposal> {
    Vec::from_iter((0..view.reading.functions.len()).flat_map(|it| unobserved_in(view, it)))
}

/// A function that only says whether its button was clicked, and the functions that call one.
fn relay(view: &View<'_>, index: usize) -> Option<Proposal> {
    let function = &view.reading.functions[index];
    Proposer::one(view.reading, |proposer| {
        if function.is_helper {
            let why = "it only tells its callers of a click or a key";
            return proposer
                .forwards(index, why)
                .filter(|()| !function.is_handler);
        }
        function.helpers().next()?;
        let listed = function.position.helpers.iter().map(String::as_str);
        let helpers = helpers_option(listed.chain(function.helpers()))?;
        proposer.make_component(index)?;
        proposer.component(index, vec![helpers], "each call of these is an event")
    })
}

/// A function whose one widget is another to the user at each call.
fn one_widget(view: &View<'_>, function: usize) -> Option<Proposal> {
    let View { reading, frame, .. } = view;
    let mut sites = reading
        .sites_of(function)
        .filter(|&it| reading.sites[it].takes_input());
    let site = sites.next().filter(|_| sites.next().is_none())?;
    let event = reading.sites[site].event()?;
    let calls = Vec::from_iter(frame.calls.iter().filter(|call| call.callee == function));
    let is_simple = event.form == Form::Widget
        && !(event.opens_menu || event.header || reading.functions[function].is_handler)
        && reading.site(site).annotation.is_none()
        && frame.calls.iter().all(|call| call.caller != function)
        && !frame.showings.iter().any(|it| {
            it.kind != ContainerKind::Page
                && (it.function == function || it.wrapper == Some(function))
        });
    if !is_simple || event.label.is_some() || !differ(view, &calls) {
        return None;
    }
    Proposer::one(reading, |proposer| {
        proposer.forwards(function, "its one widget is another at each call")?;
        // A widget that is returned has its event where it is added.
        let draws = !reading.functions[function].position.returns_widget;
        for call in calls.iter().filter(|_| draws) {
            let is_of_call = |it: &&crate::project::simulation::Firing<'_>| {
                it.site == site && it.call.map(Anchor::from) == Some(call.expr.into())
            };
            let labels = each(frame.firings.iter().filter(is_of_call)).filter(|it| it.len() == 1);
            let holder = holder(view, proposer, call);
            // A caller that reads the response has its event already.
            let is_read = reading.sites_of(call.caller).any(|it| {
                let read = &reading.sites[it];
                read.takes_input()
                    && crate::project::source::extent(call.expr).start
                        == read.sketched.site.extent.0.start()
            }) || reads_response(view, call);
            if !is_read {
                proposer.attribute(
                    call.caller,
                    &holder,
                    "event",
                    labels.unwrap_or_default(),
                    "",
                )?;
            }
        }
        Some(())
    })
}

/// Whether a probe looks at the value of the call, or at the variable that holds it.
fn reads_response(view: &View<'_>, call: &DrawingCall<'_>) -> bool {
    let reading = view.reading;
    let returns_response = reading.functions[call.callee].position.returns_response;
    let start = crate::project::source::extent(call.expr).start;
    let statement = reading
        .spots(reading.file_of(call.caller))
        .around(start)
        .next();
    returns_response && statement.is_some_and(|it| it.extent.start != start)
}

fn holder(view: &View<'_>, proposer: &Proposer<'_>, call: &DrawingCall<'_>) -> Holder {
    let others = view
        .frame
        .calls
        .iter()
        .filter(|it| it.caller == call.caller);
    let others = Vec::from_iter(others.map(|it| it.names[1].start()));
    let holder = proposer.holder_of_call(call.caller, call.expr, &others);
    match holder.head.is_none() || holder.is_if {
        true => holder,
        false => Holder::of(call.expr),
    }
}

/// A closure that is called by name for several widgets.
fn local_closure(view: &View<'_>, site: usize) -> Option<Proposal> {
    let (reading, read) = (view.reading, &view.reading.sites[site]);
    let Some(Repetition::Closure { name, calls: 2.. }) = &read.sketched.repetition else {
        return None;
    };
    let (function, spots) = (read.function?, reading.spots(read.file));
    let event = read
        .event()
        .filter(|it| it.form == Form::Widget && !it.named && it.label.is_none())?;
    let calls = reading.functions[function]
        .calls
        .iter()
        .filter(|call| call.name == *name);
    let calls = Vec::from_iter(calls.map(|call| line_column(&call.location)));
    let definition = spots
        .around(read.start())
        .find(|it| it.binds.as_ref() == Some(name))?;
    let mut held = reading.sites_of(function).map(|it| &reading.sites[it]);
    if event.opens_menu
        || event.header
        || held.any(|it| {
            it.takes_input()
                && it.start() != read.start()
                && definition.extent.contains(&it.start())
        })
    {
        return None;
    }
    Proposer::one(reading, |proposer| {
        let why = "its one widget is another at each call";
        proposer.attribute(function, definition, "event", ["forwards"], why)?;
        for &call in &calls {
            let statement = spots.around(call).next()?;
            let mut sites = reading.sites_of(function).map(|it| &reading.sites[it]);
            let is_read =
                sites.any(|it| it.takes_input() && it.sketched.site.extent.0.start() == call);
            let is_alone = calls
                .iter()
                .filter(|it| statement.extent.contains(it))
                .count()
                == 1;
            let holder = if is_alone {
                statement.clone()
            } else {
                Holder::at(call)
            };
            if !is_read {
                proposer.attribute(function, &holder, "event", [""; 0], "")?;
            }
        }
        Some(())
    })
}

/// The statements that draw controls of which no response tells.
fn unobserved_in(view: &View<'_>, function: usize) -> Vec<Proposal> {
    let (reading, mut marked) = (view.reading, BTreeSet::new());
    let sites = reading.functions[function]
        .sites
        .iter()
        .filter(|site| site.draws);
    let propose = |site: &crate::project::audit::AuditedSite| {
        let why = format!(
            "`{}` draws controls, and hands back no response of them",
            site.name
        );
        let place = line_column(&site.location);
        marked
            .insert(place)
            .then(|| Proposer::one(reading, |it| it.own_controls(function, place, None, &why)))?
    };
    sites.filter_map(propose).collect()
}
