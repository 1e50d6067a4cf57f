//! What the macros expand to while recording. None of it is public API.

mod accessors;
mod awaiting;
mod egui;
mod gestures;
mod instances;
mod json;
mod memory;
mod menus;
#[cfg(feature = "pictures")]
pub mod pictures;
mod recorder;
mod recording;
mod registry;
mod routine;
mod screens;
mod site;
mod thread;
mod trace;

pub use accessors::Accessors;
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
pub use site::{Firing, Group, Site};
pub use thread::{
    Entered, Mark, Used, closed, condition, enter, label, mark, no_mark, observe, opened, scoped,
    triggered, uses,
};
pub(crate) use thread::{intercept, with_recorder};
