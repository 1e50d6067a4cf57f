//! The positions that a plan may pass through.
//!
//! All stacks of dialogs would be too many, so each event gets its few nearest positions. A gap
//! that fits none of them brings its own, which later gaps may use.

use rustc_hash::FxHashMap;

use super::budget::{Budget, LINK, LOOKUP, SEARCHED_EVENT};
use crate::{Diagnostic, EventId, Flow, Position};

const POSITIONS_PER_EVENT: usize = 8;

/// The state before any event.
pub(super) const START: usize = 0;

pub(super) struct States<'a> {
    flow: &'a Flow,
    states: Vec<State>,
    numbers: FxHashMap<Position, usize>,
    /// Per event, the states after it at which a gap may begin, the nearest first.
    after_event: Vec<Vec<usize>>,
}

struct State {
    position: Position,
    /// The best known way from the start: the state before, and the steps up to and with this one.
    previous: usize,
    steps: usize,
}

impl<'a> States<'a> {
    pub(super) fn new(flow: &'a Flow, budget: &mut Budget) -> Result<Self, Diagnostic> {
        let mut known = Self {
            flow,
            states: vec![State {
                position: flow.start(),
                previous: START,
                steps: 0,
            }],
            numbers: FxHashMap::default(),
            after_event: vec![Vec::new(); flow.model().events().len()],
        };
        let mut state = START;
        while state < known.len() {
            for event in flow.choices(&known.states[state].position) {
                if known.after_event[event.index()].len() < POSITIONS_PER_EVENT {
                    let fresh = known.len();
                    if known.enter(state, event, budget)? == fresh {
                        known.after_event[event.index()].push(fresh);
                    }
                }
            }
            state += 1;
        }
        Ok(known)
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn event(&self, state: usize) -> EventId {
        self.states[state]
            .position
            .last()
            .expect("nothing leads back to the start")
    }

    /// The steps that entering a state takes: more than one where menus are skipped.
    pub(super) fn cost(&self, state: usize) -> usize {
        self.flow.steps(self.event(state))
    }

    pub(super) fn successors(&self, state: usize) -> impl Iterator<Item = usize> {
        let position = &self.states[state].position;
        let next = self
            .flow
            .choices(position)
            .filter_map(|event| self.flow.step(position, event));
        next.filter_map(|next| self.numbers.get(&next).copied())
    }

    /// The states from the start up to and with this one.
    pub(super) fn route(&self, state: usize) -> Vec<usize> {
        let back = std::iter::successors(Some(state), |&state| Some(self.states[state].previous));
        let mut route: Vec<_> = back.take_while(|&state| state != START).collect();
        route.reverse();
        route
    }

    /// The states that `gap` passes through in some test, and that test's steps. If any test of
    /// `max_steps` can perform it, this one can.
    pub(super) fn place(
        &mut self,
        gap: &[EventId],
        max_steps: usize,
        budget: &mut Budget,
    ) -> Result<Option<(Vec<usize>, usize)>, Diagnostic> {
        let flow = self.flow;
        let Some((&first, rest)) = gap.split_first() else {
            return Ok(None);
        };
        let Some(fewest) = flow.distance(first).map(|steps| steps + flow.steps(first)) else {
            return Ok(None);
        };
        let onward: usize = rest.iter().map(|&event| flow.steps(event)).sum();
        let fits = |&state: &usize| {
            let State {
                position, steps, ..
            } = &self.states[state];
            let mut position = position.clone();
            (steps + onward <= max_steps || *steps == fewest)
                && rest
                    .iter()
                    .all(|&event| flow.advance(&mut position, event).is_some())
        };
        let known = &self.after_event[first.index()];
        let fitting = known.iter().position(fits);
        budget.spend(fitting.unwrap_or(known.len()), LOOKUP + fewest)?;
        let path = if let Some(index) = fitting {
            self.follow(known[index], rest, budget)?
        } else {
            budget.spend(flow.model().events().len() * gap.len(), SEARCHED_EVENT)?;
            let Some(route) = flow.bare_route(gap) else {
                return Ok(None);
            };
            let mut path = self.follow(START, &route, budget)?;
            let path = path.split_off(path.len() - gap.len());
            let known = &mut self.after_event[first.index()];
            known.extend(Some(path[0]).filter(|state| !known.contains(state)));
            path
        };
        let steps = self.states[path[0]].steps + onward;
        Ok(Some((path, steps)))
    }

    /// `from`, and the state after each event.
    fn follow(
        &mut self,
        from: usize,
        events: &[EventId],
        budget: &mut Budget,
    ) -> Result<Vec<usize>, Diagnostic> {
        let mut path = Vec::with_capacity(events.len() + 1);
        path.push(from);
        for &event in events {
            budget.spend(
                1,
                LOOKUP + self.states[path[path.len() - 1]].position.depth(),
            )?;
            path.push(self.enter(path[path.len() - 1], event, budget)?);
        }
        Ok(path)
    }

    /// The state after one more event, which is added if it is new.
    fn enter(
        &mut self,
        previous: usize,
        event: EventId,
        budget: &mut Budget,
    ) -> Result<usize, Diagnostic> {
        let position = self.flow.step(&self.states[previous].position, event);
        let position = position.expect("the event may come next");
        let fresh = self.states.len();
        let steps = self.states[previous].steps + self.flow.steps(event);
        let state = *self.numbers.entry(position).or_insert_with_key(|position| {
            self.states.push(State {
                position: position.clone(),
                previous,
                steps,
            });
            self.states.len() - 1
        });
        let known = &mut self.states[state];
        if steps < known.steps {
            (known.previous, known.steps) = (previous, steps);
        }
        if state == fresh {
            let links = 1 + self.flow.choices(&known.position).count();
            budget.spend(links, LINK + 4 * known.position.depth())?;
        }
        Ok(state)
    }
}
