//! Finds what exclusions would keep from the gates: covered items, new events and their pairs.

use eventcov_model::{EventId, Exclusion};

use super::Comparison;
use crate::gate::item::Item;
use crate::gate::{ACCEPT, Failure};

impl Comparison<'_> {
    /// The items of the baseline that are gone only because they are now excluded.
    pub(super) fn excluded_items(&self) -> Vec<Failure> {
        let failure = |item: &Item| {
            let events = self.successors(item)?;
            let (kind, name) = (item.kind.name(), self.now.name(&events));
            self.hidden(&format!("the covered {kind} {name}"), &events)
        };
        self.changes.gone.iter().filter_map(failure).collect()
    }

    /// An old pattern counts too, or any event could be named to fit it.
    pub(super) fn excluded_new_events(&self) -> Vec<Failure> {
        let model = self.now.model();
        let new = (model.events()).filter(|&it| self.renames.former(model.id(it)).is_none());
        let failure = |it| self.hidden(&format!("the new event {}", self.now.name(&[it])), &[it]);
        new.filter_map(failure).collect()
    }

    /// For each new event, one of its pairs that a new exclusion removes.
    pub(super) fn excluded_new_pairs(&self) -> Vec<Failure> {
        let (flow, new) = (self.now.flow(), &self.changes.new_exclusions);
        if new.is_empty() {
            return Vec::new();
        }
        let is_hidden = |pair: &[EventId; 2]| {
            flow.model().allows(pair[0], pair[1])
                && self.exclusion_of(pair).is_some_and(|it| new.contains(it))
        };
        let failure = |event| {
            let mut pairs = flow.events().flat_map(|it| [[it, event], [event, it]]);
            let pair = pairs.find(is_hidden)?;
            self.hidden(&format!("the new pair {}", self.now.name(&pair)), &pair)
        };
        self.new_events().filter_map(failure).collect()
    }

    fn exclusion_of(&self, events: &[EventId]) -> Option<&Exclusion> {
        let flow = self.now.flow();
        Some(&flow.criteria().exclusions[flow.exclusion_of(events)?])
    }

    fn hidden(&self, what: &str, events: &[EventId]) -> Option<Failure> {
        let exclusion = self.exclusion_of(events)?;
        Some(Failure {
            message: format!("the exclusion `{}` hides {what}", exclusion.target),
            location: exclusion.location.clone(),
            events: self.now.model().ids(events),
            fix: Some(format!("remove or narrow the exclusion, {ACCEPT}")),
            ..Failure::default()
        })
    }
}
