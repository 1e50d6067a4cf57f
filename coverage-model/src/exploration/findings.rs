//! What the explorer could not perform, and what failed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write as _};

use eventcov_protocol::version::Format;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Blemish;
use crate::exact_pattern;

/// What one generated test found. It leaves this as JSON beside its traces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The version of the format: [`Self::FORMAT`].
    pub version: u32,
    /// The application's name.
    pub application: String,
    /// The test's name.
    pub test: String,
    /// The length of the sequences that it planned; 0 if it planned none.
    pub length: usize,
    /// The gestures that it made.
    pub steps: u64,
    /// It ran out of time before it had tried all that it planned.
    pub out_of_time: bool,
    /// The sequences that it tried in vain.
    pub blocked: Vec<Blocked>,
    /// How the application failed.
    pub failures: Vec<Failure>,
    /// What kittest's checks would have stopped at.
    #[serde(default)]
    pub blemishes: BTreeSet<Blemish>,
    /// How often each declared rule was checked, by its key in the settings.
    #[serde(default)]
    pub checks: BTreeMap<String, u64>,
    /// The pairs that it performed both with and without their first event.
    #[serde(default)]
    pub compared: Vec<Compared>,
}

/// A pair that was performed both with and without its first event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compared {
    /// The ids of the two events.
    pub pair: [String; 2],
    /// The first changed what the second did to the screen.
    pub interacts: bool,
}

impl Findings {
    /// The format, with the version that this release writes.
    pub const FORMAT: Format = Format {
        name: "file of findings",
        version: 1,
    };
    /// The extension of the files.
    pub const EXTENSION: &str = "explored";
}

/// What all generated tests of an application found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Exploration {
    /// How many generated tests ran.
    pub tests: usize,
    /// The gestures that they made, leaving out those that shrank failures.
    pub steps: u64,
    /// The tests that ran out of time.
    pub out_of_time: Vec<String>,
    /// At each length that was planned, what became of the sequences that no test covers.
    pub lengths: Vec<ExploredLength>,
    /// Events and sequences that were tried in vain, shortest first, up to the report's `cap` at
    /// each length above 2.
    pub blocked: Vec<Blocked>,
    /// Pairs that are neither covered nor blocked, up to the report's `cap`.
    pub never_tried: Vec<Vec<String>>,
    /// Each way in which the application failed.
    pub failures: Vec<Failure>,
}

impl Exploration {
    /// The blocked events and pairs as exclusions for `eventcov.toml`. What is blocked by a failure
    /// is left out: that is a fault to fix.
    pub fn exclusions(&self) -> String {
        let offered = || {
            self.blocked
                .iter()
                .filter(|blocked| blocked.cause != BlockCause::Fails)
        };
        let whole: BTreeSet<_> = offered()
            .filter(|blocked| blocked.events.len() == 1)
            .flat_map(|blocked| &blocked.events)
            .collect();
        // A JSON string is a TOML string, but for DEL.
        let quoted = |text: &str| {
            serde_json::Value::from(text)
                .to_string()
                .replace('\x7f', "\\u007f")
        };
        let mut toml = String::new();
        for blocked in offered() {
            let target = match &blocked.events[..] {
                [event] => format!("event = {}", quoted(&exact_pattern(event))),
                [first, second] if !whole.contains(first) && !whole.contains(second) => {
                    format!(
                        "pair = [{}, {}]",
                        quoted(&exact_pattern(first)),
                        quoted(&exact_pattern(second))
                    )
                }
                _ => continue,
            };
            let gap = if toml.is_empty() { "" } else { "\n" };
            let _ = writeln!(
                toml,
                "{gap}[[exclude]]\n{target}\nreason = {}",
                quoted(&blocked.reason)
            );
        }
        toml
    }
}

/// The sequences of one length that no test covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExploredLength {
    /// The number of events in each.
    pub n: usize,
    /// How many were tried in vain.
    pub blocked: u64,
    /// How many were not: their test was filtered out or ran out of time.
    pub never_tried: u64,
}

/// A sequence that could not be performed after any prefix that was tried.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Blocked {
    /// Its events.
    pub events: Vec<String>,
    /// What stood in its way.
    pub cause: BlockCause,
    /// The event that it happened to: one of the sequence, or of the way there.
    pub event: String,
    /// The cause and the event in words.
    pub reason: String,
}

/// Why an event could not be performed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum BlockCause {
    /// Its widget was disabled.
    Disabled,
    /// Its widget was not on screen.
    Absent,
    /// The pointer could not hit its widget.
    Covered,
    /// Its gesture was made, and nothing fired.
    Silent,
    /// It has no annotated widget, and no control or key was found that fires it.
    NoControl,
    /// Another event fired with it or in its place.
    Interrupted,
    /// It is a `maybe` event, and went the other way.
    OtherWay,
    /// It makes the application fail.
    Fails,
    /// It is never to be performed, or runs an event that is not.
    Never,
    /// No permitted steps lead to it.
    Unreachable,
    /// It is a drop, and nothing on screen could be dragged.
    Unsupported,
}

/// One way in which the application fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The same for all that fail in the same way.
    pub id: String,
    /// What went wrong.
    pub kind: FailureKind,
    /// The panic's or the invariant's message, or a description.
    pub message: String,
    /// Where it panicked or asked for another frame, as `file:line` or `file:line:column`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The shortest sequence found that fails this way, from the start of the application.
    pub events: Vec<String>,
    /// The gestures of that sequence in words, also those that are no event.
    #[serde(default)]
    pub steps: Vec<String>,
    /// It failed again when that sequence was repeated in a new process.
    pub reproducible: bool,
    /// How often it was met.
    pub occurrences: u64,
    /// The fewest gestures that a test made before it met it.
    pub found_at_step: u64,
    /// The tests that met it.
    pub tests: Vec<String>,
    /// A kittest test that fails this way.
    pub code: String,
    /// The file that later runs replay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
}

impl Failure {
    /// The events that lead to it, or the steps where those say more.
    pub fn way(&self) -> &[String] {
        match self.steps.len() > self.events.len() {
            true => &self.steps,
            false => &self.events,
        }
    }
}

/// What went wrong in a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// A thread panicked.
    Panic,
    /// The invariant did not hold.
    Invariant,
    /// The application never stopped asking for another frame.
    Unsettled,
    /// A step did not end.
    Hang,
    /// The process exited or aborted.
    Exit,
    /// Two widgets had one id.
    IdClash,
    /// Undo led to something that was not shown before.
    Undo,
    /// Focusing a field changed what followed.
    Focus,
}

/// Writes the kind as files spell it.
impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Panic => "panic",
            Self::Invariant => "invariant",
            Self::Unsettled => "unsettled",
            Self::Hang => "hang",
            Self::Exit => "exit",
            Self::IdClash => "id-clash",
            Self::Undo => "undo",
            Self::Focus => "focus",
        })
    }
}
