//! The pairs whose events share state, as a bit for each pair.

use std::collections::HashMap;

use base64::Engine as _;
use eventcov_model::ranking::Relations;
use eventcov_model::{Coverage, Criteria, EventId, Flow, Kind, Origins};

use super::catalog::Catalog;
use super::data::Event;
use super::pairs::{MOST_TESTS_OF_A_PAIR, State};
use super::steps;
use super::test_list::TestList;
use crate::support::error::Result;

/// About how many bytes go into reasons, and into naming the tests of pairs across menus.
const ROOM: usize = 1_500_000;
const BYTES_OF_AN_ENTRY: usize = 11;

/// Marks the related pairs of each event, and gives the reasons that those refer to.
pub(super) fn mark(
    events: &mut [Event],
    relations: &Relations,
    coverage: &Coverage,
    catalog: &Catalog<'_>,
    test_list: &TestList,
) -> Result<Vec<String>> {
    let across = across_menus(coverage, relations)?;
    let mut reasons = Reasons::default();
    for (event, &first) in events.iter_mut().zip(&catalog.events) {
        let is_direct = |next| coverage.flow().follows(first, next);
        let across_to = |next| across.as_ref().filter(|it| it.flow().follows(first, next));
        let related = relations.followers(first);
        let related = related.filter(|&next| is_direct(next) || across_to(next).is_some());
        let mut related = Vec::from_iter(related.map(|next| catalog.position(next)));
        related.sort_unstable();
        event.related.bits = bits(&related);

        for position in related {
            let next = catalog.events[position];
            let reason = reasons.number(relations, first, next);
            if event.related.reasons.values().next_back() != Some(&reason) {
                reasons.used += BYTES_OF_AN_ENTRY;
                event.related.reasons.insert(position, reason);
            }
            let Some(across) = across_to(next).filter(|_| !is_direct(next)) else {
                continue;
            };
            let performed = across.sequence(&[first, next]);
            if performed.by(Origins::PASSED) {
                let state = match performed.by(Origins::WRITTEN) {
                    true => State::Written,
                    false => State::Generated,
                };
                event
                    .related
                    .performed
                    .insert(position, char::from(state as u8));
                if reasons.used < ROOM {
                    let tests = test_list.naming(&performed, MOST_TESTS_OF_A_PAIR);
                    reasons.used += BYTES_OF_AN_ENTRY * tests.len();
                    event.pairs.pair_tests.insert(position, tests);
                }
            }
        }
        event.related.steps = (across.as_ref()).map(|it| steps::to(first, it.flow(), catalog));
    }
    Ok(reasons.into_list())
}

/// The coverage with menus skipped, if that makes other related pairs possible.
fn across_menus(coverage: &Coverage, relations: &Relations) -> Result<Option<Coverage>> {
    let (flow, model) = (coverage.flow(), coverage.model());
    let has_menus = (flow.events()).any(|it| model.event(it).kind() == Kind::MenuOpen);
    let has_related = (flow.events()).any(|it| relations.followers(it).next().is_some());
    if !has_menus || !has_related {
        return Ok(None);
    }
    let criteria = Criteria {
        skip_menus: true,
        length: 2,
        ..flow.criteria().clone()
    };
    let recordings = coverage.recordings().to_vec();
    Ok(Some(Coverage::new(
        &Flow::new(model, &criteria)?,
        recordings,
    )?))
}

/// The lowest bit of the first byte is position 0. `positions` rise.
fn bits(positions: &[usize]) -> String {
    let mut bytes = vec![0_u8; positions.last().map_or(0, |last| last / 8 + 1)];
    for position in positions {
        bytes[position / 8] |= 1 << (position % 8);
    }
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// Each different reason, with its number.
#[derive(Default)]
struct Reasons {
    numbers: HashMap<String, usize>,
    /// Of the room.
    used: usize,
}

impl Reasons {
    /// There is none once the room is used up.
    fn number(&mut self, relations: &Relations, first: EventId, next: EventId) -> Option<usize> {
        // Each pair costs something, which also bounds the time.
        self.used += 1;
        let reason = (self.used < ROOM).then(|| relations.reason(first, next))??;
        let fresh = self.numbers.len();
        Some(*self.numbers.entry(reason).or_insert_with_key(|reason| {
            self.used += reason.len();
            fresh
        }))
    }

    fn into_list(self) -> Vec<String> {
        let mut reasons = Vec::from_iter(self.numbers);
        reasons.sort_unstable_by_key(|&(_, number)| number);
        reasons.into_iter().map(|(reason, _)| reason).collect()
    }
}
