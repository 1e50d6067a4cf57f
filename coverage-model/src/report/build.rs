//! Fills a report with the figures and names of a [`Coverage`].

use std::collections::BTreeSet;

use super::table::Table;
use super::{
    ApplicationReport, CoveredSequence, EventReport, FailedTests, Gap, LengthFigure,
    MissedSequence, TestCounts, exclusions, unexpected,
};
use crate::ranking::{RankedGap, Ranking};
use crate::{Coverage, Origin, Origins};

/// The most tests that are named for one event or sequence.
pub(super) const TEST_CAP: usize = 10;

/// The most gaps in a report, unless all are asked for.
const GAPS: usize = 20;

/// How much a report names. Its figures always count everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReportOptions {
    /// The most sequences that a list names at each length.
    pub cap: usize,
    /// Name every missed pair, invocation and invocation-termination pair, whatever the cap.
    pub all_missing: bool,
}

impl Default for ReportOptions {
    fn default() -> Self {
        Self {
            cap: 1000,
            all_missing: false,
        }
    }
}

impl ApplicationReport {
    /// The report on some coverage. What only annotations can tell is left empty, and so are
    /// the [mismatches](Self::find_mismatches).
    pub fn new(coverage: &Coverage, options: ReportOptions) -> Self {
        let (relations, sightings) = Default::default();
        Self::ranked(Ranking::new(coverage, &relations, &sightings), options)
    }

    /// The same, with more to rank the gaps by than the model.
    pub fn ranked(ranking: Ranking<'_>, options: ReportOptions) -> Self {
        let coverage = ranking.coverage;
        let (model, criteria) = (coverage.model(), coverage.flow().criteria());
        let tests = test_counts(coverage);
        let table = Table {
            coverage,
            with_generated: tests.generated + tests.random > 0,
        };
        let (invocations, [invocation, invocation_termination]) = table.invocations();
        let lengths = table.lengths(
            &coverage.covered().application,
            &coverage.totals().application,
            1,
        );
        let (exclusions, exclusion_warnings) = exclusions::review(coverage);
        let related = ranking.related(options.cap.max(GAPS));
        Self {
            name: model.name().to_owned(),
            root: model.component(model.root()).name.clone(),
            skip_menus: criteria.skip_menus,
            tests,
            invocation,
            invocation_termination,
            components: table.components(),
            invocations,
            returns: table.returns(),
            events: events(coverage),
            cap: options.cap,
            test_cap: TEST_CAP,
            covered: covered(coverage, &lengths[1..], options),
            missed: missed(coverage, &lengths[1..], options),
            gaps: gaps(ranking, &related, options),
            related: Vec::from_iter(
                (related.into_iter().take(options.cap)).map(|it| ranking.named(it)),
            ),
            failed: failed(coverage, options),
            exploration: None,
            lengths,
            exclusions,
            warnings: model
                .warnings()
                .iter()
                .cloned()
                .chain(exclusion_warnings)
                .collect(),
            notes: notes(coverage),
            ..Self::default()
        }
    }

    /// Adds the recorded pairs that the model lacks, as mismatches. It is for recordings that come
    /// without annotations, which can tell more.
    pub fn find_mismatches(&mut self, coverage: &Coverage) {
        let (mismatches, more) = unexpected::mismatches(coverage, self.cap.max(1));
        if more {
            self.notes.push(format!(
                "only the first {} mismatches are named",
                mismatches.len()
            ));
        }
        self.mismatches.extend(mismatches);
    }
}

fn gaps(ranking: Ranking<'_>, related: &[RankedGap], options: ReportOptions) -> Vec<Gap> {
    let mut gaps = ranking.top_with(related.iter().take(GAPS).cloned().collect(), GAPS);
    if options.all_missing {
        let mut rest = ranking.of_dialogs();
        rest.retain(|it| {
            gaps.iter()
                .all(|best| (best.kind, &best.events) != (it.kind, &it.events))
        });
        gaps.extend(rest);
    }
    gaps.into_iter().map(|it| ranking.named(it)).collect()
}

fn test_counts(coverage: &Coverage) -> TestCounts {
    let kinds = coverage.recordings().iter().map(|recording| {
        (
            (!recording.failed).then_some(recording.origin),
            &recording.test,
        )
    });
    let mut counts = TestCounts::default();
    for (origin, _) in kinds.collect::<rustc_hash::FxHashSet<_>>() {
        *match origin {
            Some(Origin::Written) => &mut counts.written,
            Some(Origin::Generated) => &mut counts.generated,
            Some(Origin::Random) => &mut counts.random,
            Some(Origin::Manual) => &mut counts.manual,
            None => &mut counts.failed,
        } += 1;
    }
    counts
}

/// Goes through the recordings once, which is far quicker than asking about each event in turn.
fn events(coverage: &Coverage) -> Vec<EventReport> {
    #[derive(Clone, Default)]
    struct Seen<'a> {
        written: u64,
        generated: u64,
        last_test: Option<usize>,
        tests: Vec<&'a str>,
        more_tests: usize,
    }
    let model = coverage.model();
    let mut seen = vec![Seen::default(); model.events().len()];
    let mut passed: Vec<_> = coverage
        .recordings()
        .iter()
        .filter(|recording| !recording.failed)
        .collect();
    passed.sort_unstable_by_key(|recording| &recording.test);
    for (test, recordings) in passed.chunk_by(|a, b| a.test == b.test).enumerate() {
        for recording in recordings {
            let is_written = Origins::of(recording) == Origins::WRITTEN;
            for event in &recording.events {
                let seen = &mut seen[event.index()];
                if !is_written {
                    seen.generated += 1;
                    continue;
                }
                seen.written += 1;
                match seen.last_test.replace(test) {
                    Some(last) if last == test => {}
                    _ if seen.tests.len() < TEST_CAP => seen.tests.push(&recording.test),
                    _ => seen.more_tests += 1,
                }
            }
        }
    }
    let report = |id| {
        let (event, seen) = (model.event(id), &seen[id.index()]);
        EventReport {
            id: event.id().to_owned(),
            component: event.entry.component.clone(),
            kind: event.kind(),
            label: event.entry.label.clone(),
            location: event.location().cloned(),
            count: seen.written,
            generated_count: seen.generated,
            tests: seen.tests.iter().map(|&test| test.to_owned()).collect(),
            more_tests: seen.more_tests,
        }
    };
    coverage.flow().events().map(report).collect()
}

/// `cap`, or fewer if there are only `available`. It spares a search for more than there is.
fn at_most(cap: usize, available: Option<u64>) -> usize {
    available
        .and_then(|available| usize::try_from(available).ok())
        .map_or(cap, |available| available.min(cap))
}

fn covered(
    coverage: &Coverage,
    lengths: &[LengthFigure],
    options: ReportOptions,
) -> Vec<CoveredSequence> {
    let listed = lengths.iter().flat_map(|LengthFigure { n, figure }| {
        let written = coverage
            .performed(*n)
            .filter(|(_, performed)| performed.by(Origins::WRITTEN));
        written.take(at_most(options.cap, Some(figure.covered)))
    });
    let named = listed.map(|(events, performed)| {
        let (tests, more_tests) = performed.first_tests(Origins::WRITTEN, TEST_CAP);
        CoveredSequence {
            events: coverage.model().ids(&events),
            tests: tests.into_iter().map(str::to_owned).collect(),
            more_tests,
        }
    });
    named.collect()
}

fn missed(
    coverage: &Coverage,
    lengths: &[LengthFigure],
    options: ReportOptions,
) -> Vec<MissedSequence> {
    let listed = lengths.iter().flat_map(|LengthFigure { n, figure }| {
        let cap = if options.all_missing && *n == 2 {
            usize::MAX
        } else {
            options.cap
        };
        coverage
            .missed(*n, Origins::WRITTEN)
            .take(at_most(cap, figure.written().missed().to_u64()))
    });
    listed
        .map(|events| MissedSequence {
            generated: coverage.sequence(&events).by(Origins::PASSED),
            events: coverage.model().ids(&events),
        })
        .collect()
}

fn failed(coverage: &Coverage, options: ReportOptions) -> Option<FailedTests> {
    let tests: BTreeSet<_> = coverage
        .recordings()
        .iter()
        .filter(|recording| recording.failed)
        .map(|recording| &recording.test)
        .collect();
    if tests.is_empty() {
        return None;
    }
    let tallies = &coverage.covered().application[..coverage.flow().criteria().length];
    let would_add: Vec<_> = tallies
        .iter()
        .map(|tally| tally.all - tally.passed)
        .collect();
    let sequences = (1..).zip(&would_add).flat_map(|(n, &added)| {
        let only_failed = coverage
            .performed(n)
            .filter(|(_, performed)| !performed.by(Origins::PASSED));
        only_failed
            .take(at_most(options.cap, Some(added)))
            .map(|(events, _)| coverage.model().ids(&events))
    });
    Some(FailedTests {
        tests: tests.into_iter().cloned().collect(),
        sequences: sequences.collect(),
        would_add,
    })
}

fn notes(coverage: &Coverage) -> Vec<String> {
    let unordered = coverage
        .recordings()
        .iter()
        .filter(|recording| recording.unordered && !recording.failed);
    match unordered.map(|recording| recording.events.len()).sum() {
        0 => Vec::new(),
        1 => vec![
            "1 event was recorded outside any test's order, and counts at length 1 only".to_owned(),
        ],
        events => vec![format!(
            "{events} events were recorded outside any test's order, and count at length 1 only"
        )],
    }
}
