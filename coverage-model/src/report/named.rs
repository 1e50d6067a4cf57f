//! What is covered and missed, by name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::is_default;
use crate::{Kind, Location};

/// How many tests were recorded, of each origin. A test that performed no event may have no recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TestCounts {
    /// Written tests that passed.
    pub written: usize,
    /// Planned tests that passed.
    pub generated: usize,
    /// Random walks that passed.
    pub random: usize,
    /// Manual sessions.
    pub manual: usize,
    /// Tests of any origin that failed.
    pub failed: usize,
}

/// An event, and what performed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EventReport {
    /// Its id.
    pub id: String,
    /// Its component.
    pub component: String,
    /// Its kind.
    pub kind: Kind,
    /// Its widget's label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// Its main place in the source.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<Location>,
    /// How often written tests performed it. It is missed if this is 0.
    pub count: u64,
    /// How often generated tests and random walks performed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generated_count: u64,
    /// The written tests that performed it, by name, up to the report's `test_cap`.
    pub tests: Vec<String>,
    /// How many more did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_tests: usize,
}

/// A sequence that written tests cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CoveredSequence {
    /// Its events.
    pub events: Vec<String>,
    /// The written tests that cover it, by name, up to the report's `test_cap`.
    pub tests: Vec<String>,
    /// How many more do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_tests: usize,
}

/// A sequence that no written test covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MissedSequence {
    /// Its events. The report's `events` has their places.
    pub events: Vec<String>,
    /// A generated test or a random walk covers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generated: bool,
}

/// Something that no written test covers, and that is worth a test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    /// The criterion that asks for it.
    pub kind: GapKind,
    /// What has to be performed in a row.
    pub events: Vec<String>,
    /// Why it is worth a test.
    #[serde(default)]
    pub reason: String,
    /// The place of the first of those events.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<Location>,
    /// A short test that performs it, from the start of the application, with the steps that
    /// enable it. Absent if none can, as far as is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Option<Vec<String>>,
    /// A generated test or a random walk covers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generated: bool,
}

/// The criterion behind a [`Gap`], the most urgent first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum GapKind {
    /// A dialog was never opened by this event.
    Invocation,
    /// An event was never performed.
    Event,
    /// A dialog was never closed this way right after it opened.
    InvocationTermination,
    /// Two events were never performed in a row.
    Interaction,
    /// A longer sequence was never performed.
    Sequence,
    /// A `global` event never came right before this way to close a dialog. No criterion asks for it.
    BehindDialog,
}

/// What the tests that failed would have added to all those that passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FailedTests {
    /// Their names.
    pub tests: Vec<String>,
    /// How many sequences only they performed, at each length from 1.
    pub would_add: Vec<u64>,
    /// Those sequences, shortest first.
    pub sequences: Vec<Vec<String>>,
}
