//! Performs one event.

use eventcov_model::exploration::BlockCause;
use eventcov_model::{EventId, Kind};

use super::ways::Offer;
use super::{Halt, Obstacle, Session};
use crate::action::{Action, Input};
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
                Offer::Ready(actions) => match self.try_each(event, actions)? {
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

    /// Whether the event has failed to fire so often that it is tried no more.
    pub(crate) fn has_given_up(&self, event: EventId) -> bool {
        (self.hopeless.get(&event)).is_some_and(|&(_, count)| count >= TRIES_EVER)
    }

    pub(super) fn known_obstacle(&self, event: EventId) -> Option<Obstacle> {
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

    /// Puts the gestures that suit the moment before those that the screen offers.
    fn arrange(&self, event: EventId, mut actions: Vec<Action>) -> Vec<Action> {
        let is_there = |action: &&Action| {
            let mut controls = (self.run.screen.iter())
                .filter(|seen| seen.enabled && seen.event == Some(event.index()));
            controls.any(|seen| action.control.as_ref() == Some(&seen.control))
        };
        let deed = self.repeating.as_ref().filter(|deed| deed.event == event);
        if let Some(as_before) = deed.and_then(|deed| deed.action.as_ref()).filter(is_there) {
            actions.insert(0, as_before.clone());
        }
        let first = actions[0].clone();
        if self.hurries && self.proven[event.index()].is_some() && !self.unhurried.contains(&event)
        {
            actions.insert(0, first.with_hurry(true));
        }
        // The pointer opens such a menu on its way, so a click would close it again.
        if first.input == Input::Click && self.is_beside_open_menu(event) {
            let input = Input::Hover;
            actions.insert(0, Action { input, ..first });
        }
        actions
    }

    fn is_beside_open_menu(&self, event: EventId) -> bool {
        let is_menu = |event| self.subject.entry(event).kind == Kind::MenuOpen;
        let last = self.map.last(self.run.place);
        is_menu(event)
            && last.is_some_and(|last| last != event && is_menu(last))
            && self.closed_what_it_opens().is_none()
    }

    /// Makes the gestures until one fires something, and says what kept the event from firing.
    fn try_each(&mut self, event: EventId, actions: Vec<Action>) -> Result<Option<Obstacle>, Halt> {
        let mut obstacle = Obstacle::new(event, BlockCause::Silent);
        let because = |cause, other| {
            Some(Obstacle {
                other,
                ..Obstacle::new(event, cause)
            })
        };
        let actions = self.arrange(event, actions);
        for (index, action) in actions.iter().enumerate() {
            let response = match self.act(action)? {
                Ok(response) => response,
                Err(Loss::Failed(_)) => return Ok(because(BlockCause::Fails, None)),
                Err(Loss::Vetoed(other)) => return Ok(because(BlockCause::Never, other)),
            };
            if response.fired.is_empty() && !response.closed {
                if let Some(refusal) = response.refusal {
                    obstacle = Obstacle::refused(event, refusal);
                }
                continue;
            }
            let follows_hurry = index > 0 && actions[index - 1].hurried;
            if follows_hurry || action.hurried && response.fired != [Some(event)] {
                self.unhurried.insert(event);
            }
            if response.fired.contains(&Some(event)) {
                return Ok(None);
            }
            let other = response.fired.first().copied().flatten();
            return Ok(because(BlockCause::Interrupted, other));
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
                self.try_each(event, actions)?;
            }
        }
        Ok(())
    }
}
