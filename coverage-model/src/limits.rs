//! The largest inputs that are accepted. Each lies far above real use, and a larger input is
//! refused before much work is done on it.

use crate::Diagnostic;

/// The most events in a model.
pub const EVENTS: usize = 20_000;

/// The most components in a model.
pub const COMPONENTS: usize = 2_000;

/// The most windows in a model.
pub const WINDOWS: usize = 5_000;

/// The most pairs of a dialog and another that can take its place, at once or in the end.
pub const REPLACEMENTS: usize = 100_000;

/// The most pairs of a dialog and a component that it returns to, each of which is a row.
pub const RETURN_ROWS: usize = 50_000;

/// The most invocation-termination pairs.
pub const INVOCATION_TERMINATIONS: usize = 1_000_000;

/// The most gaps in one plan.
pub const PLANNED_GAPS: usize = 2_000_000;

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

/// Refuses a model that has more of something than its limit.
pub(crate) fn check(what: &str, size: usize, limit: usize) -> Result<(), Diagnostic> {
    if size <= limit {
        return Ok(());
    }
    Err(Diagnostic::error(
        format!("the model has {size} {what}, and the limit is {limit}"),
        "split it into several applications",
    ))
}
