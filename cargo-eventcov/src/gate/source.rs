//! What the source holds beside the model, from which a lost annotation shows.

use std::collections::{BTreeSet, HashMap};

use eventcov_model::Location;
use eventcov_model::report::UnannotatedSite;

use super::tested::Tested;
use crate::audit::Definition;

/// Stands for the name of whatever may hide in code that the audit could not read.
pub(super) const UNSEARCHED: &str = "(unsearched)";

impl<'a> Tested<'a> {
    /// Code that could not be searched is among them, so that it never passes for annotated.
    pub(super) fn unannotated_sites(self) -> Vec<UnannotatedSite> {
        let audit = self.source.and_then(|source| source.audit.as_ref());
        let unsearched = audit.into_iter().flat_map(|audit| &audit.unsearched);
        let unsearched = unsearched.map(|warning| UnannotatedSite {
            location: (warning.location.clone()).unwrap_or_else(|| Location::new("Cargo.toml", 1)),
            function: None,
            name: UNSEARCHED.to_owned(),
            fix: format!("{}; {}", warning.message, warning.fix),
            kind: Default::default(),
        });
        let sites = self.report.unannotated.iter().cloned();
        sites.chain(unsearched).collect()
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
