//! Single steps: what the screen allows next, and performing one event.

use eventcov_model::exploration::BlockCause;
use eventcov_model::{ComponentId, EventId, Kind};

use super::ways::Offer;
use super::{Halt, Need, Obstacle, Session};
use crate::action::Action;
use crate::remote::Loss;

/// How often in a row an event may fail to fire before it is left alone for the run.
const TRIES_PER_RUN: u32 = 2;
/// How often it may do so, if it has never fired, before it is left alone for good.
const TRIES_EVER: u32 = 6;
const MOST_DETOURS: usize = 5;
const MOST_STEPS_IN_INTERRUPTION: usize = 20;

/// What came of trying to perform an event.
pub(crate) enum Step {
    /// It fired, though maybe with others.
    Fired,
    /// Something was tried in search of its control, which may have led anywhere.
    Probed,
    Blocked(Obstacle),
}

impl Session<'_> {
    /// Performs an event that the model allows next.
    pub(crate) fn step(&mut self, event: EventId) -> Result<Step, Halt> {
        if let Some(obstacle) = self.known_obstacle(event) {
            return Ok(Step::Blocked(obstacle));
        }
        let mut obstacle = Obstacle::new(event, BlockCause::Absent);
        let mut detours = 0;
        while detours < MOST_DETOURS {
            match self.ways.offer(event, &self.run.screen, &mut self.rng) {
                Offer::Nothing(cause) => return Ok(Step::Blocked(Obstacle::new(event, cause))),
                Offer::Probe(action) => {
                    self.ways.note_probe(event, &action, &self.run.screen);
                    let fired = self
                        .act(&action)?
                        .map_or(Vec::new(), |response| response.fired);
                    // A silent probe may have opened a menu, which any other step would close.
                    if !fired.is_empty() || !self.run.is_live {
                        self.leave_interruption()?;
                        return Ok(if fired == [Some(event)] {
                            Step::Fired
                        } else {
                            Step::Probed
                        });
                    }
                }
                Offer::Detour(action) => {
                    detours += 1;
                    if !self
                        .act(&action)?
                        .is_ok_and(|response| response.fired.is_empty())
                        || !self.run.is_live
                    {
                        break;
                    }
                }
                Offer::Ready(actions) => match self.try_each(event, &actions)? {
                    None => {
                        self.leave_interruption()?;
                        return Ok(Step::Fired);
                    }
                    Some(met) => {
                        obstacle = met;
                        break;
                    }
                },
            }
        }
        self.note_let_down(event, obstacle);
        Ok(Step::Blocked(obstacle))
    }

    /// Presses the keys of an event that belongs behind the dialog in front. Says whether it had any.
    pub(crate) fn press_from_behind(&mut self, event: EventId) -> Result<bool, Halt> {
        let keys = self.ways.keys(event).into_iter().next();
        let is_safe =
            !self.subject.is_forbidden(event) && !self.failures.dooms(&self.run.events, event);
        let Some(action) = keys.filter(|_| is_safe) else {
            return Ok(false);
        };
        let _ = self.act(&action)?;
        Ok(true)
    }

    /// Whether a step to the event is worth trying on this screen.
    pub(crate) fn is_offered(&mut self, event: EventId) -> bool {
        self.known_obstacle(event).is_none() && self.availability(event) != Some(false)
    }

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
            let before = deeds.strip_suffix(&[last]).unwrap_or(deeds);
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
                let live =
                    self.known_obstacle(event).is_none() && self.availability(event) != Some(false);
                self.beliefs.see(Need::Live(event), live, &self.run.deeds);
            }
        }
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

    fn known_obstacle(&self, event: EventId) -> Option<Obstacle> {
        let beyond = |most: u32| {
            move |&(obstacle, count): &(Obstacle, u32)| (count >= most).then_some(obstacle)
        };
        let turn = self
            .map
            .turn(self.run.place, event)
            .filter(|&need| !self.beliefs.holds(need));
        let doomed = || self.failures.dooms(&self.run.events, event);
        (turn.map(|need| Obstacle {
            need,
            cause: BlockCause::OtherWay,
            other: None,
        }))
        .or_else(|| doomed().then(|| Obstacle::new(event, BlockCause::Fails)))
        .or_else(|| self.hopeless.get(&event).and_then(beyond(TRIES_EVER)))
        .or_else(|| {
            self.run
                .let_downs
                .get(&event)
                .and_then(beyond(TRIES_PER_RUN))
        })
    }

    /// Makes the gestures until one fires something, and says what kept the event from firing.
    fn try_each(&mut self, event: EventId, actions: &[Action]) -> Result<Option<Obstacle>, Halt> {
        let mut obstacle = Obstacle::new(event, BlockCause::Silent);
        for action in actions {
            let because = |cause, other| {
                Some(Obstacle {
                    other,
                    ..Obstacle::new(event, cause)
                })
            };
            let response = match self.act(action)? {
                Ok(response) => response,
                Err(Loss::Failed(_)) => return Ok(because(BlockCause::Fails, None)),
                Err(Loss::Vetoed(other)) => return Ok(because(BlockCause::Never, Some(other))),
            };
            if response.fired.contains(&Some(event)) {
                return Ok(None);
            }
            if !response.fired.is_empty() || response.closed {
                return Ok(because(
                    BlockCause::Interrupted,
                    response.fired.first().copied().flatten(),
                ));
            }
            if let Some(refusal) = response.refusal {
                obstacle = Obstacle::refused(event, refusal);
            }
        }
        Ok(Some(obstacle))
    }

    fn note_let_down(&mut self, event: EventId, obstacle: Obstacle) {
        // These cost a new process, and will not go better next time.
        let is_costly = matches!(obstacle.cause, BlockCause::Never | BlockCause::Fails);
        let weight = if is_costly { TRIES_PER_RUN } else { 1 };
        let count = |entry: &mut (Obstacle, u32)| *entry = (obstacle, entry.1 + weight);
        count(self.run.let_downs.entry(event).or_insert((obstacle, 0)));
        if self.proven[event.index()].is_none() {
            count(self.hopeless.entry(event).or_insert((obstacle, 0)));
        }
        if self.run.is_live {
            self.observe();
        }
    }

    /// Whether a `maybe` event opened or closed its dialog, if the screen tells.
    fn has_crossed(&self, event: EventId) -> Option<bool> {
        match self.subject.model().event(event).opens {
            Some(dialog) => self
                .is_shown(dialog)
                .or_else(|| Some(self.has_other_layers())),
            None => self
                .is_shown(self.subject.component(event))
                .map(|shown| !shown),
        }
    }

    /// Whether the last event brought up a layer or blocked the others, as any dialog does.
    fn has_other_layers(&self) -> bool {
        let (before, now) = (&self.run.screen_before_last_event, &self.run.screen);
        now.is_empty()
            || now
                .iter()
                .any(|new| before.iter().all(|old| old.layer != new.layer))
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
    fn interruption(&self) -> Option<Vec<EventId>> {
        let events = self.subject.unprompted_events().iter().copied();
        let live: Vec<_> = events
            .filter(|&event| self.ways.enabled(event, &self.run.screen) == Some(true))
            .collect();
        (!live.is_empty()).then_some(live)
    }

    /// Uses a dialog that opened by itself until it closes. No plan leads into or out of one.
    fn leave_interruption(&mut self) -> Result<(), Halt> {
        for taken in 0.. {
            let Some(mut events) = self.interruption().filter(|_| self.run.is_live) else {
                break;
            };
            events.retain(|&event| {
                !self.subject.is_forbidden(event) && !self.failures.dooms(&self.run.events, event)
            });
            self.rng.shuffle(&mut events);
            if taken >= MOST_STEPS_IN_INTERRUPTION / 2 {
                events.sort_by_key(|&event| self.subject.entry(event).kind != Kind::Termination);
            }
            let Some(&event) = events
                .first()
                .filter(|_| taken < MOST_STEPS_IN_INTERRUPTION)
            else {
                self.run.is_live = false;
                break;
            };
            if let Offer::Ready(actions) = self.ways.offer(event, &self.run.screen, &mut self.rng) {
                self.try_each(event, &actions)?;
            }
        }
        Ok(())
    }
}
