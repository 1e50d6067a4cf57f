//! The command and its libraries work when they are installed, away from this checkout.
//!
//! Each test builds the command afresh, so they run only with
//! `cargo test --test install -- --ignored`. The git test takes the last commit.

use std::fs;
use std::path::{Path, PathBuf};

use eventcov_tests::{Outcome, Project, cargo, isolated, repository};

/// Installs the command, and runs it through cargo in a project that depends on `runtime`.
fn try_out(source: &[&str], runtime: &str, patches: &str) {
    let home = Project::empty("installed");
    let mut install = cargo();
    install
        .args(["install", "--debug", "--root"])
        .arg(home.root())
        .args(source);
    install
        .arg("--target-dir")
        .arg(scratch("install"))
        .current_dir(home.root());
    home.write(".cargo/config.toml", patches);
    install.args([
        "--config",
        ".cargo/config.toml",
        "--config",
        "profile.dev.debug=false",
    ]);
    Outcome::of(&mut install).exits(0);

    let project = Project::new("lone-library");
    let manifest = project.read("Cargo.toml");
    let dependency = manifest
        .lines()
        .find(|line| line.starts_with("eventcov"))
        .unwrap();
    project.replace("Cargo.toml", dependency, &format!("eventcov = {runtime}"));
    project.write(".cargo/config.toml", patches);
    fs::remove_file(project.path("Cargo.lock")).unwrap();

    // cargo looks in its own `bin` folder first, unless `PATH` names that later.
    let inherited = std::env::var_os("PATH").unwrap();
    let search = [home.path("bin")]
        .into_iter()
        .chain(std::env::split_paths(&inherited));
    let mut command = cargo();
    command
        .env("PATH", std::env::join_paths(search).unwrap())
        .current_dir(project.root());
    command
        .args(["eventcov", "--format", "json", "--target-dir"])
        .arg(project.path("target"));
    let figures = Outcome::of(&mut command).exits(0).figures();
    assert_eq!([figures.length(1), figures.length(2)], [(6, 9), (5, 37)]);
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn spelled(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

#[test]
#[ignore = "builds the command afresh"]
fn from_the_path() {
    let root = spelled(repository());
    let command = format!("{root}/cargo-eventcov");
    try_out(
        &["--locked", "--path", &command],
        &format!("{{ path = '{root}/coverage-runtime' }}"),
        "",
    );
}

#[test]
#[ignore = "builds the command afresh"]
fn from_a_git_url() {
    let url = format!("file:///{}", spelled(repository()).trim_start_matches('/'));
    try_out(
        &["--locked", "--git", &url, "cargo-eventcov"],
        &format!("{{ git = '{url}' }}"),
        "",
    );
}

#[test]
#[ignore = "builds the command afresh"]
fn from_the_packaged_crates() {
    let built = Project::empty("packages");
    let mut package = cargo();
    package.args([
        "package",
        "--workspace",
        "--allow-dirty",
        "--no-verify",
        "--target-dir",
    ]);
    Outcome::of(package.arg(built.root()).current_dir(repository())).exits(0);

    // The patches stand in for the registry.
    let version = Outcome::of(isolated(eventcov_tests::executable()).arg("--version")).stdout;
    let version = version.split_whitespace().last().unwrap();
    let unpack = |name: &str| {
        let archive = format!("package/{name}-{version}.crate");
        Outcome::of(
            isolated("tar")
                .args(["-xzf", &archive])
                .current_dir(built.root()),
        )
        .exits(0);
        let folder = built.path(format!("{name}-{version}"));
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            assert_eq!(
                fs::read(folder.join(file)).unwrap(),
                fs::read(repository().join(file)).unwrap(),
                "{name}"
            );
        }
        spelled(&folder)
    };
    let libraries = [
        "eventcov",
        "eventcov-explore",
        "eventcov-macros",
        "eventcov-model",
        "eventcov-syntax",
    ];
    let patches =
        libraries.map(|name| format!("patch.crates-io.{name}.path = '{}'\n", unpack(name)));
    try_out(
        &["--path", &unpack("cargo-eventcov")],
        &format!("'{version}'"),
        &patches.concat(),
    );
}
