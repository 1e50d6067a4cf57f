//! What an annotation's options change of the sites that it means.

use proc_macro2::Span;

use super::Finder;
use super::scopes::Closes;
use super::widgets::ClaimKind;
use crate::options::EventOptions;
use crate::site::{Event, Firing, Form, Place, Role};

impl Finder<'_> {
    /// `a.clicked() || shortcut` under one annotation is one event.
    pub(super) fn refine_as_one(&mut self, sites: &[usize], mut options: EventOptions, span: Span) {
        let is_dismissal = |site: &usize| matches!(self.drafts[*site].site.role, Role::Dismiss);
        let (dismissals, events): (Vec<_>, Vec<_>) = sites.iter().copied().partition(is_dismissal);
        // `should_close()` is also true after other buttons, so it stays a site that yields to them.
        options.dismiss |= !dismissals.is_empty();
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
                .and_then(|event| event.options.shortcut.clone());
            if let Some(event) = self.drafts[first].event_mut() {
                event.options.shortcut = event.options.shortcut.take().or(shortcut);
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
        if let Some(gesture) = options.on {
            self.retest(site, gesture, &gesture.test());
            self.settle(site);
        }
        let draft = &mut self.drafts[site];
        draft.is_covered = true;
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
                let closes = options.closes_dialog
                    || options.closes_window
                    || options.quits
                    || options.terminates;
                options.closes_window |= !closes && draft.closes == Some(Closes::Window);
                options.closes_dialog |= !closes && draft.closes == Some(Closes::Dialog);
                options.dismiss = true;
                Box::new(Event {
                    name: "dismiss".to_owned(),
                    form: Form::Statement,
                    ..Event::default()
                })
            }
            _ => return,
        };
        if options.is_dismiss_path() {
            draft.site.firing = Firing::Dismiss;
        }
        if options.dismiss && (event.name.is_empty() || draft.site.firing == Firing::Dismiss) {
            event.name = "dismiss".to_owned();
        }
        event.indirect &= options.name.is_none();
        event.name = options.name.clone().unwrap_or(event.name);
        let leaves = options.shows.is_some()
            || options.opens.is_some()
            || options.closes_dialog
            || options.quits
            || options.terminates
            || options.closes_window;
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
            options.on = options.on.or(event.options.on);
            options.shortcut = options.shortcut.or(event.options.shortcut);
            options.opens_menu |= event.options.opens_menu;
            event.options = options;
            Role::Event(event)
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
