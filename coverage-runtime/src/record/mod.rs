//! What the macros expand to while recording. None of it is public API.

mod accessors;
mod awaiting;
mod built_in;
mod causes;
mod controls;
mod egui;
mod fired;
mod gestures;
mod inputs;
mod instances;
mod memory;
mod menus;
mod pass;
#[cfg(feature = "pictures")]
pub mod pictures;
mod recorder;
mod recording;
mod registry;
mod screens;
mod site;
pub mod snapshot;
mod thread;
mod trace;
mod unowned;
pub mod versions;

pub use accessors::{Accessors, Identity};
pub use awaiting::{async_handler, prepared};
pub use egui::Egui;
pub use eventcov_macros::accessors_once;
pub(crate) use instances::set_marked;
pub use instances::{Handling, handling};
#[cfg(feature = "inventory")]
pub use inventory;
#[cfg(not(feature = "inventory"))]
pub use linkme;
#[cfg(not(feature = "inventory"))]
pub use registry::ENTRIES;
pub use registry::Entry;
pub use site::{Cause, Code, Firing, Group, Meaning, Site};
pub use thread::{
    Drawing, Entered, Mark, Muted, Used, call, closed, condition, enter, function, label, mark,
    no_mark, observe, opened, owns, scoped, triggered, uses,
};
pub(crate) use thread::{intercept, with_recorder};
