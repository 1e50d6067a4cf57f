//! A slip in a path destroys nothing.

use std::fs;

use eventcov_tests::files_in;

use super::editor::Editor;

const FILES: &str = "--model model.json --sequences tests.jsonl";

fn contents(editor: &Editor) -> Vec<Vec<u8>> {
    let mut paths = files_in(editor.project.root());
    paths.sort();
    Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()))
}

#[test]
fn no_result_replaces_an_input_a_baseline_or_anything_of_the_users() {
    let editor = Editor::new();
    editor.report("--save-baseline saved").exits(0);
    editor.project.write("eventcov.toml", "");
    editor.project.write("other/Cargo.toml", "[workspace]");
    editor.project.write("faults.csv", "test,f\n");
    editor
        .project
        .write("README.md", "## Event coverage\n\nOurs is good.\n");
    editor
        .project
        .write("site/index.html", "<!doctype html><title>Ours</title>");
    editor
        .project
        .write("other.jsonl", editor.project.read("tests.jsonl"));
    editor
        .project
        .write("other.json", editor.project.read("model.json"));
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
        let always = "./saved eventcov.toml src/app.rs other/Cargo.toml README.md \
                      site/index.html other.jsonl other.json";
        let always = always.split(' ');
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
    let study = format!("study {FILES} --matrix faults.csv --html-dir site");
    editor.project.run(&study).exits(2).stderr_has("index.html");
    assert_eq!(contents(&editor), before);
}

#[test]
fn what_people_edit_is_replaced_only_while_it_is_as_it_was_written() {
    let editor = Editor::new();
    editor.write();
    let project = &editor.project;
    for (command, other) in [
        (format!("plan {FILES} --format rust"), "--max-steps 5"),
        (format!("plan {FILES} --format jsonl"), "--max-steps 5"),
        (format!("plan {FILES}"), "--max-steps 5"),
        (format!("minimize {FILES}"), "--format jsonl"),
        (format!("report {FILES} --format markdown"), "--length 2"),
        ("list --model model.json".to_owned(), "--format json"),
    ] {
        let run = |flags| project.run(&format!("{command} {flags} --output-path out"));
        run("").exits(0);
        let first = project.read("out");
        run(other).exits(0);
        assert_ne!(project.read("out"), first, "{command}");
        project.append("out", " ");
        let edited = project.read("out");
        run("").exits(2).stderr_has("has changed since");
        assert_eq!(project.read("out"), edited);
        fs::remove_file(project.path("out")).unwrap();
    }
    // In another checkout, only the very same skeleton may be written over it.
    let plan = format!("plan {FILES} --format rust --output-path planned.rs");
    project.run(&plan).exits(0);
    fs::remove_dir_all(project.path("target")).unwrap();
    project.run(&format!("{plan} --max-steps 5")).exits(2);
    project.run(&plan).exits(0);
}

#[test]
fn a_report_of_another_checkout_is_replaced() {
    let editor = Editor::new();
    editor.write();
    let project = &editor.project;
    let tests = project.read("tests.jsonl");
    let test: serde_json::Value = serde_json::from_str(tests.lines().next().unwrap()).unwrap();
    project.write("faults.csv", format!("test,f\n{},1\n", test["test"]));
    let study = format!("study {FILES} --matrix faults.csv --suites 2");
    for (command, formats) in [
        (
            format!("report {FILES}"),
            "text json html markdown github junit lcov",
        ),
        (format!("report {FILES} --fail-under-events 0"), "markdown"),
        (
            "graph --model model.json".to_owned(),
            "dot mermaid svg json",
        ),
        (study.clone(), "text csv json html"),
    ] {
        for format in formats.split(' ') {
            let printed = project
                .run(&format!("{command} --format {format}"))
                .exits(0);
            assert!(!printed.stdout.is_empty(), "{command} {format}");
            project.write("out", printed.stdout);
            editor.report("--format json --output-path out").exits(0);
        }
    }
    assert!(!project.path("target").exists());
    for seed in [1, 2] {
        project
            .run(&format!("{study} --seed {seed} --html-dir site"))
            .exits(0);
    }
    assert!(!project.path("target").exists());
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
        .args(super::editor::REPORT.split(' '))
        .args(["--output-path", "/dev/stdout"]);
    eventcov_tests::Outcome::of(command.stdout(log.unwrap())).exits(0);
    assert!(
        editor
            .project
            .read("log")
            .starts_with("earlier\nEvent coverage")
    );
}
