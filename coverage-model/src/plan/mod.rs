//! Plans short tests that perform given sequences, each test from the start of the application.

mod network;
mod postman;
mod states;
mod tour;

use rustc_hash::{FxHashMap, FxHashSet};

use self::states::States;
use crate::{EventId, Flow};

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

/// Chains `gaps`, which are sequences of any lengths, into tests of at most `max_steps`.
///
/// With no limit on the steps, a plan for all the pairs of a model without dialogs is the shortest
/// there is. Otherwise that is NP-hard to find, and the plan is a short one.
pub fn plan(flow: &Flow, gaps: &[Vec<EventId>], max_steps: Option<usize>) -> Plan {
    let max_steps = max_steps.unwrap_or(usize::MAX);
    let mut plan = Plan::default();
    let mut states = States::new(flow);
    let mut longest_first: Vec<usize> = (0..gaps.len()).collect();
    longest_first.sort_by_key(|&index| std::cmp::Reverse(gaps[index].len()));

    let (mut placed, mut paths) = (Vec::new(), Vec::new());
    let mut inside_longer = FxHashSet::<&[EventId]>::default();
    for index in longest_first {
        let gap = gaps[index].as_slice();
        if inside_longer.contains(gap) {
            continue;
        }
        match states.place(gap, max_steps) {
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

    let tours = tour::chain(&states, &paths);
    let tests = tours.iter().flat_map(|tour| tour.split(&states, max_steps));
    let tests: Vec<Vec<_>> = tests
        .map(|test| test.iter().map(|&state| states.event(state)).collect())
        .collect();
    let with_menus = |test| {
        flow.with_menus(test)
            .expect("each step follows the one before")
    };
    plan.tests = trim(&tests, &placed).into_iter().map(with_menus).collect();
    plan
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
