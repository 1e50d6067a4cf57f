//! eventcov's syntax crate.
