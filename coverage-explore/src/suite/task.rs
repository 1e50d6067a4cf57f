//! Runs one generated test.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eventcov_model::EventId;
use eventcov_model::exploration::{Failure, Findings};
use eventcov_protocol::variables;
use libtest_mimic::{Completion, Failed};

use super::findings::conclude;
use super::{Saved, Setup, Share, scripted};
use crate::application::Application;
use crate::driver::{ProcessDriver, Purpose};
use crate::egui::print::print_test;
use crate::search::walk::{Manner, walk};
use crate::search::{Budget, Group, Halt, Replayer, Session, planned};

/// For benchmarks: it takes all guidance from the walks.
const UNIFORM_VARIABLE: &str = "EVENTCOV_EXPLORE_UNIFORM";

#[derive(Clone, Debug)]
pub(super) enum Task {
    Saved(PathBuf),
    /// Without a share, it performs the global events inside dialogs.
    Planned {
        share: Option<Share>,
        time: Duration,
    },
    Random {
        steps: Option<u64>,
        time: Option<Duration>,
    },
    Scripted(Vec<EventId>),
}

impl Task {
    pub(super) fn run(
        &self,
        app: &Arc<Application>,
        setup: Setup,
        name: &str,
    ) -> Result<Completion, Failed> {
        if app.traces.is_none() {
            return Err(
                "this test was not started by `cargo eventcov`, so nothing is recorded".into(),
            );
        }
        let _test = tracing::info_span!("test", message = name).entered();
        let settings = &app.settings;
        let mut findings = Findings {
            version: Findings::FORMAT.version,
            application: app.name.clone(),
            test: name.to_owned(),
            ..Findings::default()
        };
        let seed = name.bytes().fold(settings.seed, |seed, byte| {
            fastrand::Rng::with_seed(seed ^ u64::from(byte)).u64(..)
        });
        let begin = |purpose: fn(String) -> Purpose, length, steps, time: Option<Duration>| {
            let deadline = time.and_then(|time| Instant::now().checked_add(time));
            let (driver, budget) = (ProcessDriver::boxed(app), Budget { steps, deadline });
            let mut session =
                Session::new(app, driver, purpose(name.to_owned()), length, budget, seed);
            session.failures.save = Box::new(|group| save(app, group));
            session
        };
        let (mut session, ended);
        match self {
            Self::Saved(path) => return replay_saved(app, setup, path, findings),
            Self::Scripted(events) => {
                return scripted::run(app, name, events).map(|()| Completion::Completed);
            }
            Self::Planned { share: None, time } => {
                session = begin(Purpose::Planned, 2, None, Some(*time));
                ended = planned::globals::perform(&mut session);
                findings.out_of_time = matches!(ended, Err(Halt::OutOfBudget));
            }
            Self::Planned {
                share: Some(share),
                time,
            } => {
                session = begin(Purpose::Planned, share.length, None, Some(*time));
                let (compared, performed);
                (findings.compared, compared) =
                    planned::interactions::compare(&mut session, name, &share.related(app));
                // Even with no time left, this tells which sequences are forbidden.
                (findings.blocked, performed) =
                    planned::perform(&mut session, share.sequences(app));
                ended = compared.and(performed);
                findings.length = share.length;
                findings.out_of_time = matches!(ended, Err(Halt::OutOfBudget));
            }
            Self::Random { steps, time } => {
                let length = settings.length.max(2) + 1;
                session = begin(Purpose::Random, length, *steps, *time);
                let manner =
                    variables::value(UNIFORM_VARIABLE).map_or(Manner::Guided, |_| Manner::Uniform);
                ended = walk(&mut session, length, manner);
                let checks = settings.rules.harmless_focus.then_some(session.focuses);
                findings
                    .checks
                    .extend(checks.map(|it| ("harmless-focus".to_owned(), it)));
            }
        }
        let mut errors = Vec::from_iter(session.end().err());
        let halt = ended.as_ref().err().map(tracing::field::debug);
        tracing::info!(halt, "ended after {} steps", session.steps);
        if let Err(Halt::Io(error)) = ended {
            errors.push(error);
        }
        (findings.steps, findings.blemishes) = (session.steps, session.blemishes);
        if !settings.rules.undo.is_empty() {
            findings.checks.insert("undo".to_owned(), session.undos);
        }
        for group in session.failures.groups {
            findings.failures.push(with_code(setup, group));
        }
        conclude(app, findings, errors)
    }
}

fn with_code(
    setup: Setup,
    Group {
        failure,
        code,
        check,
        ..
    }: Group,
) -> Failure {
    let code = print_test(setup.items, &failure, &code, check.as_deref());
    Failure { code, ..failure }
}

fn save(app: &Arc<Application>, group: &mut Group) -> io::Result<()> {
    let is_stale = |old: &Saved| {
        let mut replayer = Replayer::new(app, ProcessDriver::boxed(app));
        let replay = replayer.saved(&old.steps)?;
        Ok(replay.fault.is_none())
    };
    let path = Saved::write(&app.failures, group, is_stale).map_err(|error| {
        let folder = app.failures.display();
        io::Error::other(format!("cannot save a failure in {folder}: {error}"))
    })?;
    group.failure.saved = Some(path.display().to_string());
    Ok(())
}

fn replay_saved(
    app: &Arc<Application>,
    setup: Setup,
    path: &Path,
    mut findings: Findings,
) -> Result<Completion, Failed> {
    let (saved, driver) = (Saved::read(path)?, ProcessDriver::boxed(app));
    let replay = Replayer::new(app, ProcessDriver::boxed(app)).saved(&saved.steps)?;
    findings.steps = replay.actions.len() as u64;
    match replay.fault {
        Some(fault) => {
            let (group, _) = Group::confirm(app, &*driver, &fault, replay.actions)?;
            findings.failures.push(Failure {
                saved: Some(path.display().to_string()),
                found_at_step: findings.steps,
                ..with_code(setup, group)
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
    conclude(app, findings, Vec::new())
}
