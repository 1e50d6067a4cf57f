//! A slip in a path destroys nothing.

use std::fs;

use eventcov_tests::files_in;

use crate::editor::Editor;

const FILES: &str = "--model model.json --sequences tests.jsonl";

fn contents(editor: &Editor) -> Vec<Vec<u8>> {
    let mut paths = files_in(editor.project.root());
    paths.sort();
    Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()))
}

#[test]
fn no_result_replaces_an_input_a_baseline_or_the_project() {
    let editor = Editor::new();
    editor.report("--save-baseline saved").exits(0);
    editor.project.write("eventcov.toml", "");
    editor.project.write("other/Cargo.toml", "[workspace]");
    editor.project.write("faults.csv", "test,f\n");
    let before = contents(&editor);
    for command in [
        format!("report {FILES}"),
        format!("plan {FILES}"),
        format!("minimize {FILES}"),
        format!("study {FILES} --matrix faults.csv"),
        "graph --model model.json".to_owned(),
        "list --model model.json".to_owned(),
    ] {
        let named = ["model.json", "tests.jsonl", "faults.csv"].into_iter();
        let always = ["./saved", "eventcov.toml", "src/app.rs", "other/Cargo.toml"];
        for file in named.filter(|file| command.contains(file)).chain(always) {
            let refusal = editor
                .project
                .run(&format!("{command} --output-path {file}"));
            refusal.exits(2).stderr_has("would replace this file");
        }
    }
    for (flags, cause) in [
        ("--save-baseline new --write json=new", "would replace"),
        ("--write lcov=src/../tests.jsonl", "would replace"),
        ("--write json=out --write junit=./out", "two reports"),
    ] {
        editor.report(flags).exits(2).stderr_has(cause);
    }
    assert_eq!(contents(&editor), before);
}

#[test]
fn skeletons_are_replaced_until_they_are_filled_in() {
    let editor = Editor::new();
    editor.write();
    let plan = format!("plan {FILES} --format rust --output-path planned.rs");
    editor.project.run(&plan).exits(0);
    editor.project.run(&plan).exits(0);
    (editor.project).replace("planned.rs", "todo!", "app::ui");
    editor
        .project
        .run(&plan)
        .exits(2)
        .stderr_has("your own code");
}

#[test]
fn a_baseline_replaces_only_a_baseline_or_an_empty_file() {
    let editor = Editor::new();
    editor.report("--save-baseline saved").exits(0);
    let saved = editor.project.read("saved");
    let save_over = |old: &[u8]| {
        editor.project.write("file", old);
        editor.report("--save-baseline file")
    };
    let quoted = format!("The file reads:\n{saved}");
    for old in [&b"# Only a comment\n"[..], b"\0\xff", quoted.as_bytes()] {
        save_over(old).exits(2).stderr_has("which is no baseline");
        assert_eq!(fs::read(editor.project.path("file")).unwrap(), old);
    }
    let conflict = format!("<<<<<<< HEAD\n{saved}=======\n");
    let windows = format!("\u{feff}{saved}");
    let windows = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for old in [
        b"\n",
        conflict.as_bytes(),
        &saved.as_bytes()[..150],
        &windows,
    ] {
        save_over(old).exits(0);
        assert_eq!(editor.project.read("file"), saved);
    }
    editor.project.write("empty.jsonl", "");
    let input = "--sequences empty.jsonl --save-baseline empty.jsonl";
    editor
        .report(input)
        .exits(2)
        .stderr_has("the command needs");
}

#[cfg(unix)]
#[test]
fn standard_output_is_added_to_where_it_is_a_file() {
    let editor = Editor::new();
    editor.write();
    editor.project.write("log", "earlier\n");
    let log = fs::File::options()
        .append(true)
        .open(editor.project.path("log"));
    let mut command = editor.project.command();
    command
        .args(crate::editor::REPORT.split(' '))
        .args(["--output-path", "/dev/stdout"]);
    eventcov_tests::Outcome::of(command.stdout(log.unwrap())).exits(0);
    assert!(
        editor
            .project
            .read("log")
            .starts_with("earlier\nEvent coverage")
    );
}
