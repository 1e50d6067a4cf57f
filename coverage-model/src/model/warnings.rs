//! What is legal in a model, but probably a mistake.

use super::{Component, Scope, Structure};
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
                    .at(dialog.location.clone()),
            );
        }
        if !can_close(structure, dialog) {
            let fix = "mark the events that close it as terminations, with `closes_dialog` in an annotation";
            warnings.push(
                Diagnostic::warning(format!("nothing closes the dialog `{name}`"), fix)
                    .at(dialog.location.clone()),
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
    for (event, _) in structure
        .events
        .iter()
        .zip(&reached)
        .filter(|(_, reached)| !**reached)
    {
        let fix = match event.parent {
            _ if structure.graph.is_some() => {
                "add a way to it from a start event, or exclude it".to_owned()
            }
            Scope::Menu(menu) if !reached[menu.index()] => continue,
            Scope::Window(window) => {
                format!(
                    "let an event show the window `{}`, or declare the window `open_at_start`",
                    structure.windows[window.index()].name
                )
            }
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

fn can_close(structure: &Structure, dialog: &Component) -> bool {
    let mut events = dialog
        .successors
        .iter()
        .flat_map(|successor| &structure.components[successor.index()].events);
    events.any(|event| structure.events[event.index()].kind() == Kind::Termination)
}
