//! One test's hold on the application: where it is, and what has been learned about it.

use std::io;
use std::rc::Rc;
use std::time::Instant;

use eventcov_model::exploration::BlockCause;
use eventcov_model::{ComponentId, EventId, Kind};
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::{debug, trace};

use super::bindings::{Bindings, Offer};
use super::failures::Failures;
use super::map::{Map, Move, PositionId};
use super::obstacle::{Obstacle, Precondition};
use super::preconditions::{Change, Preconditions};
use crate::application::Application;
use crate::driver::{Driver, Loss, Outcome, Purpose, Response};
use crate::input::{Action, Input, SeenControl};

/// Short runs stay near the state that the application starts in, and shrink fast.
const STEPS_PER_RUN: usize = 150;
/// Windows that pile up slow every frame down, and cover each other.
const MOST_NEW_LAYERS: usize = 5;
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

/// Why a test stops early.
#[derive(Debug)]
pub(crate) enum Halt {
    OutOfBudget,
    /// The application fails as it starts.
    FailedToStart,
    Io(io::Error),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub(crate) steps: Option<u64>,
    pub(crate) deadline: Option<Instant>,
}

pub(crate) struct Session<'a> {
    pub(crate) app: &'a Application,
    pub(crate) map: Map<'a>,
    pub(crate) preconditions: Preconditions,
    pub(crate) failures: Failures<'a>,
    pub(crate) rng: Rng,
    pub(crate) run: Run,
    pub(crate) purpose: Purpose,
    /// Events that have fired before are performed with fast input.
    pub(crate) uses_fast_input: bool,
    /// The gestures made, leaving out those of replays.
    pub(crate) steps: u64,
    /// Each event that counted, after the events that led up to it, for the caller to take.
    pub(crate) performed: Vec<Vec<EventId>>,
    /// The most events in each of `performed`.
    length: usize,
    budget: Budget,
    driver: Box<dyn Driver>,
    bindings: Bindings<'a>,
    /// By event: a gesture that has fired it.
    proven: Vec<Option<Action>>,
    /// The events that did not come out right with fast input.
    slow_events: FxHashSet<EventId>,
    /// The change that is being repeated.
    pub(super) repeating: Option<Change>,
    /// The events that have never fired though they were offered: why, and how often.
    never_fired: FxHashMap<EventId, (Obstacle, u32)>,
}

/// The application since it last started.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) position: PositionId,
    pub(crate) actions: Vec<Action>,
    pub(crate) events: Vec<EventId>,
    /// The last events that make up a sequence of the model.
    pub(crate) streak: Vec<EventId>,
    /// A hash of the words on screen.
    pub(crate) words: u64,
    /// It has started, and has not quit.
    pub(crate) is_live: bool,
    /// The events that do more than lead to others.
    changes: Vec<Change>,
    screen: Rc<[SeenControl]>,
    layers_at_start: usize,
    /// The last event brought up a layer or blocked the others, as any dialog does.
    has_raised_layer: bool,
    /// The events that were offered and did not fire: why, and how often in a row.
    misfires: FxHashMap<EventId, (Obstacle, u32)>,
}

impl Run {
    fn layers(&self) -> usize {
        self.screen.chunk_by(|a, b| a.layer == b.layer).count()
    }
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        app: &'a Application,
        driver: Box<dyn Driver>,
        purpose: Purpose,
        length: usize,
        budget: Budget,
        seed: u64,
    ) -> Self {
        Self {
            app,
            map: Map::new(app),
            preconditions: Preconditions::default(),
            failures: Failures::new(app),
            rng: Rng::with_seed(seed),
            run: Run::default(),
            purpose,
            uses_fast_input: false,
            slow_events: FxHashSet::default(),
            steps: 0,
            performed: Vec::new(),
            length,
            budget,
            driver,
            bindings: Bindings::new(app),
            proven: app.events().map(|_| None).collect(),
            repeating: None,
            never_fired: FxHashMap::default(),
        }
    }

    /// Starts the application afresh, unless it has only just started.
    pub(crate) fn restart(&mut self) -> Result<(), Halt> {
        if self.run.is_live && self.run.actions.is_empty() {
            return Ok(());
        }
        self.end()?;
        self.check_budget()?;
        match self.driver.start(&self.purpose)? {
            Ok(response) => {
                trace!("started the application");
                self.run = Run {
                    is_live: true,
                    ..Run::default()
                };
                self.preconditions.restart();
                self.take_in(response);
                self.run.layers_at_start = self.run.layers();
                Ok(())
            }
            Err(loss) => {
                self.investigate(loss, &[])?;
                Err(Halt::FailedToStart)
            }
        }
    }

    /// Starts afresh if the application has quit, or has come far from its start.
    pub(crate) fn restart_if_due(&mut self) -> Result<(), Halt> {
        let run = &self.run;
        let is_crowded = run.layers() > run.layers_at_start + MOST_NEW_LAYERS;
        if !run.is_live || run.actions.len() >= STEPS_PER_RUN || is_crowded {
            self.restart()?;
        }
        Ok(())
    }

    /// Ends the application, so that what it did counts.
    pub(crate) fn end(&mut self) -> io::Result<()> {
        let run = std::mem::take(&mut self.run);
        if let Err(loss) = self.driver.end()? {
            self.investigate(loss, &run.actions)?;
        }
        Ok(())
    }

    /// Ends an unrecorded run, so that the lines that it ran do not count either.
    pub(crate) fn end_unrecorded(&mut self) -> io::Result<()> {
        self.end()?;
        self.driver.discard();
        Ok(())
    }

    /// Drops the application without letting what it did count.
    pub(crate) fn abandon(&mut self) {
        self.run = Run::default();
        self.driver = self.driver.another(self.app.settings.hang_time);
    }

    /// Makes a gesture. If the application is lost to it, another is brought to where it was before.
    fn act(&mut self, action: &Action) -> Result<Outcome, Halt> {
        self.check_budget()?;
        self.steps += 1;
        let before = Rc::clone(&self.run.screen);
        match self.driver.perform(action)? {
            Ok(response) => {
                let fired: Vec<_> = response.fired.iter().flatten().copied().collect();
                let refusal = response.refusal.map(tracing::field::debug);
                trace!(refusal, "{action} fired {}", self.app.spell(&fired));
                self.bindings
                    .learn(action, &fired, &before, &response.controls);
                if let [event] = fired[..] {
                    self.proven[event.index()].get_or_insert_with(|| action.clone());
                }
                self.run.actions.push(action.clone());
                self.take_in(response.clone());
                Ok(Ok(response))
            }
            Err(loss) => {
                debug!("{action} ended the application: {loss:?}");
                let actions = [&self.run.actions[..], std::slice::from_ref(action)].concat();
                if let Some(event) = self.investigate(loss.clone(), &actions)? {
                    self.bindings.learn(action, &[event], &before, &before);
                }
                if self.failures.keeps_whole {
                    self.abandon();
                } else {
                    self.restore()?;
                }
                Ok(Err(loss))
            }
        }
    }

    /// Shrinks and keeps a failure. Gives the event that the last gesture fired, if that is known.
    fn investigate(&mut self, loss: Loss, actions: &[Action]) -> io::Result<Option<EventId>> {
        match loss {
            Loss::Forbidden(event) => Ok(event),
            Loss::Failed(fault) => {
                let substitutes: Vec<_> = self.proven.iter().flatten().cloned().collect();
                self.failures
                    .investigate(&*self.driver, &fault, actions, &substitutes, self.steps)
            }
        }
    }

    /// Performs the run's gestures again, since the recording of a lost application does not count.
    fn restore(&mut self) -> io::Result<()> {
        let (mut events, mut actions) = (Vec::new(), self.run.actions.iter());
        let mut outcome = self.driver.start(&self.purpose)?;
        self.run.is_live = false;
        while let Ok(response) = outcome {
            events.extend(response.fired.into_iter().flatten());
            self.run.screen = response.controls;
            let Some(action) = actions.next() else {
                self.run.is_live = events == self.run.events;
                break;
            };
            outcome = self.driver.perform(action)?;
        }
        Ok(())
    }

    fn take_in(&mut self, response: Response) {
        if !response.fired.is_empty() {
            let (before, now) = (&self.run.screen, &response.controls);
            let is_new = |new: &SeenControl| before.iter().all(|old| old.layer != new.layer);
            self.run.has_raised_layer = now.is_empty() || now.iter().any(is_new);
        }
        for fired in response.fired {
            let Some(event) = fired else {
                self.run.streak.clear();
                continue;
            };
            self.run.events.push(event);
            self.run.misfires.remove(&event);
            self.never_fired.remove(&event);
            if self.app.is_change(event) {
                let action = self
                    .run
                    .actions
                    .last()
                    .map(|last| last.with_fast_input(false));
                self.run.changes.push(Change { event, action });
            }
            match self.map.after(self.run.position, event) {
                Some(position) => self.run.position = position,
                None => {
                    let guess = self.map.guess_after(self.run.position, event);
                    self.run.position = guess.unwrap_or(self.run.position);
                    self.run.streak.clear();
                }
            }
            if !self.app.counted.skips(event) {
                let streak = &mut self.run.streak;
                streak.push(event);
                streak.drain(..streak.len().saturating_sub(self.length));
                self.performed.push(streak.clone());
            }
        }
        (self.run.screen, self.run.words) = (response.controls, response.words);
        self.run.is_live = !response.closed;
        if self.run.is_live {
            self.observe();
        }
    }

    fn check_budget(&self) -> Result<(), Halt> {
        let Budget { steps, deadline } = self.budget;
        if steps.is_some_and(|most| self.steps >= most)
            || deadline.is_some_and(|end| Instant::now() >= end)
        {
            return Err(Halt::OutOfBudget);
        }
        Ok(())
    }

    /// Performs an event that the model allows next.
    pub(crate) fn step(&mut self, event: EventId) -> Result<Step, Halt> {
        if let Some(obstacle) = self.known_obstacle(event) {
            return Ok(Step::Blocked(obstacle));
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

    /// Presses the keys of an event that belongs behind the dialog in front. Says whether it had any.
    pub(crate) fn press_from_behind(&mut self, event: EventId) -> Result<bool, Halt> {
        let keys = self.bindings.keys(event).into_iter().next();
        let is_safe =
            !self.app.is_forbidden(event) && !self.failures.fails_after(&self.run.events, event);
        let Some(action) = keys.filter(|_| is_safe) else {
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

    fn known_obstacle(&self, event: EventId) -> Option<Obstacle> {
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

    /// Whether the last event opened a menu or window that is not there: it closed it instead.
    pub(super) fn closed_what_it_opens(&self) -> Option<EventId> {
        let last = self.map.last(self.run.position)?;
        let contents = self.app.contents(last);
        let is_missing =
            |&event: &EventId| self.bindings.enabled(event, &self.run.screen).is_none();
        let is_known = |&event: &EventId| self.bindings.has_control(event);
        (contents.iter().any(is_known) && contents.iter().all(is_missing)).then_some(last)
    }

    /// Updates the preconditions from the screen.
    fn observe(&mut self) {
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
    fn interruption(&self) -> Option<Vec<EventId>> {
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
    pub(super) fn unmet_turn(&self, from: PositionId, next: EventId) -> Option<Precondition> {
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
