//! Looks for what fulfils a need that has never held.

use super::Planned;
use crate::session::{Deed, Halt, Need, Obstacle};

/// How many of the nearest events are tried while other goals wait.
const NEAREST: usize = 12;
/// How many are tried in all, if the test has the steps to spare.
const MOST_SURVEYED: usize = 120;

impl Planned<'_, '_> {
    /// Tries other events in turn, the nearest first, until one removes the obstacle. Says whether
    /// one did.
    pub(super) fn survey(&mut self, obstacle: Obstacle) -> Result<bool, Halt> {
        let need = obstacle.need;
        if !obstacle.depends_on_state() || !self.surveyed.insert((need, self.is_thorough)) {
            return Ok(false);
        }
        let (subject, wanted) = (self.session.subject, need.event());
        let mut candidates: Vec<_> = (subject.events())
            .filter(|&event| subject.is_preparation(event))
            .collect();
        self.session.rng.shuffle(&mut candidates);
        candidates.sort_by_key(|&event| std::cmp::Reverse(subject.closeness(event, wanted)));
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
            let mut deeds = Vec::new();
            if !self.session.beliefs.holds(Need::Live(candidate)) {
                deeds.extend(self.session.beliefs.cause(Need::Live(candidate)).cloned());
            }
            deeds.push(Deed::from(candidate));
            self.restart_if_due()?;
            self.repeat(&deeds)?;
            self.test(need)?;
            self.spend_spare_steps(steps);
            if self.session.beliefs.has_ever_held(need) {
                return Ok(true);
            }
        }
        // Each look at the event showed its neighbours too.
        let parent = |event| subject.model().event(event).parent;
        let neighbours = (subject.events()).filter(|&event| parent(event) == parent(wanted));
        self.surveyed
            .extend(neighbours.map(|event| (Need::Live(event), self.is_thorough)));
        Ok(false)
    }
}
