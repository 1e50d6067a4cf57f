//! The steps that lead to a gap, with those that enable it.

use super::Ranking;
use crate::{EventId, Kind};

/// Why no test is recommended for a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hindrance {
    /// Runs saw this event disabled, and no steps that enable it here.
    Disabled(EventId),
    /// The explorer tried it in vain.
    Blocked,
    Unreachable,
}

impl Ranking<'_> {
    /// A short test that ends with `events`, from the start of the application. There is none if
    /// they cannot be reached, or were seen to be impossible.
    pub fn route(self, events: &[EventId]) -> Option<Vec<EventId>> {
        self.way(events).ok()
    }

    pub(super) fn way(self, events: &[EventId]) -> Result<Vec<EventId>, Hindrance> {
        let flow = self.coverage.flow();
        let mut parts = (1..=2).flat_map(|length| events.windows(length));
        if self.blocked.contains(events) || parts.any(|it| self.blocked.contains(it)) {
            return Err(Hindrance::Blocked);
        }
        let mut route = flow.route(events).ok_or(Hindrance::Unreachable)?;
        let model = flow.model();
        let is_menu = |event: &EventId| model.event(*event).kind() == Kind::MenuOpen;
        let (mut before, mut lacking) = (None, Vec::new());
        for &event in &route {
            match self.sightings.is_enabled(model, before, event) {
                Some(true) => {}
                Some(false)
                    if before.is_some_and(|it| events.contains(&it) && self.decides(it, event)) =>
                {
                    return Err(Hindrance::Disabled(event));
                }
                _ => lacking.push(event),
            }
            before = Some(event).filter(|it| !is_menu(it)).or(before);
        }
        let mut prefix = Vec::new();
        for &event in &lacking {
            let mut enabler = self
                .sightings
                .enabler(event)
                .ok_or(Hindrance::Disabled(event))?;
            while let [rest @ .., last] = enabler
                && is_menu(last)
            {
                enabler = rest;
            }
            if !prefix.starts_with(enabler) {
                prefix.extend(enabler.strip_prefix(&prefix[..]).unwrap_or(enabler));
            }
        }
        if let Some(&event) = lacking.first() {
            // The prefix may have come part of the way.
            let counted = (0..route.len()).rev().filter(|&it| !flow.skips(route[it]));
            let first = counted.take(events.len()).last().unwrap_or_default();
            let joined = (0..=first)
                .rev()
                .map(|start| [&prefix[..], &route[start..]].concat());
            let mut performable = joined.filter_map(|it| flow.with_menus(&it));
            route = performable.next().ok_or(Hindrance::Disabled(event))?;
        }
        Ok(route)
    }

    /// Whether `first` sets what enables `second`, so that no earlier step can help.
    fn decides(self, first: EventId, second: EventId) -> bool {
        let model = self.coverage.model();
        model.event(first).opens == Some(model.event(second).component)
            || self.relations.link(first, second).is_some()
    }
}
