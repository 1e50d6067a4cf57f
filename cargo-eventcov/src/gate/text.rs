//! The gates' part of the report for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Changes, Gate, Status, Verdict};
use crate::terminal::escape;

const HEADING: Style = Style::new().bold();
const PASSED: Style = AnsiColor::Green.on_default().bold();
const FAILED: Style = AnsiColor::Red.on_default().bold();
const QUIET: Style = Style::new().dimmed();

/// The most entries of a list that are shown.
const SHOWN: usize = 20;

/// The verdict comes last, where a terminal and a job's log leave the reader.
pub(crate) fn text(verdict: &Verdict) -> String {
    let mut out = String::new();
    for application in &verdict.changes {
        changes(&mut out, application);
    }
    for touched in &verdict.touched {
        let heading = format!("Events of {} that the diff touches", touched.application);
        let _ = writeln!(out, "\n{HEADING}{}{HEADING:#}", escape(&heading));
        match touched.events.as_slice() {
            [] => out.push_str("  none\n"),
            events => list(&mut out, "  ", events),
        }
    }
    for gates in verdict
        .gates
        .chunk_by(|a, b| a.application == b.application)
    {
        let name = escape(&gates[0].application);
        let tests = if verdict.counts_generated {
            ", counting planned tests"
        } else {
            ""
        };
        let _ = writeln!(out, "\n{HEADING}Gates of {name}{tests}{HEADING:#}");
        gates.iter().for_each(|it| gate(&mut out, it));
    }
    let (style, word) = if verdict.passed {
        (PASSED, "PASSED")
    } else {
        (FAILED, "FAILED")
    };
    let _ = writeln!(out, "\n{style}{word}{style:#}: {}", verdict.headline());
    out
}

fn changes(out: &mut String, changes: &Changes) {
    let name = escape(&changes.application);
    let _ = writeln!(
        out,
        "\n{HEADING}Changes in {name} since the baseline{HEADING:#}"
    );
    let lists = changes.lists();
    if lists.is_empty() {
        out.push_str("  none\n");
    }
    for (heading, entries) in lists {
        let _ = writeln!(out, "  {heading} ({})", entries.len());
        list(out, "    ", &entries);
    }
}

fn list(out: &mut String, indent: &str, entries: &[String]) {
    for entry in entries.iter().take(SHOWN) {
        let _ = writeln!(out, "{indent}{}", escape(entry));
    }
    others(out, indent, entries.len());
}

fn others(out: &mut String, indent: &str, count: usize) {
    if count > SHOWN {
        let others = count - SHOWN;
        let _ = writeln!(
            out,
            "{indent}{QUIET}… and {others} more in the JSON report{QUIET:#}"
        );
    }
}

fn gate(out: &mut String, gate: &Gate) {
    let (style, word) = match gate.status {
        Status::Passed => (PASSED, "pass"),
        Status::Failed => (FAILED, "FAIL"),
        Status::Skipped => (QUIET, "skip"),
    };
    let line = format!("{}: {}", gate.title(), gate.summary);
    let _ = writeln!(out, "  {style}{word}{style:#}  {}", escape(&line));
    for failure in gate.failures.iter().take(SHOWN) {
        let place = failure.location.as_ref().map(|place| format!("{place}: "));
        let mut start = place.unwrap_or_default();
        for line in failure.lines() {
            let _ = writeln!(out, "        {}{}", escape(&start), escape(&line));
            start = "  ".to_owned();
        }
    }
    others(out, "        ", gate.failures.len());
}
