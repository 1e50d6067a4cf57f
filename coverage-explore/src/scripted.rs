//! Performs sequences that are given in a file, exactly as they stand.

use std::fs;
use std::path::Path;

use eventcov_model::{EventId, SequencesReader};
use libtest_mimic::Failed;

use crate::confinement;
use crate::protocol::Purpose;
use crate::session::{Budget, Halt, Session, Step};
use crate::subject::Subject;
use crate::trial::Task;

/// A test for each line of a file in the sequences format.
pub(crate) fn read(subject: &Subject, path: &Path) -> Result<Vec<(String, Task)>, String> {
    let place = path.display();
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {place}: {error}"))?;
    let recordings = SequencesReader::new(subject.model(), &place.to_string())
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

pub(crate) fn run(subject: &Subject, name: &str, events: &[EventId]) -> Result<(), Failed> {
    let mut session = Session::new(
        subject,
        Purpose::Rehearsal,
        1,
        Budget::default(),
        subject.settings.seed,
    );
    session.failures.keeps_whole = true;
    let blocked = rehearse_and_perform(&mut session, name, events);
    session.end()?;
    let failed = |message: String| match confinement::note(subject, &message) {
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

fn rehearse_and_perform(
    session: &mut Session<'_>,
    name: &str,
    events: &[EventId],
) -> Result<Option<String>, Halt> {
    let subject = session.subject;
    if let Some(&event) = events.iter().find(|&&event| subject.is_forbidden(event)) {
        return Ok(Some(format!(
            "{} is never to be performed",
            subject.id(event)
        )));
    }
    // Looking for a handler's control performs other events, which are no part of the test.
    let is_known =
        |&event: &EventId| subject.is_widget(event) || subject.entry(event).shortcut.is_some();
    let mut is_rehearsed = events.iter().all(is_known);
    loop {
        if is_rehearsed {
            session.end_rehearsal()?;
            session.purpose = Purpose::Planned(name.to_owned());
        }
        session.restart()?;
        let mut is_exact = true;
        for (index, &event) in events.iter().enumerate() {
            let obstacle = match session
                .run
                .is_live
                .then(|| session.step(event))
                .transpose()?
            {
                Some(Step::Fired) if session.run.events == events[..=index] => continue,
                Some(Step::Probed) if !is_rehearsed => {
                    is_exact = false;
                    break;
                }
                Some(Step::Blocked(obstacle)) => obstacle.describe(subject),
                Some(_) => format!("another event fired with {}", subject.id(event)),
                None => "the application has quit".to_owned(),
            };
            session.abandon();
            return Ok(Some(format!(
                "step {} cannot be performed: {obstacle}",
                index + 1
            )));
        }
        if is_rehearsed {
            return Ok(None);
        }
        is_rehearsed = is_exact;
    }
}
