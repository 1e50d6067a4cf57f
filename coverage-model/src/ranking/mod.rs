//! Says which gaps are most worth a test. Reports, gates, plans and the explorer all ask here.
//!
//! First come the events that no test performs, then the pairs whose events share state, and then
//! the rest. What a diff touches goes before all that, and what no known steps perform goes last.

mod basic;
mod related;
mod relations;
mod routes;
mod sightings;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

pub use self::relations::{Relations, SiteState, StateUses};
use self::routes::Hindrance;
pub use self::sightings::{KnownScreens, Sightings};
use crate::report::{Gap, GapKind};
use crate::{Coverage, EventId, Kind, Origins};

/// The most invocation-termination pairs to choose from. They grow as the square of the events.
const TERMINATIONS: usize = 10_000;

static NONE_TOUCHED: BTreeSet<EventId> = BTreeSet::new();
static NONE_BLOCKED: BTreeSet<Vec<EventId>> = BTreeSet::new();

/// The order of an application's gaps. It changes no figure and no verdict.
#[derive(Clone, Copy, Debug)]
pub struct Ranking<'a> {
    /// What is covered.
    pub coverage: &'a Coverage,
    /// The tests that count.
    pub origins: Origins,
    /// Which events share state.
    pub relations: &'a Relations,
    /// What runs saw to be disabled.
    pub sightings: &'a Sightings,
    /// What the explorer tried in vain.
    pub blocked: &'a BTreeSet<Vec<EventId>>,
    /// The events that a diff touches.
    pub touched: &'a BTreeSet<EventId>,
}

/// A gap, and how to close it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RankedGap {
    /// The criterion that asks for it.
    pub kind: GapKind,
    /// What has to be performed in a row.
    pub events: Vec<EventId>,
    /// Why it is worth a test.
    pub reason: String,
    /// A test that closes it, unless none is known.
    pub route: Option<Vec<EventId>>,
}

impl<'a> Ranking<'a> {
    /// The ranking by written tests, with nothing blocked and no diff.
    pub fn new(coverage: &'a Coverage, relations: &'a Relations, sightings: &'a Sightings) -> Self {
        Self {
            coverage,
            origins: Origins::WRITTEN,
            relations,
            sightings,
            blocked: &NONE_BLOCKED,
            touched: &NONE_TOUCHED,
        }
    }

    /// The best `count` gaps, the best first.
    pub fn top(self, count: usize) -> Vec<RankedGap> {
        self.top_with(self.related(count), count)
    }

    /// The same, for a caller that has at least as many of the related pairs already.
    pub(crate) fn top_with(self, related: Vec<RankedGap>, count: usize) -> Vec<RankedGap> {
        let listed = FxHashSet::from_iter(related.iter().map(|it| it.events.clone()));
        let basic = |candidates: Vec<basic::Candidate>| {
            let fresh = candidates
                .into_iter()
                .filter(|it| !listed.contains(&it.events));
            fresh.map(|it| self.gap(it.kind, it.events))
        };
        let events = basic(self.missed_events());
        let rest =
            std::iter::once(()).flat_map(|()| basic(self.missed_sequences(TERMINATIONS, count)));
        let (mut gaps, mut good) = (Vec::new(), 0);
        for gap in events.chain(related).chain(rest) {
            let is_good =
                gap.route.is_some() && (self.touched.is_empty() || self.is_touched(&gap.events));
            good += usize::from(is_good);
            gaps.push(gap);
            if good >= count {
                break;
            }
        }
        gaps.sort_by_key(|gap| (gap.route.is_none(), !self.is_touched(&gap.events)));
        gaps.truncate(count);
        gaps
    }

    /// Every missed invocation and invocation-termination pair.
    pub(crate) fn of_dialogs(self) -> Vec<RankedGap> {
        let all = self
            .missed_events()
            .into_iter()
            .chain(self.missed_sequences(usize::MAX, 0));
        let of_dialogs = all.filter(|it| it.kind != GapKind::Event);
        of_dialogs.map(|it| self.gap(it.kind, it.events)).collect()
    }

    /// The place of any sequence in this order, for a caller that has its own list.
    pub fn key(self, events: &[EventId]) -> impl Ord + use<> {
        let model = self.coverage.model();
        let acts = Vec::from_iter(
            events
                .iter()
                .filter(|&&it| model.event(it).kind() != Kind::MenuOpen),
        );
        let links = acts
            .windows(2)
            .filter_map(|it| self.relations.link(*it[0], *it[1]));
        let closest = links.map(|it| (it.verdict, it.cost)).min();
        (
            self.way(events).is_err(),
            !self.is_touched(events),
            events.len() > 1,
            closest.is_none(),
            closest,
        )
    }

    fn is_touched(self, events: &[EventId]) -> bool {
        events.iter().any(|it| self.touched.contains(it))
    }

    fn gap(self, kind: GapKind, events: Vec<EventId>) -> RankedGap {
        let (flow, mut performed) = (self.coverage.flow(), events.clone());
        // Only an event of its dialog shows that a `maybe` has opened it.
        if kind == GapKind::Invocation && flow.model().event(events[0]).entry.maybe {
            let entered = flow.entered(events[0]);
            performed
                .extend(entered.min_by_key(|&it| {
                    self.way(&[events[0], it]).map_or(usize::MAX, |it| it.len())
                }));
        }
        let way = self.way(&performed);
        let lack = match kind {
            GapKind::Invocation => "never opened its dialog",
            GapKind::Event => "never performed",
            GapKind::InvocationTermination => "never closed this way at once",
            _ => "never in a row",
        };
        let reason = match way {
            Ok(_) => lack.to_owned(),
            Err(Hindrance::Unreachable) => format!("{lack}, and nothing leads there"),
            Err(Hindrance::Blocked) => format!("{lack}, and the explorer found it blocked"),
            Err(Hindrance::Disabled(event)) => {
                format!("{lack}, and `{}` was disabled", flow.model().id(event))
            }
        };
        RankedGap {
            kind,
            events,
            reason,
            route: way.ok(),
        }
    }

    /// The gap of a sequence that the caller has chosen, with or without its menus, if it is one.
    pub fn gap_of(self, chosen: &[EventId]) -> Option<RankedGap> {
        let (&first, &last) = chosen.first().zip(chosen.last())?;
        let events = match self.coverage.flow().position_after(chosen) {
            Some(_) => chosen.to_vec(),
            None => self.with_menus(chosen, &self.across_menus())?,
        };
        let reason = self
            .relations
            .reason(first, last)
            .filter(|_| events.len() > 1);
        let gap = self.gap(kind_of(&events), events);
        Some(match gap.route {
            Some(_) => RankedGap {
                reason: reason.unwrap_or_else(|| "it was asked for".to_owned()),
                ..gap
            },
            None => gap,
        })
    }

    /// A gap as a report names it.
    pub(crate) fn named(self, gap: RankedGap) -> Gap {
        let model = self.coverage.model();
        let performed = match gap.kind {
            GapKind::Invocation => self.coverage.invocation(gap.events[0]),
            _ => self.coverage.sequence(&gap.events),
        };
        Gap {
            kind: gap.kind,
            location: model.event(gap.events[0]).location().cloned(),
            route: gap.route.map(|it| model.ids(&it)),
            events: model.ids(&gap.events),
            reason: gap.reason,
            generated: performed.by(Origins::PASSED),
        }
    }
}

fn kind_of(events: &[EventId]) -> GapKind {
    match events.len() {
        1 => GapKind::Event,
        2 => GapKind::Interaction,
        _ => GapKind::Sequence,
    }
}
