//! The explorer, on applications made to try it.

#[cfg(target_os = "linux")]
mod confinement;
mod planned;
mod versions;
#[cfg(unix)]
mod walks;

use std::collections::BTreeMap;
use std::fs;

use eventcov_tests::{Figures, Outcome, Project, has_cargo_tool, items, repository, spelled};
use serde_json::json;

/// The blocked sequences of one length, with their reasons.
fn blocked(report: &Figures, length: usize) -> BTreeMap<String, &str> {
    let blocked = items(&report.0["exploration"]["blocked"]).iter();
    (blocked.filter(|entry| items(&entry["events"]).len() == length))
        .map(|entry| (spelled(&entry["events"]), entry["reason"].as_str().unwrap()))
        .collect()
}

#[test]
fn every_gesture_is_performed_and_what_is_blocked_can_be_excluded() {
    let project = Project::new("gestures");
    let report = (project.run("-v --format json").exits(0))
        .stderr_has("retrying Main.fire → Main.fire after Main.armed")
        .stderr_has("gave up Main.fire → Main.fire: Main.fire was disabled")
        .figures();
    assert!(
        !project.path("wiped").exists(),
        "an event under `never` was performed"
    );
    assert_eq!(report.0["mismatches"], json!([]));
    assert_eq!(
        report.length(2).0,
        0,
        "generated tests are not written ones"
    );
    assert_eq!(report.0["exploration"]["never_tried"], json!([]));

    let never = ("Main.wipe".to_owned(), "Main.wipe is never to be performed");
    assert_eq!(blocked(&report, 1), BTreeMap::from([never]));
    let mut pairs = blocked(&report, 2);
    pairs.retain(|pair, _| !pair.contains("wipe"));
    // Fire disarms, and Ask opens its dialog when armed.
    let disabled = |pair: &str| (pair.to_owned(), "Main.fire was disabled");
    assert_eq!(
        pairs,
        BTreeMap::from(["Main.ask Main.fire", "Main.fire Main.fire"].map(disabled))
    );

    let text = project.run("report --show-missing").exits(0).stdout;
    let paragraphs = text[text.find("[[exclude]]").unwrap()..].split_inclusive("\n\n");
    let exclusions = String::from_iter(paragraphs.take_while(|it| it.starts_with("[[exclude]]")));
    project.append("eventcov.toml", &exclusions);
    let pairs = &project.run("report --format json").exits(0).figures().0["lengths"][1];
    assert_eq!(pairs["with_generated"], pairs["total"]);

    the_seed_decides_the_run(&project);
    a_misspelt_pattern_stops_the_run(&project);
    sequences_are_replayed_as_they_stand(&project);
}

fn the_seed_decides_the_run(project: &Project) {
    let walk = |tool: &str, seed: u8| {
        let line = format!("{tool} --format json --explore-length 0 --explore-seed {seed}");
        project.run(&line).exits(0).figures()
    };
    let first = walk("test", 1);
    assert_eq!(first.0["exploration"]["steps"], 40);
    assert_eq!(
        walk(
            if has_cargo_tool("nextest") {
                "nextest"
            } else {
                "test"
            },
            1
        ),
        first
    );
    assert_ne!(walk("test", 2), first);
    let untried = project
        .run("--format json -- length_2::Question")
        .exits(0)
        .figures();
    assert!(items(&untried.0["exploration"]["never_tried"]).len() > 50);
}

fn a_misspelt_pattern_stops_the_run(project: &Project) {
    project.replace("eventcov.toml", r#"["Main.wipe"]"#, r#"["Main.wip"]"#);
    project
        .run("")
        .exits(2)
        .stderr_has("eventcov.toml:2")
        .stderr_has("did you mean `Main.wipe`");
    project.replace(
        "eventcov.toml",
        r#"["Main.wip"]"#,
        r#"["gestrues:Main.w*"]"#,
    );
    (project.run("").exits(2))
        .stderr_has("there is no application `gestrues`")
        .stderr_has("did you mean `gestures`");
    project.replace("eventcov.toml", "gestrues", "gestures");
}

fn sequences_are_replayed_as_they_stand(project: &Project) {
    project.write(
        "plan.jsonl",
        r#"{"test": "fine", "events": ["Main.armed", "Main.fire", "Main.keep"]}
           {"test": "early", "events": ["Main.keep", "Main.fire"]}"#,
    );
    let mut command = project.command();
    command
        .env("EVENTCOV_REPLAY", project.path("plan.jsonl"))
        .arg("--format=json");
    let replayed = Outcome::of(&mut command)
        .exits(3)
        .says("step 2 cannot be performed: Main.fire was disabled");
    let lengths = &replayed.figures().0["lengths"];
    assert_eq!(
        [&lengths[0]["with_generated"], &lengths[1]["with_generated"]],
        [3, 2]
    );
}

#[test]
fn every_kind_of_failure_is_shrunk_saved_and_printed_and_costs_no_other_result() {
    let project = Project::new("troubles");
    let report = project
        .run("--format json")
        .exits(3)
        .says("last words")
        .figures();
    let failures = items(&report.0["exploration"]["failures"]);
    let mut found: Vec<_> = (failures.iter())
        .map(|failure| {
            format!(
                "{} {}",
                failure["kind"].as_str().unwrap(),
                spelled(&failure["events"])
            )
        })
        .collect();
    found.sort();
    let expected = [
        "exit Main.arm Main.abort",
        "exit Main.arm Main.exit",
        "hang Main.arm Main.hang",
        "invariant Main.arm Main.break",
        "panic Main.arm Main.panic",
        "unsettled Main.arm Main.spin",
    ];
    assert_eq!(found, expected);

    // Eight events that nine may follow. Only the six failing pairs are missing.
    assert_eq!(report.0["lengths"][1]["with_generated"], 8 * 9 - 6);
    assert_eq!(blocked(&report, 2).len(), 6);
    assert_eq!(report.0["failed"], json!(null));

    let code = |kind: &str| {
        let failure = failures
            .iter()
            .find(|failure| failure["kind"] == kind)
            .unwrap();
        failure["code"].as_str().unwrap()
    };
    project.write(
        "tests/pasted.rs",
        ["panic", "invariant", "unsettled", "hang", "exit"]
            .map(code)
            .concat(),
    );
    (project
        .run("--test pasted --no-report -- --skip hang --skip exit")
        .exits(3))
    .says("0 passed; 3 failed")
    .says("the fuse has blown")
    .says("it is broken")
    .says("exceeded max_steps")
    .never_says("warning: unused");

    saved_failures_come_first_and_pass_once_repaired(&project);
    (project.cargo(["test", "--test", "explore"]).exits(0))
        .stdout_has("run `cargo eventcov` to explore ... ignored")
        .stdout_has("0 passed; 0 failed; 1 ignored");
}

#[test]
fn what_is_forbidden_is_blocked_even_if_comparing_pairs_takes_all_the_time() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"#[derive(Default)]
           pub struct App { pub broken: bool, count: u32 }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut egui::Ui) {
                   std::thread::sleep(std::time::Duration::from_millis(20));
                   if ui.button("Add").clicked() { self.count += 1 }
                   if ui.button("Double").clicked() { self.count *= 2 }
                   if ui.button("Wipe").clicked() {}
               }
           }"#,
    );
    project.append("eventcov.toml", "never = ['Main.wipe']\n");
    let line = "--format json --explore-seconds 0.02 --random-steps 0";
    let report = project.run(line).exits(0).figures();
    assert!(!items(&report.0["related"]).is_empty());
    assert_eq!(blocked(&report, 2).len(), 5);
    // The others were never tried.
    assert_eq!(
        Vec::from_iter(blocked(&report, 1).into_keys()),
        ["Main.wipe"]
    );
}

#[test]
fn a_panic_in_the_standard_library_is_placed_at_its_caller() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"#[derive(Default)]
           pub struct App { pub broken: bool }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut egui::Ui) {
                   if ui.button("Count").clicked() {
                       (0..9).step_by(self.broken.into()).count();
                   }
               }
           }"#,
    );
    let place = || {
        let report = project.run("--format json").exits(3).figures();
        let place = &report.0["exploration"]["failures"][0]["place"];
        place.as_str().unwrap().replace('\\', "/")
    };
    // Nothing can tell the caller without debug information.
    assert!(place().contains("library/core/src/iter"));
    let lines = "[profile.dev.package.troubles]\ndebug = 'line-tables-only'\n";
    project.append("Cargo.toml", lines);
    assert!(place().starts_with("src/lib.rs:8"));
}

#[test]
fn a_failure_that_needs_hurry_is_printed_with_it() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"#[derive(Default)]
           pub struct App { pub broken: bool }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut egui::Ui) {
                   if ui.button("Tap").clicked() {
                       assert!(!ui.input(|input| input.pointer.any_pressed()), "too quick");
                   }
               }
           }"#,
    );
    let code = |line: &str| {
        let report = project.run(line).exits(3).figures();
        let [failure] = items(&report.0["exploration"]["failures"]) else {
            panic!("{}", report.0["exploration"]);
        };
        assert_eq!(failure["reproducible"], true);
        assert_eq!(failure["events"], json!(["Main.tap"]));
        failure["code"].as_str().unwrap().to_owned()
    };
    let found = code("--format json");

    project.write(
        "kept/troubles/every_motion.json",
        r#"{"version": 1, "steps": [
            {"hurried": true, "input": {"press": "Ctrl+Shift+S"}},
            {"hurried": true, "input": {"type": "a \"word\""}},
            {"hurried": true, "input": {"drag": [90, 90]}, "control": {"event": {"id": "Main.tap", "nth": 0}}},
            {"hurried": true, "input": "click", "control": {"event": {"id": "Main.tap", "nth": 0}}}
        ]}"#,
    );
    project.append("eventcov.toml", "failures = 'kept'\n");
    let saved = code("--format json -- failures::").replace("fn panic_", "fn saved_");
    project.write("tests/pasted.rs", found + &saved);
    let pasted = project.run("--test pasted --no-report").exits(3);
    assert_eq!(
        pasted.stdout.matches("\ntoo quick\n").count(),
        2,
        "{pasted:?}"
    );
}

#[test]
fn steps_that_cancel_out_only_together_are_all_left_out() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"#[derive(Default)]
           pub struct App { pub broken: bool, turns: u8, pins: u8 }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut egui::Ui) {
                   if ui.button("Turn").clicked() {
                       self.turns += 1;
                   }
                   if ui.button("Pin").clicked() {
                       self.pins += 1;
                   }
                   if ui.button("Open").clicked() {
                       self.broken = self.pins % 3 == 2 && self.turns % 3 == 0;
                   }
               }
           }"#,
    );
    for seed in 0..6 {
        let line = format!("--format json --random-steps 200 --explore-seed {seed} -- random::");
        let run = project.run(&line).exits(3);
        let report = run.stderr_has("shrinking a failure (invariant)").figures();
        let [failure] = items(&report.0["exploration"]["failures"]) else {
            panic!("{}", report.0["exploration"]);
        };
        let events = spelled(&failure["events"]);
        assert_eq!(events, "Main.pin Main.pin Main.open", "seed {seed}");
    }
}

fn saved_failures_come_first_and_pass_once_repaired(project: &Project) {
    let listed = project
        .run("--test explore --no-report -- --list")
        .exits(0)
        .stdout;
    assert_eq!(
        listed
            .lines()
            .take_while(|line| line.starts_with("failures::"))
            .count(),
        6,
        "{listed}"
    );

    let mut repaired = project.command();
    repaired
        .env("REPAIRED", "1")
        .args(["--test", "explore", "--", "failures::"]);
    Outcome::of(&mut repaired).exits(0).stdout_has("6 passed");

    let frozen = fs::read(repository().join("tests/frozen/v1/failures/blown_fuse.json")).unwrap();
    project.write("kept/troubles/blown_fuse.json", frozen);
    project.write("kept/troubles/future.json", r#"{"version": 3}"#);
    project.append("eventcov.toml", "failures = 'kept'\n");
    (project.run("--test explore -- failures::").exits(3))
        .stdout_has("panic: the fuse has blown")
        .stdout_has("future.json: this saved failure has version 3");
}

#[test]
fn what_is_marked_skip_is_not_pressed_in_the_search_for_a_handler() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"use egui::{Key, Sense, Ui, UiBuilder};

           #[derive(Default)]
           pub struct App { pub broken: bool, text: String }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut Ui) {
                   tick();
                   // A click beside the field would land on this.
                   let row = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
                       ui.allocate_space(egui::vec2(400.0, 200.0));
                       let label = ui.label("Text").id;
                       #[event(name = "text")]
                       ui.text_edit_singleline(&mut self.text).labelled_by(label);
                   });
                   #[event(skip = "destructive")]
                   if row.response.clicked() {
                       panic!("the row");
                   }
                   #[event(skip = "destructive")]
                   if ui.button("Erase").clicked() {
                       panic!("the button");
                   }
                   #[event(skip = "destructive")]
                   if ui.input(|input| input.key_pressed(Key::Delete)) {
                       panic!("the key");
                   }
                   #[event(skip = "for developers")]
                   ui.menu_button("Debug", |_| panic!("the menu"));
                   unannotated(ui);
               }
           }

           fn unannotated(ui: &mut Ui) {
               if ui.input(|input| input.key_pressed(Key::F5)) {
                   refresh();
               }
           }

           #[eventcov::handler]
           fn refresh() {}

           #[eventcov::handler(skip = "a timer")]
           fn tick() {}"#,
    );
    let report = project.run("--format json").exits(0).figures();
    // F5 is tried after every control, and after Delete.
    assert_eq!(report.events(), ["Main.refresh", "Main.text"]);
    assert_eq!(report.0["lengths"][1]["with_generated"], 4);

    project.append("eventcov.toml", "never = ['Main.erase']\n");
    let refusal = project.run("").exits(2);
    refusal.stderr_has("`Main.erase` is marked `skip`");
}
