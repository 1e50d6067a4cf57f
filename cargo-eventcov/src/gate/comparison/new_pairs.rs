//! The gate on the pairs that the baseline's model did not have.

use eventcov_model::{EventId, Fraction, Kind};

use super::Comparison;
use crate::gate::tested::{MAX_FAILURES, Tested};
use crate::gate::thresholds::percentage_gate;
use crate::gate::{Gate, Status};
use crate::render::text::style::counted;
use crate::settings::Percent;

const NAME: &str = "new-pairs";

pub(super) fn judge(comparison: &Comparison<'_>, least: Option<Percent>) -> Gate {
    match least {
        Some(least) => by_percentage(comparison, least),
        None => one_in_and_one_out(comparison),
    }
}

fn by_percentage(comparison: &Comparison<'_>, least: Percent) -> Gate {
    let now = comparison.now;
    let (mut covered, mut total, mut missed) = (0, 0_u64, Vec::new());
    let pairs = now.flow().pairs();
    for (first, second) in pairs.filter(|&(first, second)| comparison.is_new_pair(first, second)) {
        total += 1;
        if now.covers(&[first, second]) {
            covered += 1;
        } else if missed.len() < MAX_FAILURES {
            missed.push([first, second]);
        }
    }
    let mut gate = percentage_gate(now, NAME, Fraction::new(covered, total), least);
    if gate.status == Status::Failed {
        let failure = |pair: &[EventId; 2]| {
            let message = format!("no test performs the new pair {}", now.name(pair));
            let second_is_new = comparison.origins[pair[1].index()].is_none();
            now.failure(message, pair[usize::from(second_is_new)], pair)
        };
        gate.failures = missed.iter().map(failure).collect();
    }
    gate
}

fn one_in_and_one_out(comparison: &Comparison<'_>) -> Gate {
    let (now, flow) = (comparison.now, comparison.now.flow());
    let mut missing = Vec::new();
    for event in comparison.new_events() {
        let leaders = flow.events().filter(|&other| flow.follows(other, event));
        let into = handiest(now, event, leaders, |other| [other, event]);
        let out_of = handiest(now, event, flow.followers(event), |other| [event, other]);
        missing.extend(into.map(|pair| (event, "before", pair)));
        missing.extend(out_of.map(|pair| (event, "after", pair)));
    }
    let summary = match missing.len() {
        0 if comparison.changes.new_events.is_empty() => "there are no new events".to_owned(),
        0 => "tests lead into and out of each new event".to_owned(),
        count => format!(
            "{} missing, into or out of new events",
            counted(count, "pair")
        ),
    };
    let failures = missing.into_iter().map(|(event, side, pair)| {
        let name = now.name(&[event]);
        let message = format!("no test performs anything right {side} the new event {name}");
        now.failure(message, event, &pair)
    });
    now.gate(NAME, summary, failures)
}

/// If no pair of `event` with one of `others` is covered, the easiest to test.
fn handiest(
    now: Tested<'_>,
    event: EventId,
    others: impl Iterator<Item = EventId>,
    pair: impl Fn(EventId) -> [EventId; 2],
) -> Option<[EventId; 2]> {
    let others: Vec<_> = others.collect();
    if others.iter().any(|&other| now.covers(&pair(other))) {
        return None;
    }
    let effort = |&other: &EventId| {
        let distance = now.flow().distance(other).unwrap_or(usize::MAX);
        let is_plain = now.model().event(other).kind() == Kind::SystemInteraction;
        (other == event, !now.covers(&[other]), distance, !is_plain)
    };
    others.into_iter().min_by_key(effort).map(pair)
}
