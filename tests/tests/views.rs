//! What people read: the text report, `list`, `graph` and `check`, on model files.

use std::fs;

use eventcov_tests::{Project, assert_snapshot, repository};
use serde_json::{Value, json};

const HOSTILE: &str = "a\"]; <b>&amp;\\N `x` %%{init}%% \u{1b}[2J\n::error::";

fn notes() -> Project {
    let folder = Project::empty("notes");
    let case = |name| fs::read(repository().join("coverage-model/tests/cases").join(name)).unwrap();
    folder.write("m.json", case("notes.model.json"));
    folder.write("s.jsonl", case("notes.sequences.jsonl"));
    folder
}

/// A root of 60 events, and a dialog with this name.
fn with_dialog(name: &str) -> Project {
    let plain =
        |n| json!({"id": format!("{name}{n}"), "component": "Main", "kind": "system-interaction"});
    let mut events: Vec<Value> = (0..60).map(plain).collect();
    events
        .push(json!({"id": name, "component": "Main", "kind": "restricted-focus", "opens": name}));
    events.push(json!({"id": "ok", "component": name, "kind": "termination"}));
    let folder = Project::empty("odd");
    let model = json!({"version": 1, "name": name, "root": "Main", "events": events});
    folder.write("m.json", serde_json::to_string_pretty(&model).unwrap());
    folder
}

#[track_caller]
fn assert_frozen(name: &str, text: &str) {
    let frozen = fs::read_to_string(repository().join("tests/frozen/v1").join(name));
    assert_eq!(text, frozen.unwrap());
}

#[test]
fn the_report_shows_written_beside_generated_and_what_failed_tests_would_add() {
    let folder = notes();
    folder.append(
        "s.jsonl",
        r#"{"test": "pair_1", "origin": "generated", "events": ["Main.type", "Main.find"]}
           {"test": "quits", "failed": true, "events": ["Main.file", "Main.quit"]}"#,
    );
    let report = folder
        .run("report --model m.json --sequences s.jsonl")
        .stdout;
    assert_snapshot("tests/snapshots/notes.txt", &report);
}

#[test]
fn show_missing_names_exactly_the_pairs_that_are_missed() {
    let folder = with_dialog("D");
    folder.write("s.jsonl", r#"{"test": "t", "events": ["D1", "D2"]}"#);
    let report = folder
        .run("report --model m.json --sequences s.jsonl --show-missing")
        .exits(0)
        .stdout;
    let (_, pairs) = report
        .split_once("Missed: 3,721 interactions\n")
        .expect(&report);
    let (pairs, _) = pairs.split_once("\n\n").unwrap();
    let mut listed = std::collections::BTreeSet::new();
    for paragraph in pairs.split("  after ").skip(1) {
        let (first, rest) = paragraph.split_once('\n').unwrap();
        let first = first.split(' ').next().unwrap();
        listed.extend(rest.split(',').map(|second| (first, second.trim())));
    }
    assert_eq!(listed.len(), 3721);
    assert!(listed.contains(&("D2", "D1")) && !listed.contains(&("D1", "D2")));
    assert!(
        report.contains("beyond the cap"),
        "longer sequences are capped, and it says so"
    );
}

#[test]
fn huge_totals_and_odd_names_fit_100_columns_and_stay_text() {
    for name in [HOSTILE, &"設定".repeat(40), &"w".repeat(300)] {
        let folder = with_dialog(name);
        let columns = |line: &str| {
            line.chars()
                .map(|c| if "設定".contains(c) { 2 } else { 1 })
                .sum::<usize>()
        };
        for command in [
            "report --length 32",
            "report --length 2 --show-missing",
            "list",
        ] {
            let text = folder
                .run(&format!("{command} --model m.json"))
                .exits(0)
                .stdout;
            assert!(!text.contains('\u{1b}'));
            assert_eq!(
                text.lines().find(|line| columns(line) > 100),
                None,
                "{command}"
            );
            assert_eq!(text.lines().find(|line| line.starts_with("::")), None);
        }
    }
    let folder = with_dialog("D");
    let report = folder
        .run("report --length 32 --model m.json --format json")
        .figures();
    let text = folder.run("report --length 32 --model m.json").stdout;
    let total = report.0["lengths"][31]["total"].as_str().unwrap();
    assert!(text.replace([',', ' ', '\n'], "").contains(total), "{text}");
}

#[test]
fn colour_is_for_terminals_unless_it_is_asked_for() {
    let folder = notes();
    let coloured = |line: &str| folder.run(line).exits(0).stdout.contains('\u{1b}');
    for command in ["report", "list", "check"] {
        assert!(!coloured(&format!("{command} --model m.json")));
        assert!(coloured(&format!(
            "{command} --model m.json --color always"
        )));
    }
    assert!(!coloured("graph --model m.json --color always"));
}

#[test]
fn the_list_says_what_each_event_does_and_its_json_is_a_model() {
    let folder = notes();
    folder.write(
        "eventcov.toml",
        "[[exclude]]\nevent = 'Main.quit'\nreason = 'ends the test'\n",
    );
    (folder.run("list --model m.json").exits(0))
        .stdout_has("notes: 14 events in 3 components")
        .stdout_has("opens Confirm, maybe")
        .stdout_has("quits (excluded)");
    folder.write(
        "copy.json",
        folder
            .run("list --model m.json --format json")
            .exits(0)
            .stdout,
    );
    let pairs = |model| {
        folder
            .run(&format!("report --model {model} --format json"))
            .figures()
            .length(2)
    };
    assert_eq!(pairs("copy.json"), pairs("m.json"));
}

#[test]
fn graphs_hold_the_structure_and_exactly_the_pairs_that_count() {
    let folder = notes();
    let graph = |flags: &str| {
        folder
            .run(&format!("graph --model m.json {flags}"))
            .exits(0)
    };
    assert_frozen("notes.graph.json", &graph("--format json").stdout);
    graph("--view dialogs").stdout_has("n2 -> n1 [label=\"delete\"]");
    graph("--format mermaid").stdout_has("n2 -->|\"delete\"| n1");

    for flags in ["", "--skip-menus"] {
        let report = folder.run(&format!("report --model m.json --format json {flags}"));
        let pairs = graph(&format!("--view pairs --format json {flags}")).json();
        assert_eq!(
            pairs["edges"].as_array().unwrap().len() as u64,
            report.figures().length(2).1
        );
    }
    graph("--view pairs --component Open --output-path open.svg");
    let matrix = folder.read("open.svg");
    assert!(
        matrix.starts_with("<svg") && matrix.contains(">Open.ok<") && !matrix.contains("Main.")
    );
    (folder
        .run("graph --model m.json --view pairs --component Opne")
        .exits(2))
    .stderr_has("did you mean `Open`?");
}

#[test]
fn names_stay_text_in_every_format_of_a_graph() {
    let folder = with_dialog(HOSTILE);
    for (format, spelled) in [
        (
            "dot",
            r#"a\"]; <b>&amp;amp;\\N `x` %%{init}%% \\u{1b}[2J\\n::error::"#,
        ),
        (
            "svg",
            r#"a"]; &lt;b&gt;&amp;amp;\N `x` %%{init}%% \u{1b}[2J\n::error::"#,
        ),
        (
            "mermaid",
            "a#34;#93;#59; #60;b#62;#38;amp#59;#92;N #96;x#96; #37;#37;#123;init",
        ),
    ] {
        for view in ["structure", "pairs"] {
            let command = format!("graph --model m.json --view {view} --format {format}");
            folder
                .run(&command)
                .exits(0)
                .stdout_has(spelled)
                .never_says("\u{1b}");
        }
    }
}

#[test]
fn check_shows_each_finding_at_its_place_with_a_fix() {
    let folder = notes();
    (folder.run("check --model m.json --deny-warnings").exits(0))
        .stdout_has("notes: 14 events, 0 errors, 0 warnings\n");

    folder.write(
        "eventcov.toml",
        "[[exclude]]\nevent = 'Main.qiut'\nreason = 'ends the test'\n",
    );
    folder
        .run("check --model m.json")
        .exits(0)
        .stdout_has("--> eventcov.toml:1");
    let findings = folder
        .run("check --model m.json --deny-warnings --format json")
        .exits(1);
    assert_frozen("notes.check.json", &findings.stdout);

    folder.replace("m.json", "\"opens\": \"Open\"", "\"opens\": \"Opne\"");
    (folder.run("check --model m.json").exits(2))
        .stdout_has("--> m.json:10")
        .stdout_has("\"opens\": \"Opne\"")
        .stdout_has("did you mean `Open`?");
}
