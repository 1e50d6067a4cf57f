//! Counts the application row, whose sequences enter dialogs and return from them.
//!
//! Counting over stacks of dialogs would explode. Instead each event has a summary per length: how
//! many sequences from it never close its dialog, and how many end by closing it. An opener joins
//! the summaries of its dialog with those of what it resumes.

use num_bigint::BigUint;

use super::totals::{Summand, Targets};
use crate::flow::{Relation, SetId};
use crate::{EventId, Flow};

/// The sequences of one length that begin at an event, and never go on past the end of its dialog.
#[derive(Clone, Default)]
struct Summary {
    all: BigUint,
    /// Those that end with a termination of that dialog, by the events that it must not return to.
    closing: Vec<(SetId, BigUint)>,
}

impl Summary {
    fn closing_mut(&mut self, barred: SetId) -> &mut BigUint {
        let index = self
            .closing
            .binary_search_by_key(&barred, |(set, _)| *set)
            .unwrap_or_else(|index| {
                self.closing.insert(index, (barred, BigUint::ZERO));
                index
            });
        &mut self.closing[index].1
    }

    fn add_times(&mut self, other: &Self, times: &BigUint) {
        self.all += &other.all * times;
        for (barred, count) in &other.closing {
            *self.closing_mut(*barred) += count * times;
        }
    }

    fn subtract(&mut self, part: &Self) {
        self.all -= &part.all;
        for (barred, count) in &part.closing {
            *self.closing_mut(*barred) -= count;
        }
    }
}

impl Summand for Summary {
    fn add(&mut self, other: &Self) {
        self.all += &other.all;
        for (barred, count) in &other.closing {
            *self.closing_mut(*barred) += count;
        }
    }
}

/// Values per event, and their sums per set, for one length.
struct Level<T> {
    events: Vec<T>,
    sets: Vec<T>,
}

impl<T: Summand> Level<T> {
    fn new(targets: &Targets, events: Vec<T>) -> Self {
        Self {
            sets: targets.sums(&events),
            events,
        }
    }

    /// The values of the events that are in both sets.
    fn common<'a>(
        &'a self,
        relation: &'a Relation,
        set: SetId,
        barred: SetId,
    ) -> impl Iterator<Item = &'a T> {
        let barred = (barred != SetId::EMPTY).then(|| relation.sets.members(barred));
        barred
            .into_iter()
            .flatten()
            .filter(move |&event| relation.sets.contains(set, event))
            .map(|event| &self.events[event.index()])
    }
}

/// The number of sequences at each length from 1.
pub(super) fn count_application(flow: &Flow, targets: &Targets, length: usize) -> Vec<BigUint> {
    let relation = targets.relation;
    let mut summaries: Vec<Level<Summary>> = Vec::new();
    // Per length, every sequence from each event: it may go on to any opener of its dialog.
    let mut free: Vec<Level<BigUint>> = Vec::new();
    for _ in 0..length {
        let next = flow
            .model()
            .events()
            .map(|event| summarise(relation, event, &summaries))
            .collect();
        summaries.push(Level::new(targets, next));

        let count = |event: EventId| {
            let returns = relation.open_returns(event);
            let mut count = summaries[free.len()].events[event.index()].all.clone();
            for (inside, outside) in summaries.iter().zip(free.iter().rev()) {
                for (barred, closings) in &inside.events[event.index()].closing {
                    count += closings
                        * (&outside.sets[returns.index()]
                            - outside.common(relation, returns, *barred).sum::<BigUint>());
                }
            }
            count
        };
        free.push(Level::new(
            targets,
            flow.model().events().map(count).collect(),
        ));
    }
    free.iter().map(|level| level.events.iter().sum()).collect()
}

/// An event's summary at the length after those of `shorter`.
fn summarise(relation: &Relation, event: EventId, shorter: &[Level<Summary>]) -> Summary {
    let exits = relation.exits(event);
    let Some((previous, earlier)) = shorter.split_last() else {
        let closing = exits.closes.then(|| (exits.barred, BigUint::from(1_u8)));
        return Summary {
            all: u8::from(relation.counts(event)).into(),
            closing: closing.into_iter().collect(),
        };
    };
    let mut summary = previous.sets[exits.stays.index()].clone();
    let entered = &previous.sets[exits.enters.index()];
    let Some(resumes) = exits.resumes else {
        // A dialog that replaces this one closes in its stead.
        summary.add(entered);
        return summary;
    };
    summary.all += &entered.all;
    for (inside, outside) in earlier.iter().zip(earlier.iter().rev()) {
        for (barred, closings) in &inside.sets[exits.enters.index()].closing {
            let mut resumed = outside.sets[resumes.index()].clone();
            outside
                .common(relation, resumes, *barred)
                .for_each(|part| resumed.subtract(part));
            summary.add_times(&resumed, closings);
        }
    }
    summary
}
