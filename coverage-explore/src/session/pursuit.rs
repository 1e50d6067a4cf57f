//! Performs one sequence from wherever the application is, planning again after every step.

use eventcov_model::EventId;
use eventcov_model::exploration::BlockCause;

use super::{Deed, Halt, Move, Need, Obstacle, Place, Session, Step};

/// No route is this long, so a pursuit that is has been going in circles.
const MOST_STEPS: usize = 40;
const MOST_REOPENINGS: usize = 2;

/// Where a pursuit ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Miss {
    pub(crate) obstacle: Obstacle,
    /// How many of the sequence's events had been performed.
    pub(crate) done: usize,
}

impl Miss {
    /// Whether this came nearer to performing the sequence, and so says more about it.
    pub(crate) fn is_closer_than(self, other: Self) -> bool {
        (self.done, self.obstacle.closeness()) > (other.done, other.obstacle.closeness())
    }
}

impl Session<'_> {
    /// Performs the sequence, of which the last `done` events performed may be the beginning.
    pub(crate) fn pursue(
        &mut self,
        sequence: &[EventId],
        done: usize,
    ) -> Result<Option<Miss>, Halt> {
        self.advance(sequence, done, sequence.len())
    }

    /// Performs a deed again, if it can be, with the same gesture where there is a choice.
    pub(crate) fn repeat(&mut self, deed: &Deed) -> Result<(), Halt> {
        self.repeating = Some(deed.clone());
        let pursued = self.pursue(&[deed.event], 0);
        self.repeating = None;
        pursued.map(drop)
    }

    /// Goes to where the event could be performed, and so finds out whether it can.
    pub(crate) fn look_at(&mut self, event: EventId) -> Result<Option<Miss>, Halt> {
        self.advance(&[event], 0, 0)
    }

    /// Whether all that is known speaks for a move.
    pub(crate) fn trusts(&self, from: Place, next: &Move) -> bool {
        let first = next.events[0];
        self.map
            .turn(from, first)
            .is_none_or(|need| self.beliefs.holds(need))
            && next
                .events
                .iter()
                .all(|&event| self.beliefs.holds(Need::Live(event)))
    }

    /// The move to an event in a window that was left open. The model requires no such pair, but it
    /// saves showing the window again.
    pub(crate) fn move_into_window(&self, event: EventId) -> Option<Move> {
        let (here, subject) = (self.run.place, self.subject);
        let is_possible = subject.is_in_window(event)
            && !subject.is_forbidden(event)
            && self.map.after(here, event).is_none()
            && self.ways.enabled(event, &self.run.screen) == Some(true)
            && self.known_obstacle(event).is_none()
            // It may be covered.
            && !self.run.let_downs.contains_key(&event);
        let to = is_possible.then(|| self.map.guess_after(here, event))??;
        let events = [event].into();
        Some(Move { events, to })
    }

    /// The annotated events on screen, from the front.
    pub(crate) fn on_screen(&self) -> impl Iterator<Item = EventId> {
        let events = self.run.screen.iter().rev().filter_map(|seen| seen.event);
        events.map(EventId::from_index)
    }

    fn advance(
        &mut self,
        sequence: &[EventId],
        mut done: usize,
        wanted: usize,
    ) -> Result<Option<Miss>, Halt> {
        let (mut steps, mut reopenings) = (0, 0);
        let mut last_obstacle = Obstacle::new(sequence[0], BlockCause::Unreachable);
        while steps < MOST_STEPS {
            if !self.run.is_live {
                self.restart()?;
                done = 0;
            }
            if let Some(opener) = self
                .closed_what_it_opens()
                .filter(|_| reopenings < MOST_REOPENINGS)
                && self.wants_inside(opener, sequence, done)
            {
                reopenings += 1;
                self.step(opener)?;
                done = self.progress(sequence, done);
                continue;
            }
            let Some((route, leg)) = self.route(sequence, done) else {
                break;
            };
            let next = &route[0];
            let event = next.events[0];
            let is_part = leg == Leg::Sequence && next.events.len() == 1;
            if is_part && wanted == 0 {
                return Ok(None);
            }
            let count = self.run.events.len();
            match self.step(event)? {
                Step::Probed => done = 0,
                Step::Fired if leg == Leg::Sequence => {
                    done += usize::from(is_part);
                    let fired = self.run.events.get(count..).unwrap_or_default();
                    let others = fired
                        .iter()
                        .rfind(|&&other| other != event)
                        .or(fired.get(1));
                    let is_intact = self.run.streak.ends_with(&sequence[..done]);
                    // One event is performed once it has fired, whatever follows.
                    if done == sequence.len() && (is_intact || done == 1) {
                        return Ok(None);
                    }
                    if !is_intact || !self.run.is_live {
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
                    let turn = self.map.turn(self.run.place, route[1].events[0]);
                    if let Some(need) =
                        turn.filter(|&need| leg == Leg::DoubtfulRoute && !self.beliefs.holds(need))
                    {
                        let obstacle = Obstacle {
                            need,
                            cause: BlockCause::OtherWay,
                            other: None,
                        };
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

    fn wants_inside(&mut self, opener: EventId, sequence: &[EventId], done: usize) -> bool {
        let route = self.route(sequence, done);
        route.is_some_and(|(route, _)| self.subject.contents(opener).contains(&route[0].events[0]))
    }

    /// How much of the sequence the last events still make up, after a step that was not planned.
    fn progress(&self, sequence: &[EventId], at_most: usize) -> usize {
        (1..=at_most)
            .rfind(|&done| self.run.streak.ends_with(&sequence[..done]))
            .unwrap_or(0)
    }

    /// The moves up to and including the sequence's next event.
    fn route(&mut self, sequence: &[EventId], done: usize) -> Option<(Vec<Move>, Leg)> {
        let here = self.run.place;
        if done > 0 {
            return Some((vec![self.map.move_to(here, sequence[done])?], Leg::Sequence));
        }
        if let Some(next) = self.move_into_window(sequence[0])
            && self.map.walk(next.to, &sequence[1..]).is_some()
        {
            return Some((vec![next], Leg::Sequence));
        }
        let offset = self.rng.usize(..);
        let begins = |next: &Move| {
            next.event() == sequence[0] && self.map.walk(next.to, &sequence[1..]).is_some()
        };
        let is_in_front = |from: Place, next: &Move| {
            self.map
                .turn(from, next.events[0])
                .is_none_or(|need| self.beliefs.holds(need))
        };
        let trusted = self.map.route(
            here,
            offset,
            |from, next| self.trusts(from, next),
            |from, next| begins(next) && is_in_front(from, next),
        );
        // What is known of the present is certain. The rest may have changed since it was seen.
        let is_open = |from: Place, next: &Move| from != here || is_in_front(from, next);
        let doubtful = || {
            let is_wanted = |from: Place, next: &Move| begins(next) && is_open(from, next);
            // Where a `maybe` has just gone the other way, its own turn may be the only route. The
            // step then names that as the obstacle.
            (self.map.route(here, offset, is_open, is_wanted)).or_else(|| {
                self.map
                    .route(here, offset, |_, _| true, |_, next| begins(next))
            })
        };
        let (route, leg) = match trusted {
            Some(route) => (route, Leg::TrustedRoute),
            None => (doubtful()?, Leg::DoubtfulRoute),
        };
        let leg = if route.len() == 1 { Leg::Sequence } else { leg };
        Some((route, leg))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Leg {
    TrustedRoute,
    DoubtfulRoute,
    Sequence,
}
