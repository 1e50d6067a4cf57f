//! Builds one mutant at a time in the copy of the workspace, and runs the pool's tests on it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cargo_metadata::TargetKind;

use super::list::Mutant;
use crate::analysis::{Analyses, Analysis, Lines, TestId};
use crate::project::Context;
use crate::project::applications::Application;
use crate::project::cargo::{Build, Warnings, Workspace};
use crate::record::runs::code_changed;
use crate::study::matrix::{Fault, Status};
use crate::study::rerun::Rerun;
use crate::support::error::{Error, Exit, Result};
use crate::support::files;

/// As in cargo-mutants: five times as long as the sound code takes, and no less than this.
const LEAST_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Trial<'a> {
    context: &'a Context,
    analyses: &'a Analyses,
    /// The copy.
    workspace: &'a Workspace,
    scratch: PathBuf,
    lines: Option<&'a Lines>,
    /// With their names in the pool, in the order of the matrix.
    tests: Vec<(&'a str, &'a TestId)>,
    /// The integration tests to build, if nothing else is needed.
    targets: Option<Vec<String>>,
    timeout: Duration,
}

impl<'a> Trial<'a> {
    /// Of `names`, takes the tests that run by name. They must pass on the sound code.
    pub(super) fn prepare(
        context: &'a Context,
        analyses: &'a Analyses,
        workspace: &'a Workspace,
        scratch: PathBuf,
        names: &BTreeSet<&'a str>,
        timeout: Option<Duration>,
    ) -> Result<Self> {
        let analysis = analyses.only_application()?;
        let application = analysis.declared.application()?;
        let build = Build::run(workspace, &[], Warnings::Hide)?;
        let rerun = Rerun::new(context, analyses, &build, &scratch)?;
        rerun.check_same(application)?;
        let mut trial = Self {
            context,
            analyses,
            workspace,
            scratch,
            lines: analysis.lines.as_ref(),
            tests: runnable(&rerun, analysis, names)?,
            targets: None,
            timeout: Duration::MAX,
        };
        let started = Instant::now();
        let failures = trial.failures(&rerun, |_| true)?.unwrap_or_default();
        if let Some(&failed) = failures.first() {
            return Err(Error::new(
                Exit::TestsFailed,
                format!("`{}` fails without any mutant", trial.tests[failed].0),
            )
            .in_file(&workspace.root)
            .help("the tests must pass every time, and in this copy of the workspace"));
        }
        trial.timeout = timeout.unwrap_or(LEAST_TIMEOUT.max(started.elapsed() * 5));
        trial.targets = trial.sufficient_targets(&rerun, application);
        Ok(trial)
    }

    pub(super) fn test_names(&self) -> Vec<String> {
        self.tests.iter().map(|&(name, _)| name.into()).collect()
    }

    /// A library's unit tests compile all of it a second time. That is spared if the pool holds
    /// none, and the other targets give the same model.
    fn sufficient_targets(&self, rerun: &Rerun<'_>, recorded: &Application) -> Option<Vec<String>> {
        let targets = self.tests.iter().map(|(_, test)| {
            let executable = rerun.executable(&test.binary)?;
            (executable.kind == TargetKind::Test).then(|| executable.name.clone())
        });
        let targets = Vec::from_iter(targets.collect::<Option<BTreeSet<_>>>()?);
        let build = Build::of_tests(self.workspace, &targets, Warnings::Silence).ok()?;
        let narrow = Rerun::new(self.context, self.analyses, &build, &self.scratch).ok()?;
        narrow.check_same(recorded).ok().map(|()| targets)
    }

    pub(super) fn try_mutant(&self, mutant: &Mutant) -> Result<Fault> {
        let path = files::normalize(self.workspace.root.join(&mutant.file));
        if !path.starts_with(&self.workspace.root) {
            return Err(Error::input(
                "this file is outside the workspace, so it cannot be mutated",
            )
            .in_file(&mutant.file)
            .help("leave it out in .cargo/mutants.toml"));
        }
        let sound = fs::read_to_string(&path).map_err(|error| Error::io("read", &path, &error))?;
        files::write_atomic(&path, mutant.apply(&sound).ok_or_else(code_changed)?)?;
        let outcome = self.test(mutant);
        files::write_atomic(&path, sound)?;
        let (status, found_by) = match outcome {
            Ok(Some(found_by)) => (Status::of(&found_by), found_by),
            Ok(None) => (Status::Timeout, Vec::new()),
            Err(error) if matches!(error.exit, Exit::BuildFailed | Exit::NoAnnotations) => {
                (Status::Unviable, Vec::new())
            }
            Err(error) => return Err(error),
        };
        Ok(Fault {
            name: mutant.name.clone(),
            status,
            found_by,
        })
    }

    fn test(&self, mutant: &Mutant) -> Result<Option<Vec<usize>>> {
        let build = match &self.targets {
            Some(targets) => Build::of_tests(self.workspace, targets, Warnings::Silence)?,
            None => Build::run(self.workspace, &[], Warnings::Silence)?,
        };
        let rerun = Rerun::new(self.context, self.analyses, &build, &self.scratch)?;
        // A test that never runs the changed code cannot notice it.
        self.failures(&rerun, |test| {
            self.lines
                .and_then(|lines| lines.test_reaches(test, &mutant.file, mutant.lines()))
                != Some(false)
        })
    }

    /// The tests that fail, or `None` on a timeout.
    fn failures(
        &self,
        rerun: &Rerun<'_>,
        wanted: impl Fn(&TestId) -> bool,
    ) -> Result<Option<Vec<usize>>> {
        let mut binaries = BTreeMap::<_, Vec<_>>::new();
        for (index, (_, test)) in self
            .tests
            .iter()
            .enumerate()
            .filter(|(_, (_, test))| wanted(test))
        {
            binaries.entry(&test.binary).or_default().push(index);
        }
        let mut failed = Vec::new();
        for (binary, tests) in binaries {
            let executable = rerun.executable(binary).ok_or_else(code_changed)?;
            let names: Vec<_> = tests
                .iter()
                .map(|&test| self.tests[test].1.name.as_str())
                .collect();
            // A harness passes over a test that it lacks.
            let listed = rerun.list(executable)?;
            if names.iter().any(|name| !listed.contains(*name)) {
                return Err(Error::new(Exit::BuildFailed, "the mutant removes tests"));
            }
            let Some(passed) = rerun.run(executable, &names, self.timeout)? else {
                return Ok(None);
            };
            failed.extend(
                tests
                    .into_iter()
                    .zip(passed)
                    .filter(|(_, passed)| !passed)
                    .map(|(test, _)| test),
            );
        }
        failed.sort_unstable();
        Ok(Some(failed))
    }
}

/// The tests that their binaries list. A recording may bear a name that no harness knows.
fn runnable<'a>(
    rerun: &Rerun<'_>,
    analysis: &'a Analysis,
    names: &BTreeSet<&'a str>,
) -> Result<Vec<(&'a str, &'a TestId)>> {
    let tests = names
        .iter()
        .filter_map(|&name| Some((name, analysis.test(name)?)));
    let mut tests = Vec::from_iter(tests);
    for binary in BTreeSet::from_iter(tests.iter().map(|&(_, test)| &test.binary)) {
        let listed = rerun.executable(binary).map(|it| rerun.list(it));
        let listed = listed.transpose()?.unwrap_or_default();
        tests.retain(|(_, test)| test.binary != *binary || listed.contains(&test.name));
    }
    if tests.is_empty() {
        return Err(
            Error::input("no test of the last run can be run by its name")
                .help("run the tests again, with the same EVENTCOV_REPLAY as now"),
        );
    }
    Ok(tests)
}
