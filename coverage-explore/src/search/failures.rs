//! The failures that one test has met: shrunk and grouped.

use std::io::{self, Write as _};
use std::mem::discriminant;
use std::rc::Rc;
use std::time::{Duration, Instant};

use eventcov_model::EventId;
use eventcov_model::exploration::{Failure, FailureKind};
use eventcov_protocol::hash::fnv1a_32;
use rustc_hash::FxHashSet;
use tracing::{debug, info};

use super::replay::{Replay, Replayer};
use super::rules;
use super::shrink::Shrinker;
use crate::application::Application;
use crate::driver::{Driver, Fault, Purpose};
use crate::input::{Action, Control, Input, SeenControl};

/// A failure that turns up again by another path is shrunk again, this often in all.
const MOST_SHRINKS: u64 = 3;
/// Unless it takes no more steps than this already.
const FEW_STEPS: usize = 3;
/// A limit that does not depend on the clock, so that a seed always gives the same result.
const MOST_REPLAYS: usize = 1000;
/// The same for the gestures of those replays, of which one step may make hundreds.
const MOST_GESTURES: u64 = 4000;
/// Replays that hang, or that wait as long for a deadlock to be noticed, are limited apart.
const MOST_HANGS: usize = 12;
/// A replay that hangs costs all of its timeout. The result is confirmed with the full one.
const TIMEOUT_WITH_HANGS: Duration = Duration::from_secs(2);
const SLOW_REPLAY: Duration = Duration::from_secs(9);
/// Checks of the rules that find nothing may take this many gestures, and one for each three of the test.
const GESTURES_FOR_RULES: u64 = 500;

#[derive(Clone)]
struct Step {
    action: Action,
    /// The screen before it, if that is known.
    screen: Rc<[SeenControl]>,
    /// It is known to have changed nothing on screen.
    is_idle: bool,
}

type Save<'a> = Box<dyn Fn(&mut Group) -> io::Result<()> + 'a>;

pub(crate) struct Failures<'a> {
    app: &'a Application,
    pub(crate) groups: Vec<Group>,
    /// Failures are noted as they come: neither shrunk nor repeated.
    pub(crate) keeps_whole: bool,
    /// It is given each failure that is new or shorter, at once, so that an interruption loses none.
    pub(crate) save: Save<'a>,
    /// The shrunk sequences of events that fail at their last.
    sequences: Vec<Vec<EventId>>,
    /// The same of actions, for the failures that take more than events.
    ways: Vec<Vec<Action>>,
    /// The last actions of the ways that are no group's own.
    other_ends: Vec<Action>,
    /// The gestures of the checks of rules that found nothing.
    spent_on_rules: u64,
    /// The gestures of all shrinking. While they are over half of the test's, none is shrunk again.
    spent_on_shrinking: u64,
    /// It is kept for the next check of the focus.
    spare: Option<Replayer<'a>>,
}

/// The occurrences of one failure, and the shortest way to it.
pub(crate) struct Group {
    pub(crate) failure: Failure,
    pub(crate) actions: Vec<Action>,
    /// The lines of a test that performs the actions.
    pub(crate) code: Vec<String>,
    /// Its last line, if the failure does not show by itself.
    pub(crate) check: Option<String>,
    shrinks: u64,
}

impl<'a> Failures<'a> {
    pub(super) fn new(app: &'a Application) -> Self {
        Self {
            app,
            groups: Vec::new(),
            keeps_whole: false,
            save: Box::new(|_| Ok(())),
            sequences: Vec::new(),
            ways: Vec::new(),
            other_ends: Vec::new(),
            spent_on_rules: 0,
            spent_on_shrinking: 0,
            spare: None,
        }
    }

    /// Whether the event is expected to fail after these, since they hold a known way to a failure.
    pub(crate) fn fails_after(&self, events: &[EventId], event: EventId) -> bool {
        (self.sequences.iter()).any(|way| follows(way, events, &event, EventId::eq))
    }

    /// The same of an action.
    pub(crate) fn foresee(&self, actions: &[Action], action: &Action) -> bool {
        let is_like = |known: &Action, other: &Action| {
            let is_same_input = match (&known.input, &other.input) {
                (known @ (Input::Wheel(..) | Input::Zoom(_)), other) => {
                    discriminant(known) == discriminant(other)
                }
                (Input::Click, Input::DoubleClick | Input::TripleClick) => true,
                (known, other) => known == other,
            };
            is_same_input
                && known.control == other.control
                && known.repeats <= other.repeats
                && (known.at.is_none() || known.at == other.at)
                && (known.holding.is_none() || known.holding == other.holding)
                && (!known.is_fast || other.is_fast)
        };
        self.ways
            .iter()
            .any(|way| follows(way, actions, action, is_like))
    }

    /// Whether a rule is still to be checked, and the test can afford that after so many steps.
    pub(crate) fn may_check(&self, kind: FailureKind, steps: u64) -> bool {
        self.spent_on_rules <= GESTURES_FOR_RULES + steps / 3
            && self.groups.iter().all(|group| group.failure.kind != kind)
    }

    /// Checks the rule for the focus on these actions. Says whether it applied to them.
    pub(crate) fn investigate_focus(
        &mut self,
        driver: &dyn Driver,
        actions: &[Action],
        step: u64,
    ) -> io::Result<bool> {
        let another = || Replayer::new(self.app, driver.another(self.app.settings.hang_time));
        let replayer = self.spare.get_or_insert_with(another);
        let replay = replayer.perform(&Purpose::Unrecorded, actions, Some(""))?;
        let verdict = rules::focus::judge(replayer, &replay)?;
        self.spent_on_rules += std::mem::take(&mut replayer.steps);
        if let Some(Err(fault)) = &verdict {
            self.investigate(driver, fault, actions, &[], step)?;
        }
        Ok(verdict.is_some())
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
                check: None,
                shrinks: 0,
            });
            return Ok(None);
        }
        let is_suspicion = matches!(fault.kind, FailureKind::Undo | FailureKind::Focus);
        if fault.kind == FailureKind::Undo && !self.may_check(fault.kind, step) {
            return Ok(None);
        }
        let known = self.groups.iter().position(|group| group.failure.id == id);
        if let Some(group) = known.map(|index| &mut self.groups[index]) {
            group.failure.occurrences += 1;
            // Another way to an event must be found out in any case, so that it is not planned.
            let is_worth_it = fault.event.is_some()
                || group.actions.len() > FEW_STEPS && self.spent_on_shrinking <= step / 2;
            if group.shrinks >= MOST_SHRINKS || fault.kind == FailureKind::Hang || !is_worth_it {
                if fault.kind == FailureKind::Panic {
                    let way = group.actions.clone();
                    self.learn_another_end(driver, &id, way, actions)?;
                }
                return Ok(None);
            }
            group.shrinks += 1;
        } else if !is_suspicion {
            // Hundreds of replays follow, in which the test would look stuck.
            let (kind, steps) = (fault.kind, actions.len());
            let _ = writeln!(
                io::stderr(),
                "shrinking a failure ({kind}) that came at step {steps}"
            );
        }
        // Substitutes make a sequence look its best, which is worth the time only once.
        let substitutes = if known.is_some() || is_suspicion {
            &[]
        } else {
            substitutes
        };
        let (shrunk, gestures) = self.shrink(driver, fault, actions, substitutes)?;
        debug!(
            "shrank {id} from {} steps to {}",
            actions.len(),
            shrunk.len()
        );
        let end = |actions: &[Action]| actions.last().map(|last| last.with_fast_input(false));
        let is_same_end = end(&shrunk) == end(actions);
        let (mut group, replay) = Group::confirm(self.app, driver, fault, shrunk)?;
        if is_suspicion && !group.failure.reproducible {
            debug!("dropped the suspicion: {}", fault.message);
            self.spent_on_rules += gestures;
            return Ok(None);
        }
        self.spent_on_shrinking += gestures;
        group.failure.found_at_step = step;
        let last_event = replay.fault.and_then(|fault| fault.event);
        if last_event.is_some() && replay.events.len() >= group.actions.len() {
            self.sequences.push(replay.events);
        } else if group.failure.reproducible && group.check.is_none() {
            self.ways.push(group.actions.clone());
        }
        let index = known.unwrap_or(self.groups.len());
        match self.groups.get_mut(index) {
            None => self.groups.push(group),
            Some(old) if group.failure.reproducible && group.actions.len() < old.actions.len() => {
                (group.failure.occurrences, group.failure.found_at_step) =
                    (old.failure.occurrences, old.failure.found_at_step);
                group.shrinks = old.shrinks;
                *old = group;
            }
            Some(_) => return Ok(last_event.filter(|_| is_same_end)),
        }
        let group = &mut self.groups[index];
        if group.failure.reproducible {
            (self.save)(group)?;
            let Failure {
                kind,
                message,
                place,
                steps,
                ..
            } = &group.failure;
            let (headline, place) = (message.lines().next().unwrap_or_default(), place.as_deref());
            info!(place, steps = steps.len(), "found {kind}: {headline}");
        }
        Ok(last_event.filter(|_| is_same_end))
    }

    /// Finds out whether the last action can stand in for that of the way to a failure. One replay
    /// tells, where shrinking takes hundreds.
    fn learn_another_end(
        &mut self,
        driver: &dyn Driver,
        id: &str,
        mut way: Vec<Action>,
        actions: &[Action],
    ) -> io::Result<()> {
        let (Some(end), Some((last, before))) = (way.last_mut(), actions.split_last()) else {
            return Ok(());
        };
        if end == last || self.foresee(before, last) {
            return Ok(());
        }
        end.clone_from(last);
        let mut replayer = Replayer::new(self.app, driver.another(self.app.settings.hang_time));
        let replay = replayer.seek(&Purpose::Unrecorded, &way, id)?;
        let is_same = |fault: &Fault| identity(fault, Some(last)) == id;
        if replay.fault.as_ref().is_some_and(is_same) && replay.actions == way {
            self.other_ends.push(last.clone());
            self.ways.push(way);
        }
        Ok(())
    }

    /// The last actions of the known ways to failures that come at once, as a hang does not.
    pub(crate) fn quick_ends(&self) -> impl Iterator<Item = &Action> {
        let is_quick = |kind| matches!(kind, FailureKind::Panic | FailureKind::Invariant);
        let groups = (self.groups.iter()).filter(move |it| is_quick(it.failure.kind));
        (groups.filter_map(|it| it.actions.last())).chain(&self.other_ends)
    }

    /// The fewest actions found that fail as these did; these themselves if they do not fail again.
    /// Also gives the gestures that it took.
    fn shrink(
        &self,
        driver: &dyn Driver,
        fault: &Fault,
        actions: &[Action],
        substitutes: &[Action],
    ) -> io::Result<(Vec<Action>, u64)> {
        let mut timeout = self.app.settings.hang_time;
        if fault.kind == FailureKind::Hang {
            timeout = timeout.min(TIMEOUT_WITH_HANGS);
        }
        let mut replayer = Replayer::new(self.app, driver.another(timeout));
        let (id, mut tried, mut hangs) = (identity(fault, actions.last()), FxHashSet::default(), 0);
        let mut shrinker = Shrinker::new(|steps: &[Step]| -> io::Result<_> {
            let candidate = Vec::from_iter(steps.iter().map(|step| step.action.clone()));
            if tried.len() >= MOST_REPLAYS
                || replayer.steps >= MOST_GESTURES
                || hangs >= MOST_HANGS
                || !tried.insert(candidate.clone())
            {
                return Ok(None);
            }
            let began = Instant::now();
            let replay = replayer.seek(&Purpose::Unrecorded, &candidate, &id)?;
            let Some(fault) = &replay.fault else {
                return Ok(None);
            };
            hangs += usize::from(fault.kind == FailureKind::Hang || began.elapsed() > SLOW_REPLAY);
            Ok((identity(fault, replay.actions.last()) == id).then(|| steps_of(replay)))
        });
        let steps = |may_be_fast: bool| {
            let action = |it: &Action| it.with_fast_input(it.is_fast && may_be_fast);
            let step = |action| Step {
                action,
                screen: Rc::default(),
                is_idle: false,
            };
            Vec::from_iter(actions.iter().map(action).map(step))
        };
        // A test is easier to read without fast input, and few failures depend on it.
        if !shrinker.find_ending(&steps(false))? && !shrinker.find_ending(&steps(true))? {
            return Ok((actions.to_vec(), replayer.steps));
        }
        shrinker.try_keeping(|step| !step.is_idle)?;
        let in_place_of = |step: &Step, actions: Vec<Action>| {
            Vec::from_iter(actions.into_iter().map(|action| Step {
                action,
                ..step.clone()
            }))
        };
        let substitutes = |step: &Step| {
            let is_enabled =
                |it: &Control| (step.screen.iter()).any(|seen| seen.enabled && seen.control == *it);
            let possible =
                (substitutes.iter()).filter(|it| it.control.as_ref().is_none_or(is_enabled));
            // Turns of the wheel add up.
            let is_turn = matches!(step.action.input, Input::Wheel(..) | Input::Zoom(_));
            let repeats = step.action.repeats.saturating_mul(3).saturating_add(4);
            let longer = is_turn.then(|| Action {
                repeats,
                ..step.action.clone()
            });
            in_place_of(step, possible.cloned().chain(longer).collect())
        };
        shrinker.shrink_fully(|step| in_place_of(step, step.action.simpler()), substitutes)?;
        let best = shrinker.best.into_iter().map(|step| step.action).collect();
        Ok((best, replayer.steps))
    }
}

/// Whether `next` is the last of a way, and those `before` it hold the rest in order.
fn follows<T>(way: &[T], before: &[T], next: &T, is_like: impl Fn(&T, &T) -> bool) -> bool {
    let mut before = before.iter();
    way.split_last().is_some_and(|(last, rest)| {
        is_like(last, next) && rest.iter().all(|step| before.any(|it| is_like(step, it)))
    })
}

fn steps_of(
    Replay {
        actions,
        screens,
        looks,
        ..
    }: Replay,
) -> Vec<Step> {
    let last = actions.len().saturating_sub(1);
    let step = |(index, (action, screen)): (usize, _)| {
        let is_idle = index < last && looks[index].exact == looks[index + 1].exact;
        Step {
            action,
            screen,
            is_idle,
        }
    };
    actions
        .into_iter()
        .zip(screens)
        .enumerate()
        .map(step)
        .collect()
}

impl Group {
    /// Performs the actions once more, with a new driver, for their events and their code.
    pub(crate) fn confirm(
        app: &Application,
        driver: &dyn Driver,
        fault: &Fault,
        actions: Vec<Action>,
    ) -> io::Result<(Self, Replay)> {
        let mut replayer = Replayer::new(app, driver.another(app.settings.hang_time));
        let id = identity(fault, actions.last());
        let mut replay = replayer.seek(&Purpose::Printing, &actions, &id)?;
        replayer.confirm_undo(&mut replay)?;
        let again = replay
            .fault
            .as_ref()
            .filter(|again| identity(again, replay.actions.last()) == id);
        let fault = again.unwrap_or(fault);
        let failure = Failure {
            events: app.model().ids(&replay.events),
            steps: actions.iter().map(Action::to_string).collect(),
            reproducible: again.is_some(),
            ..bare(id, fault)
        };
        let (code, check) = (replayer.driver.take_code(), fault.check.clone());
        Ok((
            Self {
                failure,
                actions,
                code,
                check,
                shrinks: 1,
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
        place: fault.caller.clone().or(fault.place.clone()),
        events: Vec::new(),
        steps: Vec::new(),
        reproducible: false,
        occurrences: 1,
        found_at_step: 0,
        tests: Vec::new(),
        code: String::new(),
        saved: None,
    }
}

/// Names a failure, so that all that fail in the same way get the same name.
pub(super) fn identity(fault: &Fault, last: Option<&Action>) -> String {
    let headline = fault.message.lines().next().unwrap_or_default();
    let essence = match (fault.kind, &fault.place) {
        (_, Some(place)) => place.clone(),
        (FailureKind::Undo | FailureKind::Focus, _) => String::new(),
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
    let kind = fault.kind.to_string().replace('-', "_");
    format!("{kind}_{:08x}", fnv1a_32(essence.bytes()))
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
