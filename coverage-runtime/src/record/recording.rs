//! Writes one thread's recordings to the trace.

use std::fmt::{self, Display, Formatter};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::gestures::Fired;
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
    /// Nothing is written.
    rehearsing: bool,
}

impl Recordings {
    pub(super) fn of_this_thread() -> Self {
        Self {
            thread: thread::current().name().map(str::to_owned),
            test: None,
            current: None,
            rehearsing: false,
        }
    }

    pub(super) fn current(&self) -> Option<u64> {
        self.current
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
        let inside: Vec<_> = fired.inside.iter().map(AsJson).collect();
        trace::append(format_args!(
            r#"{{"step":{{"recording":{recording},"event":{}{}{}{}{}{}{}}}}}"#,
            AsJson(&fired.occurrence),
            super::instances::of_step(),
            Member("inside", (!inside.is_empty()).then_some(List(&inside))),
            Member("layer", fired.widget.map(|widget| widget.layer)),
            Member("modal", modal),
            Member("menu", fired.menu),
            Member("replaces", fired.replaces.then_some(true)),
        ));
        // A test flushes when it ends. Other threads may never end: a person's session is
        // often stopped with Ctrl-C.
        let may_be_test =
            self.test.is_some() || !matches!(self.thread.as_deref(), None | Some("main"));
        if begins && self.test.is_none() || !may_be_test {
            trace::flush();
        }
    }

    pub(super) fn end(&mut self) {
        if let Some(recording) = self.current.take() {
            trace::append(format_args!(r#"{{"end":{recording}}}"#));
        }
    }

    pub(super) fn begin_test(&mut self, name: &str, origin: Origin) {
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
        self.rehearsing = false;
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

struct AsJson<'a>(&'a Occurrence);

impl Display for AsJson<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Occurrence { site, label, uses } = self.0;
        write!(
            f,
            r#"{{"site":{site}{}{}}}"#,
            Member("label", label.as_deref().map(Quoted)),
            Member("uses", (!uses.is_empty()).then_some(List(uses))),
        )
    }
}
