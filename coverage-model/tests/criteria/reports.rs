//! What a report names beside its figures.

use eventcov_model::report::GapKind;
use eventcov_model::{ApplicationReport, Criteria, Excluded, Exclusion, Location, ReportOptions};

use crate::cases::{NOTES, NOTES_SEQUENCES};
use crate::{coverage_of, report_on};

pub(crate) fn excluding(targets: impl IntoIterator<Item = Excluded>) -> Criteria {
    let exclusion = |(line, target)| Exclusion {
        target,
        reason: "why".to_owned(),
        location: Some(Location::new("eventcov.toml", line)),
    };
    Criteria {
        exclusions: (1..).zip(targets).map(exclusion).collect(),
        ..Criteria::default()
    }
}

#[test]
fn events_and_sequences_are_named_with_their_tests() {
    let report = report_on(NOTES, NOTES_SEQUENCES, &Criteria::default());
    let file = &report.events[0];
    assert_eq!(
        (
            file.id.as_str(),
            file.count,
            file.location.as_ref().unwrap().line
        ),
        ("Main.file", 4, 9)
    );
    assert_eq!(
        file.tests,
        ["cancels_at_once", "deletes_a_note", "opens_a_note"]
    );
    let pair = report
        .covered
        .iter()
        .find(|pair| pair.events == ["Main.open", "Open.pick"])
        .unwrap();
    assert_eq!(pair.tests, ["deletes_a_note", "opens_a_note"]);
    assert_eq!(
        [report.covered.len(), report.missed.len()],
        [17 + 13, 44 + 246]
    );
}

#[test]
fn lists_are_capped_at_each_length_unless_all_are_asked_for() {
    let coverage = coverage_of(NOTES, NOTES_SEQUENCES, &Criteria::default());
    for (all_missing, missed) in [(false, 5 + 5), (true, 44 + 5)] {
        let report = ApplicationReport::new(
            &coverage,
            ReportOptions {
                cap: 5,
                all_missing,
            },
        );
        assert_eq!(
            [report.cap, report.covered.len(), report.missed.len()],
            [5, 5 + 5, missed]
        );
    }
    let many: String = (10..35)
        .map(|test| format!("{{\"test\": \"t{test}\", \"events\": [\"Main.file\"]}}\n"))
        .collect();
    let file = &report_on(NOTES, &many, &Criteria::default()).events[0];
    assert_eq!(
        (file.tests.len(), file.tests[0].as_str(), file.more_tests),
        (10, "t10", 15)
    );
}

#[test]
fn generated_and_failed_tests_are_kept_apart() {
    let sequences = r#"
        {"test": "written", "events": ["Main.type"]}
        {"test": "planned", "events": ["Main.type", "Main.type"], "origin": "generated"}
        {"test": "broken", "events": ["Main.type", "Main.type", "Main.find"], "failed": true}
        {"test": "thread", "events": ["Main.file", "Main.quit"], "unordered": true}"#;
    let report = report_on(
        NOTES,
        sequences,
        &Criteria {
            length: 2,
            ..Criteria::default()
        },
    );
    let figures: Vec<_> = report
        .lengths
        .iter()
        .map(|cell| (cell.figure.covered, cell.figure.with_generated))
        .collect();
    assert_eq!(figures, [(3, Some(3)), (0, Some(1))]);
    assert!(
        report
            .missed
            .iter()
            .all(|pair| pair.generated == (pair.events == ["Main.type"; 2]))
    );
    let failed = report.failed.unwrap();
    assert_eq!(
        (failed.tests, failed.would_add),
        (vec!["broken".to_owned()], vec![1, 1])
    );
    assert_eq!(
        failed.sequences,
        [vec!["Main.find"], vec!["Main.type", "Main.find"]]
    );
    assert!(report.notes[0].contains("2 events"));
}

#[test]
fn the_first_gaps_are_at_the_edge_of_what_was_tested() {
    let report = report_on(
        NOTES,
        r#"{"test": "t", "events": ["Main.type"]}"#,
        &Criteria::default(),
    );
    let first: Vec<_> = report
        .gaps
        .iter()
        .take(2)
        .map(|gap| (gap.kind, gap.events[0].as_str()))
        .collect();
    assert_eq!(
        first,
        [
            (GapKind::Invocation, "Main.open"),
            (GapKind::Invocation, "Main.save")
        ]
    );
    assert_eq!(
        report.gaps[0].route.as_deref().unwrap(),
        ["Main.file", "Main.open"]
    );
    let rank = |events: &[&str]| {
        report
            .gaps
            .iter()
            .position(|gap| gap.events == events)
            .unwrap()
    };
    assert!(rank(&["Main.find"]) < rank(&["Open.pick"]));
    assert!(rank(&["Open.pick"]) < rank(&["Main.type", "Main.type"]));
}

#[test]
fn at_length_1_invocations_still_have_their_pairs() {
    let report = report_on(
        NOTES,
        NOTES_SEQUENCES,
        &Criteria {
            length: 1,
            ..Criteria::default()
        },
    );
    assert_eq!(
        [
            report.invocation.written().to_string(),
            report.invocation_termination.written().to_string()
        ],
        ["3/3", "3/6"]
    );
    assert_eq!((report.lengths.len(), report.missed.len()), (1, 0));
}

#[test]
fn exclusions_that_match_nothing_or_were_performed_get_a_warning() {
    let pair = |first: &str, second: &str| Excluded::Pair(first.to_owned(), second.to_owned());
    let event = |pattern: &str| Excluded::Event(pattern.to_owned());
    let criteria = excluding([
        event("Main.quit"),
        event("Main.qiut"),
        event("Main.find_*"),
        pair("Open.pick", "*.ok"),
        pair("Confirm.no", "Confirm.yes"),
    ]);
    let report = report_on(NOTES, NOTES_SEQUENCES, &criteria);
    assert_eq!(report.length(1).unwrap().written().to_string(), "11/11");
    assert_eq!(
        report
            .exclusions
            .iter()
            .map(|exclusion| exclusion.matched)
            .collect::<Vec<_>>(),
        [1, 0, 2, 1, 0]
    );
    assert_eq!(
        report
            .warnings
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [
            "eventcov.toml:2: the exclusion `Main.qiut` matches nothing",
            "eventcov.toml:3: `Main.find_*` is excluded, but the test `types_while_finding` performed it",
            "eventcov.toml:4: `Open.pick → *.ok` is excluded, but the test `opens_a_note` performed it",
            "eventcov.toml:5: the exclusion `Confirm.no → Confirm.yes` matches nothing",
        ]
    );
    assert_eq!(report.warnings[0].fix, "did you mean `Main.quit`?");
}

#[test]
fn only_a_pair_that_cannot_happen_is_a_mismatch() {
    for (skip_menus, expected) in [(false, &[["Main.type", "Main.save"]][..]), (true, &[])] {
        let coverage = coverage_of(
            NOTES,
            NOTES_SEQUENCES,
            &Criteria {
                skip_menus,
                ..Criteria::default()
            },
        );
        let mut report = ApplicationReport::new(&coverage, ReportOptions::default());
        report.find_mismatches(&coverage);
        assert_eq!(
            report
                .mismatches
                .iter()
                .map(|mismatch| mismatch.events.clone())
                .collect::<Vec<_>>(),
            expected
        );
        assert!(
            report
                .mismatches
                .iter()
                .all(|mismatch| mismatch.tests == ["skips_the_menu"]
                    && mismatch.fix.contains("`Main.file`"))
        );
    }
}
