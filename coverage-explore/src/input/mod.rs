//! Turns an [`Action`] into plain frames of input, aimed by a plain [`Snapshot`] of the screen.

mod action;
mod drag;
mod frames;
mod geometry;
mod performer;
mod samples;
mod screen;
mod snapshot;

pub(crate) use self::action::{Action, Control, Input, Percent};
pub(crate) use self::drag::{Destination, Drag, Edge, Meanwhile, THEN};
pub(crate) use self::frames::Frame;
pub use self::frames::{Button, Event, Modifiers};
pub use self::geometry::Point;
pub(crate) use self::geometry::Rect;
pub(crate) use self::performer::{Options, Performer, Progress, Refusal, Stop};
pub use self::samples::write_samples;
pub(crate) use self::samples::{AWKWARD_TEXTS, SAMPLE_FILES, common_keys};
#[cfg(test)]
pub(crate) use self::screen::Target;
pub(crate) use self::screen::{Screen, SeenControl, Shape};
pub(crate) use self::snapshot::{Landmark, Snapshot, Spot, Text, Widget};
pub use self::snapshot::{Layer, Order};
