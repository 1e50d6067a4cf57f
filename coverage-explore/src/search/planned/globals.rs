//! Performs each `global` event inside each dialog, followed by each way to close the dialog.
//!
//! The criteria require none of these, but a dialog often acts on what was current when it opened.

use eventcov_model::EventId;

use crate::application::Application;
use crate::search::session::Interjection;
use crate::search::{Halt, Session};

fn globals(app: &Application) -> Vec<EventId> {
    let is_global = |&event: &EventId| app.entry(event).global && !app.is_forbidden(event);
    app.events().filter(is_global).collect()
}

/// Each way to close a dialog, after each event that opens it. One that cannot follow directly
/// stands alone.
fn closings(app: &Application) -> Vec<Vec<EventId>> {
    let mut closings = Vec::new();
    for closer in app
        .events()
        .filter(|&it| app.closes_dialog(it) && !app.is_forbidden(it))
    {
        let openers = app.model().component(app.component(closer)).openers.iter();
        let pairs = openers.map(|&opener| vec![opener, closer]);
        let count = closings.len();
        closings.extend(pairs.filter(|pair| app.permitted.position_after(pair).is_some()));
        if closings.len() == count && !app.unprompted_events().contains(&closer) {
            closings.push(vec![closer]);
        }
    }
    closings
}

pub(crate) fn are_any(app: &Application) -> bool {
    !globals(app).is_empty() && !closings(app).is_empty()
}

pub(crate) fn perform(session: &mut Session<'_>) -> Result<(), Halt> {
    let (app, mut closings) = (session.app, closings(session.app));
    // This finds the keys of those whose annotations name none.
    super::perform(
        session,
        globals(app).into_iter().map(|it| vec![it]).collect(),
    )
    .1?;
    for event in globals(app) {
        session.interjection = Some(Interjection::new(event));
        let (blocked, ended) = super::perform(session, closings.clone());
        ended?;
        // These would be tried as long, and as vainly, for each of the others.
        let is_blocked = |it: &[EventId]| {
            blocked
                .iter()
                .any(|blocked| blocked.events == app.model().ids(it))
        };
        closings.retain(|closing| !is_blocked(closing));
    }
    Ok(())
}
