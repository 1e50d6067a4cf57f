//! Performs a given sequence exactly as it stands.

use eventcov_model::EventId;

use super::session::Step;
use super::{Halt, Session};
use crate::driver::Purpose;

/// Records it as the test `name`, or says why it cannot be performed.
pub(crate) fn perform(
    session: &mut Session<'_>,
    name: &str,
    events: &[EventId],
) -> Result<Option<String>, Halt> {
    let app = session.app;
    session.failures.keeps_whole = true;
    if let Some(&event) = events.iter().find(|&&event| app.is_forbidden(event)) {
        return Ok(Some(format!("{} is never to be performed", app.id(event))));
    }
    // Looking for a handler's control performs other events, which are no part of the test.
    let is_known = |&event: &EventId| app.is_widget(event) || app.entry(event).shortcut.is_some();
    let mut are_controls_known = events.iter().all(is_known);
    loop {
        if are_controls_known {
            session.end_unrecorded()?;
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
                Some(Step::Guessed) if !are_controls_known => {
                    is_exact = false;
                    break;
                }
                Some(Step::Blocked(obstacle)) => obstacle.describe(app),
                Some(_) => format!("another event fired with {}", app.id(event)),
                None => "the application has quit".to_owned(),
            };
            session.abandon();
            return Ok(Some(format!(
                "step {} cannot be performed: {obstacle}",
                index + 1
            )));
        }
        if are_controls_known {
            return Ok(None);
        }
        are_controls_known = is_exact;
    }
}
