//! Every kind of site and gesture, with real egui input.

use std::collections::BTreeMap;
use std::fs;

use eventcov_model::annotations::{Assembly, AssemblyOptions, parse_registry, parse_trace};
use eventcov_tests::{Outcome, Project, cargo};

/// What each test records, spelled as in the fixture's comments.
type Records = BTreeMap<String, String>;

fn expected(project: &Project) -> Records {
    let source = project.read("tests/input/main.rs");
    let tests = source.split("// records:").skip(1).map(|test| {
        let (events, rest) = test.split_once('\n').unwrap();
        let name = rest.split_once("fn ").unwrap().1.split_once('(').unwrap().0;
        (name.to_owned(), events.trim().to_owned())
    });
    tests.filter(|(_, events)| !events.is_empty()).collect()
}

/// Runs the tests without the command, whose report would not show the order of the events.
fn recorded(project: &Project) -> Records {
    let (registry, traces) = (project.path("registry"), project.path("traces"));
    fs::create_dir(&traces).unwrap();
    for (variable, path) in [
        ("EVENTCOV_REGISTRY", &registry),
        ("EVENTCOV_TRACES", &traces),
    ] {
        let mut tests = project.prepare(cargo());
        tests
            .args(["test", "--features", "eventcov/record"])
            .env(variable, path);
        Outcome::of(&mut tests).exits(0);
    }

    let sites = parse_registry(&project.read(registry)).unwrap();
    let options = AssemblyOptions {
        own_package: "annotations".to_owned(),
        ..AssemblyOptions::default()
    };
    let assembly = Assembly::new("annotations", &sites, &options);
    let mut records = BTreeMap::<_, Vec<_>>::new();
    for file in fs::read_dir(traces).unwrap() {
        for recording in parse_trace(&fs::read(file.unwrap().path()).unwrap())
            .unwrap()
            .recordings
        {
            let events = assembly
                .interpret(&recording)
                .concat()
                .join(" ")
                .replace("Main.", "");
            records
                .entry(recording.thread.unwrap())
                .or_default()
                .push(events);
        }
    }
    records
        .into_iter()
        .map(|(test, recordings)| (test, recordings.join(" | ")))
        .collect()
}

#[track_caller]
fn assert_same(recorded: &Records, expected: &Records) {
    let wrong: Vec<_> = (expected
        .keys()
        .chain(recorded.keys().filter(|test| !expected.contains_key(*test))))
    .filter(|test| recorded.get(*test) != expected.get(*test))
    .map(|test| {
        format!(
            "{test}\n  recorded {:?}\n  expected {:?}",
            recorded.get(test),
            expected.get(test)
        )
    })
    .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_gesture_is_recorded_as_its_event() {
    let project = Project::new("annotations");
    project.cargo(["test"]).exits(0);
    assert_same(&recorded(&project), &expected(&project));
}

/// The fixture on another egui.
fn on_egui(version: &str) -> Project {
    let project = Project::new("annotations");
    let manifest = project.read("Cargo.toml").replace("0.38.1", version);
    project.write("Cargo.toml", manifest);
    project
}

#[test]
#[ignore = "builds another egui"]
fn egui_0_31() {
    let project = on_egui("0.31.1");
    project.replace(
        "Cargo.toml",
        "[features]",
        "[features]\ndefault = [\"old-egui\"]",
    );
    let mut expected = expected(&project);
    expected.remove("popups");
    assert_same(&recorded(&project), &expected);
}

#[test]
#[ignore = "builds another egui"]
fn egui_0_34() {
    let project = on_egui("0.34.3");
    assert_same(&recorded(&project), &expected(&project));
}
