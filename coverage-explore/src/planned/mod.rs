//! Performs a given set of sequences: first all that come easily, chained together, and then each
//! of the others after prefixes that may enable it.

mod goals;
mod rescue;
mod sweep;

use eventcov_model::EventId;
use eventcov_model::exploration::{BlockCause, Blocked};
use rustc_hash::{FxHashMap, FxHashSet};

use self::goals::{Goals, State};
use crate::session::{Halt, Miss, Need, Obstacle, Session};

/// Short runs stay near the state that the application starts in, and shrink fast.
const STEPS_PER_RUN: usize = 150;

struct Planned<'s, 'a> {
    session: &'s mut Session<'a>,
    goals: Goals,
    performed_pairs: FxHashSet<[EventId; 2]>,
    /// Pairs that no prefix helped. Longer goals through them get no prefixes of their own.
    blocked_pairs: FxHashMap<[EventId; 2], Obstacle>,
    /// Needs for which every event has been tried as a prefix.
    surveyed: FxHashSet<Need>,
}

/// Performs the sequences, and returns those that stayed blocked.
pub(crate) fn perform(
    session: &mut Session<'_>,
    sequences: Vec<Vec<EventId>>,
) -> (Vec<Blocked>, Result<(), Halt>) {
    let subject = session.subject;
    let mut goals = Goals::new(sequences);
    for goal in &mut goals.0 {
        if let Some(done) = goal
            .events
            .iter()
            .position(|&event| subject.is_forbidden(event))
        {
            let obstacle = Obstacle::new(goal.events[done], BlockCause::Never);
            goal.state = State::Blocked(Miss { obstacle, done });
        }
    }
    let mut planned = Planned {
        session,
        goals,
        performed_pairs: FxHashSet::default(),
        blocked_pairs: FxHashMap::default(),
        surveyed: FxHashSet::default(),
    };
    let ended = planned.sweep().and_then(|()| planned.rescue());
    planned.credit();
    let blocked = planned.goals.0.iter().filter_map(|goal| match goal.state {
        State::Blocked(Miss { obstacle, .. }) => Some(Blocked {
            events: goal
                .events
                .iter()
                .map(|&event| subject.id(event).to_owned())
                .collect(),
            cause: obstacle.cause,
            event: subject.id(obstacle.need.event()).to_owned(),
            reason: obstacle.describe(subject),
        }),
        _ => None,
    });
    (blocked.collect(), ended)
}

impl Planned<'_, '_> {
    /// Takes in what the session has performed, whether it was aimed at or not.
    fn credit(&mut self) {
        for events in self.session.performed.drain(..) {
            self.goals.credit(&events);
            self.performed_pairs.extend(events.last_chunk());
        }
    }

    fn restart_if_due(&mut self) -> Result<(), Halt> {
        let run = &self.session.run;
        if !run.is_live || run.actions.len() >= STEPS_PER_RUN {
            self.session.restart()?;
        }
        Ok(())
    }

    /// Pursues a goal, and says what stood in its way.
    fn pursue(&mut self, goal: usize, done: usize) -> Result<Option<Miss>, Halt> {
        let miss = self.session.pursue(&self.goals.0[goal].events, done)?;
        self.credit();
        // It may have been performed on the way to itself.
        let miss = miss.filter(|_| self.goals.is_open(goal));
        self.goals.0[goal].state = miss.map_or(State::Performed, State::Missed);
        Ok(miss)
    }
}
