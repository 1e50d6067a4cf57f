//! How dialogs open, replace and return to each other.

use super::{Component, Event, Scope, Structure};
use crate::{ComponentId, Diagnostic, EventId, Kind, limits};

/// Fills in each component's events, openers and successors.
pub(super) fn link(structure: &mut Structure) {
    let mut replacements = vec![Vec::new(); structure.components.len()];
    for (id, event) in structure.event_ids().zip(&structure.events) {
        let component = &mut structure.components[event.component.index()];
        component.events.push(id);
        component.location = component
            .location
            .take()
            .or_else(|| event.location().cloned());
        if let Some(dialog) = event.opens {
            structure.components[dialog.index()].openers.push(id);
            if event.entry.closes_dialog {
                replacements[event.component.index()].push(dialog);
            }
        }
    }
    for (index, component) in structure.components.iter_mut().enumerate() {
        let mut seen = vec![false; replacements.len()];
        let mut pending = vec![ComponentId::from_index(index)];
        while let Some(dialog) = pending.pop() {
            if !std::mem::replace(&mut seen[dialog.index()], true) {
                component.successors.push(dialog);
                pending.extend(&replacements[dialog.index()]);
            }
        }
        component.successors.sort_unstable();
    }
}

/// The way through a dialog is searched for in all of its successors.
pub(super) fn check_replacements(structure: &Structure) -> Result<(), Diagnostic> {
    let others = |component: &Component| component.successors.len() - 1;
    limits::check(
        "pairs of a dialog and one that can take its place",
        structure.components.iter().map(others).sum(),
        limits::REPLACEMENTS,
    )
}

/// The openers that would put a dialog directly on top of itself. No recording could then tell
/// which of the two an event belongs to.
pub(super) fn stacking_errors(structure: &Structure) -> impl Iterator<Item = Diagnostic> {
    structure.events.iter().filter_map(|event| {
        let dialog = &structure.components[event.opens?.index()];
        let (id, own) = (event.id(), &event.entry.component);
        let error = if event.opens == Some(event.component) {
            Diagnostic::error(
                format!("`{id}` opens its own dialog, `{own}`"),
                "if the dialog stays, the event opens nothing; if another appears, give that its \
                 own name",
            )
        } else if !event.entry.closes_dialog && dialog.becomes(event.component) {
            let name = &dialog.name;
            Diagnostic::error(
                format!(
                    "`{id}` opens `{name}`, which `{own}` can replace, so `{own}` would stand on \
                     top of itself"
                ),
                format!(
                    "add `closes_dialog` to `{id}`, or make the way back from `{name}` a termination"
                ),
            )
        } else {
            return None;
        };
        Some(error.at(event.location().cloned()))
    })
}

impl Component {
    /// Whether `other` is this component, or can take its place.
    fn becomes(&self, other: ComponentId) -> bool {
        self.successors.binary_search(&other).is_ok()
    }
}

/// Whether a pair that the model does not require can happen all the same.
pub(super) fn is_tolerated(structure: &Structure, first: EventId, second: EventId) -> bool {
    if structure.graph.is_some() {
        return false;
    }
    let [first, second] = [first, second].map(|event| &structure.events[event.index()]);
    let component = |event: &Event| &structure.components[event.component.index()];
    let crosses = first.component != second.component;
    if second.entry.global && (crosses || first.opens.is_some())
        || crosses && component(second).unprompted
    {
        return true;
    }
    if crosses && first.entry.global && second.component != structure.root {
        return true;
    }
    // An unprompted dialog may have interrupted anything, even an open menu.
    let interrupts = |dialog: &Component| dialog.unprompted && dialog.becomes(first.component);
    if first.kind() == Kind::Termination && structure.components.iter().any(interrupts) {
        return true;
    }
    let Scope::Window(_) = second.parent else {
        return false;
    };
    let closed = structure
        .window_around(first)
        .filter(|_| first.entry.closes_window);
    let just_closed = closed.is_some_and(|window| {
        structure
            .outwards(second.parent)
            .any(|scope| scope == Scope::Window(window))
    });
    !just_closed && may_be_on_top_after(structure, first, second.component)
}

fn may_be_on_top_after(structure: &Structure, event: &Event, component: ComponentId) -> bool {
    let leaves = matches!(event.kind(), Kind::RestrictedFocus | Kind::Termination);
    if component == event.component {
        return !leaves || event.entry.maybe;
    }
    let opens_it = |opener: &EventId| {
        let opener = &structure.events[opener.index()];
        !opener.entry.closes_dialog
            && opener
                .opens
                .is_some_and(|dialog| structure.components[dialog.index()].becomes(event.component))
    };
    event.opens == Some(component)
        || event.kind() == Kind::Termination
            && structure.components[component.index()]
                .events
                .iter()
                .any(opens_it)
}
