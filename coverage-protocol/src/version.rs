//! The one check of a format's version.

use std::fmt::{self, Display, Formatter};

use crate::json::{Json, Object};

/// The versions of egui that the explorer drives: 0.33 is 33.
pub const EXPLORED_EGUI: std::ops::RangeInclusive<u64> = 33..=38;

/// The sentence that refuses any other. `found` is a crate with its version.
pub fn unexplored_egui(found: &str) -> String {
    let (oldest, newest) = EXPLORED_EGUI.into_inner();
    format!("eventcov-explore works with egui 0.{oldest} to 0.{newest}, and not with {found}")
}

/// A format that carries a version. A release reads all versions up to its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// What a message calls one file of it.
    pub name: &'static str,
    /// The version that this release writes.
    pub version: u32,
}

/// A version that this release does not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownVersion {
    format: Format,
    found: u64,
}

impl Format {
    /// The first line of a file that a test process writes, such as `{"trace":2}`.
    pub fn header(self) -> String {
        Object::with(self.name, &self.version).to_json() + "\n"
    }

    /// Refuses a version that this release does not read.
    pub fn check(self, found: impl Into<u64>) -> Result<(), UnknownVersion> {
        let (format, found) = (self, found.into());
        match (1..=self.version.into()).contains(&found) {
            true => Ok(()),
            false => Err(UnknownVersion { format, found }),
        }
    }
}

impl UnknownVersion {
    /// What to do about it, unless the reader is the explorer.
    pub const HELP: &str =
        "if a later release wrote it, upgrade with `cargo install cargo-eventcov`";
}

impl Display for UnknownVersion {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Format { name, version }, found) = (self.format, self.found);
        write!(
            f,
            "this {name} has version {found}, and this release reads "
        )?;
        match version {
            1 => f.write_str("only version 1"),
            _ => write!(f, "versions 1 to {version}"),
        }
    }
}

impl std::error::Error for UnknownVersion {}
