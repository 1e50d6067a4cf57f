//! The examples, measured and explored as the README says.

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
    // One dialog's pairs stand for all, which the `explore_rate` benchmark performs.
    let line = "--length 6 --explore-length 2 --random-steps 200 -- --skip length_2::Main --skip length_2::P \
                --skip length_2::S --skip length_2::Fo --skip length_2::FileSave";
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

    // The samples have one level of folders, and opening a file ends the history.
    let blocked = items(&report.0["exploration"]["blocked"]).iter();
    let blocked: Vec<_> = blocked
        .map(|pair| format!("{}: {}", spelled(&pair["events"]), pair["cause"]))
        .collect();
    assert_eq!(
        blocked,
        [
            r#"FileOpen.browser.up FileOpen.browser.up: "disabled""#,
            r#"FileOpen.browser.folder FileOpen.browser.folder: "absent""#,
            r#"FileOpen.open Main.redo: "disabled""#,
        ]
    );
    assert_eq!(component("FileOpen")["lengths"][1]["with_generated"], 78);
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
        .stdout_has("record::screens::");
    test(&["--doc"]).stdout_has("coverage-runtime/src/");
}
