//! What the audit says of the functions that it has read, each time with the annotation to add.

use std::collections::BTreeSet;

use eventcov_model::Diagnostic;
use eventcov_model::report::UnannotatedSite;
use eventcov_syntax::Relay;

use super::callers::{self, Delegation};
use super::functions::{Call, Choices, Function, Site, helpers_option};
use super::scope::Scope;

pub(super) fn sites(function: &Function, scope: &Scope) -> impl Iterator<Item = UnannotatedSite> {
    function.sites.iter().map(move |site| UnannotatedSite {
        location: site.location.clone(),
        function: Some(function.position.path.clone()),
        name: site.name.clone(),
        fix: cover(site, function, scope),
        kind: Default::default(),
    })
}

fn cover(site: &Site, function: &Function, scope: &Scope) -> String {
    let (name, helpers) = (&function.name, helpers_option(function.helpers()));
    match (site.obstacle, helpers) {
        _ if function.is_helper => format!(
            "put `#[eventcov::handler(forwards)]` on `{name}`, since each of its calls is an event"
        ),
        (Some(obstacle), _) => format!(
            "`#[component]` passes this over, since {obstacle}: mark it with \
             `eventcov::event!`, or its statement with `#[event(skip = \"why\")]`"
        ),
        (None, Some(helpers)) if function.is_component => {
            format!("add `{helpers}` to the `#[component]` of `{name}`")
        }
        (None, helpers) => {
            let arguments = Vec::from_iter([function.arguments(scope)].into_iter().chain(helpers));
            format!(
                "put `#[eventcov::component({})]` on `{name}`",
                arguments.join(", ")
            )
        }
    }
}

/// `scopes` has the scope that each of the functions should declare.
pub(super) fn warnings(functions: &[Function], scopes: &[Scope]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let called = functions
        .iter()
        .zip(scopes)
        .zip(callers::callers(functions));
    for ((function, scope), calls) in called {
        warnings.extend(missing_scope(function, scope));
        warnings.extend(shared_event(function, &calls));
        warnings.extend(function.choices.iter().map(merged_choices));
    }
    let delegations = callers::delegations(functions);
    warnings.extend(delegations.iter().filter_map(undeclared_container));
    warnings
}

/// A helper inherits nothing from its callers, so its events are in the wrong place.
fn missing_scope(function: &Function, scope: &Scope) -> Option<Diagnostic> {
    if function.events == 0 || *scope == function.scope {
        return None;
    }
    let fix = if function.position.is_unplaced_handler {
        format!("add `{}` to its `#[handler]`", scope.as_event()?)
    } else if function.is_component {
        format!(
            "annotate it `#[eventcov::component({})]`",
            scope.as_component()
        )
    } else {
        return None;
    };
    let message = format!(
        "`{}` is only called from inside {}, but its events are directly in {}",
        function.name,
        scope.describe(),
        function.scope.describe()
    );
    Some(Diagnostic::warning(message, fix).at(function.location.clone()))
}

/// A test of any one of the function's calls would cover them all.
fn shared_event(function: &Function, calls: &[(usize, &Call)]) -> Option<Diagnostic> {
    let labels = BTreeSet::from_iter(calls.iter().filter_map(|(_, call)| call.text.as_deref()));
    let is_relay = function.relay == Some(Relay::Input);
    let called = match Vec::from_iter(labels).as_slice() {
        _ if !function.has_varying_event => return None,
        all @ [first, second, ..] => {
            format!(
                "with {} labels, such as {first:?} and {second:?}",
                all.len()
            )
        }
        [] if is_relay && calls.len() > 1 => format!("in {} places", calls.len()),
        _ => return None,
    };
    let name = &function.name;
    let message = format!("`{name}` is called {called}, but all its calls share their events");
    let marking = if is_relay {
        format!("add `helpers = [{name}]` to the `#[component]` of its callers")
    } else {
        "put `#[event]` on each call".to_owned()
    };
    let fix = format!(
        "annotate it `#[eventcov::handler(forwards)]` instead, and {marking}; if they are one \
         event, give its widget a `name`"
    );
    Some(Diagnostic::warning(message, fix).at(function.location.clone()))
}

/// A test of any one of the choices would cover them all.
fn merged_choices(choices: &Choices) -> Diagnostic {
    let name = &choices.name;
    let each = match choices.labels.as_slice() {
        [] => "[\"…\", \"…\"]".to_owned(),
        labels => format!("{labels:?}"),
    };
    let message = format!("the fixed choices of this loop are all one event, `{name}`");
    let fix = format!(
        "list their labels with `#[event(each = {each})]`; if they are one event, say so with \
         `#[event(name = {name:?})]`"
    );
    Diagnostic::warning(message, fix).at(choices.location.clone())
}

/// The macro sees no site in a container whose contents a helper draws, and so asks for no scope.
fn undeclared_container(delegation: &Delegation<'_>) -> Option<Diagnostic> {
    let Delegation {
        caller,
        container,
        helper: function,
    } = delegation;
    if caller.is_component && container.holds_sites {
        // That is an error of the model already.
        return None;
    }
    let name = callers::dialog_name(container, caller);
    let mut fix = format!(
        "annotate both `{}` and `{}` with `#[eventcov::component({name:?})]`",
        caller.name, function.name
    );
    if container.kind != "Modal" {
        let window = eventcov_syntax::slug(container.title.as_deref().unwrap_or(&name));
        fix += &format!(
            " if it is used modally, or else with `#[eventcov::component(\"Main\", window = {window:?})]`"
        );
    }
    let message = format!(
        "`{}` draws events inside this {}, which has no scope",
        function.name, container.kind
    );
    Some(Diagnostic::warning(message, fix).at(container.location.clone()))
}
