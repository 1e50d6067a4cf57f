//! Reports from model and sequences files.

use std::fs;

use eventcov_tests::{Project, repository};
use serde_json::{Value, json};

use super::page::{Page, REPORT};

pub(crate) const FROM_FILES: &str = "report --model model.json --sequences tests.jsonl";

pub(crate) fn case(name: &str) -> String {
    fs::read_to_string(repository().join("coverage-model/tests/cases").join(name)).unwrap()
}

pub(crate) fn notes() -> Project {
    let project = Project::empty("notes");
    project.write("model.json", case("notes.model.json"));
    project.write("tests.jsonl", case("notes.sequences.jsonl"));
    project
}

fn numbers(list: &Value) -> Vec<usize> {
    serde_json::from_value(list.clone()).unwrap()
}

fn pairs_in(page: &Page, states: &str) -> Vec<(usize, usize)> {
    let rows = (0..page.list("events").len()).map(|first| page.followers(first));
    let cells = rows.enumerate().flat_map(|(first, row)| {
        (row.into_iter().enumerate()).map(move |(next, letter)| (first, next, letter))
    });
    let cells = cells.filter(|&(.., letter)| states.contains(letter));
    cells.map(|(first, next, _)| (first, next)).collect()
}

#[test]
fn the_matrix_holds_the_pairs_that_the_report_counts() {
    let project = notes();
    let exclusions = "[[exclude]]\nevent = 'Confirm.no'\nreason = 'a'\n\
                      [[exclude]]\npair = ['Main.type', 'Main.f*']\nreason = 'b'\n";
    for flags in ["", "--skip-menus"] {
        let line = format!("{FROM_FILES} {flags}");
        let mut possible = None;
        for settings in ["", exclusions] {
            project.write("eventcov.toml", settings);
            let page = Page::of(&project, &line);
            let figures = project.run(&format!("{line} --format json")).figures();
            let name = |(first, next)| format!("{} {}", page.id(first), page.id(next));
            let mut covered = Vec::from_iter(pairs_in(&page, "w").into_iter().map(name));
            let mut expected = figures.covered_pairs();
            covered.sort();
            expected.sort();
            assert_eq!(covered, expected);
            assert_eq!(pairs_in(&page, "wm").len() as u64, figures.length(2).1);
            let all = pairs_in(&page, "wmx");
            assert_eq!(*possible.get_or_insert(all.clone()), all);
        }
    }
}

/// The steps are put together as `stepsTo` in the page's script does it.
#[test]
fn the_steps_of_each_pair_can_be_performed_and_cover_it() {
    let project = notes();
    for flags in ["", "--skip-menus"] {
        project.write("tests.jsonl", "");
        let page = Page::of(&project, &format!("{FROM_FILES} {flags}"));
        let events = page.list("events");
        let pairs = pairs_in(&page, "m");
        let tests = pairs.iter().map(|&(first, next)| {
            let mut detours = events[first]["detours"].as_array().unwrap().iter();
            let detour = detours.find(|detour| numbers(&detour["next"]).contains(&next));
            let before = detour.map_or(&events[first]["route"], |detour| &detour["before"]);
            let steps = [numbers(before), numbers(&events[next]["menus"]), vec![next]].concat();
            Vec::from_iter(steps.into_iter().map(|step| page.id(step)))
        });
        let tests: Vec<_> = tests.collect();
        let model = eventcov_model::Model::from_json("model.json", &case("notes.model.json"));
        let model = model.unwrap();
        let flow = eventcov_model::Flow::new(&model, &Default::default()).unwrap();
        for test in &tests {
            let mut position = flow.start();
            let mut steps = test.iter().map(|id| model.find_event(id).unwrap());
            assert!(
                steps.all(|it| flow.advance(&mut position, it).is_some()),
                "{test:?}"
            );
        }

        let line = |test| json!({ "test": "steps", "events": test }).to_string() + "\n";
        project.write("tests.jsonl", String::from_iter(tests.iter().map(line)));
        let report = project.run(&format!("{FROM_FILES} {flags} --format json"));
        let all = pairs.len() as u64;
        assert_eq!(report.figures().length(2), (all, all));
    }
}

#[test]
fn a_plain_graph_has_its_pairs_and_figures_too() {
    let project = Project::empty("graph");
    let event = |id| json!({ "id": id, "component": "Main", "kind": "system-interaction" });
    let graph = json!({ "start": ["a"], "follows": { "a": ["b"], "b": ["a", "b"] } });
    let model = json!({ "root": "Main", "events": [event("a"), event("b")], "graph": graph });
    project.write("model.json", model.to_string());
    project.write("tests.jsonl", r#"{"test": "t", "events": ["a", "b"]}"#);
    let page = Page::of(&project, FROM_FILES);
    assert_eq!(
        [page.followers(0), page.followers(1)],
        [['i', 'w'], ['m', 'm']]
    );
    assert_eq!(page.list("components")[0]["pairs"]["fraction"], "1/3");
}

#[test]
fn a_browser_that_cannot_start_is_only_a_warning() {
    let project = notes();
    let mut command = project.command();
    command.args(FROM_FILES.split(' ')).arg("--open");
    eventcov_tests::Outcome::of(command.env("BROWSER", project.path("no-browser")))
        .exits(0)
        .stdout_has("Event coverage")
        .stderr_has("cannot start");
    assert_eq!(Page::parse(&project.read(REPORT)).0["name"], "notes");
}

#[cfg(unix)]
#[test]
fn open_hands_the_file_to_the_browser() {
    use std::os::unix::fs::PermissionsExt as _;

    let project = notes();
    project.write("browser", "#!/bin/sh\ncp \"$1\" copy && mv copy shown\n");
    fs::set_permissions(project.path("browser"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = project.command();
    command.args(FROM_FILES.split(' ')).arg("--open");
    eventcov_tests::Outcome::of(command.env("BROWSER", project.path("browser"))).exits(0);
    for _ in (0..600).take_while(|_| !project.path("shown").exists()) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert!(project.read("shown") == project.read(REPORT));
}
