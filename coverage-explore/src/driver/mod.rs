//! All that the search may do to an application.

mod confinement;
mod drawing;
#[cfg(test)]
pub(crate) mod fake;
mod look;
mod messages;
mod panics;
mod process;
mod worker;

use std::io;
use std::rc::Rc;
use std::time::Duration;

use eventcov_model::EventId;
use eventcov_model::exploration::{Blemish, FailureKind};
use serde::{Deserialize, Serialize};

pub(crate) use self::confinement::{confinement_note, settle_confinement};
pub(crate) use self::drawing::Figure;
pub(crate) use self::look::{Look, hash_of, without_numbers};
pub(crate) use self::messages::WORKER_VARIABLE;
pub(crate) use self::process::ProcessDriver;
pub(crate) use self::worker::{Start, serve};
use crate::input::{Action, Refusal, SeenControl};

/// Holds one application at a time. An I/O error is the driver's own, and a [`Loss`] the
/// application's, which must then be started again.
pub(crate) trait Driver {
    /// Starts the application afresh.
    fn start(&mut self, purpose: &Purpose) -> io::Result<Outcome>;
    fn perform(&mut self, action: &Action) -> io::Result<Outcome>;
    /// Drops the application, if there is one. Only this lets its recording count.
    fn end(&mut self) -> io::Result<Outcome>;
    /// Keeps other tools from counting what has run so far, such as its lines.
    fn discard(&mut self);
    /// The lines of a test that repeats what was done for [`Purpose::Printing`].
    fn take_code(&mut self) -> Vec<String>;
    /// A driver that shares nothing with this one. A step that outlasts `timeout` is a hang.
    fn another(&self, timeout: Duration) -> Box<dyn Driver>;
}

/// Why the application is started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// For the planned test of this name.
    Planned(String),
    /// The same, and for what the screen says after each step.
    Compared(String),
    /// For the random walk of this name, while it follows the model.
    Random(String),
    /// For a run of a walk that may make any gesture. Nothing is recorded: a double click on a
    /// button that opens a dialog, say, would be held against a model that is right.
    Free,
    /// To see what it does. Nothing is recorded.
    Unrecorded,
    /// Like [`Self::Unrecorded`], and for the code of a test that does the same.
    Printing,
}

pub(crate) type Outcome = Result<Response, Loss>;

/// What came of a request that the application survived.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Response {
    /// The events that were recorded; `None` is one of another application.
    pub(crate) fired: Vec<Option<EventId>>,
    pub(crate) refusal: Option<Refusal>,
    /// The application asked to close its window.
    pub(crate) closed: bool,
    /// A worker sends these apart, and each screen only once.
    #[serde(skip)]
    pub(crate) controls: Rc<[SeenControl]>,
    /// A planned test has none, unless a rule needs it.
    pub(crate) look: Option<Look>,
    /// What each id clash on screen is between.
    pub(crate) clashes: Vec<String>,
    /// Those that this worker has not told of before.
    pub(crate) blemishes: Vec<Blemish>,
}

impl Response {
    /// A copy of what happened, without the screen that it led to.
    pub(crate) fn without_look(&self) -> Self {
        Self {
            fired: self.fired.clone(),
            refusal: self.refusal,
            closed: self.closed,
            ..Self::default()
        }
    }
}

/// Why the application did not survive a request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Loss {
    Failed(Fault),
    /// This event, or else a `skip`, is never to be performed, so its code was not let run.
    Forbidden(Option<EventId>),
}

/// How an application failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub(crate) kind: FailureKind,
    pub(crate) message: String,
    /// Where it panicked, as `file:line:column`.
    pub(crate) place: Option<String>,
    /// The line that called the standard library, if it panicked there while a test was printed.
    pub(crate) caller: Option<String>,
    /// The event that was firing.
    pub(crate) event: Option<EventId>,
    /// The line of a test that notices it, where nothing panics.
    pub(crate) check: Option<String>,
}

impl Fault {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            place: None,
            caller: None,
            event: None,
            check: None,
        }
    }
}
