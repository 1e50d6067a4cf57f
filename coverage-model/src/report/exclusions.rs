//! Finds the exclusions that match nothing, and those that a test has performed after all.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::ExclusionReport;
use super::build::TEST_CAP;
use crate::diagnostic::spelling_or;
use crate::{Coverage, Diagnostic, EventId, Exclusion, Model, id_matches};

/// Suggesting a spelling reads every id, so only the first few unmatched exclusions get one.
const MOST_SUGGESTIONS: usize = 100;

pub(super) fn review(coverage: &Coverage) -> (Vec<ExclusionReport>, Vec<Diagnostic>) {
    let flow = coverage.flow();
    let (mut reports, mut warnings) = (Vec::new(), Vec::new());
    if flow.exclusions().is_empty() {
        return (reports, warnings);
    }
    let uncounted = uncounted(coverage);
    for (exclusion, matched) in flow.criteria().exclusions.iter().zip(flow.exclusions()) {
        let mut tests = BTreeSet::new();
        for first in matched.first.ones() {
            let is_matched = |second: &Option<EventId>| match (&matched.second, second) {
                (Some(seconds), Some(second)) => seconds.contains(second.index()),
                (seconds, second) => seconds.is_none() && second.is_none(),
            };
            tests.extend(
                uncounted[first]
                    .iter()
                    .filter(|(second, _)| is_matched(second))
                    .flat_map(|(_, tests)| tests),
            );
        }
        let performed_by: Vec<_> = tests
            .into_iter()
            .take(TEST_CAP)
            .map(|test: &str| test.to_owned())
            .collect();
        let target = &exclusion.target;
        let warning = match performed_by.first() {
            _ if matched.count == 0 => Some(unmatched(
                flow.model(),
                exclusion,
                warnings.len() < MOST_SUGGESTIONS,
            )),
            Some(test) => Some(Diagnostic::warning(
                format!("`{target}` is excluded, but the test `{test}` performed it"),
                "remove or narrow the exclusion, so that it counts",
            )),
            None => None,
        };
        warnings.extend(warning.map(|warning| warning.at(exclusion.location.clone())));
        reports.push(ExclusionReport {
            exclusion: exclusion.clone(),
            matched: matched.count,
            performed_by,
        });
    }
    (reports, warnings)
}

/// Per event: the tests that performed it although it does not count, and by second event those
/// that performed a pair that does not.
fn uncounted(coverage: &Coverage) -> Vec<FxHashMap<Option<EventId>, BTreeSet<&str>>> {
    let flow = coverage.flow();
    let mut uncounted = vec![FxHashMap::<_, BTreeSet<_>>::default(); flow.model().events().len()];
    let mut note = |first: EventId, second, test| {
        let tests = uncounted[first.index()].entry(second).or_default();
        if tests.insert(test) && tests.len() > TEST_CAP {
            tests.pop_last();
        }
    };
    for recording in coverage
        .recordings()
        .iter()
        .filter(|recording| !recording.failed)
    {
        let mut last = None;
        for &event in &recording.events {
            if !flow.counts(event) {
                note(event, None, recording.test.as_str());
            }
            if !flow.skips(event)
                && !recording.unordered
                && let Some(first) = last.replace(event)
                && !flow.follows(first, event)
            {
                note(first, Some(event), recording.test.as_str());
            }
        }
    }
    uncounted
}

fn unmatched(model: &Model, exclusion: &Exclusion, suggest: bool) -> Diagnostic {
    let ids = || model.events().map(|event| model.id(event));
    let patterns = exclusion.target.patterns();
    let fix = match patterns
        .into_iter()
        .find(|pattern| !suggest || !ids().any(|id| id_matches(pattern, id)))
    {
        Some(pattern) => spelling_or(
            pattern,
            ids().filter(|_| suggest),
            "correct the pattern, or remove the exclusion",
        ),
        None => "remove the exclusion: the model does not require that pair".to_owned(),
    };
    Diagnostic::warning(
        format!("the exclusion `{}` matches nothing", exclusion.target),
        fix,
    )
}
