//! The planner on random models, against exhaustive search.

use std::collections::{HashSet, VecDeque};

use eventcov_model::plan::{Plan, plan};
use eventcov_model::{
    Criteria, EventEntry, EventId, Excluded, Exclusion, Flow, GraphEntry, Kind, Model, ModelFile,
    WindowEntry,
};
use fastrand::Rng;
use proptest::prelude::*;

/// Menus, a window, and dialogs that open and replace each other.
fn random_model(random: &mut Rng) -> Model {
    let names = &["Main", "A", "B", "C"][..random.usize(1..=4)];
    let mut file = ModelFile::new("Main");
    for &component in names {
        let window = format!("{component} window");
        let mut scopes = vec![None];
        for number in 0..random.usize(1..6) {
            let mut event = EventEntry::new(
                format!("{component}.{number}"),
                component,
                Kind::SystemInteraction,
            );
            event.within = scopes[random.usize(..scopes.len())].clone();
            let dialog = names[random.usize(..names.len())];
            match random.u8(..6) {
                0 => {
                    event.kind = Kind::MenuOpen;
                    scopes.push(Some(event.id.clone()));
                }
                1 if !scopes.contains(&Some(window.clone())) => {
                    (event.kind, event.opens) = (Kind::UnrestrictedFocus, Some(window.clone()));
                    scopes.push(Some(window.clone()));
                    file.windows.push(WindowEntry {
                        name: window.clone(),
                        component: component.into(),
                        ..WindowEntry::default()
                    });
                }
                2..=4 if dialog != "Main" && dialog != component => {
                    (event.kind, event.opens) = (Kind::RestrictedFocus, Some(dialog.into()));
                    event.maybe = random.bool();
                    event.closes_dialog = component != "Main" && random.u8(..4) == 0;
                }
                _ => {}
            }
            file.events.push(event);
        }
        let close = EventEntry::new(format!("{component}.close"), component, Kind::Termination);
        file.events.push(EventEntry {
            maybe: random.bool(),
            ..close
        });
    }
    Model::new(file).unwrap_or_else(|_| random_model(random))
}

fn random_flow(random: &mut Rng, skip_menus: bool) -> Flow {
    let model = random_model(random);
    let mut id = || {
        model
            .id(EventId::from_index(random.usize(..model.events().len())))
            .to_owned()
    };
    let targets = [
        Excluded::Pair(id(), id()),
        Excluded::Pair(id(), id()),
        Excluded::Event(id()),
    ];
    let exclusions = targets.into_iter().take(random.usize(..=3));
    let exclusions = exclusions
        .map(|target| Exclusion {
            target,
            reason: "why".into(),
            location: None,
        })
        .collect();
    Flow::new(
        &model,
        &Criteria {
            length: 4,
            skip_menus,
            exclusions,
        },
    )
    .unwrap()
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
    fn plans_are_valid_and_complete(seed: u64, skip_menus: bool, length in 1..=4usize, share in 1..=4u8, max_steps in prop::option::of(1..12usize)) {
        let random = &mut Rng::with_seed(seed);
        let flow = random_flow(random, skip_menus);
        let unskipped = Flow::new(flow.model(), &Criteria::default()).unwrap();
        let sequences = (1..=length).flat_map(|length| flow.sequences(length).take(400));
        let gaps: Vec<_> = sequences.filter(|_| random.u8(..4) < share).collect();
        let plan = plan(&flow, &gaps, max_steps);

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
        prop_assert_eq!(steps(&plan(&flow, &pairs, None)), fewest_steps(&flow, &pairs));
    }
}

#[test]
fn scattered_gaps_among_dialogs_take_few_more_steps_than_the_fewest() {
    let random = &mut Rng::with_seed(1);
    let (mut planned, mut fewest) = (0, 0);
    for _ in 0..100 {
        let flow = random_flow(random, false);
        let mut pairs: Vec<_> = flow
            .sequences(2)
            .filter(|pair| flow.route(pair).is_some())
            .collect();
        random.shuffle(&mut pairs);
        pairs.truncate(5);
        planned += steps(&plan(&flow, &pairs, None));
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
        let plan = plan(&flow, &gaps, None);
        assert_eq!((plan.tests.len(), steps(&plan)), (1, fewest));
    }
}
