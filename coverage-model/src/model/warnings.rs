//! What is legal in a model, but probably a mistake.

use std::collections::BTreeSet;

use super::{Component, Event, Scope, Structure, Window};
use crate::flow::Relation;
use crate::{Diagnostic, Kind};

pub(super) fn warnings(structure: &Structure, relation: &Relation) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut unopened = vec![false; structure.components.len()];
    for (index, dialog) in structure.components.iter().enumerate() {
        if index == structure.root.index() || structure.graph.is_some() {
            continue;
        }
        let name = &dialog.name;
        unopened[index] = dialog.openers.is_empty() && !dialog.unprompted;
        if unopened[index] {
            let fix = format!(
                "add `opens = \"{name}\"` to the event that opens it, or declare it `unprompted`"
            );
            warnings.push(
                Diagnostic::warning(format!("nothing opens the dialog `{name}`"), fix)
                    .at(dialog.location.clone())
                    .perhaps_fixed(),
            );
        }
        if !can_close(structure, dialog) {
            let fix = "mark the events that close it as terminations, with `closes_dialog` in an annotation";
            warnings.push(
                Diagnostic::warning(format!("nothing closes the dialog `{name}`"), fix)
                    .at(dialog.location.clone())
                    .perhaps_fixed(),
            );
        }
    }

    // What lies in an unopened dialog has its warning already, so those count as entrances too.
    let entrances = structure
        .components
        .iter()
        .enumerate()
        .filter(|(index, dialog)| dialog.unprompted || unopened[*index]);
    let reached =
        relation.reachable(entrances.map(|(index, _)| crate::ComponentId::from_index(index)));
    let shown = structure.events.iter().zip(&reached);
    let shown = BTreeSet::from_iter(shown.filter_map(|(event, &is)| event.shows.filter(|_| is)));
    let mut hidden = BTreeSet::new();
    for (event, _) in structure
        .events
        .iter()
        .zip(&reached)
        .filter(|(_, reached)| !**reached)
    {
        // The outermost window that is never shown gets one warning for all that it holds.
        let windows = structure.outwards(event.parent).filter_map(|it| match it {
            Scope::Window(id) => Some((id, &structure.windows[id.index()])),
            _ => None,
        });
        let unshown = windows.filter(|(id, it)| !it.open_at_start && !shown.contains(id));
        if let Some((id, window)) = unshown.last() {
            let is_news = hidden.insert(id) && !window.unprompted;
            warnings.extend(is_news.then(|| never_shown(window, event)));
            continue;
        }
        let fix = match event.parent {
            _ if structure.graph.is_some() => {
                "add a way to it from a start event, or exclude it".to_owned()
            }
            Scope::Menu(menu) if !reached[menu.index()] => continue,
            _ => format!(
                "let an event that can be reached open `{}`",
                event.entry.component
            ),
        };
        let message = format!(
            "`{}` cannot be reached from the start of the application",
            event.id()
        );
        warnings.push(Diagnostic::warning(message, fix).at(event.location().cloned()));
    }
    warnings
}

fn never_shown(window: &Window, inside: &Event) -> Diagnostic {
    let name = &window.name;
    let path = (name.strip_prefix(&inside.entry.component))
        .and_then(|rest| rest.strip_prefix('.'))
        .unwrap_or(name);
    let message = format!("no event that can be reached shows the window `{name}`");
    let fix = format!(
        "add `shows = {path:?}` to the event that shows it, or declare it `open_at_start` or `unprompted`"
    );
    let location = window.location.as_ref().or(inside.location());
    Diagnostic::warning(message, fix)
        .at(location.cloned())
        .perhaps_fixed()
}

fn can_close(structure: &Structure, dialog: &Component) -> bool {
    let mut events = dialog
        .successors
        .iter()
        .flat_map(|successor| &structure.components[successor.index()].events);
    events.any(|event| structure.events[event.index()].kind() == Kind::Termination)
}
