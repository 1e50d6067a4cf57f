//! Where each site stands. A site of a reusable widget stands in as many places as that is used.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::problems::Problems;
use super::sites::Sites;
use crate::annotations::{Role, Site};

/// Parts that use parts multiply, so a few lines could ask for more than fits in memory.
const MAX_PLACEMENTS: usize = 50_000;

/// One copy of a site.
#[derive(Debug)]
pub(super) struct Placement {
    pub(super) site: usize,
    /// The `uses` sites that put it here, outermost first.
    pub(super) uses: Vec<usize>,
    /// The placement that its scope continues: its menu or header, or else its `uses`.
    pub(super) anchor: Option<usize>,
    /// The menus and windows between the anchor and the site.
    pub(super) within: Vec<String>,
    /// The number of names between the component and the site's own. An anchor's is never greater.
    pub(super) depth: usize,
}

#[derive(Debug, Default)]
pub(super) struct Placements {
    /// An anchor comes before what it holds.
    pub(super) list: Vec<Placement>,
    by_site: FxHashMap<(usize, Vec<usize>), usize>,
}

impl Placements {
    pub(super) fn new(sites: &Sites, problems: &mut Problems) -> Self {
        let mut parts = BTreeMap::<Option<&str>, Vec<usize>>::new();
        for (index, site) in sites.iter().enumerate() {
            parts.entry(part_of(site)).or_default().push(index);
        }
        let mut placements = Self::default();
        for &site in parts.get(&None).into_iter().flatten() {
            placements.place(sites, site, &[], None);
        }

        let mut used = BTreeSet::new();
        let mut next = 0;
        while let Some(user) = placements.list.get(next) {
            next += 1;
            let site = &sites[user.site];
            let Role::Uses { part, .. } = &site.declaration.role else {
                continue;
            };
            used.insert(part.as_str());
            let Some(members) = parts.get(&Some(part)) else {
                problems.unknown_part(site, part, parts.keys().flatten().copied());
                continue;
            };
            if user.uses.contains(&user.site) {
                problems.recursive_part(site, part);
            } else if placements.list.len() > MAX_PLACEMENTS {
                problems.too_many_copies(site, MAX_PLACEMENTS);
                return placements;
            } else {
                let uses = [&user.uses[..], &[user.site]].concat();
                for &member in members {
                    placements.place(sites, member, &uses, Some(next - 1));
                }
            }
        }
        for (part, members) in &parts {
            if let Some(part) = part.filter(|part| !used.contains(part)) {
                problems.unused_part(&sites[members[0]], part);
            }
        }
        placements
    }

    fn place(&mut self, sites: &Sites, site: usize, uses: &[usize], user: Option<usize>) -> usize {
        if let Some(&known) = self.by_site.get(&(site, uses.to_vec())) {
            return known;
        }
        let place = &sites[site].declaration.place;
        let parent = place
            .parent
            .and_then(|key| sites.find(key))
            .filter(|&parent| {
                let outer = &sites[parent].declaration.place;
                (&outer.component, &outer.part) == (&place.component, &place.part)
                    && outer.within.len() < place.within.len()
            });
        let (anchor, within) = match parent {
            Some(parent) => {
                let anchored = sites[parent].declaration.place.within.len() + 1;
                (
                    Some(self.place(sites, parent, uses, user)),
                    &place.within[anchored..],
                )
            }
            None => (user, &place.within[..]),
        };
        let depth = anchor.map_or(0, |anchor| {
            let anchor = &self.list[anchor];
            let role = &sites[anchor.site].declaration.role;
            anchor.depth + usize::from(matches!(role, Role::Event(_) | Role::Uses { .. }))
        });
        self.by_site.insert((site, uses.to_vec()), self.list.len());
        self.list.push(Placement {
            site,
            uses: uses.to_vec(),
            anchor,
            within: within.to_vec(),
            depth: depth + within.len(),
        });
        self.list.len() - 1
    }
}

/// A dialog that a reusable widget draws is one component, however often the widget is used.
fn part_of(site: &Site) -> Option<&str> {
    let place = &site.declaration.place;
    place.part.as_deref().filter(|_| place.component.is_none())
}
