//! Performs one event: tries the gestures that may fire it, and keeps count of those that do not.

use eventcov_model::exploration::BlockCause;
use eventcov_model::{EventId, Kind};
use rustc_hash::FxHashSet;
use tracing::debug;

use super::{Halt, Session};
use crate::driver::Loss;
use crate::input::{Action, Input};
use crate::search::bindings::Offer;
use crate::search::obstacle::{Obstacle, Precondition};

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
    Guessed,
    Blocked(Obstacle),
}

/// A global event, to be performed once before each way to close a dialog.
pub(crate) struct Interjection {
    event: EventId,
    /// The closing events that it has come before, each with the event before those.
    done: FxHashSet<(Option<EventId>, EventId)>,
}

impl Interjection {
    pub(crate) fn new(event: EventId) -> Self {
        let done = FxHashSet::default();
        Self { event, done }
    }
}

impl Session<'_> {
    /// Performs an event that the model allows next.
    pub(crate) fn step(&mut self, event: EventId) -> Result<Step, Halt> {
        if let Some(obstacle) = self.known_obstacle(event) {
            return Ok(Step::Blocked(obstacle));
        }
        self.interject_before(event)?;
        if !self.run.is_live {
            return Ok(Step::Blocked(Obstacle::new(event, BlockCause::Interrupted)));
        }
        let mut obstacle = Obstacle::new(event, BlockCause::Absent);
        let mut detours = 0;
        while detours < MOST_DETOURS {
            match self.bindings.offer(event, &self.run.screen, &mut self.rng) {
                Offer::Nothing(cause) => return Ok(Step::Blocked(Obstacle::new(event, cause))),
                Offer::Guess(action) => {
                    self.bindings.note_guess(event, &action, &self.run.screen);
                    let fired = self
                        .act(&action)?
                        .map_or(Vec::new(), |response| response.fired);
                    // The record may break at a key that no event takes.
                    if fired.is_empty() && matches!(action.input, Input::Press(_)) {
                        self.run.streak.clear();
                    }
                    // A silent guess may have opened a menu, which any other step would close.
                    if !fired.is_empty() || !self.run.is_live {
                        self.leave_interruption()?;
                        return Ok(if fired == [Some(event)] {
                            Step::Fired
                        } else {
                            Step::Guessed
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
        self.note_misfire(event, obstacle);
        Ok(Step::Blocked(obstacle))
    }

    fn interject_before(&mut self, closer: EventId) -> Result<(), Halt> {
        let Some(Interjection { event, done }) = &mut self.interjection else {
            return Ok(());
        };
        let (event, screen) = (*event, &self.run.screen);
        if self.app.closes_dialog(closer)
            && matches!(
                self.bindings.offer(closer, screen, &mut self.rng),
                Offer::Ready(_)
            )
            && done.insert((self.map.last(self.run.position), closer))
            && let Offer::Ready(actions) = self.bindings.offer(event, screen, &mut self.rng)
        {
            // The sequence that is pursued goes on across it.
            let streak = self.run.streak.clone();
            self.try_each(event, actions)?;
            self.run.streak = streak;
        }
        Ok(())
    }

    /// Presses the keys of an event that belongs behind the dialog in front. Says whether it had any.
    pub(crate) fn press_from_behind(&mut self, event: EventId) -> Result<bool, Halt> {
        let keys = self.bindings.keys(event).into_iter().next();
        let is_safe =
            !self.app.is_forbidden(event) && !self.failures.fails_after(&self.run.events, event);
        let Some(action) = keys.filter(|it| is_safe && !self.is_known_to_fail(it)) else {
            return Ok(false);
        };
        let _ = self.act(&action)?;
        Ok(true)
    }

    /// Whether nothing is known that could fulfil the precondition, or its event is tried no more.
    pub(crate) fn cannot_be_met(&self, condition: Precondition) -> bool {
        let misfires = self.never_fired.get(&condition.event());
        !self.preconditions.has_ever_held(condition)
            || misfires.is_some_and(|&(_, count)| count >= TRIES_EVER)
    }

    pub(super) fn known_obstacle(&self, event: EventId) -> Option<Obstacle> {
        let beyond = |most: u32| {
            move |&(obstacle, count): &(Obstacle, u32)| (count >= most).then_some(obstacle)
        };
        let turn = self.unmet_turn(self.run.position, event);
        let fails = || self.failures.fails_after(&self.run.events, event);
        (turn.map(Obstacle::other_way))
            .or_else(|| fails().then(|| Obstacle::new(event, BlockCause::Fails)))
            .or_else(|| self.never_fired.get(&event).and_then(beyond(TRIES_EVER)))
            .or_else(|| {
                self.run
                    .misfires
                    .get(&event)
                    .and_then(beyond(TRIES_PER_RUN))
            })
    }

    /// Puts the gestures that suit the moment before those that the screen offers.
    fn arrange(&self, event: EventId, mut actions: Vec<Action>) -> Vec<Action> {
        let is_there = |action: &&Action| {
            let mut controls =
                (self.run.screen.iter()).filter(|seen| seen.enabled && seen.event == Some(event));
            controls.any(|seen| action.control.as_ref() == Some(&seen.control))
        };
        let change = self
            .repeating
            .as_ref()
            .filter(|change| change.event == event);
        if let Some(as_before) = change
            .and_then(|change| change.action.as_ref())
            .filter(is_there)
        {
            actions.insert(0, as_before.clone());
        }
        let first = actions[0].clone();
        if self.uses_fast_input
            && self.proven[event.index()].is_some()
            && !self.slow_events.contains(&event)
        {
            actions.insert(0, first.with_fast_input(true));
        }
        // The pointer opens such a menu on its way, so a click would close it again.
        if first.input == Input::Click && self.is_beside_open_menu(event) {
            let input = Input::Hover;
            actions.insert(0, Action { input, ..first });
        }
        actions
    }

    fn is_beside_open_menu(&self, event: EventId) -> bool {
        let is_menu = |event| self.app.entry(event).kind == Kind::MenuOpen;
        let last = self.map.last(self.run.position);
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
            if self.is_known_to_fail(action) {
                return Ok(because(BlockCause::Fails, None));
            }
            let response = match self.act(action)? {
                Ok(response) => response,
                Err(Loss::Failed(_)) => return Ok(because(BlockCause::Fails, None)),
                Err(Loss::Forbidden(other)) => return Ok(because(BlockCause::Never, other)),
            };
            if response.fired.is_empty() && !response.closed {
                if let Some(refusal) = response.refusal {
                    obstacle = Obstacle::refused(event, refusal);
                }
                continue;
            }
            let follows_fast_input = index > 0 && actions[index - 1].is_fast;
            if follows_fast_input || action.is_fast && response.fired != [Some(event)] {
                self.slow_events.insert(event);
            }
            if response.fired.contains(&Some(event)) {
                return Ok(None);
            }
            let other = response.fired.first().copied().flatten();
            return Ok(because(BlockCause::Interrupted, other));
        }
        Ok(Some(obstacle))
    }

    fn note_misfire(&mut self, event: EventId, obstacle: Obstacle) {
        debug!("{}", obstacle.describe(self.app));
        // These cost a new process, and will not go better next time.
        let is_costly = matches!(obstacle.cause, BlockCause::Never | BlockCause::Fails);
        let weight = if is_costly { TRIES_PER_RUN } else { 1 };
        let count = |entry: &mut (Obstacle, u32)| *entry = (obstacle, entry.1 + weight);
        count(self.run.misfires.entry(event).or_insert((obstacle, 0)));
        if self.proven[event.index()].is_none() {
            count(self.never_fired.entry(event).or_insert((obstacle, 0)));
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
                !self.app.is_forbidden(event) && !self.failures.fails_after(&self.run.events, event)
            });
            self.rng.shuffle(&mut events);
            if taken >= MOST_STEPS_IN_INTERRUPTION / 2 {
                events.sort_by_key(|&event| self.app.entry(event).kind != Kind::Termination);
            }
            let Some(&event) = events
                .first()
                .filter(|_| taken < MOST_STEPS_IN_INTERRUPTION)
            else {
                self.run.is_live = false;
                break;
            };
            if let Offer::Ready(actions) =
                self.bindings.offer(event, &self.run.screen, &mut self.rng)
            {
                self.try_each(event, actions)?;
            }
        }
        Ok(())
    }
}
