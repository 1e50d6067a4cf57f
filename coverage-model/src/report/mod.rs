//! The one value that every renderer reads, and the JSON report.

mod build;
mod exclusions;
mod findings;
mod lines;
mod named;
mod rows;
mod table;
mod unexpected;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::build::ReportOptions;
pub use self::findings::{
    ExclusionReport, ForwardingSite, MergedSite, Mismatch, MismatchCause, SkippedSite,
    UnannotatedKind, UnannotatedSite,
};
pub use self::lines::{ComponentLines, LineFigure, LineReport, TestLines};
pub use self::named::{
    CoveredSequence, EventReport, FailedTests, Gap, GapKind, MissedSequence, TestCounts,
};
pub use self::rows::{ComponentRow, Figure, InvocationRow, LengthFigure, ReturnRow};
use crate::Diagnostic;
use crate::exploration::Exploration;

/// The coverage of one or more applications.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of the format.
    pub version: u32,
    /// Each application's coverage.
    pub applications: Vec<ApplicationReport>,
    /// Why the run is not of the code that is now in the workspace. Each application's `warnings`
    /// then begin with the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stale: Option<Diagnostic>,
}

impl Report {
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 1;

    /// The report on these applications.
    pub fn new(applications: Vec<ApplicationReport>) -> Self {
        Self {
            version: Self::VERSION,
            applications,
            stale: None,
        }
    }
}

/// The coverage of one application.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ApplicationReport {
    /// The application's name.
    pub name: String,
    /// The component that it starts in.
    pub root: String,
    /// Menu-open events were left out of the model and the recordings.
    pub skip_menus: bool,
    /// How many tests were recorded.
    pub tests: TestCounts,
    /// The application row, from length 1: events, event interactions, and longer sequences.
    pub lengths: Vec<LengthFigure>,
    /// The sum of the invocation rows' `invocation`.
    pub invocation: Figure,
    /// The sum of the invocation rows' `invocation_termination`.
    pub invocation_termination: Figure,
    /// A row per component, by name.
    pub components: Vec<ComponentRow>,
    /// A row per component and dialog that it opens, by name.
    pub invocations: Vec<InvocationRow>,
    /// A row per dialog and component that it returns to, by name.
    pub returns: Vec<ReturnRow>,
    /// Every event that counts, in the model's order.
    pub events: Vec<EventReport>,
    /// The most sequences that a list in this report names at each length. The rows count them all.
    pub cap: usize,
    /// The most tests that are named for one event or sequence.
    pub test_cap: usize,
    /// Sequences of length 2 and more that written tests cover, shortest first.
    pub covered: Vec<CoveredSequence>,
    /// Sequences of length 2 and more that no written test covers, shortest first.
    pub missed: Vec<MissedSequence>,
    /// The gaps most worth a test, best first.
    pub gaps: Vec<Gap>,
    /// The missed pairs whose events share state, best first, up to `cap`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Gap>,
    /// What failed tests would have added, if any failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed: Option<FailedTests>,
    /// The lines that the same tests ran, if they were measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<LineReport>,
    /// What the explorer could not perform and what failed, if it ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exploration: Option<Exploration>,
    /// What each exclusion removed.
    pub exclusions: Vec<ExclusionReport>,
    /// Where the application did what its model does not allow.
    pub mismatches: Vec<Mismatch>,
    /// The source was searched for such places as `unannotated` lists.
    #[serde(default)]
    pub audited: bool,
    /// Places that look like events and carry no annotation.
    pub unannotated: Vec<UnannotatedSite>,
    /// Events that stand for several buttons, whether or not their author says that they are one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub merged: Vec<MergedSite>,
    /// Places that their author declared to be no events.
    pub skipped: Vec<SkippedSite>,
    /// Places that their author declared to hand on to an event.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forwards: Vec<ForwardingSite>,
    /// Warnings about the model and the exclusions.
    pub warnings: Vec<Diagnostic>,
    /// Anything else that a reader of the figures should know.
    pub notes: Vec<String>,
}

impl ApplicationReport {
    /// The application row's figure for sequences of `n` events, if the report goes that far.
    pub fn length(&self, n: usize) -> Option<&Figure> {
        rows::at_length(&self.lengths, n)
    }
}
