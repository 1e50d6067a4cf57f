//! Ends a generated test: tells its failures, and hands its findings to the command.

use std::fmt::Write as _;
use std::io::{self, Write as _};

use eventcov_model::exploration::{Failure, FailureKind, Findings};
use libtest_mimic::{Completion, Failed};
use tempfile::NamedTempFile;

use crate::application::Application;
use crate::driver::confinement_note;

/// What kittest says when one of its checks fails.
const KITTESTS_CHECKS: [&str; 2] = ["lack accessible name", "No glyph for"];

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
    // What is seen on the screen has no refused write or connection behind it.
    let is_of_the_screen = |kind| {
        matches!(
            kind,
            FailureKind::IdClash | FailureKind::Undo | FailureKind::Focus
        )
    };
    let mut failures = findings
        .failures
        .iter()
        .filter(|it| !is_of_the_screen(it.kind));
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
    let _ = match failure.way().is_empty() {
        true => writeln!(text, "  before any step"),
        false => writeln!(text, "  after {}", failure.way().join(" → ")),
    };
    if !failure.reproducible {
        let _ = writeln!(
            text,
            "  It did not fail again when these steps were repeated."
        );
    }
    let is_resized = failure.steps.iter().any(|step| step.starts_with("resize "));
    let advice = match failure.kind {
        FailureKind::Unsettled => Some("If it is meant to, set `animated = true`"),
        FailureKind::IdClash => Some("To let this pass, set `allow-id-clashes = true`"),
        FailureKind::Undo | FailureKind::Focus => {
            Some("If that text may differ, list it in `volatile`")
        }
        _ if is_resized => Some("If the window cannot be that small, set `min-size`"),
        // The macro knows only the usual spellings, and only among its own items.
        _ if KITTESTS_CHECKS
            .iter()
            .any(|it| failure.message.contains(it))
            && failure.steps.is_empty() =>
        {
            let _ = writeln!(
                text,
                "  To get a warning for this, build the harness inside `main!`."
            );
            None
        }
        _ => None,
    };
    if let Some(advice) = advice {
        let _ = writeln!(text, "  {advice} under [explore] in eventcov.toml.");
    }
    if let Some(path) = &failure.saved {
        let _ = writeln!(text, "  saved as {path}");
    }
    let _ = writeln!(text, "\n{}", failure.code);
}
