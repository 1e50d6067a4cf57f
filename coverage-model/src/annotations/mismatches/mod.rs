//! Holds the model against what ran.

mod findings;
mod pairs;
mod repairs;
mod sightings;

use std::collections::{BTreeMap, BTreeSet};

use self::findings::Finding;
use self::repairs::Effects;
pub use self::repairs::{Remedy, Repair};
use self::sightings::{Seen, Sightings};
use super::assembly::Meaning;
use super::{Assembly, Occurrence, Trace, TraceRecording};
use crate::report::Mismatch;
use crate::{Diagnostic, EventId, FIXED, Model};

/// How many tests a mismatch names.
const TEST_CAP: usize = 5;

/// Gathers the mismatches of one application, recording by recording.
#[derive(Debug)]
pub struct Mismatches<'a> {
    assembly: &'a Assembly,
    model: &'a Model,
    sightings: Sightings<'a>,
    found: BTreeMap<Finding, Tally>,
    /// Those that a test showed which passed.
    trusted: BTreeSet<Finding>,
    effects: Effects<'a>,
    /// The events that were gestures of their own.
    performed: BTreeSet<Event>,
    /// By inner and outer event.
    nested: BTreeMap<(Event, Event), Tally>,
    /// By credited and other event.
    shared_inputs: BTreeSet<(Event, Event)>,
}

/// Who made a recording, and so how much it proves.
#[derive(Clone, Copy, Debug)]
pub struct Witness<'a> {
    /// Without a test, the order of the events proves nothing.
    pub test: Option<&'a str>,
    /// Only a test that passed calls for a [`Repair`].
    pub passed: bool,
    /// It draws only a piece of the application, so what does not come up proves nothing.
    pub is_of_a_piece: bool,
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
            trusted: BTreeSet::new(),
            effects: Effects::new(assembly),
            performed: BTreeSet::new(),
            nested: BTreeMap::new(),
            shared_inputs: BTreeSet::new(),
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
        for shown in &trace.unlisted {
            if self.assembly.meaning(shown) == Meaning::Unlisted {
                let finding = Finding::UnlistedLabel(shown.site, shown.label.clone());
                self.trusted.insert(finding.clone());
                self.found.entry(finding).or_default();
            }
        }
    }

    /// Takes in one recording.
    pub fn observe(&mut self, recording: &TraceRecording, witness: Witness<'_>) {
        let test = witness.test;
        let mut findings = Vec::new();
        let mut last: Option<Seen<'_>> = None;
        self.sightings.restart();
        for step in &recording.steps {
            if step.breaks {
                findings.extend(last.take().and_then(|last| self.sightings.outcome(&last)));
                self.sightings.restart();
            }
            if self.assembly.meaning(&step.event) == Meaning::Nothing {
                continue;
            }
            let Some(event) = self.event(&step.event, &mut findings) else {
                last = None;
                continue;
            };
            self.performed.insert(event);
            if witness.passed {
                self.effects.see(event, step, test);
            }
            for inner in &step.inside {
                if let Some(inner) = self.event(inner, &mut findings) {
                    self.nested.entry((inner, event)).or_default().add(test);
                }
            }

            for other in &step.also {
                if let Meaning::Event(other) = self.assembly.meaning(other) {
                    self.shared_inputs
                        .extend((other != event).then_some((event, other)));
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
                let behind = self.sightings.dialog_above(&last, event);
                let behind = behind.map(|dialog| Finding::BehindWindow(event, dialog.to_owned()));
                findings.push(
                    behind.unwrap_or_else(|| {
                        pairs::explain(self.assembly.model_file(), &last, &seen)
                    }),
                );
            }
            last = Some(seen);
        }
        // Up to here, each next event showed what came of the one before.
        findings.extend(last.and_then(|last| self.sightings.outcome(&last)));
        findings.retain(|finding| !witness.is_of_a_piece || !finding.is_of_an_absence());
        for finding in findings {
            self.trusted.extend(witness.passed.then(|| finding.clone()));
            self.found.entry(finding).or_default().add(test);
        }
    }

    /// Warns of each input that fired the sites of two events.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let events = &self.assembly.model_file().events;
        self.shared_inputs.iter().map(|&(credited, other)| {
            let [credited, other] = [credited, other].map(|event| &events[event]);
            let [first, second] = [credited, other].map(|event| match event.locations.first() {
                Some(place) => format!("`{}` ({}:{})", event.id, place.file, place.line),
                None => format!("`{}`", event.id),
            });
            Diagnostic::warning(
                format!("one press did two things: {first}, which is credited, and {second}"),
                "if only one is meant, consume the input or test its modifiers; if both are, give them one `name`",
            )
            .at(other.locations.first().cloned())
        })
    }

    /// The annotations that the tests which passed call for.
    pub fn repairs(&self) -> Vec<Repair> {
        let of_findings = self.trusted.iter().filter_map(|finding| {
            let (location, remedy) = finding.remedy(self.assembly)?;
            let (seen, tests) = (
                finding.describe(self.assembly).message,
                &self.found[finding].tests,
            );
            let tests = tests.iter().cloned().collect();
            Some(Repair {
                location,
                remedy,
                seen,
                tests,
            })
        });
        self.effects.repairs().chain(of_findings).collect()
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
            .map(|(finding, tally)| {
                let mut mismatch = finding.describe(self.assembly);
                mismatch
                    .fix
                    .extend(finding.remedy(self.assembly).map(|_| FIXED));
                Mismatch {
                    // A label may have been on screen and never clicked.
                    count: tally.count.max(1),
                    tests: tally.tests.into_iter().collect(),
                    ..mismatch
                }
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
            Meaning::Nothing | Meaning::OtherApplication => {}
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
