//! Chooses the gaps that are most worth a test.
//!
//! A gap that another implies says nothing new: nobody needs to hear of each button in a dialog
//! that was never opened. So gaps at the edge of what was tested come first, and components take
//! turns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::build::at_most;
use super::{Gap, GapKind, LengthFigure, ReportOptions};
use crate::{Coverage, EventId, Kind, Origins, Scope};

/// The most gaps in a report, unless all are asked for.
const GAPS: usize = 20;

/// The order of gaps: by these fields, the smallest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// Closing another gap comes first anyway.
    implied: bool,
    generated: bool,
    unreachable: bool,
    /// An invocation is as urgent as an event.
    urgency: GapKind,
    /// How many gaps like it its component has before it.
    turn: usize,
    kind: GapKind,
    /// Acting on the application finds more faults than showing a menu.
    menus: usize,
    distance: Option<usize>,
    events: Vec<EventId>,
}

struct Search<'a> {
    coverage: &'a Coverage,
    /// Per event, whether a written test performed it.
    performed: Vec<bool>,
    /// Per component, whether a gap elsewhere stands in the way to it.
    unopened: Vec<bool>,
}

pub(super) fn gaps(
    coverage: &Coverage,
    lengths: &[LengthFigure],
    options: ReportOptions,
) -> Vec<Gap> {
    let (flow, model) = (coverage.flow(), coverage.model());
    let search = Search::new(coverage);
    let mut candidates: Vec<_> = search.events().chain(search.terminations()).collect();
    if lengths
        .get(1)
        .is_some_and(|pairs| !pairs.figure.written().is_full())
    {
        candidates.extend(search.pairs());
    }
    // Longer sequences are the next step only once the shorter ones are done.
    if let Some(LengthFigure { n: n @ 3.., figure }) =
        lengths.iter().find(|cell| !cell.figure.written().is_full())
    {
        let missed = coverage
            .missed(*n, Origins::WRITTEN)
            .take(at_most(GAPS, figure.written().missed().to_u64()));
        candidates.extend(missed.map(|events| search.candidate(GapKind::Sequence, events, false)));
    }

    candidates.sort_unstable();
    let mut turns = FxHashMap::<_, usize>::default();
    for candidate in &mut candidates {
        let turn = turns
            .entry((
                candidate.implied,
                candidate.generated,
                candidate.urgency,
                model.event(candidate.events[0]).component,
            ))
            .or_default();
        candidate.turn = std::mem::replace(turn, *turn + 1);
    }
    candidates.sort_unstable();

    let is_asked_for = |kind| {
        options.all_missing && matches!(kind, GapKind::Invocation | GapKind::InvocationTermination)
    };
    let chosen = candidates
        .into_iter()
        .enumerate()
        .filter(|(rank, candidate)| *rank < GAPS || is_asked_for(candidate.kind));
    let gap = |(
        _,
        Candidate {
            kind,
            events,
            generated,
            ..
        },
    )| Gap {
        kind,
        location: model.event(events[0]).location().cloned(),
        route: flow.route(&events).map(|route| model.ids(&route)),
        events: model.ids(&events),
        generated,
    };
    chosen.map(gap).collect()
}

impl<'a> Search<'a> {
    fn new(coverage: &'a Coverage) -> Self {
        let model = coverage.model();
        let performed: Vec<_> = model
            .events()
            .map(|event| coverage.sequence(&[event]).by(Origins::WRITTEN))
            .collect();
        let unopened = |component| {
            let component = model.component(component);
            !component.openers.is_empty()
                && !component
                    .openers
                    .iter()
                    .any(|&opener| coverage.invocation(opener).by(Origins::WRITTEN))
        };
        Self {
            coverage,
            unopened: model.components().map(unopened).collect(),
            performed,
        }
    }

    fn candidate(&self, kind: GapKind, events: Vec<EventId>, implied: bool) -> Candidate {
        let performed = match kind {
            GapKind::Invocation => self.coverage.invocation(events[0]),
            _ => self.coverage.sequence(&events),
        };
        let distance = self.coverage.flow().distance(events[0]);
        Candidate {
            implied,
            generated: performed.by(Origins::PASSED),
            unreachable: distance.is_none(),
            urgency: kind.max(GapKind::Event),
            turn: 0,
            kind,
            menus: events.iter().filter(|&&event| self.is_menu(event)).count(),
            distance,
            events,
        }
    }

    fn is_menu(&self, event: EventId) -> bool {
        self.coverage.model().event(event).kind() == Kind::MenuOpen
    }

    /// The missed invocations, and the other missed events.
    fn events(&self) -> impl Iterator<Item = Candidate> {
        let (flow, model) = (self.coverage.flow(), self.coverage.model());
        let invocations: FxHashSet<_> = flow.invocations().collect();
        flow.events().filter_map(move |event| {
            let (kind, covered) = if invocations.contains(&event) {
                (
                    GapKind::Invocation,
                    self.coverage.invocation(event).by(Origins::WRITTEN),
                )
            } else {
                (GapKind::Event, self.performed[event.index()])
            };
            // An item says more than its menu, which a test opens on the way.
            let has_missed_item = || {
                model
                    .component(model.event(event).component)
                    .events
                    .iter()
                    .any(|&item| {
                        model.event(item).parent == Scope::Menu(event)
                            && flow.counts(item)
                            && !self.performed[item.index()]
                    })
            };
            let implied = || {
                self.unopened[model.event(event).component.index()]
                    || self.is_menu(event) && has_missed_item()
            };
            (!covered).then(|| self.candidate(kind, vec![event], implied()))
        })
    }

    fn terminations(&self) -> impl Iterator<Item = Candidate> {
        let pairs = self
            .coverage
            .flow()
            .invocation_terminations()
            .map(<[_; 2]>::from);
        pairs
            .filter(|pair| !self.coverage.sequence(pair).by(Origins::WRITTEN))
            .map(|pair| {
                let implied = !pair.iter().all(|event| self.performed[event.index()]);
                self.candidate(GapKind::InvocationTermination, pair.to_vec(), implied)
            })
    }

    /// For each event that was performed, one missed pair with another that was.
    fn pairs(&self) -> impl Iterator<Item = Candidate> {
        let flow = self.coverage.flow();
        let mut uses = vec![0_usize; self.performed.len()];
        flow.events()
            .filter(|first| self.performed[first.index()])
            .filter_map(move |first| {
                let is_termination = |second| {
                    flow.relation().exits(second).closes
                        && flow
                            .relation()
                            .sets
                            .contains(flow.relation().exits(first).enters, second)
                };
                let mut seconds: Vec<_> = flow
                    .followers(first)
                    .filter(|&second| self.performed[second.index()] && !is_termination(second))
                    .collect();
                let is_missed = |second: &EventId| {
                    !self
                        .coverage
                        .sequence(&[first, *second])
                        .by(Origins::WRITTEN)
                };
                // Spread the pairs over the second events too.
                seconds.sort_by_key(|&second| {
                    (self.is_menu(second), second == first, uses[second.index()])
                });
                let second = seconds.into_iter().find(is_missed)?;
                uses[second.index()] += 1;
                Some(self.candidate(GapKind::Interaction, vec![first, second], false))
            })
    }
}
