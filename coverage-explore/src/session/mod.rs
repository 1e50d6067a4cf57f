//! One test's hold on the application: where it is, and what has been learned about it.

mod beliefs;
mod inputs;
mod map;
mod observation;
mod obstacle;
mod pursuit;
mod steps;
mod ways;

use std::io;
use std::rc::Rc;
use std::time::Instant;

use eventcov_model::EventId;
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use self::beliefs::Beliefs;
pub(crate) use self::beliefs::Deed;
pub(crate) use self::map::{Map, Move, Place};
pub(crate) use self::obstacle::{Need, Obstacle};
pub(crate) use self::pursuit::Miss;
pub(crate) use self::steps::Step;
use self::ways::Ways;
use crate::action::Action;
use crate::failures::Failures;
use crate::protocol::{Purpose, Request, Sighting};
use crate::remote::{Loss, Remote, Response};
use crate::subject::Subject;

/// Why a test stops early.
#[derive(Debug)]
pub(crate) enum Halt {
    OutOfBudget,
    /// The application fails as it starts.
    Stillborn,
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
    pub(crate) subject: &'a Subject,
    pub(crate) map: Map<'a>,
    pub(crate) beliefs: Beliefs,
    pub(crate) failures: Failures,
    pub(crate) rng: Rng,
    pub(crate) run: Run,
    pub(crate) purpose: Purpose,
    /// Events that have fired before are performed in a hurry.
    pub(crate) hurries: bool,
    /// The gestures made, leaving out those of replays.
    pub(crate) steps: u64,
    /// Each event that counted, after the events that led up to it, for the caller to take.
    pub(crate) performed: Vec<Vec<EventId>>,
    /// The most events in each of `performed`.
    window: usize,
    budget: Budget,
    remote: Remote<'a>,
    ways: Ways<'a>,
    /// By event: a gesture that has fired it.
    proven: Vec<Option<Action>>,
    /// The events that did not come out right in a hurry.
    unhurried: FxHashSet<EventId>,
    /// The deed that is being repeated.
    repeating: Option<Deed>,
    /// The events that have never fired though they were offered: why, and how often.
    hopeless: FxHashMap<EventId, (Obstacle, u32)>,
}

/// The application since it last started.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) place: Place,
    pub(crate) actions: Vec<Action>,
    pub(crate) events: Vec<EventId>,
    /// The last events that make up a sequence of the model.
    pub(crate) streak: Vec<EventId>,
    /// A hash of the words on screen.
    pub(crate) words: u64,
    /// It has started, and has not quit.
    pub(crate) is_live: bool,
    /// The events that do more than lead to others.
    deeds: Vec<Deed>,
    screen: Rc<[Sighting]>,
    layers_at_start: usize,
    /// The last event brought up a layer or blocked the others, as any dialog does.
    has_raised_layer: bool,
    /// The events that were offered and did not fire: why, and how often in a row.
    let_downs: FxHashMap<EventId, (Obstacle, u32)>,
    /// The worker holds an application whose recording has yet to end.
    is_open: bool,
}

impl Run {
    /// How many more windows, menus and dialogs hold controls than at the start.
    pub(crate) fn new_layers(&self) -> usize {
        self.layers().saturating_sub(self.layers_at_start)
    }

    fn layers(&self) -> usize {
        self.screen.chunk_by(|a, b| a.layer == b.layer).count()
    }
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        subject: &'a Subject,
        purpose: Purpose,
        window: usize,
        budget: Budget,
        seed: u64,
    ) -> Self {
        Self {
            subject,
            map: Map::new(subject),
            beliefs: Beliefs::default(),
            failures: Failures::default(),
            rng: Rng::with_seed(seed),
            run: Run::default(),
            purpose,
            hurries: false,
            unhurried: FxHashSet::default(),
            steps: 0,
            performed: Vec::new(),
            window,
            budget,
            remote: Remote::new(subject, subject.settings.hang_time),
            ways: Ways::new(subject),
            proven: subject.events().map(|_| None).collect(),
            repeating: None,
            hopeless: FxHashMap::default(),
        }
    }

    /// Starts the application afresh, unless it has only just started.
    pub(crate) fn restart(&mut self) -> Result<(), Halt> {
        if self.run.is_live && self.run.actions.is_empty() {
            return Ok(());
        }
        self.end()?;
        self.check_budget()?;
        match self.remote.ask(&Request::Start(self.purpose.clone()))? {
            Ok(response) => {
                self.run = Run {
                    is_live: true,
                    is_open: true,
                    ..Run::default()
                };
                self.beliefs.restart();
                self.take_in(response);
                self.run.layers_at_start = self.run.layers();
                Ok(())
            }
            Err(loss) => {
                self.investigate(loss, &[])?;
                Err(Halt::Stillborn)
            }
        }
    }

    /// Ends the application, so that what it did counts.
    pub(crate) fn end(&mut self) -> io::Result<()> {
        let run = std::mem::take(&mut self.run);
        if run.is_open
            && self.remote.is_alive()
            && let Err(loss) = self.remote.ask(&Request::End)?
        {
            self.investigate(loss, &run.actions)?;
        }
        Ok(())
    }

    /// Ends a rehearsal, so that the lines that it ran do not count.
    pub(crate) fn end_rehearsal(&mut self) -> io::Result<()> {
        self.end()?;
        self.remote.kill();
        Ok(())
    }

    /// Drops the application without letting what it did count.
    pub(crate) fn abandon(&mut self) {
        self.run = Run::default();
        self.remote = Remote::new(self.subject, self.subject.settings.hang_time);
    }

    /// Makes a gesture. If the application is lost to it, another is brought to where it was before.
    fn act(&mut self, action: &Action) -> Result<Result<Response, Loss>, Halt> {
        self.check_budget()?;
        self.steps += 1;
        let before = Rc::clone(&self.run.screen);
        match self.remote.ask(&Request::Perform(action.clone()))? {
            Ok(response) => {
                let fired: Vec<_> = response.fired.iter().flatten().copied().collect();
                self.ways.learn(action, &fired, &before, &response.controls);
                if let [event] = fired[..] {
                    self.proven[event.index()].get_or_insert_with(|| action.clone());
                }
                self.run.actions.push(action.clone());
                self.take_in(response.clone());
                Ok(Ok(response))
            }
            Err(loss) => {
                let actions = [&self.run.actions[..], std::slice::from_ref(action)].concat();
                if let Some(event) = self.investigate(loss.clone(), &actions)? {
                    self.ways.learn(action, &[event], &before, &before);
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
            Loss::Vetoed(event) => Ok(event),
            Loss::Failed(fault) => {
                let spares: Vec<_> = self.proven.iter().flatten().cloned().collect();
                self.failures
                    .investigate(self.subject, &fault, actions, &spares, self.steps)
            }
        }
    }

    /// Performs the run's gestures again, since the recording of a lost application does not count.
    fn restore(&mut self) -> io::Result<()> {
        let performs = self.run.actions.iter().cloned().map(Request::Perform);
        let mut events = Vec::new();
        for request in [Request::Start(self.purpose.clone())]
            .into_iter()
            .chain(performs)
        {
            let Ok(response) = self.remote.ask(&request)? else {
                (self.run.is_live, self.run.is_open) = (false, false);
                return Ok(());
            };
            events.extend(response.fired.into_iter().flatten());
            self.run.screen = response.controls;
        }
        self.run.is_live = events == self.run.events;
        Ok(())
    }

    fn take_in(&mut self, response: Response) {
        if !response.fired.is_empty() {
            let (before, now) = (&self.run.screen, &response.controls);
            let is_new = |new: &Sighting| before.iter().all(|old| old.layer != new.layer);
            self.run.has_raised_layer = now.is_empty() || now.iter().any(is_new);
        }
        for fired in response.fired {
            let Some(event) = fired else {
                self.run.streak.clear();
                continue;
            };
            self.run.events.push(event);
            self.run.let_downs.remove(&event);
            self.hopeless.remove(&event);
            if self.subject.is_deed(event) {
                let action = self.run.actions.last().map(|last| last.with_hurry(false));
                self.run.deeds.push(Deed { event, action });
            }
            match self.map.after(self.run.place, event) {
                Some(place) => self.run.place = place,
                None => {
                    let guess = self.map.guess_after(self.run.place, event);
                    self.run.place = guess.unwrap_or(self.run.place);
                    self.run.streak.clear();
                }
            }
            if !self.subject.counted.skips(event) {
                let streak = &mut self.run.streak;
                streak.push(event);
                streak.drain(..streak.len().saturating_sub(self.window));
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
}
