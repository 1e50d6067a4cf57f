//! The order of gaps, and the tests that `plan` prints for the best.

use eventcov_tests::{PrintedTest, Project, items, repository, spelled};
use serde_json::Value;

const EXPLORER: &str = "eventcov-explore = { path = \"@REPOSITORY@/coverage-explore\" }\n\
                        [[test]]\nname = \"explore\"\nharness = false\n";

fn find<'a>(gaps: &'a Value, events: &str) -> &'a Value {
    let found = items(gaps)
        .iter()
        .find(|it| spelled(&it["events"]) == events);
    found.unwrap_or_else(|| panic!("no {events} in {gaps:#}"))
}

fn assert_each_closes_its_gap(project: &Project, code: &str, count: usize) {
    project.write("tests/planned.rs", format!("#![deny(warnings)]\n{code}"));
    let report = project
        .run("--test planned --length 4 --format json")
        .exits(0)
        .figures()
        .0;
    let tests = PrintedTest::read(code).1;
    assert_eq!(tests.len(), count);
    for test in tests {
        assert!(test.closes_its_gap(&report), "{test:?}");
    }
}

#[test]
fn events_come_first_then_pairs_that_share_state_with_the_steps_that_enable_them() {
    let project = Project::new("ledger");
    let report = project.run("--format json").exits(0).figures().0;
    let (gaps, related) = (&report["gaps"], &report["related"]);
    let kinds = Vec::from_iter(items(gaps).iter().map(|it| &it["kind"]));
    assert_eq!(kinds[..3], ["event"; 3]);
    assert_eq!(items(gaps)[3..3 + items(related).len()], *items(related));

    let undo = find(gaps, "Main.edit.undo");
    assert_eq!(spelled(&undo["route"]), "Main.add Main.edit Main.edit.undo");
    let across = find(related, "Main.add Main.edit Main.edit.undo");
    assert_eq!(across["reason"], "both change `entries`");
    let behind = find(related, "Main.ctrl_j Ask.clear");
    assert_eq!(
        behind["reason"],
        "behind the dialog, one changes `page`, and the next uses it"
    );
    assert_eq!(
        spelled(&behind["route"]),
        "Main.clear Ask.sure Main.ctrl_j Ask.clear"
    );
    assert!(
        !related
            .to_string()
            .contains("[\"Main.wide\",\"Main.dark\"]")
    );

    let all = project
        .run("report --show-missing --format json")
        .figures()
        .0;
    let disabled = find(&all["gaps"], "Main.clear Ask.clear");
    assert_eq!(
        disabled["reason"],
        "never closed this way at once, and `Ask.clear` was disabled"
    );
    assert!(disabled["route"].is_null());
    (project.run("report --format markdown").exits(0)).stdout_has("both change `entries`");
    let gate = project.run("report --fail-under-events 100").exits(1);
    gate.stdout_has("Main.add → Main.edit → Main.edit.undo");
}

#[test]
fn what_a_diff_touches_comes_first() {
    let project = Project::new("ledger");
    let source = project.read("src/lib.rs");
    let (line, wide) = (1..)
        .zip(source.lines())
        .find(|it| it.1.contains("\"Wide\""))
        .unwrap();
    let diff =
        format!("--- a/src/lib.rs\n+++ b/src/lib.rs\n@@ -{line} +{line} @@\n-old\n+{wide}\n");
    project.write("change.diff", diff);
    let report = project
        .run("--in-diff change.diff --format json")
        .exits(0)
        .figures()
        .0;
    for gap in &items(&report["gaps"])[..4] {
        assert!(spelled(&gap["events"]).contains("Main.wide"), "{gap}");
    }
}

#[test]
fn without_an_explorer_the_tests_need_only_the_way_to_start() {
    let project = Project::new("ledger");
    project.run("--no-report").exits(0);
    let gaps = "--gap Main.edit.undo --gap Ask.sure,Ask.clear --gap Main.add→Main.edit.undo --gap Main.ctrl_j";
    let code = project
        .run(&format!("plan {gaps} --format rust"))
        .exits(0)
        .stdout;
    (project.run("plan --gap Main.ad").exits(2)).stderr_has("did you mean `Main.add`?");
    (project.run("plan --gap Main.add,Ask.sure").exits(2)).stderr_has("no test can perform");
    project.run("plan --top 0").exits(2);
    let text = project.run("plan --top 4").exits(0).stdout;
    assert_eq!(text.matches("It closes").count(), 4, "{text}");

    let new = "{ let mut app = ledger::Ledger::default(); move |ui| app.ui(ui) }";
    let code = code.replace("|_ui| todo!(\"draw the application\")", new);
    assert_each_closes_its_gap(&project, &code, 4);
}

fn ledger_with_an_explorer() -> Project {
    let project = Project::new("ledger");
    project.run("init --explore --write").exits(0);
    let manifest = project.read("Cargo.toml");
    // The other fixtures' egui is not optimised, and this one is to share it.
    project.write(
        "Cargo.toml",
        manifest.split("# The explorer spends").next().unwrap(),
    );
    project
}

#[test]
fn pairs_that_the_explorer_saw_interact_come_first_and_idle_ones_last() {
    let project = ledger_with_an_explorer();
    let line = "--test explore --random-steps 0 --format json";
    let related = &project.run(line).exits(0).figures().0["related"];
    let place = |events| {
        items(related)
            .iter()
            .position(|it| it == find(related, events))
    };
    let across = "Main.add Main.edit Main.edit.undo";
    assert_eq!(
        find(related, across)["reason"],
        "both change `entries`; seen to interact"
    );
    // The screen does not show the entries, and no test compares a pair behind a dialog.
    let (idle, unknown) = ("Main.add Main.add", "Main.ctrl_j Ask.clear");
    assert_eq!(find(related, idle)["reason"], "each time changes `entries`");
    assert!(
        [across, "Main.wide Main.wide", unknown, idle]
            .map(place)
            .is_sorted()
    );
}

#[test]
fn the_explorer_performs_a_global_event_behind_a_dialog_and_passes_over_the_impossible() {
    let project = ledger_with_an_explorer();
    project.run("--test written --no-report").exits(0);
    let before = project.run("report --format json").stdout;
    let plan = project.run("plan --top 9 --format jsonl").exits(0);
    let behind = r#""Main.ctrl_j","Ask.clear"]"#;
    assert!(plan.stdout.contains(behind), "{}", plan.stdout);
    plan.stderr_has("of which the explorer performed 9");
    (project.run("plan --gap Main.clear,Ask.clear").exits(0)).stderr_has("Ask.clear was disabled");
    (project.run("plan --gap Main.dark").exits(0))
        .stdout_has("The last step showed: \"Dark [on]\"");
    assert_eq!(project.run("report --format json").stdout, before);
}

#[test]
fn the_top_twenty_of_wordpad_pass_as_printed_and_close_their_gaps() {
    let project = Project::wordpad();
    let explorer = repository().join("examples/wordpad/tests/explore.rs");
    project.write("tests/explore.rs", std::fs::read(explorer).unwrap());
    project.append("Cargo.toml", EXPLORER);
    let report = project
        .run("--test wordpad --format json")
        .exits(0)
        .figures()
        .0;
    let missed = items(&report["events"])
        .iter()
        .filter(|it| it["count"] == 0);
    for event in missed {
        find(&report["gaps"], event["id"].as_str().unwrap());
    }
    let code = project.run("plan --top 20 --format rust").exits(0).stdout;
    assert_each_closes_its_gap(&project, &code, 20);
}
