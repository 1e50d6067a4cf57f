//! Tries each remaining goal after prefixes that may enable it, before calling it blocked.

use eventcov_model::EventId;

use super::Planned;
use super::goals::State;
use super::prefixes::Ingredients;
use crate::session::{Deed, Halt, Miss, Need};

/// The most of the usual prefixes that an event or a pair gets, however many needs turn up.
const MOST_ATTEMPTS: usize = 10;
/// The same for a longer sequence. There are far more of them, and later attempts seldom succeed.
const MOST_LONGER_ATTEMPTS: usize = 4;

/// A sequence that has been missed.
struct Case {
    events: Vec<EventId>,
    /// What it is known to depend on.
    needs: Vec<Need>,
    /// The miss that came closest.
    best: Miss,
    tried: Vec<Vec<Deed>>,
}

impl Planned<'_, '_> {
    pub(super) fn rescue(&mut self) -> Result<(), Halt> {
        let mut open: Vec<_> = (0..self.goals.0.len())
            .filter(|&goal| self.goals.is_open(goal))
            .collect();
        // One goal's steps often show how to enable another, so those with no clue come last.
        open.sort_by_cached_key(|&goal| {
            let needs = self.needs(&self.goals.0[goal].events);
            (needs.iter()).any(|&need| !self.session.beliefs.has_ever_held(need))
        });
        let mut cases = Vec::new();
        for goal in open {
            cases.extend(self.rescue_goal(goal)?.map(|case| (goal, case)));
        }
        self.is_thorough = true;
        for (goal, mut case) in cases {
            // It may have had no attempt but the first, for want of a clue that has turned up since.
            let is_pair = case.events.len() <= 2;
            if self.goals.is_blocked(goal)
                && (case.tried.is_empty() && self.try_usual(&mut case)?
                    || is_pair && self.try_unusual(&mut case)?)
            {
                self.goals.0[goal].state = State::Performed;
            } else if self.goals.is_blocked(goal) {
                self.goals.0[goal].state = State::Blocked(case.best);
            }
        }
        Ok(())
    }

    /// Performs a goal or calls it blocked. Gives its case if further attempts may be worth it.
    fn rescue_goal(&mut self, goal: usize) -> Result<Option<Case>, Halt> {
        if !self.goals.is_open(goal) {
            return Ok(None);
        }
        let events = self.goals.0[goal].events.clone();
        if let Some(miss) = self.blocked_pair_in(&events) {
            self.goals.0[goal].state = State::Blocked(miss);
            return Ok(None);
        }
        let case = self.attempt(&events)?;
        // It may have been performed on the way to itself.
        let case = case.filter(|_| self.goals.is_open(goal));
        self.goals.0[goal].state =
            (case.as_ref()).map_or(State::Performed, |case| State::Blocked(case.best));
        Ok(case)
    }

    /// Tries a sequence from here, and then after the usual prefixes. Gives its case if all fail.
    fn attempt(&mut self, events: &[EventId]) -> Result<Option<Case>, Halt> {
        let needs = self.needs(events);
        let first = Need::Live(events[0]);
        let dead_end = self.dead_ends.get(&events[0]).copied();
        let miss = match dead_end.filter(|_| self.is_hopeless(first)) {
            Some(miss) => Some(miss),
            None => self.try_here(events, &needs)?,
        };
        let Some(best) = miss else {
            return Ok(None);
        };
        let mut case = Case {
            events: events.to_vec(),
            needs,
            best,
            tried: Vec::new(),
        };
        let spoiler = |miss: Miss| (miss.done > 1).then_some((events[0], miss.obstacle.need));
        if spoiler(best).is_some_and(|spoiler| self.spoilers.contains(&spoiler)) {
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
            self.spoilers.extend(spoiler(case.best));
        }
        Ok(Some(case))
    }

    /// Fulfils what is lacking where the application is, which spares a start.
    fn try_here(&mut self, events: &[EventId], needs: &[Need]) -> Result<Option<Miss>, Halt> {
        let mut remedies = Vec::new();
        for &need in needs {
            let mut remedy = self.recipe(need)?;
            if remedy.is_empty() {
                remedy.extend(self.session.beliefs.cause(need).cloned());
            }
            remedies.push((need, remedy));
        }
        if self.fragile.contains(&events[0]) {
            self.session.restart()?;
        }
        self.restart_if_due()?;
        loop {
            let beliefs = &self.session.beliefs;
            let due = remedies.extract_if(.., |(need, _)| !beliefs.holds(*need));
            let prefix: Vec<_> = due.flat_map(|(_, remedy)| remedy).collect();
            self.repeat(&prefix)?;
            let miss = self.pursue(events, 0)?;
            // What a closed menu holds may have changed unseen.
            let is_left = |miss: Miss| {
                let need = miss.obstacle.need;
                let mut left = remedies.iter().filter(|(_, remedy)| !remedy.is_empty());
                left.any(|(other, _)| *other == need) && !self.session.beliefs.holds(need)
            };
            if !miss.is_some_and(is_left) {
                return Ok(miss);
            }
        }
    }

    /// Arranges the recipes in turn, around whichever need was missed last. Says whether that worked.
    fn try_usual(&mut self, case: &mut Case) -> Result<bool, Halt> {
        let mut miss = case.best;
        let is_longer = case.events.len() > 2;
        let most = if is_longer {
            MOST_LONGER_ATTEMPTS
        } else {
            MOST_ATTEMPTS
        };
        while case.tried.len() < most {
            let need = self.need_behind(case, miss);
            let is_new = !self.session.beliefs.has_ever_held(need);
            if self.is_hopeless(need) && !(is_new && self.survey(miss.obstacle)?) {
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
            prefixes.extend(self.ingredients(case, miss)?.usual());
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
        if !miss.obstacle.depends_on_state() || self.is_hopeless(self.need_behind(case, miss)) {
            return Ok(false);
        }
        let ingredients = self.ingredients(case, miss)?;
        let mut prefixes = ingredients.with_options(self.session);
        if self.goals.0[0].events.len() <= 2 {
            prefixes.extend(ingredients.with_chance(self.session));
            prefixes.extend(ingredients.with_settings(self.session));
            prefixes.extend(ingredients.with_visits(self.session));
        }
        for prefix in prefixes {
            let steps = self.session.steps;
            if self.spare_steps == 0 {
                break;
            }
            if !case.tried.contains(&prefix) && self.try_after(prefix, case)?.is_none() {
                return Ok(true);
            }
            self.spend_spare_steps(steps);
        }
        Ok(false)
    }

    fn try_after(&mut self, prefix: Vec<Deed>, case: &mut Case) -> Result<Option<Miss>, Halt> {
        self.session.restart()?;
        self.repeat(&prefix)?;
        let mut miss = self.pursue(&case.events, 0)?;
        // The prefix may have put the first event out of reach.
        let at_first = miss.filter(|miss| miss.done == 0 && !prefix.is_empty());
        if let Some(cause) =
            at_first.and_then(|miss| self.session.beliefs.cause(miss.obstacle.need))
        {
            self.session.repeat(&cause.clone())?;
            miss = self.pursue(&case.events, 0)?;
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
        if !self.performed_pairs.contains(&pair)
            && !self.blocked_pairs.contains_key(&pair)
            && let Some(mut case) = self.attempt(&pair)?
            && (self.session.subject.is_in_root(pair[0]) || !self.try_unusual(&mut case)?)
            && case.best.done > 0
        {
            self.blocked_pairs.insert(pair, case.best);
        }
        Ok(self.blocked_pair_in(&pair))
    }

    fn blocked_pair_in(&self, events: &[EventId]) -> Option<Miss> {
        let pairs = events.array_windows().enumerate();
        pairs
            .filter(|(_, pair)| !self.performed_pairs.contains(*pair))
            .find_map(|(start, pair)| {
                let miss = self.blocked_pairs.get(pair)?;
                let done = start + miss.done;
                Some(Miss { done, ..*miss })
            })
    }

    fn ingredients(&mut self, case: &mut Case, miss: Miss) -> Result<Ingredients, Halt> {
        let missed = self.need_behind(case, miss);
        if !case.needs.contains(&missed) {
            case.needs.push(missed);
        }
        let mut others = Vec::new();
        for &need in case.needs.iter().filter(|&&need| need != missed) {
            others.extend(self.recipe(need)?);
        }
        Ok(Ingredients {
            remedy: self.recipe(missed)?,
            others,
            begun: Vec::from_iter(case.events[..miss.done].iter().map(|&it| it.into())),
            missed: case.events[miss.done],
        })
    }

    /// What a sequence is likely to lack, in the order of its events.
    fn needs(&self, events: &[EventId]) -> Vec<Need> {
        let (subject, beliefs) = (self.session.subject, &self.session.beliefs);
        let mut needs = Vec::new();
        for (index, &event) in events.iter().enumerate() {
            let before = events[..index].last();
            let turn = before.and_then(|&before| Need::between(subject, before, event));
            let live = Some(Need::Live(event))
                .filter(|&need| !beliefs.holds_at_start(need) || !beliefs.holds(need));
            for need in turn.into_iter().chain(live) {
                if !needs.contains(&need) {
                    needs.push(need);
                }
            }
        }
        needs
    }

    /// The recipe for a sequence's first event also clears the way there, whichever way is taken.
    fn need_behind(&self, case: &Case, miss: Miss) -> Need {
        let first = Need::Live(case.events[0]);
        if miss.done == 0 && !self.is_hopeless(first) {
            first
        } else {
            miss.obstacle.need
        }
    }
}
