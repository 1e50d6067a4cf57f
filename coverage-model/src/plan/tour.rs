//! Chains placed gaps into tests, as a postman problem.
//!
//! Gaps of three events and more can overlap, so the graph also has a node for each beginning of a
//! gap: "the last steps were these". A gap is a required link from all of it but the last event, to
//! its longest ending that begins another gap. Forgetting the oldest step is free.

use rustc_hash::FxHashMap;

use super::budget::{Budget, LINK, PLANNED_STEP};
use super::network::Link;
use super::postman::{self, DEPOT};
use super::states::{START, States};
use crate::Diagnostic;

const _: () = assert!(START == DEPOT, "tests begin at the depot");

/// The cost of a step. Starting a test costs 1 more, so that of equally long plans the one with
/// fewer tests wins.
const STEP: i64 = 1 << 20;

/// A test, as the states that it passes through.
#[derive(Default)]
pub(super) struct Tour {
    pub(super) states: Vec<usize>,
    /// Where in `states` it performs the gaps that it was given, in the order of their ends.
    pub(super) gaps: Vec<std::ops::Range<usize>>,
}

/// `gaps` are paths through `states`.
pub(super) fn chain(
    states: &States,
    gaps: &[Vec<usize>],
    budget: &mut Budget,
) -> Result<Vec<Tour>, Diagnostic> {
    if gaps.is_empty() {
        return Ok(Vec::new());
    }
    let mut nodes = Nodes {
        last_state: (0..states.len()).collect(),
        longer: FxHashMap::default(),
    };
    let mut beginnings = Vec::new();
    let starts: Vec<usize> = gaps
        .iter()
        .map(|gap| nodes.insert(&gap[..gap.len().max(2) - 1], &mut beginnings))
        .collect();
    budget.spend(gaps.len() + 2 * beginnings.len(), LINK)?;

    let step = |from, to| {
        let cost = STEP * states.cost(nodes.last_state[to]) as i64 + i64::from(from == DEPOT);
        Link { from, to, cost }
    };
    let free = |from, to| Link { from, to, cost: 0 };
    let mut required: Vec<Link> = gaps
        .iter()
        .zip(starts)
        .map(|(gap, from)| match gap.len() {
            1 => free(from, from),
            _ => step(from, nodes.longest_ending(gap)),
        })
        .collect();
    // Asking for one test at least lets the flow choose where it begins and ends.
    let finish = nodes.last_state.len();
    required.push(free(finish, DEPOT));
    let mut optional = vec![free(finish, DEPOT)];
    for state in 0..states.len() {
        optional.extend(states.successors(state).map(|next| step(state, next)));
        optional.extend((state != DEPOT).then(|| free(state, finish)));
    }
    for (node, (shorter, path)) in (states.len()..).zip(beginnings) {
        optional.extend([step(shorter, node), free(node, nodes.longest_ending(path))]);
    }

    let (mut tours, mut tour) = (Vec::new(), Tour::default());
    for index in postman::walk(finish + 1, &required, &optional, budget)? {
        let link = required
            .get(index)
            .unwrap_or_else(|| &optional[index - required.len()]);
        if link.to == DEPOT {
            tours.push(std::mem::take(&mut tour));
        } else if link.cost > 0 {
            tour.states.push(nodes.last_state[link.to]);
        }
        if let Some(gap) = gaps.get(index) {
            tour.gaps
                .push(tour.states.len() - gap.len()..tour.states.len());
        }
    }
    Ok(tours)
}

/// A trie of paths. The first nodes are the states themselves.
struct Nodes {
    last_state: Vec<usize>,
    longer: FxHashMap<(usize, usize), usize>,
}

impl Nodes {
    /// Lists each new node in `added`, with its parent and its path.
    fn insert<'a>(&mut self, path: &'a [usize], added: &mut Vec<(usize, &'a [usize])>) -> usize {
        (1..path.len()).fold(path[0], |node, end| {
            *self.longer.entry((node, path[end])).or_insert_with(|| {
                added.push((node, &path[..=end]));
                self.last_state.push(path[end]);
                self.last_state.len() - 1
            })
        })
    }

    /// The node of the longest proper suffix of a path of two states or more.
    fn longest_ending(&self, path: &[usize]) -> usize {
        let find = |start: usize| {
            let mut rest = path[start + 1..].iter();
            rest.try_fold(path[start], |node, &state| {
                self.longer.get(&(node, state)).copied()
            })
        };
        (1..path.len())
            .find_map(find)
            .expect("a single state is a node")
    }
}

impl Tour {
    /// Cuts the tour into tests of at most `max_steps`, each with its own way from the start.
    /// Every gap must fit into a test of its own.
    pub(super) fn split(
        &self,
        states: &States,
        max_steps: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let steps_of = |path: &[usize]| path.iter().map(|&state| states.cost(state)).sum::<usize>();
        let mut tests: Vec<Vec<usize>> = Vec::new();
        let (mut done, mut steps) = (0, 0);
        for gap in &self.gaps {
            let onward = &self.states[done..gap.end];
            match tests.last_mut() {
                Some(test) if steps + steps_of(onward) <= max_steps => {
                    steps += steps_of(onward);
                    test.extend(onward);
                }
                _ => {
                    let mut test = states.route(self.states[gap.start]);
                    test.extend(&self.states[gap.start + 1..gap.end]);
                    steps = steps_of(&test);
                    budget.spend(test.len(), PLANNED_STEP)?;
                    tests.push(test);
                }
            }
            done = gap.end;
        }
        Ok(tests)
    }
}
