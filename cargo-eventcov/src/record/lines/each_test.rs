//! The lines of each test. Tests that share a process share its counters, so each runs again alone.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use eventcov_protocol::variables;

use super::{Counts, Tools, profile_in};
use crate::project::cargo::Build;
use crate::record::runner::libtest::listed_tests;
use crate::support::error::Result;
use crate::support::{files, process, terminal};

/// Tells the runner to measure each test, and in which folder.
pub(super) const VARIABLE: &str = "EVENTCOV_TEST_LINES";
/// Beside each test's profiles: its binary's id, and its name.
const NOTE: &str = "test.json";

/// Called by the runner, after a test binary has run with `args`.
pub(crate) fn run_each_test(
    binary: &str,
    command: impl Fn() -> Command,
    args: &[OsString],
) -> Result<()> {
    let Some(folder) = std::env::var_os(VARIABLE).map(PathBuf::from) else {
        return Ok(());
    };
    let quiet = |folder: &Path| {
        let mut command = command();
        command
            .env_remove(VARIABLE)
            .envs([profile_in(folder)])
            .env(variables::TRACES, folder);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command
    };
    let listing = process::output(quiet(&folder).arg("--list").args(args))?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let with_ignored = args
        .iter()
        .filter(|arg| *arg == "--ignored" || *arg == "--include-ignored");
    for (number, test) in listed_tests(&listing).enumerate() {
        let own = folder.join(format!("{}-{number}", std::process::id()));
        files::create_folder(&own)?;
        if process::output(
            quiet(&own)
                .args(with_ignored.clone())
                .args(["--exact", test]),
        )?
        .status
        .success()
        {
            files::write_json(&own.join(NOTE), &(binary, test))?;
        } else {
            terminal::warning(format!(
                "`{test}` fails when it runs alone, so it gets no lines"
            ));
        }
    }
    Ok(())
}

/// The lines that each test ran, by its binary and name.
pub(super) fn read(
    tools: &Tools,
    build: &Build<'_>,
    folder: &Path,
) -> Result<BTreeMap<String, Counts>> {
    let mut tests = BTreeMap::new();
    let measured = if folder.exists() {
        files::entries(folder)?
    } else {
        Vec::new()
    };
    for own in measured.into_iter().filter(|own| own.join(NOTE).exists()) {
        let (binary, test): (String, String) = files::read_json(&own.join(NOTE))?;
        let mut counts = tools.read(build, &[(own, 1)], Some(&binary))?;
        counts.forget_lines_not_run();
        tests.insert(format!("{binary} {test}"), counts);
    }
    Ok(tests)
}
