//! The gate on the pairs that the baseline's model did not have.

use std::collections::HashSet;

use eventcov_model::{EventId, Fraction, Kind};

use super::Comparison;
use crate::gate::demands::NEW_PAIRS as NAME;
use crate::gate::tested::{MAX_FAILURES, Tested};
use crate::gate::thresholds::percentage_gate;
use crate::gate::{Gate, Status};
use crate::project::settings::Percent;
use crate::support::wording::counted;

/// Where a new event lacks a tested neighbour.
enum Side {
    Before,
    After,
}

/// A percentage replaces the plain rule only once it is accepted.
pub(super) fn judge(
    comparison: &Comparison<'_>,
    least: Option<Percent>,
    is_accepted: bool,
) -> Gate {
    let plain = one_in_and_one_out(comparison);
    let gate = match least {
        Some(least) if is_accepted || plain.status != Status::Failed => {
            by_percentage(comparison, least)
        }
        _ => plain,
    };
    let is_off = least.is_some_and(|least| least.fraction().0 == 0);
    let excluded = comparison.excluded_new_pairs();
    if excluded.is_empty() || is_off || gate.status == Status::Failed {
        return gate;
    }
    let events = counted(excluded.len(), "new event");
    let summary = format!("new exclusions hide pairs of {events}");
    comparison.now.gate(NAME, summary, excluded)
}

fn by_percentage(comparison: &Comparison<'_>, least: Percent) -> Gate {
    let now = comparison.now;
    let is_new = |&[first, second]: &[EventId; 2]| comparison.is_new_pair(first, second);
    let new_pairs = || now.flow().pairs().map(<[_; 2]>::from).filter(is_new);
    let covered = now.covered_pairs().filter(is_new).count();
    let measured = Fraction::new(covered as u64, new_pairs().count() as u64);
    let mut gate = percentage_gate(now, NAME, measured, least);
    if gate.status == Status::Failed {
        let failure = |pair: [EventId; 2]| {
            let message = format!("no test performs the new pair {}", now.name(&pair));
            let second_is_new = comparison.origins[pair[1].index()].is_none();
            now.failure(message, pair[usize::from(second_is_new)], &pair)
        };
        let missed = new_pairs().filter(|pair| !now.covers(pair));
        let mut missed = Vec::from_iter(missed.take(MAX_FAILURES));
        missed.sort_by_cached_key(|pair| now.ranking.key(pair));
        gate.failures = missed.into_iter().map(failure).collect();
    }
    gate
}

fn one_in_and_one_out(comparison: &Comparison<'_>) -> Gate {
    let (now, flow) = (comparison.now, comparison.now.flow());
    let (left, entered): (HashSet<_>, HashSet<_>) = now.covered_pairs().map(<(_, _)>::from).unzip();
    let leaders = |event| flow.events().filter(move |&it| flow.follows(it, event));
    let mut missing = Vec::new();
    for event in comparison.new_events() {
        if !entered.contains(&event) && leaders(event).next().is_some() {
            missing.push((event, Side::Before));
        }
        if !left.contains(&event) && flow.followers(event).next().is_some() {
            missing.push((event, Side::After));
        }
    }
    let summary = match missing.len() {
        0 if comparison.changes.new_events.is_empty() => "there are no new events".to_owned(),
        0 => "tests lead into and out of each new event".to_owned(),
        count => format!(
            "{} missing, into or out of new events",
            counted(count, "pair")
        ),
    };
    let failures = missing.into_iter().map(|(event, side)| {
        let (side, pair) = match side {
            Side::Before => ("before", best(now, event, leaders(event), |it| [it, event])),
            Side::After => (
                "after",
                best(now, event, flow.followers(event), |it| [event, it]),
            ),
        };
        let name = now.name(&[event]);
        let message = format!("no test performs anything right {side} the new event {name}");
        now.failure(message, event, &pair)
    });
    now.gate(NAME, summary, failures)
}

/// The pair of `event` with one of `others` that ranks highest, and then is the easiest to test.
fn best(
    now: Tested<'_>,
    event: EventId,
    others: impl Iterator<Item = EventId>,
    pair: impl Fn(EventId) -> [EventId; 2],
) -> [EventId; 2] {
    let effort = |&other: &EventId| {
        let distance = now.flow().distance(other).unwrap_or(usize::MAX);
        let is_plain = now.model().event(other).kind() == Kind::SystemInteraction;
        let rank = now.ranking.key(&pair(other));
        (
            other == event,
            rank,
            !now.covers(&[other]),
            distance,
            !is_plain,
        )
    };
    pair(others.min_by_key(effort).unwrap_or(event))
}
