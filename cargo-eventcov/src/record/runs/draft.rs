//! A run while it is being recorded.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::store::WorkspaceId;
use super::{FORMAT, Inputs, Run, RunSelection, UNKNOWN, checksum, source_checksum};
use crate::project::applications::Application;
use crate::project::cargo::{Build, Executable};
use crate::record::instances::Instances;
use crate::record::runner;
use crate::support::error::{Error, Result};
use crate::support::files;

const PROCESSES: &str = "run";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Draft {
    /// Holds the run's folder, and what its processes need only while they run.
    pub(crate) folder: PathBuf,
    scope: RunSelection,
    applications: Vec<Application>,
    test_binaries: BTreeSet<String>,
    sources: BTreeMap<String, String>,
    #[serde(default)]
    instances: Instances,
    inputs: Inputs,
}

impl Draft {
    pub(super) fn create(
        folder: PathBuf,
        build: &Build<'_>,
        applications: Vec<Application>,
        scope: RunSelection,
    ) -> Result<Self> {
        files::remove_folder(&folder)?;
        Self::reset(&folder)?;
        let tests = build
            .executables
            .iter()
            .filter(|(executable, _)| executable.is_test);
        let tests = tests.map(|(executable, _)| executable);
        let selected = tests.filter(|executable| build.workspace.is_selected(&executable.package));
        let sites = applications
            .iter()
            .flat_map(|application| &application.sites);
        let annotated: BTreeSet<_> = sites.map(|site| &site.declaration.file).collect();
        let sources = annotated.into_iter().filter_map(|file| {
            Some((
                file.clone(),
                source_checksum(&build.workspace.root.join(file))?,
            ))
        });
        Ok(Self {
            folder,
            scope,
            test_binaries: selected.map(Executable::id).collect(),
            sources: sources.collect(),
            instances: Instances::of(build),
            inputs: Inputs::of(build),
            applications,
        })
    }

    /// Forgets what was recorded in the draft at `folder`.
    pub(super) fn reset(folder: &Path) -> Result<()> {
        files::remove_folder(&folder.join(PROCESSES))?;
        files::create_folder(&folder.join(PROCESSES).join(UNKNOWN))
    }

    /// Where the folders of its processes go.
    pub(crate) fn processes(&self) -> PathBuf {
        self.folder.join(PROCESSES)
    }

    /// Where processes that do not pass through our runner record.
    pub(crate) fn unknown_processes(&self) -> PathBuf {
        self.processes().join(UNKNOWN)
    }

    /// Whether any process has passed through our runner.
    pub(crate) fn has_begun(&self) -> Result<bool> {
        Ok(files::entries(&self.processes())?.len() > 1)
    }

    /// Turns what was recorded into a run folder, unless it is damaged.
    pub(super) fn seal(&self, owner: &WorkspaceId, passed: bool, deferred: bool) -> Result<Run> {
        let mut run = Run {
            version: FORMAT.version.into(),
            id: checksum(format!("{:?}", (SystemTime::now(), std::process::id())).as_bytes()),
            scope: self.scope.clone(),
            passed,
            deferred,
            applications: self.applications.clone(),
            test_binaries: self.test_binaries.clone(),
            sources: self.sources.clone(),
            instances: self.instances.clone(),
            workspace: Some(owner.id.clone()),
            inputs: Some(self.inputs.after_tests(&owner.root)),
            processes: BTreeMap::new(),
            folder: self.processes(),
        };
        run.seal()?;
        Ok(run)
    }

    /// Whether the tests that were started by hand passed. Gives `None` if there were none.
    pub(super) fn external_outcome(&self) -> Result<Option<bool>> {
        let mut folders = files::entries(&self.processes())?;
        folders.retain(|folder| files::entries(folder).is_ok_and(|held| !held.is_empty()));
        if folders.is_empty() {
            return Ok(None);
        }
        let again = "run `cargo eventcov show-env` again, and give cargo $EVENTCOV_CARGO_FLAGS";
        let mut notes = folders.iter().map(|folder| folder.join(runner::CHANGED));
        if let Some(note) = notes.find(|note| note.exists()) {
            let id = files::read_text(&note)?;
            let cause = format!("`{id}` was rebuilt with other annotations after `show-env`");
            return Err(Error::input(cause).help(again));
        }
        let Some(passed) = super::process::outcome_of(&folders)? else {
            return Err(Error::input(
                "the tests that ran under `show-env` were not built to record",
            )
            .help(again));
        };
        Ok(Some(passed))
    }
}
