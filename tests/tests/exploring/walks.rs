//! What the random walks find, and what they leave alone.

use std::fs;

use eventcov_tests::{Outcome, Project, SMALL_BUGS, hunt, items};
use serde_json::{Value, json};

fn run(project: &Project, app: &str, line: &str) -> Outcome {
    Outcome::of(
        project
            .command()
            .env("APP", app)
            .args(line.split_whitespace()),
    )
}

#[test]
fn each_kind_of_bug_is_found_shrunk_replayed_and_printed_without_annotations() {
    let (project, mut pasted) = (Project::new("bugs"), String::new());
    for (app, words) in SMALL_BUGS {
        let mut command = project.command();
        let find = hunt(command.env("APP", app).arg("--random-steps=60000"), words);
        assert!(find.is_some_and(|it| it.steps <= 5), "{app}: {find:?}");

        let report = run(&project, app, "--format json --test explore -- failures::")
            .exits(3)
            .figures();
        let is_it = |it: &&Value| it["message"].as_str().unwrap().contains(words);
        let failure = items(&report.0["exploration"]["failures"])
            .iter()
            .find(is_it)
            .expect(app);
        pasted += &(failure["code"].as_str().unwrap())
            .replace(failure["id"].as_str().unwrap(), app)
            .replace(r#"&std::env::var("APP").unwrap()"#, &format!("{app:?}"));
        fs::remove_dir_all(project.path("target/eventcov/failures")).unwrap();
    }
    project.write("tests/pasted.rs", pasted);
    let output = project
        .cargo(["test", "--test", "pasted"])
        .exits(101)
        .never_says("warning")
        .stdout;
    for (app, words) in SMALL_BUGS {
        let (_, rest) = output
            .split_once(&format!("---- {app} stdout ----"))
            .expect(app);
        assert!(
            rest.split("\n---- ").next().unwrap().contains(words),
            "{app}: {rest}"
        );
    }

    correct_applications_get_warnings_at_most(&project);
    (run(&project, "zoom", "--random-steps 2 --save-baseline saved").exits(5))
        .stderr_has("no coverage to gate on");
    the_rules_are_checked_only_as_declared(&project);
}

/// Saved steps are held against the rules again, so none of these has to be come upon.
#[test]
fn the_rules_accept_what_only_looks_wrong() {
    let project = Project::new("bugs");
    let on = |role, label, input| json!({"control": {"node": {"role": role, "label": label, "nth": 0}}, "input": input});
    let click = |label| on("Button", label, "click");
    let undone = |steps: &[Value]| [steps, &[click("Edit"), click("Undo")]].concat();
    let cases = [
        (
            "two_edits_in_one_gesture",
            undone(&[on("CheckBox", "Sorted", "double-click")]),
        ),
        (
            "a_combo_box",
            undone(&[
                on("ComboBox", "Unit", "click"),
                click("Bags"),
                on("CheckBox", "Help", "click"),
            ]),
        ),
        (
            "a_row_that_was_selected",
            undone(&["Bolts", "Edit", "Remove…", "Yes"].map(click)),
        ),
        (
            "a_field_out_of_view",
            vec![
                json!({"input": {"resize": [150, 400]}}),
                on("SpinButton", "Level", "give-focus"),
                click("Nails"),
            ],
        ),
    ];
    for (name, steps) in &cases {
        let saved = json!({"version": 2, "steps": steps});
        project.write(
            format!("target/eventcov/failures/bugs/{name}.json"),
            saved.to_string(),
        );
    }
    (run(
        &project,
        "correct_stock",
        "--test explore --no-report -- failures::",
    )
    .exits(0))
    .stdout_has("4 passed; 0 failed; 0 ignored");
}

fn correct_applications_get_warnings_at_most(project: &Project) {
    let warnings = |app| {
        let report = run(
            project,
            app,
            "--format json --test explore --random-steps 1200",
        )
        .exits(0)
        .figures();
        Value::from_iter(
            items(&report.0["warnings"])
                .iter()
                .map(|it| it["message"].clone()),
        )
    };
    let unchecked = |rule| format!("the explorer never came to check the rule `{rule}`");
    assert_eq!(
        warnings("correct_notes"),
        json!([unchecked("harmless-focus")])
    );
    let unnamed = "the explorer saw inputs that have no name: TextInput";
    let missing = "the explorer saw characters that no font has: U+10FFFD";
    assert_eq!(
        warnings("correct_form"),
        json!([unnamed, missing, unchecked("undo")])
    );
}

fn the_rules_are_checked_only_as_declared(project: &Project) {
    let with = |settings: &str, app: &str| {
        let _ = fs::remove_dir_all(project.path("target/eventcov/failures"));
        let settings = format!("[explore]\nconfine = 'where-possible'\n{settings}");
        project.write("eventcov.toml", settings);
        run(project, app, "--test explore --random-steps 200")
    };
    with("", "id_clash").exits(3).says("allow-id-clashes");
    with("allow-id-clashes = true", "id_clash").exits(0);
    with("undo = [{ label = 'Undo' }]", "undo_misplaces").exits(3);
    with(
        "undo = [{ label = 'Undo' }]\nvolatile = ['Ash', 'Birch']",
        "undo_misplaces",
    )
    .exits(0);
    with("", "narrow_window").exits(3).says("min-size");
    with("min-size = [300, 100]", "narrow_window").exits(0);
    for (settings, cause) in [
        ("undo = ['Undo']", "{ label = \"Undo\" }"),
        ("undo = [{ name = 'Undo' }]", "`undo` takes"),
        ("volatile = ['']", "nearly every text"),
        ("min-size = [300]", "a width and a height"),
    ] {
        with(settings, "zoom")
            .exits(2)
            .stderr_has(cause)
            .stderr_has("eventcov.toml:3");
    }
}

#[test]
fn no_gesture_reaches_what_is_skipped_or_forbidden() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"use egui::{Sense, Slider, Ui};

           #[derive(Default)]
           pub struct App { pub broken: bool, level: u8, text: String, wipes: bool }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut Ui) {
                   if ui.button("Fine").clicked() {}
                   #[event(skip = "destructive")]
                   ui.add(Slider::new(&mut self.level, 0..=9).text("Level"));
                   #[event(skip = "destructive")]
                   ui.text_edit_singleline(&mut self.text);
                   #[event(skip = "destructive")]
                   foreign(ui);
                   #[event(name = "wipe")]
                   ui.checkbox(&mut self.wipes, "Wipe");
                   #[event(skip = "destructive")]
                   if ui.input(|input| input.zoom_delta()) != 1.0 {
                       panic!("the zoom");
                   }
                   self.broken = self.level > 0 || !self.text.is_empty() || self.wipes;
               }
           }

           fn foreign(ui: &mut Ui) {
               let area = ui.allocate_response(egui::vec2(500.0, 300.0), Sense::click_and_drag());
               ui.painter().debug_text(area.rect.center(), egui::Align2::LEFT_TOP, egui::Color32::RED, "Inside");
               assert!(!area.clicked() && !area.secondary_clicked() && !area.dragged(), "the area");
           }"#,
    );
    project.append("eventcov.toml", "never = ['Main.wipe']\n");
    // One of these would give the area the focus.
    for tabs in 1..8 {
        let keys = format!("{}Enter", "Tab then ".repeat(tabs));
        let drag = json!({"drag-to": {"to": {"by": [0, 40]}, "meanwhile": {"press": keys}}});
        let saved = json!({"version": 2, "steps": [{"at": [95, 80], "input": drag}]});
        let file = format!("target/eventcov/failures/troubles/tabs_{tabs}.json");
        project.write(file, saved.to_string());
    }
    let line = "--format json --explore-length 0 --random-steps 1500";
    let report = project.run(line).exits(0).figures();
    assert_eq!(report.0["lengths"][0]["with_generated"], 1);
}
