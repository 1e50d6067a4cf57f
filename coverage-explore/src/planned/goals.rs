//! The sequences that one test is to perform.

use std::ops::Range;

use eventcov_model::EventId;

use crate::session::Miss;

pub(super) struct Goals(pub(super) Vec<Goal>);

pub(super) struct Goal {
    pub(super) events: Vec<EventId>,
    pub(super) state: State,
}

#[derive(Clone, Copy)]
pub(super) enum State {
    Untried,
    /// It was missed, and is to be tried after other prefixes.
    Missed,
    Blocked(Miss),
    Performed,
}

impl Goals {
    pub(super) fn new(mut sequences: Vec<Vec<EventId>>) -> Self {
        sequences.sort_unstable();
        Self(
            sequences
                .into_iter()
                .map(|events| Goal {
                    events,
                    state: State::Untried,
                })
                .collect(),
        )
    }

    /// Marks the goals that some events end with.
    pub(super) fn credit(&mut self, events: &[EventId]) {
        for start in 0..events.len() {
            if let Ok(index) = self
                .0
                .binary_search_by(|goal| goal.events[..].cmp(&events[start..]))
            {
                self.0[index].state = State::Performed;
            }
        }
    }

    /// The indices of the untried goals that begin with these events.
    pub(super) fn untried(&self, prefix: &[EventId]) -> impl Iterator<Item = usize> + use<'_> {
        self.beginning(prefix)
            .filter(|&index| matches!(self.0[index].state, State::Untried))
    }

    /// Whether the goal is still to be performed or given up.
    pub(super) fn is_open(&self, index: usize) -> bool {
        matches!(self.0[index].state, State::Untried | State::Missed)
    }

    pub(super) fn is_blocked(&self, index: usize) -> bool {
        matches!(self.0[index].state, State::Blocked(_))
    }

    fn beginning(&self, prefix: &[EventId]) -> Range<usize> {
        let start = self.0.partition_point(|goal| goal.events[..] < *prefix);
        start..start + self.0[start..].partition_point(|goal| goal.events.starts_with(prefix))
    }
}
