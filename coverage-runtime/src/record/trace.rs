//! The process's trace file: append-only JSON Lines, shared by its threads.

use std::fs::File;
use std::io::{self, ErrorKind, Write as _};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{env, fmt, process};

use eventcov_protocol::json::Json;
use eventcov_protocol::trace::{FORMAT, Record};
use eventcov_protocol::variables;

const BUFFER_BYTES: usize = 32 * 1024;

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| match env::var_os(variables::TRACES) {
    Some(folder) => (!folder.is_empty()).then(|| folder.into()),
    None => folder_named_beside_executable(),
});

/// A test may start a child with a cleared environment. So while the tests run, the command also
/// names the folder in a file.
fn folder_named_beside_executable() -> Option<PathBuf> {
    let mut pointer = env::current_exe().ok()?.into_os_string();
    pointer.push(".eventcov");
    let folder = PathBuf::from(std::fs::read_to_string(pointer).ok()?);
    folder.is_dir().then_some(folder)
}

static TRACE: Mutex<Trace> = Mutex::new(Trace {
    buffer: Vec::new(),
    file: None,
    failed: false,
});

struct Trace {
    buffer: Vec<u8>,
    file: Option<(PathBuf, File)>,
    failed: bool,
}

/// Whether the command asked this process to record.
pub(super) fn is_wanted() -> bool {
    FOLDER.is_some()
}

/// Adds a line. It is on disk after the next [`flush`].
pub(super) fn append(record: &Record) {
    let line = record.to_json() + "\n";
    let mut trace = lock();
    trace.buffer.extend_from_slice(line.as_bytes());
    if trace.buffer.len() >= BUFFER_BYTES {
        trace.flush();
    }
}

pub(super) fn flush() {
    lock().flush();
}

/// Gives up on this process's trace, so that the command refuses the run.
pub(super) fn abandon(reason: fmt::Arguments<'_>) {
    let mut trace = lock();
    if let Some(folder) = &*FOLDER
        && !trace.failed
    {
        let _ = trace.write(folder);
        trace.abandon(reason);
    }
}

/// Writes past libtest's capture, and unlike `eprintln!` never panics.
pub(super) fn complain(message: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "eventcov: {message}");
}

fn lock() -> MutexGuard<'static, Trace> {
    TRACE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Trace {
    fn flush(&mut self) {
        if let Some(folder) = &*FOLDER
            && !self.buffer.is_empty()
            && !self.failed
            && let Err(error) = self.write(folder)
        {
            let folder = folder.display();
            self.abandon(format_args!("cannot write a trace in {folder}: {error}"));
        }
        self.buffer.clear();
    }

    /// An empty trace is a damaged one to the command, where a short one could pass for whole.
    /// Truncating works on a full disk.
    fn abandon(&mut self, reason: fmt::Arguments<'_>) {
        self.failed = true;
        complain(reason);
        if let Some((path, _)) = self.file.take() {
            let _ = File::create(path);
        }
    }

    fn write(&mut self, folder: &Path) -> io::Result<()> {
        let (_, file) = match &mut self.file {
            Some(open) => open,
            unopened => {
                self.buffer.splice(..0, FORMAT.header().into_bytes());
                unopened.insert(create(folder)?)
            }
        };
        file.write_all(&self.buffer)
    }
}

/// Process ids are used again, so a number tells their files apart.
fn create(folder: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0_u64;
    loop {
        let path = folder.join(format!("{}-{number}.trace", process::id()));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return created.map(|file| (path, file)),
        }
    }
}
