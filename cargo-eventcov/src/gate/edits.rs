//! Keeps a change that passes against the base's baseline from weakening that file for those that
//! follow it.

use std::collections::BTreeSet;
use std::path::Path;

use eventcov_model::Location;

use super::baseline::Baseline;
use super::tested::Tested;
use super::{Failure, Gate};
use crate::support::error::Result;
use crate::support::{files, git};

/// A baseline as it is in a git revision, and in the tree.
pub(super) struct Edited<'a> {
    pub(super) file: &'a Path,
    pub(super) revision: &'a str,
    pub(super) before: &'a Baseline,
    pub(super) after: &'a Result<Baseline>,
}

impl Edited<'_> {
    /// Each line that was added or removed must bring the file nearer to this run. There is a gate
    /// only if it fails.
    pub(super) fn judge(&self, run: &Baseline, tested: Tested<'_>, root: &Path) -> Option<Gate> {
        let faults = match self.after {
            Ok(after) => self.wrong_lines(after, run),
            Err(error) => vec![error.cause.clone()],
        };
        if faults.is_empty() || self.is_only_behind() {
            return None;
        }
        let file = files::portable(&files::resolve(self.file), &files::resolve(root));
        let failure = |message| Failure {
            message,
            location: Some(Location::new(&file, 1)),
            fix: Some("restore the file, or save it again with `--save-baseline`".to_owned()),
            ..Failure::default()
        };
        let summary = "the change to the baseline does not agree with this run".to_owned();
        Some(tested.gate("baseline", summary, faults.into_iter().map(failure)))
    }

    fn wrong_lines(&self, after: &Baseline, run: &Baseline) -> Vec<String> {
        let all = [self.before, after, run].map(Baseline::facts);
        let facts: BTreeSet<_> = all.iter().flat_map(|facts| facts.keys()).collect();
        let wrong = |fact @ (_, line): &(String, String)| {
            let [before, after, run] = all.each_ref().map(|it| it.get(fact).map_or(0, |&it| it));
            if after > before.max(run) {
                Some(format!("it adds `{line}`, which is not so"))
            } else {
                (after < before.min(run)).then(|| format!("it removes `{line}`, which is still so"))
            }
        };
        facts.into_iter().filter_map(wrong).collect()
    }

    /// Whether the tree has the file as it was when its branch began.
    fn is_only_behind(&self) -> bool {
        let ask = ["merge-base", "--end-of-options", self.revision, "HEAD"];
        let folder = self.file.parent().filter(|it| it.is_dir());
        let Ok(fork) = git::run(folder.unwrap_or(Path::new(".")), &ask) else {
            return false;
        };
        let fork = String::from_utf8_lossy(&fork);
        match (
            Baseline::read_from_git(fork.trim(), self.file, self.file),
            self.after,
        ) {
            (Ok(then), Ok(now)) => then == *now,
            (then, _) => then.is_err() && !self.file.exists(),
        }
    }
}
