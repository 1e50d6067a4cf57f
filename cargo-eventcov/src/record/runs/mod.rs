//! Run folders: what a run recorded, with all that is needed to report on it anywhere.
//!
//! A run folder holds `run.json`, and a folder for each process with its traces and whatever else
//! it left there. It names no absolute path.

mod draft;
mod freshness;
mod process;
mod selection;
mod store;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use eventcov_protocol::version::Format;
use serde::{Deserialize, Serialize};

pub(crate) use self::draft::Draft;
use self::freshness::Inputs;
pub(crate) use self::process::{Binary, Harness, Process, TestResult};
pub(crate) use self::selection::RunSelection;
pub(crate) use self::store::{Keep, Store};
use crate::project::applications::Application;
use crate::record::instances::Instances;
use crate::support::error::{Error, Result};
use crate::support::{checksum, files};

const MANIFEST: &str = "run.json";
/// The folder of the processes that did not pass through our runner.
const UNKNOWN: &str = "unknown";
const FORMAT: Format = Format {
    name: "run folder",
    version: 1,
};

/// One run of the tests, or one session of a person.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    version: u64,
    /// Tells a copy of this run from another run.
    id: String,
    pub(crate) scope: RunSelection,
    /// No test failed.
    pub(crate) passed: bool,
    /// It was made with `--no-report`.
    deferred: bool,
    pub(crate) applications: Vec<Application>,
    /// The test binaries of the selected packages, whether or not they were run.
    test_binaries: BTreeSet<String>,
    /// The checksum of each annotated source file.
    sources: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) instances: Instances,
    /// Tells apart the workspaces that share a target folder.
    #[serde(default)]
    workspace: Option<String>,
    #[serde(default)]
    inputs: Option<Inputs>,
    /// By the name of their folder.
    processes: BTreeMap<String, Process>,
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

impl Run {
    /// Reads every run in or below the folders, each once, in an order of their own.
    pub(crate) fn read_all(folders: &[PathBuf]) -> Result<Vec<Self>> {
        let mut runs = BTreeMap::new();
        for folder in folders {
            let mut found = Vec::new();
            search(folder, 0, &mut found)?;
            if found.is_empty() {
                return Err(Error::input(format!(
                    "there is no run here: no folder holds a {MANIFEST}"
                ))
                .in_file(folder)
                .help("name a copy of `eventcov/run` from cargo's target folder"));
            }
            for folder in found {
                let run = Self::read(folder)?;
                runs.insert(run.id.clone(), run);
            }
        }
        Ok(runs.into_values().collect())
    }

    fn read(folder: PathBuf) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let path = folder.join(MANIFEST);
        let text = files::read_text(&path)?;
        let header: Header = files::parse_json(&text, &path)?;
        FORMAT
            .check(header.version)
            .map_err(Error::from)
            .map_err(|error| error.in_file(&path))?;
        let run: Self = files::parse_json(&text, &path)?;
        let processes = run.processes.iter();
        if processes
            .flat_map(|(name, process)| process.trace_names().chain([name]))
            .any(|name| {
                Path::new(name)
                    .file_name()
                    .is_none_or(|plain| plain != name.as_str())
            })
        {
            return Err(
                Error::input("the file is damaged: it names a path outside its folder")
                    .in_file(path)
                    .help("run the tests again"),
            );
        }
        tracing::debug!(?folder, processes = run.processes.len(), "read a run");
        Ok(Self { folder, ..run })
    }

    /// Each process, with its folder.
    pub(crate) fn processes(&self) -> impl Iterator<Item = (&Process, PathBuf)> {
        (self.processes.iter()).map(|(name, process)| (process, self.folder.join(name)))
    }

    /// Its manifest, and the folders of its processes.
    pub(crate) fn contents(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self.processes().map(|(_, folder)| folder);
        folders.chain([self.folder.join(MANIFEST)])
    }

    /// The files with this extension that test processes left beside their traces.
    pub(crate) fn attachments(&self, extension: &str) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for (_, folder) in self.processes().filter(|(_, folder)| folder.is_dir()) {
            found.extend(files::entries(&folder)?);
        }
        found.retain(|path| path.extension().is_some_and(|it| it == extension));
        Ok(found)
    }

    fn is_session(&self) -> bool {
        (self.processes.values()).any(|process| process.harness == Harness::Person)
    }

    /// Gathers what the runners noted in the folder, and writes the manifest.
    fn seal(&mut self) -> Result<()> {
        for folder in files::entries(&self.folder)?
            .into_iter()
            .filter(|it| it.is_dir())
        {
            let name = folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let noted = Process::take_from(&folder)?;
            let mut process =
                noted.unwrap_or_else(|| Process::new(Binary::default(), Harness::Unknown));
            process.note_traces(&folder)?;
            // Only if it is empty.
            let _ = fs::remove_dir(&folder);
            if process.harness != Harness::Unknown || process.trace_names().next().is_some() {
                self.processes.insert(name, process);
            }
        }
        // cargo takes a binary for a success even if a test called `exit(0)` and cut the others off.
        self.passed &= (self.processes.values())
            .all(|process| process.succeeded || process.harness != Harness::Libtest);
        for unknown in self
            .processes
            .values_mut()
            .filter(|it| it.harness == Harness::Unknown)
        {
            unknown.succeeded = self.passed;
        }
        files::write_json(&self.folder.join(MANIFEST), self)
    }
}

pub(crate) fn code_changed() -> Error {
    Error::input("the code has changed since the last run").help("run the tests again first")
}

/// CI services put each downloaded artifact in a folder of its own.
fn search(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<()> {
    const DEEPEST: usize = 6;
    if folder.join(MANIFEST).exists() {
        found.push(folder.to_owned());
        return Ok(());
    }
    for entry in files::entries(folder)? {
        if process::is_trace(&entry) {
            let run = folder.parent().unwrap_or(folder);
            return Err(
                Error::input(format!("this run has traces and no {MANIFEST}"))
                    .in_file(run)
                    .help("copy the run folder whole, or run its tests again"),
            );
        }
        if depth < DEEPEST && entry.is_dir() && !store::is_set_aside(&entry) {
            search(&entry, depth + 1, found)?;
        }
    }
    Ok(())
}

/// The same whatever the line ends.
fn source_checksum(path: &Path) -> Option<String> {
    let text = path.is_file().then(|| files::read_text(path))?;
    Some(checksum(text.ok()?.as_bytes()))
}
