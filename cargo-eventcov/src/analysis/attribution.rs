//! Decides whose each recording is, and whether it earns coverage.

use eventcov_model::Origin;
use eventcov_model::annotations::TraceRecording;

use crate::record::runs::{Harness, Process, TestResult};

/// Whose a recording is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Owner {
    /// The test's name, if the recording is known to be one test's.
    pub(super) test: Option<String>,
    pub(super) binary: String,
    pub(super) origin: Origin,
    pub(super) failed: bool,
}

impl Owner {
    pub(super) fn of(recording: &TraceRecording, process: &Process) -> Self {
        let thread = recording.thread.as_deref();
        let result = thread.and_then(|name| process.tests.get(name));
        let owner = |test: Option<&str>, origin, passed: bool| Self {
            test: test.map(str::to_owned),
            binary: process.binary.id.clone(),
            origin,
            failed: !passed,
        };
        if let Some(named) = &recording.test {
            // One test of the explorer holds many, each with a result of its own. A written one is
            // part of the test around it, which may go on to fail.
            let around_passed = match (named.origin, process.harness, result) {
                (Origin::Generated | Origin::Random, ..) => true,
                (_, _, Some(result)) => *result == TestResult::Passed,
                (_, Harness::Libtest | Harness::Nextest, None) => process.succeeded,
                _ => true,
            };
            return owner(
                Some(&named.name),
                named.origin,
                named.passed && around_passed,
            );
        }
        match (process.harness, result) {
            (_, Some(result)) => owner(thread, Origin::Written, *result == TestResult::Passed),
            (Harness::Person, None) => {
                let session = (thread == Some("main")).then_some("manual session");
                owner(session, Origin::Manual, process.succeeded)
            }
            // If any test of the process failed, this may be that test's thread.
            (_, None) => owner(None, Origin::Written, process.succeeded),
        }
    }
}
