//! How test processes learn where to record.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use eventcov_model::exploration::ExplorerInput;
use eventcov_protocol::variables;

use crate::project::cargo::{Build, RUNNER_ARGUMENT, RUNNER_VARIABLE, RunnerSetting};
use crate::record::runner::RunnerInput;
use crate::record::runs::Draft;
use crate::support::error::{Error, Result};
use crate::support::{files, logging, process, terminal};

/// That folder, in a run folder.
pub(crate) const PICTURES_FOLDER: &str = "pictures";

/// What cargo or nextest must be given, so that the tests record into a draft.
#[derive(Debug)]
pub(crate) struct Environment {
    pub(crate) variables: Vec<(String, OsString)>,
    pub(crate) flag: Option<String>,
}

impl Environment {
    /// Writes the files that the variables name.
    pub(crate) fn write(build: &Build<'_>, draft: &Draft, input: &ExplorerInput) -> Result<Self> {
        let for_explorer = draft.folder.join("explorer.json");
        files::write_json(&for_explorer, input)?;
        let for_runner = draft.folder.join("runner.json");
        files::write_json(&for_runner, &RunnerInput::new(build, &draft.processes())?)?;
        let mut variables = vec![
            (RUNNER_VARIABLE.to_owned(), for_runner.into()),
            (variables::MODEL.to_owned(), for_explorer.into()),
            (
                variables::PICTURES.to_owned(),
                draft.processes().join(PICTURES_FOLDER).into(),
            ),
            (
                "EVENTCOV_CARGO_FLAGS".to_owned(),
                build.selection.flags().join(" ").into(),
            ),
        ];
        let filter = logging::filter(build.workspace.args.verbose);
        variables.extend(filter.map(|filter| (variables::LOG.to_owned(), filter.into())));
        let own = std::env::current_exe()
            .map_err(|error| Error::io("find", "cargo-eventcov".as_ref(), &error))?;
        let platform = &build.launcher.platform;
        let mut flag = None;
        match platform.set_runner(&own, RUNNER_ARGUMENT) {
            RunnerSetting::Variable(value) => {
                variables.push((platform.runner_variable(), value.into()))
            }
            RunnerSetting::Flag(setting) => flag = Some(setting),
        }
        Ok(Self { variables, flag })
    }
}

/// Files beside the executables that say where to record, for a child process whose environment
/// was cleared. They are there only while the tests run.
pub(crate) struct Pointers(Vec<PathBuf>);

impl Pointers {
    pub(crate) fn write(build: &Build<'_>, draft: &Draft) -> Self {
        let recording = build
            .all_executables()
            .filter(|(_, contents)| contents.records);
        let paths: Vec<_> = recording
            .map(|(file, _)| file.path.with_added_extension("eventcov"))
            .collect();
        for path in &paths {
            process::remove_on_interruption(path);
            if let Err(error) = fs::write(path, &*draft.unknown_processes().to_string_lossy()) {
                terminal::warning_at(&Error::io("write", path, &error));
            }
        }
        Self(paths)
    }
}

impl Drop for Pointers {
    fn drop(&mut self) {
        for path in &self.0 {
            let _ = fs::remove_file(path);
        }
    }
}
