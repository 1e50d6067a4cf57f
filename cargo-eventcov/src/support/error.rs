//! The command's one error type, and its exit codes.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::process::ExitCode;

use eventcov_protocol::version::UnknownVersion;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// How the command ends. The numbers are part of its public interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Passed = 0,
    GateFailed = 1,
    /// Bad usage, settings, model or input.
    BadInput = 2,
    TestsFailed = 3,
    BuildFailed = 4,
    NoAnnotations = 5,
    /// What a shell reports for Ctrl-C.
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why the command cannot go on: a cause, and where known a place and a next step.
#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub(crate) exit: Exit,
    pub(crate) cause: String,
    pub(crate) place: Option<String>,
    pub(crate) help: Option<String>,
}

impl Error {
    pub(crate) fn new(exit: Exit, cause: impl Display) -> Self {
        Self {
            exit,
            cause: cause.to_string(),
            place: None,
            help: None,
        }
    }

    /// Bad usage, settings, model or input.
    pub(crate) fn input(cause: impl Display) -> Self {
        Self::new(Exit::BadInput, cause)
    }

    /// A failure to `verb` ("read", "write") a file or folder.
    pub(crate) fn io(verb: &str, path: &Path, source: &io::Error) -> Self {
        use io::ErrorKind::*;
        Self::input(format!("cannot {verb} {}: {source}", path.display())).help(
            match source.kind() {
                NotFound | IsADirectory | NotADirectory => "check the path",
                PermissionDenied | ReadOnlyFilesystem => {
                    "check its permissions, or choose another place"
                }
                StorageFull | QuotaExceeded | FileTooLarge => "free some disk space and try again",
                _ => "check the path and try again",
            },
        )
    }

    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.place = Some(file.as_ref().display().to_string());
        self
    }

    /// Lines count from 1.
    pub(crate) fn at(mut self, file: impl AsRef<Path>, line: usize) -> Self {
        self.place = Some(format!("{}:{line}", file.as_ref().display()));
        self
    }

    pub(crate) fn help(mut self, next_step: impl Display) -> Self {
        self.help = Some(next_step.to_string());
        self
    }

    /// Suggests the known name that is nearest to `name`, or else lists the known ones.
    pub(crate) fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 12;
        let known: Vec<&str> = known.into_iter().collect();
        match eventcov_model::did_you_mean(name, known.iter().copied()) {
            Some(other) => self.help(format!("did you mean `{other}`?")),
            None if known.is_empty() => self,
            None => {
                let more = if known.len() > LISTED { ", …" } else { "" };
                let names = known[..known.len().min(LISTED)].join("`, `");
                self.help(format!("expected one of `{names}`{more}"))
            }
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Error {}

impl From<eventcov_model::Diagnostic> for Error {
    fn from(diagnostic: eventcov_model::Diagnostic) -> Self {
        Self {
            place: diagnostic.location.map(|location| location.to_string()),
            ..Self::input(diagnostic.message).help(diagnostic.fix)
        }
    }
}

impl From<UnknownVersion> for Error {
    fn from(error: UnknownVersion) -> Self {
        Self::input(error).help(UnknownVersion::HELP)
    }
}
