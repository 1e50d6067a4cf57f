//! The runs in cargo's target folder. A new one is written aside, and moved in when it is whole.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use eventcov_model::Diagnostic;

use super::freshness::relative;
use super::{Draft, Run, RunSelection, checksum};
use crate::project::applications::Application;
use crate::project::cargo::{Build, Workspace};
use crate::support::error::{Error, Exit, Result};
use crate::support::{files, process, terminal};

/// What `report` reads: the last run of the tests, and the sessions that were added to it.
const CURRENT: &str = "run";
/// What was current before tests began to fail.
const LAST_PASSED: &str = "last-passed";
const DRAFT: &str = ".draft";
const EXTERNAL: &str = ".external";
/// Where the runs of each workspace wait while another that shares the target folder has `run`.
const WORKSPACES: &str = ".workspaces";
/// Is in a workspace's folder there from a failed build until the next run.
const BUILD_FAILED: &str = "build-failed";
const LOCK: &str = ".lock";

/// The command's folder. While this lives, no other command changes it.
#[derive(Debug)]
pub(crate) struct Store {
    folder: PathBuf,
    owner: WorkspaceId,
    _lock: Option<File>,
}

/// The workspace whose runs are wanted.
#[derive(Debug)]
pub(super) struct WorkspaceId {
    /// It stays the same when a project moves together with its target folder.
    pub(super) id: String,
    pub(super) root: PathBuf,
    packages: BTreeSet<String>,
}

impl WorkspaceId {
    fn of(workspace: &Workspace) -> Self {
        let [root, output] = [&workspace.root, &workspace.output].map(|it| files::resolve(it));
        let packages = workspace.packages.iter();
        Self {
            id: checksum(relative(&root, &output).as_bytes()),
            root: workspace.root.clone(),
            packages: packages.map(|it| it.name.to_string()).collect(),
        }
    }

    fn made(&self, run: &Run) -> bool {
        match &run.workspace {
            Some(id) => *id == self.id,
            None => run.scope.packages.is_subset(&self.packages),
        }
    }
}

/// Which of the current runs stay beside a new one. Runs of other annotated code never do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    Nothing,
    /// The sessions that were recorded with `--no-report`.
    DeferredSessions,
    Everything,
}

impl Store {
    /// Waits for any other command that is at work here.
    pub(crate) fn open(workspace: &Workspace) -> Result<Self> {
        files::create_folder(&workspace.output)?;
        let path = workspace.output.join(LOCK);
        let failed = |error| Error::io("write", &path, &error);
        // Windows refuses to truncate a file that another process has locked.
        let lock = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(failed)?;
        // A file system without locks is no reason to stop; cargo goes on there too.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            terminal::status(
                "Blocking",
                "waiting for another `cargo eventcov` in this workspace",
            );
            lock.lock().map_err(failed)?;
        }
        Ok(Self {
            folder: workspace.output.clone(),
            owner: WorkspaceId::of(workspace),
            _lock: Some(lock),
        })
    }

    /// Like [`Self::open`], but a folder that is missing or read-only will do.
    pub(crate) fn open_to_read(workspace: &Workspace) -> Self {
        let opened = workspace.output.is_dir().then(|| Self::open(workspace));
        opened.and_then(Result::ok).unwrap_or_else(|| Self {
            folder: workspace.output.clone(),
            owner: WorkspaceId::of(workspace),
            _lock: None,
        })
    }

    pub(crate) fn current_folder(&self) -> PathBuf {
        self.folder.join(CURRENT)
    }

    /// The current runs, if there are any.
    pub(crate) fn current(&self) -> Result<Vec<Run>> {
        self.adopt_external()?;
        let folders = [
            self.aside(&self.owner.id).join(CURRENT),
            self.current_folder(),
        ];
        let Some(folder) = folders.into_iter().find(|folder| folder.exists()) else {
            return Ok(Vec::new());
        };
        let mut runs = Run::read_all(&[folder])?;
        runs.retain(|run| self.owner.made(run));
        Ok(runs)
    }

    /// Keeps the current runs from passing for ones of this code, if `error` is a failed build.
    pub(crate) fn note_failure(&self, error: &Error) {
        if error.exit == Exit::BuildFailed {
            // The build's own error matters more.
            let _ = files::write_atomic(&self.failure_mark(), "");
        }
    }

    /// A warning, if a build has failed since the current runs.
    pub(crate) fn failed_build(&self) -> Option<Diagnostic> {
        self.failure_mark().exists().then(|| {
            Diagnostic::warning(
                "a build has failed since the run",
                "mend the build, and run the tests again for figures that are up to date",
            )
        })
    }

    pub(crate) fn draft(
        &self,
        build: &Build<'_>,
        applications: Vec<Application>,
        scope: RunSelection,
    ) -> Result<Draft> {
        let folder = self.folder.join(DRAFT);
        process::remove_on_interruption(&folder);
        Draft::create(folder, build, applications, scope)
    }

    pub(crate) fn discard_draft(&self) {
        // The next draft removes what this cannot.
        let _ = fs::remove_dir_all(self.folder.join(DRAFT));
    }

    /// A draft for tests that the user starts, which the next `report` turns into a run.
    pub(crate) fn external_draft(
        &self,
        build: &Build<'_>,
        applications: Vec<Application>,
    ) -> Result<Draft> {
        let scope = RunSelection::new(build.workspace, [RunSelection::EXTERNAL.to_owned()]);
        let draft = Draft::create(self.external(), build, applications, scope)?;
        files::write_json(&self.external().join("draft.json"), &draft)?;
        Ok(draft)
    }

    /// Makes a draft the current run, unless it is damaged. Says whether its tests passed.
    pub(crate) fn commit(&self, draft: &Draft, passed: bool, keep: Keep) -> Result<bool> {
        let run = draft.seal(&self.owner, passed, keep != Keep::Nothing)?;
        let _whole = process::uninterrupted();
        let next = draft.folder.join("next");
        files::remove_folder(&next)?;
        files::create_folder(&next)?;
        files::rename(&run.folder, &next.join(&run.id))?;
        let (current, last_passed) = (self.current_folder(), self.folder.join(LAST_PASSED));
        let old = self.take_over()?;
        let (kept, dropped): (Vec<_>, Vec<_>) = old.iter().partition(|old| stays(old, &run, keep));
        tracing::debug!(
            run = run.id,
            passed = run.passed,
            kept = kept.len(),
            dropped = dropped.len(),
            "storing the run"
        );
        for old in kept {
            files::rename(&old.folder, &next.join(&old.id))?;
        }
        if keep != Keep::Nothing {
            dropped.iter().for_each(|old| explain_drop(old, &run, keep));
        }
        let was_good = !dropped.is_empty() && dropped.iter().all(|old| old.passed);
        if run.passed || was_good {
            files::remove_folder(&last_passed)?;
        }
        if current.exists() {
            let replaced = draft.folder.join("replaced");
            files::remove_folder(&replaced)?;
            files::rename(
                &current,
                if was_good && !run.passed {
                    &last_passed
                } else {
                    &replaced
                },
            )?;
            let _ = fs::remove_dir_all(replaced);
        }
        files::rename(&next, &current)?;
        files::remove_folder(&self.aside(&self.owner.id))?;
        // What was recorded under `show-env` is now older than this run.
        let external = self.external();
        if external.exists() {
            Draft::reset(&external)?;
        }
        Ok(run.passed)
    }

    /// Puts another workspace's runs aside and brings back ours, which it returns.
    fn take_over(&self) -> Result<Vec<Run>> {
        // One that cannot be read is only replaced.
        let read = || Run::read_all(&[self.current_folder()]).unwrap_or_default();
        let mut runs = read();
        let foreign = runs.iter().find(|run| !self.owner.made(run));
        if let Some(run) = foreign {
            // The id comes from a file, and must not lead out of the folder.
            let id = run.workspace.as_deref().unwrap_or_default();
            let id = id.replace(|c: char| !c.is_ascii_hexdigit(), "");
            move_runs(&self.folder, &self.aside(&id))?;
            runs.clear();
        }
        let ours = self.aside(&self.owner.id);
        if ours.join(CURRENT).exists() {
            move_runs(&ours, &self.folder)?;
            runs = read();
        }
        Ok(runs)
    }

    fn aside(&self, workspace: &str) -> PathBuf {
        self.folder.join(WORKSPACES).join(workspace)
    }

    fn failure_mark(&self) -> PathBuf {
        self.aside(&self.owner.id).join(BUILD_FAILED)
    }

    fn external(&self) -> PathBuf {
        self.folder.join(EXTERNAL).join(&self.owner.id)
    }

    fn adopt_external(&self) -> Result<()> {
        let path = self.external().join("draft.json");
        if !path.exists() {
            return Ok(());
        }
        let draft: Draft = files::read_json(&path)?;
        if let Some(passed) = draft.external_outcome()? {
            self.commit(&draft, passed, Keep::Nothing)?;
        }
        Ok(())
    }

    /// Removes every run and report. What cargo built stays.
    pub(crate) fn clean(&self) -> Result<()> {
        for path in files::entries(&self.folder)? {
            if path.is_dir() {
                files::remove_folder(&path)?;
            } else if !path.ends_with(LOCK) {
                fs::remove_file(&path).map_err(|error| Error::io("remove", &path, &error))?;
            }
        }
        Ok(())
    }
}

fn move_runs(from: &Path, to: &Path) -> Result<()> {
    files::create_folder(to)?;
    for name in [LAST_PASSED, CURRENT] {
        files::remove_folder(&to.join(name))?;
        if from.join(name).exists() {
            files::rename(&from.join(name), &to.join(name))?;
        }
    }
    Ok(())
}

/// Whether a search for runs must pass a folder by.
pub(super) fn is_set_aside(folder: &Path) -> bool {
    [LAST_PASSED, DRAFT, EXTERNAL, WORKSPACES]
        .iter()
        .any(|name| folder.ends_with(name))
}

fn is_alike(old: &Run, new: &Run) -> bool {
    old.applications == new.applications
        && old.sources == new.sources
        && old.scope.features == new.scope.features
}

fn stays(old: &Run, new: &Run, keep: Keep) -> bool {
    is_alike(old, new)
        && match keep {
            Keep::Nothing => false,
            Keep::DeferredSessions => old.deferred && old.is_session(),
            Keep::Everything => true,
        }
}

/// Says so when a run goes that the user may have meant to report on.
fn explain_drop(old: &Run, new: &Run, keep: Keep) {
    if keep == Keep::Everything || old.deferred && old.is_session() {
        terminal::note(
            "an earlier run was dropped: the annotated code or the selection has changed",
        );
    } else if old.deferred && is_alike(old, new) && old.scope != new.scope {
        terminal::note(
            "this run replaces the last; to merge runs, copy `eventcov/run` after each and give \
             the copies to `cargo eventcov report`",
        );
    }
}
