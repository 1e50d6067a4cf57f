//! Holds the model against what ran.

mod findings;
mod pairs;
mod sightings;

use std::collections::{BTreeMap, BTreeSet};

use self::findings::Finding;
use self::sightings::{Seen, Sightings};
use super::assembly::Meaning;
use super::{Assembly, Occurrence, Trace, TraceRecording};
use crate::report::Mismatch;
use crate::{EventId, Model};

/// How many tests a mismatch names.
const TEST_CAP: usize = 5;

/// Gathers the mismatches of one application, recording by recording.
#[derive(Debug)]
pub struct Mismatches<'a> {
    assembly: &'a Assembly,
    model: &'a Model,
    sightings: Sightings<'a>,
    found: BTreeMap<Finding, Tally>,
    /// The events that were gestures of their own.
    performed: BTreeSet<Event>,
    /// By inner and outer event.
    nested: BTreeMap<(Event, Event), Tally>,
}

/// An event's index in the model.
type Event = usize;

#[derive(Debug, Default)]
struct Tally {
    count: u64,
    /// The first by name, so that the order of the traces does not matter.
    tests: BTreeSet<String>,
}

impl<'a> Mismatches<'a> {
    /// `model` must be that of `assembly`.
    pub fn new(assembly: &'a Assembly, model: &'a Model) -> Self {
        Self {
            assembly,
            model,
            sightings: Sightings::new(assembly),
            found: BTreeMap::new(),
            performed: BTreeSet::new(),
            nested: BTreeMap::new(),
        }
    }

    /// Takes in what a process noticed outside its recordings.
    pub fn observe_process(&mut self, trace: &Trace) {
        for &key in &trace.foreign {
            if self.assembly.site(key).is_some() {
                self.found
                    .entry(Finding::ForeignType(key))
                    .or_default()
                    .count += 1;
            }
        }
    }

    /// Takes in one recording of `test`. Without a test, the order of its events proves nothing.
    pub fn observe(&mut self, recording: &TraceRecording, test: Option<&str>) {
        let mut findings = Vec::new();
        let mut last: Option<Seen<'_>> = None;
        self.sightings.restart();
        for step in &recording.steps {
            if self.assembly.meaning(&step.event) == Meaning::Nothing {
                continue;
            }
            let Some(event) = self.event(&step.event, &mut findings) else {
                last = None;
                continue;
            };
            self.performed.insert(event);
            for inner in &step.inside {
                if let Some(inner) = self.event(inner, &mut findings) {
                    self.nested.entry((inner, event)).or_default().add(test);
                }
            }

            let seen = self.sightings.see(event, step, last.as_ref());
            findings.extend(seen.misplaced.clone());
            if let Some(last) = last.filter(|_| test.is_some())
                && last.misplaced.is_none()
                && seen.misplaced.is_none()
                && !self
                    .model
                    .allows(EventId::from_index(last.event), EventId::from_index(event))
            {
                findings.push(pairs::explain(self.assembly.model_file(), &last, &seen));
            }
            last = Some(seen);
        }
        // Up to here, each next event showed what came of the one before.
        findings.extend(last.and_then(|last| self.sightings.outcome(&last)));
        for finding in findings {
            self.found.entry(finding).or_default().add(test);
        }
    }

    /// The mismatches, grouped by cause.
    pub fn finish(mut self) -> Vec<Mismatch> {
        for ((inner, outer), tally) in self.nested {
            if !self.performed.contains(&inner) {
                self.found
                    .insert(Finding::OnlyInside { inner, outer }, tally);
            }
        }
        let found = self.found.into_iter();
        found
            .map(|(finding, tally)| Mismatch {
                count: tally.count,
                tests: tally.tests.into_iter().collect(),
                ..finding.describe(self.assembly)
            })
            .collect()
    }

    fn event(&self, fired: &Occurrence, findings: &mut Vec<Finding>) -> Option<Event> {
        match self.assembly.meaning(fired) {
            Meaning::Event(index) => return Some(index),
            Meaning::Unplaced => findings.push(Finding::UnplacedPart(fired.site)),
            Meaning::Unlisted => {
                findings.push(Finding::UnlistedLabel(fired.site, fired.label.clone()))
            }
            Meaning::Nothing | Meaning::Stranger => {}
        }
        None
    }
}

impl Tally {
    fn add(&mut self, test: Option<&str>) {
        self.count += 1;
        if let Some(test) = test.filter(|&test| !self.tests.contains(test)) {
            self.tests.insert(test.to_owned());
            if self.tests.len() > TEST_CAP {
                self.tests.pop_last();
            }
        }
    }
}
