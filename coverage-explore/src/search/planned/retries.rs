//! Tries each remaining goal after prefixes that may enable it, before calling it blocked.

use eventcov_model::EventId;
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::debug;

use super::goals::{Goals, State};
use super::prefixes::Prefixes;
use super::recipes::Recipes;
use crate::search::obstacle::{Obstacle, Precondition};
use crate::search::preconditions::Change;
use crate::search::pursuit::{Miss, check, repeat};
use crate::search::{Halt, Session};

/// The most of the usual prefixes that an event or a pair gets, however many preconditions turn up.
const MOST_ATTEMPTS: usize = 10;
/// The same for a longer sequence. There are far more of them, and later attempts seldom succeed.
const MOST_LONGER_ATTEMPTS: usize = 4;
/// What one test may spend on guesses.
const SPARE_STEPS: u64 = 8000;
/// How many of the nearest events a survey tries while other goals wait.
const NEAREST: usize = 12;
/// How many it tries in all, if the test has the steps to spare.
const MOST_SURVEYED: usize = 120;

struct Retries<'s, 'a> {
    session: &'s mut Session<'a>,
    goals: &'s mut Goals,
    recipes: Recipes,
    /// Preconditions for which other events have been tried as a prefix, and whether thoroughly.
    surveyed: FxHashSet<(Precondition, bool)>,
    /// Events that could not be performed at all. Goals that begin with them share the miss.
    dead_ends: FxHashMap<EventId, Miss>,
    /// Events that have been out of reach in a used application, and possible in a new one.
    fragile: FxHashSet<EventId>,
    /// First events of longer goals, each with a later precondition that no prefix fulfilled. Other
    /// goals that miss it after the same event get only their first attempt.
    blockers: FxHashSet<(EventId, Precondition)>,
    /// Pairs that no prefix helped. Longer goals through them get no prefixes of their own.
    blocked_pairs: FxHashMap<[EventId; 2], Miss>,
    /// The prefixes that did help pairs, and so may help longer goals.
    pair_prefixes: FxHashMap<[EventId; 2], Vec<Change>>,
    /// Every goal has had its usual attempts, so there is time for guesses.
    is_thorough: bool,
    spare_steps: u64,
}

/// A sequence that has been missed.
struct Case {
    events: Vec<EventId>,
    /// What it is known to depend on.
    conditions: Vec<Precondition>,
    /// The miss that came closest.
    best: Miss,
    tried: Vec<Vec<Change>>,
}

pub(super) fn retry(session: &mut Session<'_>, goals: &mut Goals) -> Result<(), Halt> {
    let mut retries = Retries {
        session,
        goals,
        recipes: Recipes::default(),
        surveyed: FxHashSet::default(),
        dead_ends: FxHashMap::default(),
        fragile: FxHashSet::default(),
        blockers: FxHashSet::default(),
        blocked_pairs: FxHashMap::default(),
        pair_prefixes: FxHashMap::default(),
        is_thorough: false,
        spare_steps: SPARE_STEPS,
    };
    retries.run()
}

impl Retries<'_, '_> {
    fn run(&mut self) -> Result<(), Halt> {
        let mut open: Vec<_> = (0..self.goals.list.len())
            .filter(|&goal| self.goals.is_open(goal))
            .collect();
        // One goal's steps often show how to enable another, so those with no clue come last.
        open.sort_by_cached_key(|&goal| {
            let conditions = self.conditions(&self.goals.list[goal].events);
            (conditions.iter())
                .any(|&condition| !self.session.preconditions.has_ever_held(condition))
        });
        let mut cases = Vec::new();
        for goal in open {
            cases.extend(self.retry_goal(goal)?.map(|case| (goal, case)));
        }
        self.is_thorough = true;
        for (goal, mut case) in cases {
            // It may have had no attempt but the first, for want of a clue that has turned up since.
            let is_pair = case.events.len() <= 2;
            if self.goals.is_blocked(goal)
                && (case.tried.is_empty() && self.try_usual(&mut case)?
                    || is_pair && self.try_unusual(&mut case)?)
            {
                self.goals.list[goal].state = State::Performed;
            } else if self.goals.is_blocked(goal) {
                self.goals.list[goal].state = State::Blocked(case.best);
            }
        }
        Ok(())
    }

    /// Performs a goal or calls it blocked. Gives its case if further attempts may be worth it.
    fn retry_goal(&mut self, goal: usize) -> Result<Option<Case>, Halt> {
        if !self.goals.is_open(goal) {
            return Ok(None);
        }
        let events = self.goals.list[goal].events.clone();
        if let Some(miss) = self.blocked_pair_in(&events) {
            self.goals.list[goal].state = State::Blocked(miss);
            return Ok(None);
        }
        let case = self.attempt(&events)?;
        // It may have been performed on the way to itself.
        let case = case.filter(|_| self.goals.is_open(goal));
        self.goals.list[goal].state =
            (case.as_ref()).map_or(State::Performed, |case| State::Blocked(case.best));
        Ok(case)
    }

    /// Tries a sequence from here, and then after the usual prefixes. Gives its case if all fail.
    fn attempt(&mut self, events: &[EventId]) -> Result<Option<Case>, Halt> {
        let conditions = self.conditions(events);
        let first = Precondition::Live(events[0]);
        let dead_end = self.dead_ends.get(&events[0]).copied();
        let miss = match dead_end.filter(|_| self.session.cannot_be_met(first)) {
            Some(miss) => Some(miss),
            None => self.try_here(events, &conditions)?,
        };
        let Some(best) = miss else {
            return Ok(None);
        };
        let mut case = Case {
            events: events.to_vec(),
            conditions,
            best,
            tried: Vec::new(),
        };
        let blocker = |miss: Miss| (miss.done > 1).then_some((events[0], miss.obstacle.condition));
        if blocker(best).is_some_and(|blocker| self.blockers.contains(&blocker)) {
            case.tried.push(Vec::new());
            return Ok(Some(case));
        }
        if self.try_usual(&mut case)? {
            self.fragile.extend((best.done == 0).then_some(events[0]));
            return Ok(None);
        }
        if case.best.done == 0 {
            self.dead_ends.insert(events[0], case.best);
        } else if !case.tried.is_empty() && self.blocked_pair_in(events).is_none() {
            self.blockers.extend(blocker(case.best));
        }
        Ok(Some(case))
    }

    /// Fulfils what is lacking where the application is, which spares a start.
    fn try_here(
        &mut self,
        events: &[EventId],
        conditions: &[Precondition],
    ) -> Result<Option<Miss>, Halt> {
        let mut recipes = Vec::new();
        for &condition in conditions {
            let mut recipe = self.recipes.get(self.session, condition)?;
            if recipe.is_empty() {
                recipe.extend(self.session.preconditions.cause(condition).cloned());
            }
            recipes.push((condition, recipe));
        }
        if self.fragile.contains(&events[0]) {
            self.session.restart()?;
        }
        self.session.restart_if_due()?;
        loop {
            let known = &self.session.preconditions;
            let due = recipes.extract_if(.., |(condition, _)| !known.holds(*condition));
            let prefix: Vec<_> = due.flat_map(|(_, recipe)| recipe).collect();
            repeat(self.session, &prefix)?;
            let miss = self.goals.pursue(self.session, events, 0)?;
            // What a closed menu holds may have changed unseen.
            let is_left = |miss: Miss| {
                let condition = miss.obstacle.condition;
                let mut left = recipes.iter().filter(|(_, recipe)| !recipe.is_empty());
                left.any(|(other, _)| *other == condition)
                    && !self.session.preconditions.holds(condition)
            };
            if !miss.is_some_and(is_left) {
                return Ok(miss);
            }
        }
    }

    /// Arranges the recipes in turn, around whichever precondition was missed last. Says whether
    /// that worked.
    fn try_usual(&mut self, case: &mut Case) -> Result<bool, Halt> {
        let mut miss = case.best;
        let is_longer = case.events.len() > 2;
        let most = if is_longer {
            MOST_LONGER_ATTEMPTS
        } else {
            MOST_ATTEMPTS
        };
        while case.tried.len() < most {
            let condition = self.condition_behind(case, miss);
            let is_new = !self.session.preconditions.has_ever_held(condition);
            if self.session.cannot_be_met(condition) && !(is_new && self.survey(miss.obstacle)?) {
                let app = self.session.app;
                debug!(
                    "no retry of {}: nothing is known to fulfil `{}`",
                    app.spell(&case.events),
                    condition.describe(app)
                );
                break;
            }
            let mut prefixes = Vec::new();
            if is_longer && miss.done > 0 {
                let pair = [case.events[miss.done - 1], case.events[miss.done]];
                if let Some(obstacle) = self.settle_pair(pair)?.map(|miss| miss.obstacle) {
                    case.best = Miss { obstacle, ..miss };
                    break;
                }
                prefixes.extend(self.pair_prefixes.get(&pair).cloned());
            }
            prefixes.extend(self.prefixes(case, miss)?.usual());
            let Some(prefix) = prefixes.into_iter().find(|it| !case.tried.contains(it)) else {
                break;
            };
            match self.try_after(prefix, case)? {
                Some(next) => miss = next,
                None => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Tries prefixes that hold other events too, while the test has steps to spare.
    fn try_unusual(&mut self, case: &mut Case) -> Result<bool, Halt> {
        let miss = case.best;
        if !miss.obstacle.depends_on_state()
            || self
                .session
                .cannot_be_met(self.condition_behind(case, miss))
        {
            return Ok(false);
        }
        let known = self.prefixes(case, miss)?;
        let mut guesses = vec![("options", known.with_options(self.session))];
        if self.goals.list[0].events.len() <= 2 {
            guesses.push(("chance", known.with_chance(self.session)));
            guesses.push(("settings", known.with_settings(self.session)));
            guesses.push(("visits", known.with_visits(self.session)));
        }
        let guesses = guesses.into_iter();
        for (kind, prefix) in
            guesses.flat_map(|(kind, all)| all.into_iter().map(move |it| (kind, it)))
        {
            let steps = self.session.steps;
            if self.spare_steps == 0 {
                debug!(
                    "no steps are left for guesses at {}",
                    self.session.app.spell(&case.events)
                );
                break;
            }
            let has_worked =
                !case.tried.contains(&prefix) && self.try_after(prefix, case)?.is_none();
            debug!(
                has_worked,
                "a guess by {kind} took {} steps",
                self.session.steps - steps
            );
            if has_worked {
                return Ok(true);
            }
            self.spend_spare_steps(steps);
        }
        Ok(false)
    }

    fn try_after(&mut self, prefix: Vec<Change>, case: &mut Case) -> Result<Option<Miss>, Halt> {
        let app = self.session.app;
        debug!(
            "retrying {} after {}",
            app.spell(&case.events),
            app.spell(prefix.iter().map(|it| &it.event))
        );
        self.session.restart()?;
        repeat(self.session, &prefix)?;
        let mut miss = self.goals.pursue(self.session, &case.events, 0)?;
        // The prefix may have put the first event out of reach.
        let at_first = miss.filter(|miss| miss.done == 0 && !prefix.is_empty());
        if let Some(cause) =
            at_first.and_then(|miss| self.session.preconditions.cause(miss.obstacle.condition))
        {
            let cause = [cause.clone()];
            repeat(self.session, &cause)?;
            miss = self.goals.pursue(self.session, &case.events, 0)?;
        }
        match (miss, &case.events[..]) {
            (Some(miss), _) if miss.is_closer_than(case.best) => case.best = miss,
            (None, &[first, second]) => {
                _ = self.pair_prefixes.insert([first, second], prefix.clone())
            }
            _ => {}
        }
        case.tried.push(prefix);
        Ok(miss)
    }

    /// Finds out once whether a pair is possible, for all longer goals that hold it.
    fn settle_pair(&mut self, pair: [EventId; 2]) -> Result<Option<Miss>, Halt> {
        if !self.goals.performed_pairs.contains(&pair)
            && !self.blocked_pairs.contains_key(&pair)
            && let Some(mut case) = self.attempt(&pair)?
            && (self.session.app.is_in_root(pair[0]) || !self.try_unusual(&mut case)?)
            && case.best.done > 0
        {
            self.blocked_pairs.insert(pair, case.best);
        }
        Ok(self.blocked_pair_in(&pair))
    }

    fn blocked_pair_in(&self, events: &[EventId]) -> Option<Miss> {
        let pairs = events.windows(2).map(|it| [it[0], it[1]]).enumerate();
        pairs
            .filter(|(_, pair)| !self.goals.performed_pairs.contains(pair))
            .find_map(|(start, pair)| {
                let miss = self.blocked_pairs.get(&pair)?;
                let done = start + miss.done;
                Some(Miss { done, ..*miss })
            })
    }

    fn prefixes(&mut self, case: &mut Case, miss: Miss) -> Result<Prefixes, Halt> {
        let missed = self.condition_behind(case, miss);
        if !case.conditions.contains(&missed) {
            case.conditions.push(missed);
        }
        let mut others = Vec::new();
        for &condition in case.conditions.iter().filter(|&&it| it != missed) {
            others.extend(self.recipes.get(self.session, condition)?);
        }
        Ok(Prefixes {
            recipe: self.recipes.get(self.session, missed)?,
            others,
            begun: Vec::from_iter(case.events[..miss.done].iter().map(|&it| it.into())),
            missed: case.events[miss.done],
        })
    }

    /// What a sequence is likely to lack, in the order of its events.
    fn conditions(&self, events: &[EventId]) -> Vec<Precondition> {
        let (app, known) = (self.session.app, &self.session.preconditions);
        let mut conditions = Vec::new();
        for (index, &event) in events.iter().enumerate() {
            let before = events[..index].last();
            let turn = before.and_then(|&before| Precondition::between(app, before, event));
            let live = Some(Precondition::Live(event))
                .filter(|&condition| !known.holds_at_start(condition) || !known.holds(condition));
            for condition in turn.into_iter().chain(live) {
                if !conditions.contains(&condition) {
                    conditions.push(condition);
                }
            }
        }
        conditions
    }

    /// The recipe for a sequence's first event also clears the way there, whichever way is taken.
    fn condition_behind(&self, case: &Case, miss: Miss) -> Precondition {
        let first = Precondition::Live(case.events[0]);
        if miss.done == 0 && !self.session.cannot_be_met(first) {
            first
        } else {
            miss.obstacle.condition
        }
    }

    /// Tries other events in turn, the nearest first, until one removes the obstacle. Says whether
    /// one did.
    fn survey(&mut self, obstacle: Obstacle) -> Result<bool, Halt> {
        let condition = obstacle.condition;
        if !obstacle.depends_on_state() || !self.surveyed.insert((condition, self.is_thorough)) {
            return Ok(false);
        }
        let (app, wanted) = (self.session.app, condition.event());
        let mut candidates: Vec<_> = (app.events())
            .filter(|&event| app.is_preparation(event))
            .collect();
        self.session.rng.shuffle(&mut candidates);
        candidates.sort_by_key(|&event| std::cmp::Reverse(app.closeness(event, wanted)));
        candidates.truncate(if self.is_thorough {
            MOST_SURVEYED
        } else {
            NEAREST
        });
        // One candidate may help the next, or hinder it, so a thorough survey also tries each alone.
        let alone = candidates
            .iter()
            .filter(|_| self.is_thorough)
            .map(|&it| (it, true));
        let turns: Vec<_> = candidates
            .iter()
            .map(|&it| (it, false))
            .chain(alone)
            .collect();
        for (candidate, is_alone) in turns {
            if self.is_thorough && self.spare_steps == 0 {
                break;
            }
            let steps = self.session.steps;
            if is_alone {
                self.session.restart()?;
            }
            let mut changes = Vec::new();
            if !self
                .session
                .preconditions
                .holds(Precondition::Live(candidate))
            {
                changes.extend(
                    self.session
                        .preconditions
                        .cause(Precondition::Live(candidate))
                        .cloned(),
                );
            }
            changes.push(Change::from(candidate));
            self.session.restart_if_due()?;
            repeat(self.session, &changes)?;
            check(self.session, condition)?;
            self.spend_spare_steps(steps);
            if self.session.preconditions.has_ever_held(condition) {
                return Ok(true);
            }
        }
        debug!(
            "none of {} events fulfilled `{}`",
            candidates.len(),
            condition.describe(app)
        );
        // Each look at the event showed its neighbours too.
        let parent = |event| app.model().event(event).parent;
        let neighbours = (app.events()).filter(|&event| parent(event) == parent(wanted));
        self.surveyed
            .extend(neighbours.map(|event| (Precondition::Live(event), self.is_thorough)));
        Ok(false)
    }

    /// Charges the steps since the session had made `before`.
    fn spend_spare_steps(&mut self, before: u64) {
        self.spare_steps = (self.spare_steps).saturating_sub(self.session.steps - before);
    }
}
