//! Tells which event a site fires, without the annotations.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::placements::Placements;
use super::sites::Sites;
use crate::EventId;
use crate::annotations::{Gesture, Role, SiteKey};

/// The indices of a placement's events, each with its label in `each`.
pub(super) type Fires = Vec<(usize, Option<String>)>;

/// From each site of an application to the events of its model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EventTable {
    /// Several keys may name one site.
    by_key: FxHashMap<SiteKey, usize>,
    rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Row {
    kind: SiteKind,
    /// Sorted by the rows of the `uses` around each, outermost first.
    placements: Vec<(Vec<usize>, Fires)>,
}

/// What a site is to whoever drives the application.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteKind {
    /// An event, with the gesture that it reads.
    Event(Option<Gesture>),
    /// No event: it only hands on to one.
    Forwards,
    /// No event, by its author's word.
    Skip,
    /// A scope, or a way to dismiss one.
    Other,
}

/// What a firing is to an application.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::annotations) enum Meaning {
    /// The event at this index of the model.
    Event(usize),
    /// Nothing, and it does not come between the events around it.
    Nothing,
    /// A site of another application.
    OtherApplication,
    /// A site of a part, outside any `uses` of it.
    Unplaced,
    /// A site with `each`, under a label that it does not list.
    Unlisted,
}

impl EventTable {
    /// `fires` is by placement.
    pub(super) fn new(sites: &Sites, placements: Placements, fires: Vec<Fires>) -> Self {
        let mut rows = Vec::from_iter(sites.iter().map(|site| Row {
            kind: match &site.declaration.role {
                Role::Event(event) => SiteKind::Event(event.on),
                Role::Forwards => SiteKind::Forwards,
                Role::Skip { .. } => SiteKind::Skip,
                _ => SiteKind::Other,
            },
            placements: Vec::new(),
        }));
        for (placement, fires) in placements.list.into_iter().zip(fires) {
            (rows[placement.site].placements).push((placement.uses, fires));
        }
        rows.iter_mut().for_each(|row| row.placements.sort());
        let by_key = sites.by_key.clone();
        Self { by_key, rows }
    }

    /// `None` for a site of another application.
    pub fn kind(&self, site: SiteKey) -> Option<SiteKind> {
        Some(self.rows[*self.by_key.get(&site)?].kind)
    }

    /// Whether any site is marked `skip`.
    pub fn has_skips(&self) -> bool {
        self.rows.iter().any(|row| row.kind == SiteKind::Skip)
    }

    /// The event that a site fires under a label, inside the given `uses` scopes.
    pub fn event(&self, site: SiteKey, label: Option<&str>, uses: &[SiteKey]) -> Option<EventId> {
        match self.meaning(site, label, uses) {
            Meaning::Event(index) => Some(EventId::from_index(index)),
            _ => None,
        }
    }

    /// The events that a site may fire: several if it has `each`.
    pub fn events(
        &self,
        site: SiteKey,
        uses: &[SiteKey],
    ) -> impl Iterator<Item = EventId> + use<'_> {
        let fires = self.fires(site, uses).into_iter().flatten();
        fires.map(|&(index, _)| EventId::from_index(index))
    }

    /// The same for every copy of the part that holds the site.
    pub(crate) fn copies(&self, site: SiteKey) -> impl Iterator<Item = EventId> + use<'_> {
        let row = self.by_key.get(&site).map(|&it| &self.rows[it]);
        let fires = row
            .into_iter()
            .flat_map(|it| &it.placements)
            .flat_map(|it| &it.1);
        fires.map(|&(index, _)| EventId::from_index(index))
    }

    pub(super) fn meaning(&self, site: SiteKey, label: Option<&str>, uses: &[SiteKey]) -> Meaning {
        match self.fires(site, uses).map(Vec::as_slice) {
            None if self.by_key.contains_key(&site) => Meaning::Unplaced,
            None => Meaning::OtherApplication,
            Some([]) => Meaning::Nothing,
            Some([(index, None)]) => Meaning::Event(*index),
            Some(choices) => (choices.iter())
                .find(|(_, listed)| listed.as_deref().map(str::trim) == label.map(str::trim))
                .map_or(Meaning::Unlisted, |&(index, _)| Meaning::Event(index)),
        }
    }

    /// The `uses` scopes further out may be of a part that only happened to call the site.
    fn fires(&self, site: SiteKey, uses: &[SiteKey]) -> Option<&Fires> {
        let placements = &self.rows[*self.by_key.get(&site)?].placements;
        let uses = Vec::from_iter(uses.iter().filter_map(|key| self.by_key.get(key).copied()));
        (0..=uses.len()).find_map(|skip| {
            let found = placements.binary_search_by(|(known, _)| known[..].cmp(&uses[skip..]));
            Some(&placements[found.ok()?].1)
        })
    }
}
