//! Holds the crate against the oracle, on seeded random models.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::report::{Figure, LengthFigure};
use eventcov_model::{
    ApplicationReport, Coverage, EventId, Flow, Kind, Origin, Origins, Recording, ReportOptions,
};
use fastrand::Rng;

use crate::oracle::{Event, Oracle};
use crate::support::{random_criteria, random_model};

/// Runs `check` on random flows.
fn for_random_flows(
    seeds: u64,
    lengths: std::ops::RangeInclusive<usize>,
    check: impl Fn(&Flow, &Oracle, &mut Rng),
) {
    for seed in 0..crate::seeds(seeds) {
        // Shown if the check fails.
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let (model, length) = (random_model(&mut random), random.usize(lengths.clone()));
        let criteria = random_criteria(&mut random, &model, length);
        check(
            &Flow::new(&model, &criteria).unwrap(),
            &Oracle {
                file: model.file(),
                criteria: &criteria,
            },
            &mut random,
        );
    }
}

fn plain(events: &[EventId]) -> Vec<Event> {
    events.iter().map(|event| event.index()).collect()
}

fn typed(events: &[Event]) -> Vec<EventId> {
    events.iter().copied().map(EventId::from_index).collect()
}

/// Walks that mostly follow pairs of the model, with no regard for the stack or for exclusions.
fn random_recordings(flow: &Flow, random: &mut Rng) -> Vec<Recording> {
    let whole = Flow::new(flow.model(), &Default::default()).unwrap();
    let recording = |_| {
        let mut events: Vec<EventId> = Vec::new();
        for _ in 0..random.usize(..30) {
            let followers: Vec<_> = events
                .last()
                .into_iter()
                .flat_map(|&last| whole.followers(last))
                .collect();
            let follower = random.choice(followers).filter(|_| random.u8(..15) > 0);
            events.extend(follower.or_else(|| random.choice(whole.model().events())));
        }
        Recording {
            origin: random
                .choice([
                    Origin::Written,
                    Origin::Written,
                    Origin::Generated,
                    Origin::Random,
                    Origin::Manual,
                ])
                .unwrap(),
            failed: random.u8(..6) == 0,
            unordered: random.u8(..10) == 0,
            ..Recording::new(format!("test{}", random.u8(..5)), events)
        }
    };
    (0..8).map(recording).collect()
}

/// Per run of events in the recordings, the recording of each of its occurrences.
fn occurrences<'a>(
    oracle: &Oracle,
    recordings: &'a [Recording],
) -> BTreeMap<Vec<Event>, Vec<&'a Recording>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for recording in recordings {
        let events: Vec<_> = plain(&recording.events)
            .into_iter()
            .filter(|&event| !oracle.skips(event))
            .collect();
        for n in 1..=if recording.unordered {
            1
        } else {
            oracle.criteria.length
        } {
            events
                .windows(n)
                .for_each(|run| found.entry(run.to_vec()).or_default().push(recording));
        }
    }
    found
}

fn is_written(recording: &Recording) -> bool {
    !recording.failed && matches!(recording.origin, Origin::Written | Origin::Manual)
}

/// Per cell with a total above 0: covered by written tests, by all that passed, and the total.
type Cells = BTreeMap<String, [u64; 3]>;

fn reported_cells(report: &ApplicationReport) -> Cells {
    let mut cells = Cells::new();
    let mut add = |name: String, figure: &Figure| {
        cells.insert(
            name,
            [
                figure.covered,
                figure.all().covered,
                figure.total.to_u64().unwrap(),
            ],
        );
    };
    let mut add_row = |name: String, lengths: &[LengthFigure]| {
        lengths
            .iter()
            .for_each(|cell| add(format!("{name} {}", cell.n), &cell.figure))
    };
    add_row("application".to_owned(), &report.lengths);
    report
        .components
        .iter()
        .for_each(|row| add_row(format!("component {}", row.name), &row.lengths));
    report
        .invocations
        .iter()
        .for_each(|row| add_row(format!("invocation {} {}", row.from, row.to), &row.lengths));
    for row in &report.invocations {
        add(
            format!("invocation {} {} openers", row.from, row.to),
            &row.invocation,
        );
        add(
            format!("invocation {} {} terminations", row.from, row.to),
            &row.invocation_termination,
        );
    }
    report
        .returns
        .iter()
        .for_each(|row| add(format!("return {} {}", row.from, row.to), &row.figure));
    cells.retain(|_, cell| *cell != [0; 3]);
    cells
}

#[test]
fn every_cell_agrees_with_enumeration() {
    for_random_flows(250, 2..=5, |flow, oracle, random| {
        let recordings = random_recordings(flow, random);
        let (sequences, occurrences) = (oracle.sequences(), occurrences(oracle, &recordings));
        let holders =
            |sequence: &Vec<Event>| occurrences.get(sequence).cloned().unwrap_or_default();
        let mut expected = Cells::new();
        let mut count = |cell: String, holders: &[&Recording]| {
            let [written, passed, total] = expected.entry(cell).or_default();
            *written += u64::from(holders.iter().any(|recording| is_written(recording)));
            *passed += u64::from(holders.iter().any(|recording| !recording.failed));
            *total += 1;
        };
        let mut would_add = vec![0; oracle.criteria.length];
        for sequence in &sequences {
            let held = holders(sequence);
            oracle
                .cells(sequence)
                .into_iter()
                .for_each(|cell| count(cell, &held));
            would_add[sequence.len() - 1] +=
                u64::from(!held.is_empty() && held.iter().all(|recording| recording.failed));

            let entry = &oracle.file.events[sequence[0]];
            if sequence.len() == 1 && entry.kind == Kind::RestrictedFocus {
                let dialog = entry.opens.as_ref().unwrap();
                let enters = |pair: &&Vec<Event>| {
                    pair.len() == 2
                        && pair[0] == sequence[0]
                        && oracle.file.events[pair[1]].component == *dialog
                };
                let proofs: Vec<_> = if entry.maybe {
                    sequences.iter().filter(enters).collect()
                } else {
                    vec![sequence]
                };
                if !proofs.is_empty() {
                    count(
                        format!("invocation {} {dialog} openers", entry.component),
                        &proofs.into_iter().flat_map(holders).collect::<Vec<_>>(),
                    );
                }
            }
        }

        let coverage = Coverage::new(flow, recordings.clone()).unwrap();
        let report = ApplicationReport::new(
            &coverage,
            ReportOptions {
                cap: 10,
                all_missing: false,
            },
        );
        assert_eq!(reported_cells(&report), expected);
        assert_eq!(
            report.failed.map(|failed| failed.would_add),
            recordings
                .iter()
                .any(|recording| recording.failed)
                .then_some(would_add)
        );
    });
}

#[test]
fn long_totals_agree_with_stepping_over_stacks() {
    for_random_flows(100, 8..=8, |flow, oracle, _| {
        let report = ApplicationReport::new(
            &Coverage::new(flow, Vec::new()).unwrap(),
            ReportOptions {
                cap: 0,
                all_missing: false,
            },
        );
        let mut level: BTreeMap<_, u64> = flow
            .events()
            .map(|event| (flow.position_after(&[event]).unwrap(), 1))
            .collect();
        for n in 1..=oracle.criteria.length {
            assert_eq!(
                report.length(n).unwrap().total,
                level.values().sum::<u64>().into(),
                "length {n}"
            );
            for (position, count) in std::mem::take(&mut level) {
                for event in flow.choices(&position) {
                    *level
                        .entry(flow.step(&position, event).unwrap())
                        .or_default() += count;
                }
            }
        }
    });
}

#[test]
fn named_sequences_and_their_tests_agree_with_enumeration() {
    for_random_flows(120, 2..=4, |flow, oracle, random| {
        let recordings = random_recordings(flow, random);
        let coverage = Coverage::new(flow, recordings.clone()).unwrap();
        let (sequences, mut occurrences) = (oracle.sequences(), occurrences(oracle, &recordings));
        for (run, holders) in &occurrences {
            let written = holders
                .iter()
                .filter(|recording| is_written(recording) && sequences.contains(run));
            let performed = coverage.sequence(&typed(run));
            assert_eq!(
                performed.count(Origins::WRITTEN),
                written.clone().count() as u64
            );
            let tests: BTreeSet<_> = written.map(|recording| recording.test.as_str()).collect();
            assert_eq!(performed.tests(Origins::WRITTEN), Vec::from_iter(tests));
        }
        let report = ApplicationReport::new(
            &coverage,
            ReportOptions {
                cap: 0,
                all_missing: false,
            },
        );
        for (id, event) in flow.events().zip(&report.events) {
            let performed = coverage.sequence(&[id]);
            assert_eq!(event.tests, performed.tests(Origins::WRITTEN));
            assert_eq!(event.count, performed.count(Origins::WRITTEN));
            assert_eq!(
                event.count + event.generated_count,
                performed.count(Origins::PASSED)
            );
        }
        occurrences.retain(|run, _| sequences.contains(run));
        for n in 1..=oracle.criteria.length {
            let (held, missed): (Vec<_>, Vec<_>) = sequences
                .iter()
                .filter(|sequence| sequence.len() == n)
                .cloned()
                .partition(|sequence| occurrences.contains_key(sequence));
            assert_eq!(
                coverage
                    .performed(n)
                    .map(|(events, _)| plain(&events))
                    .collect::<Vec<_>>(),
                held
            );
            let mut listed: Vec<_> = coverage
                .missed(n, Origins::ALL)
                .map(|events| plain(&events))
                .collect();
            listed.sort();
            assert_eq!(listed, missed);
        }
    });
}

#[test]
fn routes_are_shortest_and_exist_whenever_a_test_does() {
    const HORIZON: usize = 6;
    for_random_flows(120, 3..=4, |flow, oracle, _| {
        // Breadth first over the states of tests, with the last events of each.
        let mut shortest = BTreeMap::new();
        let mut level: BTreeSet<_> = oracle
            .start()
            .into_iter()
            .map(|(event, states)| (vec![event], states))
            .collect();
        let mut seen = level.clone();
        let mut next = BTreeMap::new();
        for steps in 1..=HORIZON {
            for (tail, states) in std::mem::take(&mut level) {
                for from in 0..tail.len() {
                    shortest.entry(tail[from..].to_vec()).or_insert(steps);
                }
                let kept = &tail[tail.len().saturating_sub(oracle.criteria.length - 1)..];
                let followers = next
                    .entry(states)
                    .or_insert_with_key(|states| oracle.next(states))
                    .clone();
                level.extend(
                    followers
                        .into_iter()
                        .map(|(event, states)| ([kept, &[event]].concat(), states))
                        .filter(|state| seen.insert(state.clone())),
                );
            }
        }

        let unskipped = Flow::new(flow.model(), &Default::default()).unwrap();
        for sequence in oracle.sequences().into_iter().step_by(3) {
            let Some(route) = flow.route(&typed(&sequence)) else {
                assert!(
                    !shortest.contains_key(&sequence),
                    "no route to {sequence:?}"
                );
                continue;
            };
            assert_eq!(
                unskipped.with_menus(&route).as_ref(),
                Some(&route),
                "a user cannot perform it"
            );
            let bare: Vec<_> = plain(&route)
                .into_iter()
                .filter(|&event| !oracle.skips(event))
                .collect();
            assert!(bare.ends_with(&sequence));
            let follow = |choices: BTreeMap<_, _>, event| Some(oracle.next(choices.get(event)?));
            assert!(
                bare.iter().try_fold(oracle.start(), follow).is_some(),
                "{bare:?} is no test"
            );
            if !oracle.criteria.skip_menus {
                assert_eq!(
                    Some(route.len()).filter(|&steps| steps <= HORIZON),
                    shortest.get(&sequence).copied(),
                    "{sequence:?}"
                );
            }
        }
    });
}

#[test]
fn without_warnings_of_reach_every_sequence_has_a_route() {
    for_random_flows(300, 3..=3, |flow, _, _| {
        let model = flow.model();
        let whole = Flow::new(model, &Default::default()).unwrap();
        let warned = model
            .warnings()
            .iter()
            .any(|warning| !warning.message.starts_with("nothing closes"));
        assert_eq!(
            whole
                .sequences(1)
                .chain(whole.sequences(3))
                .all(|sequence| whole.route(&sequence).is_some()),
            !warned
        );
    });
}
