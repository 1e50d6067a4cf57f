//! Runs the explorer on the examples, without touching their saved failures.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{eventcov_in, repository};

/// An example's settings, in a folder that also takes the failures that a run saves.
#[derive(Debug)]
pub struct Example {
    name: &'static str,
    scratch: TempDir,
}

impl Example {
    /// The example of this name, with its own settings.
    pub fn new(name: &'static str) -> Self {
        let scratch = TempDir::new().unwrap();
        let own = repository()
            .join("examples")
            .join(name)
            .join("eventcov.toml");
        let own = fs::read_to_string(own)
            .unwrap_or_default()
            .replace("[explore]\n", "");
        let settings = format!("[explore]\nfailures = 'failures'\ntest-seconds = 3600\n{own}");
        fs::write(scratch.path().join("eventcov.toml"), settings).unwrap();
        Self { name, scratch }
    }

    /// Makes a file that the confined application may write, and gives its path.
    pub fn writable_file(&self) -> PathBuf {
        let [settings, file] = ["eventcov.toml", "written"].map(|it| self.scratch.path().join(it));
        let text = fs::read_to_string(&settings).unwrap();
        fs::write(
            settings,
            text.replacen('\n', "\nwritable = ['written']\n", 1),
        )
        .unwrap();
        fs::write(&file, "").unwrap();
        file
    }

    /// `cargo eventcov` for a JSON report, with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = eventcov_in(repository());
        command.args([
            "--locked",
            "--format=json",
            "--package",
            self.name,
            "--settings",
        ]);
        command
            .arg(self.scratch.path().join("eventcov.toml"))
            .args(line.split_whitespace());
        command
    }
}

/// The items of a JSON array.
#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array.as_array().expect("an array")
}

/// The ids in a JSON array, between spaces.
#[track_caller]
pub fn spelled(events: &Value) -> String {
    let ids = items(events).iter().map(|id| id.as_str().expect("an id"));
    ids.collect::<Vec<_>>().join(" ")
}
