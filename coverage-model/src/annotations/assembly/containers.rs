//! The menus and windows that events may stand in.

use std::collections::BTreeMap;

use super::drafts::{Drafts, IdPrefix, UnresolvedEvent};
use super::placements::Placements;
use super::problems::Problems;
use super::sites::Sites;
use crate::WindowEntry;
use crate::annotations::{Role, Site};

/// Both maps are keyed by id.
#[derive(Debug, Default)]
pub(super) struct Containers {
    /// With the container around each.
    menus: BTreeMap<String, Option<String>>,
    windows: BTreeMap<String, WindowEntry>,
}

impl Containers {
    pub(super) fn new(
        sites: &Sites,
        placements: &Placements,
        drafts: &Drafts,
        problems: &mut Problems,
    ) -> Self {
        let mut containers = Self::default();
        let mut windows = Vec::new();
        // Outer events come first, so a header knows whether it is in a menu.
        for draft in &drafts.events {
            let UnresolvedEvent { scope, options, .. } = draft;
            if options.opens_menu || options.header && containers.is_in_menu(scope) {
                containers.menus.insert(draft.id(), scope.container());
            } else if options.header {
                windows.push((
                    draft.members[0].0,
                    &options.name,
                    options.open_at_start,
                    false,
                ));
            }
        }
        for (at, placement) in placements.list.iter().enumerate() {
            if let Role::Window {
                name,
                open_at_start,
                unprompted,
            } = &sites[placement.site].declaration.role
            {
                windows.push((at, name, *open_at_start, *unprompted));
            }
        }
        for &(at, name, open_at_start, unprompted) in &windows {
            let (scope, site) = (&drafts.scopes[at], &sites[placements.list[at].site]);
            let window = containers
                .windows
                .entry(scope.id(name))
                .or_insert_with_key(|id| WindowEntry {
                    name: id.clone(),
                    component: scope.component.clone(),
                    location: Some(site.location()),
                    ..WindowEntry::default()
                });
            window.open_at_start |= open_at_start;
            window.unprompted |= unprompted;
        }
        for (at, name, ..) in windows {
            let (scope, site) = (&drafts.scopes[at], &sites[placements.list[at].site]);
            let id = scope.id(name);
            if containers.menus.contains_key(&id) {
                problems.menu_and_window(site, &id);
            } else if containers.is_in_menu(scope) {
                problems.window_in_menu(site, &id);
            } else {
                let within = containers.around(scope, site, problems);
                containers
                    .windows
                    .entry(id)
                    .and_modify(|window| window.within = within);
            }
        }
        containers
    }

    pub(super) fn is_menu(&self, id: &str) -> bool {
        self.menus.contains_key(id)
    }

    /// The menu or window that a scope is directly in, after checking that it exists.
    pub(super) fn around(
        &self,
        scope: &IdPrefix,
        site: &Site,
        problems: &mut Problems,
    ) -> Option<String> {
        let id = scope.container()?;
        if self.is_menu(&id) || self.windows.contains_key(&id) {
            return Some(id);
        }
        let known = self.menus.keys().chain(self.windows.keys());
        let known = known.filter_map(|known| scope.relative(known));
        problems.unknown_container(site, &scope.component, scope.relative(&id)?, known);
        None
    }

    /// The innermost window around a scope, through any menus.
    pub(super) fn window_around(&self, scope: &IdPrefix) -> Option<String> {
        let mut id = scope.container()?;
        while let Some(outer) = self.menus.get(&id) {
            id = outer.clone()?;
        }
        self.windows.contains_key(&id).then_some(id)
    }

    /// The window that `shows` names.
    pub(super) fn shown(
        &self,
        scope: &IdPrefix,
        path: &str,
        site: &Site,
        problems: &mut Problems,
    ) -> Option<String> {
        let found = scope
            .meanings(path)
            .find(|id| self.windows.contains_key(id));
        if found.is_none() {
            let known = self
                .windows
                .keys()
                .filter_map(|known| scope.relative(known));
            problems.unknown_window(site, &scope.component, path, known);
        }
        found
    }

    pub(super) fn into_windows(self) -> Vec<WindowEntry> {
        self.windows.into_values().collect()
    }

    fn is_in_menu(&self, scope: &IdPrefix) -> bool {
        scope.container().is_some_and(|id| self.is_menu(&id))
    }
}
