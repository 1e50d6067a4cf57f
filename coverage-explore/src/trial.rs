//! Runs one generated test.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eventcov_model::EventId;
use eventcov_model::exploration::{Failure, Findings};
use libtest_mimic::{Completion, Failed};

use crate::failures::{Group, Saved, replay};
use crate::planned::Share;
use crate::protocol::Purpose;
use crate::remote::Remote;
use crate::session::{Budget, Halt, Session};
use crate::subject::Subject;
use crate::verdict::conclude;
use crate::{planned, random, scripted};

#[derive(Clone, Debug)]
pub(crate) enum Task {
    Saved(PathBuf),
    Planned(Share),
    Random {
        steps: Option<u64>,
        time: Option<Duration>,
    },
    Scripted(Vec<EventId>),
}

pub(crate) fn run(subject: &Subject, name: &str, task: &Task) -> Result<Completion, Failed> {
    if subject.traces.is_none() {
        return Err("this test was not started by `cargo eventcov`, so nothing is recorded".into());
    }
    let mut findings = Findings {
        version: Findings::FORMAT.version,
        application: subject.name.clone(),
        test: name.to_owned(),
        ..Findings::default()
    };
    let seed = name.bytes().fold(subject.settings.seed, |seed, byte| {
        fastrand::Rng::with_seed(seed ^ u64::from(byte)).u64(..)
    });
    let after = |time: Duration| Instant::now().checked_add(time);
    let (mut session, ended) = match task {
        Task::Saved(path) => return replay_saved(subject, path, findings),
        Task::Scripted(events) => {
            return scripted::run(subject, name, events).map(|()| Completion::Completed);
        }
        Task::Planned(share) => {
            let budget = Budget {
                steps: None,
                deadline: after(subject.settings.test_time),
            };
            let mut session = Session::new(
                subject,
                Purpose::Planned(name.to_owned()),
                share.length,
                budget,
                seed,
            );
            let ended;
            (findings.blocked, ended) = planned::perform(&mut session, share.sequences(subject));
            (findings.length, findings.out_of_time) =
                (share.length, matches!(ended, Err(Halt::OutOfBudget)));
            (session, ended)
        }
        Task::Random { steps, time } => {
            let budget = Budget {
                steps: *steps,
                deadline: time.and_then(after),
            };
            let length = subject.settings.length.max(2) + 1;
            let mut session = Session::new(
                subject,
                Purpose::Random(name.to_owned()),
                length,
                budget,
                seed,
            );
            let ended = random::walk(&mut session, length);
            (session, ended)
        }
    };
    let mut errors = Vec::from_iter(session.end().err());
    if let Err(Halt::Io(error)) = ended {
        errors.push(error);
    }
    findings.steps = session.steps;
    for mut group in session.failures.groups {
        if group.failure.reproducible {
            let is_stale = |old: &Saved| {
                let mut remote = Remote::new(subject, subject.settings.hang_time);
                Ok(replay(&mut remote, Purpose::Rehearsal, &old.steps)?
                    .fault
                    .is_none())
            };
            match Saved::write(&subject.failures, &group, is_stale) {
                Ok(path) => group.failure.saved = Some(path.display().to_string()),
                Err(error) => errors.push(io::Error::other(format!(
                    "cannot save a failure in {}: {error}",
                    subject.failures.display()
                ))),
            }
        }
        findings.failures.push(group.failure);
    }
    conclude(subject, findings, errors)
}

fn replay_saved(
    subject: &Subject,
    path: &Path,
    mut findings: Findings,
) -> Result<Completion, Failed> {
    let saved = Saved::read(path)?;
    // A saved failure is local to a machine, like a random walk, so it must not enter a baseline.
    let purpose = Purpose::Random(findings.test.clone());
    let replay = replay(
        &mut Remote::new(subject, subject.settings.hang_time),
        purpose,
        &saved.steps,
    )?;
    findings.steps = replay.actions.len() as u64;
    match replay.fault {
        Some(fault) => {
            let (Group { failure, .. }, _) = Group::narrate(subject, &fault, replay.actions)?;
            let saved = Some(path.display().to_string());
            findings.failures.push(Failure {
                saved,
                found_at_step: findings.steps,
                ..failure
            });
        }
        None if replay.actions.len() < saved.steps.len() => {
            return Ok(Completion::ignored_with(format!(
                "its steps are no longer possible: delete {}",
                path.display()
            )));
        }
        None => {}
    }
    conclude(subject, findings, Vec::new())
}
