//! Reports whose figures were derived apart from this crate.

use eventcov_model::report::LengthFigure;
use eventcov_model::{ApplicationReport, Criteria, Report};
use serde_json::Value;

use crate::report_on;

pub(crate) const NOTES: &str = include_str!("../cases/notes.model.json");
pub(crate) const NOTES_SEQUENCES: &str = include_str!("../cases/notes.sequences.jsonl");

/// Objects may have more fields than expected, but lists no more items.
fn assert_holds(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => fields
            .iter()
            .for_each(|(key, value)| assert_holds(&actual[key], value, &format!("{path}.{key}"))),
        (Value::Array(actual), Value::Array(items)) if actual.len() == items.len() => {
            actual
                .iter()
                .zip(items)
                .enumerate()
                .for_each(|(index, (actual, item))| {
                    assert_holds(actual, item, &format!("{path}[{index}]"))
                });
        }
        _ => assert_eq!(actual, expected, "at {path}"),
    }
}

#[test]
fn notes_gives_the_expected_reports() {
    for (skip_menus, expected) in [
        (false, include_str!("../cases/notes.expected.json")),
        (
            true,
            include_str!("../cases/notes.skip-menus.expected.json"),
        ),
    ] {
        let report = Report::new(vec![report_on(
            NOTES,
            NOTES_SEQUENCES,
            &Criteria {
                length: 4,
                skip_menus,
                ..Criteria::default()
            },
        )]);
        let json = serde_json::to_value(&report).unwrap();
        assert_holds(&json, &serde_json::from_str(expected).unwrap(), "");
        assert_eq!(serde_json::from_value::<Report>(json).unwrap(), report);
    }
}

fn wordpad() -> ApplicationReport {
    report_on(
        include_str!("../cases/wordpad.model.json"),
        "",
        &Criteria {
            length: 6,
            ..Criteria::default()
        },
    )
}

fn totals(lengths: &[LengthFigure]) -> Vec<u64> {
    lengths
        .iter()
        .map(|cell| cell.figure.total.to_u64().unwrap())
        .collect()
}

#[test]
fn wordpad_gives_the_papers_component_rows() {
    let report = wordpad();
    for (name, expected) in [
        ("FileOpen", [10, 80, 640, 5_120, 40_960, 327_680]),
        ("FileSave", [10, 80, 640, 5_120, 40_960, 327_680]),
        ("Print", [12, 108, 972, 8_748, 78_732, 708_588]),
        ("Properties", [13, 143, 1_573, 17_303, 190_333, 2_093_663]),
        ("PageSetup", [11, 88, 704, 5_632, 45_056, 360_448]),
        ("FormatFont", [9, 63, 441, 3_087, 21_609, 151_263]),
    ] {
        let row = report
            .components
            .iter()
            .find(|row| row.name == name)
            .unwrap();
        assert_eq!(totals(&row.lengths), expected, "{name}");
    }
}

#[test]
fn wordpad_gives_the_papers_invocation_rows() {
    let report = wordpad();
    for (from, to, expected) in [
        (
            "Print",
            "Properties",
            &[13, 260, 3_913, 52_520, 663_013][..],
        ),
        ("Main", "FileOpen", &[10, 100, 1_180]),
        ("Main", "FileSave", &[10, 100, 1_180]),
        ("Main", "FormatFont", &[9, 81, 909]),
        ("Main", "Print", &[12, 145, 1_930]),
        // The paper has 11, 110 and 1,298, for it leaves out the dialog that PageSetup opens.
        ("Main", "PageSetup", &[11, 111, 1_308]),
    ] {
        let row = report
            .invocations
            .iter()
            .find(|row| row.from == from && row.to == to)
            .unwrap();
        assert_eq!(
            totals(&row.lengths)[..expected.len()],
            *expected,
            "{from} → {to}"
        );
        assert_eq!(
            [&row.invocation.total, &row.invocation_termination.total],
            [&1.into(), &2.into()]
        );
    }
}
