//! Writes a report in each format.

pub(crate) mod diagnostics;
pub(crate) mod text;
