//! How fast the explorer performs wordpad's sequences of length 3.
//!
//! `cargo bench --bench explore_rate` performs at least as many as the 2001 paper did in 30 hours,
//! and holds the rate against a bare kittest loop. With `-- all` it performs every one.

use std::fs;
use std::process::ExitCode;
use std::time::Instant;

use eventcov_tests::{Example, Outcome, items};

const PAPERS_SEQUENCES: u64 = 21_659;
const ALLOWED_SECONDS: f64 = 108.0;
const LEAST_RATIO: f64 = 0.7;
/// The shares of Main's sequences that hold about as many as the paper's.
const SHARES: usize = 4;
/// egui's generic code is compiled in the application's crate, so that must be optimised too.
const OPTIMISED: &str = "--config profile.dev.package.wordpad.opt-level=2";

fn main() -> ExitCode {
    let all = std::env::args().any(|arg| arg == "all");
    let is_fast = triples(all);
    let is_light = all || beside_a_bare_loop();
    if is_fast && is_light {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn triples(all: bool) -> bool {
    const LINE: &str = "--test explore --explore-length 3 --random-steps 0 --";
    let wordpad = Example::new("wordpad");
    let listed =
        Outcome::of(&mut wordpad.command(&format!("{OPTIMISED} {LINE} --list length_3::Main")))
            .exits(0)
            .stderr;
    let shares = listed
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    let skipped = shares.skip(SHARES).map(|name| format!(" --skip {name}"));
    let filter = if all {
        String::new()
    } else {
        format!("length_3::Main{}", skipped.collect::<String>())
    };

    let began = Instant::now();
    let report =
        Outcome::of(&mut wordpad.command(&format!("{OPTIMISED} {LINE} {filter} --test-threads 2")))
            .exits(0)
            .figures()
            .0;
    let seconds = began.elapsed().as_secs_f64();
    for (cell, left) in items(&report["lengths"])
        .iter()
        .zip(items(&report["exploration"]["lengths"]))
    {
        println!(
            "length {}: {} of {} performed, {} blocked, {} never tried",
            cell["n"], cell["with_generated"], cell["total"], left["blocked"], left["never_tried"]
        );
    }
    let performed = report["lengths"][2]["with_generated"].as_u64().unwrap();
    println!(
        "{} steps and the report took {seconds:.1} s",
        report["exploration"]["steps"]
    );
    if !all {
        println!("target: {PAPERS_SEQUENCES} of length 3 in {ALLOWED_SECONDS} s");
    }
    all || performed >= PAPERS_SEQUENCES && seconds < ALLOWED_SECONDS
}

fn beside_a_bare_loop() -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("seconds");
    let wordpad = Example::new("wordpad");
    let mut command = wordpad.command(&format!(
        "{OPTIMISED} --test bare_loop --explore-length 2 -- length_2::Main --test-threads 1"
    ));
    let outcome = Outcome::of(command.env("SECONDS_FILE", &file)).exits(0);
    let (_, finish) = outcome.stderr.rsplit_once("finished in ").unwrap();
    let both: f64 = finish.split('s').next().unwrap().parse().unwrap();
    let bare: f64 = fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(|line| line.parse::<f64>().unwrap())
        .sum();
    let ratio = bare / (both - bare);
    println!(
        "{} steps: {:.1} s exploring, {bare:.1} s for their frames in a bare loop",
        outcome.figures().0["exploration"]["steps"],
        both - bare
    );
    println!("the explorer has {ratio:.2} times its rate (target: {LEAST_RATIO})");
    ratio >= LEAST_RATIO
}
