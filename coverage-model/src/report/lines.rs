//! Line coverage, set beside the events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::is_default;

/// The application's lines that ran, in any test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LineReport {
    /// All the executable lines.
    #[serde(flatten)]
    pub all: LineFigure,
    /// The lines of each component's annotated code, by name.
    pub components: Vec<ComponentLines>,
    /// The lines that belong to no one component.
    pub elsewhere: LineFigure,
    /// The events that no test performed, although all their lines ran.
    pub run_but_not_performed: Vec<String>,
    /// Each test's lines, if they were measured.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tests: Vec<TestLines>,
}

/// How many lines ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LineFigure {
    /// The lines that ran.
    pub covered: u64,
    /// The executable lines.
    pub total: u64,
}

/// The lines of one component.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ComponentLines {
    /// The component.
    pub name: String,
    /// Its lines.
    #[serde(flatten)]
    pub figure: LineFigure,
}

/// The lines of one test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TestLines {
    /// The test's binary and name, with a space between.
    pub test: String,
    /// How many lines it runs.
    pub lines: u64,
    /// How many of those no other test runs.
    pub only: u64,
}
