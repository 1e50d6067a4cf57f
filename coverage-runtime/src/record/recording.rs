//! Writes one thread's recordings to the trace.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use eventcov_protocol::trace::{Aftermath, Origin, Record, Step};

use super::fired::Fired;
use super::trace;

/// The recordings of one thread, one after the other.
pub(super) struct Recordings {
    thread: Option<String>,
    /// The explicit test that is running.
    test: Option<u64>,
    /// The open recording. One begins with its first event.
    current: Option<u64>,
    /// The explicit test is one of the explorer's.
    is_explored: bool,
    /// Nothing is written.
    is_unrecorded: bool,
}

/// A recording that has been set aside. It has no id until its first event.
pub(super) struct Recording(Option<u64>);

impl Recording {
    pub(super) fn end(self) {
        if let Some(id) = self.0 {
            trace::append(&Record::End(id));
        }
    }
}

impl Default for Recordings {
    /// Those of the calling thread.
    fn default() -> Self {
        Self {
            thread: thread::current().name().map(str::to_owned),
            test: None,
            current: None,
            is_explored: false,
            is_unrecorded: false,
        }
    }
}

impl Recordings {
    pub(super) fn current(&self) -> Option<u64> {
        self.current
    }

    /// Whether a person wrote what runs now, so that it is the same in every run.
    pub(super) fn is_written(&self) -> bool {
        !self.is_explored && !self.is_unrecorded
    }

    pub(super) fn write_step(
        &mut self,
        fired: &Fired,
        modal: Option<u64>,
        shortcut: Option<String>,
    ) {
        if self.is_unrecorded {
            return;
        }
        let begins = self.current.is_none();
        let recording = *self.current.get_or_insert_with(next_id);
        if begins {
            trace::append(&Record::Recording {
                id: recording,
                thread: self.thread.clone(),
                test: self.test,
            });
        }
        let (state, marked) = super::instances::end_step();
        trace::append(&Record::Step(Step {
            recording,
            event: fired.occurrence.clone(),
            state,
            marked,
            inside: fired.inside.clone(),
            also: fired.also.clone(),
            through: fired.through.clone(),
            layer: fired.widget.map(|widget| widget.layer),
            modal,
            menu: fired.menu,
            shortcut,
            replaces: fired.replaces,
            breaks: fired.breaks,
            after_key: fired.after_key,
            after: Aftermath::default(),
        }));
        // The explorer's tests end with a verdict. Any other process may be killed at any time.
        if !self.is_explored {
            trace::flush();
        }
    }

    /// Adds a handler that ran a pass after the last event, for the same input.
    pub(super) fn write_late(&mut self, fired: &Fired) {
        if let Some(recording) = self.current {
            let event = fired.occurrence.clone();
            trace::append(&Record::Late { recording, event });
        }
    }

    /// The next event begins another recording, unless this one is resumed.
    pub(super) fn pause(&mut self) -> Recording {
        Recording(self.current.take())
    }

    pub(super) fn resume(&mut self, recording: Recording) {
        self.current = recording.0;
    }

    pub(super) fn begin_test(&mut self, name: &str, origin: Origin) {
        self.is_explored = origin != Origin::Written;
        let (id, name) = (*self.test.insert(next_id()), name.to_owned());
        trace::append(&Record::Test { id, name, origin });
    }

    pub(super) fn begin_unrecorded(&mut self) {
        self.is_unrecorded = true;
    }

    pub(super) fn end_test(&mut self, passed: bool) {
        (self.is_explored, self.is_unrecorded) = (false, false);
        if let Some(test) = self.test.take() {
            trace::append(&Record::Verdict { test, passed });
            trace::flush();
        }
    }
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
