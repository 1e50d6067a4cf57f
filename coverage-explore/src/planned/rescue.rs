//! Tries each remaining goal after prefixes that may enable it, before calling it blocked.

use eventcov_model::exploration::BlockCause;
use eventcov_model::{EventId, Kind};

use super::Planned;
use super::goals::State;
use crate::session::{Halt, Miss, Need};

/// The most events that are tried, one by one, in search of what fulfils a need.
const MOST_SURVEYED: usize = 120;
/// A goal gets an extra attempt for each need that turns up, up to this many.
const MOST_NEEDS: usize = 4;
/// How many recipes are tried for getting to a dialog's OK.
const MOST_RANKS: usize = 3;

/// What comes before an attempt at a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefix {
    /// The best recipe for each need, from wherever the application is.
    Here,
    /// The same from the start, with the recipe of this rank.
    Fresh(usize),
    /// Each event of the recipes twice, as undoing twice takes two edits.
    Twice,
    /// The goal's own first event too, as a switch must be off before it can be turned on.
    Rehearsed,
    /// From the start, and only for the need that was last missed. One recipe may undo another.
    Narrow(usize),
}

const PREFIXES: [Prefix; 5] = [
    Prefix::Here,
    Prefix::Fresh(0),
    Prefix::Twice,
    Prefix::Rehearsed,
    Prefix::Fresh(1),
];
/// For a goal whose first event is known to be possible, and has not been reached yet.
const LAST_RESORTS: [Prefix; 4] = [
    Prefix::Narrow(0),
    Prefix::Narrow(1),
    Prefix::Narrow(2),
    Prefix::Narrow(3),
];

impl Prefix {
    fn rank(self) -> usize {
        match self {
            Self::Fresh(rank) | Self::Narrow(rank) => rank,
            Self::Here | Self::Twice | Self::Rehearsed => 0,
        }
    }
}

impl Planned<'_, '_> {
    pub(super) fn rescue(&mut self) -> Result<(), Halt> {
        let mut open: Vec<_> = (0..self.goals.0.len())
            .filter(|&goal| self.goals.is_open(goal))
            .collect();
        // One goal's steps often show how to enable another, so those with no clue come last.
        let beliefs = &self.session.beliefs;
        open.sort_by_cached_key(|&goal| {
            self.needs(goal)
                .iter()
                .any(|&need| !beliefs.has_recipe(need))
        });
        for goal in open {
            if self.goals.is_open(goal) {
                self.attempt(goal)?;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, goal: usize) -> Result<(), Halt> {
        if let Some(miss) = self.blocked_pair_in(goal) {
            self.goals.0[goal].state = State::Blocked(miss);
            return Ok(());
        }
        let mut needs = self.needs(goal);
        let mut furthest: Option<Miss> = None;
        let mut prefixes = &PREFIXES[..];
        while let [prefix, others @ ..] = prefixes {
            let last_missed = furthest
                .map(|miss| miss.obstacle.need)
                .filter(|_| matches!(prefix, Prefix::Narrow(_)));
            self.prepare(
                goal,
                last_missed.as_ref().map_or(&needs, std::slice::from_ref),
                *prefix,
            )?;
            let miss = if self.goals.is_open(goal) {
                self.pursue(goal, 0)?
            } else {
                None
            };
            for &need in &needs {
                if miss.is_none_or(|miss| miss.obstacle.need == need) {
                    self.session
                        .beliefs
                        .rate(need, prefix.rank(), miss.is_none());
                }
            }
            let Some(miss) = miss else {
                return Ok(());
            };
            furthest = furthest
                .filter(|furthest| furthest.done > miss.done)
                .or(Some(miss));
            let need = miss.obstacle.need;
            if !needs.contains(&need) && needs.len() < MOST_NEEDS {
                needs.push(need);
            } else if !self.session.beliefs.has_recipe(need) && self.survey(miss)? {
                prefixes = &PREFIXES;
            } else if self.is_pointless(miss) {
                break;
            } else if Some(prefix) == PREFIXES.last() && furthest.is_some_and(|miss| miss.done == 0)
            {
                prefixes = &LAST_RESORTS;
            } else {
                prefixes = others;
            }
        }
        if let Some(miss) = furthest {
            if miss.done > 0 && self.vary_dialog(goal)? {
                return Ok(());
            }
            let events = &self.goals.0[goal].events;
            if let Some(&[first, second]) = miss
                .done
                .checked_sub(1)
                .and_then(|start| events.get(start..=miss.done))
            {
                self.blocked_pairs.insert([first, second], miss.obstacle);
            }
            self.goals.0[goal].state = State::Blocked(miss);
        }
        Ok(())
    }

    /// What a dialog's OK does depends on its options, so a goal that begins with one is tried after
    /// each of them. Says whether that performed it.
    fn vary_dialog(&mut self, goal: usize) -> Result<bool, Halt> {
        let (subject, first) = (self.session.subject, self.goals.0[goal].events[0]);
        let kind = |event| subject.entry(event).kind;
        if kind(first) != Kind::Termination || !subject.is_deed(first) {
            return Ok(false);
        }
        let options = &subject.model().component(subject.component(first)).events;
        for &option in options
            .iter()
            .filter(|&&option| kind(option) == Kind::SystemInteraction)
        {
            for rank in 0..MOST_RANKS {
                self.session.restart()?;
                let mut events = self.session.beliefs.recipe(Need::Live(first), rank);
                events.push(option);
                self.perform_each(&events)?;
                match self.pursue(goal, 0)? {
                    None => return Ok(true),
                    Some(miss) if miss.done > 0 => break,
                    Some(_) => {}
                }
            }
        }
        Ok(false)
    }

    /// What the goal is known to depend on.
    fn needs(&self, goal: usize) -> Vec<Need> {
        let goal = &self.goals.0[goal];
        let mut needs: Vec<_> = goal.events.iter().map(|&event| Need::Live(event)).collect();
        needs.retain(|&need| !self.session.beliefs.holds_at_start(need));
        if let State::Missed(miss) = goal.state {
            needs.push(miss.obstacle.need);
        }
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    fn blocked_pair_in(&self, goal: usize) -> Option<Miss> {
        let pairs = self.goals.0[goal].events.array_windows().zip(1..);
        pairs
            .filter(|(pair, _)| !self.performed_pairs.contains(*pair))
            .find_map(|(pair, done)| {
                Some(Miss {
                    obstacle: *self.blocked_pairs.get(pair)?,
                    done,
                })
            })
    }

    /// Whether no prefix is left that could help: the need has never held, whatever came before.
    fn is_pointless(&self, miss: Miss) -> bool {
        let (need, beliefs) = (miss.obstacle.need, &self.session.beliefs);
        let is_final = matches!(
            miss.obstacle.cause,
            BlockCause::Unreachable | BlockCause::Never
        );
        is_final || !beliefs.has_ever_held(need)
    }

    fn prepare(&mut self, goal: usize, needs: &[Need], prefix: Prefix) -> Result<(), Halt> {
        let is_fresh = !matches!(prefix, Prefix::Here | Prefix::Twice);
        if is_fresh {
            self.session.restart()?;
        }
        self.restart_if_due()?;
        let mut events = Vec::new();
        if prefix == Prefix::Rehearsed {
            let own = &self.goals.0[goal].events;
            events.extend(self.session.beliefs.recipe(Need::Live(own[0]), 0));
            events.push(own[0]);
        }
        // A recipe may undo another, so both orders get their turn.
        let mut recipes: Vec<_> = needs
            .iter()
            .map(|&need| self.session.beliefs.recipe(need, prefix.rank()))
            .collect();
        if is_fresh {
            recipes.reverse();
        }
        events.extend(
            recipes
                .into_iter()
                .flatten()
                .flat_map(|event| vec![event; 1 + usize::from(prefix == Prefix::Twice)]),
        );
        self.perform_each(&events)
    }

    /// Tries other events in turn until one fulfils the need. Says whether one did.
    fn survey(&mut self, miss: Miss) -> Result<bool, Halt> {
        let need = miss.obstacle.need;
        let is_state = matches!(
            miss.obstacle.cause,
            BlockCause::Disabled
                | BlockCause::Absent
                | BlockCause::OtherWay
                | BlockCause::NoControl
        );
        if !is_state || self.session.beliefs.has_ever_held(need) || !self.surveyed.insert(need) {
            return Ok(false);
        }
        let (subject, wanted) = (self.session.subject, need.event());
        let mut candidates: Vec<_> = subject
            .events()
            .filter(|&event| {
                subject.is_deed(event) && !subject.quits(event) && !subject.is_forbidden(event)
            })
            .collect();
        self.session.rng.shuffle(&mut candidates);
        candidates.sort_by_key(|&event| subject.distance(event, wanted));
        for candidate in candidates.into_iter().take(MOST_SURVEYED) {
            self.restart_if_due()?;
            let mut events = Vec::new();
            if !self.session.beliefs.holds(Need::Live(candidate)) {
                events = self.session.beliefs.recipe(Need::Live(candidate), 0);
            }
            events.push(candidate);
            self.perform_each(&events)?;
            let miss = match need {
                Need::Live(_) => self.session.look_at(wanted)?,
                Need::Crosses(_) | Need::Stays(_) => self.session.pursue(&[wanted], 0)?,
            };
            if self.session.beliefs.has_ever_held(need) {
                return Ok(true);
            }
            if miss.is_some_and(|miss| miss.obstacle.cause == BlockCause::Unreachable) {
                break;
            }
        }
        // Each look at the event showed its neighbours too.
        let neighbours = subject
            .events()
            .filter(|&event| subject.distance(event, wanted) == 0);
        self.surveyed.extend(neighbours.map(Need::Live));
        Ok(false)
    }

    /// Performs those of the events that can be, with whatever leads from each to the next.
    fn perform_each(&mut self, events: &[EventId]) -> Result<(), Halt> {
        for &event in events {
            self.session.pursue(&[event], 0)?;
        }
        self.credit();
        Ok(())
    }
}
