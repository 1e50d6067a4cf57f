//! The environment variables through which the command talks to the programs that it starts.

use std::ffi::OsString;

/// The file to which a program writes its registry, instead of running.
pub const REGISTRY: &str = "EVENTCOV_REGISTRY";
/// The folder in which a process writes its trace.
pub const TRACES: &str = "EVENTCOV_TRACES";
/// The folder in which a process stores pictures.
pub const PICTURES: &str = "EVENTCOV_PICTURES";
/// The file that tells the explorer what to explore.
pub const MODEL: &str = "EVENTCOV_MODEL";
/// The sequences that the explorer performs instead of its own.
pub const REPLAY: &str = "EVENTCOV_REPLAY";
/// What the command and the explorer log.
pub const LOG: &str = "EVENTCOV_LOG";

/// The value of a variable. One that is empty counts as unset.
pub fn value(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
