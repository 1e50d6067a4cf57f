//! What can be wrong with how menus and windows sit in each other.

use super::{Event, Scope, Structure};
use crate::limits::NESTING;
use crate::{Diagnostic, WindowId};

/// Menus and windows that sit in themselves or too deep, and events with no window to close.
pub(super) fn errors(structure: &Structure) -> impl Iterator<Item = Diagnostic> {
    let windows = structure
        .windows
        .iter()
        .enumerate()
        .filter_map(|(index, window)| {
            let scope = Scope::Window(WindowId::from_index(index));
            Some(depth_error(structure, scope, &window.name)?.at(window.location.clone()))
        });
    let events = structure
        .event_ids()
        .zip(&structure.events)
        .filter_map(|(id, event)| {
            let error = depth_error(structure, Scope::Menu(id), event.id())
                .or_else(|| closing_error(structure, event));
            Some(error?.at(event.location().cloned()))
        });
    windows.chain(events)
}

fn depth_error(structure: &Structure, scope: Scope, name: &str) -> Option<Diagnostic> {
    let is_circular = |scope| {
        structure
            .outwards(scope)
            .skip(1)
            .take(NESTING)
            .any(|outer| outer == scope)
    };
    match structure.outwards(scope).nth(NESTING + 1)? {
        Scope::Component(_) => None,
        _ if is_circular(scope) => Some(Diagnostic::error(
            format!("`{name}` is within itself"),
            "follow `within` from it, and break the circle",
        )),
        // What merely sits in a circle is not to blame for it.
        outer if is_circular(outer) => None,
        _ => Some(Diagnostic::error(
            format!("`{name}` is within more than {NESTING} menus and windows"),
            "nest it less deeply",
        )),
    }
}

fn closing_error(structure: &Structure, event: &Event) -> Option<Diagnostic> {
    let mut around = structure.outwards(event.parent).take(NESTING + 1);
    let innermost = around.find(|scope| !matches!(scope, Scope::Menu(_)))?;
    (event.entry.closes_window && matches!(innermost, Scope::Component(_))).then(|| {
        Diagnostic::error(
            format!("`{}` has `closes_window`, but is in no window", event.id()),
            "put it within its window, or remove `closes_window`",
        )
    })
}
