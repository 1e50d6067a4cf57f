//! The sequences that one test is to perform.

use std::ops::Range;

use eventcov_model::EventId;
use rustc_hash::FxHashSet;

use crate::search::pursuit::{self, Miss};
use crate::search::{Halt, Session};

pub(super) struct Goals {
    pub(super) list: Vec<Goal>,
    pub(super) performed_pairs: FxHashSet<[EventId; 2]>,
}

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
        let state = State::Untried;
        Self {
            list: Vec::from_iter(sequences.into_iter().map(|events| Goal { events, state })),
            performed_pairs: FxHashSet::default(),
        }
    }

    /// Takes in what the session has performed, whether it was aimed at or not.
    pub(super) fn credit(&mut self, session: &mut Session<'_>) {
        for events in session.performed.drain(..) {
            self.performed_pairs.extend(events.last_chunk());
            for ending in (0..events.len()).map(|start| &events[start..]) {
                if let Ok(index) = self
                    .list
                    .binary_search_by(|goal| goal.events[..].cmp(ending))
                {
                    self.list[index].state = State::Performed;
                }
            }
        }
    }

    /// Pursues a sequence, and says what stood in its way.
    pub(super) fn pursue(
        &mut self,
        session: &mut Session<'_>,
        events: &[EventId],
        done: usize,
    ) -> Result<Option<Miss>, Halt> {
        let miss = pursuit::pursue(session, events, done)?;
        self.credit(session);
        if let Some(Miss { obstacle, .. }) = miss {
            let app = session.app;
            tracing::debug!("missed {}: {}", app.spell(events), obstacle.describe(app));
        }
        Ok(miss)
    }

    /// The indices of the untried goals that begin with these events.
    pub(super) fn untried(&self, prefix: &[EventId]) -> impl Iterator<Item = usize> + use<'_> {
        self.beginning(prefix)
            .filter(|&index| matches!(self.list[index].state, State::Untried))
    }

    /// Whether the goal is still to be performed or given up.
    pub(super) fn is_open(&self, index: usize) -> bool {
        matches!(self.list[index].state, State::Untried | State::Missed)
    }

    pub(super) fn is_blocked(&self, index: usize) -> bool {
        matches!(self.list[index].state, State::Blocked(_))
    }

    fn beginning(&self, prefix: &[EventId]) -> Range<usize> {
        let start = self.list.partition_point(|goal| goal.events[..] < *prefix);
        start..start + self.list[start..].partition_point(|goal| goal.events.starts_with(prefix))
    }
}
