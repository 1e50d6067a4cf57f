//! What the screen says: which events are possible, and which way a `maybe` event went.

use eventcov_model::{ComponentId, EventId};

use super::Session;
use crate::search::bindings::Offer;
use crate::search::map::{Move, PositionId};
use crate::search::obstacle::Precondition;

impl Session<'_> {
    /// Whether the last event opened a menu or window that is not there: it closed it instead.
    pub(in crate::search) fn closed_what_it_opens(&self) -> Option<EventId> {
        let last = self.map.last(self.run.position)?;
        let contents = self.app.contents(last);
        let is_missing =
            |&event: &EventId| self.bindings.enabled(event, &self.run.screen).is_none();
        let is_known = |&event: &EventId| self.bindings.has_control(event);
        (contents.iter().any(is_known) && contents.iter().all(is_missing)).then_some(last)
    }

    /// Updates the preconditions from the screen.
    pub(super) fn observe(&mut self) {
        if self.interruption().is_some() {
            return;
        }
        let position = self.run.position;
        let last = self.map.last(position);
        if let Some(last) = last.filter(|&last| self.app.entry(last).maybe)
            && let Some(crossed) = self.has_crossed(last)
        {
            let changes = &self.run.changes;
            let is_own = changes.last().is_some_and(|change| change.event == last);
            let before = &changes[..changes.len() - usize::from(is_own)];
            self.preconditions
                .see(Precondition::Crosses(last), crossed, before);
            self.preconditions
                .see(Precondition::Stays(last), !crossed, before);
        }
        let is_closed = self.closed_what_it_opens().is_some();
        for &(event, _) in &*self.map.edges(position) {
            let is_behind = self.unmet_turn(position, event).is_some();
            let is_put_away =
                is_closed && last.is_some_and(|last| self.app.contents(last).contains(&event));
            if !is_behind && !is_put_away {
                let live = self.is_offered(event);
                self.preconditions
                    .see(Precondition::Live(event), live, &self.run.changes);
            }
        }
        // A window that was left open shows its events though the model does not expect them.
        for event in Vec::from_iter(self.on_screen()) {
            if self.app.is_in_window(event) && self.map.turn(position, event).is_none() {
                let live = self.is_offered(event);
                self.preconditions
                    .see(Precondition::Live(event), live, &self.run.changes);
            }
        }
    }

    /// Whether a step to the event is worth trying on this screen.
    pub(crate) fn is_offered(&mut self, event: EventId) -> bool {
        self.known_obstacle(event).is_none() && self.availability(event) != Some(false)
    }

    /// Whether the event can be performed now; `None` if that has yet to be found out.
    fn availability(&mut self, event: EventId) -> Option<bool> {
        if let Some(enabled) = self.bindings.enabled(event, &self.run.screen) {
            return Some(enabled);
        }
        match self.bindings.offer(event, &self.run.screen, &mut self.rng) {
            Offer::Ready(_) | Offer::Detour(_) => Some(true),
            Offer::Guess(_) => None,
            Offer::Nothing(_) => Some(false),
        }
    }

    /// Whether a `maybe` event opened or closed its dialog, if the screen tells.
    fn has_crossed(&self, event: EventId) -> Option<bool> {
        match self.app.model().event(event).opens {
            Some(dialog) => self.is_shown(dialog).or(Some(self.run.has_raised_layer)),
            None => self.is_shown(self.app.component(event)).map(|shown| !shown),
        }
    }

    fn is_shown(&self, component: ComponentId) -> Option<bool> {
        let events = self.app.model().component(component).events.iter().copied();
        let known = events.filter(|&event| self.bindings.has_control(event));
        known
            .map(|event| self.bindings.enabled(event, &self.run.screen).is_some())
            .max()
    }

    /// The enabled events of a dialog that opened by itself.
    pub(super) fn interruption(&self) -> Option<Vec<EventId>> {
        let events = self.app.unprompted_events().iter().copied();
        let live: Vec<_> = events
            .filter(|&event| self.bindings.enabled(event, &self.run.screen) == Some(true))
            .collect();
        (!live.is_empty()).then_some(live)
    }

    /// Whether all that is known speaks for a move.
    pub(crate) fn trusts(&self, from: PositionId, next: &Move) -> bool {
        let is_live = |&event: &EventId| self.preconditions.holds(Precondition::Live(event));
        self.unmet_turn(from, next.events[0]).is_none() && next.events.iter().all(is_live)
    }

    /// What a `maybe` event must do for `next` to follow it, if it was last seen not to.
    pub(in crate::search) fn unmet_turn(
        &self,
        from: PositionId,
        next: EventId,
    ) -> Option<Precondition> {
        (self.map.turn(from, next)).filter(|&turn| !self.preconditions.holds(turn))
    }

    /// The move to an event in a window that was left open. The model requires no such pair, but it
    /// saves showing the window again.
    pub(crate) fn move_into_window(&self, event: EventId) -> Option<Move> {
        let (here, app) = (self.run.position, self.app);
        let is_possible = app.is_in_window(event)
            && !app.is_forbidden(event)
            && self.map.after(here, event).is_none()
            && self.bindings.enabled(event, &self.run.screen) == Some(true)
            && self.known_obstacle(event).is_none()
            // It may be covered.
            && !self.run.misfires.contains_key(&event);
        let to = is_possible.then(|| self.map.guess_after(here, event))??;
        let events = [event].into();
        Some(Move { events, to })
    }

    /// The annotated events on screen, from the front.
    pub(crate) fn on_screen(&self) -> impl Iterator<Item = EventId> {
        self.run.screen.iter().rev().filter_map(|seen| seen.event)
    }
}
