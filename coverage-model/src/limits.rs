//! The largest inputs that are accepted. Each lies far above real use, and a larger input is
//! refused before any work is done on it.

/// The most events in a model.
pub const EVENTS: usize = 20_000;

/// The most components in a model.
pub const COMPONENTS: usize = 2_000;

/// The most windows in a model.
pub const WINDOWS: usize = 5_000;

/// The most menus and windows around one event.
pub const NESTING: usize = 100;

/// The most bytes in an id, a name or a pattern.
pub const NAME_BYTES: usize = 1_000;

/// The most exclusions.
pub const EXCLUSIONS: usize = 20_000;

/// The most events in the sequences that are counted.
pub const LENGTH: usize = 32;

/// The most recorded events in one analysis.
pub const RECORDED_EVENTS: usize = 500_000_000;
