//! Holds the findings of all generated tests against the coverage.

use std::collections::BTreeMap;

use super::{BlockCause, Blocked, Exploration, ExploredLength, Failure, Findings};
use crate::{ApplicationReport, Coverage, EventId, Origins};

impl Exploration {
    /// Merges findings, in any order, for the report on `coverage`. None if there are none.
    pub fn new(
        findings: &[Findings],
        coverage: &Coverage,
        report: &ApplicationReport,
    ) -> Option<Self> {
        let longest = findings.iter().map(|found| found.length).max()?;
        let (mut findings, cap) = (findings.to_vec(), report.cap);
        let total = |n| report.length(n)?.total.to_u64();
        findings.sort_by(|a, b| (&a.test, a.steps).cmp(&(&b.test, b.steps)));
        findings.dedup();
        let model = coverage.model();
        let blocked = still_blocked(&findings, coverage);
        let mut exploration = Self {
            tests: findings.len(),
            ..Self::default()
        };

        for (n, total) in (1..=longest).map_while(|n| Some((n, total(n)?))) {
            let of_length = || blocked.iter().filter(|(events, _)| events.len() == n);
            let covered = coverage
                .performed(n)
                .filter(|(_, performed)| performed.by(Origins::PASSED));
            let (count, covered) = (of_length().count() as u64, covered.count() as u64);
            exploration.lengths.push(ExploredLength {
                n,
                blocked: count,
                never_tried: total.saturating_sub(covered + count),
            });
            // Every event and pair is needed for the exclusions.
            let listed = of_length().take(if n > 2 { cap } else { usize::MAX });
            exploration
                .blocked
                .extend(listed.map(|(_, blocked)| blocked.clone()));
        }
        if exploration.lengths.len() >= 2 {
            let untried = coverage
                .missed(2, Origins::PASSED)
                .filter(|pair| !blocked.contains_key(pair));
            exploration.never_tried = untried.take(cap).map(|pair| model.ids(&pair)).collect();
        }
        for found in findings {
            exploration.steps += found.steps;
            exploration
                .out_of_time
                .extend(found.out_of_time.then_some(found.test));
            found
                .failures
                .into_iter()
                .for_each(|failure| exploration.add_failure(failure));
        }
        Some(exploration)
    }

    fn add_failure(&mut self, mut new: Failure) {
        let Some(known) = self.failures.iter_mut().find(|known| known.id == new.id) else {
            return self.failures.push(new);
        };
        let rank = |it: &Failure| (!it.reproducible, it.steps.len(), it.events.len());
        if rank(&new) < rank(known) {
            std::mem::swap(known, &mut new);
        }
        known.occurrences += new.occurrences;
        known.found_at_step = known.found_at_step.min(new.found_at_step);
        known.tests.extend(new.tests);
        known.tests.sort();
    }
}

/// What one test could not perform, another may have. An event that none could is blocked itself.
pub fn still_blocked(
    findings: &[Findings],
    coverage: &Coverage,
) -> BTreeMap<Vec<EventId>, Blocked> {
    let (model, flow) = (coverage.model(), coverage.flow());
    let is_missed = |events: &[EventId]| {
        flow.position_after(events).is_some() && !coverage.sequence(events).by(Origins::PASSED)
    };
    let mut still = BTreeMap::new();
    let mut by_the_way = Vec::new();
    for blocked in findings.iter().flat_map(|found| &found.blocked) {
        let events: Option<Vec<_>> = blocked
            .events
            .iter()
            .map(|id| model.find_event(id))
            .collect();
        let Some(events) = events.filter(|events| is_missed(events)) else {
            continue;
        };
        if let Some(&event) = events.iter().find(|&&event| is_missed(&[event])) {
            let alone = Blocked {
                events: model.ids(&[event]),
                ..blocked.clone()
            };
            // A sequence with a forbidden event is not begun, and so says nothing of its others.
            let is_untried =
                blocked.cause == BlockCause::Never && blocked.events.contains(&blocked.event);
            if model.id(event) == blocked.event {
                still.entry(vec![event]).or_insert(alone);
            } else if !is_untried {
                by_the_way.push((vec![event], alone));
            }
        }
        still.entry(events).or_insert_with(|| blocked.clone());
    }
    // An event's own obstacle says more than that of an event before it.
    for (event, blocked) in by_the_way {
        still.entry(event).or_insert(blocked);
    }
    still
}
