//! Performs a given set of sequences: first all that come easily, chained together, and then each
//! of the others after prefixes that may enable it.

mod goals;
mod prefixes;
mod recipes;
mod rescue;
mod share;
mod survey;
mod sweep;

use eventcov_model::EventId;
use eventcov_model::exploration::{BlockCause, Blocked};
use rustc_hash::{FxHashMap, FxHashSet};

use self::goals::{Goals, State};
pub(crate) use self::share::Share;
use crate::session::{Deed, Halt, Miss, Need, Obstacle, Session};

/// Short runs stay near the state that the application starts in, and shrink fast.
const STEPS_PER_RUN: usize = 150;
/// Windows that pile up slow every frame down, and cover each other.
const MOST_NEW_LAYERS: usize = 5;
/// What one test may spend on long shots.
const SPARE_STEPS: u64 = 8000;

struct Planned<'s, 'a> {
    session: &'s mut Session<'a>,
    goals: Goals,
    recipes: FxHashMap<Need, Vec<Deed>>,
    /// Needs for which other events have been tried as a prefix, and whether thoroughly.
    surveyed: FxHashSet<(Need, bool)>,
    /// Events that could not be performed at all. Goals that begin with them share the miss.
    dead_ends: FxHashMap<EventId, Miss>,
    /// Events that have been out of reach in a used application, and possible in a new one.
    fragile: FxHashSet<EventId>,
    /// First events of longer goals, each with a later need that no prefix fulfilled. Other goals
    /// that miss it after the same event get only their first attempt.
    spoilers: FxHashSet<(EventId, Need)>,
    performed_pairs: FxHashSet<[EventId; 2]>,
    /// Pairs that no prefix helped. Longer goals through them get no prefixes of their own.
    blocked_pairs: FxHashMap<[EventId; 2], Miss>,
    /// The prefixes that did help pairs, and so may help longer goals.
    pair_prefixes: FxHashMap<[EventId; 2], Vec<Deed>>,
    /// Every goal has had its usual attempts, so there is time for long shots.
    is_thorough: bool,
    spare_steps: u64,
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
    session.hurries = true;
    let mut planned = Planned {
        session,
        goals,
        recipes: FxHashMap::default(),
        surveyed: FxHashSet::default(),
        dead_ends: FxHashMap::default(),
        fragile: FxHashSet::default(),
        spoilers: FxHashSet::default(),
        performed_pairs: FxHashSet::default(),
        blocked_pairs: FxHashMap::default(),
        pair_prefixes: FxHashMap::default(),
        is_thorough: false,
        spare_steps: SPARE_STEPS,
    };
    let ended = planned.sweep().and_then(|()| planned.rescue());
    planned.credit();
    let blocked = planned.goals.0.iter().filter_map(|goal| match goal.state {
        State::Blocked(Miss { obstacle, .. }) => Some(Blocked {
            events: subject.model().ids(&goal.events),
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
        if !run.is_live || run.actions.len() >= STEPS_PER_RUN || run.new_layers() > MOST_NEW_LAYERS
        {
            self.session.restart()?;
        }
        Ok(())
    }

    /// Pursues a sequence, and says what stood in its way.
    fn pursue(&mut self, events: &[EventId], done: usize) -> Result<Option<Miss>, Halt> {
        let miss = self.session.pursue(events, done)?;
        self.credit();
        Ok(miss)
    }

    /// Performs those of the deeds that can be, with whatever leads from each to the next.
    fn repeat(&mut self, deeds: &[Deed]) -> Result<(), Halt> {
        deeds.iter().try_for_each(|deed| self.session.repeat(deed))
    }

    /// Charges the steps since the session had made `before`.
    fn spend_spare_steps(&mut self, before: u64) {
        self.spare_steps = (self.spare_steps).saturating_sub(self.session.steps - before);
    }
}
