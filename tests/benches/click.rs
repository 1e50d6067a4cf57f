//! Recording may add under 1% to a kittest click in wordpad.
//!
//! Run it with `cargo bench --bench click`. It measures the profiles that tests are built in. A
//! second plain copy shows the noise, and a bare form the worst case.

use std::fs;
use std::process::ExitCode;

use eventcov_tests::{Outcome, Project, cargo, files_in, repository};

const ALLOWED_PERCENT: f64 = 1.0;

fn main() -> ExitCode {
    let project = Project::new("clicks");
    let plain = holds("in cargo's dev profile", &project);

    let manifest = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    let profile = &manifest[manifest.find("[profile.dev.package]").unwrap()..];
    project.append("Cargo.toml", profile);
    let optimised = holds("with egui and eventcov optimised", &project);
    ExitCode::from(u8::from(!(plain && optimised)))
}

fn holds(profile: &str, project: &Project) -> bool {
    let traces = tempfile::tempdir().unwrap();
    let mut command = project.prepare(cargo());
    command.arg("run").env("EVENTCOV_TRACES", traces.path());
    let ratios = Outcome::of(&mut command).exits(0).stdout;
    let trace = fs::read_to_string(&files_in(traces.path())[0]).unwrap();
    assert!(trace.contains(r#"{"step":"#), "nothing was recorded");

    let [wordpad, control, form] = ["wordpad ", "control ", "form "].map(|name| {
        let ratio = ratios.lines().find_map(|line| line.strip_prefix(name));
        (ratio.unwrap().parse::<f64>().unwrap() - 1.0) * 100.0
    });
    println!(
        "{profile}, recording adds {wordpad:.2}% to a click in wordpad, of {ALLOWED_PERCENT}% \
         allowed (control {control:+.2}%), and {form:.2}% in the form"
    );
    wordpad < ALLOWED_PERCENT
}
