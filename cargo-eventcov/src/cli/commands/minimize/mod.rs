//! `cargo eventcov minimize`.

mod nextest;

use std::collections::BTreeSet;

use eventcov_model::{Origins, sequences_line};

use crate::analysis::{Analyses, Analysis, InputArgs};
use crate::render::output::Destination;
use crate::study::minimize::minimize;
use crate::study::pool::Pool;
use crate::support::error::{Error, Exit, Result};
use crate::support::terminal;
use crate::support::wording::counted;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// What to keep small
    #[arg(long, value_name = "WHAT", default_value = "tests")]
    weigh: Weight,
    /// Choose among generated tests too, and keep what they cover
    #[arg(long)]
    with_generated: bool,
    /// The format of the tests to keep
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: Format,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Weight {
    /// The number of tests
    Tests,
    /// Their run time
    Time,
    /// The events that they perform
    Steps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A name on each line
    Text,
    /// A filter for `cargo nextest run -E`
    Nextest,
    /// Their recordings, in the sequences format
    Jsonl,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (context, analyses) = args.input.load()?;
    let target = args.destination.target(&context)?;
    if args.format == Format::Jsonl {
        analyses.only_application()?;
    }
    let mut kept = Vec::new();
    for analysis in &analyses.applications {
        kept.push((analysis, args.choose(analysis, &analyses)?));
    }
    terminal::warning(
        "equal coverage is not equal checking: a test that is left out may assert what no other does",
    );

    let output = match args.format {
        Format::Text => {
            let names: BTreeSet<_> = kept.iter().flat_map(|(_, pool)| &pool.names).collect();
            names
                .iter()
                .map(|name| format!("{}\n", terminal::escape(name)))
                .collect()
        }
        Format::Nextest => nextest::filter(&kept, &analyses)? + "\n",
        Format::Jsonl => {
            let (analysis, pool) = &kept[0];
            pool.recordings()
                .map(|(_, recording)| sequences_line(analysis.coverage.model(), recording))
                .collect()
        }
    };
    target.write(&output, args.format == Format::Text)?;
    Ok(Exit::Passed)
}

impl Args {
    fn choose<'a>(&self, analysis: &'a Analysis, analyses: &Analyses) -> Result<Pool<'a>> {
        let coverage = &analysis.coverage;
        let origins = if self.with_generated {
            Origins::PASSED
        } else {
            Origins::WRITTEN
        };
        let pool = Pool::new(coverage, analysis.test_names(origins).into_iter().collect());
        let length = coverage.flow().criteria().length;
        let units = pool
            .sequences(1..=length)
            .chain(pool.invocations())
            .chain(pool.invocation_terminations());
        let costs = self.costs(&pool, analyses.runs.is_empty())?;
        let kept = minimize(&pool.incidence(units), &costs);

        let share = |unit: fn(u64) -> String| {
            let kept = kept
                .iter()
                .fold(0, |sum: u64, &test| sum.saturating_add(costs[test]));
            format!(
                " ({} of {})",
                unit(kept),
                unit(costs.iter().copied().fold(0, u64::saturating_add))
            )
        };
        let share = match self.weigh {
            Weight::Tests => String::new(),
            Weight::Time => share(|microseconds| format!("{:.2} s", microseconds as f64 / 1e6)),
            Weight::Steps => share(|steps| counted(steps as usize, "step")),
        };
        let (tests, name) = (counted(pool.names.len(), "test"), &analysis.declared.name);
        terminal::status(
            "Kept",
            format!(
                "{} of {tests}{share}, for the coverage of {name} up to length {length}",
                kept.len()
            ),
        );
        let passed = coverage
            .recordings()
            .iter()
            .filter(|recording| !recording.failed);
        if passed.count() > pool.recordings().count() {
            terminal::note(
                "sessions, events of no known test and (without --with-generated) generated tests played no part",
            );
        }
        Ok(Pool::new(
            coverage,
            kept.iter().map(|&test| pool.names[test]).collect(),
        ))
    }

    fn costs(&self, pool: &Pool<'_>, from_files: bool) -> Result<Vec<u64>> {
        let mut costs: Vec<Option<u64>> = vec![None; pool.names.len()];
        for (test, recording) in pool.recordings() {
            let so_far = costs[test].unwrap_or(0);
            let time = recording
                .duration
                .map(|time| u64::try_from(time.as_micros()).unwrap_or(u64::MAX));
            costs[test] = match (self.weigh, time) {
                (Weight::Tests, _) => Some(1),
                (Weight::Steps, _) => Some(so_far + recording.events.len() as u64),
                (Weight::Time, Some(time)) if from_files => Some(so_far.saturating_add(time)),
                // In a run, each recording has the time of its whole test.
                (Weight::Time, Some(time)) => Some(so_far.max(time)),
                (Weight::Time, None) => costs[test],
            };
        }
        let untimed = |name| {
            Error::input(format!("the run time of `{name}` is not known"))
                .help("record with `cargo eventcov nextest`, give each test a duration in the sequences, or use `--weigh steps`")
        };
        costs
            .iter()
            .zip(&pool.names)
            .map(|(cost, name)| cost.ok_or_else(|| untimed(name)))
            .collect()
    }
}
