//! Markdown, workflow commands, JUnit XML and LCOV.

use serde_json::json;

use super::editor::Editor;

const GATES: &str = "--fail-under-events 100 --fail-under-invocations 100";
const WRITE_ALL: &str = "--write markdown=md --write github=gh --write junit=xml --write lcov=info";

#[test]
fn one_run_writes_every_format() {
    let editor = Editor::in_folder("repository/app");
    editor.project.write("../.git", "");
    let report = editor.report(&format!("{GATES} {WRITE_ALL}")).exits(1);
    report.stdout_has("perform Main.file → Main.file.print → Print.cancel");
    let read = |file| editor.project.read(file);

    assert_eq!(
        read("gh"),
        "::error file=app/src/app.rs,line=19,title=events in editor%3A 6/7 (85.7%25) is under \
        100%25::no test performs `Print.cancel`%0Aperform: Main.file → Main.file.print → Print.cancel\n"
    );
    assert_eq!(
        read("xml"),
        include_str!("../../frozen/v1/editor.junit.xml")
    );
    assert_eq!(read("info"), include_str!("../../frozen/v1/editor.lcov"));
    assert!(read("md").starts_with(
        "## ❌ Event coverage: 1 of 2 gates failed\n\n\
        **`events` in `editor`**: 6/7 (85.7%) is under 100%\n\n\
        - `src/app.rs:19`: no test performs `Print.cancel`\n  \
        - Perform `Main.file → Main.file.print → Print.cancel`\n"
    ));
}

#[test]
fn more_pairs_than_memory_holds_are_not_listed() {
    let mut editor = Editor::new();
    for index in 0..2_300 {
        editor.add(&format!("Main.{index}"), "system-interaction");
    }
    (editor.report("--length 2 --show-missing").exits(2)).stderr_has("more than 5 million pairs");
}

#[test]
fn without_gates_the_untested_events_are_marked() {
    let report = Editor::new().report("--format github").exits(0);
    let warning = "::warning file=src/app.rs,line=19,title=Untested event::\
        no written test performs `Print.cancel`\n";
    assert_eq!(report.stdout, warning);
}

#[test]
fn a_line_with_an_untested_event_is_not_hit() {
    let mut editor = Editor::new();
    editor.set(
        "cancel",
        "locations",
        json!([{ "file": "src/app.rs", "line": 1 }]),
    );
    // lcov 2 would refuse `Main.type` as a function that is hit on that line.
    (editor.report("--format lcov"))
        .stdout_has("\nDA:1,0\n")
        .stdout_has("\nFNDA:0,Main.type | Print.cancel\n")
        .stdout_has("\nFNF:6\nFNH:5\n");
}

#[test]
fn users_text_stays_text() {
    let mut editor = Editor::new();
    editor.report("--save-baseline saved").exits(0);
    let hostile = "`|<img>&\"]]>,%0A\u{202e}@all";
    editor.add(&format!("Main.{hostile}"), "system-interaction");
    let reason = "a\\n::error::b\\u001b[2J\\n# <h1>";
    let exclusion = format!("[[exclude]]\nevent = 'Print.cancel'\nreason = \"{reason}\"");
    editor.project.write("eventcov.toml", exclusion);
    let report = editor.report(&format!("--baseline saved {WRITE_ALL}"));
    report.exits(1).never_says("\u{1b}").never_says("\n::");

    let [markdown, github, xml, lcov] =
        ["md", "gh", "xml", "info"].map(|it| editor.project.read(it));
    for markup in ["<img", "<h1", "\n# ", "]]>", "\u{202e}"] {
        assert!(!markdown.contains(markup), "{markup} in {markdown}");
        assert!(!xml.contains(markup), "{markup} in {xml}");
    }
    assert_eq!(github.lines().count(), 3, "{github}");
    assert!(github.contains("%250A"), "{github}");
    assert!(lcov.lines().all(|line| line.matches(',').count() <= 1));

    editor.report("--save-baseline saved").exits(0);
    assert_eq!(
        editor.verdict("--baseline saved", 0)["baseline_outdated"],
        false
    );
}

#[test]
fn no_text_for_people_holds_a_workflow_command() {
    let mut editor = Editor::new();
    let wrapped = format!("{} ::error::wrapped", "x".repeat(95));
    for id in [
        "::error::first",
        "a\n::error::second",
        "a ##[error]old",
        &wrapped,
    ] {
        editor.add("Main.new", "system-interaction");
        editor.set("new", "id", id);
    }
    editor.write();
    let test = json!({ "test": "::error::test", "events": ["::error::first"] });
    editor.project.write("tests.jsonl", test.to_string());
    let unknown = json!({ "test": "t", "events": ["\n::error::a ##[error]b"] });
    editor.project.write("bad.jsonl", unknown.to_string());
    let files = "--model model.json --sequences tests.jsonl";
    for line in [
        format!("report {files} --show-missing --length 2 --fail-under-events 100"),
        format!("report {files} --show-missing --color always --output-path /dev/stdout"),
        format!("report {files} --sequences bad.jsonl"),
        format!("plan {files} --length 1"),
        format!("minimize {files}"),
        "list --model model.json".to_owned(),
    ]
    .iter()
    .filter(|line| cfg!(unix) || !line.contains("/dev/"))
    {
        let outcome = editor.project.run(line).says("::error::").never_says("##[");
        for printed in outcome.stdout.lines().chain(outcome.stderr.lines()) {
            assert!(!printed.trim_start().starts_with("::"), "{line}: {printed}");
        }
    }
}

#[test]
fn a_failed_recording_fails_the_command_and_is_named() {
    let mut editor = Editor::new();
    editor.add_test("failed: file print cancel");
    editor.report(WRITE_ALL).exits(3);
    for file in ["md", "gh"] {
        let text = editor.project.read(file);
        assert!(text.contains("failed: file print cancel"), "{text}");
    }
    let verdict = editor.verdict("--fail-under-events 100", 3);
    assert_eq!(verdict["tests_failed"], true);
}

#[test]
fn a_huge_failure_stays_within_githubs_limits() {
    let mut editor = Editor::new();
    editor.report("--length 2 --save-baseline saved").exits(0);
    for index in 0..120 {
        editor.add(&format!("Main.{index:é>300}"), "system-interaction");
    }
    let flags = format!("--length 2 --baseline saved {GATES} {WRITE_ALL}");
    editor.report(&flags).exits(1);

    let markdown = editor.project.read("md");
    assert!(markdown.len() <= 65_536 && markdown.contains("cut short"));
    assert!(markdown.starts_with("## ❌ Event coverage: 3 of 5 gates failed"));
    let github = editor.project.read("gh");
    assert_eq!(github.matches("::error ").count(), 9);
    for gate in [
        "=new-events in",
        "=new-pairs in",
        "=events in",
        "more do not fit",
    ] {
        assert!(github.contains(gate), "{gate}");
    }
}
