//! Gives each placement its scope, and gathers the placements into named events.

use std::collections::BTreeMap;

use super::components::ComponentNames;
use super::disambiguation::tell_apart;
use super::placements::Placements;
use super::problems::Problems;
use super::sites::Sites;
use crate::annotations::{EventDeclaration, Role};

/// The part of an id before the name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct IdPrefix {
    pub(super) component: String,
    pub(super) path: Vec<String>,
    /// How much of the path names the menu or window around it. The rest is `uses` names.
    container: usize,
}

impl IdPrefix {
    /// The id of something directly in this scope.
    pub(super) fn id(&self, name: &str) -> String {
        format!("{}.{name}", self.prefix(self.path.len()))
    }

    /// The id of the menu or window around it.
    pub(super) fn container(&self) -> Option<String> {
        (self.container > 0).then(|| self.prefix(self.container))
    }

    /// The ids that a dotted path may mean here, the nearest first.
    pub(super) fn meanings(&self, path: &str) -> impl Iterator<Item = String> {
        (0..=self.path.len())
            .rev()
            .map(move |depth| format!("{}.{path}", self.prefix(depth)))
    }

    /// An id as annotations spell it: without the component, if that is this one.
    pub(super) fn relative<'a>(&self, id: &'a str) -> Option<&'a str> {
        id.strip_prefix(&self.component)?.strip_prefix('.')
    }

    pub(super) fn prefix(&self, depth: usize) -> String {
        let names = self.path[..depth].iter();
        names.fold(self.component.clone(), |id, name| id + "." + name)
    }

    fn enter(&mut self, container: &str) {
        self.path.push(container.to_owned());
        self.container = self.path.len();
    }
}

/// An event whose references are not resolved yet.
#[derive(Debug)]
pub(super) struct UnresolvedEvent {
    pub(super) scope: IdPrefix,
    /// What its sites say together, with its final name.
    pub(super) options: EventDeclaration,
    /// The placements that fire it, each with its label in `each`.
    pub(super) members: Vec<(usize, Option<String>)>,
    /// The name that it shares with another event, if only a number tells them apart.
    pub(super) numbered_from: Option<String>,
}

impl UnresolvedEvent {
    pub(super) fn id(&self) -> String {
        self.scope.id(&self.options.name)
    }
}

pub(super) struct Drafts {
    /// By placement.
    pub(super) scopes: Vec<IdPrefix>,
    pub(super) events: Vec<UnresolvedEvent>,
}

impl Drafts {
    /// Goes level by level, since a menu's final name is part of its choices' scope.
    pub(super) fn new(
        sites: &Sites,
        placements: &Placements,
        components: &ComponentNames<'_>,
        problems: &mut Problems,
    ) -> Self {
        let list = &placements.list;
        let mut levels = BTreeMap::<_, Vec<_>>::new();
        for (at, placement) in list.iter().enumerate() {
            levels.entry(placement.depth).or_default().push(at);
        }
        let mut drafts = Self {
            scopes: vec![IdPrefix::default(); list.len()],
            events: Vec::new(),
        };
        let mut names: Vec<Option<String>> = vec![None; list.len()];
        for level in levels.into_values() {
            let mut by_scope = BTreeMap::<IdPrefix, Vec<usize>>::new();
            for at in level {
                let mut scope = match list[at].anchor {
                    None => IdPrefix {
                        component: components.of(&sites[list[at].site]),
                        ..IdPrefix::default()
                    },
                    Some(anchor) => {
                        let mut scope = drafts.scopes[anchor].clone();
                        let site = &sites[list[anchor].site];
                        match (&site.declaration.role, &names[anchor]) {
                            (Role::Uses { name, .. }, _) => scope.path.push(name.clone()),
                            (Role::Event(event), Some(name)) => {
                                if event.each.len() > 1 {
                                    problems.each_on_container(site);
                                }
                                scope.enter(name);
                            }
                            _ => {}
                        }
                        scope
                    }
                };
                list[at]
                    .within
                    .iter()
                    .for_each(|container| scope.enter(container));
                by_scope.entry(scope.clone()).or_default().push(at);
                drafts.scopes[at] = scope;
            }
            for (scope, members) in by_scope {
                let mut events = gather(&scope, &members, sites, placements, problems);
                tell_apart(&mut events);
                for event in &events {
                    for &(at, _) in &event.members {
                        names[at] = Some(event.options.name.clone());
                    }
                }
                drafts.events.extend(events);
            }
        }
        drafts
    }
}

/// Placements are one event only if their authors gave them one name, or they are one site.
fn gather(
    scope: &IdPrefix,
    members: &[usize],
    sites: &Sites,
    placements: &Placements,
    problems: &mut Problems,
) -> Vec<UnresolvedEvent> {
    let mut events: Vec<UnresolvedEvent> = Vec::new();
    let mut known = BTreeMap::new();
    for &at in members {
        let site = placements.list[at].site;
        let Role::Event(declared) = &sites[site].declaration.role else {
            continue;
        };
        if declared.is_only_a_way_to_dismiss() {
            continue;
        }
        let choices = declared
            .each
            .iter()
            .map(|choice| (&choice.name, Some(&choice.label)));
        for (name, label) in
            choices.chain(declared.each.is_empty().then_some((&declared.name, None)))
        {
            let options = EventDeclaration {
                name: name.clone(),
                label: label.or(declared.label.as_ref()).cloned(),
                each: Vec::new(),
                ..(**declared).clone()
            };
            let identity = (name, (!declared.named).then_some(site));
            let index = *known.entry(identity).or_insert(events.len());
            if let Some(event) = events.get_mut(index) {
                if let Err(option) = merge(&mut event.options, options) {
                    let first = &sites[placements.list[event.members[0].0].site];
                    problems.disagreement(&sites[site], first, &event.id(), option);
                }
            } else {
                events.push(UnresolvedEvent {
                    scope: scope.clone(),
                    options,
                    members: Vec::new(),
                    numbered_from: None,
                });
            }
            events[index].members.push((at, label.cloned()));
        }
    }
    events
}

/// An option on one site of an event holds for all. The error names one on which they disagree.
fn merge(event: &mut EventDeclaration, other: EventDeclaration) -> Result<(), &'static str> {
    let agree = |option, ours: &mut Option<String>, theirs: Option<String>| match (&ours, &theirs) {
        (Some(a), Some(b)) if a != b => Err(option),
        _ => {
            *ours = ours.take().or(theirs);
            Ok(())
        }
    };
    event.label = event.label.take().or(other.label);
    event.on = event.on.or(other.on);
    event.shortcut = event.shortcut.take().or(other.shortcut);
    event.opens_menu |= other.opens_menu;
    event.header |= other.header;
    event.open_at_start |= other.open_at_start;
    event.closes_dialog |= other.closes_dialog;
    event.quits |= other.quits;
    event.terminates |= other.terminates;
    event.maybe |= other.maybe;
    event.closes_window |= other.closes_window;
    event.dismiss |= other.dismiss;
    event.global |= other.global;
    agree("opens", &mut event.opens, other.opens)?;
    agree("shows", &mut event.shows, other.shows)?;
    agree("was", &mut event.was, other.was)
}
