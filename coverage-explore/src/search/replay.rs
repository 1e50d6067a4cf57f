//! Performs a list of actions in a new application, and judges what comes of them.

use std::io;
use std::rc::Rc;

use eventcov_model::EventId;
use eventcov_model::exploration::FailureKind;

use super::failures::identity;
use super::rules::{self, Claim, History};
use crate::application::Application;
use crate::driver::{Driver, Fault, Look, Loss, Purpose};
use crate::input::{Action, Refusal, SeenControl};

#[derive(Default)]
pub(crate) struct Replay {
    /// The actions that were performed: not those whose control was missing, nor any after a failure.
    pub(crate) actions: Vec<Action>,
    /// The screen before each of them.
    pub(super) screens: Vec<Rc<[SeenControl]>>,
    /// At the start, and after each action that the application survived.
    pub(super) looks: Vec<Look>,
    pub(super) events: Vec<EventId>,
    pub(super) history: History,
    pub(crate) fault: Option<Fault>,
}

pub(crate) struct Replayer<'a> {
    app: &'a Application,
    pub(super) driver: Box<dyn Driver>,
    /// The gestures that it has made.
    pub(super) steps: u64,
}

impl<'a> Replayer<'a> {
    pub(crate) fn new(app: &'a Application, driver: Box<dyn Driver>) -> Self {
        Self {
            app,
            driver,
            steps: 0,
        }
    }

    /// Says whether the actions still end in any failure.
    pub(crate) fn saved(&mut self, actions: &[Action]) -> io::Result<Replay> {
        let mut replay = self.perform(&Purpose::Unrecorded, actions, None)?;
        if replay.fault.is_none() {
            let undo = replay.history.doubts().first().map(Claim::against_undo);
            replay.fault = undo.or(rules::focus::judge(self, &replay)?.and_then(Result::err));
        }
        self.confirm_undo(&mut replay)?;
        Ok(replay)
    }

    /// Looks for the failure of this id. One of Undo is no more than a suspicion.
    pub(super) fn seek(
        &mut self,
        purpose: &Purpose,
        actions: &[Action],
        id: &str,
    ) -> io::Result<Replay> {
        let mut replay = self.perform(purpose, actions, Some(id))?;
        if replay.fault.is_none() && id == identity(&Fault::new(FailureKind::Focus, ""), None) {
            replay.fault = rules::focus::judge(self, &replay)?.and_then(Result::err);
        }
        Ok(replay)
    }

    /// Drops a suspicion of Undo that other runs explain.
    pub(super) fn confirm_undo(&mut self, replay: &mut Replay) -> io::Result<()> {
        if replay
            .fault
            .as_ref()
            .is_some_and(|it| it.kind == FailureKind::Undo)
        {
            replay.fault = rules::undo::confirm(self, replay)?;
        }
        Ok(())
    }

    pub(super) fn app(&self) -> &'a Application {
        self.app
    }

    /// What the screen says after the actions, unless one of them cannot be performed.
    pub(super) fn says_after(&mut self, actions: &[Action]) -> io::Result<Option<Vec<String>>> {
        let mut replay = self.perform(&Purpose::Unrecorded, actions, Some(""))?;
        let is_whole = replay.looks.len() > actions.len();
        Ok(replay
            .looks
            .pop()
            .filter(|_| is_whole)
            .map(|look| look.says))
    }

    /// Stops at the failure that is `wanted`, and at any that the application does not survive.
    /// With none wanted, it also gives an id clash that was seen on the way.
    pub(super) fn perform(
        &mut self,
        purpose: &Purpose,
        actions: &[Action],
        wanted: Option<&str>,
    ) -> io::Result<Replay> {
        let (mut replay, mut actions) = (Replay::default(), actions.iter());
        let mut outcome = self.driver.start(purpose)?;
        let mut is_news = true;
        while let Ok(response) = outcome {
            if is_news {
                match replay.actions.last().zip(replay.screens.last()) {
                    Some((action, before)) => {
                        replay.history.note(self.app, action, before, &response)
                    }
                    None => replay.history.begin(&response),
                }
                replay.looks.push(response.look.unwrap_or_default());
            }
            replay.events.extend(response.fired.into_iter().flatten());
            let mut faults = response.clashes.iter().map(|it| rules::clash(it));
            replay.fault = match wanted {
                None => faults.next_back().or(replay.fault),
                Some(id) => (faults
                    .chain(replay.history.doubts().first().map(Claim::against_undo)))
                .find(|fault| identity(fault, None) == id),
            };
            let is_over = response.closed || wanted.is_some() && replay.fault.is_some();
            let Some(action) = actions.next().filter(|_| !is_over) else {
                outcome = self.driver.end()?;
                break;
            };
            self.steps += 1 + u64::from(action.repeats);
            outcome = self.driver.perform(action)?;
            is_news = match &outcome {
                Ok(response) => matches!(response.refusal, None | Some(Refusal::Covered)),
                Err(loss) => matches!(loss, Loss::Failed(_)),
            };
            if is_news {
                replay.actions.push(action.clone());
                replay.screens.push(response.controls);
            }
        }
        if let Err(Loss::Failed(fault)) = outcome {
            replay.events.extend(fault.event);
            replay.fault = Some(fault);
        }
        Ok(replay)
    }
}
