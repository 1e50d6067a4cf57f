//! What every layer needs: errors, files, processes, git, the terminal and wording.

pub(crate) mod browser;
mod checksum;
pub(crate) mod diagnostics;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod git;
pub(crate) mod logging;
pub(crate) mod process;
pub(crate) mod terminal;
pub(crate) mod wording;

pub(crate) use self::checksum::checksum;
