//! Listing sequences, lazily.

use rustc_hash::FxHashSet;

use super::position::Position;
use super::relation::Relation;
use crate::EventId;

/// How many steps within stacked dialogs a listing may take, and how many more for each sequence
/// that it finds. Every stack is a dead end of its own, and there may be exponentially many.
const WORK_BUDGET: usize = 200_000;
const WORK_BUDGET_PER_SEQUENCE: usize = 1_000;

/// The sequences of one length, depth first.
pub(super) struct Sequences<'a> {
    relation: &'a Relation,
    length: usize,
    prefix: Vec<EventId>,
    /// Per event of the prefix the position after it, and the followers that are still to try.
    levels: Vec<(Position, Box<dyn Iterator<Item = EventId> + 'a>)>,
    firsts: Box<dyn Iterator<Item = EventId> + 'a>,
    /// Positions from which no sequence of so many more events goes on. Without these, a model
    /// full of dead ends could take exponentially long to yield nothing.
    dead_ends: FxHashSet<(Position, usize)>,
    /// How many of the levels have led to a sequence.
    fruitful: usize,
    work_left: usize,
}

impl<'a> Sequences<'a> {
    pub(super) fn new(
        relation: &'a Relation,
        length: usize,
        firsts: impl Iterator<Item = EventId> + 'a,
    ) -> Self {
        Self {
            relation,
            length,
            prefix: Vec::new(),
            levels: Vec::new(),
            firsts: Box::new(firsts),
            dead_ends: Default::default(),
            fruitful: 0,
            work_left: WORK_BUDGET,
        }
    }
}

impl Iterator for Sequences<'_> {
    type Item = Vec<EventId>;

    fn next(&mut self) -> Option<Vec<EventId>> {
        loop {
            let remaining = self.length.checked_sub(self.prefix.len() + 1)?;
            let event = match self.levels.last_mut() {
                Some((_, choices)) => choices.next(),
                None => Some(self.firsts.next()?),
            };
            let Some(event) = event else {
                let (position, _) = self.levels.pop()?;
                self.prefix.pop();
                if self.fruitful <= self.levels.len() {
                    self.dead_ends.insert((position, remaining + 1));
                }
                self.fruitful = self.fruitful.min(self.levels.len());
                continue;
            };
            if remaining == 0 {
                self.fruitful = self.levels.len();
                self.work_left = WORK_BUDGET.min(self.work_left + WORK_BUDGET_PER_SEQUENCE);
                return Some([self.prefix.as_slice(), &[event]].concat());
            }
            let position = match self.levels.last() {
                Some((before, _)) => {
                    let mut position = before.clone();
                    position.advance(self.relation, event);
                    position
                }
                None => Position::after(self.relation, event),
            };
            self.work_left = (self.work_left).checked_sub(usize::from(position.depth() > 1))?;
            let key = (position, remaining);
            if !self.dead_ends.contains(&key) {
                let choices = Box::new(key.0.choices(self.relation));
                self.levels.push((key.0, choices));
                self.prefix.push(event);
            }
        }
    }
}
