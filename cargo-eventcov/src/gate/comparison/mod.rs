//! The gates that compare an application with its baseline.

mod annotations;
mod exclusions;
mod new_pairs;
mod renames;

use std::collections::{BTreeSet, HashSet};

use eventcov_model::{Criteria, Diagnostic, EventId, Exclusion, Flow, Model, Origins};

use self::renames::{Renames, Side};
use super::baseline::Snapshot;
use super::item::{Item, ItemKind};
use super::omissions::Found;
use super::source::EventFingerprints;
use super::tested::Tested;
use super::verdict::Rename;
use super::{ACCEPT, Changes, Failure, Gate};
use crate::project::settings::Percent;
use crate::support::wording::{counted, series};

/// An application now, and as its baseline has it.
pub(super) struct Comparison<'a> {
    now: Tested<'a>,
    then: &'a Snapshot,
    /// What counted then. There is none for a new application.
    old_flow: Option<Flow>,
    is_first_version: bool,
    fingerprints: EventFingerprints,
    renames: Renames,
    new_omissions: Vec<Found>,
    /// By each event's index, the event that it was, if that counted.
    origins: Vec<Option<EventId>>,
    changes: Changes,
}

impl<'a> Comparison<'a> {
    /// Fails if the baseline's model is unsound.
    pub(super) fn new(
        now: Tested<'a>,
        then: &'a Snapshot,
        is_first_version: bool,
    ) -> Result<Self, Diagnostic> {
        let old_flow = (!then.model.events.is_empty()).then(|| old_flow(now, then));
        let old_flow = old_flow.transpose()?;
        let fingerprints = now.event_fingerprints();
        let old = Side {
            model: &then.model,
            fingerprints: &then.fingerprints,
        };
        let new = Side {
            model: now.model().file(),
            fingerprints: &fingerprints,
        };
        let renames = Renames::new(old, new);
        let origin = |event| {
            let flow = old_flow.as_ref()?;
            let old = flow
                .model()
                .find_event(renames.former(now.model().id(event))?);
            old.filter(|&old| flow.counts(old))
        };
        let origins = now.model().events().map(origin).collect();
        let mut comparison = Self {
            now,
            then,
            old_flow,
            is_first_version,
            fingerprints,
            renames,
            new_omissions: Vec::new(),
            origins,
            changes: Changes::default(),
        };
        comparison.new_omissions = annotations::new_omissions(&comparison);
        comparison.changes = comparison.find_changes();
        Ok(comparison)
    }

    /// `is_accepted` says that the percentage of new pairs is not the change's own choice.
    pub(super) fn judge(
        self,
        new_pairs: Option<Percent>,
        is_accepted: bool,
    ) -> (Vec<Gate>, Changes) {
        let gates = vec![
            self.lost_coverage(),
            self.new_event_coverage(),
            new_pairs::judge(&self, new_pairs, is_accepted),
            annotations::judge(&self),
        ];
        (gates, self.changes)
    }

    /// The events that count now and did not then.
    fn new_events(&self) -> impl Iterator<Item = EventId> {
        let events = self.now.flow().events();
        events.filter(|event| self.origins[event.index()].is_none())
    }

    fn is_new_pair(&self, first: EventId, second: EventId) -> bool {
        match (
            &self.old_flow,
            self.origins[first.index()],
            self.origins[second.index()],
        ) {
            (Some(flow), Some(first), Some(second)) => !flow.follows(first, second),
            _ => true,
        }
    }

    /// The events of an item of the baseline, if all are still in the model.
    fn successors(&self, item: &Item) -> Option<Vec<EventId>> {
        let successor = |id: &String| self.now.model().find_event(self.renames.new_id(id)?);
        item.events.iter().map(successor).collect()
    }

    fn find_changes(&self) -> Changes {
        let (flow, model, report) = (self.now.flow(), self.now.model(), self.now.report);
        let invocations: HashSet<_> = flow.invocations().collect();
        let terminations: HashSet<_> = flow.invocation_terminations().collect();
        let exists = |kind, events: &[EventId]| match kind {
            ItemKind::Event => flow.counts(events[0]),
            ItemKind::Invocation => invocations.contains(&events[0]),
            ItemKind::Termination => terminations.contains(&(events[0], events[1])),
            ItemKind::Pair => flow.follows(events[0], events[1]),
        };
        let (mut owed, mut gone) = (BTreeSet::new(), Vec::new());
        for item in &self.then.covered {
            match self.successors(item).filter(|it| exists(item.kind, it)) {
                Some(events) => drop(owed.insert(self.now.item(item.kind, &events))),
                None => gone.push(item.clone()),
            }
        }
        let covered = self.now.covered_items();

        let excluded: HashSet<_> = self.then.exclusions.iter().map(|(it, _)| it).collect();
        let exclusions = report.exclusions.iter().filter(|it| it.matched > 0);
        let exclusions = exclusions.map(|it| &it.exclusion);
        let omitted: HashSet<_> = self.new_omissions.iter().map(|it| &it.location).collect();
        let (renamed, suggested_renames) = self.renames.changed();
        let skips = report.skipped.iter();
        let mut new_events = model.ids(&self.new_events().collect::<Vec<_>>());
        new_events.sort_unstable();
        Changes {
            application: report.name.clone(),
            lost: owed.difference(&covered).cloned().collect(),
            gained: covered.difference(&owed).cloned().collect(),
            gone,
            new_events,
            removed_events: self.renames.removed().map(str::to_owned).collect(),
            renamed,
            suggested_renames,
            new_skips: skips
                .filter(|it| omitted.contains(&it.location))
                .cloned()
                .collect(),
            new_exclusions: exclusions
                .filter(|it| !excluded.contains(&it.target))
                .cloned()
                .collect(),
        }
    }

    fn lost_coverage(&self) -> Gate {
        let lost = &self.changes.lost;
        let kinds = lost.chunk_by(|a, b| a.kind == b.kind);
        let mut counts: Vec<_> = kinds
            .map(|it| counted(it.len(), it[0].kind.name()))
            .collect();
        let excluded = self.excluded_items();
        counts.extend((!excluded.is_empty()).then(|| counted(excluded.len(), "excluded item")));
        let denied = self.denied_pairs();
        counts.extend((!denied.is_empty()).then(|| counted(denied.len(), "mismatched pair")));
        let summary = match counts.is_empty() {
            true => "everything that was covered still is".to_owned(),
            false => format!("{} no longer covered", series(&counts)),
        };
        let failure = |item: &Item| {
            let model = self.now.model();
            let events: Vec<_> = item
                .events
                .iter()
                .filter_map(|id| model.find_event(id))
                .collect();
            let (kind, name) = (item.kind.name(), self.now.name(&events));
            let message = format!("the {kind} {name} is no longer covered");
            let steps = match item.kind {
                ItemKind::Invocation => self.now.opening(events[0]),
                _ => events.clone(),
            };
            let failure = self.now.failure(message, events[0], &steps);
            let mut guesses = self.changes.suggested_renames.iter();
            let guess = guesses.find(|it| item.events.contains(&it.to));
            let help = |Rename { from, to }: &_| {
                format!(
                    "`{to}` seems to replace `{from}`, and so owes its tests; add them, {ACCEPT}"
                )
            };
            Failure {
                fix: guess.map(help).or(failure.fix),
                ..failure
            }
        };
        let failures = lost.iter().map(failure).chain(excluded).chain(denied);
        self.now.gate("lost-coverage", summary, failures)
    }

    /// The covered pairs that the model now calls impossible, although a test still performs them.
    fn denied_pairs(&self) -> Vec<Failure> {
        let (model, flow) = (self.now.model(), self.now.flow());
        let recordings = self.now.coverage.recordings().iter();
        let counted = recordings.filter(|it| {
            !it.failed && !it.unordered && Origins::of(it).intersects(self.now.origins)
        });
        let mut performed = HashSet::new();
        for recording in counted {
            let events = Vec::from_iter(
                recording
                    .events
                    .iter()
                    .copied()
                    .filter(|&it| !flow.skips(it)),
            );
            performed.extend(events.windows(2).map(<[_]>::to_vec));
        }
        let failure = |item: &Item| {
            let events = self.successors(item).filter(|it| performed.contains(it))?;
            let name = self.now.name(&events);
            flow.exclusion_of(&events).is_none().then(|| Failure {
                message: format!(
                    "a test still performs the pair {name}, which the model no longer allows"
                ),
                location: model.event(events[0]).location().cloned(),
                events: model.ids(&events),
                fix: Some(format!("correct the annotations, {ACCEPT}")),
                ..Failure::default()
            })
        };
        let pairs = self
            .changes
            .gone
            .iter()
            .filter(|it| it.kind == ItemKind::Pair);
        pairs.filter_map(failure).collect()
    }

    fn new_event_coverage(&self) -> Gate {
        let untested = self
            .new_events()
            .filter(|&event| !self.now.covers(&[event]));
        let untested: Vec<_> = untested.collect();
        let excluded = self.excluded_new_events();
        let summary = match self.changes.new_events.len() + excluded.len() {
            0 => "there are no new events".to_owned(),
            new => format!(
                "{} of {} covered",
                new - untested.len() - excluded.len(),
                counted(new, "new event")
            ),
        };
        let failure = |event| {
            let message = format!("no test performs the new event {}", self.now.name(&[event]));
            let failure = self.now.failure(message, event, &[event]);
            let mut suggestions = self.changes.suggested_renames.iter();
            let suggestion = suggestions.find(|it| it.to == self.now.model().id(event));
            let help = |Rename { from, .. }: &_| format!("if it was renamed, add `was = {from:?}`");
            Failure {
                fix: suggestion.map(help).or(failure.fix),
                ..failure
            }
        };
        let failures = untested.into_iter().map(failure).chain(excluded);
        self.now.gate("new-events", summary, failures)
    }
}

fn old_flow(now: Tested<'_>, then: &Snapshot) -> Result<Flow, Diagnostic> {
    let model = Model::new(then.model.clone()).map_err(|mut errors| errors.swap_remove(0))?;
    let exclusions = then.exclusions.iter().cloned();
    let exclusions = exclusions.map(|(target, reason)| Exclusion {
        target,
        reason,
        location: None,
    });
    let criteria = Criteria {
        exclusions: exclusions.collect(),
        ..now.flow().criteria().clone()
    };
    Flow::new(&model, &criteria)
}
