//! The gaps that the model alone shows: events, terminations, pairs and longer sequences.
//!
//! A gap that another implies says less: nobody needs to hear first of each button in a dialog that
//! was never opened. So gaps at the edge of what was tested come first, and components take turns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Ranking;
use crate::report::GapKind;
use crate::{Crossing, EventId, Kind, Scope};

/// The order of gaps: by these fields, the smallest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    untouched: bool,
    /// Closing another gap comes first anyway.
    implied: bool,
    /// An invocation is as urgent as an event.
    urgency: GapKind,
    /// How many gaps like it its component has before it.
    turn: usize,
    pub(super) kind: GapKind,
    /// Acting on the application finds more faults than showing a menu.
    menus: usize,
    distance: Option<usize>,
    pub(super) events: Vec<EventId>,
}

impl Ranking<'_> {
    /// The missed invocations, and the other missed events.
    pub(super) fn missed_events(self) -> Vec<Candidate> {
        let (flow, model) = (self.coverage.flow(), self.coverage.model());
        let has_opened = |&opener: &EventId| self.coverage.invocation(opener).by(self.origins);
        let (opened, unopened): (FxHashSet<_>, _) = flow.invocations().partition(has_opened);
        let dialog = |&opener: &EventId| model.event(opener).opens;
        let entered: FxHashSet<_> = opened.iter().filter_map(dialog).collect();
        let shut = &unopened.iter().filter_map(dialog).collect::<FxHashSet<_>>() - &entered;

        let is_missed = |event: &EventId| unopened.contains(event) || self.is_missed(&[*event]);
        let missed: Vec<_> = flow.events().filter(is_missed).collect();
        // An item says more than its menu, which a test opens on the way.
        let on_the_way = FxHashSet::from_iter(missed.iter().map(|&it| model.event(it).parent));
        let candidate = |event| {
            let kind = match unopened.contains(&event) {
                true => GapKind::Invocation,
                false => GapKind::Event,
            };
            let implied = shut.contains(&model.event(event).component)
                || on_the_way.contains(&Scope::Menu(event));
            self.candidate(kind, vec![event], implied)
        };
        self.in_order(missed.into_iter().map(candidate).collect())
    }

    /// Up to `terminations` of those, and about `count` each of the pairs and longer sequences.
    pub(super) fn missed_sequences(self, terminations: usize, count: usize) -> Vec<Candidate> {
        let flow = self.coverage.flow();
        let performed = FxHashSet::from_iter(flow.events().filter(|&it| !self.is_missed(&[it])));
        let is_implied = |events: &[EventId]| !events.iter().all(|it| performed.contains(it));
        let candidate = |kind, events: Vec<_>| {
            let implied = is_implied(&events);
            self.candidate(kind, events, implied)
        };
        let closings = flow.invocation_terminations().map(<[_; 2]>::from);
        let closings = closings
            .filter(|pair| self.is_missed(pair))
            .take(terminations);
        let mut candidates = Vec::from_iter(
            closings.map(|it| candidate(GapKind::InvocationTermination, it.to_vec())),
        );
        let is_short = |&n: &usize| !self.coverage.missed_count(n, self.origins).is_zero();
        let mut short = (2..=flow.criteria().length).filter(is_short);
        match short.next() {
            Some(2) => {
                let pairs = self.pairs(&performed, count).into_iter();
                candidates.extend(pairs.map(|it| candidate(GapKind::Interaction, it.to_vec())));
            }
            // Longer sequences are the next step only once the shorter ones are done.
            Some(n) => {
                let available = self.coverage.missed_count(n, self.origins).to_u64();
                let count = available.map_or(count, |it| it.min(count as u64) as usize);
                let missed = self.coverage.missed(n, self.origins).take(count);
                candidates.extend(missed.map(|it| candidate(GapKind::Sequence, it)));
            }
            None => {}
        }
        self.in_order(candidates)
    }

    fn in_order(self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        candidates.sort_unstable();
        let mut turns = FxHashMap::<_, usize>::default();
        for candidate in &mut candidates {
            let component = self.coverage.model().event(candidate.events[0]).component;
            let like = (candidate.untouched, candidate.implied, candidate.urgency);
            let turn = turns.entry((like, component)).or_default();
            candidate.turn = *turn;
            *turn += 1;
        }
        candidates.sort_unstable();
        candidates
    }

    fn candidate(self, kind: GapKind, events: Vec<EventId>, implied: bool) -> Candidate {
        Candidate {
            untouched: !self.is_touched(&events),
            implied,
            urgency: kind.max(GapKind::Event),
            turn: 0,
            kind,
            menus: events.iter().filter(|&&event| self.is_menu(event)).count(),
            distance: self.coverage.flow().distance(events[0]),
            events,
        }
    }

    fn is_menu(self, event: EventId) -> bool {
        self.coverage.model().event(event).kind() == Kind::MenuOpen
    }

    fn is_missed(self, events: &[EventId]) -> bool {
        !self.coverage.sequence(events).by(self.origins)
    }

    /// Up to `count` missed pairs of each component. Its events take turns at beginning one.
    fn pairs(self, performed: &FxHashSet<EventId>, count: usize) -> Vec<[EventId; 2]> {
        let (flow, model) = (self.coverage.flow(), self.coverage.model());
        let (mut pairs, mut taken) = (Vec::new(), FxHashSet::default());
        let mut uses = vec![0; model.events().len()];
        let liking = |event| {
            (
                !self.is_touched(&[event]),
                !performed.contains(&event),
                self.is_menu(event),
            )
        };
        // Those pairs are gaps of their own kind.
        let closes_at_once = |first, second| {
            model.event(second).kind() == Kind::Termination
                && matches!(
                    flow.crossing(first, second),
                    Some(Crossing::Enter | Crossing::Replace)
                )
        };
        for component in model.components() {
            let mut firsts = model.component(component).events.clone();
            firsts.retain(|&it| flow.counts(it));
            firsts.sort_by_key(|&it| liking(it));
            let (mut firsts, enough) = (
                std::collections::VecDeque::from(firsts),
                pairs.len() + count,
            );
            while pairs.len() < enough
                && let Some(first) = firsts.pop_front()
            {
                let mut seconds = Vec::from_iter(flow.followers(first));
                seconds.sort_by_cached_key(|&it| (liking(it), it == first, uses[it.index()]));
                let is_wanted = |&it: &EventId| {
                    !taken.contains(&[first, it])
                        && !closes_at_once(first, it)
                        && self.is_missed(&[first, it])
                };
                if let Some(second) = seconds.into_iter().find(is_wanted) {
                    uses[second.index()] += 1;
                    taken.insert([first, second]);
                    pairs.push([first, second]);
                    firsts.push_back(first);
                }
            }
        }
        pairs
    }
}
