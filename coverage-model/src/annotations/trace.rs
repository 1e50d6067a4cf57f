//! Reads what one process recorded.

use std::collections::BTreeSet;
use std::sync::Arc;

use eventcov_protocol::trace::{Aftermath, FORMAT, Occurrence, Record, Step, UnownedControl};
use rustc_hash::FxHashMap;

use super::lines::records;
use super::{SiteKey, TraceError};
use crate::Origin;

/// What one process recorded.
#[derive(Debug, Default)]
pub struct Trace {
    /// Its recordings, in the order in which they began.
    pub recordings: Vec<TraceRecording>,
    /// The sites that turned out to read something other than a `Response`.
    pub foreign: BTreeSet<SiteKey>,
    /// The controls that belong to no site.
    pub controls: BTreeSet<UnownedControl>,
    /// The widgets on screen whose label the `each` of their site lacks.
    pub unlisted: Vec<Occurrence>,
    /// The last line, if it is incomplete. Only a process that was killed leaves one.
    pub cut_short_at: Option<usize>,
}

impl Trace {
    /// Breaks the sequence at each key that no site took, since code without annotations may have.
    pub fn break_at_idle_keys(&mut self) {
        for step in self.recordings.iter_mut().flat_map(|it| &mut it.steps) {
            step.breaks |= step.after_key;
        }
    }
}

/// The events of one thread, from one start of the application.
#[derive(Clone, Debug, Default)]
pub struct TraceRecording {
    /// The thread's name, which under libtest and nextest is the test's.
    pub thread: Option<String>,
    /// The test, if the program named it.
    pub test: Option<NamedTest>,
    /// It ended in order: its thread ended, or another recording began.
    pub finished: bool,
    /// Its events.
    pub steps: Vec<Step>,
}

/// A test that the program named itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedTest {
    /// Its name.
    pub name: String,
    /// Who made it.
    pub origin: Origin,
    /// It ended, and passed.
    pub passed: bool,
}

/// Reads a trace file.
pub fn parse_trace(bytes: &[u8]) -> Result<Trace, TraceError> {
    let whole = bytes
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(bytes.len(), |end| end + 1);
    let mut reader = Reader::default();
    let mut last_line = 1;
    for record in records(FORMAT, &bytes[..whole])? {
        let (line, record) = record?;
        last_line = line;
        reader.take(record).ok_or_else(|| {
            TraceError::new(
                line,
                "the trace is damaged: this line refers to one that is missing",
            )
        })?;
    }
    reader.trace.cut_short_at = (whole < bytes.len()).then_some(last_line + 1);
    Ok(reader.trace)
}

#[derive(Default)]
struct Reader {
    trace: Trace,
    /// The indices of the recordings that have not ended.
    open: FxHashMap<u64, usize>,
    /// The tests without a verdict, with the indices of their recordings.
    tests: FxHashMap<u64, (NamedTest, Vec<usize>)>,
    screens: FxHashMap<u64, Arc<[SiteKey]>>,
    disabled: FxHashMap<u64, Arc<[SiteKey]>>,
}

impl Reader {
    fn take(&mut self, record: Record) -> Option<()> {
        match record {
            Record::Test { id, name, origin } => {
                self.tests.insert(
                    id,
                    (
                        NamedTest {
                            name,
                            origin,
                            passed: false,
                        },
                        Vec::new(),
                    ),
                );
            }
            Record::Verdict { test, passed } => {
                for index in self.tests.remove(&test)?.1 {
                    self.trace.recordings[index].test.as_mut()?.passed = passed;
                }
            }
            Record::Recording { id, thread, test } => {
                let index = self.trace.recordings.len();
                let mut recording = TraceRecording {
                    thread,
                    ..TraceRecording::default()
                };
                if let Some(test) = test {
                    let (test, recordings) = self.tests.get_mut(&test)?;
                    recordings.push(index);
                    recording.test = Some(test.clone());
                }
                self.open.insert(id, index);
                self.trace.recordings.push(recording);
            }
            Record::Step(mut step) => {
                let steps = &mut self.recording(step.recording)?.steps;
                if let Some(replaced) = steps.pop_if(|_| step.replaces) {
                    step.breaks |= replaced.breaks;
                    step.after_key |= replaced.after_key;
                }
                steps.push(step);
            }
            Record::Late { recording, event } => {
                let step = self.recording(recording)?.steps.last_mut()?;
                if step.event != event && !step.inside.contains(&event) {
                    step.inside.push(event);
                }
            }
            Record::Screen {
                id,
                mut sites,
                disabled,
            } => {
                self.disabled.extend(disabled.map(|it| (id, it.into())));
                sites.sort_unstable();
                self.screens.insert(id, sites.into());
            }
            Record::After {
                recording,
                passes,
                screens,
                modal,
                before,
                settled,
                settled_modal,
            } => {
                let screen = |id: &u64| self.screens.get(id).cloned();
                let disabled = screens.last().and_then(|id| self.disabled.get(id));
                let after = Aftermath {
                    disabled: disabled.cloned().unwrap_or_default(),
                    passes,
                    screens: screens.iter().map(screen).collect::<Option<_>>()?,
                    modal,
                    before: before.as_ref().and_then(screen),
                    settled: settled
                        .as_ref()
                        .and_then(screen)
                        .map(|it| (it, settled_modal)),
                };
                self.recording(recording)?.steps.last_mut()?.after = after;
            }
            Record::End(id) => {
                self.recording(id)?.finished = true;
                self.open.remove(&id);
            }
            Record::Foreign(site) => {
                self.trace.foreign.insert(site);
            }
            Record::Control(control) => {
                self.trace.controls.insert(control);
            }
            Record::Unlisted(shown) => self.trace.unlisted.push(shown),
        }
        Some(())
    }

    fn recording(&mut self, id: u64) -> Option<&mut TraceRecording> {
        self.trace.recordings.get_mut(*self.open.get(&id)?)
    }
}
