//! Runs the steps of `action.yml` as GitHub's runner would.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use eventcov_tests::{Outcome, Project};
use serde_json::{Value, json};

use super::git::{self, Repository};

pub(crate) const ACTION: &str = include_str!("../../../action.yml");

/// What a step left behind.
pub(crate) struct Step {
    pub(crate) outcome: Outcome,
    pub(crate) summary: String,
    pub(crate) outputs: String,
}

/// Commits the working tree to a new branch, and checks out its trial merge into `main`.
pub(crate) fn open_pull_request(repository: &Repository, labels: &[&str]) -> Value {
    repository.git("switch --force-create proposal");
    let (head, base) = (repository.commit(), repository.git("rev-parse main"));
    repository.git("switch --detach main");
    repository.git("merge --no-ff --no-edit proposal");
    let labels: Vec<_> = labels.iter().map(|name| json!({ "name": name })).collect();
    json!({ "pull_request": { "base": { "sha": base }, "head": { "sha": head }, "labels": labels } })
}

/// `with` holds the inputs that are not at their defaults.
#[track_caller]
pub(crate) fn run_action(
    project: &Project,
    checkout: &Path,
    event: &Value,
    with: &[(&str, &str)],
) -> Step {
    let evaluate = |expression: &str| {
        let name = expression
            .trim_start_matches("${{ inputs.")
            .trim_end_matches(" }}");
        let given = with.iter().find(|(input, _)| *input == name);
        let default = || {
            value_of(
                "default",
                ACTION.split_once(&format!("\n  {name}:\n")).unwrap().1,
            )
        };
        given.map_or_else(default, |(_, value)| value).to_owned()
    };
    let step = step("gate");
    let mut bash = shell_of(project, step);
    bash.current_dir(checkout.join(evaluate(value_of("working-directory", step))));
    for line in step.lines().filter(|line| line.starts_with("        ")) {
        let (variable, expression) = line.trim().split_once(": ").unwrap();
        bash.env(variable, evaluate(expression));
    }

    // This stands in for the step that installs the command.
    let built = eventcov_tests::executable().parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let path = std::iter::once(built).chain(env::split_paths(&path));
    git::isolate(&mut bash).env("PATH", env::join_paths(path).unwrap());

    let temp = tempfile::tempdir().unwrap();
    bash.env("RUNNER_TEMP", temp.path());
    for variable in ["GITHUB_EVENT_PATH", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"] {
        bash.env(variable, temp.path().join(variable));
    }
    fs::write(temp.path().join("GITHUB_EVENT_PATH"), event.to_string()).unwrap();
    let outcome = Outcome::of(&mut bash);
    let read = |variable| fs::read_to_string(temp.path().join(variable)).unwrap_or_default();
    Step {
        outcome,
        summary: read("GITHUB_STEP_SUMMARY"),
        outputs: read("GITHUB_OUTPUT"),
    }
}

/// The YAML of one of the Action's steps.
pub(crate) fn step(id: &str) -> &'static str {
    let mut steps = ACTION.split("\n    - ");
    steps
        .find(|step| step.contains(&format!("id: {id}\n")))
        .expect(id)
}

/// The script of a step, if it has one.
pub(crate) fn script(step: &str) -> Option<String> {
    let mut lines = step.split_once(" run: ")?.1.lines();
    let block = lines
        .clone()
        .skip(1)
        .take_while(|it| it.starts_with("        "));
    Some(match lines.next()? {
        "|" => Vec::from_iter(block.map(str::trim)).join("\n"),
        line => line.to_owned(),
    })
}

pub(crate) fn shell_of(project: &Project, step: &str) -> Command {
    let mut bash = project.prepare(eventcov_tests::isolated(value_of("shell", step)));
    bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c"]);
    bash.arg(script(step).unwrap());
    bash
}

/// The first value of a key in some YAML.
fn value_of<'a>(key: &str, yaml: &'a str) -> &'a str {
    let mut lines = yaml.lines();
    let value = lines.find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(": "));
    value.expect(key).trim_matches('\'')
}
