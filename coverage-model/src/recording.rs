//! What tests did.

use std::time::Duration;

pub use eventcov_protocol::trace::Origin;

use crate::EventId;

/// The events that one test performed in a row. A test may have several recordings, and they are
/// never joined.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recording {
    /// The test's name.
    pub test: String,
    /// The events, in order.
    pub events: Vec<EventId>,
    /// Who chose them.
    pub origin: Origin,
    /// The test failed, so it earns no coverage.
    pub failed: bool,
    /// How long it took.
    pub duration: Option<Duration>,
    /// The order of the events is unknown, so they count at length 1 only.
    pub unordered: bool,
}

impl Recording {
    /// A recording of a written test that passed.
    pub fn new(test: impl Into<String>, events: Vec<EventId>) -> Self {
        Self {
            test: test.into(),
            events,
            ..Self::default()
        }
    }
}

/// Which recordings a question about coverage counts. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origins(u8);

impl Origins {
    /// No recording.
    pub const NONE: Self = Self(0);
    /// Written tests that passed, and manual sessions: a report's `covered`.
    pub const WRITTEN: Self = Self(1);
    /// Planned tests that passed.
    pub const GENERATED: Self = Self(2);
    /// Random walks that passed.
    pub const RANDOM: Self = Self(4);
    /// Tests of any origin that failed.
    pub const FAILED: Self = Self(8);
    /// Everything that passed: a report's `with_generated`.
    pub const PASSED: Self = Self(7);
    /// Every recording.
    pub const ALL: Self = Self(15);

    /// The one group that a recording belongs to.
    pub fn of(recording: &Recording) -> Self {
        match recording.origin {
            _ if recording.failed => Self::FAILED,
            Origin::Written | Origin::Manual => Self::WRITTEN,
            Origin::Generated => Self::GENERATED,
            Origin::Random => Self::RANDOM,
        }
    }

    /// Whether the two have a group in common.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Origins {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Origins {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
