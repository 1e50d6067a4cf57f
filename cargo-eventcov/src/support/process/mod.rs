//! Child processes, and stopping them all on Ctrl-C.

#[cfg(unix)]
mod descendants;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

use crate::support::error::{Error, Exit, Result};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// A person is using the application, and the next interruption ends only that.
static ATTENDED: AtomicBool = AtomicBool::new(false);
/// The signal that ended a child may have been meant for us too, and be on its way to the handler.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

/// Files and folders to remove on an interruption, which waits for whoever holds this lock.
static SCRATCH: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From here on, Ctrl-C or a request to terminate ends every descendant and then this process.
pub(crate) fn handle_interruptions(farewell: fn()) {
    // Without a handler the signal still ends the command, only less tidily.
    let _ = ctrlc::set_handler(move || {
        let scratch = uninterrupted();
        let attended = ATTENDED.swap(false, Ordering::SeqCst);
        INTERRUPTED.store(!attended, Ordering::SeqCst);
        #[cfg(unix)]
        descendants::stop();
        if attended {
            return;
        }
        for folder in scratch.iter() {
            let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_file(folder));
        }
        farewell();
        std::process::exit(Exit::Interrupted as i32);
    });
}

/// Puts off an interruption for as long as the guard lives.
pub(crate) fn uninterrupted() -> MutexGuard<'static, Vec<PathBuf>> {
    SCRATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn remove_on_interruption(folder: &Path) {
    uninterrupted().push(folder.to_owned());
}

/// A temporary folder that an interruption removes too.
pub(crate) fn temporary_folder() -> Result<TempDir> {
    let mut scratch = uninterrupted();
    let folder = TempDir::with_prefix("eventcov-")
        .map_err(|error| Error::io("write", &std::env::temp_dir(), &error))?;
    scratch.push(folder.path().to_owned());
    Ok(folder)
}

/// Never returns after an interruption, so that its effects are not taken for results.
pub(crate) fn yield_to_interruption() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

pub(crate) fn spawn(command: &mut Command) -> Result<Child> {
    yield_to_interruption();
    tracing::debug!(program = ?command.get_program(), args = ?command.get_args().collect::<Vec<_>>(), "starting a process");
    tracing::trace!(variables = ?command.get_envs().map(|(name, _)| name).collect::<Vec<_>>(), folder = ?command.get_current_dir(), "with");
    let _guard = uninterrupted();
    command
        .spawn()
        .map_err(|error| Error::io("run", Path::new(command.get_program()), &error))
}

pub(crate) fn wait(child: &mut Child) -> Result<ExitStatus> {
    let status = child
        .wait()
        .map_err(|error| Error::input(format!("cannot wait for a process: {error}")));
    tracing::debug!(status = ?status.as_ref().ok().map(ExitStatus::code), "the process ended");
    yield_to_interruption();
    status
}

/// Runs a command to its end, and gives what it wrote to the streams that are piped.
pub(crate) fn output(command: &mut Command) -> Result<Output> {
    let output = spawn(command)?.wait_with_output();
    yield_to_interruption();
    output.map_err(|error| Error::io("run", Path::new(command.get_program()), &error))
}

/// Runs an application for a person, for whom Ctrl-C is one more way to quit it. Gives `None` then.
pub(crate) fn attend(command: &mut Command) -> Result<Option<ExitStatus>> {
    ATTENDED.store(true, Ordering::SeqCst);
    let status = spawn(command).and_then(|mut child| wait(&mut child));
    if status.as_ref().is_ok_and(|status| !status.success()) {
        thread::sleep(SIGNAL_DELAY);
    }
    // The handler holds the lock until every process has stopped.
    let _stopped = uninterrupted();
    let undisturbed = ATTENDED.swap(false, Ordering::SeqCst);
    Ok(undisturbed.then_some(status?))
}

/// Waits for the only child. One that outlasts `limit` is stopped, with its descendants.
pub(crate) fn wait_at_most(child: &mut Child, limit: Duration) -> Result<Option<ExitStatus>> {
    let started = Instant::now();
    while let Ok(None) = child.try_wait() {
        if started.elapsed() > limit {
            #[cfg(unix)]
            descendants::stop();
            let _ = child.kill();
            return wait(child).map(|_| None);
        }
        thread::sleep(Duration::from_millis(10));
    }
    wait(child).map(Some)
}

/// The exit code of a tool. One that a signal ended has left no result that could be trusted.
pub(crate) fn exit_code(tool: &str, status: ExitStatus) -> Result<i32> {
    status.code().ok_or_else(|| {
        thread::sleep(SIGNAL_DELAY);
        yield_to_interruption();
        Error::new(Exit::Interrupted, format!("{tool} was stopped ({status})"))
            .help("nothing was stored; run it again")
    })
}

/// Ends this process the way that a child ended, so that cargo and nextest report the real cause.
pub(crate) fn exit_like(status: ExitStatus) -> ! {
    #[cfg(unix)]
    if let Some(number) = std::os::unix::process::ExitStatusExt::signal(&status) {
        use nix::sys::signal::{Signal, raise};
        if let Ok(signal) = Signal::try_from(number)
            && !matches!(signal, Signal::SIGINT | Signal::SIGTERM | Signal::SIGHUP)
        {
            // Twice, as Rust's stack overflow handler swallows the first SIGSEGV or SIGBUS.
            let _ = raise(signal).and_then(|()| raise(signal));
        }
        std::process::exit(128 + number);
    }
    std::process::exit(status.code().unwrap_or(1))
}
