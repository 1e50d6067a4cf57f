//! What decides, beside the model, which sequences count.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Location;

/// Which sequences of a model count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criteria {
    /// The number of events in the longest sequences.
    pub length: usize,
    /// Leave menu-open events out of the model and the recordings.
    pub skip_menus: bool,
    /// The events and pairs that do not count.
    pub exclusions: Vec<Exclusion>,
}

impl Default for Criteria {
    fn default() -> Self {
        Self {
            length: 3,
            skip_menus: false,
            exclusions: Vec::new(),
        }
    }
}

/// Removes events or pairs, and every sequence through them, from both sides of every fraction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Exclusion {
    /// What it removes.
    #[serde(flatten)]
    pub target: Excluded,
    /// The author's reason.
    pub reason: String,
    /// Where it is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// What an [`Exclusion`] removes. In a pattern, `*` stands for any text and `?` for one character.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Excluded {
    /// The events whose ids match a pattern.
    Event(String),
    /// The pairs whose first and second ids match two patterns.
    Pair(String, String),
}

impl Excluded {
    pub(crate) fn patterns(&self) -> Vec<&str> {
        match self {
            Self::Event(pattern) => vec![pattern],
            Self::Pair(first, second) => vec![first, second],
        }
    }
}

/// Writes `Main.help.*` or `Main.undo → Main.undo`.
impl fmt::Display for Excluded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(pattern) => f.write_str(pattern),
            Self::Pair(first, second) => write!(f, "{first} → {second}"),
        }
    }
}
