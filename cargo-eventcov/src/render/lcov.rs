//! An LCOV tracefile, from which editors mark the lines of untested events.

use std::collections::BTreeMap;
use std::fmt::Write;

use eventcov_model::Report;

use crate::terminal;

/// Each event is a function, and a line is hit as often as the rarest event on it.
pub(crate) fn render(report: &Report) -> String {
    let mut files: BTreeMap<&str, BTreeMap<&str, (u32, u64)>> = BTreeMap::new();
    for event in report.applications.iter().flat_map(|it| &it.events) {
        if let Some(location) = &event.location {
            let events = files.entry(&location.file).or_default();
            // Applications that share a library share its events.
            let (_, count) = events.entry(&event.id).or_insert((location.line, 0));
            *count += event.count;
        }
    }
    let mut text = String::new();
    for (file, events) in files {
        let mut events: Vec<_> = (events.into_iter())
            .map(|(id, (line, count))| (line, function_name(id), count))
            .collect();
        events.sort_unstable();
        let mut lines: BTreeMap<u32, u64> = BTreeMap::new();
        let _ = writeln!(text, "TN:\nSF:{}", terminal::escape(file));
        for (line, name, count) in &events {
            let _ = writeln!(text, "FN:{line},{name}");
            let rarest = lines.entry(*line).or_insert(*count);
            *rarest = (*rarest).min(*count);
        }
        for (_, name, count) in &events {
            let _ = writeln!(text, "FNDA:{count},{name}");
        }
        let hit = events.iter().filter(|(_, _, count)| *count > 0).count();
        let _ = writeln!(text, "FNF:{}\nFNH:{hit}", events.len());
        for (line, count) in &lines {
            let _ = writeln!(text, "DA:{line},{count}");
        }
        let hit = lines.values().filter(|count| **count > 0).count();
        let _ = writeln!(text, "LF:{}\nLH:{hit}\nend_of_record", lines.len());
    }
    text
}

/// The format has no quoting, and readers split at commas.
fn function_name(id: &str) -> String {
    terminal::escape(id).replace(',', r"\u{2c}")
}
