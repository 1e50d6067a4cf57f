//! The command as cargo's target runner. It gives each test process a folder for its traces, and
//! notes there what ran and how it ended.

pub(crate) mod libtest;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use eventcov_protocol::variables;
use serde::{Deserialize, Serialize};

pub(crate) use self::libtest::filters as libtest_filters;
use crate::project::cargo::{self, Answer, Build, RUNNER_ARGUMENT, RUNNER_VARIABLE, Stamp};
use crate::record::lines;
use crate::record::runs::{Binary, Harness, Process, TestResult};
use crate::support::error::{Error, Result};
use crate::support::{files, process, terminal};

/// A file in a process's folder. It names a binary whose annotations are no longer the model's.
pub(crate) const CHANGED: &str = "changed";

/// What the command tells its runners.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RunnerInput {
    /// Where the processes' folders go.
    folder: PathBuf,
    /// The user's own runner.
    runner: Vec<String>,
    /// The variable that named us as the runner, and what the user had in it.
    variable: (String, Option<String>),
    /// A package whose tests the user did not ask for.
    carrier: Option<String>,
    /// By file name.
    binaries: BTreeMap<String, Known>,
}

/// A test binary as the command built it.
#[derive(Debug, Serialize, Deserialize)]
struct Known {
    binary: Binary,
    libtest: bool,
    stamp: Stamp,
    /// Of its annotations.
    checksum: Option<String>,
}

impl RunnerInput {
    pub(crate) fn new(build: &Build<'_>, folder: &Path) -> Result<Self> {
        let platform = &build.launcher.platform;
        let variable = platform.runner_variable();
        let tests = build.all_executables().filter(|(file, _)| file.is_test);
        let binaries = tests.map(|(file, contents)| {
            let known = Known {
                binary: Binary::of(file),
                libtest: contents.libtest,
                stamp: Stamp::of(&file.path)?,
                checksum: contents.checksum.clone(),
            };
            Ok((file_name(&file.path), known))
        });
        Ok(Self {
            folder: folder.to_owned(),
            runner: platform.runner.clone(),
            variable: (
                variable.clone(),
                env::var(&variable)
                    .ok()
                    .filter(|it| !it.ends_with(RUNNER_ARGUMENT)),
            ),
            carrier: build.selection.carrier.clone(),
            binaries: binaries.collect::<Result<_>>()?,
        })
    }

    /// Notes in a process's folder if its binary has been rebuilt with other annotations. A rebuild
    /// alone means nothing: some build scripts run every time.
    fn note_change(&self, known: &Known, executable: &Path, folder: &Path) -> Result<()> {
        if known.checksum.is_none() || Stamp::of(&known.stamp.path)? == known.stamp {
            return Ok(());
        }
        let note = folder.join(CHANGED);
        let answer = Answer::ask(&mut self.command(executable), &note)?;
        if answer.ok().map(|answer| answer.checksum) == known.checksum {
            return Ok(());
        }
        files::write_atomic(&note, &known.binary.id)
    }

    /// A test that runs cargo itself must find the environment as the user left it.
    fn command(&self, executable: &Path) -> Command {
        let mut command = cargo::through(&self.runner, executable);
        match &self.variable {
            (name, Some(value)) => command.env(name, value),
            (name, None) => command.env_remove(name),
        };
        // Empty means off, where a missing variable would be taken for a cleared environment.
        command
            .env_remove(RUNNER_VARIABLE)
            .env(variables::TRACES, "");
        command
    }
}

/// Runs the executable that is first in `args`, and ends as it did.
pub(crate) fn main(args: &[OsString]) -> ! {
    match run(args) {
        Ok(Some(status)) => process::exit_like(status),
        Ok(None) => std::process::exit(0),
        Err(error) => {
            terminal::error(&error);
            std::process::exit(error.exit as i32)
        }
    }
}

fn run(args: &[OsString]) -> Result<Option<ExitStatus>> {
    let (Some(input), [executable, args @ ..]) = (env::var_os(RUNNER_VARIABLE), args) else {
        return Err(
            Error::input("cargo-eventcov is set as cargo's runner, outside a run").help(
                "unset CARGO_TARGET_*_RUNNER, or set all that `cargo eventcov show-env` prints",
            ),
        );
    };
    let input: RunnerInput = files::read_json(Path::new(&input))?;
    let executable = Path::new(executable);
    let known = input.binaries.get(&file_name(executable));
    let (binary, libtest) = known.map_or_else(
        || unlisted(executable),
        |it| (it.binary.clone(), it.libtest),
    );
    let mut command = input.command(executable);
    command.args(args);
    let is_carrier = input.carrier.as_ref() == Some(&binary.package);
    // rustdoc expects some doctests to fail, so those cannot be skipped.
    if is_carrier && !binary.is_doctest() {
        return Ok(None);
    }
    if is_carrier || args.iter().any(|arg| arg == "--list") {
        return process::wait(&mut process::spawn(&mut command)?).map(Some);
    }

    let mut record = Process::new(binary, Harness::Other);
    if let Some(test) = nextest_test(args) {
        record.harness = Harness::Nextest;
        record.tests.insert(test, TestResult::Unknown);
    } else if libtest {
        record.harness = Harness::Libtest;
    }
    let folder = record.begin(&input.folder)?;
    if let Some(known) = known {
        input.note_change(known, executable, &folder)?;
    }
    command.env(variables::TRACES, &folder);
    let started = Instant::now();
    let status = if record.harness == Harness::Libtest {
        let (status, output) = watch(&mut command, args)?;
        record.succeeded = status.success() && !output.contradicts_success();
        for test in libtest::listed_tests(&list(&input, executable)?) {
            record
                .tests
                .insert(test.to_owned(), output.result(test, status.success()));
        }
        status
    } else {
        let status = process::wait(&mut process::spawn(&mut command)?)?;
        record.succeeded = status.success();
        let result = if status.success() {
            TestResult::Passed
        } else {
            TestResult::Failed
        };
        record.tests.values_mut().for_each(|only| *only = result);
        status
    };
    record.milliseconds = started.elapsed().as_millis() as u64;
    record.end(&folder)?;
    if known.is_some() {
        lines::run_each_test(&record.binary.id, || input.command(executable), args)?;
    }
    Ok(Some(status))
}

/// A binary that the command did not build, with whether its harness is libtest. Under `show-env`
/// it may be any target's.
fn unlisted(executable: &Path) -> (Binary, bool) {
    let mut binary = Binary::unlisted(executable);
    if binary.is_doctest() {
        return (binary, false);
    }
    if let Some(id) = env::var_os("NEXTEST_RUN_ID").and(env::var("NEXTEST_BINARY_ID").ok()) {
        binary.id = id;
    }
    (binary, cargo::holds_recording_tests(executable))
}

/// The one test that nextest runs in this process.
fn nextest_test(args: &[OsString]) -> Option<String> {
    let name = args.iter().skip_while(|arg| *arg != "--exact").nth(1)?;
    env::var_os("NEXTEST_RUN_ID").and(name.to_str().map(str::to_owned))
}

/// The output of `--list`, which says which threads are tests.
fn list(input: &RunnerInput, executable: &Path) -> Result<String> {
    let mut command = input.command(executable);
    command.arg("--list").stdin(Stdio::null());
    let output = process::output(command.stdout(Stdio::piped()))?;
    // Without their names, the tests would earn no pairs.
    let is_hidden = output.stdout.is_empty() && !input.runner.is_empty();
    if !output.status.success() || is_hidden {
        return Err(
            Error::input(format!("cannot list the tests ({})", output.status))
                .in_file(executable)
                .help("check that the binary runs with `--list`, and that a runner passes on its standard output"),
        );
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a libtest binary, and reads its output on the way to ours.
fn watch(command: &mut Command, args: &[OsString]) -> Result<(ExitStatus, libtest::Output)> {
    let has = |flag: &str| {
        args.iter()
            .any(|arg| arg.to_string_lossy().starts_with(flag))
    };
    let colours = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    if colours
        && io::stdout().is_terminal()
        && !has("--color")
        && !args.iter().any(|arg| arg == "--")
    {
        command.arg("--color=always");
    }
    let mut child = process::spawn(command.stdout(Stdio::piped()))?;
    let output = forward(&mut child);
    Ok((process::wait(&mut child)?, output))
}

/// A process that a test left running keeps the pipe open, so its end cannot be waited for.
fn forward(child: &mut Child) -> libtest::Output {
    const POLL: Duration = Duration::from_millis(50);
    const IDLE_TIMEOUT: Duration = Duration::from_secs(3);
    let mut pipe = child.stdout.take().expect("standard output is piped");
    let (sender, chunks) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            let _ = sender.send(buffer[..length].to_vec());
        }
    });
    let mut output = libtest::Output::default();
    let mut idle = Duration::ZERO;
    loop {
        let timed_out = match chunks.recv_timeout(POLL) {
            Ok(chunk) => {
                output.take(&chunk);
                let _ = io::stdout()
                    .write_all(&chunk)
                    .and_then(|()| io::stdout().flush());
                false
            }
            Err(RecvTimeoutError::Timeout) => true,
            Err(RecvTimeoutError::Disconnected) => return output,
        };
        if timed_out && !matches!(child.try_wait(), Ok(None)) {
            idle += POLL;
            if output.is_complete() || idle > IDLE_TIMEOUT {
                return output;
            }
        }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
