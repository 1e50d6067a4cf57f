//! The command and its libraries work when they are installed, away from this checkout.
//!
//! Each test builds the command afresh, so they run only with
//! `cargo test --test end_to_end -- install:: --ignored`. The git test takes the last commit.

use std::fs;
use std::path::{Path, PathBuf};

use eventcov_tests::{Outcome, Project, cargo, isolated, repository};

/// Installs the command, and follows the README in an egui project. `init` must add `dependency`.
fn try_out(source: &[&str], dependency: &str, patches: &str) {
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

    // cargo looks in its own `bin` folder first, unless `PATH` names that later.
    let inherited = std::env::var_os("PATH").unwrap();
    let search = [home.path("bin")]
        .into_iter()
        .chain(std::env::split_paths(&inherited));
    let search = std::env::join_paths(search).unwrap();
    let project = Project::new("unannotated");
    project.write(".cargo/config.toml", patches);
    let eventcov = |arguments: &[&str]| {
        let mut command = project.prepare(cargo());
        Outcome::of(command.env("PATH", &search).arg("eventcov").args(arguments))
    };

    eventcov(&["init", "--write"]).exits(0);
    let manifest = project.read("Cargo.toml");
    assert!(manifest.contains(dependency), "{manifest}");
    (eventcov(&["check"]).exits(2)).stdout_has("this Window holds events, but has no scope");
    let dialog = "if self.clearing {";
    let scoped = format!("#[scope(component = \"Clear\")] {dialog}");
    project.replace("src/lib.rs", dialog, &scoped);
    let figures = eventcov(&["--format", "json"]).exits(0).figures();
    // The 11 widgets, and dismissing the modal.
    assert_eq!(figures.length(1), (6, 12));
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
        "/coverage-runtime\" }",
        "",
    );
}

#[test]
#[ignore = "builds the command afresh"]
fn from_a_git_url() {
    let url = format!("file:///{}", spelled(repository()).trim_start_matches('/'));
    try_out(
        &["--locked", "--git", &url, "cargo-eventcov"],
        &format!("eventcov = {{ git = \"{url}\", rev = \""),
        "",
    );
}

#[test]
#[ignore = "builds the command afresh"]
fn from_the_packaged_crates() {
    let built = Project::empty("packages");
    let mut package = cargo();
    package
        .args(["package", "--workspace", "--allow-dirty", "--target-dir"])
        .arg(built.root())
        .env("CARGO_BUILD_BUILD_DIR", scratch("package"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false");
    Outcome::of(package.current_dir(repository())).exits(0);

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
        "eventcov-protocol",
        "eventcov-syntax",
    ];
    let patches =
        libraries.map(|name| format!("patch.crates-io.{name}.path = '{}'\n", unpack(name)));
    try_out(
        &["--path", &unpack("cargo-eventcov")],
        &format!("eventcov = \"{version}\""),
        &patches.concat(),
    );
}
