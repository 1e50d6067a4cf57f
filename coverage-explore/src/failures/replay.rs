//! Makes a list of gestures in a new application.

use std::io;
use std::rc::Rc;

use eventcov_model::EventId;

use crate::action::Action;
use crate::protocol::{Fault, Purpose, Refusal, Request, Sighting};
use crate::remote::{Loss, Remote};

#[derive(Default)]
pub(crate) struct Replay {
    /// The actions that were made: not those whose control was missing, nor any after a failure.
    pub(crate) actions: Vec<Action>,
    /// The screen before each of them.
    pub(crate) screens: Vec<Rc<[Sighting]>>,
    pub(crate) events: Vec<EventId>,
    pub(crate) fault: Option<Fault>,
    /// In a narration, the event that the failing action fired.
    pub(crate) last_event: Option<EventId>,
}

pub(crate) fn replay(
    remote: &mut Remote<'_>,
    purpose: Purpose,
    actions: &[Action],
) -> io::Result<Replay> {
    let mut replay = Replay::default();
    let mut screen = Rc::default();
    let performs = actions.iter().cloned().map(Request::Perform);
    let mut is_closed = false;
    for request in [Request::Start(purpose)]
        .into_iter()
        .chain(performs)
        .chain([Request::End])
    {
        if is_closed && !(matches!(request, Request::End) && remote.is_alive()) {
            continue;
        }
        let answer = remote.ask(&request)?;
        let refusal = answer.as_ref().ok().and_then(|response| response.refusal);
        if let (Request::Perform(action), None | Some(Refusal::Covered)) = (request, refusal) {
            replay.actions.push(action);
            replay.screens.push(Rc::clone(&screen));
        }
        match answer {
            Ok(response) => {
                replay.events.extend(response.fired.into_iter().flatten());
                (screen, is_closed) = (response.controls, response.closed);
            }
            Err(Loss::Failed(fault)) => {
                (replay.fault, replay.last_event) = (Some(fault), remote.firing);
                replay.events.extend(remote.firing);
                break;
            }
            Err(Loss::Vetoed(_)) => {
                replay.actions.pop();
                break;
            }
        }
    }
    Ok(replay)
}
