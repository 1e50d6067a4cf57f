//! What the crates of eventcov say to each other, each thing once.
//!
//! The macros write [declarations](declaration), a test process writes [traces](trace) and
//! [pictures](picture), and the command reads them all. This crate is an internal part of those,
//! and its interface may change in any release.

mod chord;
pub mod declaration;
mod gesture;
pub mod hash;
pub mod json;
mod marker;
pub mod picture;
pub mod trace;
pub mod variables;
pub mod version;

pub use chord::{Chord, Modifiers};
pub use gesture::{Cause, Firing, Gesture};
pub use marker::Marker;

/// Names a site in registries and traces: a hash of its package and its declaration.
pub type SiteKey = u64;
