//! The tests for sequences that are given in a file.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use eventcov_model::{EventId, SequencesReader};
use libtest_mimic::Failed;

use super::task::Task;
use crate::application::Application;
use crate::driver::{ProcessDriver, Purpose, confinement_note};
use crate::search::{Budget, Halt, Session, scripted};

/// A test for each line of a file in the sequences format.
pub(super) fn read(app: &Application, path: &Path) -> Result<Vec<(String, Task)>, String> {
    let place = path.display();
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {place}: {error}"))?;
    let recordings = SequencesReader::new(app.model(), &place.to_string())
        .read(&text)
        .map_err(|error| format!("{error}\nhelp: {}", error.fix))?;
    let mut counts = rustc_hash::FxHashMap::<String, usize>::default();
    let tasks = recordings.into_iter().map(|recording| {
        let count = counts.entry(recording.test.clone()).or_default();
        *count += 1;
        let name = if *count > 1 {
            format!("{}::{count}", recording.test)
        } else {
            recording.test
        };
        (name, Task::Scripted(recording.events))
    });
    Ok(tasks.collect())
}

pub(super) fn run(app: &Arc<Application>, name: &str, events: &[EventId]) -> Result<(), Failed> {
    let mut session = Session::new(
        app,
        ProcessDriver::boxed(app),
        Purpose::Unrecorded,
        1,
        Budget::default(),
        app.settings.seed,
    );
    let blocked = scripted::perform(&mut session, name, events);
    session.end()?;
    let failed = |message: String| match confinement_note(app, &message) {
        Some(note) => Err(format!("{message}\n{note}").into()),
        None => Err(message.into()),
    };
    if let Some(group) = session.failures.groups.first() {
        let failure = &group.failure;
        let place = failure
            .place
            .as_ref()
            .map_or(String::new(), |place| format!("\n  at {place}"));
        return failed(format!("{}: {}{place}", failure.kind, failure.message));
    }
    match blocked {
        Ok(None) => Ok(()),
        Ok(Some(reason)) => failed(reason),
        Err(Halt::Io(error)) => Err(error.into()),
        Err(halt) => Err(format!("the test stopped early: {halt:?}").into()),
    }
}
