//! The events that each exclusion's patterns match.

use fixedbitset::FixedBitSet;

use super::relation::Relation;
use crate::diagnostic::brief;
use crate::pattern::{is_special, matching_work};
use crate::{Diagnostic, EventId, Excluded, Exclusion, Model, id_matches, limits};

/// The most comparisons that applying the exclusions may take: some seconds.
const MOST_WORK: usize = 2_000_000_000;

/// An exclusion, with its patterns resolved.
#[derive(Debug)]
pub(crate) struct Matched {
    /// The excluded events, or the first events of the excluded pairs.
    pub(crate) first: FixedBitSet,
    /// The second events of the excluded pairs.
    pub(crate) second: Option<FixedBitSet>,
    /// How many of the model's events or pairs that makes.
    pub(crate) count: u64,
}

impl Matched {
    pub(super) fn all(model: &Model, exclusions: &[Exclusion]) -> Result<Vec<Self>, Diagnostic> {
        if exclusions.len() > limits::EXCLUSIONS {
            return Err(Diagnostic::error(
                format!(
                    "there are {} exclusions, and the limit is {}",
                    exclusions.len(),
                    limits::EXCLUSIONS
                ),
                "merge them with `*` in their patterns",
            ));
        }
        let ids = model.events().len();
        let bytes = model.events().map(|event| model.id(event).len()).sum();
        let patterns = exclusions.iter().flat_map(|it| it.target.patterns());
        check_work(patterns.map(|pattern| matching_work(pattern, ids, bytes)))?;

        let resolve = |exclusion: &Exclusion| -> Result<Self, Diagnostic> {
            let matching = |pattern| {
                matching(model, pattern).map_err(|error| error.at(exclusion.location.clone()))
            };
            let (first, second) = match &exclusion.target {
                Excluded::Event(pattern) => (matching(pattern)?, None),
                Excluded::Pair(first, second) => (matching(first)?, Some(matching(second)?)),
            };
            Ok(Self {
                count: first.count_ones(..) as u64,
                first,
                second,
            })
        };
        let all: Vec<_> = exclusions.iter().map(resolve).collect::<Result<_, _>>()?;
        // For each first event of a pair, four sets are gone through, 64 events at a time.
        let pairs = all.iter().filter(|matched| matched.second.is_some());
        check_work(pairs.map(|matched| matched.count as usize * ids.div_ceil(64) * 4))?;
        Ok(all)
    }

    /// Counts the pairs of `relation` that it excludes.
    pub(super) fn count_pairs(&mut self, relation: &Relation) {
        let Some(second) = &self.second else { return };
        let pairs_from = |first| {
            let exits = relation.exits(first);
            let returns = exits.closes.then(|| relation.open_returns(first));
            [exits.stays, exits.enters]
                .into_iter()
                .chain(returns)
                .map(|set| relation.sets.bits(set).intersection_count(second) as u64)
                .sum::<u64>()
        };
        self.count = self
            .first
            .ones()
            .map(EventId::from_index)
            .map(pairs_from)
            .sum();
    }
}

fn check_work(work: impl Iterator<Item = usize>) -> Result<(), Diagnostic> {
    if work.fold(0, usize::saturating_add) <= MOST_WORK {
        return Ok(());
    }
    Err(Diagnostic::error(
        "applying the exclusions to this model would take too long",
        "write fewer patterns, or ones that do not begin with `*`",
    ))
}

fn matching(model: &Model, pattern: &str) -> Result<FixedBitSet, Diagnostic> {
    if pattern.len() > limits::NAME_BYTES {
        let message = format!(
            "the pattern `{}` has {} bytes, and the limit is {}",
            brief(pattern),
            pattern.len(),
            limits::NAME_BYTES
        );
        return Err(Diagnostic::error(message, "shorten it with `*`"));
    }
    let mut events = FixedBitSet::with_capacity(model.events().len());
    if pattern.contains(is_special) {
        events.extend(
            model
                .events()
                .filter(|&event| id_matches(pattern, model.id(event)))
                .map(EventId::index),
        );
    } else {
        events.extend(model.find_event(pattern).map(EventId::index));
    }
    Ok(events)
}

/// The events that these exclusions remove.
pub(super) fn excluded_events(model: &Model, exclusions: &[Matched]) -> FixedBitSet {
    let mut events = FixedBitSet::with_capacity(model.events().len());
    for exclusion in exclusions
        .iter()
        .filter(|exclusion| exclusion.second.is_none())
    {
        events.union_with(&exclusion.first);
    }
    events
}

/// The events that these exclusions do not let follow `first`.
pub(super) fn barred_after(exclusions: &[Matched], first: EventId) -> Option<FixedBitSet> {
    let mut seconds = exclusions
        .iter()
        .filter(|exclusion| exclusion.first.contains(first.index()))
        .filter_map(|exclusion| exclusion.second.as_ref());
    let mut barred = seconds.next()?.clone();
    seconds.for_each(|second| barred.union_with(second));
    Some(barred)
}
