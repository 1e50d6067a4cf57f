//! Divides the work into tests. The list depends only on the model and the settings, so that every
//! process of a test runner sees the same.

mod arguments;
mod budget;
mod explorer_input;
mod findings;
mod log;
mod saved;
mod scripted;
mod share;
mod task;
mod wanted;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use eventcov_protocol::variables;
use libtest_mimic::Trial;

use self::saved::Saved;
use self::share::Share;
use self::task::Task;
use crate::application::Application;
use crate::driver::{self, Start, WORKER_VARIABLE};
use crate::search::planned::globals;

/// Each test learns the application anew, and a smaller share chains less well.
const SEQUENCES_PER_TEST: u64 = 4000;
/// About an hour's work for two cores.
const MOST_SEQUENCES: usize = 2_000_000;
const RANDOM_WALKS: u64 = 2;

/// What `main!` knows of its test target.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// The cargo package.
    pub package: &'static str,
    /// The test target's crate.
    pub target: &'static str,
    /// The source of the items that the macro was given.
    pub items: &'static [&'static str],
}

/// What `main!` runs.
pub fn main(setup: Setup, start: Start<'_>) -> ExitCode {
    let app = explorer_input::load(setup);
    if let Some(folders) = env::var_os(WORKER_VARIABLE) {
        let served = match app {
            Ok(Some(app)) => {
                driver::serve(app, start, folders.into()).map_err(|error| error.to_string())
            }
            Ok(None) => Err(format!(
                "{WORKER_VARIABLE} is the explorer's own variable: unset it"
            )),
            Err(error) => Err(error),
        };
        return served
            .inspect_err(|error| eprintln!("error: {error}"))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let mut trials = match app.and_then(|app| app.map(|it| trials(it, setup)).transpose()) {
        Ok(Some(trials)) => trials,
        Ok(None) => {
            let hint =
                || Err("this test needs the events to be recorded: run `cargo eventcov`".into());
            vec![Trial::test("run `cargo eventcov` to explore", hint).with_ignored_flag(true)]
        }
        Err(error) => vec![Trial::test("setup", || Err(error.into()))],
    };
    let arguments = arguments::parse(env::args(), &mut trials);
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn trials(app: Application, setup: Setup) -> Result<Vec<Trial>, String> {
    log::start()?;
    let app = &Arc::new(driver::settle_confinement(app)?);
    if let Some(wanted) = app.wanted.clone() {
        let app = Arc::clone(app);
        return Ok(vec![Trial::test("plan", move || {
            wanted::run(&app, &wanted)
        })]);
    }
    let tasks = match explorer_input::path_in(variables::REPLAY) {
        Some(path) => scripted::read(app, &path)?,
        // By name too, these are in the order in which they should run.
        None => {
            let planned = planned(app)?;
            let (time, for_walks) = budget::divide(&app.settings, planned.len());
            let planned =
                (planned.into_iter()).map(|(name, share)| (name, Task::Planned { share, time }));
            [
                saved(&app.failures)?,
                planned.collect(),
                random(app, for_walks),
            ]
            .concat()
        }
    };
    let trial = |(name, task): (String, Task)| {
        let app = Arc::clone(app);
        Trial::ignorable_test(name.clone(), move || task.run(&app, setup, &name))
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

/// The test that has no share is that of the global events.
fn planned(app: &Application) -> Result<Vec<(String, Option<Share>)>, String> {
    let longest = app.settings.length;
    let mut tasks = Vec::new();
    if longest > 0 && globals::are_any(app) {
        tasks.push(("global_events".to_owned(), None));
    }
    // Pairs hold the events.
    for length in longest.clamp(1, 2)..=longest {
        for (component, sequences) in app.model().components().zip(count(app, length)?) {
            let name = &app.model().component(component).name;
            let shares = sequences.div_ceil(SEQUENCES_PER_TEST);
            for share in 0..shares {
                let suffix = if shares > 1 {
                    format!("::{}_of_{shares}", share + 1)
                } else {
                    String::new()
                };
                let share = Share {
                    length,
                    component,
                    share,
                    shares,
                };
                tasks.push((format!("length_{length}::{name}{suffix}"), Some(share)));
            }
        }
    }
    Ok(tasks)
}

/// How many sequences begin in each component.
fn count(app: &Application, length: usize) -> Result<Vec<u64>, String> {
    let mut counts = vec![0; app.model().components().len()];
    for (index, sequence) in app.counted.sequences(length).enumerate() {
        if index == MOST_SEQUENCES {
            return Err(format!(
                "{} has more than {MOST_SEQUENCES} sequences of length {length}, too many to perform\n\
                 help: plan a shorter length, and give the random walks more steps",
                app.name
            ));
        }
        counts[app.component(sequence[0]).index()] += 1;
    }
    Ok(counts)
}

fn random(app: &Application, time: Option<Duration>) -> Vec<(String, Task)> {
    let settings = &app.settings;
    let walk = |walk: u64| {
        let steps = settings
            .random_steps
            .map(|steps| (steps + walk) / RANDOM_WALKS);
        let time = time.map(|time| time / RANDOM_WALKS as u32);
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
