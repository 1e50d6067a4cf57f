//! With 2,000 events the HTML report stays under 10 MB, and each view can be used within 2 s.
//!
//! Run it with `cargo bench --bench html`, after `tests/browser/check` has installed its tools.

use std::process::{Command, ExitCode};
use std::time::Instant;

use eventcov_tests::{Outcome, Project, isolated, release_executable, repository};
use serde_json::{Value, json};

const EVENTS: usize = 2_000;
const TESTS: usize = 2_000;
const MOST_MEGABYTES: f64 = 10.0;
const MOST_SECONDS: f64 = 2.0;

/// A model's events, and tests of 50 steps.
type Workload = (Vec<Value>, Vec<Vec<String>>);

fn main() -> ExitCode {
    let executable = release_executable();
    let browser = repository().join("tests/browser");
    let mut met = true;
    for (name, (events, tests)) in [("50 dialogs", dialogs()), ("one component", flat())] {
        assert_eq!(events.len(), EVENTS);
        let project = Project::empty("html");
        let model = json!({ "root": "Main", "events": events });
        let line = |(n, events)| json!({ "test": format!("suite::test_{n}"), "events": events });
        let lines = tests
            .iter()
            .enumerate()
            .map(|test| format!("{}\n", line(test)));
        project.write("model.json", model.to_string());
        project.write("tests.jsonl", String::from_iter(lines));

        let mut command = isolated(&executable);
        command.args("report --model model.json --sequences tests.jsonl --format html".split(' '));
        let started = Instant::now();
        let page = Outcome::of(command.current_dir(project.root()))
            .exits(0)
            .stdout;
        let (megabytes, took) = (page.len() as f64 / 1e6, started.elapsed());
        println!("{name}: {megabytes:.1} MB of {MOST_MEGABYTES} allowed, written in {took:.2?}");
        met &= megabytes < MOST_MEGABYTES;

        if !browser.join("node_modules").is_dir() {
            println!("  not opened in a browser: run tests/browser/check first");
            continue;
        }
        project.write("report.html", page);
        let mut node = Command::new("node");
        node.arg(browser.join("timing.js"))
            .arg(project.path("report.html"));
        for line in Outcome::of(&mut node).exits(0).stdout.lines() {
            let (view, seconds) = line.split_once(' ').expect("a view and a time");
            let seconds: f64 = seconds.parse().expect("a time");
            println!("  {view:10} usable after {seconds:.2} s of {MOST_SECONDS} allowed");
            met &= seconds < MOST_SECONDS;
        }
    }
    ExitCode::from(u8::from(!met))
}

/// Every event may follow every other: four million pairs.
fn flat() -> Workload {
    let mut below = dice();
    let mut test = || Vec::from_iter((0..50).map(|_| control("Main", below(EVENTS))));
    (
        controls("Main", EVENTS),
        (0..TESTS).map(|_| test()).collect(),
    )
}

/// Ten menus open fifty dialogs.
fn dialogs() -> Workload {
    let menu = |dialog: usize| format!("Main.menu_{}", dialog % 10);
    let opener = |dialog: usize| format!("{}.dialog_{dialog}", menu(dialog));
    let closer = |dialog: usize, way: usize| format!("Dialog{dialog}.close_{way}");
    let mut events = controls("Main", 190);
    events.extend((0..10).map(|n| event(menu(n), "Main", "menu-open")));
    for dialog in 0..50 {
        let name = format!("Dialog{dialog}");
        let mut opens = event(opener(dialog), "Main", "restricted-focus");
        (opens["within"], opens["opens"]) = (menu(dialog).into(), name.clone().into());
        events.push(opens);
        events.extend(controls(&name, 33));
        events.extend((0..2).map(|way| event(closer(dialog, way), &name, "termination")));
    }

    let mut below = dice();
    let mut visit = || {
        let dialog = below(50);
        let mut steps = Vec::from_iter((0..3).map(|_| control("Main", below(190))));
        steps.extend([menu(dialog), opener(dialog)]);
        steps.extend((0..4).map(|_| control(&format!("Dialog{dialog}"), below(33))));
        steps.push(closer(dialog, below(2)));
        steps
    };
    let tests = (0..TESTS).map(|_| (0..5).flat_map(|_| visit()).collect());
    (events, tests.collect())
}

fn control(component: &str, number: usize) -> String {
    format!("{component}.control_{number}")
}

fn controls(component: &str, count: usize) -> Vec<Value> {
    let ids = (0..count).map(|number| control(component, number));
    Vec::from_iter(ids.map(|id| event(id, component, "system-interaction")))
}

fn event(id: String, component: &str, kind: &str) -> Value {
    json!({ "id": id, "component": component, "kind": kind })
}

/// Gives numbers below a bound, the same ones on every run.
fn dice() -> impl FnMut(usize) -> usize {
    let mut state = 1_u64;
    move |bound| {
        state = state * 48_271 % 2_147_483_647;
        state as usize % bound
    }
}
