//! What to test so that a percentage rises.

use eventcov_model::{Crossing, EventId, Position};

use super::{Metric, Part};
use crate::gate::Failure;
use crate::gate::tested::Tested;

const MAX_EXAMPLES: usize = 50;
/// How many missed sequences the examples are chosen from, beside the ranking's best.
const MAX_CANDIDATES: usize = 500;
/// Sequences may be past counting, so the search for missed ones gives up here.
const MAX_STEPS: usize = 2_000_000;

/// The invocations or the terminations that begin or end in a part, and whether each is covered.
pub(super) fn openings(
    tested: Tested<'_>,
    metric: Metric,
    part: Part<'_>,
) -> Vec<(Vec<EventId>, bool)> {
    let flow = tested.flow();
    let mut openings: Vec<_> = match metric {
        Metric::Invocations => (flow.invocations())
            .map(|opener| (vec![opener], tested.invokes(opener)))
            .collect(),
        _ => (flow.invocation_terminations())
            .map(|(opener, closer)| (vec![opener, closer], tested.covers(&[opener, closer])))
            .collect(),
    };
    openings.retain(|(events, _)| {
        let opener = tested.model().event(events[0]);
        let concerns = |component| opener.component == component || opener.opens == Some(component);
        part.component.is_none_or(concerns) && part.is_touched(events)
    });
    openings
}

pub(super) fn missed(tested: Tested<'_>, metric: Metric, part: Part<'_>) -> Vec<Failure> {
    let mut sequences = match metric.length() {
        Some(length) => Search::run(tested, part, length),
        None => (openings(tested, metric, part).into_iter())
            .filter_map(|(events, covered)| (!covered).then_some(events))
            .collect(),
    };
    sequences.sort_by_cached_key(|events| tested.ranking.key(events));
    sequences.truncate(MAX_EXAMPLES);
    let failure = |events: Vec<EventId>| {
        let name = tested.name(&events);
        let culprit = events.iter().find(|&&event| part.is_touched(&[event]));
        let culprit = *culprit.unwrap_or(&events[0]);
        if metric == Metric::Invocations {
            let message = format!("no test opens the dialog of {name}");
            tested.failure(message, culprit, &tested.opening(culprit))
        } else {
            tested.failure(format!("no test performs {name}"), culprit, &events)
        }
    };
    sequences.into_iter().map(failure).collect()
}

/// A walk, depth first, over the sequences of a part.
struct Search<'a> {
    tested: Tested<'a>,
    part: Part<'a>,
    length: usize,
    steps: usize,
    missed: Vec<Vec<EventId>>,
}

impl<'a> Search<'a> {
    fn run(tested: Tested<'a>, part: Part<'a>, length: usize) -> Vec<Vec<EventId>> {
        let flow = tested.flow();
        let mut starts: Vec<EventId> = flow.events().collect();
        let component_of = |event| tested.model().event(event).component;
        starts.retain(|&event| part.component.is_none_or(|it| it == component_of(event)));
        starts.sort_by_key(|&event| (!part.is_touched(&[event]), flow.distance(event).is_none()));
        let mut search = Self {
            tested,
            part,
            length,
            steps: 0,
            missed: Vec::new(),
        };
        let best = tested
            .ranking
            .top(MAX_CANDIDATES)
            .into_iter()
            .map(|gap| gap.events);
        let is_inside =
            |event: &EventId| part.component.is_none_or(|it| it == component_of(*event));
        search.missed.extend(best.filter(|events| {
            events.len() == length
                && events.iter().all(is_inside)
                && part.is_touched(events)
                && flow.position_after(events).is_some()
                && !tested.covers(events)
        }));
        for start in starts {
            if let Some(position) = flow.position_after(&[start]) {
                search.extend(&mut vec![start], &position);
            }
        }
        search.missed
    }

    fn extend(&mut self, sequence: &mut Vec<EventId>, position: &Position) {
        if sequence.len() == self.length {
            if !self.is_done()
                && self.part.is_touched(sequence)
                && !self.tested.covers(sequence)
                && !self.missed.contains(sequence)
            {
                self.missed.push(sequence.clone());
            }
            return;
        }
        let flow = self.tested.flow();
        for event in flow.choices(position) {
            if self.is_done() {
                return;
            }
            self.steps += 1;
            let mut next = position.clone();
            let stays = flow.advance(&mut next, event) == Some(Crossing::Stay);
            if stays || self.part.component.is_none() {
                sequence.push(event);
                self.extend(sequence, &next);
                sequence.pop();
            }
        }
    }

    fn is_done(&self) -> bool {
        self.missed.len() >= MAX_CANDIDATES || self.steps == MAX_STEPS
    }
}
