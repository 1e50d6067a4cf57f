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
    /// An event was drawn in another dialog than declared, or fired behind one.
    WrongComponent,
    /// An event was drawn in another menu than declared, or fired without its own.
    WrongMenu,
    /// An event with `opens` did not open its dialog.
    DidNotOpen,
    /// An event with `closes_dialog` did not close it.
    DidNotClose,
    /// An event followed one that the model does not let it follow.
    UnexpectedPair,
    /// An event only ever ran inside others.
    OnlyInside,
    /// What looks like a widget's event is a method of another type.
    NotAWidget,
    /// A site with `each` fired under a label that it does not list.
    UnlistedLabel,
    /// An event of a part fired outside any scope that uses the part.
    UnplacedPart,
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
    /// How it was found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: UnannotatedKind,
}

/// How an [`UnannotatedSite`] was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnannotatedKind {
    /// The source draws a widget, or asks for a click or a key.
    #[default]
    Direct,
    /// The source takes input in another way, such as a guard clause, the wheel or the pointer.
    Indirect,
    /// It is annotated, but a `cfg` removes it from this build.
    NotBuilt,
    /// A loop draws a label that its `each` lacks.
    UnlistedLabel,
    /// egui showed a control that no event owns.
    Control,
}

/// One event that stands for several buttons, so that a test of any of them covers all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MergedSite {
    /// Where it is.
    pub location: Location,
    /// The function around it.
    pub function: String,
    /// The last part of its id.
    pub name: String,
    /// The choices of its loop, or the calls of its closure or helper; 0 if the source does not say.
    pub buttons: usize,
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

/// A place that is marked `forwards`: no event itself, since it hands on to one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ForwardingSite {
    /// Where it is.
    pub location: Location,
    /// The function around it.
    pub function: String,
    /// Its component and the menus around it, as an id begins.
    pub name: String,
    /// A written test that passed has used it, and an event came of that.
    pub led_to_event: bool,
}
