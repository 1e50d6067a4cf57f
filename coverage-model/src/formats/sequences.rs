//! Recordings as JSON Lines.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use eventcov_protocol::version::Format;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::is_default;
use super::json::{JsonFormat, check_field};
use crate::coverage::check_recorded;
use crate::{Diagnostic, Location, Model, Origin, Recording};

const FORMAT: JsonFormat = JsonFormat {
    format: Format {
        name: "sequences file",
        version: 1,
    },
    fix: r#"write each recording on one line, as {"test": "name", "events": ["first", "second"]}"#,
};

const FIELDS: &[&str] = &[
    "version",
    "test",
    "events",
    "origin",
    "failed",
    "seconds",
    "unordered",
];

/// One line of a sequences file: the events that a test performed in a row.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `test` and `events`")]
pub struct SequencesLine<'a> {
    /// The version of the format; 1 if absent.
    #[serde(default, skip_serializing_if = "is_default")]
    version: Option<u32>,
    /// The test's name. A test may have several lines, which are never joined.
    test: Cow<'a, str>,
    /// The ids of the events, in order.
    #[serde(borrow)]
    events: Vec<Id<'a>>,
    /// Who chose the events; `written` if absent.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "String", extend("enum" = [Origin::Written, Origin::Generated, Origin::Random, Origin::Manual]))]
    origin: Origin,
    /// The test failed, so it earns no coverage.
    #[serde(default, skip_serializing_if = "is_default")]
    failed: bool,
    /// How long this recording took.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    seconds: Option<f64>,
    /// The order of the events is unknown, so they count at length 1 only.
    #[serde(default, skip_serializing_if = "is_default")]
    unordered: bool,
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    others: BTreeMap<String, IgnoredAny>,
}

/// An event's id.
// Serde borrows text for a field, but copies it for the items of a list.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Id<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> SequencesLine<'a> {
    /// The line for a recording of this model.
    pub fn new(model: &'a Model, recording: &'a Recording) -> Self {
        Self {
            version: None,
            test: recording.test.as_str().into(),
            events: recording
                .events
                .iter()
                .map(|&event| Id(model.id(event).into()))
                .collect(),
            origin: recording.origin,
            failed: recording.failed,
            seconds: recording.duration.map(|duration| duration.as_secs_f64()),
            unordered: recording.unordered,
            others: BTreeMap::new(),
        }
    }

    fn into_recording(self, model: &Model) -> Result<Recording, Diagnostic> {
        FORMAT.format.check(self.version.unwrap_or(1))?;
        self.others
            .keys()
            .try_for_each(|field| check_field(field, FIELDS))?;
        let duration = self.seconds.map(Duration::try_from_secs_f64).transpose();
        let duration = duration.map_err(|_| {
            Diagnostic::error(
                "`seconds` is negative or too large",
                "correct it, or leave it out",
            )
        })?;
        let mut events = Vec::with_capacity(self.events.len());
        for Id(id) in &self.events {
            events.push(
                model
                    .find_event(id)
                    .ok_or_else(|| model.unknown_event(id))?,
            );
        }
        Ok(Recording {
            test: self.test.into_owned(),
            events,
            origin: self.origin,
            failed: self.failed,
            duration,
            unordered: self.unordered,
        })
    }
}

/// A recording as one line of a sequences file, with its newline.
pub fn sequences_line(model: &Model, recording: &Recording) -> String {
    serde_json::to_string(&SequencesLine::new(model, recording))
        .expect("text and finite numbers are valid JSON")
        + "\n"
}

/// Reads a sequences file a line at a time, so that the file never has to fit in memory.
#[derive(Debug)]
pub struct SequencesReader<'a> {
    model: &'a Model,
    file: &'a str,
    lines: u32,
    events: usize,
}

impl<'a> SequencesReader<'a> {
    /// A reader of the recordings of `model`, whose errors name `file`.
    pub fn new(model: &'a Model, file: &'a str) -> Self {
        Self {
            model,
            file,
            lines: 0,
            events: 0,
        }
    }

    /// Reads the next line. A blank one holds no recording.
    ///
    /// # Errors
    ///
    /// If the line is damaged, or names an event that the model lacks.
    pub fn line(&mut self, line: &str) -> Result<Option<Recording>, Diagnostic> {
        self.lines = self.lines.saturating_add(1);
        // Files that were joined may have a byte-order mark on any line.
        let line = line.trim_start_matches('\u{feff}').trim_end();
        if line.is_empty() {
            return Ok(None);
        }
        let parsed: SequencesLine = FORMAT.parse(self.file, self.lines, line)?;
        self.events += parsed.events.len();
        let recording =
            check_recorded(self.events).and_then(|()| parsed.into_recording(self.model));
        recording
            .map(Some)
            .map_err(|error| error.at(Location::new(self.file, self.lines)))
    }

    /// Reads all of a file's text.
    ///
    /// # Errors
    ///
    /// That of the first bad [`line`](Self::line).
    pub fn read(mut self, text: &str) -> Result<Vec<Recording>, Diagnostic> {
        text.lines()
            .filter_map(|line| self.line(line).transpose())
            .collect()
    }
}
