//! Turns the traces of runs into one application's recordings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use eventcov_model::annotations::{Assembly, Mismatches, Repair, Scenes, Trace, Witness};
use eventcov_model::exploration::Findings;
use eventcov_model::ranking::{KnownScreens, Sightings};
use eventcov_model::report::{Mismatch, UnannotatedKind, UnannotatedSite};
use eventcov_model::{Diagnostic, EventId, Location, Model, Origin, Recording, id_matches};

use super::TestId;
use super::attribution::Owner;
use super::instances::Splitter;
use crate::project::applications::Application;
use crate::record::runs::{Harness, Process, Run, TestResult};
use crate::support::error::Result;

/// What the tests of an application did. The order of the runs, and overlaps between them, leave
/// no mark on it.
#[derive(Debug, Default)]
pub(super) struct Observations {
    recordings: BTreeMap<(Owner, Vec<EventId>), Repeats>,
    pub(super) evidence: Evidence,
    /// The folder of the run in which each test was first seen.
    first_runs: BTreeMap<Owner, PathBuf>,
    pub(super) findings: Vec<Findings>,
    /// The tests that nextest had to retry.
    flaky: BTreeSet<String>,
    /// The binaries that left an incomplete trace though their tests passed.
    cut_short: BTreeSet<String>,
    /// The binaries that ended in the middle of their tests.
    ended_early: BTreeSet<String>,
    splitter: Splitter,
    /// The patterns of `ignore-tests`, each with whether it has matched.
    ignored: Vec<(String, bool)>,
}

/// What the runs showed of the annotations themselves.
#[derive(Debug, Default)]
pub(super) struct Evidence {
    pub(super) mismatches: Vec<Mismatch>,
    pub(super) warnings: Vec<Diagnostic>,
    /// The controls that no event owns, by place and name.
    pub(super) controls: BTreeMap<(Location, String), UnannotatedSite>,
    /// Those of them that a test drew which passed.
    pub(super) sure_controls: BTreeSet<(Location, String)>,
    pub(super) repairs: Vec<Repair>,
    /// The places of the `forwards` that led to an event.
    pub(super) forwarded: BTreeSet<Location>,
    pub(super) sightings: Sightings,
}

/// How often a test made one recording. Runs may overlap, so this is the most in any of them.
#[derive(Debug, Default)]
struct Repeats {
    by_run: BTreeMap<PathBuf, usize>,
    duration: Option<Duration>,
}

impl Observations {
    pub(super) fn new(findings: Vec<Findings>, ignored: &[String]) -> Self {
        Self {
            findings,
            ignored: ignored.iter().map(|it| (it.clone(), false)).collect(),
            ..Self::default()
        }
    }

    /// Reads runs whose sites are all those of `assembly`.
    pub(super) fn read(
        &mut self,
        runs: &[(&Run, &Application)],
        assembly: &Assembly,
        model: &Model,
    ) -> Result<()> {
        let mut mismatches = Mismatches::new(assembly, model);
        for (run, application) in runs {
            let passed: BTreeSet<_> = (run.processes().map(|(process, _)| process))
                .filter(|process| process.succeeded)
                .filter_map(only_test)
                .collect();
            let mut unannotated = application.audit.iter().flat_map(|it| &it.unannotated);
            let has_unseen_input = unannotated.any(|it| it.kind != UnannotatedKind::NotBuilt);
            let pieces = application.audit.as_ref().map(|it| &it.pieces[..]);
            let scenes = Scenes::new(assembly, pieces.unwrap_or_default());
            for (process, folder) in run.processes() {
                let binary = &process.binary;
                if !application.is_tested_by(
                    &binary.package,
                    binary.bin.as_deref(),
                    &run.applications,
                ) {
                    tracing::debug!(
                        binary = binary.id,
                        application = application.name,
                        "the binary tests another application"
                    );
                    continue;
                }
                if let Some(test) =
                    only_test(process).filter(|test| !process.succeeded && passed.contains(test))
                {
                    self.flaky.insert(test.1.to_owned());
                    continue;
                }
                self.note_failures(process);
                for trace in process.traces(&folder) {
                    let mut trace = trace?;
                    if has_unseen_input {
                        trace.break_at_idle_keys();
                    }
                    scenes.break_at_set_dialogs(&mut trace);
                    self.take(
                        &trace,
                        process,
                        run,
                        (assembly, model, &scenes),
                        &mut mismatches,
                    );
                }
            }
        }
        // Runs with other sites find the same mismatches at other places.
        for warning in mismatches.warnings() {
            if !self.evidence.warnings.contains(&warning) {
                self.evidence.warnings.push(warning);
            }
        }
        self.evidence.repairs.extend(mismatches.repairs());
        let mut found = mismatches.finish();
        let known = &self.evidence.mismatches;
        found.retain(|new| {
            !known
                .iter()
                .any(|old| old.message == new.message && old.events == new.events)
        });
        self.evidence.mismatches.extend(found);
        Ok(())
    }

    fn take(
        &mut self,
        trace: &Trace,
        process: &Process,
        run: &Run,
        (assembly, model, scenes): (&Assembly, &Model, &Scenes<'_>),
        mismatches: &mut Mismatches<'_>,
    ) {
        mismatches.observe_process(trace);
        self.take_controls(trace, process, assembly, scenes);
        let mut screens = KnownScreens::default();
        let recordings = self.splitter.split(trace, process, run, assembly);
        for recording in recordings.iter().map(|recording| &**recording) {
            let owner = Owner::of(recording, process);
            tracing::debug!(test = owner.test, binary = owner.binary, origin = ?owner.origin, failed = owner.failed, steps = recording.steps.len(), "read a recording");
            if self.ignores(owner.test.as_deref()) {
                continue;
            }
            if owner.failed && owner.test.is_none() && run.passed {
                // A doctest that was meant to panic.
                continue;
            }
            if owner.failed && matches!(owner.origin, Origin::Generated | Origin::Random) {
                // The explorer has performed it again, up to the step that it reports as a failure.
                continue;
            }
            if !owner.failed && owner.origin == Origin::Written {
                let sites = recording.steps.iter().flat_map(|step| &step.through);
                let places = sites.filter_map(|&site| Some(assembly.site(site)?.location()));
                self.evidence.forwarded.extend(places);
            }
            let is_of_libtest = recording.test.is_none()
                && owner.test.is_some()
                && process.harness == Harness::Libtest;
            if !owner.failed
                && recording.test.is_none()
                && (trace.cut_short_at.is_some() || is_of_libtest && !recording.finished)
            {
                self.cut_short.insert(owner.binary.clone());
            }
            let duration = (process.harness == Harness::Nextest && recording.test.is_none())
                .then(|| Duration::from_millis(process.milliseconds));
            // Only what another shard has already shown is passed over.
            let first_run = self
                .first_runs
                .entry(owner.clone())
                .or_insert_with(|| run.folder.clone());
            let mut is_new = *first_run == run.folder;
            for piece in assembly
                .interpret(recording)
                .iter()
                .filter(|piece| !piece.is_empty())
            {
                tracing::trace!(test = owner.test, events = ?piece, "performed in a row");
                let events = piece.iter().filter_map(|id| model.find_event(id)).collect();
                let repeats = self.recordings.entry((owner.clone(), events)).or_default();
                is_new |= repeats.by_run.is_empty();
                *repeats.by_run.entry(run.folder.clone()).or_default() += 1;
                repeats.duration = repeats.duration.max(duration);
            }
            let is_cut_off_walk = owner.origin == Origin::Random && !recording.finished;
            if is_new && !is_cut_off_walk {
                let witness = Witness {
                    test: owner.test.as_deref(),
                    passed: !owner.failed,
                    is_of_a_piece: scenes.is_of_a_piece(recording),
                };
                if witness.passed && !witness.is_of_a_piece {
                    (self.evidence.sightings).observe(
                        recording,
                        model,
                        assembly.table(),
                        &mut screens,
                    );
                }
                mismatches.observe(recording, witness);
            }
        }
    }

    fn take_controls(
        &mut self,
        trace: &Trace,
        process: &Process,
        assembly: &Assembly,
        scenes: &Scenes<'_>,
    ) {
        for control in &trace.controls {
            let mut recordings = trace
                .recordings
                .iter()
                .filter(|it| it.thread == control.thread);
            // Beside a piece of the application stand the test's own widgets.
            let is_the_tests =
                control.code.is_none() && recordings.any(|it| scenes.is_of_a_piece(it));
            let thread = control.thread.as_deref();
            if let Some(entry) = assembly
                .unowned(control)
                .filter(|_| !is_the_tests && !self.ignores(thread))
            {
                let key = (entry.location.clone(), entry.name.clone());
                let result = thread.and_then(|name| process.tests.get(name));
                if result.map_or(process.succeeded, |it| *it == TestResult::Passed) {
                    self.evidence.sure_controls.insert(key.clone());
                }
                self.evidence.controls.insert(key, entry);
            }
        }
    }

    fn ignores(&mut self, test: Option<&str>) -> bool {
        let patterns = self.ignored.iter_mut();
        let matching =
            patterns.filter(|(pattern, _)| test.is_some_and(|it| id_matches(pattern, it)));
        matching.map(|(_, has_matched)| *has_matched = true).count() > 0
    }

    /// A test that failed before its first event has no recording to show for it.
    fn note_failures(&mut self, process: &Process) {
        for (test, result) in &process.tests {
            if self.ignores(Some(test)) {
                continue;
            }
            if *result == TestResult::Unknown && process.harness == Harness::Libtest {
                self.ended_early.insert(process.binary.id.clone());
            } else if *result != TestResult::Passed
                && self.findings.iter().all(|found| found.test != *test)
            {
                let owner = Owner {
                    test: Some(test.clone()),
                    binary: process.binary.id.clone(),
                    origin: Origin::Written,
                    failed: true,
                };
                self.recordings.entry((owner, Vec::new())).or_default();
            }
        }
    }

    pub(super) fn recordings(&self) -> Vec<Recording> {
        let named = self.recordings.iter().zip(self.names());
        let recordings = named.flat_map(|(((owner, events), repeats), test)| {
            let recording = Recording {
                test,
                events: events.clone(),
                origin: owner.origin,
                failed: owner.failed,
                duration: repeats.duration,
                unordered: owner.test.is_none(),
            };
            let times = repeats.by_run.values().copied().max();
            std::iter::repeat_n(recording, times.unwrap_or(1))
        });
        recordings.collect()
    }

    /// The test behind each name in the recordings.
    pub(super) fn tests(&self) -> BTreeMap<String, TestId> {
        let named = self.owners().zip(self.names());
        let tests = named.filter(|(owner, _)| owner.origin != Origin::Manual);
        tests
            .filter_map(|(owner, shown)| {
                let (binary, name) = (owner.binary.clone(), owner.test.clone()?);
                Some((shown, TestId { binary, name }))
            })
            .collect()
    }

    fn owners(&self) -> impl Iterator<Item = &Owner> {
        self.recordings.keys().map(|(owner, _)| owner)
    }

    /// A test goes by its own name, with its binary's in front where that alone tells it apart.
    fn names(&self) -> impl Iterator<Item = String> {
        let mut binaries: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for Owner { test, binary, .. } in self.owners() {
            binaries.entry(test).or_default().insert(binary);
        }
        self.owners().map(move |owner| match &owner.test {
            Some(test) if binaries[&owner.test].len() == 1 => test.clone(),
            Some(test) => format!("{} {test}", owner.binary),
            None => format!("(no known test in {})", place(&owner.binary)),
        })
    }

    /// What a reader of the figures should know.
    pub(super) fn notes(&self) -> Vec<String> {
        let strays = self
            .owners()
            .filter(|owner| owner.test.is_none() && !owner.failed);
        let strays = strays
            .map(|owner| place(&owner.binary).to_owned())
            .collect();
        let unmatched = self.ignored.iter().filter(|(_, has_matched)| !has_matched);
        let unmatched = unmatched
            .map(|(pattern, _)| format!("`{pattern}`"))
            .collect();
        let notes = [
            (
                &unmatched,
                "`ignore-tests` matches no test of this run with",
            ),
            (
                &strays,
                "`eventcov::record_test` gives a test's name to a spawned thread, a child process, a doctest or a custom harness; events without one were in",
            ),
            (
                &self.ended_early,
                "tests that had not finished when their process ended earn nothing, in",
            ),
            (
                &self.cut_short,
                "a process was stopped while it recorded, so its last events are missing, in",
            ),
            (&self.flaky, "only the attempt that passed counts, of"),
        ];
        let notes = notes.into_iter().filter(|(names, _)| !names.is_empty());
        notes
            .map(|(names, text)| format!("{text} {}", listed(names)))
            .chain(self.splitter.notes())
            .collect()
    }
}

/// The binary and test of a process that nextest started.
fn only_test(process: &Process) -> Option<(&str, &str)> {
    let test = process
        .tests
        .keys()
        .next()
        .filter(|_| process.harness == Harness::Nextest)?;
    Some((&process.binary.id, test))
}

fn place(binary: &str) -> &str {
    if binary.is_empty() {
        "an unknown process"
    } else {
        binary
    }
}

fn listed(names: &BTreeSet<String>) -> String {
    const SHOWN: usize = 3;
    let shown: Vec<_> = names.iter().take(SHOWN).map(String::as_str).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
