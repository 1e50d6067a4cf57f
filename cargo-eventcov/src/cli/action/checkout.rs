//! The repository that a workflow has checked out, which may be shallow.

use std::path::Path;

use crate::support::error::{Error, Result};
use crate::support::git;

/// A commit to compare the checkout with, which the local repository has.
#[derive(Debug)]
pub(super) struct Base {
    pub(super) commit: String,
    /// It may hold changes that the checkout lacks.
    diverged: bool,
}

impl Base {
    pub(super) fn fetch(commit: &str) -> Result<Self> {
        fetch(commit).map_err(|error| cannot_fetch(commit, &error))?;
        Ok(Self {
            commit: commit.to_owned(),
            diverged: false,
        })
    }

    /// Where the checkout left a branch, or the branch's tip if the history is too shallow to say.
    pub(super) fn fork_from(branch: &str) -> Result<Self> {
        let known = format!("refs/remotes/origin/{branch}");
        let tip = match line(&["rev-parse", "--verify", &known]) {
            Ok(tip) => tip,
            Err(_) => download(&format!("refs/heads/{branch}"))
                .and_then(|()| line(&["rev-parse", "FETCH_HEAD"]))
                .map_err(|error| cannot_fetch(branch, &error))?,
        };
        Self::fetch(&line(&["merge-base", &tip, "HEAD"]).unwrap_or(tip))
    }

    pub(super) fn diverged(self) -> Self {
        Self {
            diverged: true,
            ..self
        }
    }

    /// The changes to Rust source, or to all files.
    pub(super) fn diff(&self, of_all_files: bool) -> Result<Vec<u8>> {
        // A `-diff` attribute, which the change may set, would hide a file's lines.
        let mut diff = self.diff_of("--text", ":(top)*.rs")?;
        if of_all_files {
            diff.extend(self.diff_of("--no-textconv", ":(top,exclude)*.rs")?);
        }
        Ok(diff)
    }

    fn diff_of(&self, option: &str, files: &str) -> Result<Vec<u8>> {
        // Unlike `git diff`, this reads no settings for prefixes, colours, order or tools.
        let mut args = vec!["diff-index", "--patch", "--find-renames", option];
        args.extend(self.diverged.then_some("--merge-base"));
        args.extend(["--end-of-options", &self.commit, "--", files]);
        let here = Path::new(".").canonicalize().unwrap_or_default();
        git::run(git::repository_of(&here).unwrap_or(&here), &args)
            .map_err(|error| error.help("give actions/checkout `fetch-depth: 0`"))
    }
}

/// The parents of the commit that is checked out. A shallow clone hides them from all but this.
pub(super) fn parents() -> Result<Vec<String>> {
    let commit = line(&["cat-file", "commit", "HEAD"])?;
    let header = commit.lines().take_while(|line| !line.is_empty());
    let parents = header.filter_map(|line| line.strip_prefix("parent "));
    Ok(parents.map(str::to_owned).collect())
}

/// Whether a commit is checked out, or is in the history of the one that is.
pub(super) fn holds(commit: &str) -> bool {
    let ask = ["merge-base", "--is-ancestor", "--end-of-options"];
    run(&[&ask[..], &[commit, "HEAD"]].concat()).is_ok()
}

/// A file of a commit, by its path from the repository's root.
pub(super) fn text_in(commit: &str, file: &str) -> Result<String> {
    let object = format!("{commit}:{file}");
    let bytes = run(&["cat-file", "blob", "--end-of-options", &object])?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn fetch(commit: &str) -> Result<()> {
    let known = run(&["cat-file", "-e", "--end-of-options", commit]);
    known.map(drop).or_else(|_| download(commit))
}

fn download(revision: &str) -> Result<()> {
    let mut args = vec!["fetch", "--no-tags", "--no-recurse-submodules"];
    // A depth would cut the history of a full clone, which later steps may need.
    let is_shallow = line(&["rev-parse", "--is-shallow-repository"])? == "true";
    args.extend(is_shallow.then_some("--depth=1"));
    args.extend(["--end-of-options", "origin", revision]);
    run(&args).map(drop)
}

fn cannot_fetch(revision: &str, error: &Error) -> Error {
    let cause = format!("cannot fetch the base, {revision}\n{}", error.cause);
    Error::input(cause).help(
        "give actions/checkout `fetch-depth: 2`, or 0 for a push, so that it is there already",
    )
}

fn line(args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(args)?).trim().to_owned())
}

fn run(args: &[&str]) -> Result<Vec<u8>> {
    git::run(Path::new("."), args)
}
