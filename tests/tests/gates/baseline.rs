//! Gates against a baseline.

use std::fs;

use eventcov_tests::assert_kept;
use serde_json::{Value, json};

use super::editor::{Editor, TESTS, each, gate, measured};
use super::git::Repository;

const AGAINST: &str = "--baseline saved";
const PLAIN: &str = "system-interaction";

fn saved() -> Editor {
    let editor = Editor::new();
    editor.report("--save-baseline saved").exits(0);
    editor
}

fn changes(editor: &Editor, exit: i32) -> Value {
    editor.verdict(AGAINST, exit)["changes"][0].take()
}

#[test]
fn the_same_recordings_give_the_frozen_bytes_in_any_order_and_place() {
    let frozen = include_str!("../../frozen/v2/editor.baseline");
    let mut editor = saved();
    assert_eq!(editor.project.read("saved"), frozen);
    editor.reverse();
    editor.add_test("undo type");
    editor.set("undo", "locations", json!([{ "file": "b.rs", "line": 9 }]));
    assert_eq!(editor.verdict(AGAINST, 0)["baseline_outdated"], false);
    editor.report("--save-baseline again").exits(0);
    assert_eq!(editor.project.read("again"), frozen);
}

#[test]
fn the_first_releases_baseline_passes_and_a_failure_says_to_save_it_again() {
    let mut editor = Editor::new();
    let frozen = include_str!("../../frozen/v1/editor.baseline");
    editor.project.write("saved", frozen);
    let upgrade = "save it again with";
    editor.report(AGAINST).exits(0).never_says(upgrade);
    editor.tests(&["type undo", TESTS[1]]);
    let verdict = editor.verdict(AGAINST, 1);
    assert_eq!(
        each(&verdict["changes"][0]["lost"], "events"),
        ["undo type"]
    );
    let summary = gate(&verdict, "lost-coverage")["summary"].as_str().unwrap();
    assert!(summary.contains(upgrade), "{summary}");

    editor.report("--save-baseline saved").exits(0);
    editor.tests(&[TESTS[1]]);
    (editor.report("--baseline saved --format junit").exits(1)).never_says(upgrade);
}

#[test]
fn the_first_releases_verdict_keeps_its_fields() {
    let mut editor = saved();
    editor.add("Print.duplex", PLAIN);
    editor.remove("undo");
    editor.tests(&["file print cancel"]);
    let verdict = editor.verdict("--baseline saved --fail-under-events 90", 1);
    assert_kept(&verdict, "editor.verdict.json");
}

#[test]
fn a_loss_fails_although_the_percentage_rose() {
    let mut editor = saved();
    editor.tests(&["type type undo undo file file type", TESTS[1]]);
    let verdict = editor.verdict(AGAINST, 1);
    assert_eq!(
        each(&verdict["changes"][0]["lost"], "events"),
        ["undo type"]
    );
    assert_eq!(each(&verdict["changes"][0]["gained"], "events").len(), 5);
    let failure = &gate(&verdict, "lost-coverage")["failures"][0];
    assert_eq!(failure["route"], json!(["Main.undo", "Main.type"]));
    assert_eq!(failure["location"]["line"], 4);
}

#[test]
fn every_kind_of_item_can_be_lost() {
    let mut editor = Editor::new();
    editor.set("print", "maybe", true);
    editor.tests(&["file print ok"]);
    editor.report("--save-baseline saved").exits(0);
    editor.tests(&["file print"]);
    let verdict = editor.verdict(AGAINST, 1);
    let lost = gate(&verdict, "lost-coverage");
    let summary = "1 event, 1 invocation, 1 termination and 1 pair no longer covered";
    assert_eq!(lost["summary"], summary);
    // The dialog opens only sometimes, so pressing Print alone would not do.
    assert_eq!(each(&lost["failures"], "route")[1], "file print copies");
}

#[test]
fn a_new_event_needs_a_test_with_a_way_in_and_a_way_out() {
    let mut editor = saved();
    editor.add("Print.duplex", PLAIN);
    let verdict = editor.verdict(AGAINST, 1);
    let steps = |verdict: &Value, name| each(&gate(verdict, name)["failures"], "route");
    assert_eq!(steps(&verdict, "new-events"), ["file print duplex"]);
    let pairs = ["file print duplex", "file print duplex copies"];
    assert_eq!(steps(&verdict, "new-pairs"), pairs);

    editor.add_test(pairs[0]);
    assert_eq!(steps(&editor.verdict(AGAINST, 1), "new-pairs"), [pairs[1]]);
    editor.add_test(pairs[1]);
    let passed = editor.report(AGAINST).exits(0);
    passed.stdout_has("Update it with `--save-baseline`");
}

#[test]
fn a_new_event_that_nothing_can_follow_needs_no_way_out() {
    let mut editor = saved();
    editor.add("Main.quit", "termination");
    editor.add_test("type quit");
    editor.report(AGAINST).exits(0);
}

#[test]
fn new_pairs_of_old_events_are_told_from_old_uncovered_ones() {
    let mut editor = saved();
    editor.set("ok", "maybe", true);
    editor.add_test("file print ok copies");
    let flags = "--baseline saved --fail-under-new-pairs 34";
    let verdict = editor.verdict(flags, 1);
    assert_eq!(measured(&verdict)[2], "1/3");
    let failures = &gate(&verdict, "new-pairs")["failures"];
    assert_eq!(each(failures, "events"), ["ok ok", "ok cancel"]);
    editor
        .project
        .write("eventcov.toml", "gates.new-pairs = 33");
    assert_eq!(measured(&editor.verdict(AGAINST, 0))[2], "1/3");
}

#[test]
fn what_goes_with_a_removed_event_passes_and_with_an_excluded_one_fails() {
    let mut editor = saved();
    editor.remove("undo");
    editor.tests(&[TESTS[1]]);
    editor.report(AGAINST).exits(0);
    editor.tests(&["file print ok type"]);
    let exclusion = "[[exclude]]\nevent = 'Print.copies'\nreason = 'needs a printer'";
    editor.project.write("eventcov.toml", exclusion);
    (editor.report(AGAINST)).stdout_has("hides the covered event `Print.copies`");
    let changes = changes(&editor, 1);
    assert_eq!(changes["removed_events"], json!(["Main.undo"]));
    assert_eq!(changes["new_exclusions"][0]["reason"], "needs a printer");
    let gone = [
        "undo",
        "copies",
        "print copies",
        "type undo",
        "undo type",
        "copies ok",
    ];
    assert_eq!(each(&changes["gone"], "events"), gone);

    // An event that counts again is new.
    editor.report("--save-baseline saved").exits(0);
    editor.project.write("eventcov.toml", "");
    assert_eq!(
        self::changes(&editor, 1)["new_events"],
        json!(["Print.copies"])
    );
}

#[test]
fn was_carries_a_rename_with_what_it_owes_and_is_suggested() {
    let mut editor = saved();
    editor.set("cancel", "id", "Print.close");
    let refused = editor.report(AGAINST).exits(1);
    refused.stdout_has("if it was renamed, add `was = \"Print.cancel\"`");
    editor.set("close", "was", "Print.cancel");
    editor.report(AGAINST).exits(0);

    editor.set("undo", "was", "Main.undo");
    editor.set("undo", "id", "Main.revert");
    editor.tests(&["type revert", TESTS[1]]);
    assert_eq!(
        each(&changes(&editor, 1)["lost"], "events"),
        ["revert type"]
    );

    // Once the baseline has the new id, `was` says nothing more, and the old id is free.
    editor.add("Main.undo", PLAIN);
    editor.report("--save-baseline saved").exits(0);
    assert_eq!(changes(&editor, 0)["renamed"], json!([]));
}

#[test]
fn was_on_a_menu_carries_its_entries() {
    let mut editor = saved();
    editor.set("file", "was", "Main.file");
    editor.set("file", "id", "Main.page");
    editor.set("print", "within", "Main.page");
    editor.set("print", "id", "Main.page.print");
    editor.tests(&[TESTS[0], "page print copies ok type"]);
    let changes = changes(&editor, 0);
    assert_eq!(changes["renamed"][1]["from"], "Main.file.print");
    assert_eq!(changes["gone"], json!([]));
}

#[test]
fn an_application_may_be_renamed_but_not_vanish() {
    let editor = saved();
    (editor.project).replace("saved", "application editor", "application old");
    editor.report(AGAINST).exits(0);
    let other = "application editor\nmodel root Main\nend";
    editor.project.replace("saved", "\nend", other);
    let report = editor.report(AGAINST).exits(1);
    let missing = "`old` is in the baseline, and not in this run";
    report.stdout_has(missing);
    (editor.report("--baseline saved --format html")).stdout_has(missing);
}

#[test]
fn runs_with_other_criteria_are_not_compared() {
    let editor = saved();
    for (flag, difference) in [
        ("--length 2", "length: `3` in the baseline, `2` in this run"),
        ("--skip-menus", "skip-menus: none in the baseline, `true`"),
        ("--count-generated", "count-generated: none in the baseline"),
    ] {
        let refusal = editor.report(&format!("{AGAINST} {flag}"));
        refusal.exits(2).stderr_has(difference);
    }
}

#[test]
fn a_baseline_survives_failed_tests_and_failed_gates() {
    let mut editor = saved();
    let before = editor.project.read("saved");
    editor.tests(&[TESTS[0], "failed: file print"]);
    (editor.report("--save-baseline saved").exits(3)).stderr_has("since tests failed");
    editor.tests(&[TESTS[0]]);
    let both = editor.report("--baseline saved --save-baseline ./saved");
    both.exits(1).stderr_has("since a gate failed");
    assert_eq!(editor.project.read("saved"), before);
}

#[test]
fn a_baseline_as_people_save_it_still_catches_a_loss() {
    let mut editor = saved();
    let text = editor.project.read("saved");
    editor.tests(&["type undo", TESTS[1]]);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        text.replace('\n', " \n\n").into_bytes(),
        text.trim_end().into(),
    ] {
        editor.project.write("saved", bytes);
        assert_eq!(each(&changes(&editor, 1)["lost"], "events"), ["undo type"]);
    }
}

#[test]
fn a_baseline_that_cannot_be_read_never_passes() {
    let editor = saved();
    let text = editor.project.read("saved");
    for (contents, said) in [
        ("", "saved:1"),
        ("\n\u{0}\u{1}", "saved:2"),
        (
            &text.replacen("covered", "<<<<<<< HEAD\ncovered", 1),
            "saved:6",
        ),
        (&text.replace("opens Print", "opens Gone"), "`Gone`"),
    ] {
        editor.project.write("saved", contents);
        editor.report(AGAINST).exits(2).stderr_has(said);
    }
    let huge = fs::File::create(editor.project.path("saved")).unwrap();
    huge.set_len((256 << 20) + 1).unwrap();
    (editor.report(AGAINST).exits(2)).stderr_has("limit of 256 MiB");
    (editor.report("--baseline absent").exits(2)).stderr_has("cannot read absent");
}

#[test]
fn git_merges_two_branches_baselines_into_that_of_both() {
    let mut editor = saved();
    let repository = Repository::init(editor.project.root());
    editor.project.append(".gitignore", "*.json*\n");
    repository.commit();
    let added = ["type type", "file print cancel"];
    for (branch, test) in ["one", "two"].into_iter().zip(added) {
        repository.git(&format!("switch --create {branch} main"));
        editor.tests(&[TESTS[0], TESTS[1], test]);
        editor.report("--save-baseline saved").exits(0);
        repository.commit();
    }
    repository.git("merge --no-edit one");
    editor.add_test(added[0]);
    editor.report("--save-baseline both").exits(0);
    assert_eq!(editor.project.read("saved"), editor.project.read("both"));
}
