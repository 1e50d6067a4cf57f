//! Finds the likely cause of a recorded pair that the model lacks.

use super::findings::Finding;
use super::sightings::Seen;
use crate::{EventEntry, Kind, ModelFile};

pub(super) fn explain(model: &ModelFile, first: &Seen<'_>, second: &Seen<'_>) -> Finding {
    let (a, b) = (&model.events[first.event], &model.events[second.event]);
    let expected = match a.kind {
        Kind::RestrictedFocus => a.opens.as_deref(),
        Kind::Termination => None,
        _ => Some(&*a.component),
    };
    let stays = b.component == a.component;
    let returns = b.component == model.root || leads_to(model, &b.component, &a.component);

    if let Some(opener) = skipped_opener(model, a, b) {
        let event = first.event;
        return Finding::ClosedBoth { event, opener };
    }
    if expected != Some(&b.component) {
        match a.kind {
            Kind::RestrictedFocus if !a.maybe && (stays || returns) => {
                return Finding::DidNotOpen(first.event);
            }
            Kind::Termination if !a.maybe && stays => return Finding::DidNotClose(first.event),
            _ if stays => {}
            Kind::Termination if returns => {}
            _ if returns => return Finding::UndeclaredClosing(first.event),
            _ => return Finding::UndeclaredOpening(first.event, b.component.clone()),
        }
    }
    if model.events.iter().any(|menu| is_menu_of(menu, b)) {
        Finding::WithoutMenu(second.event)
    } else {
        Finding::UnexpectedPair(first.event, second.event)
    }
}

/// The opener of the dialog that `a` closes, if `b` lies beneath that opener's own dialog.
fn skipped_opener(model: &ModelFile, a: &EventEntry, b: &EventEntry) -> Option<usize> {
    let is_near = b.component == a.component || leads_to(model, &b.component, &a.component);
    if a.kind != Kind::Termination || is_near {
        return None;
    }
    model.events.iter().position(|opener| {
        opener.opens.as_ref() == Some(&a.component)
            && !opener.closes_dialog
            && leads_to(model, &b.component, &opener.component)
    })
}

/// Whether an event of `outer` opens `dialog`.
fn leads_to(model: &ModelFile, outer: &str, dialog: &str) -> bool {
    model.events.iter().any(|opener| {
        opener.kind == Kind::RestrictedFocus
            && opener.component == outer
            && opener.opens.as_deref() == Some(dialog)
    })
}

fn is_menu_of(menu: &EventEntry, event: &EventEntry) -> bool {
    menu.kind == Kind::MenuOpen && event.within.as_ref() == Some(&menu.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_return_past_a_dialog_names_the_opener_in_that_dialog() {
        let model = r#"{"root": "Main", "events": [
            {"id": "export", "component": "Main", "kind": "restricted-focus", "opens": "Export"},
            {"id": "save", "component": "Export", "kind": "restricted-focus", "opens": "Sure"},
            {"id": "cancel", "component": "Export", "kind": "termination"},
            {"id": "yes", "component": "Sure", "kind": "termination"}
        ]}"#;
        let mut model: ModelFile = serde_json::from_str(model).unwrap();
        let [export, save, cancel, yes] = [0, 1, 2, 3];
        let skipped = |model: &ModelFile, a: usize, b: usize| {
            skipped_opener(model, &model.events[a], &model.events[b])
        };
        assert_eq!(skipped(&model, yes, export), Some(save));
        for (a, b) in [(yes, cancel), (yes, yes), (cancel, export), (save, export)] {
            assert_eq!(skipped(&model, a, b), None);
        }
        model.events[save].closes_dialog = true;
        assert_eq!(skipped(&model, yes, export), None);
    }
}
