//! What a workflow runs for: the part of GitHub's event that matters here.

use std::path::Path;

use serde::Deserialize;

use super::checkout::{self, Base};
use crate::support::error::{Error, Result};
use crate::support::files;

#[derive(Debug, Deserialize)]
pub(super) struct Event {
    pub(super) pull_request: Option<PullRequest>,
    /// What happened to the pull request, such as `synchronize` for a push.
    action: Option<String>,
    /// The label that was added or removed.
    label: Option<Label>,
    merge_group: Option<MergeGroup>,
    /// Of a push, where the branch was. It is all zeros for a new one.
    before: Option<String>,
    repository: Option<Repository>,
}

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

#[derive(Debug, Deserialize)]
struct MergeGroup {
    base_sha: String,
}

#[derive(Debug, Deserialize)]
struct Repository {
    default_branch: Option<String>,
}

/// Whether a maintainer has accepted a pull request's own baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Acceptance {
    None,
    Given,
    /// The label is there, but may have been given to earlier commits.
    Earlier,
}

impl Event {
    pub(super) fn read(file: &Path) -> Result<Self> {
        serde_json::from_str(&files::read_text(file)?).map_err(|error| {
            Error::input(format!("cannot read the workflow's event: {error}")).in_file(file)
        })
    }

    /// A label stays through later pushes, so it counts only in the run that adding it started.
    pub(super) fn acceptance(&self, name: &str) -> Acceptance {
        // GitHub's labels ignore case.
        let is_it = |label: &Label| label.name.to_lowercase() == name.to_lowercase();
        let mut labels = self.pull_request.iter().flat_map(|it| &it.labels);
        match self.action.as_deref() {
            _ if !labels.any(is_it) => Acceptance::None,
            None | Some("opened") => Acceptance::Given,
            Some("labeled") if self.label.as_ref().is_none_or(is_it) => Acceptance::Given,
            _ => Acceptance::Earlier,
        }
    }

    /// What the change under test started from. A schedule or a manual run tests no change.
    pub(super) fn base(&self) -> Result<Option<Base>> {
        match (&self.pull_request, &self.merge_group, &self.before) {
            (Some(request), ..) => request.base().map(Some),
            (_, Some(group), _) => Base::fetch(&group.base_sha).map(Some),
            (.., Some(before)) => self.base_of_push(before),
            _ => Ok(None),
        }
    }

    /// A new branch has no earlier commit, and a forced push may have dropped it.
    fn base_of_push(&self, before: &str) -> Result<Option<Base>> {
        let is_new = before.bytes().all(|digit| digit == b'0');
        let earlier = (!is_new).then(|| Base::fetch(before));
        let default_branch = self.repository.as_ref();
        let default_branch = default_branch.and_then(|it| it.default_branch.as_deref());
        let pushed = std::env::var("GITHUB_REF_NAME").ok();
        match (earlier, default_branch) {
            (None | Some(Err(_)), Some(branch)) if Some(branch) != pushed.as_deref() => {
                Base::fork_from(branch).map(Some)
            }
            (earlier, _) => earlier.transpose(),
        }
    }
}

impl PullRequest {
    pub(super) fn head(&self) -> &str {
        &self.head.sha
    }

    /// `pull_request_target` checks out the base branch, which would be compared with itself.
    pub(super) fn check_checkout(&self) -> Result<()> {
        let head = self.head();
        if checkout::parents()?.iter().any(|it| it == head) || checkout::holds(head) {
            return Ok(());
        }
        Err(Error::input(format!(
            "the checkout lacks the pull request's head, {head}, so its code would not be tested"
        ))
        .help("run the workflow on `pull_request`, and give actions/checkout no other `ref`"))
    }

    /// The commit of the base branch to compare with.
    pub(super) fn base(&self) -> Result<Base> {
        // By default a workflow checks out GitHub's trial merge. Its first parent may be newer than
        // the event's base.
        match checkout::parents()?.as_slice() {
            [base, merged] if merged == self.head() => Base::fetch(base),
            _ => Ok(Base::fetch(&self.base.sha)?.diverged()),
        }
    }
}
