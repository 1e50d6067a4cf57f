//! The tests that `plan` asks of the explorer, each ending in one gap.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What the explorer does instead of exploring.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    /// The gaps, the best first.
    pub gaps: Vec<WantedGap>,
    /// How many of them are enough.
    pub count: usize,
    /// The file for the answer: an [`Attempt`] for each of the first gaps, as JSON.
    pub answer: PathBuf,
}

/// Events to perform in a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WantedGap {
    /// Their ids.
    pub events: Vec<String>,
    /// The first is a `global` event, inside the dialog that the second closes.
    pub is_behind_dialog: bool,
}

/// A test that ends in a gap, or why there is none.
pub type Attempt = Result<Demonstration, String>;

/// Steps that were performed from the start of the application.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Demonstration {
    /// Each gesture.
    pub steps: Vec<PerformedStep>,
    /// What the screen said after the last one, and not before it.
    pub appeared: Vec<String>,
    /// The reverse.
    pub vanished: Vec<String>,
}

/// One gesture, or the start of the application.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PerformedStep {
    /// The ids of the events that it fired.
    pub events: Vec<String>,
    /// The lines of a kittest test that make it.
    pub code: Vec<String>,
}
