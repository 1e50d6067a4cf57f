//! What `fix` learns from the tests, and what it must never do to the files.

use std::process::Command;

use eventcov_tests::{Outcome, Project};

use super::{assert_restored, quiet_report, strip};

const LIB: &str = "src/lib.rs";

/// With what `init` writes, and not what only the tests show.
fn initialised() -> Project {
    let project = Project::new("observed");
    strip(&project);
    project.run("init --write").exits(0);
    project
}

#[test]
fn what_the_tests_show_is_written_with_its_reason() {
    let project = Project::new("observed");
    let annotated = strip(&project);
    project
        .run("init --write")
        .exits(0)
        .stderr_has("asks 3 questions");
    project
        .run("")
        .exits(0)
        .stdout_has("`cargo eventcov fix` does this");

    (project.run("fix --write").exits(0))
        .stderr_has("src/lib.rs:53: maybe: `Main.stop` did not open `Confirm`, in stops")
        .stderr_has("13 edits; 0 questions");
    assert_restored(&project, &annotated);
    quiet_report(&project);
    project.run("fix").exits(0).stderr_has("nothing to add");
}

#[test]
fn without_write_there_is_only_a_diff_that_git_applies() {
    let project = initialised();
    let before = project.read(LIB);
    let diff = project
        .run("fix")
        .exits(0)
        .stderr_has("no file has changed")
        .stdout;
    assert_eq!(project.read(LIB), before);
    let changed = diff
        .lines()
        .filter(|line| line.starts_with(['+', '-']) && !line.contains("/src/"));
    for line in changed {
        assert!(line[1..].trim_start().starts_with("#["), "{line}");
    }
    project.write("fix.diff", diff);
    Outcome::of(
        Command::new("git")
            .args(["apply", "fix.diff"])
            .current_dir(project.root()),
    )
    .exits(0);
    assert!(project.read(LIB).contains("#[event(global)]"));
}

#[test]
fn a_failed_test_calls_for_no_edit_and_what_is_left_is_asked() {
    let project = initialised();
    project.replace(
        "tests/input.rs",
        "Queue, Put away, Play\");",
        "Queue, Put away\");\n    panic!();",
    );
    project.replace("tests/input.rs", "perform(&mut harness, \"Queue\");", "");
    (project.run("fix --write").exits(3))
        .stderr_has("some tests failed, so the edits rest only on those that passed")
        .stderr_has("does an event show `up_next`?")
        .stderr_has("yes: `#[event(shows = \"up_next\")]` on that event");
    let source = project.read(LIB);
    assert!(
        source.contains("global")
            && !source.contains("closes_window")
            && !source.contains("shows =")
    );
}

#[test]
fn edits_that_do_not_compile_are_taken_back() {
    let project = initialised();
    let guard = "const _: () = assert!(include_str!(\"lib.rs\").len() < 0000, \"too long\");\n";
    let limit = project.read(LIB).len() + guard.len() + 1;
    project.append(LIB, &guard.replace("0000", &limit.to_string()));
    let before = project.read(LIB);
    project
        .run("fix --write")
        .exits(4)
        .stderr_has("the files are as they were");
    assert_eq!(project.read(LIB), before);
}

#[test]
fn a_file_that_changes_while_the_tests_run_is_left_alone() {
    let project = initialised();
    let edit = "#[test]\nfn edits() {\n    let text = std::fs::read_to_string(\"src/lib.rs\").unwrap();\n    \
                std::fs::write(\"src/lib.rs\", text + \"// Mine.\\n\").unwrap();\n}\n";
    project.append("tests/input.rs", edit);
    let before = project.read(LIB);
    project.run("fix --write").exits(2).stderr_has("changed");
    assert_eq!(project.read(LIB), before + "// Mine.\n");
}

#[test]
fn a_label_that_each_lacks_is_added() {
    let project = Project::new("structures");
    project.run("init --write").exits(0);
    project.replace("src/helpers.rs", "[\"Inches\", \"Points\"]", "[\"Inches\"]");
    project
        .run("fix --write")
        .exits(0)
        .stderr_has("this had the label \"Points\"");
    assert!(
        project
            .read("src/helpers.rs")
            .contains("each = [\"Inches\", \"Points\"]")
    );
}

#[test]
fn a_dialog_that_a_test_sets_begins_a_new_sequence() {
    let project = Project::new("observed");
    project.run("init --write").exits(0);
    quiet_report(&project);
    // One test has both in a row, but closes the dialog by hand between them.
    let exclusion = "[[exclude]]\npair = ['Main.stop', 'Main.*']\nreason = 'r'\n";
    project.write("probe.toml", exclusion);
    let report = project
        .run("report --settings probe.toml --format json")
        .exits(0)
        .json();
    let performers = &report["applications"][0]["exclusions"][0]["performed_by"];
    assert_eq!(*performers, serde_json::json!(["stops"]));

    // Drawn in the whole application, a button that opens nothing is still a mismatch.
    project.replace(LIB, "self.sharing.turn(true);", "");
    project.replace("tests/input.rs", "Share, Send, ", "Share, ");
    let report = project.run("--format json").exits(0).json();
    let mismatches = &report["applications"][0]["mismatches"];
    assert_eq!(mismatches.as_array().unwrap().len(), 1, "{mismatches}");
    assert_eq!(mismatches[0]["tests"], serde_json::json!(["shares"]));
}

#[test]
fn tests_can_be_left_out_by_a_pattern() {
    let project = Project::new("observed");
    project.run("init --write").exits(0);
    project.write(
        "eventcov.toml",
        "ignore-tests = [\"s*s\", \"draws_*\", \"gone\"]\n",
    );
    (project.run("").exits(0))
        .stdout_has("Event coverage of observed: 2 tests")
        .stdout_has("`ignore-tests` matches no test of this run with `gone`");
    // What is left performs Queue, Put away, Play, Really and Stop.
    let report = project.run("report").exits(0);
    report.stdout_has("Events         5/13");
}

#[test]
fn an_answer_names_the_component_that_its_function_lacks() {
    let project = Project::new("unannotated");
    let held = "pub fn is_held(ui: &egui::Ui) -> u8 {\n    u8::from(ui.input(|it| it.pointer.primary_down()))\n}\n";
    project.append("src/lib.rs", held);
    project.run("init --write").exits(0);
    (project.run("fix").exits(0)).stderr_has("with `#[eventcov::component]` on `is_held`");
}
