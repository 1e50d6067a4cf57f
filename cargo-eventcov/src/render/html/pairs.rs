//! The state of every pair, as one short string for each first event.

use std::fmt::Write as _;

use eventcov_model::{ApplicationReport, Coverage, Criteria, EventId, Flow, Origins};

use super::catalog::Catalog;
use super::data::{Pairs, Tally};
use super::test_list::TestList;

pub(super) const MOST_TESTS_OF_A_PAIR: usize = 20;
/// How many numbers go into naming the tests of pairs. Pairs that written tests cover come first.
const ROOM_FOR_TESTS: usize = 450_000;

/// `script/data.js` reads these letters.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum State {
    Written = b'w',
    Generated = b'g',
    Missed = b'm',
    Blocked = b'b',
    Excluded = b'x',
    Impossible = b'i',
}

/// The pairs that begin with each event of the catalog.
pub(super) fn of_each_event(
    coverage: &Coverage,
    report: &ApplicationReport,
    catalog: &Catalog<'_>,
    test_list: &TestList,
) -> Vec<Pairs> {
    let flow = coverage.flow();
    let criteria = Criteria {
        exclusions: Vec::new(),
        ..flow.criteria().clone()
    };
    let unexcluded = Flow::new(flow.model(), &criteria).expect("it had these criteria and more");
    let mut pairs = Vec::from_iter(catalog.events.iter().map(|_| Pairs::default()));

    let mut known = vec![Vec::new(); pairs.len()];
    for blocked in report.exploration.iter().flat_map(|it| &it.blocked) {
        if let [first, next] = &blocked.events[..]
            && let Some((first, next)) = catalog.find(first).zip(catalog.find(next))
        {
            known[first].push((next, State::Blocked));
            pairs[first].reasons.insert(next, blocked.reason.clone());
        }
    }
    let mut room = ROOM_FOR_TESTS;
    for state in [State::Written, State::Generated] {
        for (events, performed) in coverage.performed(2) {
            let is_written = performed.by(Origins::WRITTEN);
            if !performed.by(Origins::PASSED) || is_written != (state == State::Written) {
                continue;
            }
            let [first, next] = [0, 1].map(|step| catalog.position(events[step]));
            known[first].push((next, state));
            if room > 0 {
                let tests = test_list.naming(&performed, MOST_TESTS_OF_A_PAIR);
                room = room.saturating_sub(1 + tests.len());
                pairs[first].pair_tests.insert(next, tests);
            }
        }
    }

    for ((pairs, &first), known) in pairs.iter_mut().zip(&catalog.events).zip(known) {
        let mut states = vec![State::Impossible; catalog.events.len()];
        for (flow, state) in [(&unexcluded, State::Excluded), (flow, State::Missed)] {
            flow.followers(first)
                .for_each(|next| states[catalog.position(next)] = state);
        }
        known
            .into_iter()
            .for_each(|(next, state)| states[next] = state);
        explain_exclusions(pairs, first, &states, flow, catalog);
        (pairs.followers, pairs.tally) = encode(&states);
    }
    pairs
}

/// A reason holds until the next one, since a pattern may exclude every pair of a row.
fn explain_exclusions(
    pairs: &mut Pairs,
    first: EventId,
    states: &[State],
    flow: &Flow,
    catalog: &Catalog<'_>,
) {
    for next in (0..states.len()).filter(|&next| states[next] == State::Excluded) {
        let exclusion = flow.exclusion_of(&[first, catalog.events[next]]);
        let reason = exclusion.map_or("Every way to it is excluded.", |index| {
            &flow.criteria().exclusions[index].reason
        });
        let last = pairs.reasons.range(..=next).next_back();
        if last.is_none_or(|(_, last)| last != reason) {
            pairs.reasons.insert(next, reason.to_owned());
        }
    }
}

/// Writes each run as its letter, followed by its length unless that is 1.
fn encode(states: &[State]) -> (String, Tally) {
    let (mut text, mut tally) = (String::new(), Tally::default());
    for run in states.chunk_by(PartialEq::eq) {
        text.push(char::from(run[0] as u8));
        if run.len() > 1 {
            let _ = write!(text, "{}", run.len());
        }
        match run[0] {
            State::Written => tally.written += run.len(),
            State::Generated => tally.generated += run.len(),
            State::Missed => tally.missed += run.len(),
            State::Blocked => tally.blocked += run.len(),
            State::Excluded | State::Impossible => {}
        }
    }
    (text, tally)
}
