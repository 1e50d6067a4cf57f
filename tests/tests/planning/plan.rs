use eventcov_tests::Project;
use serde_json::json;

use super::{FILES, files};

fn tests_in(plan: &str) -> Vec<Vec<String>> {
    let events = |line| {
        serde_json::from_value(
            serde_json::from_str::<serde_json::Value>(line).unwrap()["events"].take(),
        )
        .unwrap()
    };
    plan.lines().map(events).collect()
}

#[test]
fn a_plan_closes_every_gap_that_can_be_reached() {
    let project = files(&[("old", "type undo type")]);
    for flags in ["", " --skip-menus"] {
        let plan = project
            .run(&format!("plan {FILES} --format jsonl{flags}"))
            .exits(0);
        project.write("plan.jsonl", &plan.stdout);
        plan.stderr_has("1 gap unreachable from the start of the application:\n     | lost\n");
        let figures = project
            .run(&format!(
                "report {FILES} --sequences plan.jsonl --format json{flags}"
            ))
            .figures();
        let missed = [1, 2, 3].map(|n| figures.length(n).1 - figures.length(n).0);
        assert_eq!(missed, [1, 0, 0]);
        assert_eq!(
            project
                .run(&format!(
                    "plan {FILES} --sequences plan.jsonl --format jsonl{flags}"
                ))
                .exits(0)
                .stdout,
            ""
        );
    }
}

#[test]
fn no_two_of_the_top_tests_have_the_same_steps() {
    let line = format!("plan {FILES} --top 6 --format jsonl");
    let tests = tests_in(&files(&[]).run(&line).exits(0).stdout);
    assert_eq!(
        std::collections::BTreeSet::from_iter(&tests).len(),
        6,
        "{tests:?}"
    );
}

#[test]
fn a_plan_keeps_to_the_exclusions_and_the_limit_on_steps() {
    let project = files(&[]);
    project.write("eventcov.toml", "[[exclude]]\nevent = 'undo'\nreason = 'r'\n[[exclude]]\npair = ['type', 'file']\nreason = 'r'");
    let plan = project
        .run(&format!(
            "plan {FILES} --length 2 --max-steps 3 --format jsonl"
        ))
        .exits(0);
    let tests = tests_in(&plan.stdout);
    assert!(tests.contains(&["file", "save", "no"].map(String::from).to_vec()));
    for test in tests {
        assert!(
            test.len() <= 3
                && !test.join(" ").contains("type file")
                && !test.contains(&"undo".into()),
            "{test:?}"
        );
    }
    plan.stderr_has("4 gaps out of reach within the limit on steps (--max-steps 4 would do)")
        .stderr_has("yes → type");
    project.run(&format!("plan {FILES} --max-steps 0")).exits(2);
}

#[test]
fn steps_and_skeletons_say_what_to_do() {
    let project = files(&[("old", "type undo file save yes")]);
    let steps = project
        .run(&format!("plan {FILES} --length 1"))
        .exits(0)
        .stderr_has("1 test of 3 steps");
    steps
        .stdout_has("1.   open the menu file")
        .stdout_has("2.   click \"Save\", so that its dialog opens")
        .stdout_has("3.   perform no");
    let code = project
        .run(&format!("plan {FILES} --length 1 --format rust"))
        .exits(0);
    code.stdout_has("fn planned_1() {")
        .stdout_has("    // save\n    control(&harness, \"Save\").click();\n");
    project
        .run(&format!("plan {FILES} --length 1 --from-scratch"))
        .stderr_has("for 6 gaps");
}

#[test]
fn skeletons_compile_as_printed_and_perform_their_steps_once_the_application_is_filled_in() {
    let project = Project::new("two-harnesses");
    let gestures = "click double-click triple-click secondary-click middle-click change drag focus lost-focus key key-down text copy cut paste wheel zoom drop-files drop";
    let event = |on: &str| json!({"id": on, "component": "Main", "kind": "system-interaction", "on": on, "label": "\"odd\" {label}"});
    let mut events: Vec<_> = gestures.split(' ').map(event).collect();
    (events[0]["label"], events[9]["shortcut"]) = (json!(null), json!("Ctrl+Shift+No such key"));
    project.write(
        "m.json",
        json!({"root": "Main", "events": events}).to_string(),
    );
    let printed = project
        .run("plan --model m.json --length 1 --format rust")
        .exits(0)
        .stdout;

    project.write("tests/printed.rs", format!("#![deny(warnings)]\n{printed}"));
    let figures = project
        .run("--lib --length 2 --format json")
        .exits(0)
        .figures();
    assert_eq!(figures.length(2), (2, 4));

    let planned = project.run("plan --length 2 --format rust").exits(0).stdout;
    let placeholder = r#"|_ui| todo!("draw the application")"#;
    project.write(
        "tests/planned.rs",
        planned.replace(placeholder, "|ui| counter::ui(ui, &mut 0)"),
    );
    let figures = project
        .run("--lib --test planned --length 2 --format json")
        .exits(0)
        .figures();
    assert_eq!(figures.length(2), (4, 4));
}
