//! Finds where any sequence was recorded.
//!
//! All recordings lie end to end in one array, and its positions are sorted by the sequence that
//! begins at each: a suffix array, cut off at the length that is counted. The occurrences of a
//! sequence are then neighbours. Unlike a set of sequences, it takes the same few bytes per
//! recorded event at every length.

use std::ops::Range;

use crate::{Crossing, EventId, Flow, Origins, Position, Recording};

/// How many positions are fetched from memory at once.
const BATCH: usize = 128;

/// One recorded event.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) event: EventId,
    /// The length of the longest sequence that begins here: 0 for an excluded event.
    reach: u8,
    pub(super) origins: Origins,
    pub(super) recording: u32,
}

#[derive(Debug)]
pub(super) struct Index {
    steps: Vec<Step>,
    /// The positions of the steps that count, by the sequence that begins at each.
    sorted: Vec<u32>,
    /// Per event, its part of `sorted`.
    buckets: Vec<Range<usize>>,
}

impl Index {
    /// Indexes the sequences up to `length`. `visit` gets the longest one at each position, in
    /// sorted order.
    pub(super) fn new(
        flow: &Flow,
        recordings: &[Recording],
        length: usize,
        mut visit: impl FnMut(&[Step]),
    ) -> Self {
        let steps = steps(flow, recordings, length);
        let counted = || (0..).zip(&steps).filter(|(_, step)| step.reach > 0);

        let mut sizes = vec![0; flow.model().events().len()];
        counted().for_each(|(_, step)| sizes[step.event.index()] += 1);
        let mut buckets = Vec::with_capacity(sizes.len());
        let mut total = 0;
        for size in sizes {
            buckets.push(total..total);
            total += size;
        }
        let mut sorted = vec![0; total];
        for (position, step) in counted() {
            let bucket = &mut buckets[step.event.index()];
            sorted[bucket.end] = position;
            bucket.end += 1;
        }

        // Sorting by a number that packs the next few events spares most looks into `steps`.
        let bits = usize::BITS - buckets.len().leading_zeros();
        let packed = (u64::BITS / bits.max(1)) as usize;
        let mut keyed = Vec::new();
        for bucket in &buckets {
            let positions = &mut sorted[bucket.clone()];
            keyed.clear();
            for batch in positions.chunks(BATCH) {
                fetch(&steps, batch, length);
                let key = |position| key(&window(&steps, position)[1..], packed, bits);
                keyed.extend(batch.iter().map(|&position| (key(position), position)));
            }
            keyed.sort_unstable_by_key(|&(key, _)| key);
            if length > 1 + packed {
                for tied in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
                    tied.sort_unstable_by(|a, b| {
                        events(window(&steps, a.1)).cmp(events(window(&steps, b.1)))
                    });
                }
            }
            for (slot, &(_, position)) in positions.iter_mut().zip(&keyed) {
                *slot = position;
            }
            for batch in positions.chunks(BATCH) {
                fetch(&steps, batch, length);
                for &position in batch {
                    visit(window(&steps, position));
                }
            }
        }
        Self {
            steps,
            sorted,
            buckets,
        }
    }

    /// The longest sequence that begins at a position.
    pub(super) fn window(&self, position: u32) -> &[Step] {
        window(&self.steps, position)
    }

    pub(super) fn step(&self, position: u32) -> &Step {
        &self.steps[position as usize]
    }

    /// The positions at which `sequence` begins.
    pub(super) fn find(&self, sequence: &[EventId]) -> &[u32] {
        let Some(first) = sequence.first() else {
            return &[];
        };
        let bucket = &self.sorted[self.buckets[first.index()].clone()];
        let order = |&position: &u32| {
            events(self.window(position))
                .take(sequence.len())
                .cmp(sequence.iter().copied())
        };
        let from_start = &bucket[bucket.partition_point(|position| order(position).is_lt())..];
        match from_start.first() {
            Some(position) if order(position).is_eq() => {
                &from_start[..from_start.partition_point(|position| order(position).is_eq())]
            }
            _ => &[],
        }
    }

    /// For each recorded sequence of `length` events in turn, the positions at which it begins.
    pub(super) fn groups(&self, length: usize) -> impl Iterator<Item = &[u32]> {
        let prefix = move |position: u32| events(self.window(position)).take(length);
        self.sorted
            .chunk_by(move |&a, &b| prefix(a).eq(prefix(b)))
            .filter(move |group| self.window(group[0]).len() >= length)
    }
}

/// Brings the sequences at these positions into the processor's cache. In a loop that does nothing
/// else the waits for memory overlap, where otherwise they would take most of the time.
fn fetch(steps: &[Step], positions: &[u32], length: usize) {
    let ends = |&position: &u32| {
        let first = position as usize;
        steps[first].reach ^ steps[(first + length - 1).min(steps.len() - 1)].reach
    };
    std::hint::black_box(positions.iter().map(ends).fold(0, |all, ends| all ^ ends));
}

fn window(steps: &[Step], position: u32) -> &[Step] {
    let rest = &steps[position as usize..];
    &rest[..rest[0].reach.into()]
}

pub(super) fn events(steps: &[Step]) -> impl Iterator<Item = EventId> {
    steps.iter().map(|step| step.event)
}

/// Packs the first `count` events into a number that sorts as they do.
fn key(steps: &[Step], count: usize, bits: u32) -> u64 {
    let mut shift = u64::BITS;
    steps.iter().take(count).fold(0, |key, step| {
        shift -= bits;
        key | (step.event.index() as u64 + 1) << shift
    })
}

/// Lays the recordings end to end, without the skipped menus.
fn steps(flow: &Flow, recordings: &[Recording], length: usize) -> Vec<Step> {
    let skipped: Vec<_> = flow
        .model()
        .events()
        .map(|event| flow.skips(event))
        .collect();
    let mut steps = Vec::with_capacity(
        recordings
            .iter()
            .map(|recording| recording.events.len())
            .sum(),
    );
    for (number, recording) in (0..).zip(recordings) {
        let (start, origins) = (steps.len(), Origins::of(recording));
        let kept = recording
            .events
            .iter()
            .filter(|event| !skipped[event.index()]);
        steps.extend(kept.map(|&event| Step {
            event,
            reach: flow.counts(event).into(),
            origins,
            recording: number,
        }));
        if !recording.unordered {
            extend_reach(flow, &mut steps[start..], length);
        }
    }
    steps
}

/// Finds how far a sequence goes from each step of one recording.
fn extend_reach(flow: &Flow, steps: &mut [Step], length: usize) {
    let relation = flow.relation();
    let mut position = Position::start(relation);
    let mut next_return = usize::MAX;
    for second in (1..steps.len()).rev() {
        let first = second - 1;
        let Some(crossing) = relation.crossing(steps[first].event, steps[second].event) else {
            continue;
        };
        if crossing == Crossing::Return {
            next_return = second;
        }
        // What is left of a sequence without its first event is one too, so this is the most.
        let mut reach = length.min(1 + usize::from(steps[second].reach));
        // Only a return can depend on more than the event before it.
        if next_return < first + reach {
            position.restart(relation, steps[first].event);
            reach = 1 + events(&steps[second..first + reach])
                .take_while(|&event| position.advance(relation, event).is_some())
                .count();
        }
        steps[first].reach = reach as u8;
    }
}
