//! An LCOV tracefile, from which editors mark the lines of untested events.

use std::collections::BTreeMap;
use std::fmt::Write;

use eventcov_model::Report;

use crate::support::terminal;

/// Each line with events is a function named after them, and is hit as often as the rarest. lcov 2
/// refuses a function that is hit on a line that is not, so they cannot each be their own.
pub(crate) fn render(report: &Report) -> String {
    let mut files: BTreeMap<&str, BTreeMap<u32, BTreeMap<&str, u64>>> = BTreeMap::new();
    for event in report.applications.iter().flat_map(|it| &it.events) {
        if let Some(location) = &event.location {
            let lines = files.entry(&location.file).or_default();
            let events = lines.entry(location.line).or_default();
            // Applications that share a library share its events.
            *events.entry(&event.id).or_default() += event.count;
        }
    }
    // The test's name is the only free text that every reader takes, and it must be one word.
    let test = report.stale.as_ref().map_or("", |_| "stale_run");
    let mut text = String::new();
    for (file, lines) in files {
        let lines = Vec::from_iter(lines.into_iter().map(|(line, events)| {
            let names = Vec::from_iter(events.keys().map(|id| function_name(id)));
            (
                line,
                names.join(" | "),
                events.into_values().min().unwrap_or(0),
            )
        }));
        let hit = lines.iter().filter(|(.., count)| *count > 0).count();
        let _ = writeln!(text, "TN:{test}\nSF:{}", terminal::escape(file));
        for (line, name, _) in &lines {
            let _ = writeln!(text, "FN:{line},{name}");
        }
        for (_, name, count) in &lines {
            let _ = writeln!(text, "FNDA:{count},{name}");
        }
        let _ = writeln!(text, "FNF:{}\nFNH:{hit}", lines.len());
        for (line, _, count) in &lines {
            let _ = writeln!(text, "DA:{line},{count}");
        }
        let _ = writeln!(text, "LF:{}\nLH:{hit}\nend_of_record", lines.len());
    }
    text
}

/// The format has no quoting, and readers split at commas.
fn function_name(id: &str) -> String {
    terminal::escape(id).replace(',', r"\u{2c}")
}
