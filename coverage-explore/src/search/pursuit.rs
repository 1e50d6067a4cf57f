//! Performs one sequence from wherever the application is, planning again after every step.

use eventcov_model::EventId;
use eventcov_model::exploration::BlockCause;

use super::map::{Move, PositionId};
use super::obstacle::{Obstacle, Precondition};
use super::preconditions::Change;
use super::session::{Halt, Session, Step};

/// No route is this long, so a pursuit that is has been going in circles.
const MOST_STEPS: usize = 40;
const MOST_REOPENINGS: usize = 2;

/// Where a pursuit ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Miss {
    pub(super) obstacle: Obstacle,
    /// How many of the sequence's events had been performed.
    pub(super) done: usize,
}

impl Miss {
    /// Whether this came nearer to performing the sequence, and so says more about it.
    pub(super) fn is_closer_than(self, other: Self) -> bool {
        (self.done, self.obstacle.closeness()) > (other.done, other.obstacle.closeness())
    }
}

/// Performs the sequence, of which the last `done` events performed may be the beginning.
pub(super) fn pursue(
    session: &mut Session<'_>,
    sequence: &[EventId],
    done: usize,
) -> Result<Option<Miss>, Halt> {
    advance(session, sequence, done, false)
}

/// Performs those of the changes that can be, with whatever leads from each to the next, and with
/// the same gestures where there is a choice.
pub(super) fn repeat(session: &mut Session<'_>, changes: &[Change]) -> Result<(), Halt> {
    (changes.iter()).try_for_each(|change| pursue_change(session, change).map(drop))
}

/// The same for one change, which may be missed.
pub(super) fn pursue_change(
    session: &mut Session<'_>,
    change: &Change,
) -> Result<Option<Miss>, Halt> {
    session.repeating = Some(change.clone());
    let pursued = pursue(session, &[change.event], 0);
    session.repeating = None;
    pursued
}

/// Whether the precondition holds now. Finding out takes steps, and performs a `maybe` event.
pub(super) fn check(session: &mut Session<'_>, condition: Precondition) -> Result<bool, Halt> {
    Ok(match condition {
        Precondition::Live(event) => {
            advance(session, &[event], 0, true)?.is_none() && session.is_offered(event)
        }
        Precondition::Crosses(event) | Precondition::Stays(event) => {
            pursue(session, &[event], 0)?.is_none() && session.preconditions.holds(condition)
        }
    })
}

/// With `only_looks`, it stops where the sequence could be begun.
fn advance(
    session: &mut Session<'_>,
    sequence: &[EventId],
    mut done: usize,
    only_looks: bool,
) -> Result<Option<Miss>, Halt> {
    // A global event in between hides a sequence from the goals, and not from the streak.
    if done == sequence.len() {
        return Ok(None);
    }
    let (mut steps, mut reopenings) = (0, 0);
    let mut last_obstacle = Obstacle::new(sequence[0], BlockCause::Unreachable);
    while steps < MOST_STEPS {
        if !session.run.is_live {
            session.restart()?;
            done = 0;
        }
        if let Some(opener) = session
            .closed_what_it_opens()
            .filter(|_| reopenings < MOST_REOPENINGS)
            && let Some((route, _)) = route(session, sequence, done)
            && session.app.contents(opener).contains(&route[0].events[0])
        {
            reopenings += 1;
            session.step(opener)?;
            // The step was not planned, and may have broken the sequence.
            let is_left = |&done: &usize| session.run.streak.ends_with(&sequence[..done]);
            done = (1..=done).rfind(is_left).unwrap_or(0);
            continue;
        }
        let Some((route, leg)) = route(session, sequence, done) else {
            break;
        };
        let next = &route[0];
        let event = next.events[0];
        let is_part = leg == Leg::Sequence && next.events.len() == 1;
        if is_part && only_looks {
            return Ok(None);
        }
        let count = session.run.events.len();
        match session.step(event)? {
            Step::Guessed => done = 0,
            Step::Fired if leg == Leg::Sequence => {
                done += usize::from(is_part);
                let fired = session.run.events.get(count..).unwrap_or_default();
                let others = fired
                    .iter()
                    .rfind(|&&other| other != event)
                    .or(fired.get(1));
                let is_intact = session.run.streak.ends_with(&sequence[..done]);
                // One event is performed once it has fired, whatever follows.
                if done == sequence.len() && (is_intact || done == 1) {
                    return Ok(None);
                }
                if !is_intact || !session.run.is_live {
                    let obstacle = Obstacle {
                        other: others.copied(),
                        ..Obstacle::new(event, BlockCause::Interrupted)
                    };
                    return Ok(Some(Miss {
                        obstacle,
                        done: done.saturating_sub(1),
                    }));
                }
            }
            Step::Fired => {
                let unmet = session.unmet_turn(session.run.position, route[1].events[0]);
                if let Some(condition) = unmet.filter(|_| leg == Leg::DoubtfulRoute) {
                    let obstacle = Obstacle::other_way(condition);
                    return Ok(Some(Miss { obstacle, done }));
                }
                steps += 1;
            }
            Step::Blocked(obstacle) if leg == Leg::TrustedRoute => {
                last_obstacle = obstacle;
                steps += 4;
            }
            Step::Blocked(obstacle) => return Ok(Some(Miss { obstacle, done })),
        }
    }
    Ok(Some(Miss {
        obstacle: last_obstacle,
        done: 0,
    }))
}

/// The moves up to and including the sequence's next event.
fn route(session: &mut Session<'_>, sequence: &[EventId], done: usize) -> Option<(Vec<Move>, Leg)> {
    let here = session.run.position;
    if done > 0 {
        return Some((
            vec![session.map.move_to(here, sequence[done])?],
            Leg::Sequence,
        ));
    }
    if let Some(next) = session.move_into_window(sequence[0])
        && session.map.walk(next.to, &sequence[1..]).is_some()
    {
        return Some((vec![next], Leg::Sequence));
    }
    let offset = session.rng.usize(..);
    let map = &session.map;
    let begins =
        |next: &Move| next.event() == sequence[0] && map.walk(next.to, &sequence[1..]).is_some();
    let is_in_front = |from, next: &Move| session.unmet_turn(from, next.events[0]).is_none();
    let trusted = map.route(
        here,
        offset,
        |from, next| session.trusts(from, next),
        |from, next| begins(next) && is_in_front(from, next),
    );
    // What is known of the present is certain. The rest may have changed since it was seen.
    let is_open = |from: PositionId, next: &Move| from != here || is_in_front(from, next);
    let doubtful = || {
        let is_wanted = |from: PositionId, next: &Move| begins(next) && is_open(from, next);
        // Where a `maybe` has just gone the other way, its own turn may be the only route. The
        // step then names that as the obstacle.
        (map.route(here, offset, is_open, is_wanted))
            .or_else(|| map.route(here, offset, |_, _| true, |_, next| begins(next)))
    };
    let (route, leg) = match trusted {
        Some(route) => (route, Leg::TrustedRoute),
        None => (doubtful()?, Leg::DoubtfulRoute),
    };
    let leg = if route.len() == 1 { Leg::Sequence } else { leg };
    Some((route, leg))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Leg {
    TrustedRoute,
    DoubtfulRoute,
    Sequence,
}
