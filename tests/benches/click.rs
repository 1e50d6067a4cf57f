//! Recording may add under 1% to a kittest click, in a form of 20 annotated widgets.
//!
//! Run it with `cargo bench --bench click`. It measures the profile that tests are built in.

use std::fs;
use std::process::ExitCode;

use eventcov_tests::{Outcome, cargo, repository};

const ALLOWED_PERCENT: f64 = 1.0;

fn main() -> ExitCode {
    let traces = tempfile::tempdir().unwrap();
    let mut command = cargo();
    command
        .args("test -p wordpad --test click --features eventcov/record".split(' '))
        .current_dir(repository())
        .env("EVENTCOV_TRACES", traces.path());
    let ratio: f64 = Outcome::of(&mut command)
        .exits(0)
        .stdout
        .trim()
        .parse()
        .unwrap();
    assert_eq!(
        fs::read_dir(&traces).unwrap().count(),
        1,
        "nothing was recorded"
    );

    let percent = (ratio - 1.0) * 100.0;
    println!("recording adds {percent:.2}% to a click, of {ALLOWED_PERCENT}% allowed");
    ExitCode::from(u8::from(percent >= ALLOWED_PERCENT))
}
