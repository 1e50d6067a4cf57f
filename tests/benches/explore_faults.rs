//! How soon random walks find the faults that are seeded in the examples.
//!
//! `cargo bench --bench explore_faults` runs both parts; `-- calculator` or `-- wordpad` runs one.

use std::collections::BTreeMap;
use std::process::{Command, ExitCode};
use std::time::Instant;

use eventcov_tests::{Example, Outcome, items, spelled};
use serde_json::Value;

const SEEDS: u64 = 10;
/// A run goes on after a failure, so the larger budget is spent only on the seeds that need it.
const CALCULATOR_STEPS: [u64; 2] = [6_000, 40_000];
const ALLOWED_SECONDS: f64 = 60.0;

const WORDPAD_FAULTS: &str =
    "fault-stale-dialog,fault-undo-replace,fault-cancel-applies,fault-drag,fault-modal-shortcut";
const WORDPAD_STEPS: u64 = 16_000;
const WORDPAD_WALKS: u64 = 2;

fn main() -> ExitCode {
    let named: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    let is_wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    if (!is_wanted("calculator") || calculator()) & (!is_wanted("wordpad") || wordpad()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn failures(command: &mut Command) -> Vec<Value> {
    let report = Outcome::of(command).figures().0;
    items(&report["exploration"]["failures"]).to_vec()
}

fn calculator() -> bool {
    const LINE: &str = "--features seeded-fault --test explore";
    Outcome::of(&mut Example::new("calculator").command(&format!("{LINE} -- --list"))).exits(0);
    let finds = (0..SEEDS).filter(|seed| {
        let (mut found, mut seconds) = (Vec::new(), 0.0);
        for steps in CALCULATOR_STEPS {
            let began = Instant::now();
            let line = format!("{LINE} --explore-seed {seed} --random-steps {steps}");
            found = failures(&mut Example::new("calculator").command(&line));
            seconds = began.elapsed().as_secs_f64();
            if !found.is_empty() {
                break;
            }
        }
        match found.first() {
            Some(failure) => println!(
                "seed {seed}: at step {}, in a run of {seconds:.1} s, shrunk to {}",
                failure["found_at_step"],
                spelled(&failure["events"])
            ),
            None => println!("seed {seed}: not found in {seconds:.1} s"),
        }
        seconds < ALLOWED_SECONDS
            && found
                .iter()
                .any(|failure| items(&failure["events"]).len() == 4)
    });
    let finds = finds.count() as u64;
    println!(
        "found and shrunk to four keys for {finds} of {SEEDS} seeds (target: 9, within {ALLOWED_SECONDS} s each)"
    );
    finds >= SEEDS - 1
}

/// All five faults are on at once: both sides go on after a failure.
fn wordpad() -> bool {
    let total = WORDPAD_STEPS * WORDPAD_WALKS;
    let line = format!(
        "--features {WORDPAD_FAULTS} --test explore --explore-length 0 --random-steps {total}"
    );
    let explored = failures(&mut Example::new("wordpad").command(&line));
    let uniform = failures(
        Example::new("wordpad")
            .command(&line)
            .env("EVENTCOV_EXPLORE_UNIFORM", "1"),
    );
    let first_steps = uniform
        .iter()
        .map(|it| (it["message"].as_str().unwrap(), &it["found_at_step"]));
    let mut clicked = BTreeMap::from_iter(first_steps);

    println!(
        "the first step that fails, in the luckier of {WORDPAD_WALKS} walks of {WORDPAD_STEPS} steps"
    );
    println!("{:>9} {:>9}", "explorer", "uniform");
    for failure in &explored {
        let message = failure["message"].as_str().unwrap();
        let uniform = clicked
            .remove(message)
            .map_or("-".to_owned(), |step| step.to_string());
        println!(
            "{:>9} {uniform:>9}  {message}",
            failure["found_at_step"].to_string()
        );
        println!("{:21}{}", "", failure["steps"]);
    }
    for (message, step) in clicked {
        println!("{:>9} {:>9}  {message}", "-", step.to_string());
    }
    explored.len() == WORDPAD_FAULTS.split(',').count()
}
