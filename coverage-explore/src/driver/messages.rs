//! What a test and its worker process say to each other, one line of JSON at a time.

use eventcov_model::EventId;
use serde::{Deserialize, Serialize};

use super::{Loss, Purpose, Response};
use crate::input::{Action, Progress, SeenControl};

/// Makes the test binary a worker. Its value is the folder for the application's files.
pub(crate) const WORKER_VARIABLE: &str = "EVENTCOV_EXPLORE_WORKER";
/// Tells a reply from what the application prints.
pub(super) const REPLY_MARK: &str = "\u{1e}eventcov ";

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    Start(Purpose),
    Perform(Action),
    End,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    Done {
        response: Response,
        /// The worker numbers the distinct screens in the order in which it meets them. It may
        /// forget them, and begin again at 0.
        screen: usize,
        /// The screen's controls, the first time that it is met.
        controls: Option<Vec<SeenControl>>,
    },
    /// The worker exits after this.
    Lost(Loss),
    /// This event is about to run, and it is the request's first or quits. Another reply follows,
    /// unless the process ends.
    Firing(EventId),
    /// Another reply follows.
    Progress(Progress),
}
