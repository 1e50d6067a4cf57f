//! One test's hold on the application: where it is, and what has been learned about it.

mod observation;
mod steps;

use std::collections::BTreeSet;
use std::io;
use std::rc::Rc;
use std::time::Instant;

use eventcov_model::EventId;
use eventcov_model::exploration::Blemish;
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::{debug, trace};

pub(crate) use self::steps::{Interjection, Step};
use super::bindings::Bindings;
use super::demonstrate::Witness;
use super::failures::Failures;
use super::map::{Map, PositionId};
use super::obstacle::Obstacle;
use super::preconditions::{Change, Preconditions};
use super::rules::{self, History};
use crate::application::Application;
use crate::driver::{Driver, Look, Loss, Outcome, Purpose, Response};
use crate::input::{Action, Input, SeenControl};

/// Short runs stay near the state that the application starts in, and shrink fast.
const STEPS_PER_RUN: usize = 150;
/// Windows that pile up slow every frame down, and cover each other.
const MOST_NEW_LAYERS: usize = 5;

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
    /// How often the application has been lost to a gesture.
    pub(crate) losses: u64,
    pub(crate) blemishes: BTreeSet<Blemish>,
    /// How often the rule for Undo has been checked.
    pub(crate) undos: u64,
    /// The same of the rule for the focus.
    pub(crate) focuses: u64,
    pub(super) interjection: Option<Interjection>,
    pub(super) witnesses: Vec<Witness>,
    /// The most events in each of `performed`, and in a sequence that is pursued.
    pub(super) length: usize,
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
    pub(crate) look: Look,
    pub(crate) screen: Rc<[SeenControl]>,
    /// It has started, and has not quit.
    pub(crate) is_live: bool,
    /// The screen before the last event.
    before_event: Look,
    /// The events that do more than lead to others.
    pub(super) changes: Vec<Change>,
    history: History,
    /// The id clashes that have been on screen.
    clashes: Vec<String>,
    layers_at_start: usize,
    /// The last event brought up a layer or blocked the others, as any dialog does.
    has_raised_layer: bool,
    /// The events that were offered and did not fire: why, and how often in a row.
    misfires: FxHashMap<EventId, (Obstacle, u32)>,
}

impl Run {
    /// What the screen says, and did not before the last event.
    pub(super) fn brought(&self) -> BTreeSet<String> {
        BTreeSet::from_iter(self.look.new_since(&self.before_event))
    }

    fn layers(&self) -> usize {
        let mut layers = Vec::from_iter(
            self.screen
                .iter()
                .filter(|it| it.is_own())
                .map(|it| it.layer),
        );
        layers.dedup();
        layers.len()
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
            losses: 0,
            blemishes: BTreeSet::new(),
            undos: 0,
            focuses: 0,
            interjection: None,
            witnesses: Vec::new(),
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
                self.run.history.begin(&response);
                let clashes = response.clashes.clone();
                self.take_in(response);
                self.run.layers_at_start = self.run.layers();
                Ok(self.check_screen(clashes)?)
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

    pub(crate) fn steps_left(&self) -> u64 {
        (self.budget.steps).map_or(u64::MAX, |most| most.saturating_sub(self.steps))
    }

    pub(crate) fn is_known_to_fail(&self, action: &Action) -> bool {
        self.failures.foresee(&self.run.actions, action)
    }

    /// Checks whether the focus that was last given has changed what followed.
    pub(crate) fn check_focus(&mut self) -> Result<(), Halt> {
        let actions = &self.run.actions;
        let is_checked = self
            .failures
            .investigate_focus(&*self.driver, actions, self.steps)?;
        self.focuses += u64::from(is_checked);
        Ok(())
    }

    /// Makes a gesture that is meant to fire an event.
    fn act(&mut self, action: &Action) -> Result<Outcome, Halt> {
        self.make(action, true)
    }

    /// Makes any gesture.
    pub(crate) fn try_out(&mut self, action: &Action) -> Result<(), Halt> {
        // What another gesture fires depends on where the pointer and the focus happen to be.
        let teaches = action.is_plain() && action.input == Input::Click;
        self.make(action, teaches).map(drop)
    }

    /// If the application is lost to the gesture, another is brought to where it was before. If it
    /// `teaches`, it is remembered as a way to what it fires.
    fn make(&mut self, action: &Action, teaches: bool) -> Result<Outcome, Halt> {
        self.check_budget()?;
        self.steps += 1 + u64::from(action.repeats);
        let before = Rc::clone(&self.run.screen);
        match self.driver.perform(action)? {
            Ok(response) => {
                let fired: Vec<_> = response.fired.iter().flatten().copied().collect();
                let refusal = response.refusal.map(tracing::field::debug);
                trace!(refusal, "{action} fired {}", self.app.spell(&fired));
                if teaches {
                    (self.bindings).learn(action, &fired, &before, &response.controls);
                    if let [event] = fired[..] {
                        self.proven[event.index()].get_or_insert_with(|| action.clone());
                    }
                }
                self.run.actions.push(action.clone());
                self.run.history.note(self.app, action, &before, &response);
                let (outcome, clashes) = (response.without_look(), response.clashes.clone());
                self.take_in(response);
                self.check_screen(clashes)?;
                Ok(Ok(outcome))
            }
            Err(loss) => {
                self.losses += 1;
                debug!("{action} ended the application: {loss:?}");
                let actions = [&self.run.actions[..], std::slice::from_ref(action)].concat();
                if let Some(event) = self
                    .investigate(loss.clone(), &actions)?
                    .filter(|_| teaches)
                {
                    self.bindings.learn(action, &[event], &before, &before);
                }
                if self.failures.keeps_whole {
                    self.abandon();
                } else if self.purpose == Purpose::Free {
                    // Nothing of the run would count, and a walk can do without it.
                    self.run.is_live = false;
                } else {
                    self.restore()?;
                }
                Ok(Err(loss))
            }
        }
    }

    /// Takes in the failures that the application has survived.
    fn check_screen(&mut self, mut clashes: Vec<String>) -> io::Result<()> {
        clashes.retain(|clash| !self.run.clashes.contains(clash));
        let mut faults = Vec::from_iter(clashes.iter().map(|it| rules::clash(it)));
        self.run.clashes.extend(clashes);
        if self.run.history.ends_in_undo() && !self.failures.keeps_whole {
            self.undos += 1;
            faults.extend(
                self.run
                    .history
                    .doubts()
                    .first()
                    .map(rules::Claim::against_undo),
            );
        }
        for fault in faults {
            self.investigate(Loss::Failed(fault), &self.run.actions.clone())?;
        }
        Ok(())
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
            self.run.look = response.look.unwrap_or_default();
            let Some(action) = actions.next() else {
                self.run.is_live = events == self.run.events;
                break;
            };
            outcome = self.driver.perform(action)?;
        }
        Ok(())
    }

    fn take_in(&mut self, response: Response) {
        let look = response.look.unwrap_or_default();
        if !response.fired.is_empty() {
            self.run.before_event = std::mem::take(&mut self.run.look);
            let (before, now) = (&self.run.screen, &response.controls);
            let is_new = |new: &SeenControl| before.iter().all(|old| old.layer != new.layer);
            self.run.has_raised_layer = !now.iter().any(SeenControl::is_own)
                || now.iter().filter(|it| it.is_own()).any(is_new);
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
        for witness in &mut self.witnesses {
            witness.note(self.app, &self.run.events, &self.run.actions);
        }
        (self.run.screen, self.run.look) = (response.controls, look);
        self.blemishes.extend(response.blemishes);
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
}
