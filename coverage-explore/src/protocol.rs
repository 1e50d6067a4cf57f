//! What a test and its worker process say to each other, one line of JSON at a time.

use eventcov_model::annotations::Gesture;
use eventcov_model::exploration::FailureKind;
use serde::{Deserialize, Serialize};

use crate::action::{Action, Control, Shape};

/// Makes the test binary a worker. Its value is the folder for the application's files.
pub(crate) const WORKER_VARIABLE: &str = "EVENTCOV_EXPLORE_WORKER";
/// Tells a reply from what the application prints.
pub(crate) const REPLY_MARK: &str = "\u{1e}eventcov ";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Start(Purpose),
    Perform(Action),
    /// Drops the application, and lets its recording count.
    End,
}

/// Why the application is started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// For the planned test of this name.
    Planned(String),
    /// For the random walk of this name.
    Random(String),
    /// To see whether it fails. Nothing is recorded.
    Rehearsal,
    /// Like a rehearsal, and to hear the code of a test that does the same.
    Narration,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    Done(Outcome),
    Failed(Fault),
    /// This event, or else a `skip`, is never to be performed, so the worker exits before its code
    /// runs.
    Vetoed(Option<usize>),
    /// This event is about to run, and it quits or is narrated. Another reply follows, unless the
    /// process ends.
    Firing(usize),
    /// Frames are still being drawn, so this is no hang. Another reply follows.
    Drawing,
    /// A line of the narration. Another reply follows.
    Code(String),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// The events that were recorded, by index; `None` for one of another application.
    pub(crate) fired: Vec<Option<usize>>,
    pub(crate) refusal: Option<Refusal>,
    /// The application asked to close its window.
    pub(crate) closed: bool,
    /// The worker numbers the distinct screens in the order in which it meets them.
    pub(crate) screen: usize,
    /// The screen's controls, the first time that it is met.
    pub(crate) controls: Option<Vec<Sighting>>,
    /// In a random walk, a hash of the words on screen.
    pub(crate) words: u64,
}

/// Why a user could not make a gesture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    Absent,
    Disabled,
    Covered,
}

/// A control that is on screen, and behind no dialog.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub(crate) control: Control,
    /// The index of the event that it is annotated with.
    pub(crate) event: Option<usize>,
    /// The gesture that the annotation reads.
    pub(crate) on: Option<Gesture>,
    pub(crate) shape: Shape,
    pub(crate) layer: u64,
    pub(crate) enabled: bool,
}

/// How an application failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub(crate) kind: FailureKind,
    pub(crate) message: String,
    /// Where it panicked, as `file:line:column`.
    pub(crate) place: Option<String>,
}

impl Fault {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            place: None,
        }
    }
}
