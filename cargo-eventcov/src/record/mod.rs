//! Makes test processes record, and stores what they leave as a run.

mod bypassed;
mod environment;
mod explorer_hints;
pub(crate) mod explorer_input;
pub(crate) mod instances;
pub(crate) mod lines;
pub(crate) mod runner;
pub(crate) mod runs;

pub(crate) use self::bypassed::Bypassed;
pub(crate) use self::environment::{Environment, PICTURES_FOLDER, Pointers};
