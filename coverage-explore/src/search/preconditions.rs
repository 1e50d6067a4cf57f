//! What was last seen of each precondition, and what came before it when it held.

use eventcov_model::EventId;
use rustc_hash::FxHashMap;

use super::obstacle::Precondition;
use crate::input::Action;

/// An event that may change what is possible later.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Change {
    pub(crate) event: EventId,
    /// The gesture that performed it, where the row that it chose or the text that it typed matters.
    pub(crate) action: Option<Action>,
}

impl From<EventId> for Change {
    fn from(event: EventId) -> Self {
        Self {
            event,
            action: None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Preconditions(FxHashMap<Precondition, Knowledge>);

struct Knowledge {
    holds: bool,
    /// The observation that came soonest after a start, as the number of changes before it and its result.
    earliest: (usize, bool),
    /// The number of changes before it was last seen not to hold.
    failed_at: usize,
    enabling_run: Option<EnablingRun>,
    /// The changes that were alone between an observation where it did not hold and one where it did, and
    /// how often.
    causes: Vec<(Change, u32)>,
}

/// A run after which a precondition held.
struct EnablingRun {
    changes: Vec<Change>,
    /// How many of the last changes may have brought it about. The fewer, the more the run tells.
    suspects: usize,
}

impl Preconditions {
    /// Whatever has not been seen yet is hoped to hold.
    pub(crate) fn holds(&self, condition: Precondition) -> bool {
        self.0.get(&condition).is_none_or(|known| known.holds)
    }

    pub(crate) fn holds_at_start(&self, condition: Precondition) -> bool {
        self.0.get(&condition).is_none_or(|known| known.earliest.1)
    }

    pub(crate) fn has_ever_held(&self, condition: Precondition) -> bool {
        self.enabling_run(condition).is_some()
    }

    /// The changes of a run after which the precondition held.
    pub(crate) fn enabling_run(&self, condition: Precondition) -> Option<&[Change]> {
        Some(&self.0.get(&condition)?.enabling_run.as_ref()?.changes)
    }

    pub(crate) fn forget_enabling_run(&mut self, condition: Precondition) {
        (self.0.entry(condition)).and_modify(|known| known.enabling_run = None);
    }

    /// The change that has most often been seen to fulfil the precondition by itself.
    pub(crate) fn cause(&self, condition: Precondition) -> Option<&Change> {
        self.0.get(&condition)?.cause()
    }

    /// The causes of all preconditions: the changes that are known to change something.
    pub(crate) fn causes(&self) -> Vec<Change> {
        let preconditions = self.0.values();
        let mut causes: Vec<_> = preconditions.filter_map(|it| it.cause().cloned()).collect();
        causes.sort_by_key(|change| change.event);
        causes.dedup_by_key(|change| change.event);
        causes
    }

    pub(super) fn restart(&mut self) {
        for known in self.0.values_mut() {
            (known.holds, known.failed_at) = (known.earliest.1, 0);
        }
    }

    /// Takes in an observation, after these changes since the start.
    pub(super) fn see(&mut self, condition: Precondition, holds: bool, changes: &[Change]) {
        let known = self.0.entry(condition).or_insert_with(|| Knowledge {
            holds,
            earliest: (changes.len(), holds),
            failed_at: 0,
            enabling_run: None,
            causes: Vec::new(),
        });
        if changes.len() < known.earliest.0 {
            known.earliest = (changes.len(), holds);
        }
        if holds {
            known.learn(changes);
        } else {
            known.failed_at = changes.len();
        }
        known.holds = holds;
    }
}

impl Knowledge {
    fn cause(&self) -> Option<&Change> {
        Some(&self.causes.iter().max_by_key(|(_, times)| times)?.0)
    }

    fn learn(&mut self, changes: &[Change]) {
        let suspects = changes.len().saturating_sub(self.failed_at);
        if let Some(last) = changes.last().filter(|_| !self.holds && suspects == 1) {
            match self
                .causes
                .iter_mut()
                .find(|(it, _)| it.event == last.event)
            {
                Some((_, times)) => *times += 1,
                None => self.causes.push((last.clone(), 1)),
            }
        }
        let is_better =
            |old: &EnablingRun| (suspects, changes.len()) < (old.suspects, old.changes.len());
        if self.enabling_run.as_ref().is_none_or(is_better) {
            let changes = changes.to_vec();
            self.enabling_run = Some(EnablingRun { changes, suspects });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_enabling_run_is_the_run_that_leaves_the_fewest_suspects() {
        let [typing, bold, undo, redo] = [0, 1, 2, 3].map(EventId::from_index);
        let condition = Precondition::Live(redo);
        let mut preconditions = Preconditions::default();
        preconditions.see(condition, false, &[]);
        assert!(!preconditions.has_ever_held(condition));

        let unwatched = [typing, undo].map(Change::from);
        preconditions.see(condition, true, &unwatched);
        assert_eq!(preconditions.enabling_run(condition), Some(&unwatched[..]));
        assert_eq!(preconditions.cause(condition), None);

        preconditions.restart();
        assert!(!preconditions.holds(condition));
        let watched = [bold, typing, undo].map(Change::from);
        preconditions.see(condition, false, &watched[..2]);
        preconditions.see(condition, true, &watched);
        assert_eq!(preconditions.enabling_run(condition), Some(&watched[..]));
        assert_eq!(preconditions.causes(), [undo.into()]);
    }
}
