//! Shortens the way to a failure for as long as it fails the same.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use eventcov_model::exploration::FailureKind;
use rustc_hash::FxHashSet;

use super::{Replay, identity, replay};
use crate::action::Action;
use crate::protocol::{Fault, Purpose};
use crate::remote::Remote;
use crate::subject::Subject;

/// A limit that does not depend on the clock, so that a seed always gives the same result.
const MOST_REPLAYS: usize = 1000;
/// Replays that hang, or that wait as long for a deadlock to be noticed, are limited apart.
const MOST_HANGS: usize = 12;
/// A replay that hangs costs all of its patience. The result is confirmed with the full amount.
const PATIENCE_WITH_HANGS: Duration = Duration::from_secs(2);
const SLOW_REPLAY: Duration = Duration::from_secs(9);
/// Sequences up to this long are worth the searches that take quadratic time.
const SHORT: usize = 12;
/// And those up to this long, a search of all their subsequences.
const TINY: usize = 8;

struct Shrinker<'a> {
    remote: Remote<'a>,
    id: String,
    best: Replay,
    tried: FxHashSet<Vec<Action>>,
    hangs: usize,
}

/// The fewest actions found that fail as these did; these themselves if they do not fail again.
pub(super) fn shrink(
    subject: &Subject,
    fault: &Fault,
    actions: &[Action],
    spares: &[Action],
) -> io::Result<Vec<Action>> {
    let mut patience = subject.settings.hang_time;
    if fault.kind == FailureKind::Hang {
        patience = patience.min(PATIENCE_WITH_HANGS);
    }
    let mut shrinker = Shrinker {
        remote: Remote::new(subject, patience),
        id: identity(fault, actions.last()),
        best: Replay::default(),
        tried: FxHashSet::default(),
        hangs: 0,
    };
    // A test is easier to read without hurry, and few failures depend on it.
    if !shrinker.find_ending(&unhurried(actions))? && !shrinker.find_ending(actions)? {
        return Ok(actions.to_vec());
    }
    while shrinker.drop_runs()? || shrinker.drop_scattered()? || shrinker.substitute(spares)? {}
    Ok(shrinker.best.actions)
}

fn unhurried(actions: &[Action]) -> Vec<Action> {
    actions.iter().map(|it| it.with_hurry(false)).collect()
}

impl Shrinker<'_> {
    /// Looks for an ending of the actions that fails, since the cause usually lies in the last few.
    fn find_ending(&mut self, actions: &[Action]) -> io::Result<bool> {
        let doublings = std::iter::successors(Some(1), |length| Some(length * 2));
        let shorter = doublings.take_while(|&length| length < actions.len());
        for length in shorter.chain([actions.len()]) {
            if self.try_out(actions[actions.len() - length..].to_vec())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Keeps the candidate if it fails in the same way.
    fn try_out(&mut self, candidate: Vec<Action>) -> io::Result<bool> {
        if self.tried.len() >= MOST_REPLAYS
            || self.hangs >= MOST_HANGS
            || self.tried.contains(&candidate)
        {
            return Ok(false);
        }
        let began = Instant::now();
        let replay = replay(&mut self.remote, Purpose::Rehearsal, &candidate)?;
        self.tried.insert(candidate);
        let Some(fault) = &replay.fault else {
            return Ok(false);
        };
        self.hangs += usize::from(fault.kind == FailureKind::Hang || began.elapsed() > SLOW_REPLAY);
        let is_same = identity(fault, replay.actions.last()) == self.id;
        if is_same {
            self.best = replay;
        }
        Ok(is_same)
    }

    fn try_replacing(&mut self, range: Range<usize>, spare: Option<&Action>) -> io::Result<bool> {
        let mut candidate = self.best.actions.clone();
        candidate.splice(range, spare.cloned());
        self.try_out(candidate)
    }

    /// Leaves out runs of actions, long ones first.
    fn drop_runs(&mut self) -> io::Result<bool> {
        let before = self.best.actions.len();
        let mut size = if before <= SHORT {
            before.saturating_sub(1)
        } else {
            before.div_ceil(2)
        };
        while size > 0 {
            let mut start = 0;
            while start + size <= self.best.actions.len() {
                if !self.try_replacing(start..start + size, None)? {
                    // A menu and its choice, or a dialog from opening to closing, may begin anywhere.
                    start += if self.best.actions.len() <= SHORT {
                        1
                    } else {
                        size
                    };
                }
            }
            let halves = size > 4 && self.best.actions.len() > SHORT;
            size = if halves { size / 2 } else { size - 1 };
        }
        Ok(self.best.actions.len() < before)
    }

    /// Leaves out actions that lie apart and only cancel out together, the fewest first.
    fn drop_scattered(&mut self) -> io::Result<bool> {
        let length = self.best.actions.len();
        if !(1..=SHORT).contains(&length) {
            return Ok(false);
        }
        let keeps_last = |dropped: u32| dropped >> (length - 1) == 0;
        let mut sets: Vec<u32> = (1..1 << length)
            .filter(|&set: &u32| set.count_ones() == 2 || length <= TINY && keeps_last(set))
            .collect();
        sets.sort_by_key(|set| set.count_ones());
        for dropped in sets {
            let kept = (0..length).filter(|index| dropped >> index & 1 == 0);
            let candidate = kept.map(|index| self.best.actions[index].clone()).collect();
            if self.try_out(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts one action in place of two or three, such as a shortcut for a menu and its choice.
    fn substitute(&mut self, spares: &[Action]) -> io::Result<bool> {
        let length = self.best.actions.len();
        for size in [2, 3].into_iter().filter(|_| length <= SHORT) {
            // The last action stays: it is what fails.
            for start in 0..length.saturating_sub(size) {
                let screen = self.best.screens[start].clone();
                let is_possible = |spare: &&Action| {
                    let control = spare.control.as_ref();
                    control.is_none_or(|control| {
                        screen
                            .iter()
                            .any(|seen| seen.enabled && seen.control == *control)
                    })
                };
                for spare in spares.iter().filter(is_possible) {
                    if self.try_replacing(start..start + size, Some(spare))? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }
}
