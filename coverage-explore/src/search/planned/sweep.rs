//! Walks from each goal to the nearest one that looks possible.

use eventcov_model::EventId;

use super::goals::{Goals, State};
use crate::search::map::{Move, PositionId};
use crate::search::obstacle::Precondition;
use crate::search::{Halt, Session};

struct Sweep<'s, 'a> {
    session: &'s mut Session<'a>,
    goals: &'s mut Goals,
}

pub(super) fn sweep(session: &mut Session<'_>, goals: &mut Goals) -> Result<(), Halt> {
    Sweep { session, goals }.run()
}

impl Sweep<'_, '_> {
    fn run(&mut self) -> Result<(), Halt> {
        while self.goals.untried(&[]).next().is_some() {
            self.session.restart_if_due()?;
            self.goals.credit(self.session);
            match self
                .overlapping_goal()
                .or_else(|| Some((self.nearest_goal()?, 0)))
            {
                Some((goal, done)) => {
                    let events = self.goals.list[goal].events.clone();
                    let miss = self.goals.pursue(self.session, &events, done)?;
                    // It may have been performed on the way to itself.
                    let is_missed = miss.is_some() && self.goals.is_open(goal);
                    self.goals.list[goal].state = if is_missed {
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
        let (streak, position) = (self.session.run.streak.clone(), self.session.run.position);
        (0..streak.len()).find_map(|start| {
            let begun = &streak[start..];
            Some((self.best_goal(begun, position)?, begun.len()))
        })
    }

    fn nearest_goal(&mut self) -> Option<usize> {
        let offset = self.session.rng.usize(..);
        let session = &*self.session;
        let trusts = |from: PositionId, next: &Move| session.trusts(from, next);
        let begins_goal = |from: PositionId, next: &Move| {
            trusts(from, next)
                && self
                    .possible_goals(&[next.event()], next.to)
                    .next()
                    .is_some()
        };
        let route = session
            .map
            .route(session.run.position, offset, trusts, begins_goal);
        let is_far = route.as_ref().is_none_or(|route| route.len() > 1);
        let shortcut = is_far.then(|| self.move_to_goal_on_screen()).flatten();
        let last = shortcut.or_else(|| route?.pop())?;
        self.best_goal(&[last.event()], last.to)
    }

    fn move_to_goal_on_screen(&self) -> Option<Move> {
        let is_hopeful = |&goal: &usize| {
            let mut events = self.goals.list[goal].events.iter();
            events.all(|&event| self.session.preconditions.holds(Precondition::Live(event)))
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
    fn best_goal(&mut self, begun: &[EventId], position: PositionId) -> Option<usize> {
        let possible: Vec<_> = self.possible_goals(begun, position).collect();
        possible.into_iter().max_by_key(|&goal| {
            let events = &self.goals.list[goal].events;
            (
                self.goals.untried(&events[1..]).count(),
                self.session.rng.u32(..),
            )
        })
    }

    /// The untried goals that go on from the events begun, which led to `position`, as far as is known.
    fn possible_goals(
        &self,
        begun: &[EventId],
        position: PositionId,
    ) -> impl Iterator<Item = usize> {
        let done = begun.len();
        self.goals.untried(begun).filter(move |&goal| {
            let rest = &self.goals.list[goal].events[done..];
            let end = rest.iter().try_fold(position, |from, &event| {
                let next = self.session.map.move_to(from, event)?;
                self.session.trusts(from, &next).then_some(next.to)
            });
            end.is_some()
        })
    }
}
