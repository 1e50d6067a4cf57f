//! The planner on random models, against exhaustive search.

mod support;

use std::collections::{HashSet, VecDeque};

use eventcov_model::plan::{Plan, plan};
use eventcov_model::{Criteria, EventEntry, EventId, Flow, GraphEntry, Kind, Model, ModelFile};
use fastrand::Rng;
use proptest::prelude::*;

fn random_flow(random: &mut Rng) -> Flow {
    let model = support::random_model(random);
    Flow::new(&model, &support::random_criteria(random, &model, 4)).unwrap()
}

fn steps(plan: &Plan) -> usize {
    plan.tests.iter().map(Vec::len).sum()
}

/// Breadth-first search over the last events and the gaps closed so far.
fn fewest_steps(flow: &Flow, pairs: &[Vec<EventId>]) -> usize {
    let mut queue = VecDeque::from([(flow.start(), 0u32, 0)]);
    let mut seen = HashSet::new();
    loop {
        let (position, closed, steps) = queue.pop_front().unwrap();
        if closed.count_ones() as usize == pairs.len() {
            return steps;
        }
        for from in [position, flow.start()] {
            for event in flow.choices(&from) {
                let pair = pairs
                    .iter()
                    .position(|pair| (Some(pair[0]), pair[1]) == (from.last(), event));
                let next = (
                    flow.step(&from, event).unwrap(),
                    closed | pair.map_or(0, |index| 1 << index),
                );
                if seen.insert(next.clone()) {
                    queue.push_back((next.0, next.1, steps + 1));
                }
            }
        }
    }
}

fn is_runnable(flow: &Flow, test: &[EventId]) -> bool {
    test.iter()
        .try_fold(flow.start(), |position, &event| flow.step(&position, event))
        .is_some()
}

proptest! {
    #[test]
    fn plans_are_valid_and_complete(seed: u64, length in 1..=4usize, share in 1..=4u8, max_steps in prop::option::of(1..12usize)) {
        let random = &mut Rng::with_seed(seed);
        let flow = random_flow(random);
        let unskipped = Flow::new(flow.model(), &Criteria::default()).unwrap();
        let sequences = (1..=length).flat_map(|length| flow.sequences(length).take(400));
        let gaps: Vec<_> = sequences.filter(|_| random.u8(..4) < share).collect();
        let plan = plan(&flow, &gaps, max_steps).unwrap();

        let limit = max_steps.unwrap_or(usize::MAX);
        let mut performed = HashSet::new();
        for test in &plan.tests {
            prop_assert!((1..=limit).contains(&test.len()) && is_runnable(&unskipped, test));
            let counted: Vec<_> = test.iter().copied().filter(|&event| !flow.skips(event)).collect();
            prop_assert!(is_runnable(&flow, &counted));
            prop_assert_eq!(flow.exclusion_of(&counted), None);
            performed.extend((1..=length).flat_map(|length| counted.windows(length)).map(<[_]>::to_vec));
        }
        let mut expected = Plan { tests: plan.tests.clone(), ..Plan::default() };
        for (index, gap) in gaps.iter().enumerate().filter(|(_, gap)| !performed.contains(*gap)) {
            match flow.route(gap) {
                None => expected.unreachable.push(index),
                Some(route) => {
                    prop_assert!(route.len() > limit, "{:?} was left out", flow.model().ids(gap));
                    expected.too_long.push((index, route.len()));
                }
            }
        }
        prop_assert_eq!(plan, expected);
    }

    #[test]
    fn a_plan_for_all_pairs_of_a_graph_is_the_shortest(edges in prop::collection::btree_set((0..5u8, 0..5u8), 1..10), second_start in 0..5u8) {
        let mut file = ModelFile::new("Main");
        file.events = (0..5).map(|id| EventEntry::new(id.to_string(), "Main", Kind::SystemInteraction)).collect();
        let mut graph = GraphEntry { start: vec!["0".into(), second_start.to_string()], ..GraphEntry::default() };
        // The chain holds the graph together.
        for (from, to) in edges.into_iter().chain([(0, 1), (1, 2), (2, 3), (3, 4)]) {
            graph.follows.entry(from.to_string()).or_default().push(to.to_string());
        }
        file.graph = Some(graph);
        let flow = Flow::new(&Model::new(file).unwrap(), &Criteria::default()).unwrap();
        let pairs: Vec<_> = flow.sequences(2).collect();
        prop_assert_eq!(steps(&plan(&flow, &pairs, None).unwrap()), fewest_steps(&flow, &pairs));
    }
}

#[test]
fn scattered_gaps_among_dialogs_take_few_more_steps_than_the_fewest() {
    let random = &mut Rng::with_seed(1);
    let (mut planned, mut fewest) = (0, 0);
    for _ in 0..100 {
        let flow = Flow::new(&support::random_model(random), &Criteria::default()).unwrap();
        let mut pairs: Vec<_> = flow
            .sequences(2)
            .filter(|pair| flow.route(pair).is_some())
            .collect();
        random.shuffle(&mut pairs);
        pairs.truncate(5);
        planned += steps(&plan(&flow, &pairs, None).unwrap());
        fewest += fewest_steps(&flow, &pairs);
    }
    assert!(
        (fewest..=fewest * 105 / 100).contains(&planned),
        "{planned} for {fewest}"
    );
}

#[test]
fn longer_sequences_overlap_as_in_a_de_bruijn_sequence() {
    let mut file = ModelFile::new("Main");
    file.events = ["a", "b", "c"]
        .map(|id| EventEntry::new(id, "Main", Kind::SystemInteraction))
        .into();
    let flow = Flow::new(&Model::new(file).unwrap(), &Criteria::default()).unwrap();
    for (length, fewest) in [(1, 3), (2, 9 + 1), (3, 27 + 2), (4, 81 + 3)] {
        let gaps: Vec<_> = (1..=length)
            .flat_map(|length| flow.sequences(length))
            .collect();
        let plan = plan(&flow, &gaps, None).unwrap();
        assert_eq!((plan.tests.len(), steps(&plan)), (1, fewest));
    }
}
