//! The file that says what must stay covered.
//!
//! It holds one fact a line, sorted, so that changes read well and branches merge. Listing the
//! pairs that are not covered would take a line for each of tens of thousands. The file holds the
//! model's shape instead, a line per event, from which they are worked out again.

mod read;
#[cfg(test)]
mod tests;
mod words;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;

use eventcov_model::{Excluded, ModelFile};
use eventcov_protocol::version::Format;

use super::demands::Demands;
use super::item::Item;
use super::omissions::Omission;
use super::source::EventFingerprints;
use crate::support::error::{Error, Result};
use crate::support::{files, git};

pub(super) const FORMAT: Format = Format {
    name: "baseline",
    version: 2,
};
const MAX_SIZE: u64 = 256 << 20;

/// What a run covered, and how it was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Baseline {
    pub(super) version: u64,
    pub(super) conditions: Conditions,
    pub(super) applications: BTreeMap<String, Snapshot>,
}

/// What two runs must agree on to be compared, by name: criteria, features and filters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Conditions(BTreeMap<String, Vec<String>>);

/// One application in a baseline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Snapshot {
    /// Only what decides which event may follow which is stored.
    pub(super) model: ModelFile,
    pub(super) covered: BTreeSet<Item>,
    /// Each with its reason.
    pub(super) exclusions: BTreeSet<(Excluded, String)>,
    /// The id of each event that is a function or a variant, with that one's name.
    pub(super) handlers: BTreeSet<(String, String)>,
    /// Several may be alike.
    pub(super) omissions: Vec<Omission>,
    pub(super) fingerprints: EventFingerprints,
    pub(super) demands: Demands,
}

impl Baseline {
    pub(super) fn read(file: &Path) -> Result<Self> {
        let text = files::read_text_up_to(file, MAX_SIZE).map_err(|error| match file.exists() {
            true => error,
            false => error.help("check the path, or make the file with `--save-baseline`"),
        })?;
        read::parse(&text, file)
    }

    /// Reads the file as it is in a git revision. `name` stands for that in errors.
    pub(super) fn read_from_git(revision: &str, file: &Path, name: &Path) -> Result<Self> {
        let bytes = git::show(revision, file).map_err(|error| {
            Error::input(format!("cannot read the baseline\n{}", error.cause))
                .in_file(name)
                .help("fetch that revision; if it has no baseline yet, compare with this tree's")
        })?;
        read::parse(&files::text_of(&bytes[..], name, MAX_SIZE)?, name)
    }

    /// That version was saved before the counting was corrected, and holds fewer kinds of fact.
    pub(super) fn is_first_version(&self) -> bool {
        self.version == 1
    }

    /// How often it has each line, by application. Fingerprints are left out: they change with any
    /// edit of a handler, and ask for nothing.
    pub(super) fn facts(&self) -> BTreeMap<(String, String), usize> {
        let head = self.head().into_iter().map(|line| (String::new(), line));
        let of_applications = self.applications.iter().flat_map(|(name, snapshot)| {
            let lines = snapshot.lines(false).into_iter();
            lines.map(|line| (name.clone(), line))
        });
        let mut facts = BTreeMap::new();
        for fact in head.chain(of_applications) {
            *facts.entry(fact).or_default() += 1;
        }
        facts
    }

    /// Replaces the file in one step.
    pub(super) fn save(&self, file: &Path) -> Result<()> {
        let text = self.to_text();
        // A baseline that passes a limit must not replace one that can be read.
        read::parse(&text, file)?;
        files::write_atomic(file, text)
    }
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::input(format!("the baseline is damaged: {cause}"))
        .help("restore the file from git, or write it again with `--save-baseline`")
}

impl Snapshot {
    pub(super) fn new(model: ModelFile) -> Self {
        Self {
            model,
            covered: BTreeSet::new(),
            exclusions: BTreeSet::new(),
            handlers: BTreeSet::new(),
            omissions: Vec::new(),
            fingerprints: EventFingerprints::new(),
            demands: Demands::new(),
        }
    }
}

impl Conditions {
    /// A condition with no values is at its default, and is not stored.
    pub(super) fn set(&mut self, name: &str, values: impl IntoIterator<Item: ToString>) {
        let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
        if values.is_empty() {
            self.0.remove(name);
        } else {
            self.0.insert(name.to_owned(), values);
        }
    }

    pub(super) fn get(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// Refuses to compare a run with a baseline that was made in another way.
    pub(super) fn check_same(&self, run: &Self) -> Result<()> {
        let names: BTreeSet<&String> = self.0.keys().chain(run.0.keys()).collect();
        let differences: Vec<String> = (names.into_iter())
            .filter(|&name| self.0.get(name) != run.0.get(name))
            .map(|name| {
                let (then, now) = (self.describe(name), run.describe(name));
                format!("{name}: {then} in the baseline, {now} in this run")
            })
            .collect();
        if differences.is_empty() {
            return Ok(());
        }
        let differences = differences.join("\n");
        Err(Error::input(format!(
            "this run cannot be compared with the baseline\n{differences}"
        ))
        .help("run it as the baseline was run, or save a new one with `--save-baseline`"))
    }

    fn describe(&self, name: &str) -> String {
        let values = self.0.get(name);
        values.map_or("none".to_owned(), |values| {
            format!("`{}`", values.join(" "))
        })
    }
}
