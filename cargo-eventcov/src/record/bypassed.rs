//! Processes that cargo or nextest started without our runner.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use eventcov_model::annotations::parse_trace;
use eventcov_protocol::variables;

use crate::project::cargo::Build;
use crate::record::runner::libtest::listed_tests;
use crate::record::runs::Draft;
use crate::support::error::{Error, Result};
use crate::support::{files, process};

/// The folder in which they record. Our runner names another to the processes that it starts.
pub(crate) struct Bypassed(PathBuf);

impl Bypassed {
    pub(crate) fn create(draft: &Draft) -> Result<Self> {
        let folder = draft.folder.join("bypassed");
        files::create_folder(&folder)?;
        Ok(Self(folder))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.0
    }

    /// Lets a program that a setup script started count like a test's child. Refuses a test, whose
    /// pairs would be lost with its result.
    pub(crate) fn adopt(&self, build: &Build<'_>, draft: &Draft) -> Result<()> {
        let paths = files::entries(&self.0)?;
        if paths.is_empty() {
            return Ok(());
        }
        let tests = test_names(build)?;
        for path in paths {
            // A damaged trace is refused with the others of the run.
            let trace = fs::read(&path).ok().and_then(|it| parse_trace(&it).ok());
            if trace.iter().flat_map(|it| &it.recordings).any(|recording| {
                recording.test.is_some()
                    || (recording.thread.as_ref()).is_some_and(|name| tests.contains(name))
            }) {
                let cause = "some tests were started without cargo's target runner, which reads their verdicts";
                return Err(Error::input(cause).help(
                    "give each wrapper script of nextest `target-runner = \"within-wrapper\"`",
                ));
            }
            let name = path.file_name().unwrap_or_default().display();
            files::rename(&path, &draft.unknown_processes().join(format!("0-{name}")))?;
        }
        Ok(())
    }
}

/// The tests that libtest would name a thread after.
fn test_names(build: &Build<'_>) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for (executable, _) in build.all_executables().filter(|(_, it)| it.libtest) {
        let mut command = build.launcher.command(build.workspace, executable);
        command.arg("--list").env(variables::TRACES, "");
        let output = process::output(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
        names.extend(listed_tests(&String::from_utf8_lossy(&output.stdout)).map(str::to_owned));
    }
    Ok(names)
}
