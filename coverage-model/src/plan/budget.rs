//! Keeps planning to some seconds and some hundred megabytes, whatever the model.

use crate::Diagnostic;

// The prices stand for time and memory alike. A unit is about a nanosecond.
const TOTAL: usize = 4_000_000_000;
/// A way from one state to another, which stays in memory to the end.
pub(super) const LINK: usize = 500;
/// A step of a finished test.
pub(super) const PLANNED_STEP: usize = 500;
/// An event that a search for a route passes.
pub(super) const SEARCHED_EVENT: usize = 100;
/// Finding something in a table.
pub(super) const LOOKUP: usize = 30;
/// One look at a link, of the many that balancing takes.
pub(super) const GLANCE: usize = 4;

/// The work that is left. It is counted and not timed, so every machine refuses the same plans.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn new() -> Self {
        Self(TOTAL)
    }

    /// Pays for `count` things, before the work is done.
    pub(super) fn spend(&mut self, count: usize, price: usize) -> Result<(), Diagnostic> {
        let left = self.0.checked_sub(count.saturating_mul(price));
        self.0 = left.ok_or_else(too_much)?;
        Ok(())
    }
}

pub(super) fn too_much() -> Diagnostic {
    Diagnostic::error(
        "planning the tests of this model would take too long",
        "choose a shorter length, or exclude some events",
    )
}
