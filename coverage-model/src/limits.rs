//! The largest inputs that are accepted. Each lies far above real use, and a larger input is
//! refused before any work is done on it.

/// The most events in a model.
pub const EVENTS: usize = 20_000;

/// The most components in a model.
pub const COMPONENTS: usize = 2_000;

/// The most windows in a model.
pub const WINDOWS: usize = 5_000;

/// The most pairs in a graph that is given edge by edge.
pub const GRAPH_PAIRS: usize = 5_000_000;

/// The most bytes in a model's JSON.
pub const MODEL_JSON_BYTES: usize = 64 << 20;

/// The most menus and windows around one event.
pub const NESTING: usize = 100;

/// The most bytes in an id, a name or a pattern.
pub const NAME_BYTES: usize = 1_000;

/// The most exclusions.
pub const EXCLUSIONS: usize = 20_000;

/// The most events in the sequences that are counted.
pub const LENGTH: usize = 32;

/// The most recorded events in one analysis.
pub const RECORDED_EVENTS: usize = 200_000_000;
