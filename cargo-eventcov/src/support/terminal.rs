//! Messages and progress on standard error, and results on standard output.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish};

pub(crate) use eventcov_model::escape;

use crate::support::error::{Error, Result};

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const NOTE: Style = AnsiColor::Cyan.on_default().bold();
const STATUS: Style = AnsiColor::Green.on_default().bold();

/// When to use colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

impl Color {
    pub(crate) fn apply(self) {
        match self {
            Self::Auto => anstream::ColorChoice::Auto,
            Self::Always => anstream::ColorChoice::Always,
            Self::Never => anstream::ColorChoice::Never,
        }
        .write_global();
    }
}

/// Puts a backslash into whatever a log of GitHub Actions would obey: `::` at the start of a line,
/// and `##[` anywhere. It takes finished text, since wrapping and styles decide what those are.
pub(crate) fn disarm(text: &str) -> String {
    let disarmed = text.split_inclusive('\n').map(|line| {
        let plain = anstream::adapter::strip_str(line).to_string();
        if plain.trim_start().starts_with("::") {
            Cow::Owned(plain.replacen("::", r"\::", 1).replace("##[", r"##\["))
        } else if plain.contains("##[") {
            Cow::Owned(plain.replace("##[", r"##\["))
        } else {
            Cow::Borrowed(line)
        }
    });
    disarmed.collect()
}

/// Writes a result to standard output. Styles are dropped where colour is off.
pub(crate) fn print(text: &str) -> Result<()> {
    write_result(anstream::stdout().lock(), &disarm(text))
}

/// Writes a result in a machine format to standard output, byte for byte.
pub(crate) fn print_raw(text: &str) -> Result<()> {
    write_result(io::stdout().lock(), text)
}

fn write_result(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // A reader such as `head` may leave early; the exit code must still be the verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write", Path::new("standard output"), &error))
        }
        _ => Ok(()),
    }
}

/// Writes styled text that is already safe, such as rendered diagnostics, to standard error.
pub(crate) fn eprint(text: &str) {
    line(format_args!("{}", text.trim_end_matches('\n')));
}

pub(crate) fn error(error: &Error) {
    diagnostic(ERROR, "error", error);
}

/// Shows an error that does not stop the command.
pub(crate) fn warning_at(warning: &Error) {
    diagnostic(WARNING, "warning", warning);
}

pub(crate) fn warning(message: impl Display) {
    labelled(WARNING, "warning", &message.to_string());
}

pub(crate) fn note(message: impl Display) {
    labelled(NOTE, "note", &message.to_string());
}

/// A line in the style of cargo's own, such as `Saved baseline.txt`.
pub(crate) fn status(verb: &str, message: impl Display) {
    line(format_args!(
        "{STATUS}{verb:>12}{STATUS:#} {}",
        escape(&message.to_string())
    ));
}

/// Shows a spinner until it is dropped, if standard error is a terminal.
pub(crate) fn progress(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner()
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

fn diagnostic(style: Style, label: &str, error: &Error) {
    labelled(style, label, &error.cause);
    if let Some(place) = &error.place {
        line(format_args!("  {NOTE}-->{NOTE:#} {}", escape(place)));
    }
    if let Some(help) = &error.help {
        labelled(NOTE, "  help", help);
    }
}

/// Later lines are indented, so that no text can pass for a message of its own.
fn labelled(style: Style, label: &str, text: &str) {
    let lines: Vec<_> = text.lines().map(escape).collect();
    line(format_args!(
        "{style}{label}{style:#}: {}",
        lines.join("\n     | ")
    ));
}

fn line(text: std::fmt::Arguments<'_>) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(anstream::stderr().lock(), "{}", disarm(&text.to_string()));
}
