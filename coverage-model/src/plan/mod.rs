//! Plans short tests that perform given sequences, each test from the start of the application.

mod budget;
mod network;
mod postman;
mod states;
mod tour;

use rustc_hash::{FxHashMap, FxHashSet};

use self::budget::{Budget, LOOKUP};
use self::states::States;
use crate::{Count, Coverage, Diagnostic, EventId, Flow, Origins, limits};

/// Tests, and the gaps that they cannot close.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// Each test's steps, skipped menus included.
    pub tests: Vec<Vec<EventId>>,
    /// The gaps that no test can perform, by their index.
    pub unreachable: Vec<usize>,
    /// The gaps that need more steps than allowed, by their index, each with the fewest that do.
    pub too_long: Vec<(usize, usize)>,
}

/// The sequences of every length that `origins` do not cover, shortest first.
///
/// # Errors
///
/// If there are more than [`limits::PLANNED_GAPS`], or they are too hard to find.
pub fn gaps(coverage: &Coverage, origins: Origins) -> Result<Vec<Vec<EventId>>, Diagnostic> {
    let mut counts = Vec::new();
    for length in 1..=coverage.flow().criteria().length {
        let count = coverage.missed_count(length, origins);
        let room = limits::PLANNED_GAPS - counts.iter().sum::<usize>();
        let Some(count) = count.to_u64().filter(|&count| count <= room as u64) else {
            let limit = Count::from(limits::PLANNED_GAPS as u64);
            return Err(Diagnostic::error(
                format!("there are {count} gaps of length {length}, and a plan may have {limit}"),
                format!("plan up to length {}, or exclude some events", length - 1),
            ));
        };
        counts.push(count as usize);
    }
    let mut gaps = Vec::new();
    for (length, count) in (1..).zip(counts) {
        let expected = gaps.len() + count;
        gaps.extend(coverage.missed(length, origins).take(count));
        if gaps.len() < expected {
            return Err(budget::too_much());
        }
    }
    Ok(gaps)
}

/// Chains `gaps`, which are sequences of any lengths, into tests of at most `max_steps`.
///
/// With no limit on the steps, a plan for all the pairs of a model without dialogs is the shortest
/// there is. Otherwise that is NP-hard to find, and the plan is a short one.
///
/// # Errors
///
/// If it would take more than some seconds.
pub fn plan(
    flow: &Flow,
    gaps: &[Vec<EventId>],
    max_steps: Option<usize>,
) -> Result<Plan, Diagnostic> {
    if gaps.is_empty() {
        return Ok(Plan::default());
    }
    let budget = &mut Budget::new();
    budget.spend(gaps.iter().map(|gap| gap.len().pow(2)).sum(), LOOKUP)?;
    let max_steps = max_steps.unwrap_or(usize::MAX);
    let mut plan = Plan::default();
    let mut states = States::new(flow, budget)?;
    let mut longest_first: Vec<usize> = (0..gaps.len()).collect();
    longest_first.sort_by_key(|&index| std::cmp::Reverse(gaps[index].len()));

    let (mut placed, mut paths) = (Vec::new(), Vec::new());
    let mut inside_longer = FxHashSet::<&[EventId]>::default();
    for index in longest_first {
        let gap = gaps[index].as_slice();
        if inside_longer.contains(gap) {
            continue;
        }
        match states.place(gap, max_steps, budget)? {
            None => plan.unreachable.push(index),
            Some((_, steps)) if steps > max_steps => plan.too_long.push((index, steps)),
            Some((path, _)) => {
                inside_longer.extend((1..gap.len()).flat_map(|length| gap.windows(length)));
                placed.push(gap);
                paths.push(path);
            }
        }
    }
    plan.unreachable.sort_unstable();
    plan.too_long.sort_unstable();

    let mut tests = Vec::new();
    for tour in tour::chain(&states, &paths, budget)? {
        for test in tour.split(&states, max_steps, budget)? {
            tests.push(Vec::from_iter(
                test.iter().map(|&state| states.event(state)),
            ));
        }
    }
    let with_menus = |test| {
        flow.with_menus(test)
            .expect("each step follows the one before")
    };
    plan.tests = trim(&tests, &placed).into_iter().map(with_menus).collect();
    Ok(plan)
}

/// Cuts off each test after the last gap that needs it: others are also performed in passing.
fn trim<'a>(tests: &'a [Vec<EventId>], gaps: &[&[EventId]]) -> Vec<&'a [EventId]> {
    let longest = gaps.first().map_or(0, |gap| gap.len());
    let endings = |steps: &'a [EventId]| {
        (1..=longest.min(steps.len())).map(move |length| &steps[steps.len() - length..])
    };
    let mut times: FxHashMap<&[EventId], usize> = gaps.iter().map(|&gap| (gap, 0)).collect();
    for ending in tests
        .iter()
        .flat_map(|test| (1..=test.len()).flat_map(|end| endings(&test[..end])))
    {
        times.entry(ending).and_modify(|times| *times += 1);
    }
    let mut trimmed = Vec::new();
    for mut test in tests.iter().map(Vec::as_slice) {
        while let [rest @ .., _] = test {
            if endings(test).any(|ending| times.get(ending) == Some(&1)) {
                trimmed.push(test);
                break;
            }
            for ending in endings(test) {
                times.entry(ending).and_modify(|times| *times -= 1);
            }
            test = rest;
        }
    }
    trimmed
}
