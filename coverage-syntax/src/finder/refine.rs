//! What an annotation's options change of the sites that it means.

use eventcov_protocol::Firing;
use eventcov_protocol::declaration::{EventDeclaration, Form, Role};
use proc_macro2::Span;

use super::Finder;
use super::scopes::Closes;
use super::widgets::ClaimKind;
use crate::options::EventOptions;
use crate::site::{Place, Test};

impl Finder<'_> {
    /// `a.clicked() || shortcut` under one annotation is one event.
    pub(super) fn refine_as_one(&mut self, sites: &[usize], mut options: EventOptions, span: Span) {
        let is_dismissal = |site: &usize| matches!(self.drafts[*site].site.role, Role::Dismiss);
        let (dismissals, events): (Vec<_>, Vec<_>) = sites.iter().copied().partition(is_dismissal);
        // `should_close()` is also true after other buttons, so it stays a site that yields to them.
        options.declared.dismiss |= !dismissals.is_empty();
        let sites = if events.is_empty() {
            dismissals
        } else {
            events
        };
        let Some((&first, others)) = sites.split_first() else {
            return;
        };
        for &other in others {
            let shortcut = self.drafts[other]
                .event()
                .and_then(|event| event.shortcut.clone());
            if let Some(event) = self.drafts[first].event_mut() {
                event.shortcut = event.shortcut.take().or(shortcut);
            }
            if matches!(self.drafts[other].site.firing, Firing::Run | Firing::Held) {
                self.drafts[first].site.firing = self.drafts[other].site.firing;
            }
            self.merge(other, first);
        }
        self.refine(first, options, span);
    }

    /// Lays the author's options over what the code says of a site.
    pub(super) fn refine(&mut self, site: usize, mut options: EventOptions, span: Span) {
        if let Some(gesture) = options.declared.on {
            self.retest(site, gesture, &Test::for_gesture(gesture));
            self.settle(site);
        }
        let draft = &mut self.drafts[site];
        (draft.is_covered, draft.is_excused, draft.annotation) = (true, false, Some(span));
        let place = &mut draft.site.place;
        if options.component.is_some() && options.component != place.component {
            *place = Place {
                component: options.component.clone(),
                ..Place::default()
            };
        }
        if let Some(within) = &options.within {
            (place.within, place.parent) = (within.clone(), None);
        }
        draft
            .scope
            .take_if(|_| options.component.is_some() || options.within.is_some());

        let mut event = match &draft.site.role {
            Role::Event(event) => event.clone(),
            Role::Dismiss => {
                let closes = options.declared.closes();
                options.declared.closes_window |= !closes && draft.closes == Some(Closes::Window);
                options.declared.closes_dialog |= !closes && draft.closes == Some(Closes::Dialog);
                options.declared.dismiss = true;
                Box::new(EventDeclaration {
                    name: "dismiss".to_owned(),
                    form: Form::Statement,
                    ..EventDeclaration::default()
                })
            }
            _ => return,
        };
        if options.declared.is_only_a_way_to_dismiss() {
            draft.site.firing = Firing::Dismiss;
        }
        if options.declared.dismiss
            && (event.name.is_empty() || draft.site.firing == Firing::Dismiss)
        {
            event.name = "dismiss".to_owned();
        }
        event.indirect &= options.name.is_none();
        event.name = options.name.clone().unwrap_or(event.name);
        let leaves = options.declared.shows.is_some()
            || options.declared.opens.is_some()
            || options.declared.closes();
        let is_misplaced = leaves && draft.holds_others();

        draft.site.silenced = options.is_silent().then(|| event.clone());
        draft.site.role = if let Some(reason) = options.skip {
            Role::Skip {
                name: event.name,
                reason,
            }
        } else if options.forwards {
            Role::Forwards
        } else {
            draft.site.label = options.label;
            Role::Event(Box::new(overlaid(*event, options.declared)))
        };
        if is_misplaced {
            self.error(span, "this only shows its own contents; put `#[event]` on the entry that opens or closes");
        }
    }

    /// The author has chosen a site's gesture, so no read may change it.
    fn settle(&mut self, site: usize) {
        let claims = self
            .widgets
            .values_mut()
            .flat_map(|known| &mut known.claims);
        for claim in claims.filter(|claim| claim.site == site && claim.kind == ClaimKind::Open) {
            claim.kind = ClaimKind::Settled;
        }
    }
}

/// The author's options, with what only the code shows.
fn overlaid(found: EventDeclaration, given: EventDeclaration) -> EventDeclaration {
    EventDeclaration {
        name: found.name,
        distinctions: found.distinctions,
        label: found.label,
        form: found.form,
        indirect: found.indirect,
        header: found.header,
        open_at_start: found.open_at_start,
        on: given.on.or(found.on),
        shortcut: given.shortcut.or(found.shortcut),
        opens_menu: given.opens_menu || found.opens_menu,
        ..given
    }
}
