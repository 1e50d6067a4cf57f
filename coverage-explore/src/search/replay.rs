//! Performs a list of actions in a new application.

use std::io;
use std::rc::Rc;

use eventcov_model::EventId;

use crate::driver::{Driver, Fault, Loss, Purpose};
use crate::input::{Action, Refusal, SeenControl};

#[derive(Default)]
pub(crate) struct Replay {
    /// The actions that were performed: not those whose control was missing, nor any after a failure.
    pub(crate) actions: Vec<Action>,
    /// The screen before each of them.
    pub(super) screens: Vec<Rc<[SeenControl]>>,
    pub(super) events: Vec<EventId>,
    pub(crate) fault: Option<Fault>,
}

pub(crate) fn replay(
    driver: &mut dyn Driver,
    purpose: &Purpose,
    actions: &[Action],
) -> io::Result<Replay> {
    let (mut replay, mut actions) = (Replay::default(), actions.iter());
    let mut outcome = driver.start(purpose)?;
    while let Ok(before) = outcome {
        replay.events.extend(before.fired.into_iter().flatten());
        let Some(action) = actions.next().filter(|_| !before.closed) else {
            outcome = driver.end()?;
            break;
        };
        outcome = driver.perform(action)?;
        let was_performed = match &outcome {
            Ok(response) => matches!(response.refusal, None | Some(Refusal::Covered)),
            Err(loss) => matches!(loss, Loss::Failed(_)),
        };
        if was_performed {
            replay.actions.push(action.clone());
            replay.screens.push(before.controls);
        }
    }
    if let Err(Loss::Failed(fault)) = outcome {
        replay.events.extend(fault.event);
        replay.fault = Some(fault);
    }
    Ok(replay)
}
