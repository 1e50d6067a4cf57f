//! Gives each instance of the application a recording of its own.

use std::borrow::Cow;
use std::collections::BTreeMap;

use eventcov_model::annotations::{
    Assembly, InstanceCount, Trace, TraceRecording, split_by_instance,
};
use eventcov_model::{Location, Origin};

use super::attribution::Owner;
use crate::record::runs::{Process, Run};

/// How many tests get a note of their own.
const NOTED: usize = 10;

#[derive(Debug, Default)]
pub(super) struct Splitter {
    /// The tests in which a new instance is only suspected, with where they make instances.
    doubtful: BTreeMap<Owner, Vec<Location>>,
}

impl Splitter {
    pub(super) fn split<'t>(
        &mut self,
        trace: &'t Trace,
        process: &Process,
        run: &Run,
        assembly: &Assembly,
    ) -> Vec<Cow<'t, TraceRecording>> {
        let mut recordings = Vec::new();
        for recording in &trace.recordings {
            let owner = Owner::of(recording, process);
            let thread = recording.thread.as_deref();
            let instance_count = thread.and_then(|test| run.instances.of_test(&owner.binary, test));
            // The explorer marks its own instances, and a person has one.
            let is_written = owner.origin == Origin::Written && owner.test.is_some();
            let split = is_written.then(|| split_by_instance(recording, instance_count, assembly));
            let Some(split) = split.flatten() else {
                recordings.push(Cow::Borrowed(recording));
                continue;
            };
            recordings.extend(split.recordings.into_iter().map(Cow::Owned));
            if split.is_doubtful && !owner.failed {
                let made_at = match instance_count {
                    Some(InstanceCount::Several { made_at, .. }) => made_at.clone(),
                    _ => Vec::new(),
                };
                self.doubtful.insert(owner, made_at);
            }
        }
        recordings
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let notes = self.doubtful.iter().take(NOTED).map(|(owner, made_at)| {
            let mut lines = Vec::from_iter(made_at.iter().map(Location::to_string));
            lines.dedup();
            let place = match lines.is_empty() {
                true => "each line that makes one".to_owned(),
                false => lines.join(" and "),
            };
            format!(
                "no pair is counted where `{}` may have begun a new instance of the application; \
                to say where each begins, put `eventcov::new_recording();` before {place}",
                owner.test.as_deref().unwrap_or_default()
            )
        });
        let more = self.doubtful.len().saturating_sub(NOTED);
        notes.chain((more > 0).then(|| format!("the same holds for {more} more of the tests")))
    }
}
