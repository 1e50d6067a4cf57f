//! Divides the work into tests. The list depends only on the model and the settings, so that every
//! process of a test runner sees the same.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};

use crate::failures::Saved;
use crate::planned::Share;
use crate::protocol::WORKER_VARIABLE;
use crate::subject::{Setup, Subject};
use crate::trial::{self, Task};
use crate::worker::{self, Start};
use crate::{confinement, scripted};

/// Names a file of sequences to perform in place of the generated tests.
const REPLAY_VARIABLE: &str = "EVENTCOV_REPLAY";
/// Each test learns the application anew, and a smaller share chains less well.
const SEQUENCES_PER_TEST: u64 = 4000;
/// About an hour's work for two cores.
const MOST_SEQUENCES: usize = 2_000_000;
const RANDOM_WALKS: u64 = 2;

pub(crate) fn main(setup: Setup, start: Start<'_>) -> ExitCode {
    let subject = Subject::load(setup);
    if let Some(folders) = env::var_os(WORKER_VARIABLE) {
        let served = match subject {
            Ok(Some(subject)) => worker::serve(Arc::new(subject), start, folders.into())
                .map_err(|error| error.to_string()),
            Ok(None) => Err(format!(
                "{WORKER_VARIABLE} is the explorer's own variable: unset it"
            )),
            Err(error) => Err(error),
        };
        return served
            .inspect_err(|error| eprintln!("error: {error}"))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let trials = match subject.and_then(|subject| subject.map(trials).transpose()) {
        Ok(Some(trials)) => trials,
        Ok(None) => {
            let hint =
                || Err("this test needs the events to be recorded: run `cargo eventcov`".into());
            vec![Trial::test("run `cargo eventcov` to explore", hint).with_ignored_flag(true)]
        }
        Err(error) => vec![Trial::test("setup", || Err(error.into()))],
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trials(subject: Subject) -> Result<Vec<Trial>, String> {
    let subject = &Arc::new(confinement::settle(subject)?);
    let tasks = match env::var_os(REPLAY_VARIABLE).filter(|path| !path.is_empty()) {
        Some(path) => scripted::read(subject, Path::new(&path))?,
        // By name too, these are in the order in which they should run.
        None => [
            saved(&subject.failures)?,
            planned(subject)?,
            random(subject),
        ]
        .concat(),
    };
    let trial = |(name, task): (String, Task)| {
        let subject = Arc::clone(subject);
        Trial::ignorable_test(name.clone(), move || trial::run(&subject, &name, &task))
    };
    Ok(tasks.into_iter().map(trial).collect())
}

fn saved(folder: &Path) -> Result<Vec<(String, Task)>, String> {
    let files = Saved::list(folder)
        .map_err(|error| format!("cannot list {}: {error}", folder.display()))?;
    let task = |path: PathBuf| {
        (
            format!(
                "failures::{}",
                path.file_stem().unwrap_or_default().display()
            ),
            Task::Saved(path),
        )
    };
    Ok(files.into_iter().map(task).collect())
}

fn planned(subject: &Subject) -> Result<Vec<(String, Task)>, String> {
    let longest = subject.settings.length;
    let mut tasks = Vec::new();
    // Pairs hold the events.
    for length in longest.clamp(1, 2)..=longest {
        for (component, sequences) in subject.model().components().zip(count(subject, length)?) {
            let name = &subject.model().component(component).name;
            let shares = sequences.div_ceil(SEQUENCES_PER_TEST);
            for share in 0..shares {
                let suffix = if shares > 1 {
                    format!("::{}_of_{shares}", share + 1)
                } else {
                    String::new()
                };
                let task = Task::Planned(Share {
                    length,
                    component,
                    share,
                    shares,
                });
                tasks.push((format!("length_{length}::{name}{suffix}"), task));
            }
        }
    }
    Ok(tasks)
}

/// How many sequences begin in each component.
fn count(subject: &Subject, length: usize) -> Result<Vec<u64>, String> {
    let mut counts = vec![0; subject.model().components().len()];
    for (index, sequence) in subject.counted.sequences(length).enumerate() {
        if index == MOST_SEQUENCES {
            return Err(format!(
                "{} has more than {MOST_SEQUENCES} sequences of length {length}, too many to perform\n\
                 help: plan a shorter length, and give the random walks more steps",
                subject.name
            ));
        }
        counts[subject.component(sequence[0]).index()] += 1;
    }
    Ok(counts)
}

fn random(subject: &Subject) -> Vec<(String, Task)> {
    let settings = &subject.settings;
    let walk = |walk: u64| {
        let steps = settings
            .random_steps
            .map(|steps| (steps + walk) / RANDOM_WALKS);
        let time = settings.random_time.map(|time| time / RANDOM_WALKS as u32);
        let has_budget = steps != Some(0) && time.is_none_or(|time| !time.is_zero());
        has_budget.then(|| {
            (
                format!("random::{}", walk + 1),
                Task::Random { steps, time },
            )
        })
    };
    (0..RANDOM_WALKS).filter_map(walk).collect()
}
