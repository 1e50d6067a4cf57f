//! `plan`, `minimize`, `study` and `--lines`.

mod minimize;
mod plan;
mod ranking;
mod study;
mod tools;

use eventcov_tests::Project;
use serde_json::json;

/// A folder with `m.json`, a model with a menu, a dialog and a dialog that nothing opens, and
/// `s.jsonl` with these tests.
fn files(tests: &[(&str, &str)]) -> Project {
    let event = |id: &str, component: &str, kind: &str| json!({"id": id, "component": component, "kind": kind});
    let mut events = [
        event("file", "Main", "menu-open"),
        event("save", "Main", "restricted-focus"),
        event("type", "Main", "system-interaction"),
        event("undo", "Main", "system-interaction"),
        event("yes", "Confirm", "termination"),
        event("no", "Confirm", "termination"),
        event("lost", "Orphan", "termination"),
    ];
    for (key, value) in [
        ("within", json!("file")),
        ("opens", json!("Confirm")),
        ("maybe", json!(true)),
        ("label", json!("Save")),
    ] {
        events[1][key] = value;
    }
    let project = Project::empty("files");
    project.write(
        "m.json",
        json!({"version": 1, "name": "notes", "root": "Main", "events": events}).to_string(),
    );
    let line = |(test, events): &(&str, &str)| {
        format!(
            "{}\n",
            json!({"test": test, "events": Vec::from_iter(events.split(' '))})
        )
    };
    project.write("s.jsonl", tests.iter().map(line).collect::<String>());
    project
}

const FILES: &str = "--model m.json --sequences s.jsonl";
