//! What the Action adds to the command.

use std::process::Command;

use eventcov_tests::{Outcome, Project};
use serde_json::{Value, json};

use super::editor::{Editor, REPORT, TESTS};
use super::git::Repository;
use super::runner::{ACTION, Step, open_pull_request, run_action, script, shell_of, step};

const SAVE: &str = "--save-baseline eventcov.baseline";

fn on_main() -> (Editor, Repository) {
    let editor = Editor::new();
    editor.report(SAVE).exits(0);
    let repository = Repository::init(editor.project.root());
    repository.commit();
    (editor, repository)
}

/// A pull request that deletes a test, and saves the baseline to hide that.
fn cheat(editor: &mut Editor, repository: &Repository, labels: &[&str]) -> Value {
    editor.tests(&[TESTS[1]]);
    editor.report(SAVE).exits(0);
    open_pull_request(repository, labels)
}

fn run(editor: &Editor, event: &Value, with: &[(&str, &str)]) -> Step {
    let with = [with, &[("args", REPORT)]].concat();
    run_action(&editor.project, editor.project.root(), event, &with)
}

#[test]
fn editing_the_baseline_does_not_pass_until_a_maintainer_labels_it() {
    let (mut editor, repository) = on_main();
    let mut event = cheat(&mut editor, &repository, &["bug"]);
    let step = run(&editor, &event, &[]);
    (step.outcome.exits(1)).stdout_has("::\n::error file=src/app.rs,line=4,");
    assert!(step.summary.contains("`Main.undo` is no longer covered"));
    assert!(step.outputs.starts_with("json=") && step.outputs.contains("\nmarkdown="));

    event["pull_request"]["labels"][0]["name"] = "Eventcov-Accept".into();
    run(&editor, &event, &[]).outcome.exits(0);
    // So is the push that follows.
    run(&editor, &json!({}), &[]).outcome.exits(0);
}

#[test]
fn the_label_accepts_no_later_commits() {
    let (mut editor, repository) = on_main();
    let mut event = cheat(&mut editor, &repository, &["eventcov-accept", "bug"]);
    for (action, label, exit) in [
        ("labeled", "eventcov-accept", 0),
        ("synchronize", "", 1),
        ("labeled", "bug", 1),
    ] {
        event["action"] = action.into();
        event["label"] = json!({ "name": label });
        let outcome = run(&editor, &event, &[]).outcome.exits(exit);
        assert_eq!(outcome.stderr.contains("add it again"), exit == 1);
    }
}

#[test]
fn the_baseline_cannot_be_weakened_for_later_pull_requests() {
    let (editor, repository) = on_main();
    let line = "covered pair Main.undo Main.type\n";
    editor.project.replace("eventcov.baseline", line, "");
    let event = open_pull_request(&repository, &[]);
    let step = run(&editor, &event, &[]);
    (step.outcome.exits(1)).stdout_has("it removes `covered pair Main.undo Main.type`");
}

#[test]
fn a_checkout_without_the_pull_requests_head_is_refused() {
    let (mut editor, repository) = on_main();
    let event = cheat(&mut editor, &repository, &[]);
    // What `pull_request_target` checks out.
    repository.git("switch main");
    (run(&editor, &event, &[]).outcome.exits(2)).stdout_has("lacks the pull request's head");
}

#[test]
fn marks_are_on_the_pull_requests_own_lines() {
    let (mut editor, repository) = on_main();
    editor.tests(&[TESTS[1]]);
    // In the trial merge the event is two lines further down.
    editor.set(
        "undo",
        "locations",
        json!([{ "file": "src/app.rs", "line": 6 }]),
    );
    editor.write();
    repository.git("stash");
    repository.git("switch --create old");
    repository.git("switch main");
    editor
        .project
        .replace("src/app.rs", "if", "// One.\n// Two.\nif");
    repository.commit();
    repository.git("switch old");
    repository.git("stash pop");
    let event = open_pull_request(&repository, &[]);
    let step = run(&editor, &event, &[]);
    (step.outcome.exits(1)).stdout_has("::error file=src/app.rs,line=4,");
}

#[test]
fn a_shallow_checkout_fetches_the_base_that_it_was_merged_into() {
    let (mut editor, repository) = on_main();
    let mut event = cheat(&mut editor, &repository, &[]);
    event["pull_request"]["base"]["sha"] = "0".repeat(40).into();
    repository.git("clone --no-local --depth=1 . target/checkout");
    let checkout = editor.project.path("target/checkout");
    let step = run_action(&editor.project, &checkout, &event, &[("args", REPORT)]);
    step.outcome.exits(1).stdout_has("no longer covered");
}

#[test]
fn a_base_that_cannot_be_read_is_red_and_says_why() {
    let (mut editor, repository) = on_main();
    let mut event = cheat(&mut editor, &repository, &[]);
    let step = run(&editor, &event, &[("baseline", "other")]);
    (step.outcome.exits(2)).stdout_has("::error title=Event coverage could not be checked::");
    assert!(step.summary.contains("cannot read the baseline"));

    repository.git("switch proposal");
    event["pull_request"]["base"]["sha"] = "1".repeat(40).into();
    (run(&editor, &event, &[]).outcome.exits(2)).stderr_has("fetch-depth");
}

#[test]
fn in_diff_holds_the_pull_requests_own_changes() {
    let (editor, repository) = on_main();
    (editor.project).replace("src/app.rs", "on_Print.cancel", "close");
    editor.project.write(".gitattributes", "*.rs -diff");
    let event = open_pull_request(&repository, &[]);
    let args = format!("{REPORT} --fail-under-events '1'");
    let with = [("in-diff", "true"), ("baseline", ""), ("args", &args)];
    for checkout in ["HEAD", "proposal"] {
        repository.git(&format!("switch --detach {checkout}"));
        (run(&editor, &event, &with).outcome.exits(1)).stdout_has("in the diff, 0/1");
    }
}

#[test]
fn a_merge_group_and_a_push_have_diffs_whatever_gits_settings() {
    let (editor, repository) = on_main();
    let base = repository.git("rev-parse main");
    (editor.project).replace("src/app.rs", "on_Main.undo", "undo");
    open_pull_request(&repository, &[]);
    for setting in [
        "diff.dstPrefix new:",
        "diff.noprefix true",
        "diff.external false",
        "diff.suppressBlankEmpty true",
        "color.ui always",
    ] {
        repository.git(&format!("config {setting}"));
    }
    // Of all events, one is not covered.
    let args = format!("{REPORT} --fail-under-events 100");
    let with = [("in-diff", "true"), ("args", &args)];
    let new_branch =
        json!({ "before": "0".repeat(40), "repository": { "default_branch": "main" } });
    repository.git("update-ref refs/remotes/origin/main main");
    for event in [
        json!({ "merge_group": { "base_sha": base } }),
        json!({ "before": base }),
        new_branch,
    ] {
        (run(&editor, &event, &with).outcome.exits(0)).stdout_has("in the diff, 1/1");
    }
    let schedule = run(&editor, &json!({}), &with);
    schedule.outcome.exits(1).stdout_has("6/7");
}

#[test]
fn the_command_is_built_without_the_jobs_flags_and_named_by_its_source() {
    // The Action's own folder, with a command that builds in no time.
    let action = Project::empty("action");
    action.write("Cargo.toml", "[workspace]\nmembers = ['cargo-eventcov']\n");
    let manifest = "[package]\nname = 'cargo-eventcov'\nedition = '2024'\n";
    action.write("cargo-eventcov/Cargo.toml", manifest);
    action.write(
        "cargo-eventcov/src/main.rs",
        "fn main() { print!(\"built\") }",
    );
    action.write("coverage-model/lib.rs", "");
    action.cargo(["generate-lockfile"]).exits(0);
    let run = |id| {
        let mut bash = shell_of(&action, step(id));
        for variable in ["GITHUB_OUTPUT", "GITHUB_PATH"] {
            action.write(variable, "");
            bash.env(variable, action.path(variable));
        }
        bash.env("RUNNER_TEMP", action.path("temp"));
        bash.env("RUSTFLAGS", "--nonsense");
        bash.env("CARGO_BUILD_TARGET", "wasm32-unknown-unknown");
        Outcome::of(&mut bash).exits(0);
        action.read("GITHUB_OUTPUT")
    };
    let key = run("name");
    let command = format!("{}/cargo-eventcov", action.read("GITHUB_PATH").trim());
    run("build");
    Outcome::of(&mut Command::new(command)).stdout_has("built");
    action.write("README.md", "Other words.");
    assert_eq!(run("name"), key);
    action.write("coverage-model/lib.rs", "// Other code.");
    assert_ne!(run("name"), key);
}

#[test]
fn no_input_reaches_a_shell() {
    let scripts = Vec::from_iter(ACTION.split("\n    - ").filter_map(script));
    assert_eq!(scripts.len(), 3);
    assert!(scripts.iter().all(|script| !script.contains("${{")));

    let (editor, _) = on_main();
    let args = format!("{REPORT} --write 'json=$(echo a); b'");
    (run(&editor, &json!({}), &[("args", &args)]).outcome).exits(0);
    assert!(editor.project.path("$(echo a); b").is_file());
    for input in [("args", "'"), ("args", "--nonsense"), ("in-diff", "yes")] {
        (run(&editor, &json!({}), &[input]).outcome.exits(2)).stdout_has("::error ");
    }
}
