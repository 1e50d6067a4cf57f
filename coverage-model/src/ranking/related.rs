//! The missed pairs whose events share state, spread over the application.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::relations::Link;
use super::{RankedGap, Ranking};
use crate::report::GapKind;
use crate::{Criteria, EventId, Flow, Kind, Origins};

/// How many pairs that begin alike are weighed, unless far more are asked for.
const FOLLOWERS: usize = 16;

struct Candidate {
    pair: [EventId; 2],
    link: Link,
    /// For a `global` event: it comes inside the dialog that the second closes.
    is_behind_dialog: bool,
}

impl Ranking<'_> {
    /// The best `count` of them that a test can perform. A pair reaches across menus, which are
    /// among its events unless the criteria skip them.
    pub fn related(self, count: usize) -> Vec<RankedGap> {
        if self.relations.is_empty() {
            return Vec::new();
        }
        let flow = self.coverage.flow();
        let across = self.across_menus();
        let candidates = self.candidates(&across, FOLLOWERS.max(count / 16));

        // Each choice makes those dearer that share an event, the state or the component with it.
        let mut uses = FxHashMap::<(u8, usize), u64>::default();
        let keys = |Candidate { pair, link, .. }: &Candidate| {
            let component = flow.model().event(pair[0]).component.index();
            [
                (0, pair[0].index()),
                (0, pair[1].index()),
                (1, link.state),
                (2, component),
            ]
        };
        let price = |it: &Candidate, uses: &FxHashMap<_, u64>| {
            let [first, second, state, component] =
                keys(it).map(|key| uses.get(&key).map_or(0, |it| *it));
            let crowding = 8 + 4 * (first + second) + 2 * state + component / 4;
            (
                !self.is_touched(&it.pair),
                it.link.verdict,
                it.link.cost * crowding,
            )
        };
        let priced = candidates.iter().enumerate();
        let mut queue =
            BinaryHeap::from_iter(priced.map(|(index, it)| Reverse((price(it, &uses), index))));
        let mut chosen = Vec::new();
        while chosen.len() < count
            && let Some(Reverse((earlier, index))) = queue.pop()
        {
            let (candidate, now) = (&candidates[index], price(&candidates[index], &uses));
            if now > earlier {
                queue.push(Reverse((now, index)));
            } else if let Some(gap) = self.spell_out(candidate, &across) {
                (keys(candidate).into_iter()).for_each(|key| *uses.entry(key).or_default() += 1);
                chosen.push(gap);
            }
        }
        chosen
    }

    fn candidates(self, across: &Flow, most: usize) -> Vec<Candidate> {
        let (model, performed) = (across.model(), self.performed_across_menus());
        let set = |events: &mut dyn Iterator<Item = EventId>| {
            let mut set = FixedBitSet::with_capacity(model.events().len());
            set.extend(events.map(EventId::index));
            set
        };
        let closes = |&event: &EventId| {
            let event = model.event(event);
            event.component != model.root()
                && (event.kind() == Kind::Termination || event.entry.closes_dialog)
        };
        let (closers, touched) = (
            set(&mut across.events().filter(closes)),
            set(&mut self.touched.iter().copied()),
        );
        let mut candidates = Vec::new();
        for first in across.events() {
            let direct = set(&mut across.followers(first));
            let behind = model
                .event(first)
                .entry
                .global
                .then(|| FixedBitSet::from_iter(closers.difference(&direct)));
            for (seconds, is_behind_dialog) in [(Some(direct), false), (behind, true)] {
                let Some(mut seconds) = seconds else { continue };
                seconds.grow(model.events().len());
                (performed.get(&first).into_iter().flatten())
                    .for_each(|it| seconds.remove(it.index()));
                let preferred = &seconds & &touched;
                seconds.difference_with(&preferred);
                let closest =
                    [preferred, seconds].map(|it| self.relations.closest(first, it, most));
                candidates.extend(closest.concat().into_iter().filter_map(|second| {
                    Some(Candidate {
                        pair: [first, second],
                        link: self.relations.link(first, second)?,
                        is_behind_dialog,
                    })
                }));
            }
        }
        candidates
    }

    /// By event: those that tests performed next, not counting menus.
    fn performed_across_menus(self) -> FxHashMap<EventId, FxHashSet<EventId>> {
        let mut followers = FxHashMap::<_, FxHashSet<_>>::default();
        let model = self.coverage.model();
        for recording in self.coverage.recordings() {
            if Origins::of(recording).intersects(self.origins) && !recording.unordered {
                let events = recording.events.iter().copied();
                let events = events.filter(|&it| model.event(it).kind() != Kind::MenuOpen);
                for (first, second) in events.clone().zip(events.skip(1)) {
                    followers.entry(first).or_default().insert(second);
                }
            }
        }
        followers
    }

    fn spell_out(self, candidate: &Candidate, across: &Flow) -> Option<RankedGap> {
        let [first, second] = candidate.pair;
        let reason = self.relations.reason(first, second)?;
        if candidate.is_behind_dialog {
            let mut route = self.route(&[second])?;
            route.insert(route.len() - 1, first);
            return Some(RankedGap {
                kind: GapKind::BehindDialog,
                events: candidate.pair.to_vec(),
                reason: format!("behind the dialog, {reason}"),
                route: Some(route),
            });
        }
        let events = self.with_menus(&candidate.pair, across)?;
        Some(RankedGap {
            kind: super::kind_of(&events),
            route: Some(self.route(&events)?),
            events,
            reason,
        })
    }

    pub(super) fn across_menus(self) -> Flow {
        let flow = self.coverage.flow();
        let criteria = Criteria {
            skip_menus: true,
            ..flow.criteria().clone()
        };
        Flow::new(flow.model(), &criteria).expect("these criteria were applied before")
    }

    /// A sequence of `across`, with those menus between its events that the criteria count.
    pub(super) fn with_menus(self, sequence: &[EventId], across: &Flow) -> Option<Vec<EventId>> {
        let mut events = across.route(sequence)?;
        let mut own = (0..events.len())
            .rev()
            .filter(|&it| !across.skips(events[it]));
        events.drain(..own.nth(sequence.len() - 1)?);
        events.retain(|&it| !self.coverage.flow().skips(it));
        Some(events)
    }
}
