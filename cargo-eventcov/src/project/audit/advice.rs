//! What the audit says of the functions that it has read, each time with the annotation to add.

use eventcov_model::report::{UnannotatedKind, UnannotatedSite};
use eventcov_model::{Diagnostic, FIXED};

use super::callers::{self, Delegation};
use super::functions::{AuditedSite, Function, helpers_option};
use super::scope::DeclaredScope;

pub(super) fn sites(
    function: &Function,
    scope: &DeclaredScope,
) -> impl Iterator<Item = UnannotatedSite> {
    function.sites.iter().map(move |site| UnannotatedSite {
        location: site.location.clone(),
        function: Some(function.position.path.clone()),
        name: site.name.clone(),
        fix: cover(site, function, scope)
            + if site.obstacle.is_none() || site.draws {
                FIXED
            } else {
                ""
            },
        kind: match site.is_indirect {
            true => UnannotatedKind::Indirect,
            false => UnannotatedKind::Direct,
        },
    })
}

fn cover(site: &AuditedSite, function: &Function, scope: &DeclaredScope) -> String {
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
pub(super) fn warnings(functions: &[Function], scopes: &[DeclaredScope]) -> Vec<Diagnostic> {
    let scoped = functions.iter().zip(scopes);
    let mut warnings = Vec::from_iter(scoped.filter_map(|(it, scope)| missing_scope(it, scope)));
    let delegations = callers::delegations(functions);
    warnings.extend(delegations.iter().filter_map(undeclared_container));
    warnings.extend(unscoped_wrappings(functions));
    warnings
}

/// The calls of a wrapper that declare no scope. Their events would lie beside the rest unnoticed.
fn unscoped_wrappings(functions: &[Function]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (wrapper, calls) in functions.iter().zip(callers::callers(functions)) {
        for (caller, call) in calls.into_iter().filter(|_| wrapper.is_wrapper()) {
            if call.takes_closure && !call.is_scoped && !functions[caller].events.is_empty() {
                let message = format!(
                    "`{}` draws a modal or a window here, which has no scope",
                    wrapper.name
                );
                let fix = "put `#[scope(component = \"…\")]` on this statement if it is used modally, or else `#[scope(window = \"…\")]`";
                warnings.push(
                    Diagnostic::warning(message, fix)
                        .at(call.location.clone())
                        .fixed(),
                );
            }
        }
    }
    warnings
}

/// A helper inherits nothing from its callers, so its events are in the wrong place.
fn missing_scope(function: &Function, scope: &DeclaredScope) -> Option<Diagnostic> {
    if function.events.is_empty() || *scope == function.scope {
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
    let warning = Diagnostic::warning(message, fix).at(function.location.clone());
    Some(if function.is_component {
        warning.fixed()
    } else {
        warning
    })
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
    Some(
        Diagnostic::warning(message, fix)
            .at(container.location.clone())
            .fixed(),
    )
}
