//! What a report says beside the figures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::is_default;
use crate::{Exclusion, Location};

/// An exclusion, and what it removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ExclusionReport {
    /// The exclusion.
    #[serde(flatten)]
    pub exclusion: Exclusion,
    /// How many of the model's events or pairs it matches.
    pub matched: u64,
    /// The tests that performed one of them after all, up to the report's `test_cap`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub performed_by: Vec<String>,
}

/// The application did something that its model does not allow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Mismatch {
    /// The likely cause.
    pub cause: MismatchCause,
    /// What was seen.
    pub message: String,
    /// The events concerned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<String>,
    /// The annotation to change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<Location>,
    /// How to change it.
    pub fix: String,
    /// How often it was seen.
    pub count: u64,
    /// Tests that show it.
    pub tests: Vec<String>,
}

/// The likely cause of a [`Mismatch`].
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum MismatchCause {
    /// An event followed one that the model does not let it follow.
    UnexpectedPair,
    /// An event was seen in another dialog than it is declared in.
    WrongComponent,
    /// An event was seen in another menu than it is declared in.
    WrongMenu,
    /// An event did not open the dialog that it is declared to open.
    DidNotOpen,
    /// An event did not close the dialog that it is declared to close.
    DidNotClose,
    /// An event was only ever recorded inside others.
    OnlyNested,
    /// A site that was taken for a widget is none.
    NotAWidget,
}

/// A place that looks like an event and carries no annotation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UnannotatedSite {
    /// Where it is.
    pub location: Location,
    /// The function around it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub function: Option<String>,
    /// The name that its event would have.
    pub name: String,
    /// What to write.
    pub fix: String,
}

/// A place that its author declared to be no event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SkippedSite {
    /// The id that its event would have had.
    pub id: String,
    /// The author's reason.
    pub reason: String,
    /// Where it is.
    pub location: Location,
}
