//! All that knows egui and kittest. This crate depends on neither: a macro defines the few lines
//! that touch them in the user's test, against the user's versions.

mod adapter;
mod pass;
pub(crate) mod print;
#[cfg(test)]
mod tests;

pub use self::pass::{Area, DrawnLayer, Node, Pass};
use crate::input::{Event, Point};

/// One running application, inside its harness.
pub trait Gui {
    /// Runs a frame with this input.
    fn run(&mut self, frame: &[Event]) -> FrameOutput;
    /// The last frame. Unless `is_whole`, only what it takes to aim at a widget.
    fn read(&self, is_whole: bool) -> Pass;
    /// How kittest finds the widget, if it can.
    fn query(&self, widget: u64) -> Option<Query>;
    /// The variant of egui's `Key` that people call so.
    fn key(&self, name: &str) -> Option<String>;
    /// The code that asked for another frame, as `file:line`.
    fn repaint_cause(&self) -> Option<String>;
    fn check_invariant(&self) -> Result<(), String>;
    /// The roles of the inputs that kittest would find unnamed, and the characters that no font has.
    fn blemishes(&self) -> (Vec<String>, Vec<char>);
    /// The 38 of egui 0.38.
    fn version(&self) -> u8;
    /// The harness was built with kittest's checks, where the macro could not turn them off.
    fn is_strict(&self) -> bool;
}

/// What the application asked for in a frame.
#[derive(Debug)]
pub struct FrameOutput {
    pub repaints: bool,
    pub closes: bool,
    pub copied: Option<String>,
}

/// A node of AccessKit, among those of its role and label.
#[derive(Debug)]
pub struct Query {
    pub role: &'static str,
    pub label: Option<String>,
    pub nth: usize,
    pub count: usize,
    /// Where kittest clicks it.
    pub centre: Point,
}

/// Which of kittest's checks are to give warnings.
#[derive(Clone, Copy, Debug)]
pub struct Checks {
    pub names: bool,
    pub glyphs: bool,
}
