//! Stepping through a model, one event at a time, with a stack of dialogs.

use super::relation::{Crossing, Relation};
use super::sets::SetId;
use crate::{ComponentId, EventId};

/// Where a sequence has got to: its last event, and the dialogs that are open.
///
/// Equal positions have the same continuations. A position belongs to the [`Flow`](crate::Flow)
/// that made it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    last: Option<EventId>,
    /// Per dialog that the sequence opened, what may follow once it has closed.
    stack: Vec<SetId>,
    /// The component beneath those dialogs, as the sequence first saw it. Its opener is unknown.
    floor: ComponentId,
}

impl Position {
    pub(crate) fn start(relation: &Relation) -> Self {
        Self {
            last: None,
            stack: Vec::new(),
            floor: relation.root,
        }
    }

    /// The position after a sequence's first event.
    pub(crate) fn after(relation: &Relation, event: EventId) -> Self {
        Self {
            last: Some(event),
            stack: Vec::new(),
            floor: relation.exits(event).component,
        }
    }

    /// Begins a new sequence at `event`, and keeps the stack's memory.
    pub(crate) fn restart(&mut self, relation: &Relation, event: EventId) {
        self.stack.clear();
        (self.last, self.floor) = (Some(event), relation.exits(event).component);
    }

    /// The last event. There is none at the start of the application.
    pub fn last(&self) -> Option<EventId> {
        self.last
    }

    /// How many of the dialogs that the sequence opened are open at its last event.
    pub(crate) fn depth(&self) -> usize {
        self.stack.len()
    }

    fn resumed(&self, relation: &Relation) -> SetId {
        self.stack
            .last()
            .copied()
            .unwrap_or_else(|| relation.returns[self.floor.index()])
    }

    pub(crate) fn choices<'a>(
        &self,
        relation: &'a Relation,
    ) -> impl Iterator<Item = EventId> + use<'a> {
        let start = self
            .last
            .is_none()
            .then(|| relation.sets.members(relation.start()));
        let resumed = self.resumed(relation);
        let later = self.last.map(|last| relation.followers(last, resumed));
        start
            .into_iter()
            .flatten()
            .chain(later.into_iter().flatten())
    }

    /// Moves on to `event` if it may come next, and otherwise changes nothing.
    #[inline]
    pub(crate) fn advance(&mut self, relation: &Relation, event: EventId) -> Option<Crossing> {
        let crossing = match self.last {
            Some(last) => relation.crossing_into(last, event, || self.resumed(relation))?,
            None => relation
                .sets
                .contains(relation.start(), event)
                .then_some(Crossing::Stay)?,
        };
        match crossing {
            Crossing::Enter => self
                .stack
                .extend(self.last.and_then(|opener| relation.exits(opener).resumes)),
            Crossing::Return if self.stack.pop().is_none() => {
                self.floor = relation.exits(event).component
            }
            _ => {}
        }
        self.last = Some(event);
        Some(crossing)
    }
}
