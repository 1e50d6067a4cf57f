//! The published JSON Schemas are current, and describe real files.

use std::fs;

use eventcov_tests::{Project, repository};
use serde_json::{Value, json};

const MODEL: &str = "coverage-model/tests/cases/notes.model.json";
const SEQUENCES: &str = "coverage-model/tests/cases/notes.sequences.jsonl";

fn read(file: &str) -> String {
    fs::read_to_string(repository().join(file)).unwrap()
}

/// Also checks that `value` with a `spoilt` field is refused, at that field.
#[track_caller]
fn assert_describes(name: &str, mut value: Value, spoilt: &str) {
    let schema = serde_json::from_str(&read(&format!("schemas/{name}.schema.json"))).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let faults = |value: &Value| {
        let errors = validator.iter_errors(value);
        Vec::from_iter(errors.map(|error| format!("{}: {error}", error.instance_path())))
    };
    assert_eq!(faults(&value), [""; 0]);
    *value.pointer_mut(spoilt).unwrap() = json!(-1);
    let faults = faults(&value);
    assert!(
        faults
            .iter()
            .any(|fault| spoilt.starts_with(fault.split(':').next().unwrap()))
    );
}

#[test]
fn the_published_schemas_are_current() {
    let project = Project::empty("anywhere");
    for name in ["settings", "model", "sequences", "report"] {
        let file = format!("schemas/{name}.schema.json");
        let current = project.eventcov(["schema", name]).exits(0).stdout;
        let fix = format!("cargo run --bin cargo-eventcov -- schema {name} > {file}");
        assert!(current == read(&file), "it is out of date; run `{fix}`");
    }
}

#[test]
fn real_input_is_valid() {
    let settings = toml::from_str(&read("tests/frozen/v1/eventcov.toml")).unwrap();
    assert_describes("settings", settings, "/fail-under/events");
    let model = serde_json::from_str(&read(MODEL)).unwrap();
    assert_describes("model", model, "/events/0/kind");
    for line in read(SEQUENCES).lines() {
        assert_describes(
            "sequences",
            serde_json::from_str(line).unwrap(),
            "/events/0",
        );
    }
}

#[test]
fn a_real_report_with_a_verdict_is_valid() {
    let project = Project::empty("notes");
    project.write("model", read(MODEL));
    project.write("tests", read(SEQUENCES));
    let report = "report --model model --sequences tests --length 32";
    project
        .run(&format!("{report} --save-baseline saved"))
        .exits(0);
    project.replace(
        "tests",
        r#""opens_a_note""#,
        r#""a", "origin": "generated""#,
    );
    project.replace("tests", r#""skips_the_menu""#, r#""b", "failed": true"#);
    project.replace("model", "Main.quit", "Main.exit");
    let exclusion = "[[exclude]]\npair = ['Main.type', 'Main.find*']\nreason = 'a'";
    project.write("eventcov.toml", exclusion);
    let gates = "--baseline saved --fail-under-length 32=1 --deny-mismatch --format json";
    let report = project.run(&format!("{report} {gates}")).exits(3).json();
    assert!(report["applications"][0]["lengths"][31]["total"].is_string());
    assert_describes("report", report, "/verdict/gates/0/status");
}
