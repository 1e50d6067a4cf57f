//! Builds a fault matrix from the mutants that cargo-mutants proposes.
//!
//! cargo-mutants itself says only whether some test failed, and knows nothing of the model that
//! generated tests need. So it lists the mutants, and they are built and tested here.

mod list;
mod tree;
mod trial;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;
use std::time::{Duration, Instant};

use self::list::Mutant;
use self::trial::Trial;
use super::matrix::{Matrix, Status};
use crate::analysis::Analyses;
use crate::project::Context;
use crate::project::cargo::{CargoArgs, Workspace, valued};
use crate::study::rerun;
use crate::support::error::{Error, Result};
use crate::support::wording::counted;
use crate::support::{checksum, files, terminal};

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
    timeout: Option<NonZeroU64>,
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
    let application = analysis.declared.application()?;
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
    terminal::status("Testing", "the code without mutants");
    let timeout = args
        .timeout
        .map(|seconds| Duration::from_secs(seconds.get()));
    let scratch = folder.join("scratch");
    let trial = Trial::prepare(context, analyses, &workspace, scratch, names, timeout)?;
    let tests = trial.test_names();

    let events = analysis
        .coverage
        .recordings()
        .iter()
        .filter(|recording| tests.contains(&recording.test));
    let events: Vec<_> = events.map(|recording| &recording.events).collect();
    let run =
        checksum(format!("{:?}", (code, &tests, events, analyses.scope().features)).as_bytes());
    let path = folder.join(format!("{}.csv", application.name.replace('/', "-")));
    let mut matrix = resumed(
        &path,
        Matrix {
            run: Some(format!("run-{run}")),
            tests,
            faults: Vec::new(),
        },
    )?;
    complete(&mut matrix, &trial, &mutants, &path)?;
    terminal::status("Wrote", path.display());

    let wanted: BTreeSet<_> = mutants.iter().map(|mutant| &mutant.name).collect();
    matrix.faults.retain(|fault| wanted.contains(&fault.name));
    Ok(matrix.sorted())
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
fn resumed(path: &Path, empty: Matrix) -> Result<Matrix> {
    if !path.exists() {
        return Ok(empty);
    }
    let known = empty.tests.iter().map(String::as_str).collect();
    let cause = match files::read_text(path).and_then(|it| Matrix::from_csv(&it, path, &known)) {
        Ok(stored) if (&stored.run, &stored.tests) == (&empty.run, &empty.tests) => {
            let tried = counted(stored.faults.len(), "mutant");
            terminal::status("Resuming", format!("with {tried} already tried"));
            return Ok(stored);
        }
        Ok(_) => "is of other code or tests".to_owned(),
        Err(error) => format!("does not fit ({error})"),
    };
    // It may have taken hours.
    let mut kept = path.with_extension("old.csv");
    for number in 2.. {
        if !kept.exists() {
            break;
        }
        kept = path.with_extension(format!("old-{number}.csv"));
    }
    fs::rename(path, &kept).map_err(|error| Error::io("write", &kept, &error))?;
    terminal::note(format!(
        "starting afresh, as the stored matrix {cause}; it is now {}",
        kept.display()
    ));
    Ok(empty)
}

/// Stores the matrix after each mutant, so that an interruption loses only that one.
fn complete(matrix: &mut Matrix, trial: &Trial<'_>, mutants: &[Mutant], path: &Path) -> Result<()> {
    let tried: BTreeSet<_> = matrix.faults.iter().map(|fault| &fault.name).collect();
    let left: Vec<_> = mutants
        .iter()
        .filter(|mutant| !tried.contains(&mutant.name))
        .collect();
    let started = Instant::now();
    for (done, mutant) in (1..).zip(&left) {
        let fault = trial.try_mutant(mutant)?;
        let outcome = match fault.status {
            Status::Found => format!("found by {}", counted(fault.found_by.len(), "test")),
            other => other.name().to_owned(),
        };
        matrix.faults.push(fault);
        files::write_atomic(path, matrix.to_csv())?;
        let to_do = left.len() - done;
        let minutes = (started.elapsed().as_secs_f64() / 60.0 / done as f64 * to_do as f64).ceil();
        let place = format!("{}/{}", mutants.len() - to_do, mutants.len());
        terminal::status(
            &place,
            format!("{}: {outcome} ({minutes} min left)", mutant.name),
        );
    }
    Ok(())
}
