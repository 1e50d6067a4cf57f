//! Walks from each goal to the nearest one that looks possible.

use eventcov_model::EventId;

use super::Planned;
use super::goals::State;
use crate::session::{Halt, Move, Need, Place};

impl Planned<'_, '_> {
    pub(super) fn sweep(&mut self) -> Result<(), Halt> {
        while self.goals.untried(&[]).next().is_some() {
            self.restart_if_due()?;
            self.credit();
            match self
                .overlapping_goal()
                .or_else(|| Some((self.nearest_goal()?, 0)))
            {
                Some((goal, done)) => {
                    let miss = self.pursue(&self.goals.0[goal].events.clone(), done)?;
                    // It may have been performed on the way to itself.
                    let is_missed = miss.is_some() && self.goals.is_open(goal);
                    self.goals.0[goal].state = if is_missed {
                        State::Missed
                    } else {
                        State::Performed
                    };
                }
                None if self.session.run.actions.is_empty() => break,
                None => self.session.restart()?,
            }
        }
        Ok(())
    }

    /// A goal that the last events have begun, and how many of its events they are.
    fn overlapping_goal(&mut self) -> Option<(usize, usize)> {
        let (streak, place) = (self.session.run.streak.clone(), self.session.run.place);
        (0..streak.len()).find_map(|start| {
            let begun = &streak[start..];
            Some((self.best_goal(begun, place)?, begun.len()))
        })
    }

    fn nearest_goal(&mut self) -> Option<usize> {
        let offset = self.session.rng.usize(..);
        let session = &*self.session;
        let trusts = |from: Place, next: &Move| session.trusts(from, next);
        let begins_goal = |from: Place, next: &Move| {
            trusts(from, next)
                && self
                    .possible_goals(&[next.event()], next.to)
                    .next()
                    .is_some()
        };
        let route = session
            .map
            .route(session.run.place, offset, trusts, begins_goal);
        let is_far = route.as_ref().is_none_or(|route| route.len() > 1);
        let shortcut = is_far.then(|| self.move_to_goal_on_screen()).flatten();
        let last = shortcut.or_else(|| route?.pop())?;
        self.best_goal(&[last.event()], last.to)
    }

    fn move_to_goal_on_screen(&self) -> Option<Move> {
        let is_hopeful = |&goal: &usize| {
            let mut events = self.goals.0[goal].events.iter();
            events.all(|&event| self.session.beliefs.holds(Need::Live(event)))
        };
        let events = self.session.on_screen();
        // Finding a move takes a search, so the cheap test comes first.
        (events.filter(|&event| self.goals.untried(&[event]).any(|goal| is_hopeful(&goal))))
            .filter_map(|event| self.session.move_into_window(event))
            .find(|next| {
                self.possible_goals(&[next.event()], next.to)
                    .next()
                    .is_some()
            })
    }

    /// Of the goals that are begun, the one that leaves most to go on with.
    fn best_goal(&mut self, begun: &[EventId], place: Place) -> Option<usize> {
        let possible: Vec<_> = self.possible_goals(begun, place).collect();
        possible.into_iter().max_by_key(|&goal| {
            let events = &self.goals.0[goal].events;
            (
                self.goals.untried(&events[1..]).count(),
                self.session.rng.u32(..),
            )
        })
    }

    /// The untried goals that go on from the events begun, which led to `place`, as far as is known.
    fn possible_goals(&self, begun: &[EventId], place: Place) -> impl Iterator<Item = usize> {
        let done = begun.len();
        self.goals.untried(begun).filter(move |&goal| {
            let rest = &self.goals.0[goal].events[done..];
            let end = rest.iter().try_fold(place, |from, &event| {
                let next = self.session.map.move_to(from, event)?;
                self.session.trusts(from, &next).then_some(next.to)
            });
            end.is_some()
        })
    }
}
