//! Turns an [`Action`] into plain frames of input, aimed by a plain [`Snapshot`] of the screen.
//! Only a [`Gui`] knows the toolkit.

mod action;
mod frames;
mod geometry;
mod performer;
mod screen;
mod snapshot;

pub(crate) use self::action::{Action, Control, Input, Shape, common_keys};
pub(crate) use self::frames::{Button, Event, Frame, Modifiers};
pub(crate) use self::geometry::{Point, Rect};
pub(crate) use self::performer::{Performer, Progress, Refusal, Stop};
pub(crate) use self::screen::{Screen, SeenControl};
pub(crate) use self::snapshot::{Host, Layer, Order, Snapshot, Widget};

/// One running application, inside its toolkit's test harness.
pub(crate) trait Gui {
    /// Runs a frame with this input.
    fn run(&mut self, frame: &Frame) -> FrameOutput;
    /// The lines of a test that give the same input. They leave the last frame to `settling_code`.
    fn code(&self, frames: &[Frame]) -> Vec<String>;
    /// The line that runs so many frames, or without a number, frames until no more are asked for.
    fn settling_code(&self, frames: Option<usize>) -> String;
    fn snapshot(&self) -> Snapshot;
    /// Where a test clicks when it names the widget, unless it cannot name it.
    fn centre_of(&self, widget: u64) -> Option<Point>;
    fn has_key(&self, name: &str) -> bool;
    /// The texts of the labels on screen.
    fn texts(&self, each: &mut dyn FnMut(&str));
    /// The code that asked for another frame, as `file:line`.
    fn repaint_cause(&self) -> Option<String>;
    fn check_invariant(&self) -> Result<(), String>;
}

/// What the application asked for in a frame.
pub(crate) struct FrameOutput {
    pub(crate) repaints: bool,
    pub(crate) closes: bool,
}
