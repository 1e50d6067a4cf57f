//! Gathers what a study needs: a pool of tests, the faults that they find, and what they cover.

mod chart;
mod curve;
pub(crate) mod incidence;
mod matrix;
pub(crate) mod minimize;
mod mutants;
mod page;
mod plots;
pub(crate) mod pool;
mod rerun;
mod results;
mod sampling;
mod sheet;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::value_parser;
use eventcov_model::Origins;

use self::matrix::Matrix;
pub(crate) use self::page::html;
pub(crate) use self::plots::plots;
use self::results::Results;
pub(crate) use self::tables::{csv, text};
use crate::analysis::{Analyses, Analysis, Lines};
use crate::project::Context;
use crate::study::incidence::Incidence;
use crate::study::pool::Pool;
use crate::study::sampling::Design;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::wording::counted;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Study")]
pub(crate) struct StudyArgs {
    /// Read which test finds which fault from this CSV file
    #[arg(long, value_name = "FILE", required_unless_present = "mutants")]
    matrix: Option<PathBuf>,
    /// Find that out by testing the mutants of cargo-mutants; resumes where it stopped
    #[arg(long, conflicts_with_all = ["matrix", "model"])]
    mutants: bool,
    /// Read which test runs which line from this CSV file [default: the run's --lines=per-test]
    #[arg(long, value_name = "FILE")]
    line_matrix: Option<PathBuf>,
    /// The levels of coverage, as percentages of what the whole pool covers
    #[arg(long, value_name = "P,…", value_delimiter = ',', default_value = "50,70,90,95,100", value_parser = value_parser!(u8).range(1..=100))]
    levels: Vec<u8>,
    /// How many suites to draw for each criterion and level
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    suites: u32,
    /// What all random choices are drawn from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also measure lines by the length of the sequences, trying at most N of each length [default: 1000]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1000", conflicts_with = "model", value_parser = value_parser!(u32).range(1..=1_000_000))]
    curve: Option<u32>,
    #[command(flatten)]
    mutant_args: mutants::MutantArgs,
}

impl StudyArgs {
    /// The files that it reads.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.matrix.iter().chain(&self.line_matrix).cloned()
    }
}

pub(crate) fn run(args: &StudyArgs, context: &Context, analyses: &Analyses) -> Result<Results> {
    let analysis = analyses.only_application()?;
    let passed = analysis.test_names(Origins::PASSED);
    if passed.is_empty() {
        return Err(
            Error::input("the pool is too small: no test that passed performed an event")
                .help("run the tests first, or name their recordings with --sequences"),
        );
    }
    let line_matrix = args
        .line_matrix
        .as_deref()
        .map(|path| read_matrix(path, &passed))
        .transpose()?;
    let given = args
        .matrix
        .as_deref()
        .map(|path| read_matrix(path, &passed))
        .transpose()?;
    // The quicker job goes first, in case it fails.
    let curve = args
        .curve
        .map(|sample| curve::measure(context, analyses, sample as usize, args.seed))
        .transpose()?;
    let matrix = match given {
        Some(matrix) => matrix,
        None => {
            analysis
                .lines
                .iter()
                .try_for_each(|lines| lines.check_current(&context.root))?;
            mutants::matrix(&args.mutant_args, args.seed, context, analyses, &passed)?
        }
    };

    let mut notes = Vec::new();
    if let left_out @ 1.. = passed.len() - matrix.tests.len() {
        let reason = if args.mutants {
            "that cannot be run by name"
        } else {
            "that the matrix lacks"
        };
        notes.push(format!(
            "the pool leaves out {} {reason}",
            counted(left_out, "test")
        ));
    }
    let pool = Pool::new(
        &analysis.coverage,
        matrix.tests.iter().map(String::as_str).collect(),
    );
    let mut criteria = Vec::new();
    match statements(&pool, analysis, line_matrix.as_ref()) {
        Ok(statements) => criteria.push(("statements".to_owned(), statements)),
        Err(test) => notes.push(format!(
            "statements are left out, as the lines of `{test}` are not known: run the tests with --lines=per-test, or give --line-matrix"
        )),
    }
    for length in 1..=context.criteria.length {
        let name = ["events", "pairs"]
            .get(length - 1)
            .map_or_else(|| format!("length {length}"), ToString::to_string);
        criteria.push((name, pool.incidence(pool.sequences(length..=length))));
    }
    criteria.push((
        "invocation-termination".to_owned(),
        pool.incidence(pool.invocation_terminations()),
    ));

    let levels = BTreeSet::from_iter(args.levels.iter().copied())
        .into_iter()
        .collect();
    let design = Design {
        levels,
        suites: args.suites as usize,
        seed: args.seed,
    };
    let is_reached = |fault: &str| is_reached(fault, &pool, analysis, analysis.lines.as_ref()?);
    let mut results = Results::new(
        &analysis.declared.name,
        &matrix,
        is_reached,
        &criteria,
        &design,
    );
    results.curve = curve.unwrap_or_default();
    results.notes.splice(0..0, notes);
    Ok(results)
}

fn read_matrix(path: &Path, known_tests: &BTreeSet<&str>) -> Result<Matrix> {
    Matrix::from_csv(&files::read_text(path)?, path, known_tests).map(Matrix::sorted)
}

/// Fails with a test whose lines are not known.
fn statements<'a>(
    pool: &Pool<'a>,
    analysis: &Analysis,
    given: Option<&Matrix>,
) -> Result<Incidence, &'a str> {
    let names = pool.names.iter().copied();
    if let Some(matrix) = given {
        let by_test = matrix.by_test();
        let lines = names.map(|name| {
            matrix
                .tests
                .iter()
                .position(|test| test == name)
                .map(|test| &by_test[test])
                .ok_or(name)
        });
        return Ok(Incidence::new(lines.collect::<Result<Vec<_>, _>>()?));
    }
    let measured = |name| {
        Some(
            analysis
                .lines
                .as_ref()?
                .of_test(analysis.test(name)?)?
                .lines_run(),
        )
    };
    let lines = names.map(|name| measured(name).ok_or(name));
    Ok(Incidence::new(lines.collect::<Result<Vec<_>, _>>()?))
}

/// Whether the pool runs the line of a fault that is named as cargo-mutants does: `file:line:…`.
fn is_reached(fault: &str, pool: &Pool<'_>, analysis: &Analysis, lines: &Lines) -> Option<bool> {
    let (file, rest) = fault.split_once(':')?;
    let line = rest.split(':').next()?.parse().ok()?;
    let mut tests = pool
        .names
        .iter()
        .map(|name| lines.test_reaches(analysis.test(name)?, file, line..=line));
    tests.try_fold(false, |any, reaches| Some(any | reaches?))
}
