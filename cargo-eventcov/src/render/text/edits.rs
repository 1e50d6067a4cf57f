//! What `init` and `fix` show: a diff, the reason for each edit, and questions.

use std::io::IsTerminal;
use std::path::Path;

use super::style::{ACCENT, BAD, BOLD, GOOD};
use crate::project::annotate::{Question, Reason};
use crate::project::source::Change;
use crate::support::error::Result;
use crate::support::terminal::{self, escape};

pub(crate) fn reasons(reasons: &[Reason]) -> String {
    let line = |Reason {
                    location,
                    options,
                    why,
                    ..
                }: &Reason| {
        let place = format!("{}:{}", location.file, location.line);
        format!(
            "{}: {BOLD}{}{BOLD:#}: {}\n",
            escape(&place),
            escape(options),
            escape(why)
        )
    };
    reasons.iter().map(line).collect()
}

pub(crate) fn questions(questions: &[Question]) -> String {
    let entry = |Question {
                     location,
                     text,
                     answers,
                 }: &Question| {
        let place = format!("{}:{}", location.file, location.line);
        let answers = answers
            .iter()
            .map(|(answer, line)| format!("  {answer:>3}: {}\n", escape(line)));
        let answers = String::from_iter(answers);
        format!(
            "{ACCENT}question{ACCENT:#}: {}: {BOLD}{}{BOLD:#}\n{answers}",
            escape(&place),
            escape(text)
        )
    };
    questions.iter().map(entry).collect()
}

/// A pipe or a file gets the exact bytes, which `git apply` needs.
pub(crate) fn print_diff(changes: &[Change], root: &Path) -> Result<()> {
    let diff = String::from_iter(changes.iter().map(|change| change.diff(root)));
    let is_forced = anstream::ColorChoice::global() == anstream::ColorChoice::Always;
    if !std::io::stdout().is_terminal() && !is_forced {
        return terminal::print_raw(&diff);
    }
    let paint = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => BOLD,
            [b'+', ..] => GOOD,
            [b'-', ..] => BAD,
            [b'@', ..] => ACCENT,
            _ => anstyle::Style::new(),
        };
        let text = Vec::from_iter(line.split('\t').map(escape)).join("\t");
        format!("{style}{text}{style:#}\n")
    };
    terminal::print(&String::from_iter(diff.lines().map(paint)))
}
