//! The table of figures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Count, Fraction, Location};

/// One cell of the table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Figure {
    /// How many are covered by written tests and manual sessions.
    pub covered: u64,
    /// How many are covered once generated tests and random walks count too. Absent if none ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with_generated: Option<u64>,
    /// How many there are.
    pub total: Count,
}

impl Figure {
    /// What written tests and manual sessions cover.
    pub fn written(&self) -> Fraction {
        Fraction::new(self.covered, self.total.clone())
    }

    /// What all tests that passed cover, generated ones included.
    pub fn all(&self) -> Fraction {
        Fraction::new(
            self.with_generated.unwrap_or(self.covered),
            self.total.clone(),
        )
    }
}

/// A row's cell for the sequences of one length.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LengthFigure {
    /// The number of events in each sequence.
    pub n: usize,
    /// Their coverage.
    #[serde(flatten)]
    pub figure: Figure,
}

pub(super) fn at_length(lengths: &[LengthFigure], n: usize) -> Option<&Figure> {
    lengths
        .iter()
        .find(|cell| cell.n == n)
        .map(|cell| &cell.figure)
}

/// The sequences that never leave a component.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ComponentRow {
    /// The component.
    pub name: String,
    /// Where it is declared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Its figures, from length 1.
    pub lengths: Vec<LengthFigure>,
}

impl ComponentRow {
    /// The figure for sequences of `n` events, if the report goes that far.
    pub fn length(&self, n: usize) -> Option<&Figure> {
        at_length(&self.lengths, n)
    }
}

/// The sequences that begin in one component, first cross by entering a dialog, and never return.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct InvocationRow {
    /// The component that they begin in.
    pub from: String,
    /// The dialog that they enter.
    pub to: String,
    /// The events of `from` that open `to`.
    pub invocation: Figure,
    /// The pairs of such an event and a termination that `to` shows at once.
    pub invocation_termination: Figure,
    /// The sequences, from length 2.
    pub lengths: Vec<LengthFigure>,
}

impl InvocationRow {
    /// The figure for sequences of `n` events, if the row has one.
    pub fn length(&self, n: usize) -> Option<&Figure> {
        at_length(&self.lengths, n)
    }
}

/// The pairs of a dialog's termination and an event of the component that it returns to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReturnRow {
    /// The dialog.
    pub from: String,
    /// The component that it returns to.
    pub to: String,
    /// The pairs.
    #[serde(flatten)]
    pub figure: Figure,
}
