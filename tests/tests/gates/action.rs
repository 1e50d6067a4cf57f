//! What the Action adds to the command.

use serde_json::{Value, json};

use crate::editor::{Editor, REPORT, TESTS};
use crate::git::Repository;
use crate::runner::{ACTION, Step, open_pull_request, run_action};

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
fn no_input_reaches_a_shell() {
    let mut scripts = ACTION.lines().filter_map(|line| line.split_once("run: "));
    assert!(scripts.all(|(_, script)| script.starts_with("cargo") && !script.contains("${{")));

    let (editor, _) = on_main();
    let args = format!("{REPORT} --write 'json=$(echo a); b'");
    (run(&editor, &json!({}), &[("args", &args)]).outcome).exits(0);
    assert!(editor.project.path("$(echo a); b").is_file());
    for input in [("args", "'"), ("args", "--nonsense"), ("in-diff", "yes")] {
        (run(&editor, &json!({}), &[input]).outcome.exits(2)).stdout_has("::error ");
    }
}
