//! eventcov's macros crate.
