//! Tells a baseline from other files, so that a new one neither makes a run stale nor replaces a
//! person's work. The gates read the rest of it.

/// The first word of a baseline.
pub(crate) const MAGIC: &str = "eventcov-baseline";
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// Whether the text begins as a baseline does. It may be damaged, or of any version.
pub(crate) fn is_baseline(text: &str) -> bool {
    let first = statements(text).find(|(_, line)| !is_conflict_marker(line));
    first.is_some_and(|(_, line)| line.starts_with(MAGIC))
}

/// The lines that are neither blank nor comments, with their numbers.
pub(crate) fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

pub(crate) fn is_conflict_marker(line: &str) -> bool {
    CONFLICT_MARKERS.iter().any(|start| line.starts_with(start))
}
