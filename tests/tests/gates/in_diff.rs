//! `--in-diff`, on what git really writes.

use std::fs;

use eventcov_tests::Outcome;
use serde_json::{Value, json};

use super::editor::{Editor, REPORT, each, gate, measured};
use super::git::Repository;

const FLAGS: &str = "--in-diff pr.diff --fail-under-events 100";

/// The workspace is below the repository's root.
fn committed() -> (Editor, Repository) {
    let editor = Editor::in_folder("repository/app");
    editor.write();
    let repository = Repository::init(editor.project.root().parent().unwrap());
    editor.project.write("../notes.txt", b"caf\xe9\n");
    editor.project.write("logo.png", b"\x89PNG\0one");
    editor.project.write("src/old.rs", "fn old() {}");
    repository.commit();
    (editor, repository)
}

fn write_diff(repository: &Repository, options: &str) {
    repository.git("add --all");
    repository.git(&format!("{options} --output=app/pr.diff HEAD"));
}

fn touched(editor: &Editor, exit: i32) -> Value {
    editor.verdict(FLAGS, exit)["touched"][0]["events"].take()
}

#[test]
fn only_touched_events_and_what_holds_them_are_measured() {
    let (editor, repository) = committed();
    (editor.project).replace("src/app.rs", "on_Print.ok", "validate_Print.ok");
    write_diff(&repository, "diff");
    assert_eq!(touched(&editor, 0), json!(["Print.ok"]));

    let more = "--fail-under-interactions 50 --fail-under-invocations 1 \
        --fail-under-terminations 1 --fail-under-length 3=1";
    let verdict = editor.verdict(&format!("{FLAGS} {more}"), 1);
    assert_eq!(measured(&verdict), ["1/1", "2/5", "0/0", "0/1", "2/19"]);
    let missed = each(&gate(&verdict, "interactions")["failures"], "events");
    assert_eq!(missed, ["print ok", "ok undo", "ok file"]);
}

#[test]
fn every_usual_form_of_a_busy_diff_finds_the_same_event() {
    let (mut editor, repository) = committed();
    let source = editor.project.read("src/app.rs");
    let source = source.replace("on_Print.cancel", "très");
    let renamed = "src/é ß.rs";
    fs::remove_file(editor.project.path("src/app.rs")).unwrap();
    fs::remove_file(editor.project.path("src/old.rs")).unwrap();
    editor.project.write(renamed, source.trim_end());
    editor.project.write("../notes.txt", b"caf\xe9s\r\n");
    editor.project.write("logo.png", b"\x89PNG\0two");
    editor.project.write("src/empty.rs", "");
    for (index, name) in "type undo file print copies ok cancel"
        .split(' ')
        .enumerate()
    {
        let lines = [3 * index + 1, 3 * index + 3];
        let location = json!({ "file": renamed, "line": lines[0], "lines": lines });
        editor.set(name, "locations", json!([location]));
    }
    editor.write();
    for options in [
        "diff",
        "diff --unified=0 --binary",
        "diff --no-prefix",
        "diff --relative=app --stat --patch",
        "-c diff.mnemonicPrefix=true -c core.quotePath=false diff",
    ] {
        write_diff(&repository, options);
        assert_eq!(touched(&editor, 1), json!(["Print.cancel"]), "{options}");
    }

    let diff = fs::read(editor.project.path("pr.diff")).unwrap();
    let windows = format!(
        "\u{feff}{}",
        String::from_utf8_lossy(&diff).replace('\n', "\r\n")
    );
    (editor.project).write(renamed, source.replace('\n', "\r\n"));
    let powershell = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [powershell, windows.into_bytes()] {
        editor.project.write("pr.diff", bytes);
        assert_eq!(touched(&editor, 1), json!(["Print.cancel"]));
    }
}

#[test]
fn an_empty_diff_holds_nothing_against_the_thresholds() {
    let (editor, repository) = committed();
    write_diff(&repository, "diff");
    assert_eq!(editor.verdict(FLAGS, 0)["gates"][0]["status"], "skipped");
}

#[test]
fn source_that_git_calls_binary_does_not_pass_for_untouched() {
    let (editor, repository) = committed();
    editor.project.write(".gitattributes", "*.rs -diff");
    (editor.project).replace("src/app.rs", "on_Print.cancel", "cancel");
    for options in ["diff", "diff --binary", "diff --relative=app --no-prefix"] {
        write_diff(&repository, options);
        (editor.report(FLAGS).exits(2))
            .stderr_has("src/app.rs` holds events, and the diff calls it binary");
    }
    write_diff(&repository, "diff --text");
    assert_eq!(touched(&editor, 1), json!(["Print.cancel"]));
}

#[test]
fn a_site_apart_from_its_handler_is_touched_too() {
    let (mut editor, repository) = committed();
    (editor.project).replace("src/app.rs", "on_Main.undo", "undo");
    write_diff(&repository, "diff");
    let place = |line, lines| json!([{ "file": "src/app.rs", "line": line, "lines": lines }]);
    editor.set("cancel", "locations", place(5, [19, 21]));
    assert_eq!(touched(&editor, 1), json!(["Main.undo", "Print.cancel"]));

    for impossible in [place(19, [21, 4]), place(0, [0, 0])] {
        editor.set("cancel", "locations", impossible);
        (editor.report(FLAGS).exits(2)).stderr_has("its lines in src/app.rs cannot exist");
    }
}

#[test]
fn a_diff_that_cannot_be_trusted_is_refused() {
    let (mut editor, repository) = committed();
    editor.project.replace("src/app.rs", "on_Main.undo", "undo");
    write_diff(&repository, "diff -R");
    (editor.report(FLAGS).exits(2))
        .stderr_has("`app/src/app.rs` differs at its line 5")
        .stderr_has("pr.diff:10");

    editor.project.write("ui.py", "old");
    write_diff(&repository, "diff");
    editor.project.write("ui.py", "new");
    editor.report(FLAGS).exits(0);
    editor.set("ok", "locations", json!([{ "file": "ui.py", "line": 1 }]));
    (editor.report(FLAGS).exits(2)).stderr_has("`app/ui.py` differs at its line 1");

    editor.set("ok", "locations", json!([]));
    (editor.report(FLAGS).exits(2)).stderr_has("cannot tell whether the diff touches `Print.ok`");

    editor.project.write("pr.diff", b"\x89PNG\0\n\x01");
    editor.report(FLAGS).exits(2).stderr_has("pr.diff:1");
}

#[test]
fn a_dash_reads_standard_input() {
    let (editor, repository) = committed();
    (editor.project).replace("src/app.rs", "on_Print.cancel", "close");
    write_diff(&repository, "diff");
    let mut command = editor.project.command();
    command.args(format!("{REPORT} --in-diff - --fail-under-events 100").split(' '));
    command.stdin(fs::File::open(editor.project.path("pr.diff")).unwrap());
    (Outcome::of(&mut command).exits(1)).stdout_has("in the diff, 0/1");
}

#[test]
fn a_diff_that_leaves_out_a_new_file_with_events_is_refused() {
    let (mut editor, repository) = committed();
    write_diff(&repository, "diff");
    editor.project.write("src/new/tools.rs", "fn cancel() {}\n");
    editor.report(FLAGS).exits(0);
    let place = json!([{ "file": "src/new/tools.rs", "line": 1 }]);
    editor.set("cancel", "locations", place);
    (editor.report(FLAGS).exits(2))
        .stderr_has("src/new/tools.rs")
        .stderr_has("git add --intent-to-add");
    write_diff(&repository, "diff");
    assert_eq!(touched(&editor, 1), json!(["Print.cancel"]));
}
