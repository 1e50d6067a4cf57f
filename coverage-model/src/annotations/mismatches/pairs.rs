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
