//! Every kind of site and gesture, with real egui input.

use std::fs;

use eventcov_tests::{Project, Recorded, assert_same_events};

/// What each test records, by the fixture's comments.
fn expected(project: &Project) -> Recorded {
    let source = project.read("tests/input/main.rs");
    let tests = source.split("// records:").skip(1).map(|test| {
        let (events, rest) = test.split_once('\n').unwrap();
        let name = rest.split_once("fn ").unwrap().1.split_once('(').unwrap().0;
        (name.to_owned(), events.trim().to_owned())
    });
    tests.filter(|(_, events)| !events.is_empty()).collect()
}

fn recorded(project: &Project) -> Recorded {
    let report = project.eventcov(["--format", "json"]).exits(0).json();
    for findings in ["mismatches", "warnings"] {
        assert_eq!(report["applications"][0][findings], serde_json::json!([]));
    }
    project.recorded("annotations", " / ")
}

#[test]
fn each_gesture_is_recorded_as_its_event() {
    let project = Project::new("annotations");
    project.cargo(["test", "--no-run"]).exits(0);
    assert_same_events(&recorded(&project), &expected(&project));

    let report = project.eventcov(["report", "--format", "json"]).exits(0);
    let unannotated = report.json()["applications"][0]["unannotated"].take();
    let listed = |kind: &str| {
        let sites = unannotated.as_array().unwrap().iter();
        let of_kind = sites.filter(|site| site["kind"] == kind);
        Vec::from_iter(of_kind.map(|site| site["name"].as_str().unwrap()))
    };
    assert_eq!(listed("not-built"), ["zoom", "gone", "compiled_out"]);
    assert_eq!(listed("indirect"), ["clicked"]);
}

#[test]
fn off_a_release_binary_holds_no_trace_of_eventcov() {
    let project = Project::new("traceless");
    let binary = project.path(format!(
        "target/release/traceless{}",
        std::env::consts::EXE_SUFFIX
    ));
    let count = |word: &str| {
        let bytes = fs::read(&binary).unwrap().to_ascii_lowercase();
        bytes
            .windows(word.len())
            .filter(|bytes| *bytes == word.as_bytes())
            .count()
    };
    let words = ["eventcov", "linkme", "only_in_an_option"];

    project
        .cargo(["run", "--release"])
        .exits(0)
        .stdout_has("saved 2");
    assert_eq!(words.map(count), [0; 3]);
    project
        .cargo(["run", "--release", "--features", "eventcov/record"])
        .exits(0)
        .stdout_has("saved 2");
    assert!(
        !words.map(count).contains(&0),
        "the search finds them when they are there"
    );
}

/// Runs the fixture on another egui, without the tests of what that lacks.
fn check_on_egui(version: &str, feature: &str, lacking: &[&str]) {
    let project = Project::on_egui("annotations", version);
    let features = format!("[features]\ndefault = [{feature:?}]");
    project.replace("Cargo.toml", "[features]", &features);
    let mut expected = expected(&project);
    expected.retain(|test, _| !lacking.iter().any(|word| test.contains(word)));
    assert_same_events(&recorded(&project), &expected);
}

#[test]
#[ignore = "builds another egui"]
fn egui_0_31() {
    let lacking = [
        "completions",
        "of_a_container",
        "dropping_files",
        "popups",
        "viewports",
    ];
    check_on_egui("0.31.1", "old-egui", &lacking);
}

#[test]
#[ignore = "builds another egui"]
fn egui_0_33() {
    check_on_egui(
        "0.33.3",
        "before-0-34",
        &[
            "completions",
            "of_a_container",
            "dropping_files",
            "viewports",
        ],
    );
}

#[test]
fn recording_changes_no_program_under_any_name() {
    let project = Project::new("unchanged");
    let passes = |edition: &str| {
        let figures = project.run("--format json").exits(0).figures();
        let (never, fired): (Vec<_>, Vec<_>) = (figures.events().into_iter())
            .filter(|id| id.matches('.').count() == 1 && *id != "Main.alone")
            .partition(|id| id.contains("never"));
        assert_eq!((never.len(), fired.len()), (2, 28), "{edition}");
        assert_eq!(figures.covered_events(), fired, "{edition}");
        figures
    };
    project.cargo(["test"]).exits(0);
    let figures = passes("2024");
    let mut scoped = figures.events();
    scoped.retain(|id| id.matches('.').count() == 2);
    assert_eq!(
        scoped.join(" ").replace("Main.", ""),
        "alias.called facade.called generated.found renamed.called renamed.found renamed.handled"
    );
    let unannotated = figures.0["unannotated"].as_array().unwrap();
    let names = Vec::from_iter(unannotated.iter().map(|site| &site["name"]));
    assert_eq!(names, ["forgotten"]);

    // Before 2024, a body's last temporaries outlive its variables.
    project.replace("Cargo.toml", "2024", "2021");
    passes("2021");

    project.cargo(["check", "-p", "plugin"]).exits(0);
    project
        .run("-p plugin")
        .exits(4)
        .stderr_has("must depend on `eventcov` itself")
        .stderr_has("due to 1 previous error");
}
