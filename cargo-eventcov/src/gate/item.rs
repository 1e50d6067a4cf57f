//! The things that a baseline keeps covered.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// An event, pair, invocation or termination, by the ids of its events.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) struct Item {
    /// The criterion that asks for it.
    pub(crate) kind: ItemKind,
    /// One event, or two for a pair or a termination.
    pub(crate) events: Vec<String>,
}

/// The criterion that asks for an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ItemKind {
    /// An event.
    Event,
    /// An event that opens a dialog.
    Invocation,
    /// An event that opens a dialog, then one that closes it.
    #[serde(rename = "invocation-termination")]
    Termination,
    /// Two events in a row.
    #[serde(rename = "interaction")]
    Pair,
}

impl ItemKind {
    pub(super) const ALL: [Self; 4] =
        [Self::Event, Self::Invocation, Self::Termination, Self::Pair];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Invocation => "invocation",
            Self::Termination => "termination",
            Self::Pair => "pair",
        }
    }

    /// How many events an item of this kind has.
    pub(super) fn length(self) -> usize {
        match self {
            Self::Event | Self::Invocation => 1,
            Self::Termination | Self::Pair => 2,
        }
    }
}

/// Writes `pair Main.cut → Main.paste`.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.name(), self.events.join(" → "))
    }
}
