//! A warm `cargo eventcov` may take 10% or half a second longer than a warm `cargo test`.
//!
//! Both run the written tests. Exploring is work that `cargo test` does not do.
//!
//! Run it with `cargo bench --bench warm_run`.

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use eventcov_tests::{Outcome, cargo, isolated, release_executable, repository};

const ROUNDS: usize = 9;
/// The written tests. The generated ones run only under `cargo eventcov`, so they cannot be compared.
const TESTS: [&str; 4] = ["-p", "wordpad", "--test", "wordpad"];

fn main() -> ExitCode {
    let mut plain = cargo();
    plain.arg("test");
    let mut commands = [plain, isolated(release_executable())];
    for command in &mut commands {
        time(command.args(TESTS).current_dir(repository()));
    }
    // In turns, so that both meet the same load.
    let rounds: Vec<_> = (0..ROUNDS).map(|_| commands.each_mut().map(time)).collect();
    let [plain, covered] = [0, 1].map(|which| median(rounds.iter().map(|round| round[which])));

    let extra = covered.saturating_sub(plain);
    let allowed = (plain / 10).max(Duration::from_millis(500));
    println!("cargo test      {plain:.2?}");
    println!("cargo eventcov  {covered:.2?}");
    println!("{extra:.2?} longer, of {allowed:.2?} allowed (medians of {ROUNDS})");
    if extra <= allowed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    Outcome::of(command).exits(0);
    start.elapsed()
}

fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.collect();
    times.sort();
    times[times.len() / 2]
}
