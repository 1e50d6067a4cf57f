//! Reading files: sound ones, damaged ones, and random damage.

use std::time::Duration;

use eventcov_model::{
    ApplicationReport, Coverage, Criteria, Diagnostic, Flow, Model, Origin, Recording,
    ReportOptions, SequencesReader, sequences_line,
};
use fastrand::Rng;

use crate::cases::{NOTES, NOTES_SEQUENCES};

const EFG: &str = include_str!("../cases/clock.EFG");
const TST: &str = include_str!("../cases/clock.tst");

fn notes() -> Model {
    Model::from_json("notes.json", NOTES).unwrap()
}

fn clock() -> Model {
    Model::from_efg("graphs/clock.EFG", EFG).unwrap()
}

#[track_caller]
fn assert_error(error: &Diagnostic, line: u32, words: &str) {
    assert!(
        error.location.as_ref().unwrap().line == line
            && format!("{} {}", error.message, error.fix).contains(words),
        "{error:?}"
    );
}

#[test]
fn a_recording_survives_writing_and_reading() {
    let model = notes();
    let plain = Recording::new("a \"quoted\"\nname", model.events().take(2).collect());
    assert_eq!(
        sequences_line(&model, &plain),
        "{\"test\":\"a \\\"quoted\\\"\\nname\",\"events\":[\"Main.file\",\"Main.open\"]}\n"
    );
    let full = Recording {
        origin: Origin::Random,
        failed: true,
        unordered: true,
        duration: Some(Duration::from_millis(1500)),
        ..plain.clone()
    };
    let text = sequences_line(&model, &plain) + &sequences_line(&model, &full);
    assert_eq!(
        SequencesReader::new(&model, "s").read(&text).unwrap(),
        [plain, full]
    );
}

#[test]
fn escapes_marks_blank_lines_and_foreign_fields_change_nothing() {
    let model = notes();
    let read = |text: &str| SequencesReader::new(&model, "s").read(text).unwrap();
    let odd = NOTES_SEQUENCES
        .replace("Main.", "Main\\u002e")
        .replace("{", "\u{feff}{\"machine\": [1], ")
        .replace('\n', "\r\n \r\n");
    assert_eq!(read(odd.trim_end()), read(NOTES_SEQUENCES));
    let odd = NOTES
        .replace("\"kind\"", "\"toolkit\": {}, \"kind\"")
        .replace('\n', "\r\n");
    assert_eq!(
        Model::from_json("notes.json", &odd).unwrap().file(),
        model.file()
    );
}

#[test]
fn a_bad_line_of_sequences_is_named() {
    for (line, words) in [
        (
            r#"{"test": "t", "events": ["Main.tpye"]}"#,
            "no event `Main.tpye` did you mean `Main.type`?",
        ),
        (r#"{"test": "t", "events": ["Main.type""#, "cut short"),
        (r#"{"test": "t"}"#, "missing field `events`"),
        (
            r#"{"test": "t", "events": [], "faild": true}"#,
            "did you mean `failed`?",
        ),
        (
            r#"{"test": "t", "events": [], "origin": "generatd"}"#,
            "did you mean `generated`?",
        ),
        (r#"{"test": "t", "events": [], "seconds": -1}"#, "negative"),
        (
            r#"{"version": 2, "test": "t", "events": []}"#,
            "has version 2, and",
        ),
        (r#"{"version": 2, "steps": []}"#, "has version 2, and"),
        (
            r#"{"version": 0, "test": "t", "events": []}"#,
            "has version 0, and",
        ),
        (
            r#"["t", ["Main.type"]]"#,
            "an object with `test` and `events`",
        ),
    ] {
        let error = SequencesReader::new(&notes(), "s")
            .read(&format!("{NOTES_SEQUENCES}\n{line}"))
            .unwrap_err();
        assert_error(&error, 7, words);
    }
}

#[test]
fn a_bad_model_is_named_with_its_line() {
    for (old, new, line, words) in [
        ("\"version\": 1", "\"version\": 2", 1, "has version 2, and"),
        ("\"version\": 1", "\"version\": 0", 1, "has version 0, and"),
        (
            "\"menu-open\"",
            "\"menu_open\"",
            9,
            "did you mean `menu-open`?",
        ),
        (
            "\"menu-open\"},",
            "\"menu-open\"}",
            10,
            "expected `,` or `]`",
        ),
        ("\"windows\"", "\"window\"", 5, "did you mean `windows`?"),
        ("\"root\": \"Main\",", "", 24, "missing field `root`"),
    ] {
        assert_error(
            &Model::from_json("m", &NOTES.replace(old, new)).unwrap_err()[0],
            line,
            words,
        );
    }
    assert_eq!(
        Model::from_json("m", &NOTES.replace("\"version\": 1,", ""))
            .unwrap()
            .file()
            .version,
        1
    );
}

#[test]
fn a_guitar_graph_counts_plain_walks() {
    let model = clock();
    let flow = Flow::new(&model, &Criteria::default()).unwrap();
    assert_eq!(
        model.ids(&flow.shown(model.root()).collect::<Vec<_>>()),
        ["e_menu", "e_tick"]
    );
    assert_eq!(
        model
            .event(model.find_event("e_alarm").unwrap())
            .entry
            .label
            .as_deref(),
        Some("Alarm & timer")
    );
    let recording = Recording::from_tst(&model, "sets", "sets.tst", TST).unwrap();
    let report = ApplicationReport::new(
        &Coverage::new(&flow, vec![recording]).unwrap(),
        ReportOptions::default(),
    );
    assert_eq!(
        report
            .lengths
            .iter()
            .map(|cell| cell.figure.written().to_string())
            .collect::<Vec<_>>(),
        ["3/4", "2/8", "1/18"]
    );
    assert_eq!(
        (
            report.name.as_str(),
            report.components.len(),
            report.warnings.len()
        ),
        ("clock", 0, 0)
    );
    let as_json = serde_json::to_string(model.file()).unwrap();
    assert_eq!(
        Model::from_json("m", &as_json).unwrap().file(),
        model.file()
    );
}

#[test]
fn a_bad_guitar_file_is_named_with_its_line() {
    for (old, new, line, words) in [
        (
            "<EventId>e_menu</EventId>",
            "<Window>Clock</Window>",
            4,
            "older dialect",
        ),
        ("<EventId>e_menu</EventId>", "", 4, "no `<EventId>`"),
        ("<EventId>e_tick", "<EventId>e_menu", 19, "declared twice"),
        ("EXPAND", "EXPND", 7, "did you mean `EXPAND`?"),
        ("<E>2</E>", "<E>3</E>", 35, "`<E>` cannot be `3`"),
        ("<E>2</E>", "", 35, "has 3 cells"),
        (
            "<Row><E>0</E><E>0</E><E>0</E><E>1</E></Row>",
            "",
            40,
            "3 rows",
        ),
        ("</Events>", "</Evnts>", 33, "damaged"),
        ("</EFG>", "", 41, "ends in the middle"),
        ("</EFG>", "</EFG><EFG/>", 40, "goes on"),
        ("<EFG>", "<GUIStructure>", 2, "does not begin with `<EFG>`"),
    ] {
        assert_error(
            &Model::from_efg("g", &EFG.replacen(old, new, 1)).unwrap_err()[0],
            line,
            words,
        );
    }
    for (old, new, line, words) in [
        ("e_alarm", "e_alram", 8, "did you mean `e_alarm`?"),
        ("<EventId>e_ok</EventId>", "", 14, "one `<EventId>`"),
    ] {
        assert_error(
            &Recording::from_tst(&clock(), "t", "t", &TST.replace(old, new)).unwrap_err(),
            line,
            words,
        );
    }
}

/// `text` with a few pieces cut out, or copied from elsewhere in it.
fn damaged(text: &str, random: &mut Rng) -> String {
    let mut pieces: Vec<_> = text.split_inclusive(['"', '<', '>', ',']).collect();
    for _ in 0..random.usize(1..4) {
        let (at, copied) = (
            random.usize(..pieces.len()),
            pieces[random.usize(..pieces.len())],
        );
        match random.u8(..4) {
            0 => drop(pieces.remove(at)),
            1 => pieces.insert(
                at,
                random
                    .choice(["é", "\n", "&", "\\", "[", "\u{feff}", copied])
                    .unwrap(),
            ),
            _ => pieces[at] = copied,
        }
    }
    pieces.concat()
}

#[test]
fn random_damage_gives_a_report_or_an_error_with_a_place() {
    let (notes, clock, mut random) = (notes(), clock(), Rng::with_seed(0));
    let mut errors = Vec::new();
    for _ in 0..crate::seeds(1500) {
        for read in [
            Model::from_json("m", &damaged(NOTES, &mut random)),
            Model::from_efg("m", &damaged(EFG, &mut random)),
        ] {
            match read {
                Ok(model) => {
                    let flow = Flow::new(
                        &model,
                        &Criteria {
                            length: 2,
                            skip_menus: random.bool(),
                            ..Criteria::default()
                        },
                    )
                    .unwrap();
                    let report = ApplicationReport::new(
                        &Coverage::new(&flow, Vec::new()).unwrap(),
                        ReportOptions::default(),
                    );
                    assert_eq!(
                        report.length(2).unwrap().total,
                        (flow.pairs().count() as u64).into()
                    );
                }
                Err(found) => errors.extend(found),
            }
        }
        errors.extend(
            SequencesReader::new(&notes, "s")
                .read(&damaged(NOTES_SEQUENCES, &mut random))
                .err(),
        );
        errors.extend(Recording::from_tst(&clock, "t", "t", &damaged(TST, &mut random)).err());
        assert_eq!(
            errors
                .drain(..)
                .find(|error| error.location.is_none() || error.fix.is_empty()),
            None
        );
    }
}
