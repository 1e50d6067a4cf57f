//! A scratch copy of a fixture project.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Outcome, repository};

/// The version of egui in the fixtures' manifests.
const EGUI: &str = "0.38.1";
/// Cargo's settings for a project, in the folder above it.
const CARGO_CONFIG: &str = "../.cargo/config.toml";

/// A project in a temporary folder, with a target folder of its own.
///
/// All projects share the repository's build folder and its optimised egui, so dependencies are
/// compiled once. In a fixture's manifests, `@REPOSITORY@` stands for this repository, and packages
/// state no `version`.
#[derive(Debug)]
pub struct Project {
    root: PathBuf,
    version: String,
    _scratch: TempDir,
}

impl Project {
    /// Copies `tests/fixtures/<fixture>`.
    pub fn new(fixture: &str) -> Self {
        Self::in_folder(fixture, fixture)
    }

    /// Copies a fixture to a folder of the given name.
    pub fn in_folder(fixture: &str, folder: &str) -> Self {
        let project = Self::empty(folder);
        project.copy(
            &repository().join("tests/fixtures").join(fixture),
            Path::new(""),
        );
        // The repository's pins spare a visit to the registry.
        project.write(
            "Cargo.lock",
            fs::read(repository().join("Cargo.lock")).unwrap(),
        );
        project.write(CARGO_CONFIG, egui_profile());
        project
    }

    /// Copies a fixture for another version of egui, which is not worth optimising.
    pub fn on_egui(fixture: &str, version: &str) -> Self {
        let project = Self::new(fixture);
        let manifest = project.read("Cargo.toml").replace(EGUI, version);
        project.write("Cargo.toml", manifest);
        project.with_own_profile()
    }

    /// Leaves it to the project's manifest what is optimised.
    pub fn with_own_profile(self) -> Self {
        fs::remove_file(self.path(CARGO_CONFIG)).unwrap();
        self
    }

    /// wordpad's library and its written tests, as a project of its own.
    pub fn wordpad() -> Self {
        let project = Self::new("unannotated");
        for folder in ["src", "tests"] {
            fs::remove_dir_all(project.path(folder)).unwrap();
        }
        for folder in ["src", "samples", "tests/wordpad"] {
            project.copy(
                &repository().join("examples/wordpad").join(folder),
                folder.as_ref(),
            );
        }
        fs::remove_file(project.path("src/main.rs")).unwrap();
        project.replace("Cargo.toml", "shelf", "wordpad");
        let ours = "[dependencies]\neventcov = { path = \"@REPOSITORY@/coverage-runtime\" }";
        project.replace("Cargo.toml", "[dependencies]", ours);
        project.append("Cargo.toml", "tempfile = \"3\"\n");
        project
    }

    /// An empty folder of the given name.
    pub fn empty(folder: &str) -> Self {
        let scratch = tempfile::Builder::new()
            .prefix("eventcov-")
            .tempdir()
            .unwrap();
        let root = scratch.path().join(folder);
        fs::create_dir_all(&root).unwrap();
        Self {
            root,
            version: unique_version(),
            _scratch: scratch,
        }
    }

    /// The project's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path in the project.
    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.root.join(file)
    }

    /// Reads a file of the project.
    #[track_caller]
    pub fn read(&self, file: impl AsRef<Path>) -> String {
        let path = self.path(file);
        fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
    }

    /// Creates or replaces a file, and the folders above it.
    pub fn write(&self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if path.ends_with("Cargo.toml") {
            fs::write(
                path,
                self.complete(&String::from_utf8_lossy(contents.as_ref())),
            )
            .unwrap();
        } else {
            fs::write(path, contents).unwrap();
        }
    }

    /// Adds text to the end of a file.
    #[track_caller]
    pub fn append(&self, file: &str, text: &str) {
        self.write(file, self.read(file) + text);
    }

    /// Replaces the first occurrence of `old`, which must be there.
    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} does not hold {old:?}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// Runs `cargo eventcov` with these arguments.
    #[track_caller]
    pub fn eventcov(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Outcome {
        Outcome::of(self.command().args(args))
    }

    /// Runs `cargo eventcov` with the words of `line` as its arguments.
    #[track_caller]
    pub fn run(&self, line: &str) -> Outcome {
        self.eventcov(line.split_whitespace())
    }

    /// Copies the last run to a folder of the project, as a CI job would upload it.
    pub fn keep_run(&self, folder: &str) -> PathBuf {
        self.copy(&self.path("target/eventcov/run"), Path::new(folder));
        self.path(folder)
    }

    /// Runs plain cargo with these arguments.
    #[track_caller]
    pub fn cargo(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Outcome {
        Outcome::of(self.prepare(crate::cargo()).args(args))
    }

    /// `cargo eventcov`, for a test that sets variables or sends signals.
    pub fn command(&self) -> Command {
        self.prepare(crate::eventcov_in(&self.root))
    }

    /// Makes any command run in the project, with its target and build folders.
    pub fn prepare(&self, mut command: Command) -> Command {
        let builds = crate::executable().ancestors().nth(2).unwrap();
        command
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", self.path("target"))
            .env("CARGO_BUILD_BUILD_DIR", builds)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0");
        command
    }

    /// Copies a folder to a folder of the project.
    pub fn copy(&self, from: &Path, to: &Path) {
        for entry in fs::read_dir(from)
            .unwrap_or_else(|error| panic!("no fixture {}: {error}", from.display()))
        {
            let entry = entry.unwrap();
            let to = to.join(entry.file_name());
            if entry.path().is_dir() {
                self.copy(&entry.path(), &to);
            } else {
                self.write(to, fs::read(entry.path()).unwrap());
            }
        }
    }

    fn complete(&self, manifest: &str) -> String {
        let manifest = manifest.replace(
            "@REPOSITORY@",
            &repository().to_string_lossy().replace('\\', "/"),
        );
        if manifest.contains("\nversion") {
            return manifest;
        }
        manifest.replace(
            "[package]\n",
            &format!("[package]\nversion = \"{}\"\n", self.version),
        )
    }
}

/// The repository's profile, without our own crates: a project has to compile those itself.
fn egui_profile() -> String {
    let manifest = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    let table = (manifest.lines())
        .skip_while(|&line| line != "[profile.dev.package]")
        .take_while(|line| !line.is_empty());
    let lines = table.filter(|line| !line.starts_with("eventcov"));
    Vec::from_iter(lines).join("\n")
}

/// Cargo tells packages in one build folder apart by name and version, not by their workspace.
/// A test gets the same versions on each run, so that the folder does not grow.
fn unique_version() -> String {
    thread_local!(static PROJECTS: Cell<u32> = const { Cell::new(0) });
    let mut hasher = DefaultHasher::new();
    (std::env::current_exe().ok(), crate::test_name()).hash(&mut hasher);
    format!(
        "0.{}.{}",
        PROJECTS.replace(PROJECTS.get() + 1),
        hasher.finish() as u32
    )
}
