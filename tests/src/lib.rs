//! Support for the end-to-end tests.
//!
//! ```no_run
//! use eventcov_tests::Project;
//!
//! let project = Project::new("notes");
//! project.replace("src/lib.rs", "fn save", "fn store");
//! project.eventcov(["--length", "2"]).exits(0).stdout_has("Main.store");
//! ```

mod demo;
mod exploring;
mod figures;
mod frozen;
mod outcome;
mod planned;
mod project;
mod recorded;
mod snapshot;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub use demo::Demo;
pub use exploring::{Example, Find, SMALL_BUGS, hunt, items, spelled};
pub use figures::Figures;
pub use frozen::assert_kept;
pub use outcome::Outcome;
pub use planned::PrintedTest;
pub use project::Project;
pub use recorded::{Recorded, assert_same_events};
pub use snapshot::assert_snapshot;

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("the tests are a folder of the repository")
}

/// The `cargo-eventcov` executable, built from the current source.
pub fn executable() -> &'static Path {
    // Naming a test makes cargo choose the same features as for us, and rebuild no dependency.
    static EXECUTABLE: LazyLock<PathBuf> = LazyLock::new(|| build("--test=end_to_end"));
    &EXECUTABLE
}

/// The `cargo-eventcov` executable as `cargo install` would build it, for benchmarks.
pub fn release_executable() -> PathBuf {
    build("--release")
}

fn build(flag: &str) -> PathBuf {
    let mut cargo = cargo();
    cargo
        .current_dir(repository())
        .args(["build", "--bin=cargo-eventcov", flag]);
    let built = Outcome::of(cargo.arg("--message-format=json-render-diagnostics")).exits(0);
    let messages = (built.stdout.lines())
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut artifacts = messages.filter(|message| message["target"]["name"] == "cargo-eventcov");
    artifacts
        .find_map(|artifact| artifact["executable"].as_str().map(PathBuf::from))
        .expect("cargo names the executable")
}

/// Every file in a folder, at any depth.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// `cargo eventcov`, to be run in `folder`.
pub fn eventcov_in(folder: impl AsRef<Path>) -> Command {
    let mut command = isolated(executable());
    command.arg("eventcov").current_dir(folder);
    command
}

/// The cargo that built these tests.
pub fn cargo() -> Command {
    isolated(env!("CARGO"))
}

/// Whether a tool such as `nextest` is installed. If it is not, says that the test is skipped,
/// or fails it where `EVENTCOV_TESTS_SKIP_NOTHING` is set.
pub fn has_cargo_tool(tool: &str) -> bool {
    let installed = cargo()
        .args([tool, "--version"])
        .output()
        .is_ok_and(|output| output.status.success());
    if !installed {
        let may_skip = std::env::var_os("EVENTCOV_TESTS_SKIP_NOTHING").is_none();
        assert!(may_skip, "cargo-{tool} is not installed");
        // The test harness would hide `eprintln!`.
        let notice = format!("skipped `{}`: cargo-{tool} is not installed\n", test_name());
        let _ = std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes());
    }
    installed
}

/// A command that does not notice which test runner or CI service is around it.
pub fn isolated(program: impl AsRef<std::ffi::OsStr>) -> Command {
    const FOREIGN: [&str; 7] = [
        "NEXTEST",
        "EVENTCOV_",
        "GITHUB_",
        "RUST_TEST_",
        "CARGO_TERM_",
        "CLICOLOR",
        "CARGO_PKG_",
    ];
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if FOREIGN
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    command
        .env("CARGO", env!("CARGO"))
        .env("RUST_BACKTRACE", "0");
    command
}

fn test_name() -> String {
    std::thread::current().name().unwrap_or_default().to_owned()
}
