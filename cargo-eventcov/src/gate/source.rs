//! What the source holds beside the model, from which a lost annotation shows.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use eventcov_model::{EventEntry, Location};

use super::tested::Tested;
use crate::project::audit::Definition;

/// By an event's id, the fingerprints of its sites, sorted.
pub(super) type EventFingerprints = BTreeMap<String, Vec<String>>;

impl<'a> Tested<'a> {
    pub(super) fn fingerprint(self, place: &Location) -> Option<&'a str> {
        self.source?.fingerprints.at(place)
    }

    pub(super) fn event_fingerprints(self) -> EventFingerprints {
        let entry = |event: &EventEntry| {
            let sites = event.locations.iter().filter_map(|it| self.fingerprint(it));
            let mut sites = Vec::from_iter(sites.map(str::to_owned));
            sites.sort_unstable();
            (!sites.is_empty()).then(|| (event.id.clone(), sites))
        };
        self.model()
            .file()
            .events
            .iter()
            .filter_map(entry)
            .collect()
    }

    /// The functions and variants that have no annotation, by name.
    pub(super) fn plain_definitions(self) -> HashMap<&'a str, &'a Location> {
        let plain = self.definitions().filter(|it| !it.annotated);
        plain.map(|it| (it.name.as_str(), &it.location)).collect()
    }

    /// The id of each event that is a function or a variant, with that one's name.
    pub(super) fn handlers(self) -> BTreeSet<(String, String)> {
        // A plain namesake would pass for what is left once the handler is deleted.
        let plain = self.plain_definitions();
        let annotated = self
            .definitions()
            .filter(|it| !plain.contains_key(&*it.name));
        let mut handlers = BTreeSet::new();
        for Definition { name, location, .. } in annotated {
            let holds =
                |it: &Location| it.span().contains(&location.line) && it.file == location.file;
            let events = self.model().file().events.iter();
            let events = events.filter(|event| event.locations.iter().any(holds));
            handlers.extend(events.map(|event| (event.id.clone(), name.clone())));
        }
        handlers
    }

    fn definitions(self) -> impl Iterator<Item = &'a Definition> {
        self.source.into_iter().flat_map(|it| &it.definitions)
    }
}
