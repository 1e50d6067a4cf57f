//! What is known of one process that a run started.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cargo_metadata::TargetKind;
use eventcov_model::annotations::{Trace, parse_trace};
use serde::{Deserialize, Serialize};

use crate::project::cargo::Executable;
use crate::support::error::{Error, Result};
use crate::support::files;

const BEGUN: &str = "begun.json";
const ENDED: &str = "ended.json";

/// A test binary's process, or the application's. Its children record into the same folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Process {
    pub(crate) binary: Binary,
    pub(crate) harness: Harness,
    /// It ran to its end, and no test failed.
    pub(crate) succeeded: bool,
    pub(crate) milliseconds: u64,
    /// The tests that it holds, each of which names its thread.
    pub(crate) tests: BTreeMap<String, TestResult>,
    /// The checksum of each trace, by file name.
    traces: BTreeMap<String, String>,
}

/// Which executable a process ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Binary {
    /// Such as `editor::ui`.
    pub(crate) id: String,
    pub(crate) package: String,
    /// The package's binary target, if it is that or its unit tests.
    pub(crate) bin: Option<String>,
}

/// What ran a process's tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Harness {
    /// Each test on a thread of its name.
    Libtest,
    /// One test a process.
    Nextest,
    /// A person used the application.
    Person,
    /// A doctest, or a harness of the project's own.
    Other,
    /// Whatever recorded without passing through our runner.
    Unknown,
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TestResult {
    /// If it ran, it passed.
    Passed,
    Failed,
    /// Its process ended first.
    Unknown,
}

impl Binary {
    pub(crate) fn of(executable: &Executable) -> Self {
        Self {
            id: executable.id(),
            package: executable.package.clone(),
            bin: (executable.kind == TargetKind::Bin).then(|| executable.name.clone()),
        }
    }

    /// One that the model's build did not make: a doctest, a benchmark or an example.
    pub(crate) fn unlisted(path: &Path) -> Self {
        let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = match stem.rsplit_once('-') {
            _ if stem == "rust_out" => "doctests",
            Some((name, _hash)) => name,
            None => &stem,
        };
        Self {
            id: format!("{package}::{name}"),
            package,
            bin: None,
        }
    }

    pub(crate) fn is_doctest(&self) -> bool {
        self.id.ends_with("::doctests")
    }
}

impl Process {
    pub(crate) fn new(binary: Binary, harness: Harness) -> Self {
        Self {
            binary,
            harness,
            succeeded: false,
            milliseconds: 0,
            tests: BTreeMap::new(),
            traces: BTreeMap::new(),
        }
    }

    /// Makes its folder in `run`. Until [`Self::end`], it stands there as failed.
    pub(crate) fn begin(&self, run: &Path) -> Result<PathBuf> {
        let mut number = 0_u64;
        loop {
            let folder = run.join(format!("{}-{number}", std::process::id()));
            match fs::create_dir(&folder) {
                Ok(()) => return self.write(&folder.join(BEGUN)).map(|()| folder),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(Error::io("create", &folder, &error)),
            }
        }
    }

    pub(crate) fn end(&self, folder: &Path) -> Result<()> {
        self.write(&folder.join(ENDED))
    }

    /// Without waiting for the disk: nextest starts a process for every test.
    fn write(&self, path: &Path) -> Result<()> {
        fs::write(path, files::to_json(self)).map_err(|error| Error::io("write", path, &error))
    }

    /// Reads the runner's notes. There are none if it was killed at once.
    fn read_from(folder: &Path) -> Result<Option<Self>> {
        let mut notes = [ENDED, BEGUN].map(|name| folder.join(name)).into_iter();
        let latest = notes.find(|path| path.exists());
        let read = |path: PathBuf| {
            files::read_json(&path).map_err(|_| {
                Error::input("the verdicts of a test process were not stored; was the disk full?")
                    .in_file(&path)
                    .help("free some disk space and run the tests again; the last run was kept")
            })
        };
        latest.map(read).transpose()
    }

    /// Takes the runner's notes out of a folder.
    pub(super) fn take_from(folder: &Path) -> Result<Option<Self>> {
        let process = Self::read_from(folder)?;
        for name in [ENDED, BEGUN] {
            let _ = fs::remove_file(folder.join(name));
        }
        Ok(process)
    }

    /// Checks the traces in its folder, and notes them so that any later damage shows.
    pub(super) fn note_traces(&mut self, folder: &Path) -> Result<()> {
        for path in files::entries(folder)? {
            if is_trace(&path) {
                let (_, checksum) = read_trace(&path)?;
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                self.traces.insert(name.into_owned(), checksum);
            }
        }
        Ok(())
    }

    pub(super) fn trace_names(&self) -> impl Iterator<Item = &String> {
        self.traces.keys()
    }

    /// Reads its traces, one at a time.
    pub(crate) fn traces(&self, folder: &Path) -> impl Iterator<Item = Result<Trace>> {
        self.traces.iter().map(move |(name, expected)| {
            let path = folder.join(name);
            let (trace, checksum) = read_trace(&path)?;
            if checksum == *expected {
                return Ok(trace);
            }
            let error =
                Error::input("the trace is damaged: it was cut short or changed after the run");
            Err(match trace.cut_short_at {
                Some(line) => error.at(&path, line),
                None => error.in_file(&path),
            }
            .help(RUN_AGAIN))
        })
    }
}

const RUN_AGAIN: &str = "run the tests again, or copy the run folder afresh";

fn read_trace(path: &Path) -> Result<(Trace, String)> {
    let bytes = fs::read(path).map_err(|error| Error::io("read", path, &error).help(RUN_AGAIN))?;
    let trace = parse_trace(&bytes)
        .map_err(|error| Error::input(&error).at(path, error.line).help(RUN_AGAIN))?;
    Ok((trace, super::checksum(&bytes)))
}

/// Whether the tests in these folders passed, where cargo's exit code is not known. Gives `None`
/// if no process recorded anything or was one of the model's test binaries.
pub(super) fn outcome_of(folders: &[PathBuf]) -> Result<Option<bool>> {
    let mut passed = BTreeMap::new();
    let mut records = false;
    for folder in folders {
        let Some(process) = Process::read_from(folder)? else {
            continue;
        };
        let mut held = files::entries(folder)?.into_iter();
        records |= process.harness == Harness::Libtest || held.any(|path| is_trace(&path));
        // nextest may retry a test, and rustdoc expects some doctests to fail.
        let test =
            (process.harness == Harness::Nextest).then(|| process.tests.keys().next().cloned());
        let attempt = test.is_none().then_some(folder);
        let result = passed
            .entry((process.binary.id.clone(), test, attempt))
            .or_insert(false);
        *result |= process.succeeded || process.binary.is_doctest();
    }
    Ok(records.then(|| passed.values().all(|&passed| passed)))
}

pub(super) fn is_trace(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "trace")
}
