//! Builds a fault matrix from the mutants that cargo-mutants proposes.
//!
//! cargo-mutants itself says only whether some test failed, and knows nothing of the model that
//! generated tests need. So it lists the mutants, and they are built and tested here.

mod list;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::list::Mutant;
use super::matrix::{Fault, Matrix, Status};
use crate::analysis::{Analyses, Analysis, Context, TestId};
use crate::cargo::{Build, CargoArgs, Warnings, Workspace, valued};
use crate::error::{Error, Exit, Result};
use crate::lines::Lines;
use crate::render::text::style::counted;
use crate::rerun::{self, Rerun};
use crate::{files, runs, terminal};

/// As in cargo-mutants: five times as long as the sound code takes, and no less than this.
const LEAST_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Mutants")]
pub(crate) struct MutantArgs {
    /// Try a random sample of this many mutants
    #[arg(long, value_name = "N", requires = "mutants")]
    max_mutants: Option<NonZeroUsize>,
    /// Mutate only the files that match; may be repeated
    #[arg(long, value_name = "GLOB", requires = "mutants")]
    mutate_file: Vec<String>,
    /// How long a test binary may run on a mutant [default: 5 times its usual time, at least 20]
    #[arg(long, value_name = "SECONDS", requires = "mutants")]
    timeout: Option<NonZeroUsize>,
}

/// `names` are the tests to try. Those that cannot be run by their name are left out.
pub(super) fn matrix(
    args: &MutantArgs,
    seed: u64,
    context: &Context,
    analyses: &Analyses,
    names: &BTreeSet<&str>,
) -> Result<Matrix> {
    let (original, analysis) = (context.workspace()?, analyses.only_application()?);
    let application = analysis.subject.application()?;
    let packages = Vec::from_iter(application.own_code().cloned());
    let mut mutants = list::list(original, &packages, &valued("--file", &args.mutate_file))?;
    list::sample(
        &mut mutants,
        args.max_mutants.map_or(usize::MAX, NonZeroUsize::get),
        seed,
    );
    if mutants.is_empty() {
        return Err(Error::input("cargo-mutants proposes no mutants")
            .help("check --mutate-file and .cargo/mutants.toml"));
    }

    let folder = original.output.join("mutants");
    let _lock = lock(&folder)?;
    let copy = folder.join("source");
    let code = tree::synchronise(
        &original.root,
        &copy,
        original.output.parent().unwrap_or(&folder),
    )?;
    let workspace = Workspace::load(&copy_args(
        original,
        rerun::cargo_args(context, analyses)?,
        &folder,
        &copy,
    ))?;
    files::create_folder(&workspace.output)?;
    let mut trial = Trial {
        context,
        analyses,
        workspace: &workspace,
        scratch: folder.join("scratch"),
        lines: analysis.lines.as_ref(),
        tests: Vec::new(),
        timeout: Duration::MAX,
    };
    terminal::status("Testing", "the code without mutants");
    let (tests, usual_time) = trial.choose_tests(analysis, names)?;
    trial.timeout = args
        .timeout
        .map_or(LEAST_TIMEOUT.max(usual_time * 5), |seconds| {
            Duration::from_secs(seconds.get() as u64)
        });

    let events = analysis
        .coverage
        .recordings()
        .iter()
        .filter(|recording| tests.contains(&recording.test));
    let events: Vec<_> = events.map(|recording| &recording.events).collect();
    let run = runs::checksum(
        format!("{:?}", (code, &tests, events, analyses.scope().features)).as_bytes(),
    );
    let path = folder.join(format!("{}.csv", application.name.replace('/', "-")));
    let mut matrix = resumed(
        &path,
        Matrix {
            run: Some(format!("run-{run}")),
            tests,
            faults: Vec::new(),
        },
    );
    trial.complete(&mut matrix, &mutants, &path)?;
    terminal::status("Wrote", path.display());

    let wanted: BTreeSet<_> = mutants.iter().map(|mutant| &mutant.name).collect();
    matrix.faults.retain(|fault| wanted.contains(&fault.name));
    matrix.faults.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(matrix)
}

fn lock(folder: &Path) -> Result<File> {
    files::create_folder(folder)?;
    let path = folder.join("lock");
    let file = File::create(&path).map_err(|error| Error::io("write", &path, &error))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => {
            Err(Error::input("another study is testing mutants here")
                .in_file(folder)
                .help("wait for it to end"))
        }
        _ => Ok(file),
    }
}

/// The copy shares the dependencies that are already built. Cargo would take its members for the
/// original's too, and leave mutants among the user's artifacts, unless their profile differs.
fn copy_args(original: &Workspace, mut args: CargoArgs, folder: &Path, copy: &Path) -> CargoArgs {
    let profile = args.test_profile().to_owned();
    for member in &original.packages {
        let settings = ["codegen-units=251", "debug=false"];
        args.config.extend(
            settings.map(|setting| format!("profile.{profile}.package.{}.{setting}", member.name)),
        );
    }
    args.env.push((
        "CARGO_BUILD_BUILD_DIR".into(),
        original.build_folder.to_string_lossy().into(),
    ));
    CargoArgs {
        manifest_path: Some(copy.join("Cargo.toml")),
        target_dir: Some(folder.join("target")),
        ..args
    }
}

/// What an earlier study of the same code and tests has stored, or else `empty`.
fn resumed(path: &Path, empty: Matrix) -> Matrix {
    if !path.exists() {
        return empty;
    }
    let known = empty.tests.iter().map(String::as_str).collect();
    match files::read_text(path).and_then(|text| Matrix::from_csv(&text, path, &known)) {
        Ok(stored) if (&stored.run, &stored.tests) == (&empty.run, &empty.tests) => {
            terminal::status(
                "Resuming",
                format!(
                    "with {} already tried",
                    counted(stored.faults.len(), "mutant")
                ),
            );
            stored
        }
        _ => {
            terminal::note("the stored matrix is of other code or tests, so it starts afresh");
            empty
        }
    }
}

struct Trial<'a> {
    context: &'a Context,
    analyses: &'a Analyses,
    /// The copy.
    workspace: &'a Workspace,
    scratch: PathBuf,
    lines: Option<&'a Lines>,
    /// In the order of the matrix.
    tests: Vec<&'a TestId>,
    timeout: Duration,
}

impl<'a> Trial<'a> {
    /// The tests that run by name, and how long they take. They must pass.
    fn choose_tests(
        &mut self,
        analysis: &'a Analysis,
        names: &BTreeSet<&str>,
    ) -> Result<(Vec<String>, Duration)> {
        let build = Build::run(self.workspace, &[], Warnings::Hide)?;
        let rerun = Rerun::new(self.context, self.analyses, &build, &self.scratch)?;
        rerun.check_same(analysis.subject.application()?)?;
        let mut listed = BTreeMap::new();
        let mut chosen = Vec::new();
        for (name, test) in names
            .iter()
            .filter_map(|&name| Some((name, analysis.test(name)?)))
        {
            if !listed.contains_key(&test.binary) {
                let tests = rerun
                    .executable(&test.binary)
                    .map(|executable| rerun.list(executable));
                listed.insert(&test.binary, tests.transpose()?.unwrap_or_default());
            }
            if listed[&test.binary].contains(&test.name) {
                chosen.push(name.to_owned());
                self.tests.push(test);
            }
        }
        if chosen.is_empty() {
            return Err(
                Error::input("no test of the last run can be run by its name")
                    .help("run the tests again, with the same EVENTCOV_REPLAY as now"),
            );
        }
        let started = Instant::now();
        if let Some(&failed) = self.failures(&rerun, |_| true)?.unwrap_or_default().first() {
            return Err(Error::new(
                Exit::TestsFailed,
                format!("`{}` fails without any mutant", chosen[failed]),
            )
            .in_file(&self.workspace.root)
            .help("the tests must pass every time, and in this copy of the workspace"));
        }
        Ok((chosen, started.elapsed()))
    }

    /// Stores the matrix after each mutant, so that an interruption loses only that one.
    fn complete(&self, matrix: &mut Matrix, mutants: &[Mutant], path: &Path) -> Result<()> {
        let tried: BTreeSet<_> = matrix.faults.iter().map(|fault| &fault.name).collect();
        let left: Vec<_> = mutants
            .iter()
            .filter(|mutant| !tried.contains(&mutant.name))
            .collect();
        let started = Instant::now();
        for (done, mutant) in (1..).zip(&left) {
            let fault = self.try_mutant(mutant)?;
            let outcome = match fault.status {
                Status::Found => format!("found by {}", counted(fault.found_by.len(), "test")),
                other => other.name().to_owned(),
            };
            matrix.faults.push(fault);
            files::write_atomic(path, matrix.to_csv())?;
            let to_do = left.len() - done;
            let minutes =
                (started.elapsed().as_secs_f64() / 60.0 / done as f64 * to_do as f64).ceil();
            let place = format!("{}/{}", mutants.len() - to_do, mutants.len());
            terminal::status(
                &place,
                format!("{}: {outcome} ({minutes} min left)", mutant.name),
            );
        }
        Ok(())
    }

    fn try_mutant(&self, mutant: &Mutant) -> Result<Fault> {
        let path = files::normalize(&self.workspace.root.join(&mutant.file));
        if !path.starts_with(&self.workspace.root) {
            return Err(Error::input(
                "this file is outside the workspace, so it cannot be mutated",
            )
            .in_file(&mutant.file)
            .help("leave it out in .cargo/mutants.toml"));
        }
        let sound = fs::read_to_string(&path).map_err(|error| Error::io("read", &path, &error))?;
        files::write_atomic(&path, mutant.apply(&sound).ok_or_else(rerun::code_changed)?)?;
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
        let build = Build::run(self.workspace, &[], Warnings::Silence)?;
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
        for (index, test) in self
            .tests
            .iter()
            .enumerate()
            .filter(|(_, test)| wanted(test))
        {
            binaries.entry(&test.binary).or_default().push(index);
        }
        let mut failed = Vec::new();
        for (binary, tests) in binaries {
            let executable = rerun.executable(binary).ok_or_else(rerun::code_changed)?;
            let names: Vec<_> = tests
                .iter()
                .map(|&test| self.tests[test].name.as_str())
                .collect();
            // A harness passes over a test that it lacks, as the explorer does if events are gone.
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
