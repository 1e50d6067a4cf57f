//! How fast the explorer performs wordpad's sequences of length 3.
//!
//! `cargo bench --bench explore_rate` performs at least as many as the 2001 paper did in 30 hours,
//! and holds the rate against a bare kittest loop. With `-- all` it performs every one, and with
//! `-- plain` it leaves wordpad unoptimised.

use std::fs;
use std::process::ExitCode;
use std::time::Instant;

use eventcov_tests::{Example, Outcome, items};

const PAPERS_SEQUENCES: u64 = 21_659;
const ALLOWED_SECONDS: f64 = 108.0;
const LEAST_RATIO: f64 = 0.7;
/// The tests that hold somewhat more sequences than the paper's, by how their names begin.
const TESTS: [&str; 6] = [
    "Main::1_",
    "Main::2_",
    "Main::3_",
    "Main::4_",
    "Print",
    "Properties",
];
/// egui's generic code is compiled in the application's crate, so optimising that counts too.
const OPTIMISED: &str = "--config profile.dev.package.wordpad.opt-level=2";

fn main() -> ExitCode {
    let is_asked = |name: &str| std::env::args().any(|arg| arg == name);
    let (all, profile) = (
        is_asked("all"),
        if is_asked("plain") { "" } else { OPTIMISED },
    );
    let is_fast = triples(profile, all);
    let is_light = all || beside_a_bare_loop(profile);
    if is_fast && is_light {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn triples(profile: &str, all: bool) -> bool {
    const LINE: &str = "--test explore --explore-length 3 --random-steps 0 --";
    let wordpad = Example::new("wordpad");
    let listed = Outcome::of(&mut wordpad.command(&format!("{profile} {LINE} --list")))
        .exits(0)
        .stderr;
    let is_wanted = |name: &str| {
        let rest = name.strip_prefix("length_3::");
        all || rest.is_some_and(|rest| TESTS.iter().any(|start| rest.starts_with(start)))
    };
    let names = listed.lines().filter_map(|it| it.strip_suffix(": test"));
    let skipped = names.filter(|name| !is_wanted(name));
    let filter: String = skipped.map(|name| format!(" --skip {name}")).collect();

    let began = Instant::now();
    let report =
        Outcome::of(&mut wordpad.command(&format!("{profile} {LINE} {filter} --test-threads 2")))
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

fn beside_a_bare_loop(profile: &str) -> bool {
    let wordpad = Example::new("wordpad");
    let file = wordpad.writable_file();
    let mut command = wordpad.command(&format!(
        "{profile} --test bare_loop --explore-length 2 -- length_2::Main --test-threads 1"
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
