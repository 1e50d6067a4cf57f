//! The examples, measured and explored as the README says.

use std::collections::BTreeSet;

use eventcov_tests::{Example, Figures, Outcome, cargo, items, repository, spelled};
use serde_json::{Value, json};

fn totals(row: &Value) -> Vec<u64> {
    items(&row["lengths"])
        .iter()
        .map(|cell| cell["total"].as_u64().unwrap())
        .collect()
}

#[track_caller]
fn assert_clean(report: &Figures) {
    for findings in ["mismatches", "unannotated", "warnings", "notes"] {
        assert_eq!(report.0[findings], json!([]), "{findings}");
    }
}

#[test]
fn wordpad_has_the_dialogs_of_the_paper() {
    let line = "--length 6 --explore-length 2 --random-steps 200";
    let report = Outcome::of(&mut Example::new("wordpad").command(line))
        .exits(0)
        .figures();
    assert_clean(&report);

    let component = |name: &str| {
        items(&report.0["components"])
            .iter()
            .find(|row| row["name"] == name)
            .unwrap()
    };
    for (name, expected) in [
        ("FileOpen", [10, 80, 640, 5_120, 40_960, 327_680]),
        ("FileSave", [10, 80, 640, 5_120, 40_960, 327_680]),
        ("Print", [12, 108, 972, 8_748, 78_732, 708_588]),
        ("Properties", [13, 143, 1_573, 17_303, 190_333, 2_093_663]),
        ("PageSetup", [11, 88, 704, 5_632, 45_056, 360_448]),
        ("FormatFont", [9, 63, 441, 3_087, 21_609, 151_263]),
    ] {
        assert_eq!(totals(component(name)), expected, "{name}");
    }
    assert!(totals(component("Main"))[0] >= 50);
    let mut invocations = items(&report.0["invocations"]).iter();
    let properties = invocations
        .find(|row| row["from"] == "Print" && row["to"] == "Properties")
        .unwrap();
    assert_eq!(totals(properties), [13, 260, 3_913, 52_520, 663_013]);
    assert_eq!(properties["invocation"]["total"], 1);
    assert_eq!(properties["invocation_termination"]["total"], 2);

    only_impossible_pairs_are_blocked(&report);
}

/// Each of these has been checked against wordpad's source.
fn only_impossible_pairs_are_blocked(report: &Figures) {
    let edits = "Main.insert.bullet Main.edit.cut Main.edit.delete";
    let new_documents = "Main.file.new Main.ctrl_n Main.new SaveChanges.discard SaveChanges.save";
    let opens = "Main.file.open Main.ctrl_o Main.open";
    let first_saves = "Main.file.save Main.ctrl_s Main.save";
    let impossible = [
        // These always change the text, which ends what could be redone.
        (edits, "Main.redo"),
        // A new document has no history.
        (new_documents, "Main.undo"),
        (new_documents, "Main.redo"),
        // Open begins in the top folder with no file chosen, and so does the first Save.
        (opens, "FileOpen.browser.up"),
        (opens, "FileOpen.open"),
        (first_saves, "FileSave.browser.up"),
    ];
    let expected: BTreeSet<_> = (impossible.iter())
        .flat_map(|(firsts, second)| {
            let firsts = firsts.split(' ');
            firsts.map(move |first| format!("{first} {second}: {second} was disabled"))
        })
        .collect();
    let blocked: BTreeSet<_> = (items(&report.0["exploration"]["blocked"]).iter())
        .map(|pair| {
            format!(
                "{}: {}",
                spelled(&pair["events"]),
                pair["reason"].as_str().unwrap()
            )
        })
        .collect();
    assert_eq!(blocked, expected);
    let pairs = &report.0["lengths"][1];
    assert_eq!(
        [&pairs["with_generated"], &pairs["total"]],
        [2_979 - 22, 2_979]
    );
}

#[test]
fn a_menu_that_the_pointer_opens_is_not_clicked_shut() {
    let scratch = tempfile::tempdir().unwrap();
    let plan = scratch.path().join("plan.jsonl");
    let line = r#"{"test": "menus", "events": ["Main.file", "Main.help", "Main.insert"]}"#;
    std::fs::write(&plan, line).unwrap();
    let wordpad = Example::new("wordpad");
    let mut command = wordpad.command("--test explore");
    let report = Outcome::of(command.env("EVENTCOV_REPLAY", plan))
        .exits(0)
        .figures();
    assert_eq!(report.0["lengths"][2]["with_generated"], 1);
}

#[test]
fn the_calculator_is_explored_whole_and_the_headline_stays_that_of_written_tests() {
    let report = Outcome::of(&mut Example::new("calculator").command(""))
        .exits(0)
        .figures();
    assert_clean(&report);
    assert_eq!([report.length(1), report.length(2)], [(23, 23), (59, 529)]);
    assert_eq!(report.0["lengths"][1]["with_generated"], 529);
}

#[test]
fn the_calculators_fault_is_found_and_shrunk_to_four_keys() {
    let line = "--features seeded-fault --test explore --explore-length 0 --random-steps 12000 -- random::1";
    let report = Outcome::of(&mut Example::new("calculator").command(line))
        .exits(3)
        .figures();
    let [failure] = items(&report.0["exploration"]["failures"]) else {
        panic!("{}", report.0["exploration"]);
    };
    assert_eq!(
        failure["message"],
        "took the logarithm of a division by zero"
    );
    let keys = items(&failure["events"]);
    assert_eq!(
        (keys.len(), &keys[0], &keys[3]),
        (4, &json!("Main.divide"), &json!("Main.log"))
    );
}

#[test]
fn the_crates_that_need_egui_pass_their_own_tests() {
    // With an example selected too, cargo reuses the egui that was built for it.
    let line = "test --locked -p eventcov -p eventcov-explore -p calculator";
    let test = |targets: &[&str]| {
        let mut command = cargo();
        command.current_dir(repository()).args(line.split(' '));
        Outcome::of(command.args(targets)).exits(0)
    };
    (test(&["--lib", "--features=eventcov/record"]).stdout_has("chords_are_read"))
        .stdout_has("record::recorder::");
    // Without recording the explorer is compiled again, which is not worth optimising.
    let unoptimised = "--config=profile.dev.package.eventcov-explore.opt-level=0";
    test(&["--doc", unoptimised]).stdout_has("coverage-runtime/src/");
}
