//! Writes one thread's recordings to the trace.

use std::fmt::{self, Display, Formatter};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::fired::Fired;
use super::json::{List, Member, Quoted};
use super::trace;
use crate::driver::{Occurrence, Origin};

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
    rehearsing: bool,
}

impl Default for Recordings {
    /// Those of the calling thread.
    fn default() -> Self {
        Self {
            thread: thread::current().name().map(str::to_owned),
            test: None,
            current: None,
            is_explored: false,
            rehearsing: false,
        }
    }
}

impl Recordings {
    pub(super) fn current(&self) -> Option<u64> {
        self.current
    }

    /// Whether a person wrote what runs now, so that it is the same in every run.
    pub(super) fn is_written(&self) -> bool {
        !self.is_explored && !self.rehearsing
    }

    pub(super) fn write_step(&mut self, fired: &Fired, modal: Option<u64>) {
        if self.rehearsing {
            return;
        }
        let begins = self.current.is_none();
        let recording = *self.current.get_or_insert_with(next_id);
        if begins {
            trace::append(format_args!(
                r#"{{"recording":{{"id":{recording}{}{}}}}}"#,
                Member("thread", self.thread.as_deref().map(Quoted)),
                Member("test", self.test),
            ));
        }
        trace::append(format_args!(
            r#"{{"step":{{"recording":{recording},"event":{}{}{}{}{}{}{}{}{}{}}}}}"#,
            AsJson(&fired.occurrence),
            super::instances::of_step(),
            Member(
                "inside",
                non_empty(&Vec::from_iter(fired.inside.iter().map(AsJson)))
            ),
            Member(
                "also",
                non_empty(&Vec::from_iter(fired.also.iter().map(AsJson)))
            ),
            Member("through", non_empty(&fired.through)),
            Member("layer", fired.widget.map(|widget| widget.layer)),
            Member("modal", modal),
            Member("menu", fired.menu),
            Member("replaces", fired.replaces.then_some(true)),
            Member("breaks", fired.breaks.then_some(true)),
        ));
        // The explorer's tests end with a verdict. Any other process may be killed at any time.
        if !self.is_explored {
            trace::flush();
        }
    }

    /// Adds a handler that ran a pass after the last event, for the same input.
    pub(super) fn write_late(&mut self, fired: &Fired) {
        if let Some(recording) = self.current {
            trace::append(format_args!(
                r#"{{"late":{{"recording":{recording},"event":{}}}}}"#,
                AsJson(&fired.occurrence),
            ));
        }
    }

    pub(super) fn end(&mut self) {
        if let Some(recording) = self.current.take() {
            trace::append(format_args!(r#"{{"end":{recording}}}"#));
        }
    }

    pub(super) fn begin_test(&mut self, name: &str, origin: Origin) {
        self.is_explored = origin != Origin::Written;
        let origin = match origin {
            Origin::Written => "written",
            Origin::Generated => "generated",
            Origin::Random => "random",
        };
        trace::append(format_args!(
            r#"{{"test":{{"id":{},"name":{},"origin":"{origin}"}}}}"#,
            self.test.insert(next_id()),
            Quoted(name),
        ));
    }

    pub(super) fn begin_rehearsal(&mut self) {
        self.rehearsing = true;
    }

    pub(super) fn end_test(&mut self, passed: bool) {
        (self.is_explored, self.rehearsing) = (false, false);
        if let Some(test) = self.test.take() {
            trace::append(format_args!(
                r#"{{"verdict":{{"test":{test},"passed":{passed}}}}}"#
            ));
            trace::flush();
        }
    }
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn non_empty<T>(items: &[T]) -> Option<List<'_, T>> {
    (!items.is_empty()).then_some(List(items))
}

pub(super) struct AsJson<'a>(pub(super) &'a Occurrence);

impl Display for AsJson<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Occurrence { site, label, uses } = self.0;
        write!(
            f,
            r#"{{"site":{site}{}{}}}"#,
            Member("label", label.as_deref().map(Quoted)),
            Member("uses", non_empty(uses)),
        )
    }
}
