//! Adopting asks for no newer Rust, and no newer crates, than it needs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use eventcov_tests::{Outcome, Project, isolated};

/// A project whose lock file has the oldest version of every crate that its manifest allows.
fn with_oldest_crates(dependencies: &str) -> Project {
    let project = Project::empty("old");
    let manifest = "[package]\nname = 'old'\nedition = '2021'\n[workspace]\n[dependencies]\n";
    project.write("Cargo.toml", format!("{manifest}{dependencies}"));
    project.write(
        "src/lib.rs",
        "#[eventcov::handler]\npub fn save() {}\n#[test]\nfn saves() { save() }\n",
    );
    let mut cargo = project.prepare(eventcov_tests::cargo());
    cargo.args(["generate-lockfile", "-Zminimal-versions"]);
    Outcome::of(cargo.env("RUSTC_BOOTSTRAP", "1")).exits(0);
    project
}

const OURS: &str = "eventcov = { path = '@REPOSITORY@/coverage-runtime' }\n";

#[test]
fn adding_eventcov_upgrades_nothing_that_was_locked() {
    let project = with_oldest_crates("proc-macro2 = '1.0.91'\nquote = '1.0.35'\nsyn = '2.0.46'\n");
    let locked = || {
        let lock = project.read("Cargo.lock");
        let sums = lock.lines().filter(|line| line.starts_with("checksum"));
        BTreeSet::from_iter(sums.map(str::to_owned))
    };
    let before = locked();
    project.append("Cargo.toml", OURS);
    project.cargo(["fetch"]).exits(0);
    assert!(before.len() >= 4 && locked().is_superset(&before));
}

/// The folder with `cargo` and `rustc` of the oldest Rust that is supported.
fn oldest_rust() -> PathBuf {
    let folder = std::env::var_os("EVENTCOV_TESTS_OLDEST_RUST");
    folder
        .expect("EVENTCOV_TESTS_OLDEST_RUST names the `bin` folder of Rust 1.88")
        .into()
}

fn run_on_oldest_rust(project: &Project, args: &[&str]) -> Outcome {
    let [cargo, rustc, rustdoc] = ["cargo", "rustc", "rustdoc"].map(|it| oldest_rust().join(it));
    Outcome::of(isolated(&rustc).arg("-V")).stdout_has("rustc 1.88.");
    let mut command = project.command();
    Outcome::of(
        command
            .env("CARGO", cargo)
            .env("RUSTC", rustc)
            .env("RUSTDOC", rustdoc)
            .args(args),
    )
}

#[test]
#[ignore = "needs another Rust"]
fn the_oldest_rust_records_with_the_oldest_crates() {
    let project = with_oldest_crates(OURS);
    run_on_oldest_rust(&project, &["--locked"])
        .exits(0)
        .stdout_has("1/1");
}

#[test]
#[ignore = "needs another Rust"]
fn the_oldest_rust_compiles_the_explorer_with_the_oldest_crates() {
    let explorer = "eventcov-explore = { path = '@REPOSITORY@/coverage-explore' }\n";
    // sharded-slab and landlock ask for older ones than they compile with.
    let indirect = "lazy_static = '1.4'\nenumflags2 = '0.7.10'\n";
    let project = with_oldest_crates(&format!("{OURS}{explorer}{indirect}"));
    check_on_oldest_rust(&project, "eventcov-explore/record");
}

fn check_on_oldest_rust(project: &Project, feature: &str) {
    let mut cargo = project.prepare(isolated(oldest_rust().join("cargo")));
    cargo.env("RUSTC", oldest_rust().join("rustc"));
    Outcome::of(cargo.args(["check", "--features", feature])).exits(0);
}

#[test]
#[ignore = "needs another Rust, and builds another egui"]
fn the_oldest_rust_compiles_what_the_macros_make_of_egui() {
    let project = Project::on_egui("annotations", "0.33.3");
    let features = "[features]\ndefault = ['before-0-34']";
    project.replace("Cargo.toml", "[features]", features);
    check_on_oldest_rust(&project, "eventcov/pictures");
}
