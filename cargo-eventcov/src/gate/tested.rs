//! An application's coverage, by the tests that the gates count.

use std::collections::BTreeSet;

use eventcov_model::ranking::Ranking;
use eventcov_model::{ApplicationReport, Coverage, EventId, Flow, Model, Origins};

use super::item::{Item, ItemKind};
use super::{Failure, Gate, Status};
use crate::project::applications::Application;

/// The most failures that a gate lists.
pub(super) const MAX_FAILURES: usize = 1_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tested<'a> {
    pub(super) report: &'a ApplicationReport,
    /// There is none for a model file.
    pub(super) source: Option<&'a Application>,
    pub(super) coverage: &'a Coverage,
    pub(super) origins: Origins,
    pub(super) ranking: Ranking<'a>,
}

impl<'a> Tested<'a> {
    pub(super) fn flow(self) -> &'a Flow {
        self.coverage.flow()
    }

    pub(super) fn model(self) -> &'a Model {
        self.coverage.model()
    }

    pub(super) fn covers(self, events: &[EventId]) -> bool {
        self.coverage.sequence(events).by(self.origins)
    }

    pub(super) fn invokes(self, opener: EventId) -> bool {
        self.coverage.invocation(opener).by(self.origins)
    }

    pub(super) fn covered_pairs(self) -> impl Iterator<Item = [EventId; 2]> {
        let performed = self.coverage.performed(2);
        performed.filter_map(move |(pair, it)| it.by(self.origins).then(|| [pair[0], pair[1]]))
    }

    /// Everything that a baseline keeps covered.
    pub(super) fn covered_items(self) -> BTreeSet<Item> {
        let flow = self.flow();
        let sequences = [(1, ItemKind::Event), (2, ItemKind::Pair)].into_iter();
        let sequences = sequences.flat_map(|(length, kind)| {
            let performed = self.coverage.performed(length);
            performed.filter_map(move |(events, it)| it.by(self.origins).then_some((kind, events)))
        });
        let invocations = (flow.invocations().filter(|&opener| self.invokes(opener)))
            .map(|opener| (ItemKind::Invocation, vec![opener]));
        let terminations = (flow.invocation_terminations())
            .map(|(opener, termination)| (ItemKind::Termination, vec![opener, termination]))
            .filter(|(_, events)| self.covers(events));
        let items = sequences.chain(invocations).chain(terminations);
        items
            .map(|(kind, events)| self.item(kind, &events))
            .collect()
    }

    pub(super) fn item(self, kind: ItemKind, events: &[EventId]) -> Item {
        let events = self.model().ids(events);
        Item { kind, events }
    }

    /// The events as a message names them: `` `a` → `b` ``.
    pub(super) fn name(self, events: &[EventId]) -> String {
        format!("`{}`", self.model().ids(events).join("` → `"))
    }

    /// What a test must perform to cover an invocation. A `maybe` one needs an event of its dialog.
    pub(super) fn opening(self, opener: EventId) -> Vec<EventId> {
        let is_maybe = self.model().event(opener).entry.maybe;
        let inside = self.flow().entered(opener).take(usize::from(is_maybe));
        std::iter::once(opener).chain(inside).collect()
    }

    /// A failure that a test of `events` would mend, at the place of `culprit`.
    pub(super) fn failure(self, message: String, culprit: EventId, events: &[EventId]) -> Failure {
        // A gate demands even what was seen to be disabled.
        let route = (self.ranking.route(events)).or_else(|| self.flow().route(events));
        let model = self.model();
        let unreachable = "nothing leads there from the start; see `cargo eventcov check`";
        Failure {
            message,
            location: model.event(culprit).location().cloned(),
            events: model.ids(events),
            fix: route.is_none().then(|| unreachable.to_owned()),
            route: model.ids(&route.unwrap_or_default()),
        }
    }

    /// A gate that fails if there are any failures.
    pub(super) fn gate(
        self,
        name: &str,
        summary: String,
        failures: impl IntoIterator<Item = Failure>,
    ) -> Gate {
        let failures: Vec<_> = failures.into_iter().take(MAX_FAILURES).collect();
        Gate {
            application: self.report.name.clone(),
            name: name.to_owned(),
            component: None,
            status: Status::of(Some(failures.is_empty())),
            summary,
            measured: None,
            threshold: None,
            failures,
        }
    }
}
