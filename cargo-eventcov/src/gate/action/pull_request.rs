//! The pull request that a workflow runs for.

use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::{files, git};

/// The part of GitHub's event that matters here.
#[derive(Debug, Deserialize)]
pub(super) struct PullRequest {
    base: Commit,
    head: Commit,
    #[serde(default)]
    labels: Vec<Label>,
}

#[derive(Debug, Deserialize)]
struct Commit {
    sha: String,
}

#[derive(Debug, Deserialize)]
struct Label {
    name: String,
}

impl PullRequest {
    /// A push, a merge queue and a schedule have none.
    pub(super) fn from_event(file: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Event {
            pull_request: Option<PullRequest>,
        }
        let event: Event = serde_json::from_str(&files::read_text(file)?).map_err(|error| {
            Error::input(format!("cannot read the workflow's event: {error}")).in_file(file)
        })?;
        Ok(event.pull_request)
    }

    /// GitHub's labels ignore case.
    pub(super) fn has_label(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.labels.iter().any(|it| it.name.to_lowercase() == name)
    }

    /// Finds the commit of the base branch to compare with, and fetches it if need be.
    pub(super) fn base(&self) -> Result<Base> {
        // By default a workflow checks out GitHub's trial merge. Its first parent may be newer than
        // the event's base. A shallow clone hides the parents from all but `cat-file`.
        let head = String::from_utf8_lossy(&run(&["cat-file", "commit", "HEAD"])?).into_owned();
        let parents: Vec<&str> = (head.lines().take_while(|line| !line.is_empty()))
            .filter_map(|line| line.strip_prefix("parent "))
            .collect();
        let (commit, merged) = match parents[..] {
            [base, merged] if merged == self.head.sha => (base, true),
            _ => (self.base.sha.as_str(), false),
        };
        fetch(commit).map_err(|error| {
            Error::input(format!(
                "cannot fetch the base commit {commit}\n{}",
                error.cause
            ))
            .help("give actions/checkout `fetch-depth: 2`, so that it is there already")
        })?;
        Ok(Base {
            commit: commit.to_owned(),
            merged,
        })
    }
}

/// A commit of the base branch that the local repository has.
#[derive(Debug)]
pub(super) struct Base {
    pub(super) commit: String,
    /// The checkout is the pull request merged into it.
    merged: bool,
}

impl Base {
    /// The pull request's changes, whatever git's configuration says.
    pub(super) fn diff(&self) -> Result<Vec<u8>> {
        let mut args = vec!["diff", "--no-color", "--no-ext-diff", "--no-textconv"];
        args.extend(["--no-relative", "--find-renames", "--submodule=short"]);
        args.extend((!self.merged).then_some("--merge-base"));
        // A `-diff` attribute, which the pull request may set, would hide a file's lines.
        args.extend([
            "--text",
            "--end-of-options",
            &self.commit,
            "--",
            ":(top)*.rs",
        ]);
        run(&args).map_err(|error| error.help("give actions/checkout `fetch-depth: 0`"))
    }
}

fn fetch(commit: &str) -> Result<()> {
    if run(&["cat-file", "-e", "--end-of-options", commit]).is_ok() {
        return Ok(());
    }
    let mut args = vec!["fetch", "--no-tags", "--no-recurse-submodules"];
    // A depth would cut the history of a full clone, which later steps may need.
    let is_shallow = run(&["rev-parse", "--is-shallow-repository"])?.starts_with(b"true");
    args.extend(is_shallow.then_some("--depth=1"));
    args.extend(["--end-of-options", "origin", commit]);
    run(&args).map(drop)
}

fn run(args: &[&str]) -> Result<Vec<u8>> {
    git::run(Path::new("."), args)
}
