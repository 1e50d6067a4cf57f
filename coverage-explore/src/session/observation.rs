//! What the screen tells of where the application is, and of what is possible there.

use eventcov_model::{ComponentId, EventId};

use super::ways::Offer;
use super::{Need, Session};

impl Session<'_> {
    /// Whether the last event opened a menu or window that is not there: it closed it instead.
    pub(super) fn closed_what_it_opens(&self) -> Option<EventId> {
        let last = self.map.last(self.run.place)?;
        let contents = self.subject.contents(last);
        let is_missing = |&event: &EventId| self.ways.enabled(event, &self.run.screen).is_none();
        let is_known = |&event: &EventId| self.ways.has_control(event);
        (contents.iter().any(is_known) && contents.iter().all(is_missing)).then_some(last)
    }

    /// Updates the beliefs from the screen.
    pub(super) fn observe(&mut self) {
        if self.interruption().is_some() {
            return;
        }
        let place = self.run.place;
        let last = self.map.last(place);
        if let Some(last) = last.filter(|&last| self.subject.entry(last).maybe)
            && let Some(crossed) = self.has_crossed(last)
        {
            let deeds = &self.run.deeds;
            let is_own = deeds.last().is_some_and(|deed| deed.event == last);
            let before = &deeds[..deeds.len() - usize::from(is_own)];
            self.beliefs.see(Need::Crosses(last), crossed, before);
            self.beliefs.see(Need::Stays(last), !crossed, before);
        }
        let is_closed = self.closed_what_it_opens().is_some();
        for &(event, _) in &*self.map.edges(place) {
            let is_behind = self
                .map
                .turn(place, event)
                .is_some_and(|need| !self.beliefs.holds(need));
            let is_put_away =
                is_closed && last.is_some_and(|last| self.subject.contents(last).contains(&event));
            if !is_behind && !is_put_away {
                let live = self.is_offered(event);
                self.beliefs.see(Need::Live(event), live, &self.run.deeds);
            }
        }
        // A window that was left open shows its events though the model does not expect them.
        for event in Vec::from_iter(self.on_screen()) {
            if self.subject.is_in_window(event) && self.map.turn(place, event).is_none() {
                let live = self.is_offered(event);
                self.beliefs.see(Need::Live(event), live, &self.run.deeds);
            }
        }
    }

    /// Whether a step to the event is worth trying on this screen.
    pub(crate) fn is_offered(&mut self, event: EventId) -> bool {
        self.known_obstacle(event).is_none() && self.availability(event) != Some(false)
    }

    /// Whether the event can be performed now; `None` if that has yet to be found out.
    fn availability(&mut self, event: EventId) -> Option<bool> {
        if let Some(enabled) = self.ways.enabled(event, &self.run.screen) {
            return Some(enabled);
        }
        match self.ways.offer(event, &self.run.screen, &mut self.rng) {
            Offer::Ready(_) | Offer::Detour(_) => Some(true),
            Offer::Probe(_) => None,
            Offer::Nothing(_) => Some(false),
        }
    }

    /// Whether a `maybe` event opened or closed its dialog, if the screen tells.
    fn has_crossed(&self, event: EventId) -> Option<bool> {
        match self.subject.model().event(event).opens {
            Some(dialog) => self.is_shown(dialog).or(Some(self.run.has_raised_layer)),
            None => self
                .is_shown(self.subject.component(event))
                .map(|shown| !shown),
        }
    }

    fn is_shown(&self, component: ComponentId) -> Option<bool> {
        let events = self
            .subject
            .model()
            .component(component)
            .events
            .iter()
            .copied();
        let known = events.filter(|&event| self.ways.has_control(event));
        known
            .map(|event| self.ways.enabled(event, &self.run.screen).is_some())
            .max()
    }

    /// The enabled events of a dialog that opened by itself.
    pub(super) fn interruption(&self) -> Option<Vec<EventId>> {
        let events = self.subject.unprompted_events().iter().copied();
        let live: Vec<_> = events
            .filter(|&event| self.ways.enabled(event, &self.run.screen) == Some(true))
            .collect();
        (!live.is_empty()).then_some(live)
    }
}
