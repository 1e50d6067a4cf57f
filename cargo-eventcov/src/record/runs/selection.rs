//! What was selected for a run. Figures can be compared only where this is the same.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Run;
use crate::project::cargo::{Workspace, switches};

const PARTITION: &str = "--partition=";

/// The packages, features and tests of a run, spelled the same on every machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RunSelection {
    pub(crate) packages: BTreeSet<String>,
    /// Names of features, and `--all-features` or `--no-default-features`.
    pub(crate) features: BTreeSet<String>,
    /// The arguments that chose among the tests, such as `--test=ui`. Empty if all of them ran.
    pub(crate) filters: BTreeSet<String>,
}

impl RunSelection {
    /// Stands among the filters of a run that holds a person's session.
    pub(crate) const SESSION: &str = "(a session of `cargo eventcov run`)";
    /// Stands for the filters of tests that were started by hand, which are not known.
    pub(crate) const EXTERNAL: &str = "(tests run under `cargo eventcov show-env`)";

    pub(crate) fn new(workspace: &Workspace, filters: impl IntoIterator<Item = String>) -> Self {
        let args = &workspace.args;
        let switches = switches([
            ("--all-features", args.all_features),
            ("--no-default-features", args.no_default_features),
        ]);
        Self {
            packages: workspace
                .selected()
                .map(|package| package.name.to_string())
                .collect(),
            features: args
                .feature_names()
                .map(str::to_owned)
                .chain(switches)
                .collect(),
            filters: filters.into_iter().collect(),
        }
    }

    /// The scope of several runs together. Shards that leave no test out have that of a whole run.
    pub(crate) fn of(runs: &[Run]) -> Self {
        let unfiltered = runs
            .iter()
            .filter(|run| run.scope.filters.iter().all(|it| chooses_targets(it)));
        let started: BTreeSet<_> = unfiltered
            .flat_map(Run::processes)
            .map(|(process, _)| &process.binary.id)
            .collect();
        let mut built = runs.iter().flat_map(|run| &run.test_binaries).peekable();
        let has_all_binaries = built.peek().is_some() && built.all(|id| started.contains(id));
        Self::merge(runs.iter().map(|run| &run.scope), has_all_binaries)
    }

    fn merge<'a>(scopes: impl IntoIterator<Item = &'a Self>, mut has_all_tests: bool) -> Self {
        let scopes: Vec<_> = scopes.into_iter().collect();
        let mut merged = Self::default();
        for scope in &scopes {
            let filters = scope.without_whole_partition(&scopes);
            has_all_tests |= filters.is_empty();
            merged.filters.extend(filters);
            merged.packages.extend(scope.packages.iter().cloned());
            merged.features.extend(scope.features.iter().cloned());
        }
        if has_all_tests {
            merged.filters.retain(|filter| adds_tests(filter));
        }
        merged
    }

    /// The filters, less a `--partition=count:1/3` whose other parts are all among `scopes`.
    fn without_whole_partition(&self, scopes: &[&Self]) -> BTreeSet<String> {
        let (partition, rest): (BTreeSet<_>, BTreeSet<_>) =
            (self.filters.iter().cloned()).partition(|filter| filter.starts_with(PARTITION));
        let is_whole = partition.first().and_then(|flag| {
            let (scheme, fraction) = flag.split_once(':')?;
            let parts: usize = fraction.split_once('/')?.1.parse().ok()?;
            Some((1..=parts).all(|part| {
                let mut wanted = rest.clone();
                wanted.insert(format!("{scheme}:{part}/{parts}"));
                scopes.iter().any(|scope| scope.filters == wanted)
            }))
        });
        if is_whole == Some(true) {
            rest
        } else {
            self.filters.clone()
        }
    }
}

fn chooses_targets(filter: &str) -> bool {
    ["--lib", "--bin", "--test=", "--tests", "--doc"]
        .iter()
        .any(|flag| filter.starts_with(flag))
}

/// Whether a filter may bring in what a plain run leaves out.
fn adds_tests(filter: &str) -> bool {
    let flags = [
        "--ignore",
        "--include-ignored",
        "--run-ignored",
        "--example",
        "--bench",
        "--all-targets",
    ];
    filter == RunSelection::SESSION
        || filter == RunSelection::EXTERNAL
        || flags.iter().any(|flag| filter.starts_with(flag))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(runs: &[&[&str]]) -> Vec<String> {
        let scope = |filters: &&[&str]| RunSelection {
            filters: filters.iter().map(|&filter| filter.to_owned()).collect(),
            ..RunSelection::default()
        };
        let scopes: Vec<_> = runs.iter().map(scope).collect();
        RunSelection::merge(&scopes, false)
            .filters
            .into_iter()
            .collect()
    }

    #[test]
    fn partitions_vanish_only_when_none_is_missing() {
        let [first, second] = ["--partition=hash:1/2", "--partition=hash:2/2"];
        assert_eq!(merged(&[&[second, "--lib"], &[first, "--lib"]]), ["--lib"]);
        assert_eq!(merged(&[&[first], &[first]]), [first]);
        assert_eq!(
            merged(&[&[first], &[second, "--lib"]]),
            ["--lib", first, second]
        );
    }

    #[test]
    fn a_whole_run_includes_filtered_ones_but_no_session() {
        assert_eq!(
            merged(&[&["undo"], &[], &[RunSelection::SESSION]]),
            [RunSelection::SESSION]
        );
    }
}
