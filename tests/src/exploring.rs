//! Runs the explorer: on the examples, without touching their saved failures, and in search of a bug.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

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

/// A failure that a walk has shrunk and saved.
#[derive(Clone, Copy, Debug)]
pub struct Find {
    /// Since the walk began.
    pub seconds: f64,
    /// How many it was shrunk to.
    pub steps: usize,
}

/// Lets one walk of `cargo eventcov` go on until it logs a failure with these words, or to its end.
#[track_caller]
pub fn hunt(command: &mut Command, words: &str) -> Option<Find> {
    command.args(["--test=explore", "--no-report", "--", "random::1"]);
    let (output, writer) = io::pipe().unwrap();
    command.env("EVENTCOV_LOG", "eventcov_explore=info");
    let mut child = command
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let (mut began, mut find, mut all) = (None, None, String::new());
    for line in BufReader::new(output).lines().map_while(Result::ok) {
        if line == "running 1 test" {
            began = Some(Instant::now());
        } else if let Some((_, failure)) = line.split_once(": found ")
            && let Some((_, steps)) = failure.rsplit_once("steps=")
            && failure.contains(words)
            && find.is_none()
        {
            let (seconds, steps) = (
                began.unwrap().elapsed().as_secs_f64(),
                steps.parse().unwrap(),
            );
            find = Some(Find { seconds, steps });
            // It may have ended meanwhile.
            let _ = Command::new("sh")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .output();
        }
        all += &format!("{line}\n");
    }
    child.wait().unwrap();
    assert!(began.is_some(), "the walk did not begin: {all}");
    find
}

/// The applications of the fixture `bugs`, each with words of its failure.
pub const SMALL_BUGS: [(&str, &str); 24] = [
    ("clipboard", "index out of bounds"),
    ("drop_on_target", "insertion index"),
    ("focus_reverts", "focusing a field"),
    ("foreign_widget", "index out of bounds"),
    ("id_clash", "an id is used twice"),
    ("key_table", "index out of bounds"),
    ("long_drag", "min > max"),
    ("scroll_then_click", "index out of bounds"),
    ("undo_restores", "Undo led to"),
    ("corner_of_a_canvas", "index out of bounds"),
    ("dropped_file", "the file is no text"),
    ("dropped_twice", "the file is open already"),
    ("emoji", "char boundary"),
    ("extreme_number", "multiply with overflow"),
    ("key_in_a_drag", "the drag has no origin"),
    ("leaving_in_a_drag", "the pen is nowhere"),
    ("many_clicks", "add with overflow"),
    ("narrow_window", "divide by zero"),
    ("navigation", "index out of bounds"),
    ("painted_handle", "index out of bounds"),
    ("shallow_and_deep", "the deep one"),
    ("shift_click", "slice index starts"),
    ("undo_misplaces", "Undo led to"),
    ("zoom", "divide by zero"),
];
