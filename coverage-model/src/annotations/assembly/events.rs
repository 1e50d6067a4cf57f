//! Resolves drafts into the model's events, and adds those that dismiss dialogs and windows.

use std::collections::BTreeMap;

use super::components::ComponentNames;
use super::containers::Containers;
use super::drafts::{Drafts, IdPrefix, UnresolvedEvent};
use super::placements::Placements;
use super::problems::Problems;
use super::sites::Sites;
use crate::annotations::{EventDeclaration, Role, Site};
use crate::{EventEntry, Kind};

/// An event of the model, with the placements that fire it.
#[derive(Debug)]
pub(super) struct Event {
    pub(super) entry: EventEntry,
    /// Each with its label in `each`.
    pub(super) members: Vec<(usize, Option<String>)>,
}

pub(super) struct Resolver<'a> {
    pub(super) root: &'a str,
    pub(super) sites: &'a Sites,
    pub(super) placements: &'a Placements,
    pub(super) components: &'a ComponentNames<'a>,
    pub(super) containers: &'a Containers,
    pub(super) problems: &'a mut Problems,
}

impl<'a> Resolver<'a> {
    pub(super) fn events(mut self, drafts: &Drafts) -> Vec<Event> {
        let mut events: Vec<_> = drafts
            .events
            .iter()
            .map(|draft| self.event(draft))
            .collect();
        self.add_dismissals(drafts, &mut events);
        for Event { entry, members } in &mut events {
            entry.locations = members
                .iter()
                .map(|&(at, _)| self.site(at).location())
                .collect();
            entry.locations.dedup();
        }
        // Stable, so the labels of one `each` keep their order.
        events.sort_by_key(|event| self.placements.list[event.members[0].0].site);
        events
    }

    fn event(&mut self, draft: &UnresolvedEvent) -> Event {
        let UnresolvedEvent {
            scope,
            options,
            members,
            ..
        } = draft;
        let (id, site) = (draft.id(), self.site(members[0].0));
        if let Some(shared) = &draft.numbered_from {
            self.problems.numbered(site, &id, &scope.id(shared));
        }
        let mut entry = EventEntry {
            within: self.containers.around(scope, site, self.problems),
            maybe: options.maybe,
            closes_window: options.closes_window,
            global: options.global,
            dismiss: options.dismiss,
            label: options.label.clone(),
            on: options.on,
            shortcut: options.shortcut.clone(),
            was: options.was.clone(),
            ..EventEntry::new(&id, &scope.component, Kind::SystemInteraction)
        };
        let in_root = scope.component == self.root;
        if let Some(options) = conflict(options) {
            self.problems.conflict(site, &id, options);
        } else if options.closes_dialog && in_root {
            self.problems.closes_the_root(site, &id);
        } else if options.quits && !in_root {
            self.problems.quits_a_dialog(site, &id);
        }

        if let Some(dialog) = &options.opens {
            entry.kind = Kind::RestrictedFocus;
            entry.opens = Some(self.components.as_meant_by(site, dialog));
            entry.closes_dialog = options.closes_dialog && !in_root;
        } else if options.closes_dialog || options.quits || options.terminates {
            entry.kind = Kind::Termination;
        } else if let Some(path) = &options.shows {
            entry.opens = self.containers.shown(scope, path, site, self.problems);
            if entry.opens.is_some() {
                entry.kind = Kind::UnrestrictedFocus;
            }
        } else if self.containers.is_menu(&id) {
            entry.kind = Kind::MenuOpen;
        } else if options.header {
            entry.kind = Kind::UnrestrictedFocus;
            entry.opens = Some(id);
        } else if options.dismiss && !options.closes_window {
            self.make_dismiss(&mut entry, scope, site);
        }
        Event {
            entry,
            members: members.clone(),
        }
    }

    /// Gives each way to dismiss to the event marked `dismiss`, or else to one made for it.
    fn add_dismissals(&mut self, drafts: &Drafts, events: &mut Vec<Event>) {
        // By the id of the window, or the name of the dialog.
        let mut marked = BTreeMap::new();
        for (index, draft) in drafts.events.iter().enumerate() {
            let entry = &events[index].entry;
            if !entry.dismiss {
                continue;
            }
            let window = self
                .containers
                .window_around(&draft.scope)
                .filter(|_| entry.closes_window);
            let first = *marked
                .entry(window.unwrap_or(entry.component.clone()))
                .or_insert(index);
            if first != index {
                let site = self.site(draft.members[0].0);
                self.problems
                    .second_dismiss(site, &entry.id, &events[first].entry.id);
            }
        }
        for (at, scope) in drafts.scopes.iter().enumerate() {
            let site = self.site(at);
            match &site.declaration.role {
                // In the root, `should_close()` is read by something that is not ours to model.
                Role::Dismiss if self.is_dismissable(scope) => {}
                Role::Event(event) if event.is_only_a_way_to_dismiss() => {}
                _ => continue,
            }
            let window = self.containers.window_around(scope);
            let closed = window.clone().unwrap_or(scope.component.clone());
            let index = *marked.entry(closed).or_insert_with_key(|closed| {
                let mut id = format!("{closed}.dismiss");
                if events.iter().any(|event| event.entry.id == id) {
                    id += if window.is_some() {
                        "_window"
                    } else {
                        "_dialog"
                    };
                }
                let mut entry = EventEntry::new(id, &scope.component, Kind::SystemInteraction);
                (entry.within, entry.dismiss) = (window, true);
                self.make_dismiss(&mut entry, scope, site);
                events.push(Event {
                    entry,
                    members: Vec::new(),
                });
                events.len() - 1
            });
            events[index].members.push((at, None));
        }
    }

    fn make_dismiss(&mut self, entry: &mut EventEntry, scope: &IdPrefix, site: &Site) {
        if !self.is_dismissable(scope) {
            self.problems.nothing_to_dismiss(site);
        } else if self.containers.window_around(scope).is_some() {
            entry.closes_window = true;
        } else {
            entry.kind = Kind::Termination;
        }
    }

    fn is_dismissable(&self, scope: &IdPrefix) -> bool {
        scope.component != self.root || self.containers.window_around(scope).is_some()
    }

    fn site(&self, placement: usize) -> &'a Site {
        &self.sites[self.placements.list[placement].site]
    }
}

/// The macros refuse these on one site; sites that share a name can still add up to them.
fn conflict(options: &EventDeclaration) -> Option<(&'static str, &'static str)> {
    let kinds = [
        ("opens_menu", options.opens_menu),
        ("shows", options.shows.is_some()),
        ("opens", options.opens.is_some()),
        (
            "closes_dialog",
            options.closes_dialog && options.opens.is_none(),
        ),
        ("quits", options.quits),
    ];
    let mut given = kinds
        .into_iter()
        .filter_map(|(option, is_given)| is_given.then_some(option));
    given.next().zip(given.next())
}
