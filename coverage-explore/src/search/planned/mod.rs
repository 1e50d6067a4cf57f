//! Performs a given set of sequences: first all that come easily, chained together, and then each
//! of the others after prefixes that may enable it.

pub(crate) mod globals;
mod goals;
pub(crate) mod interactions;
mod prefixes;
mod recipes;
mod retries;
mod sweep;

use eventcov_model::EventId;
use eventcov_model::exploration::{BlockCause, Blocked};

use self::goals::{Goals, State};
use super::obstacle::Obstacle;
use super::pursuit::Miss;
use super::{Halt, Session};

/// Performs the sequences, and returns those that stayed blocked.
pub(crate) fn perform(
    session: &mut Session<'_>,
    sequences: Vec<Vec<EventId>>,
) -> (Vec<Blocked>, Result<(), Halt>) {
    let app = session.app;
    let mut goals = Goals::new(sequences);
    for goal in &mut goals.list {
        if let Some(done) = goal
            .events
            .iter()
            .position(|&event| app.is_forbidden(event))
        {
            let obstacle = Obstacle::new(goal.events[done], BlockCause::Never);
            goal.state = State::Blocked(Miss { obstacle, done });
        }
    }
    session.uses_fast_input = true;
    let ended =
        sweep::sweep(session, &mut goals).and_then(|()| retries::retry(session, &mut goals));
    goals.credit(session);
    let blocked = goals.list.iter().filter_map(|goal| match goal.state {
        State::Blocked(Miss { obstacle, .. }) => Some(Blocked {
            events: app.model().ids(&goal.events),
            cause: obstacle.cause,
            event: app.id(obstacle.condition.event()).to_owned(),
            reason: obstacle.describe(app),
        }),
        _ => None,
    });
    let log = |it: &Blocked| tracing::info!("gave up {}: {}", it.events.join(" → "), it.reason);
    (blocked.inspect(log).collect(), ended)
}
