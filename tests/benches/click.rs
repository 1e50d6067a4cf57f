//! Recording may add under 1% to a kittest click, in a form of 20 annotated widgets.
//!
//! Run it with `cargo bench --bench click`. It measures the profiles that tests are built in.

use std::fs;
use std::process::{Command, ExitCode};

use eventcov_tests::{Outcome, Project, cargo, repository};

const ALLOWED_PERCENT: f64 = 1.0;
const MANIFEST: &str = r#"
[package]
name = "clicks"
edition = "2024"

[workspace]

[dependencies]
egui = { version = "0.38.1", features = ["default_fonts"] }
egui_kittest = "0.38.1"
eventcov = { path = "@REPOSITORY@/coverage-runtime" }
"#;

fn main() -> ExitCode {
    let project = Project::empty("clicks");
    let ours = |file| fs::read(repository().join(file)).unwrap();
    project.write("Cargo.toml", MANIFEST);
    project.write("Cargo.lock", ours("Cargo.lock"));
    project.write("src/main.rs", ours("examples/wordpad/yardsticks/click.rs"));
    let plain = holds(
        "in cargo's dev profile",
        project.prepare(cargo()).arg("run"),
    );

    let mut command = cargo();
    command
        .current_dir(repository())
        .args(["test", "-p", "wordpad", "--test", "click"]);
    let optimised = holds("with egui optimised", &mut command);
    ExitCode::from(u8::from(!(plain && optimised)))
}

fn holds(profile: &str, command: &mut Command) -> bool {
    let traces = tempfile::tempdir().unwrap();
    command
        .arg("--features=eventcov/record")
        .env("EVENTCOV_TRACES", traces.path());
    let ratio: f64 = Outcome::of(command).exits(0).stdout.trim().parse().unwrap();
    assert_eq!(
        fs::read_dir(&traces).unwrap().count(),
        1,
        "nothing was recorded"
    );

    let percent = (ratio - 1.0) * 100.0;
    println!("{profile}, recording adds {percent:.2}% to a click, of {ALLOWED_PERCENT}% allowed");
    percent < ALLOWED_PERCENT
}
