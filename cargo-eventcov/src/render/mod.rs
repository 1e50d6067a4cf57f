//! Writes a report in each format.

pub(crate) mod text;
