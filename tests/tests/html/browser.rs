//! Writes the reports that `tests/browser/*.test.js` open, and runs those tests.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use eventcov_tests::{Project, files_in, repository};
use serde_json::{Value, json};

use super::models::{FROM_FILES, case, notes};
use super::pictures::{frozen_run, stored};

/// `tests/browser/text.test.js` looks for it.
const MARKUP: &str = "</script><img src=x onerror=\"alert('&amp;')\"><!-- \u{202e}שלום 🦀";

#[test]
#[ignore = "needs Node.js and Chromium: run tests/browser/check"]
fn the_page_works_in_a_browser() {
    let reports = Project::empty("reports");
    let write = |name: &str, project: &Project, line: &str, exit: i32| {
        let page = project.run(&format!("{line} --format html")).exits(exit);
        reports.write(format!("{name}.html"), page.stdout);
    };
    write("sketch", &Project::new("pictured"), "test", 0);
    write(
        "notes",
        &regressed(),
        &format!("{FROM_FILES} --baseline base.json"),
        1,
    );
    write("markup", &full_of_markup(), FROM_FILES, 0);
    write("large", &large(), FROM_FILES, 0);
    write("workspace", &Project::new("workspace"), "-p editor", 0);
    let explored = Project::new("stamps");
    write("explored", &explored, "test", 3);
    reports.write("explored.txt", explored.run("report").exits(3).stdout);
    add_a_step_that_is_no_event(&explored);
    write("dragged", &explored, "report", 3);
    let tiny = r#"[8.0, 20.0], Button::new(egui::RichText::new("Pad").size(4.0))"#;
    explored.replace("src/lib.rs", r#"[120.0, 40.0], Button::new("Pad")"#, tiny);
    write("narrow", &explored, "test", 3);
    write("menus", &menus(), FROM_FILES, 0);
    write("unopened", &unopened(), FROM_FILES, 0);
    let gated = format!("{FROM_FILES} --count-generated --fail-under-events 100");
    write("walked", &walked(), &gated, 1);
    let broken = frozen_run();
    stored(&broken)
        .iter()
        .for_each(|file| fs::write(file, "").unwrap());
    write("broken", &broken, "report target/eventcov/run", 0);

    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(["test", "--silent"])
        .env("REPORTS", reports.root());
    let status = npm.current_dir(repository().join("tests/browser")).status();
    assert!(status.expect("npm is installed").success());
}

/// Only a random walk would find such a failure, so the stored one is changed.
fn add_a_step_that_is_no_event(project: &Project) {
    let files = files_in(&project.path("target/eventcov/run"));
    let is_findings = |file: &&PathBuf| file.extension().is_some_and(|it| it == "explored");
    let findings = files.iter().find(is_findings).unwrap();
    let (click, drag) = (r#""click Main.print""#, r#""drag `<img src=x>` by 5, 0""#);
    project.replace(
        findings.to_str().unwrap(),
        click,
        &format!("{drag},{click}"),
    );
}

/// The notes application, after it lost a test and gained others of every kind.
fn regressed() -> Project {
    let project = notes();
    let exclusion = "[[exclude]]\npair = ['Main.type', 'Main.find']\nreason = 'by design'\n";
    project.write("eventcov.toml", exclusion);
    project.write("tests.jsonl", lines([
        json!({ "test": "opens", "events": ["Main.file", "Main.open", "Open.pick", "Open.ok", "Main.type"] }),
        json!({ "test": "quits", "events": ["Main.file", "Main.quit"] }),
    ]));
    project
        .run(&format!("{FROM_FILES} --save-baseline base.json"))
        .exits(0);
    project.write("tests.jsonl", lines([
        json!({ "test": "opens", "events": ["Main.file", "Main.open", "Open.pick", "Open.ok", "Main.type"] }),
        json!({ "test": "cancels", "events": ["Main.file", "Main.open", "Open.cancel"] }),
        json!({ "test": "planned", "events": ["Main.type", "Main.type"], "origin": "generated" }),
    ]));
    project
}

/// Of the pairs that begin with typing, a planned test covers one and a random walk another.
fn walked() -> Project {
    let project = notes();
    project.write("tests.jsonl", lines([
        json!({ "test": "planned", "events": ["Main.type", "Main.type"], "origin": "generated" }),
        json!({ "test": "walk", "events": ["Main.type", "Main.find"], "origin": "random" }),
    ]));
    project
}

/// Saving is performed, but never opens its dialog.
fn unopened() -> Project {
    let project = notes();
    let test = json!({ "test": "saves", "events": ["Main.file", "Main.save", "Main.type"] });
    project.write("tests.jsonl", lines([test]));
    project
}

fn full_of_markup() -> Project {
    let project = Project::empty("markup");
    let mut model: Value = serde_json::from_str(&case("notes.model.json")).unwrap();
    let [opener, closer] = ["open", "close"].map(|verb| format!("{verb} #&= {MARKUP}"));
    model["name"] = MARKUP.into();
    model["events"].as_array_mut().unwrap().extend([
        json!({ "id": opener, "component": "Main", "kind": "restricted-focus", "opens": MARKUP, "label": MARKUP }),
        json!({ "id": closer, "component": MARKUP, "kind": "termination", "label": MARKUP }),
    ]);
    project.write("model.json", model.to_string());
    project.write(
        "tests.jsonl",
        lines([json!({ "test": MARKUP, "events": [opener, closer] })]),
    );
    project
}

/// More events than the matrix and the list show at once.
fn large() -> Project {
    let project = Project::empty("large");
    let event = |n| json!({ "id": format!("Main.e{n}"), "component": "Main", "kind": "system-interaction" });
    let events: Vec<_> = (0..250).map(event).collect();
    project.write(
        "model.json",
        json!({ "root": "Main", "events": events }).to_string(),
    );
    project.write(
        "tests.jsonl",
        lines([json!({ "test": "far", "events": ["Main.e240", "Main.e249"] })]),
    );
    project
}

/// 350 events, most of which can follow only their menu.
fn menus() -> Project {
    let project = Project::empty("menus");
    let mut events = Vec::new();
    for menu in (0..10).map(|n| format!("Main.m{n}")) {
        events.push(json!({ "id": menu, "component": "Main", "kind": "menu-open" }));
        events.extend((0..34).map(|n| {
            json!({ "id": format!("{menu}.i{n}"), "component": "Main", "kind": "system-interaction", "within": menu })
        }));
    }
    let model = json!({ "root": "Main", "events": events });
    project.write("model.json", model.to_string());
    project.write("tests.jsonl", "");
    project
}

fn lines(tests: impl IntoIterator<Item = Value>) -> String {
    tests.into_iter().map(|test| format!("{test}\n")).collect()
}
