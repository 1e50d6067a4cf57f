//! What recording adds to a kittest click, in a form of 20 annotated widgets.

use std::fs;

use eventcov_tests::{Outcome, Project, cargo};

fn main() {
    let project = Project::new("click-cost");
    let measure = |profile: &str| {
        let traces = tempfile::tempdir().unwrap();
        let mut run = project.prepare(cargo());
        run.args(["run", "--features=eventcov/record"])
            .env("EVENTCOV_TRACES", traces.path());
        let ratio: f64 = Outcome::of(&mut run)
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
        println!(
            "recording adds {:.2}% to a click, {profile} (target: under 1%)",
            (ratio - 1.0) * 100.0
        );
    };
    measure("in cargo's dev profile");
    project.append(
        "Cargo.toml",
        "\n[profile.dev.package.\"*\"]\nopt-level = 2\n",
    );
    measure("with dependencies optimised");
}
