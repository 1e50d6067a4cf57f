//! Ends a generated test: tells its failures, and hands its findings to the command.

use std::fmt::Write as _;
use std::io::{self, Write as _};

use eventcov_model::exploration::{Failure, FailureKind, Findings};
use libtest_mimic::{Completion, Failed};
use tempfile::NamedTempFile;

use crate::application::Application;
use crate::driver::confinement_note;

pub(super) fn conclude(
    app: &Application,
    mut findings: Findings,
    mut errors: Vec<io::Error>,
) -> Result<Completion, Failed> {
    let mut message = String::new();
    for failure in &mut findings.failures {
        failure.tests.push(findings.test.clone());
        describe(failure, &mut message);
    }
    let mut failures = findings.failures.iter();
    if let Some(note) = failures.find_map(|it| confinement_note(app, &it.message)) {
        let _ = writeln!(message, "{note}");
    }
    errors.extend(hand_in(app, &findings).err());
    for error in errors {
        let _ = writeln!(message, "error: the explorer cannot go on: {error}");
    }
    if message.is_empty() {
        Ok(Completion::Completed)
    } else {
        Err(message.into())
    }
}

fn hand_in(app: &Application, findings: &Findings) -> io::Result<()> {
    let Some(traces) = &app.traces else {
        return Ok(());
    };
    // The command sees the file whole or not at all.
    let mut file = NamedTempFile::with_prefix_in("findings-", traces)?;
    file.write_all(&serde_json::to_vec(findings)?)?;
    let path = file.path().with_extension(Findings::EXTENSION);
    file.persist(path)?;
    Ok(())
}

fn describe(failure: &Failure, text: &mut String) {
    let _ = writeln!(text, "{}: {}", failure.kind, failure.message);
    if let Some(place) = &failure.place {
        let _ = writeln!(text, "  at {place}");
    }
    let _ = match failure.events.is_empty() {
        true => writeln!(text, "  before any event"),
        false => writeln!(text, "  after {}", failure.events.join(" → ")),
    };
    if !failure.reproducible {
        let _ = writeln!(
            text,
            "  It did not fail again when these steps were repeated."
        );
    }
    if failure.kind == FailureKind::Unsettled {
        let _ = writeln!(
            text,
            "  If it is meant to, set `animated = true` under [explore] in eventcov.toml."
        );
    }
    if let Some(path) = &failure.saved {
        let _ = writeln!(text, "  saved as {path}");
    }
    let _ = writeln!(text, "\n{}", failure.code);
}
