//! Reads a baseline. Within an application, lines may come in any order and more than once, as a
//! merge leaves them.

use std::collections::HashMap;
use std::path::Path;

use eventcov_model::{ComponentEntry, EventEntry, Excluded, ModelFile, WindowEntry, limits};
use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};

use super::{Baseline, FORMAT, Snapshot, damaged, words};
use crate::gate::item::{Item, ItemKind};
use crate::gate::omissions::{Omission, OmissionKind};
use crate::project::baseline_file::{MAGIC, is_conflict_marker, statements};
use crate::support::error::{Error, Result};
use crate::support::files;

const MAX_MILLION_LINES: usize = 2;
const MAX_CONDITIONS: usize = 100;
const MAX_LINE_BYTES: usize = 64 << 10;

pub(super) fn parse(text: &str, file: &Path) -> Result<Baseline> {
    files::check_lines(text, file, MAX_MILLION_LINES)?;
    // Before all else, since a conflict makes other lines look damaged.
    if let Some(index) = text.lines().position(is_conflict_marker) {
        return Err(Error::input("the baseline holds a merge conflict")
            .at(file, index + 1)
            .help("finish the merge, then write the file again with `--save-baseline`"));
    }
    let mut reader = Reader::default();
    for (number, line) in statements(text) {
        reader.number = number;
        let read = reader.read(line);
        read.map_err(|error| error.at(file, reader.number))?;
    }
    match reader.stage {
        Stage::Ended => Ok(reader.baseline),
        Stage::Start => Err(damaged("it is empty").at(file, 1)),
        _ => Err(damaged("it is cut short, with no `end` line").at(file, reader.number)),
    }
}

#[derive(Default)]
struct Reader {
    baseline: Baseline,
    stage: Stage,
    /// The line that an error is about.
    number: usize,
}

#[derive(Default)]
enum Stage {
    #[default]
    Start,
    Conditions,
    Application(Box<Section>),
    Ended,
}

/// The lines of one application, so far.
struct Section {
    name: String,
    begins_at: usize,
    snapshot: Snapshot,
    /// What each `model` line said, by the words that name its subject.
    described: HashMap<Vec<String>, Vec<String>>,
    /// The first line on which each event is said to be covered.
    mentions: HashMap<String, usize>,
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<()> {
        if matches!(self.stage, Stage::Start) {
            return self.read_header(line);
        }
        if line.len() > MAX_LINE_BYTES {
            return Err(damaged("this line is longer than the limit of 64 KiB"));
        }
        let words = words::split(line).ok_or_else(|| damaged("this line has a stray quote"))?;
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        match (&mut self.stage, words.as_slice()) {
            (Stage::Ended, _) => Err(damaged("this line comes after `end`")),
            (_, ["end"]) => self.enter(Stage::Ended),
            (_, ["application", name]) => self.enter(Stage::Application(Box::new(Section::new(
                name,
                self.number,
            )))),
            (Stage::Application(section), words) => section.read(words, self.number),
            (_, ["run", name, values @ ..]) if !values.is_empty() => {
                let conditions = &mut self.baseline.conditions;
                if conditions.0.get(*name).is_some_and(|old| old != values) {
                    return Err(damaged(format!("`{name}` is given twice")));
                }
                conditions.set(name, values);
                if conditions.0.len() > MAX_CONDITIONS {
                    return Err(damaged("it has more `run` lines than any release writes"));
                }
                Ok(())
            }
            _ => Err(damaged("expected a `run` or an `application` line")),
        }
    }

    fn read_header(&mut self, line: &str) -> Result<()> {
        let version = line.strip_prefix(MAGIC);
        let Some(version) = version.and_then(|version| version.trim().parse().ok()) else {
            return Err(Error::input("this is not a baseline")
                .help("check the path, or make the file with `--save-baseline`"));
        };
        FORMAT.check(version)?;
        self.baseline.version = version;
        self.stage = Stage::Conditions;
        Ok(())
    }

    /// Checks and stores the application that ends here.
    fn enter(&mut self, next: Stage) -> Result<()> {
        let Stage::Application(section) = std::mem::replace(&mut self.stage, next) else {
            return match self.stage {
                Stage::Ended => Err(damaged("it holds no application")),
                _ => Ok(()),
            };
        };
        let name = &section.name;
        let fault = if !section.describes(&["root"]) {
            Some((section.begins_at, format!("`{name}` has no `model root`")))
        } else if self.baseline.applications.contains_key(name) {
            Some((section.begins_at, format!("`{name}` is given twice")))
        } else {
            (section.mentions.iter())
                .filter(|(id, _)| !section.describes(&["event", id]))
                .map(|(id, &line)| (line, format!("unknown event `{id}`")))
                .min()
        };
        if let Some((line, cause)) = fault {
            self.number = line;
            return Err(damaged(cause));
        }
        (self.baseline.applications).insert(section.name, section.snapshot);
        Ok(())
    }
}

impl Section {
    fn new(name: &str, begins_at: usize) -> Self {
        Self {
            name: name.to_owned(),
            begins_at,
            snapshot: Snapshot::new(ModelFile::new("")),
            described: HashMap::new(),
            mentions: HashMap::new(),
        }
    }

    fn describes(&self, subject: &[&str]) -> bool {
        self.described.contains_key(&owned(subject))
    }

    fn read(&mut self, words: &[&str], number: usize) -> Result<()> {
        let snapshot = &mut self.snapshot;
        match *words {
            ["model", ref rest @ ..] => self.read_model(rest)?,
            ["covered", kind, ref ids @ ..] => {
                let kind = (ItemKind::ALL.into_iter())
                    .find(|known| known.name() == kind && known.length() == ids.len())
                    .ok_or_else(unreadable)?;
                for &id in ids {
                    self.mentions.entry(id.into()).or_insert(number);
                }
                let events = owned(ids);
                snapshot.covered.insert(Item { kind, events });
            }
            ["excluded", "event", pattern, reason] => {
                let target = Excluded::Event(pattern.into());
                snapshot.exclusions.insert((target, reason.into()));
            }
            ["excluded", "pair", first, second, reason] => {
                let target = Excluded::Pair(first.into(), second.into());
                snapshot.exclusions.insert((target, reason.into()));
            }
            ["handler", id, name] => {
                snapshot.handlers.insert((id.into(), name.into()));
            }
            ["code", id, ref sites @ ..] if !sites.is_empty() => {
                snapshot.fingerprints.insert(id.into(), owned(sites));
            }
            ["requires", title] => {
                snapshot.demands.insert(title.into(), None);
            }
            ["requires", title, least] => {
                let least = least.parse().map_err(|_| unreadable())?;
                snapshot.demands.insert(title.into(), Some(least));
            }
            _ => (snapshot.omissions).push(read_omission(words).ok_or_else(unreadable)?),
        }
        Ok(())
    }

    fn read_model(&mut self, words: &[&str]) -> Result<()> {
        let subject_length = match words.first() {
            Some(&"root") => 1,
            Some(&"window" | &"edge") => 3,
            _ => 2,
        };
        let (subject, rest) = (words.split_at_checked(subject_length)).ok_or_else(unreadable)?;
        match self.described.insert(owned(subject), owned(rest)) {
            Some(earlier) if earlier == rest => return Ok(()),
            Some(_) => {
                let subject = subject.join(" ");
                return Err(damaged(format!(
                    "an earlier line says otherwise of `{subject}`"
                )));
            }
            None => {}
        }
        let model = &mut self.snapshot.model;
        let entries = model.events.len() + model.windows.len() + model.components.len();
        if entries > limits::EVENTS + limits::WINDOWS + limits::COMPONENTS {
            return Err(damaged("its model is larger than the limits of a model"));
        }
        match *words {
            ["root", name] => model.root = name.into(),
            ["component", name, ref details @ ..] => {
                let ([], [unprompted]) = read_details(details, [], ["unprompted"])?;
                model.components.push(ComponentEntry {
                    name: name.into(),
                    unprompted,
                    ..ComponentEntry::default()
                });
            }
            ["window", name, component, ref details @ ..] => {
                let ([within], [open_at_start]) =
                    read_details(details, ["within"], ["open-at-start"])?;
                model.windows.push(WindowEntry {
                    name: name.into(),
                    component: component.into(),
                    within,
                    open_at_start,
                    ..WindowEntry::default()
                });
            }
            ["event", id, component, kind, ref details @ ..] => {
                let kind = Deserialize::deserialize(StrDeserializer::<ValueError>::new(kind));
                let flags = ["maybe", "closes-window", "closes-dialog", "global"];
                let ([within, opens], [maybe, closes_window, closes_dialog, global]) =
                    read_details(details, ["within", "opens"], flags)?;
                model.events.push(EventEntry {
                    within,
                    opens,
                    maybe,
                    closes_window,
                    closes_dialog,
                    global,
                    ..EventEntry::new(id, component, kind.map_err(|_| unreadable())?)
                });
            }
            ["start", id] => model.graph.get_or_insert_default().start.push(id.into()),
            ["edge", first, second] => {
                let follows = &mut model.graph.get_or_insert_default().follows;
                follows.entry(first.into()).or_default().push(second.into());
            }
            _ => return Err(unreadable()),
        }
        Ok(())
    }
}

fn read_omission(words: &[&str]) -> Option<Omission> {
    let [kind, first, second, ref rest @ ..] = *words else {
        return None;
    };
    let kind = OmissionKind::ALL.into_iter().find(|it| it.name() == kind)?;
    let mut omission = match kind {
        OmissionKind::Skipped => Omission::skip(first, second),
        _ => Omission::new(kind, first, second),
    };
    let mut rest = rest.iter();
    if kind == OmissionKind::Merged {
        omission.count = rest.next()?.parse().ok()?;
    }
    omission.fingerprint = rest.next().map(|&word| word.to_owned());
    rest.next().is_none().then_some(omission)
}

/// Reads options that take a value, and flags, in the order of their names.
fn read_details<'a, const V: usize, const F: usize>(
    mut words: &[&'a str],
    options: [&str; V],
    flags: [&'a str; F],
) -> Result<([Option<String>; V], [bool; F])> {
    let values = options.map(|option| match *words {
        [name, value, ref rest @ ..] if name == option => {
            words = rest;
            Some(value.to_owned())
        }
        _ => None,
    });
    let flags = flags.map(|flag| {
        let rest = words.strip_prefix(&[flag]);
        words = rest.unwrap_or(words);
        rest.is_some()
    });
    words
        .is_empty()
        .then_some((values, flags))
        .ok_or_else(unreadable)
}

fn unreadable() -> Error {
    damaged("this line cannot be read")
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
