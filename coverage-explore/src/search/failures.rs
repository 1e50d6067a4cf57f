//! The failures that one test has met: shrunk and grouped.

use std::io::{self, Write as _};
use std::rc::Rc;
use std::time::{Duration, Instant};

use eventcov_model::EventId;
use eventcov_model::exploration::{Failure, FailureKind};
use eventcov_protocol::hash::fnv1a_32;
use rustc_hash::FxHashSet;
use tracing::debug;

use super::replay::{Replay, replay};
use super::shrink::Shrinker;
use crate::application::Application;
use crate::driver::{Driver, Fault, Purpose};
use crate::input::{Action, Control, SeenControl};

/// A failure that turns up again by another path is shrunk again, this often in all.
const MOST_SHRINKS: u64 = 3;
/// A limit that does not depend on the clock, so that a seed always gives the same result.
const MOST_REPLAYS: usize = 1000;
/// Replays that hang, or that wait as long for a deadlock to be noticed, are limited apart.
const MOST_HANGS: usize = 12;
/// A replay that hangs costs all of its timeout. The result is confirmed with the full one.
const TIMEOUT_WITH_HANGS: Duration = Duration::from_secs(2);
const SLOW_REPLAY: Duration = Duration::from_secs(9);

/// An action, and the screen before it if that is known.
type Step = (Action, Rc<[SeenControl]>);

pub(crate) struct Failures<'a> {
    app: &'a Application,
    pub(crate) groups: Vec<Group>,
    /// Failures are noted as they come: neither shrunk nor repeated.
    pub(crate) keeps_whole: bool,
    /// The shrunk sequences of events that fail at their last.
    sequences: Vec<Vec<EventId>>,
}

/// The occurrences of one failure, and the shortest way to it.
pub(crate) struct Group {
    pub(crate) failure: Failure,
    pub(crate) actions: Vec<Action>,
    /// The lines of a test that performs the actions.
    pub(crate) code: Vec<String>,
}

impl<'a> Failures<'a> {
    pub(super) fn new(app: &'a Application) -> Self {
        Self {
            app,
            groups: Vec::new(),
            keeps_whole: false,
            sequences: Vec::new(),
        }
    }

    /// Whether the event is expected to fail after these, since they hold a known way to a failure.
    pub(crate) fn fails_after(&self, events: &[EventId], event: EventId) -> bool {
        let mut ways = (self.sequences.iter()).filter_map(|way| way.strip_suffix(&[event]));
        ways.any(|way| {
            let mut rest = events.iter();
            way.iter().all(|step| rest.any(|event| event == step))
        })
    }

    /// Takes in a failure that the actions led to. `substitutes` may stand in for several of them. Gives
    /// the event that the last action fired, if that was found out.
    pub(crate) fn investigate(
        &mut self,
        driver: &dyn Driver,
        fault: &Fault,
        actions: &[Action],
        substitutes: &[Action],
        step: u64,
    ) -> io::Result<Option<EventId>> {
        let id = identity(fault, actions.last());
        if self.keeps_whole {
            self.groups.push(Group {
                failure: bare(id, fault),
                actions: actions.to_vec(),
                code: Vec::new(),
            });
            return Ok(None);
        }
        let known = self.groups.iter().position(|group| group.failure.id == id);
        if let Some(group) = known.map(|index| &mut self.groups[index]) {
            group.failure.occurrences += 1;
            if group.failure.occurrences > MOST_SHRINKS || fault.kind == FailureKind::Hang {
                return Ok(None);
            }
        } else {
            // Hundreds of replays follow, in which the test would look stuck.
            let (kind, steps) = (fault.kind, actions.len());
            let _ = writeln!(
                io::stderr(),
                "shrinking a failure ({kind}) that came at step {steps}"
            );
        }
        // Substitutes make a sequence look its best, which is worth the time only once.
        let substitutes = if known.is_some() { &[] } else { substitutes };
        let shrunk = self.shrink(driver, fault, actions, substitutes)?;
        debug!(
            "shrank {id} from {} steps to {}",
            actions.len(),
            shrunk.len()
        );
        let end = |actions: &[Action]| actions.last().map(|last| last.with_fast_input(false));
        let is_same_end = end(&shrunk) == end(actions);
        let (mut group, replay) = Group::confirm(self.app, driver, fault, shrunk)?;
        group.failure.found_at_step = step;
        let last_event = replay.fault.and_then(|fault| fault.event);
        if last_event.is_some() {
            self.sequences.push(replay.events);
        }
        match known.map(|index| &mut self.groups[index]) {
            None => self.groups.push(group),
            Some(old) if group.failure.reproducible && group.actions.len() < old.actions.len() => {
                (group.failure.occurrences, group.failure.found_at_step) =
                    (old.failure.occurrences, old.failure.found_at_step);
                *old = group;
            }
            Some(_) => {}
        }
        Ok(last_event.filter(|_| is_same_end))
    }

    /// The fewest actions found that fail as these did; these themselves if they do not fail again.
    fn shrink(
        &self,
        driver: &dyn Driver,
        fault: &Fault,
        actions: &[Action],
        substitutes: &[Action],
    ) -> io::Result<Vec<Action>> {
        let mut timeout = self.app.settings.hang_time;
        if fault.kind == FailureKind::Hang {
            timeout = timeout.min(TIMEOUT_WITH_HANGS);
        }
        let (mut driver, id) = (driver.another(timeout), identity(fault, actions.last()));
        let (mut tried, mut hangs) = (FxHashSet::default(), 0);
        let mut shrinker = Shrinker::new(|steps: &[Step]| -> io::Result<_> {
            let candidate = Vec::from_iter(steps.iter().map(|(action, _)| action.clone()));
            if tried.len() >= MOST_REPLAYS
                || hangs >= MOST_HANGS
                || !tried.insert(candidate.clone())
            {
                return Ok(None);
            }
            let began = Instant::now();
            let replay = replay(&mut *driver, &Purpose::Unrecorded, &candidate)?;
            let Some(fault) = &replay.fault else {
                return Ok(None);
            };
            hangs += usize::from(fault.kind == FailureKind::Hang || began.elapsed() > SLOW_REPLAY);
            let is_same = identity(fault, replay.actions.last()) == id;
            Ok(is_same.then(|| replay.actions.into_iter().zip(replay.screens).collect()))
        });
        let steps = |may_be_fast: bool| {
            let step = |it: &Action| (it.with_fast_input(it.is_fast && may_be_fast), Rc::default());
            Vec::from_iter(actions.iter().map(step))
        };
        // A test is easier to read without fast input, and few failures depend on it.
        if !shrinker.find_ending(&steps(false))? && !shrinker.find_ending(&steps(true))? {
            return Ok(actions.to_vec());
        }
        shrinker.shrink_fully(|(_, screen): &Step| {
            let is_enabled = |it: &Control| {
                screen
                    .iter()
                    .any(|seen| seen.enabled && seen.control == *it)
            };
            let possible =
                (substitutes.iter()).filter(|it| it.control.as_ref().is_none_or(is_enabled));
            possible.map(|it| (it.clone(), Rc::clone(screen))).collect()
        })?;
        Ok(shrinker
            .best
            .into_iter()
            .map(|(action, _)| action)
            .collect())
    }
}

impl Group {
    /// Performs the actions once more, with a new driver, for their events and their code.
    pub(crate) fn confirm(
        app: &Application,
        driver: &dyn Driver,
        fault: &Fault,
        actions: Vec<Action>,
    ) -> io::Result<(Self, Replay)> {
        let mut driver = driver.another(app.settings.hang_time);
        let replay = replay(&mut *driver, &Purpose::Printing, &actions)?;
        let id = identity(fault, actions.last());
        let again = replay
            .fault
            .as_ref()
            .filter(|again| identity(again, replay.actions.last()) == id);
        let fault = again.unwrap_or(fault);
        let failure = Failure {
            events: app.model().ids(&replay.events),
            reproducible: again.is_some(),
            ..bare(id, fault)
        };
        let code = driver.take_code();
        Ok((
            Self {
                failure,
                actions,
                code,
            },
            replay,
        ))
    }
}

fn bare(id: String, fault: &Fault) -> Failure {
    Failure {
        id,
        kind: fault.kind,
        message: fault.message.clone(),
        place: fault.place.clone(),
        events: Vec::new(),
        reproducible: false,
        occurrences: 1,
        found_at_step: 0,
        tests: Vec::new(),
        code: String::new(),
        saved: None,
    }
}

/// Names a failure, so that all that fail in the same way get the same name.
fn identity(fault: &Fault, last: Option<&Action>) -> String {
    let headline = fault.message.lines().next().unwrap_or_default();
    let essence = match (fault.kind, &fault.place) {
        (_, Some(place)) => place.clone(),
        // These say nothing of their cause, so the last gesture has to.
        (FailureKind::Hang | FailureKind::Exit, None) => {
            let aim = last.map(|action| action.control.as_ref().ok_or(&action.input));
            let status = if fault.kind == FailureKind::Exit {
                headline
            } else {
                ""
            };
            format!(
                "{status}{}",
                serde_json::to_string(&aim).unwrap_or_default()
            )
        }
        // What an invariant reports often holds values.
        (_, None) => {
            let unquoted: String = headline.split(['"', '`']).step_by(2).collect();
            unquoted.chars().filter(|c| c.is_alphabetic()).collect()
        }
    };
    format!("{}_{:08x}", fault.kind, fnv1a_32(essence.bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_that_differ_only_in_values_are_one() {
        let id = |message| identity(&Fault::new(FailureKind::Invariant, message), None);
        assert_eq!(id(r#"3 rows hold "a""#), id(r#"14 rows hold "other""#));
        assert_ne!(id("3 rows are empty"), id("3 columns are empty"));
    }
}
