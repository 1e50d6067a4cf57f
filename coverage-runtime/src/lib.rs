//! eventcov's runtime crate.
