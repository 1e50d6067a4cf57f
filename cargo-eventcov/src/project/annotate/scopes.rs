//! Gives each dialog, window and tab that holds sites a scope.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::annotations::Role;
use eventcov_syntax::slug;
use proc_macro2::LineColumn;

use super::containers::{Container, declared_name};
use super::naming::{camel_case, unique};
use super::tabs::holders;
use super::{Proposal, Proposer, View};
use crate::project::audit::DeclaredScope;
use crate::project::simulation::{ContainerKind, Showing};
use crate::project::source::{Holder, extent};

/// Words in the name of a field or a function that only say that it is about a window.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "show", "shows", "showing", "shown", "is", "open", "opened", "visible", "window", "dialog", "modal",
    "popup", "draw", "render", "view", "ui", "update", "state", "self",
];
const LONGEST_TITLE: usize = 4;

pub(super) fn propose(view: &View<'_>) -> Vec<Proposal> {
    let (reading, frame, containers) = (view.reading, view.frame, view.containers());
    let holders = reading
        .sites
        .iter()
        .filter_map(|site| site.event().filter(|it| it.opens_menu || it.header));
    let names = reading
        .sites
        .iter()
        .filter_map(declared_name)
        .chain(holders.map(|it| &*it.name));
    let mut taken = BTreeSet::from_iter(names.chain(["Main"]).map(str::to_owned));
    let used =
        (0..frame.firings.len()).filter(|&it| reading.sites[frame.firings[it].site].takes_input());
    let used = BTreeSet::from_iter(used.flat_map(|firing| containers.holding(frame, firing)));

    let mut by_function = BTreeMap::new();
    for container in used
        .into_iter()
        .map(|it| &containers.all[it])
        .filter(|it| it.declared.is_none())
    {
        let showing = &frame.showings[container.showing];
        let name = unique(names_for(view, container), &mut taken);
        let proposer = by_function
            .entry(showing.function)
            .or_insert_with(|| Proposer::new(reading));
        scope(view, proposer, container, showing, &name);
    }
    // A library's wrapper may have no caller here.
    let uncalled = frame
        .showings
        .iter()
        .filter(|it| it.kind != ContainerKind::Page && it.root == it.function);
    let uncalled = uncalled
        .map(|it| it.function)
        .filter(|&it| reading.functions[it].is_wrapper() && !by_function.contains_key(&it));
    let wrappers = BTreeSet::from_iter(
        frame
            .showings
            .iter()
            .filter_map(|it| it.wrapper)
            .chain(uncalled),
    );
    let wrappers = wrappers.into_iter().filter(|&it| {
        !reading.functions[it].containers.is_empty() || !reading.functions[it].is_component
    });
    let wrappers = wrappers.filter_map(|wrapper| {
        let why = "it draws a modal or a window around its callers' closures";
        Proposer::one(reading, |it| {
            it.component(wrapper, vec!["container".into()], why)
        })
    });
    let scopes = by_function.into_values().filter_map(Proposer::finish);
    wrappers.chain(scopes).collect()
}

fn scope(
    view: &View<'_>,
    proposer: &mut Proposer<'_>,
    container: &Container,
    showing: &Showing<'_>,
    name: &str,
) -> Option<()> {
    let (reading, function) = (view.reading, showing.function);
    let why = match showing.kind {
        ContainerKind::Modal => "this is a `Modal`",
        ContainerKind::Page => "the user chooses which of these pages is drawn",
        _ if container.is_dialog => "the rest takes no input while this window shows",
        _ => "the rest stays in reach while this window shows",
    };
    let others = others(view, showing);
    if container.is_dialog && fills_its_function(view, showing, &others) {
        return proposer.component(function, vec![format!("{name:?}")], why);
    }
    let mut options = match container.is_dialog {
        true => vec![format!("component = {name:?}")],
        false => vec![format!("window = {name:?}")],
    };
    if showing.kind == ContainerKind::Page {
        let mut holders = holders(reading, view.frame, showing).into_iter();
        return holders.try_for_each(|it| proposer.attribute(function, it, "scope", &options, why));
    }
    let call = reading.call_at(function, showing.name)?;
    if call.in_menu && !container.is_dialog {
        // A window is not in the menu that draws it.
        options.insert(0, format!("component = {:?}", call.scope.component()?));
    }
    let holder: Holder = proposer.holder_of_call(function, showing.expr, &others);
    proposer.attribute(function, &holder, "scope", options, why)
}

/// Where the same function shows other containers, and calls other code that draws.
fn others(view: &View<'_>, own: &Showing<'_>) -> Vec<LineColumn> {
    let showings = view
        .frame
        .showings
        .iter()
        .filter(|it| it.kind != ContainerKind::Page);
    let showings = showings
        .filter(|it| it.function == own.function)
        .map(|it| it.name);
    let calls = view
        .frame
        .calls
        .iter()
        .filter(|it| it.caller == own.function);
    let places = showings
        .chain(calls.map(|it| it.names[1]))
        .map(|it| it.start());
    places
        .filter(|place| !extent(own.expr).contains(place))
        .collect()
}

fn fills_its_function(view: &View<'_>, showing: &Showing<'_>, others: &[LineColumn]) -> bool {
    let (reading, function) = (view.reading, showing.function);
    let mut sites = reading.sites_of(function).map(|site| &reading.sites[site]);
    let is_held = |site: &crate::project::source::ReadSite<'_>| {
        extent(showing.expr).contains(&site.start())
            || matches!(site.role(), Role::Dismiss | Role::Unscoped { .. })
    };
    let is_free = !view.before.components.contains(&function);
    let draws_others = |place: &LineColumn| {
        let mut calls = view
            .frame
            .calls
            .iter()
            .filter(|it| it.caller == function && it.names[1].start() == *place);
        calls
            .next()
            .is_none_or(|call| draws_beside(view, showing, call.callee))
    };
    is_free && !others.iter().any(draws_others) && sites.all(is_held)
}

/// Whether a function, or one that it calls, has a site in the container that is around `showing`.
fn draws_beside(view: &View<'_>, showing: &Showing<'_>, function: usize) -> bool {
    let (frame, containers) = (view.frame, view.containers());
    let (mut called, mut next) = (vec![function], 0);
    while let Some(&caller) = called.get(next) {
        let callees = frame
            .calls
            .iter()
            .filter(|call| call.caller == caller)
            .map(|call| call.callee);
        let new = Vec::from_iter(callees.filter(|callee| !called.contains(callee)));
        called.extend(new);
        next += 1;
    }
    let outer = containers.around(frame, showing.parent).first().copied();
    frame
        .firings
        .iter()
        .zip(&containers.of_firing)
        .any(|(firing, &owner)| {
            owner == outer
                && view.reading.sites[firing.site]
                    .function
                    .is_some_and(|it| called.contains(&it))
        })
}

/// From the best: the variant that shows it, its title, its flag, its type and its function.
fn names_for(view: &View<'_>, container: &Container) -> Vec<String> {
    let (frame, showing) = (view.frame, &view.frame.showings[container.showing]);
    let words = |text: &str| {
        let words = super::naming::snake_case(text);
        let telling = Vec::from_iter(words.split('_').filter(|word| !FILLERS.contains(word)));
        (!telling.is_empty()).then(|| telling.join("_"))
    };
    let key = container.keys.first();
    let variant = key.and_then(|key| key.variant()?.rsplit("::").next());
    let field = key.and_then(|key| words(frame.program.field_name(key.field(frame)?)));
    let call = view.reading.call_at(showing.function, showing.name);
    let of_wrapper = call
        .and_then(|call| call.text.as_ref())
        .filter(|_| showing.wrapper.is_some());
    let title = showing
        .title
        .as_ref()
        .or(container.label.as_ref())
        .or(of_wrapper)
        .map(|title| slug(title));
    let title = title.filter(|it| {
        it.starts_with(|it: char| it.is_ascii_alphabetic())
            && it.split('_').count() <= LONGEST_TITLE
    });
    let owner = frame
        .program
        .owner(showing.function)
        .and_then(|owner| words(owner));
    let function = words(&view.reading.functions[showing.function].name);
    let variant = variant.map(super::naming::snake_case);
    let field = match key
        .and_then(|key| key.choice())
        .filter(|_| variant.is_none() && title.is_none())
    {
        Some(literal) => field.map(|field| slug(&format!("{field} {literal}"))),
        None => field,
    };
    let best = [&variant, &title, &field, &function, &owner]
        .into_iter()
        .flatten()
        .next();
    let best = best.cloned().unwrap_or("window".to_owned());
    let qualified = [&field, &owner, &function]
        .into_iter()
        .flatten()
        .filter(|it| **it != best);
    let qualified = Vec::from_iter(qualified.map(|it| format!("{it}_{best}")));
    let all = [best].into_iter().chain(qualified);
    all.map(|name| {
        if container.is_dialog {
            camel_case(&name)
        } else {
            name
        }
    })
    .collect()
}

/// Puts in a container the sites that belong to it, but are written outside its scope.
pub(super) fn adopt_strays(view: &View<'_>) -> Vec<Proposal> {
    let (reading, frame, containers, before) =
        (view.reading, view.frame, view.containers(), view.before);
    let mut owners = BTreeMap::<_, BTreeSet<_>>::new();
    for (firing, owner) in frame.firings.iter().zip(&containers.of_firing) {
        owners.entry(firing.site).or_default().insert(*owner);
    }
    let adopt = |(site, owners): (usize, BTreeSet<Option<usize>>)| {
        let (read, container) = (&reading.sites[site], &containers.all[(*owners.first()?)?]);
        let scope = &container.declared.as_ref()?.scope;
        let is_new = !before.components.contains(&read.function?)
            || !before.containers.contains(scope.name());
        let is_outside = !scope.holds(&DeclaredScope::of(read.place().clone(), false));
        if owners.len() > 1
            || !read.takes_input()
            || !is_new
            || !is_outside
            || read.place().part.is_some()
            || read.place().parent.is_some() && scope.path().is_empty()
        {
            return None;
        }
        let mut options = vec![format!("component = {:?}", scope.component()?)];
        options.extend(
            (!scope.path().is_empty()).then(|| format!("window = {:?}", scope.path().join("."))),
        );
        let why = format!("this takes input only while `{}` shows", scope.name());
        Proposer::one(reading, |it| it.scope_of_site(site, options, &why))
    };
    owners.into_iter().filter_map(adopt).collect()
}
