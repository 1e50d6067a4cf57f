//! What was last seen of each need, and what came before it when it held.

use eventcov_model::EventId;
use rustc_hash::FxHashMap;

use super::obstacle::Need;
use crate::action::Action;

/// An event that may change what is possible later.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Deed {
    pub(crate) event: EventId,
    /// The gesture that performed it, where the row that it chose or the text that it typed matters.
    pub(crate) action: Option<Action>,
}

impl From<EventId> for Deed {
    fn from(event: EventId) -> Self {
        Self {
            event,
            action: None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Beliefs(FxHashMap<Need, Belief>);

struct Belief {
    holds: bool,
    /// The sighting that came soonest after a start, as the number of deeds before it and its result.
    earliest: (usize, bool),
    /// The number of deeds before it was last seen not to hold.
    failed_at: usize,
    witness: Option<Witness>,
    /// The deeds that were alone between a sighting where it did not hold and one where it did, and
    /// how often.
    causes: Vec<(Deed, u32)>,
}

/// A run after which a need held.
struct Witness {
    deeds: Vec<Deed>,
    /// How many of the last deeds may have brought it about. The fewer, the more the run tells.
    suspects: usize,
}

impl Beliefs {
    /// Whatever has not been seen yet is hoped to hold.
    pub(crate) fn holds(&self, need: Need) -> bool {
        self.0.get(&need).is_none_or(|belief| belief.holds)
    }

    pub(crate) fn holds_at_start(&self, need: Need) -> bool {
        self.0.get(&need).is_none_or(|belief| belief.earliest.1)
    }

    pub(crate) fn has_ever_held(&self, need: Need) -> bool {
        self.witness(need).is_some()
    }

    /// The deeds of a run after which the need held.
    pub(crate) fn witness(&self, need: Need) -> Option<&[Deed]> {
        Some(&self.0.get(&need)?.witness.as_ref()?.deeds)
    }

    /// The deed that has most often been seen to fulfil the need by itself.
    pub(crate) fn cause(&self, need: Need) -> Option<&Deed> {
        self.0.get(&need)?.cause()
    }

    /// The causes of all needs: the deeds that are known to change something.
    pub(crate) fn causes(&self) -> Vec<Deed> {
        let beliefs = self.0.values();
        let mut causes: Vec<_> = beliefs.filter_map(|it| it.cause().cloned()).collect();
        causes.sort_by_key(|deed| deed.event);
        causes.dedup_by_key(|deed| deed.event);
        causes
    }

    pub(super) fn restart(&mut self) {
        for belief in self.0.values_mut() {
            (belief.holds, belief.failed_at) = (belief.earliest.1, 0);
        }
    }

    /// Takes in a sighting, after these deeds since the start.
    pub(super) fn see(&mut self, need: Need, holds: bool, deeds: &[Deed]) {
        let belief = self.0.entry(need).or_insert_with(|| Belief {
            holds,
            earliest: (deeds.len(), holds),
            failed_at: 0,
            witness: None,
            causes: Vec::new(),
        });
        if deeds.len() < belief.earliest.0 {
            belief.earliest = (deeds.len(), holds);
        }
        if holds {
            belief.learn(deeds);
        } else {
            belief.failed_at = deeds.len();
        }
        belief.holds = holds;
    }
}

impl Belief {
    fn cause(&self) -> Option<&Deed> {
        Some(&self.causes.iter().max_by_key(|(_, times)| times)?.0)
    }

    fn learn(&mut self, deeds: &[Deed]) {
        let suspects = deeds.len().saturating_sub(self.failed_at);
        if let Some(last) = deeds.last().filter(|_| !self.holds && suspects == 1) {
            match self
                .causes
                .iter_mut()
                .find(|(it, _)| it.event == last.event)
            {
                Some((_, times)) => *times += 1,
                None => self.causes.push((last.clone(), 1)),
            }
        }
        let is_better = |old: &Witness| (suspects, deeds.len()) < (old.suspects, old.deeds.len());
        if self.witness.as_ref().is_none_or(is_better) {
            let deeds = deeds.to_vec();
            self.witness = Some(Witness { deeds, suspects });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_witness_is_the_run_that_leaves_the_fewest_suspects() {
        let [typing, bold, undo, redo] = [0, 1, 2, 3].map(EventId::from_index);
        let need = Need::Live(redo);
        let mut beliefs = Beliefs::default();
        beliefs.see(need, false, &[]);
        assert!(!beliefs.has_ever_held(need));

        let unwatched = [typing, undo].map(Deed::from);
        beliefs.see(need, true, &unwatched);
        assert_eq!(beliefs.witness(need), Some(&unwatched[..]));
        assert_eq!(beliefs.cause(need), None);

        beliefs.restart();
        assert!(!beliefs.holds(need));
        let watched = [bold, typing, undo].map(Deed::from);
        beliefs.see(need, false, &watched[..2]);
        beliefs.see(need, true, &watched);
        assert_eq!(beliefs.witness(need), Some(&watched[..]));
        assert_eq!(beliefs.causes(), [undo.into()]);
    }
}
