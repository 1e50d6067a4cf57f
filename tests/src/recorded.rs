//! The order of events, which a report does not show, read from the traces of the last run.

use std::collections::BTreeMap;
use std::fs;

use eventcov_model::annotations::{Assembly, AssemblyOptions, parse_registry, parse_trace};

use crate::{Outcome, Project, cargo, files_in};

/// By thread: ids without `Main.`, and `|` between recordings.
pub type Recorded = BTreeMap<String, String>;

impl Project {
    /// What each thread recorded, with `gap` wherever its sequence breaks.
    pub fn recorded(&self, package: &str, gap: &str) -> Recorded {
        let mut listing = self.prepare(cargo());
        listing.args(["test", "--features", "eventcov/record"]);
        Outcome::of(listing.env("EVENTCOV_REGISTRY", self.path("registry"))).exits(0);
        let sites = parse_registry(&self.read("registry")).unwrap();
        let options = AssemblyOptions {
            own_package: package.to_owned(),
            ..AssemblyOptions::default()
        };
        let assembly = Assembly::new(package, &sites, &options);

        let mut threads = BTreeMap::<_, Vec<_>>::new();
        let mut traces = files_in(&self.path("target/eventcov"));
        traces.retain(|file| file.extension().is_some_and(|it| it == "trace"));
        for trace in traces {
            for recording in parse_trace(&fs::read(trace).unwrap()).unwrap().recordings {
                let pieces = assembly.interpret(&recording).into_iter();
                let events = Vec::from_iter(pieces.map(|ids| ids.join(" "))).join(gap);
                let thread = threads.entry(recording.thread.unwrap()).or_default();
                thread.push(events.replace("Main.", ""));
            }
        }
        let joined = threads.into_iter();
        joined
            .map(|(thread, recordings)| (thread, recordings.join(" | ")))
            .collect()
    }
}

/// Fails with the threads on which the two differ.
#[track_caller]
pub fn assert_same_events(recorded: &Recorded, expected: &Recorded) {
    let unexpected = recorded.keys().filter(|it| !expected.contains_key(*it));
    let threads = expected.keys().chain(unexpected);
    let wrong = threads.filter_map(|thread| {
        let (recorded, expected) = (recorded.get(thread), expected.get(thread));
        (recorded != expected)
            .then(|| format!("{thread}\n  recorded {recorded:?}\n  expected {expected:?}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
