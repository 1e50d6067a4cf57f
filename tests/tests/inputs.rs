//! What the user did, held against what was recorded: one input, one event, and nothing unseen.

use std::collections::BTreeMap;
use std::fs;

use eventcov_tests::{Project, files_in};
use serde_json::Value;

#[test]
fn events_are_what_the_user_did_and_controls_without_one_are_listed() {
    let project = Project::new("inputs");
    let figures = project
        .run("--format json --no-pictures")
        .exits(0)
        .figures();
    let report = &figures.0;

    let mut performed = BTreeMap::new();
    for file in files_in(&project.path("performed")) {
        let thread = file.file_name().unwrap().to_str().unwrap().to_owned();
        performed.insert(thread, fs::read_to_string(file).unwrap());
    }
    assert!(performed.len() > 20);
    performed.retain(|_, events| !events.is_empty());
    eventcov_tests::assert_same_events(&project.recorded("inputs", " / "), &performed);

    // The trace cannot know that unannotated code took a key between the first two.
    let pairs = figures.covered_pairs();
    let is_covered = |pair: &str| pairs.iter().any(|it| it == pair);
    assert!(!is_covered("Main.before Main.between") && is_covered("Main.between Main.after"));

    let code = |entry: &Value| {
        let place = &entry["location"];
        let source = project.read(place["file"].as_str().unwrap());
        let line = source
            .lines()
            .nth(place["line"].as_u64().unwrap() as usize - 1);
        line.unwrap().trim().to_owned()
    };
    let listed = |list: &str, field: &str, keep: &dyn Fn(&Value) -> bool| {
        let entries = report[list]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| keep(it));
        Vec::from_iter(
            entries.map(|it| format!("{} @ {}", it[field].to_string().trim_matches('"'), code(it))),
        )
    };
    assert_eq!(
        listed("unannotated", "name", &|it| it["kind"] == "control"),
        [
            r#"button from stepper @ Part::Unowned => foreign::stepper(ui, "Unowned", &mut self.number),"#,
            "button from browser @ foreign::browser(ui.ctx(), &mut true, &mut self.text);",
            "draggable area from browser @ foreign::browser(ui.ctx(), &mut true, &mut self.text);",
            "text input from browser @ foreign::browser(ui.ctx(), &mut true, &mut self.text);",
            "check box from switch @ foreign::switch!(ui, self.is_open);",
            r#"button @ let _ = ui.button("Unread");"#,
        ]
    );
    assert_eq!(
        listed("mismatches", "message", &|_| true),
        [
            r#"`Main.pass` fired behind `Rules`, which was open @ if ui.button("Pass").clicked() {"#,
            "this had a label that `each` does not list, with text that a test typed @ if ui.button(size).clicked() {",
            r#"this had the label \"Huge\", which `each` does not list @ if ui.button(size).clicked() {"#,
        ]
    );
    assert_eq!(
        listed("forwards", "led_to_event", &|_| true),
        [
            r#"true @ if ui.button("Forwarding").clicked() {"#,
            r#"false @ if ui.button("Dead end").clicked() {"#,
            r#"true @ if ui.button("Reload").clicked() {"#,
            r#"true @ ui.menu_button("More", |ui| {"#,
        ]
    );
    let warnings = listed("warnings", "message", &|_| true);
    let is_of_enter_or_chord = |it: &String| {
        ["two things: `Main.enter`", "two things: `Main.ctrl_"]
            .iter()
            .any(|start| it.contains(start))
    };
    assert!(warnings.iter().all(is_of_enter_or_chord), "{warnings:#?}");
    let both =
        "`Main.ctrl_f6` (src/parts.rs:70), which is credited, and `Main.f6` (src/parts.rs:69)";
    assert!(warnings.iter().any(|it| it.contains(both)), "{warnings:#?}");

    for file in files_in(&project.path("target/eventcov")) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(
            !text.contains("tokS"),
            "{} holds typed text",
            file.display()
        );
    }
    assert!(!report.to_string().contains("tokS"));
}
