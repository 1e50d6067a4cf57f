//! How many sequences each row holds, counted without listing them.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::Rows;
use super::summaries::count_application;
use crate::flow::{Relation, SetId};
use crate::{Diagnostic, EventId, Flow, limits};

/// The most additions of big numbers that one count may take: some seconds.
const MOST_WORK: u64 = 2_000_000_000;

/// Counts each row's sequences, up to `length`.
pub(super) fn totals(flow: &Flow, length: usize) -> Result<Rows<BigUint>, Diagnostic> {
    let relation = flow.relation();
    check_dialog_rows(flow)?;
    let targets = Targets::new(relation);
    if targets.work(flow, length as u64) > MOST_WORK {
        return Err(Diagnostic::error(
            format!(
                "counting the sequences of `{}` up to length {length} would take too long",
                flow.model().name()
            ),
            "choose a shorter length, or exclude fewer different pairs that begin with a termination",
        ));
    }
    let mut rows = Rows::new(flow, length);
    count_components(flow, &targets, length, &mut rows);
    count_invocations(flow, &targets, length, &mut rows);
    count_returns(flow, &mut rows);
    rows.application = count_application(flow, &targets, length);
    Ok(rows)
}

/// Reports and gates go through these one by one, and both grow as the square of the model.
fn check_dialog_rows(flow: &Flow) -> Result<(), Diagnostic> {
    let relation = flow.relation();
    let mut closers = FxHashMap::default();
    let terminations = flow.invocations().map(|opener| {
        let entered = relation.exits(opener).enters;
        *closers.entry(entered).or_insert_with(|| {
            let shown = relation.sets.members(entered);
            shown.filter(|&event| relation.exits(event).closes).count()
        })
    });
    limits::check(
        "invocation-termination pairs",
        terminations.sum(),
        limits::INVOCATION_TERMINATIONS,
    )?;

    let mut homes = FxHashMap::default();
    let rows = relation.returns.iter().map(|&resumed| {
        *homes.entry(resumed).or_insert_with(|| {
            let events = relation.sets.members(resumed);
            FxHashSet::from_iter(events.map(|event| relation.exits(event).component)).len()
        })
    });
    limits::check(
        "pairs of a dialog and a component that it returns to",
        rows.sum(),
        limits::RETURN_ROWS,
    )
}

/// A number that can be summed over a set of events.
pub(super) trait Summand: Clone + Default {
    fn add(&mut self, other: &Self);
}

impl Summand for BigUint {
    fn add(&mut self, other: &Self) {
        *self += other;
    }
}

/// The sets that events lead to, so that each is summed once per length.
pub(super) struct Targets<'a> {
    pub(super) relation: &'a Relation,
    sets: Vec<SetId>,
}

impl<'a> Targets<'a> {
    fn new(relation: &'a Relation) -> Self {
        let led_to = relation.exits.iter().flat_map(|exits| {
            [
                exits.stays,
                exits.enters,
                exits.resumes.unwrap_or(SetId::EMPTY),
            ]
        });
        let mut sets: Vec<_> = led_to.chain(relation.returns.iter().copied()).collect();
        sets.sort_unstable();
        sets.dedup();
        Self { relation, sets }
    }

    /// Per set, the sum of its events' values.
    pub(super) fn sums<T: Summand>(&self, values: &[T]) -> Vec<T> {
        let mut sums = vec![T::default(); self.relation.sets.len()];
        for &set in &self.sets {
            for event in self.relation.sets.members(set) {
                sums[set.index()].add(&values[event.index()]);
            }
        }
        sums
    }

    /// Roughly how many additions counting takes.
    fn work(&self, flow: &Flow, length: u64) -> u64 {
        let model = flow.model();
        let sets = &self.relation.sets;
        let size = |set| sets.bits(set).count_ones(..) as u64;
        let mut endings_of = vec![Vec::new(); model.components().len()];
        for exits in self.relation.exits.iter().filter(|exits| exits.closes) {
            endings_of[exits.component.index()].push(exits.barred);
        }
        // Per component, the endings that its summaries tell apart, and the events that they bar.
        let endings: Vec<(u64, u64)> = model
            .components()
            .map(|component| {
                let mut barred: Vec<_> = model
                    .component(component)
                    .successors
                    .iter()
                    .flat_map(|dialog| &endings_of[dialog.index()])
                    .copied()
                    .collect();
                barred.sort_unstable();
                barred.dedup();
                (1 + barred.len() as u64, barred.into_iter().map(size).sum())
            })
            .collect();
        let width = |event: EventId| endings[model.event(event).component.index()].0;
        let summing: u64 = self
            .sets
            .iter()
            .map(|&set| size(set) * (5 + sets.members(set).next().map_or(0, width)))
            .sum();
        let joining = flow.events().filter_map(|event| {
            let (dialog_endings, barred) = endings[model.event(event).opens?.index()];
            Some((dialog_endings + barred) * width(event))
        });
        let returning: u64 = flow
            .events()
            .map(|event| endings[model.event(event).component.index()])
            .map(|(width, barred)| width + barred)
            .sum();
        summing * length + (joining.sum::<u64>() + returning) * length * length / 2
    }
}

/// 1 for each event that counts: the sequences of length 1.
fn ones(flow: &Flow) -> Vec<BigUint> {
    flow.model()
        .events()
        .map(|event| u8::from(flow.counts(event)).into())
        .collect()
}

fn count_components(flow: &Flow, targets: &Targets, length: usize, rows: &mut Rows<BigUint>) {
    let exits = &targets.relation.exits;
    let mut from = ones(flow);
    for n in 0..length {
        if n > 0 {
            let sums = targets.sums(&from);
            from = exits
                .iter()
                .map(|exits| sums[exits.stays.index()].clone())
                .collect();
        }
        for (exits, count) in exits.iter().zip(&from) {
            rows.components[exits.component.index()][n] += count;
        }
    }
}

/// A sequence of an invocation row stays in its component up to an opener, and then never returns.
fn count_invocations(flow: &Flow, targets: &Targets, length: usize, rows: &mut Rows<BigUint>) {
    let relation = targets.relation;
    let openers: Vec<_> = flow.invocations().collect();
    // Per length and opener: the sequences that stay and end with it, and those that it enters.
    let (mut before, mut after) = (Vec::<Vec<_>>::new(), Vec::<Vec<_>>::new());
    let (mut ending, mut descending) = (ones(flow), ones(flow));
    for _ in 1..if openers.is_empty() { 0 } else { length } {
        let sums = targets.sums(&descending);
        before.push(
            openers
                .iter()
                .map(|opener| ending[opener.index()].clone())
                .collect(),
        );
        after.push(
            openers
                .iter()
                .map(|&opener| sums[relation.exits(opener).enters.index()].clone())
                .collect(),
        );
        descending = relation
            .exits
            .iter()
            .map(|exits| &sums[exits.stays.index()] + &sums[exits.enters.index()])
            .collect();

        let mut arriving = vec![BigUint::ZERO; relation.sets.len()];
        for (exits, count) in relation.exits.iter().zip(&mut ending) {
            arriving[exits.stays.index()] += std::mem::take(count);
        }
        for &set in targets
            .sets
            .iter()
            .filter(|set| arriving[set.index()] != BigUint::ZERO)
        {
            relation
                .sets
                .members(set)
                .for_each(|event| ending[event.index()] += &arriving[set.index()]);
        }
    }
    for (index, &opener) in openers.iter().enumerate() {
        let Some(row) = rows.invocation_mut(opener) else {
            continue;
        };
        for n in 1..length {
            row[n] += (0..n)
                .map(|stay| &before[stay][index] * &after[n - 1 - stay][index])
                .sum::<BigUint>();
        }
    }
}

fn count_returns(flow: &Flow, rows: &mut Rows<BigUint>) {
    let relation = flow.relation();
    let mut alike = BTreeMap::<_, u64>::new();
    for exits in relation.exits.iter().filter(|exits| exits.closes) {
        *alike.entry((exits.component, exits.barred)).or_default() += 1;
    }
    for ((dialog, barred), terminations) in alike {
        for event in relation
            .sets
            .difference(relation.returns[dialog.index()], barred)
        {
            *rows
                .returns
                .entry((dialog, relation.exits(event).component))
                .or_default() += terminations;
        }
    }
}
