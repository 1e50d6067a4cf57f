//! Chooses the gaps that are most worth a test.
//!
//! A gap that another implies says nothing new: nobody needs to hear of each button in a dialog
//! that was never opened. So gaps at the edge of what was tested come first, and components take
//! turns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::build::at_most;
use super::{Gap, GapKind, LengthFigure, ReportOptions};
use crate::{Coverage, Crossing, EventId, Flow, Kind, Model, Origins, Scope};

/// The most gaps in a report, unless all are asked for.
const GAPS: usize = 20;

/// The most invocation-termination pairs to choose from. They grow as the square of the events.
const TERMINATIONS: usize = 10_000;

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

pub(super) fn gaps(
    coverage: &Coverage,
    lengths: &[LengthFigure],
    options: ReportOptions,
) -> Vec<Gap> {
    let (flow, model) = (coverage.flow(), coverage.model());
    let search = Search::new(coverage);
    let mut candidates = search.events();
    let terminations = if options.all_missing {
        usize::MAX
    } else {
        TERMINATIONS
    };
    candidates.extend(search.terminations().take(terminations));
    let is_short = |cell: &&LengthFigure| !cell.figure.written().is_full();
    if lengths.get(1).filter(is_short).is_some() {
        candidates.extend(search.pairs());
    }
    // Longer sequences are the next step only once the shorter ones are done.
    if let Some(LengthFigure { n: n @ 3.., figure }) = lengths.iter().find(is_short) {
        let count = at_most(GAPS, figure.written().missed().to_u64());
        let missed = coverage.missed(*n, Origins::WRITTEN).take(count);
        candidates.extend(missed.map(|events| search.candidate(GapKind::Sequence, events, false)));
    }
    rank(model, &mut candidates);

    let is_asked_for = |kind| {
        options.all_missing && matches!(kind, GapKind::Invocation | GapKind::InvocationTermination)
    };
    let (best, rest) = candidates.split_at(GAPS.min(candidates.len()));
    let chosen = best
        .iter()
        .chain(rest.iter().filter(|candidate| is_asked_for(candidate.kind)));
    let gap = |candidate: &Candidate| Gap {
        kind: candidate.kind,
        location: model.event(candidate.events[0]).location().cloned(),
        route: flow.route(&candidate.events).map(|route| model.ids(&route)),
        events: model.ids(&candidate.events),
        generated: candidate.generated,
    };
    chosen.map(gap).collect()
}

fn rank(model: &Model, candidates: &mut [Candidate]) {
    candidates.sort_unstable();
    let mut turns = FxHashMap::<_, usize>::default();
    for candidate in &mut *candidates {
        let component = model.event(candidate.events[0]).component;
        let like = (candidate.implied, candidate.generated, candidate.urgency);
        let turn = turns.entry((like, component)).or_default();
        candidate.turn = *turn;
        *turn += 1;
    }
    candidates.sort_unstable();
}

struct Search<'a> {
    coverage: &'a Coverage,
    flow: &'a Flow,
    model: &'a Model,
    /// The events that written tests performed.
    performed: FxHashSet<EventId>,
}

impl<'a> Search<'a> {
    fn new(coverage: &'a Coverage) -> Self {
        let (flow, model) = (coverage.flow(), coverage.model());
        let is_performed = |&event: &EventId| coverage.sequence(&[event]).by(Origins::WRITTEN);
        Self {
            coverage,
            flow,
            model,
            performed: flow.events().filter(is_performed).collect(),
        }
    }

    fn candidate(&self, kind: GapKind, events: Vec<EventId>, implied: bool) -> Candidate {
        let performed = match kind {
            GapKind::Invocation => self.coverage.invocation(events[0]),
            _ => self.coverage.sequence(&events),
        };
        let distance = self.flow.distance(events[0]);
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
        self.model.event(event).kind() == Kind::MenuOpen
    }

    fn is_missed(&self, events: &[EventId]) -> bool {
        !self.coverage.sequence(events).by(Origins::WRITTEN)
    }

    /// The missed invocations, and the other missed events.
    fn events(&self) -> Vec<Candidate> {
        let has_opened = |&opener: &EventId| self.coverage.invocation(opener).by(Origins::WRITTEN);
        let (opened, unopened): (FxHashSet<_>, _) = self.flow.invocations().partition(has_opened);
        let dialog = |&opener: &EventId| self.model.event(opener).opens;
        let entered: FxHashSet<_> = opened.iter().filter_map(dialog).collect();
        let shut = &unopened.iter().filter_map(dialog).collect::<FxHashSet<_>>() - &entered;

        let is_missed =
            |event: &EventId| unopened.contains(event) || !self.performed.contains(event);
        let missed: Vec<_> = self.flow.events().filter(is_missed).collect();
        // An item says more than its menu, which a test opens on the way.
        let on_the_way: FxHashSet<_> = missed
            .iter()
            .map(|&event| self.model.event(event).parent)
            .collect();
        let candidate = |event| {
            let kind = if unopened.contains(&event) {
                GapKind::Invocation
            } else {
                GapKind::Event
            };
            let implied = shut.contains(&self.model.event(event).component)
                || on_the_way.contains(&Scope::Menu(event));
            self.candidate(kind, vec![event], implied)
        };
        missed.into_iter().map(candidate).collect()
    }

    fn terminations(&self) -> impl Iterator<Item = Candidate> {
        let pairs = self.flow.invocation_terminations().map(<[_; 2]>::from);
        pairs.filter(|pair| self.is_missed(pair)).map(|pair| {
            let implied = !pair.iter().all(|event| self.performed.contains(event));
            self.candidate(GapKind::InvocationTermination, pair.to_vec(), implied)
        })
    }

    /// A few missed pairs of each component, whose events were both performed. No two begin alike.
    fn pairs(&self) -> Vec<Candidate> {
        let mut pairs = Vec::new();
        let mut uses = vec![0; self.model.events().len()];
        for component in self.model.components() {
            let mut firsts = self.model.component(component).events.clone();
            firsts.retain(|first| self.performed.contains(first));
            firsts.sort_by_key(|&first| self.is_menu(first));
            let missed = firsts.into_iter().filter_map(|first| {
                let second = self.missed_follower(first, &uses)?;
                uses[second.index()] += 1;
                Some(self.candidate(GapKind::Interaction, vec![first, second], false))
            });
            pairs.extend(missed.take(GAPS));
        }
        pairs
    }

    /// The follower that makes the best gap: no menu, and the least used in other gaps.
    fn missed_follower(&self, first: EventId, uses: &[usize]) -> Option<EventId> {
        // Those pairs are gaps of their own kind.
        let closes_at_once = |second| {
            self.model.event(second).kind() == Kind::Termination
                && matches!(
                    self.flow.crossing(first, second),
                    Some(Crossing::Enter | Crossing::Replace)
                )
        };
        let mut seconds: Vec<_> = self.flow.followers(first).collect();
        seconds.retain(|&second| self.performed.contains(&second) && !closes_at_once(second));
        seconds
            .sort_by_key(|&second| (self.is_menu(second), second == first, uses[second.index()]));
        seconds
            .into_iter()
            .find(|&second| self.is_missed(&[first, second]))
    }
}
