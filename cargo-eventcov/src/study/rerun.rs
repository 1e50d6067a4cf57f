//! Runs chosen tests of an earlier run again, on another build of the same code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use eventcov_protocol::variables;

use crate::analysis::Analyses;
use crate::project::applications::{self, Application};
use crate::project::cargo::{Build, CargoArgs, Executable, folder};
use crate::project::settings::ExploreArgs;
use crate::project::{Context, DeclaredApplication};
use crate::record::explorer_input;
use crate::record::runner::libtest;
use crate::record::runs::{TestResult, code_changed};
use crate::support::error::{Error, Result};
use crate::support::{files, process};

/// The most bytes of names on one command line; Windows allows 32,767 characters.
const COMMAND_LINE: usize = 24_000;

/// The flags that build what the runs built.
pub(crate) fn cargo_args(context: &Context, analyses: &Analyses) -> Result<CargoArgs> {
    let mut scope = analyses.scope();
    Ok(CargoArgs {
        package: scope.packages.into_iter().collect(),
        workspace: false,
        exclude: Vec::new(),
        all_features: scope.features.remove("--all-features"),
        no_default_features: scope.features.remove("--no-default-features"),
        features: scope.features.into_iter().collect(),
        ..context.workspace()?.args.clone()
    })
}

/// A build, with what its tests need around them.
pub(crate) struct Rerun<'a> {
    pub(crate) build: &'a Build<'a>,
    applications: Vec<Application>,
    pub(crate) variables: BTreeMap<String, String>,
    scratch: PathBuf,
    _temporary: tempfile::TempDir,
}

impl<'a> Rerun<'a> {
    /// `scratch` is emptied.
    pub(crate) fn new(
        context: &Context,
        analyses: &Analyses,
        build: &'a Build<'a>,
        scratch: &Path,
    ) -> Result<Self> {
        files::remove_folder(scratch)?;
        files::create_folder(scratch)?;
        let applications = applications::find(build, &context.settings)?;
        // The settings name the events of the run, which a mutant may lack.
        let recorded = analyses
            .runs
            .first()
            .map_or(&applications, |run| &run.applications);
        let declare = |it: &Application| DeclaredApplication::of_annotations(it.clone());
        let declared = Vec::from_iter(recorded.iter().map(declare));
        let temporary = process::temporary_folder()?;
        let flags = ExploreArgs::default();
        let mut input = explorer_input::prepare(context, &flags, &declared, temporary.path())?;
        for (explored, recorded) in input.applications.iter_mut().zip(recorded) {
            // Events that a mutant has only removed stay in the model, so that a generated test
            // fails for their lack, as a written one does.
            if let Some(built) = applications.iter().find(|it| it.name == recorded.name)
                && !built.sites.iter().all(|site| recorded.sites.contains(site))
                && let Some(annotations) = declare(built).annotations
            {
                explored.model = (&annotations.assembly).into();
            }
            // What fails here is not for the user to replay.
            explored.failures = scratch.join("failures");
        }
        let model = scratch.join("explorer.json");
        files::write_json(&model, &input)?;
        let variables = [(variables::TRACES, scratch), (variables::MODEL, &model)];
        let variables =
            variables.map(|(name, path)| (name.to_owned(), path.to_string_lossy().into_owned()));
        Ok(Self {
            build,
            applications,
            variables: variables.into(),
            scratch: scratch.to_owned(),
            _temporary: temporary,
        })
    }

    pub(crate) fn check_same(&self, recorded: &Application) -> Result<()> {
        if self.applications.contains(recorded) {
            Ok(())
        } else {
            Err(code_changed())
        }
    }

    pub(crate) fn executable(&self, binary: &str) -> Option<&'a Executable> {
        let mut executables = self
            .build
            .all_executables()
            .map(|(executable, _)| executable);
        executables.find(|executable| executable.is_test && executable.id() == binary)
    }

    pub(crate) fn list(&self, executable: &Executable) -> Result<BTreeSet<String>> {
        let mut command = self.command(executable);
        let output = process::output(command.arg("--list").stdout(Stdio::piped()))?;
        Ok(
            libtest::listed_tests(&String::from_utf8_lossy(&output.stdout))
                .map(str::to_owned)
                .collect(),
        )
    }

    /// Whether each test passed. `None` if some process outlasts `limit`.
    pub(crate) fn run(
        &self,
        executable: &Executable,
        tests: &[&str],
        limit: Duration,
    ) -> Result<Option<Vec<bool>>> {
        let longest = tests.iter().map(|test| test.len() + 3).max().unwrap_or(1);
        let mut passed = Vec::new();
        for batch in tests.chunks((COMMAND_LINE / longest).max(1)) {
            let Some(results) = self.run_batch(executable, batch, limit)? else {
                return Ok(None);
            };
            for (test, mut result) in batch.iter().zip(results) {
                // A test that aborts takes the others of its process with it.
                if result == TestResult::Unknown && batch.len() > 1 {
                    let Some(alone) = self.run_batch(executable, &[test], limit)? else {
                        return Ok(None);
                    };
                    result = alone[0];
                }
                passed.push(result == TestResult::Passed);
            }
        }
        Ok(Some(passed))
    }

    fn run_batch(
        &self,
        executable: &Executable,
        tests: &[&str],
        limit: Duration,
    ) -> Result<Option<Vec<TestResult>>> {
        let log = self.scratch.join("output.log");
        let output = File::create(&log).map_err(|error| Error::io("write", &log, &error))?;
        let mut command = self.command(executable);
        command
            .args(["--include-ignored", "--exact"])
            .args(tests)
            .stdout(output);
        let Some(status) = process::wait_at_most(&mut process::spawn(&mut command)?, limit)? else {
            return Ok(None);
        };
        let mut output = libtest::Output::default();
        output.take(&fs::read(&log).map_err(|error| Error::io("read", &log, &error))?);
        Ok(Some(
            tests
                .iter()
                .map(|test| output.result(test, status.success()))
                .collect(),
        ))
    }

    fn command(&self, executable: &Executable) -> Command {
        let workspace = self.build.workspace;
        let mut command = self.build.launcher.command(workspace, executable);
        command.current_dir(
            workspace
                .package(&executable.package)
                .map_or(&*workspace.root, folder),
        );
        // Backtraces would cost more than the tests that fail.
        command.envs(&self.variables).env("RUST_BACKTRACE", "0");
        command.stdin(Stdio::null()).stderr(Stdio::null());
        command
    }
}
