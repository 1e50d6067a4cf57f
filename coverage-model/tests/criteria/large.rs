//! Large models and long sequences: exact up to the limits, and refused beyond them.

use std::collections::BTreeSet;

use eventcov_model::{ApplicationReport, ReportOptions};
use eventcov_model::{
    Coverage, Criteria, EventEntry, EventId, Excluded, Flow, Kind, Model, ModelFile, Recording,
    limits,
};
use num_bigint::BigUint;

use crate::reports::excluding;

fn flat(events: usize) -> ModelFile {
    let event = |number| EventEntry::new(format!("e{number}"), "Main", Kind::SystemInteraction);
    ModelFile {
        events: (0..events).map(event).collect(),
        ..ModelFile::new("Main")
    }
}

fn report(file: ModelFile, length: usize, recordings: Vec<Recording>) -> ApplicationReport {
    let flow = Flow::new(
        &Model::new(file).unwrap(),
        &Criteria {
            length,
            ..Criteria::default()
        },
    )
    .unwrap();
    ApplicationReport::new(
        &Coverage::new(&flow, recordings).unwrap(),
        ReportOptions {
            cap: 3,
            all_missing: false,
        },
    )
}

#[test]
fn totals_beyond_128_bits_are_exact() {
    let json = serde_json::to_value(report(flat(2000), 12, Vec::new())).unwrap();
    assert_eq!(json["lengths"][3]["total"], 16_000_000_000_000_u64);
    assert_eq!(
        json["lengths"][11]["total"],
        BigUint::from(2000_u32).pow(12).to_string()
    );
}

#[test]
fn sequences_that_differ_only_late_are_told_apart() {
    let mut random = fastrand::Rng::with_seed(1);
    let walk = |number| {
        Recording::new(
            format!("t{number}"),
            (0..200)
                .map(|_| EventId::from_index(if random.u8(..12) == 0 { 299 } else { 0 }))
                .collect(),
        )
    };
    let recordings: Vec<_> = (0..10).map(walk).collect();
    let report = report(flat(300), limits::LENGTH, recordings.clone());
    for n in 1..=limits::LENGTH {
        let distinct: BTreeSet<_> = recordings
            .iter()
            .flat_map(|recording| recording.events.windows(n))
            .collect();
        assert_eq!(
            report.length(n).unwrap().covered,
            distinct.len() as u64,
            "length {n}"
        );
    }
}

#[test]
fn a_model_with_no_events_has_empty_cells() {
    assert_eq!(
        report(flat(0), 3, Vec::new())
            .length(3)
            .unwrap()
            .written()
            .percent(),
        None
    );
}

#[test]
fn what_is_beyond_a_limit_is_refused() {
    let errors = Model::new(flat(limits::EVENTS + 1)).unwrap_err();
    assert_eq!(
        errors[0].message,
        "the model has 20001 events, and the limit is 20000"
    );
    let mut dialogs = flat(limits::COMPONENTS + 1);
    dialogs.events[1..]
        .iter_mut()
        .for_each(|event| event.component = event.id.clone());
    assert_eq!(
        Model::new(dialogs).unwrap_err()[0].message,
        "the model has 2001 components, and the limit is 2000"
    );
    for length in [0, limits::LENGTH + 1] {
        let refused = Flow::new(
            &Model::new(flat(1)).unwrap(),
            &Criteria {
                length,
                ..Criteria::default()
            },
        );
        assert_eq!(refused.unwrap_err().fix, "choose a length from 1 to 32");
    }
}

#[test]
fn a_model_whose_counting_would_explode_is_refused() {
    // Two dialogs that open each other, in which every termination bars another return.
    let mut file = flat(1);
    let mut pairs = Vec::new();
    for (dialog, other) in [("A", "B"), ("B", "A")] {
        for number in 0..300 {
            let opener = EventEntry::new(
                format!("{dialog}.open{number}"),
                dialog,
                Kind::RestrictedFocus,
            );
            file.events.push(EventEntry {
                opens: Some(other.to_owned()),
                ..opener
            });
            file.events.push(EventEntry::new(
                format!("{dialog}.close{number}"),
                dialog,
                Kind::Termination,
            ));
            pairs.push(Excluded::Pair(
                format!("{dialog}.close{number}"),
                format!("{other}.open{number}"),
            ));
        }
    }
    let flow = Flow::new(
        &Model::new(file).unwrap(),
        &Criteria {
            length: 12,
            ..excluding(pairs)
        },
    )
    .unwrap();
    assert!(
        Coverage::new(&flow, Vec::new())
            .unwrap_err()
            .message
            .contains("would take too long")
    );
}

#[test]
fn listing_does_not_get_lost_in_dead_ends() {
    // Twenty dialogs in a row, each with five ways on, and then nothing.
    let mut file = ModelFile::new("D0");
    for (dialog, way) in (0..20).flat_map(|dialog| (0..5).map(move |way| (dialog, way))) {
        let opener = EventEntry::new(
            format!("D{dialog}.{way}"),
            format!("D{dialog}"),
            Kind::RestrictedFocus,
        );
        file.events.push(EventEntry {
            opens: Some(format!("D{}", dialog + 1)),
            ..opener
        });
    }
    file.events
        .push(EventEntry::new("last", "D20", Kind::SystemInteraction));
    let criteria = excluding([Excluded::Pair("last".to_owned(), "last".to_owned())]);
    assert_eq!(
        Flow::new(&Model::new(file).unwrap(), &criteria)
            .unwrap()
            .sequences(22)
            .next(),
        None
    );
}
