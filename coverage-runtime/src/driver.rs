//! What `eventcov-explore` needs to drive an application. It is not public API.
//!
//! It exists while recording is off too, doing nothing, so that no crate has to turn recording on.

pub use eventcov_macros::explored;
pub use eventcov_protocol::trace::{Occurrence, Origin};

pub use crate::widgets::{Placed, Widget};

/// An annotated widget on screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawn {
    /// The site's key.
    pub site: u64,
    /// The keys of the `uses` scopes around it, outermost first.
    pub uses: Vec<u64>,
    /// The widget.
    pub widget: Widget,
}

/// An event that was recorded.
#[derive(Clone, Debug, PartialEq)]
pub struct Performed {
    /// What fired.
    pub event: Occurrence,
    /// Its widget, unless it is a handler or a key.
    pub widget: Option<Widget>,
    /// It is a double click that takes the place of the event before it.
    pub replaces: bool,
}

/// Evaluates to what the thread's recorder gives, or to the default while nothing records.
macro_rules! ask {
    (|$recorder:ident| $answer:expr) => {{
        #[cfg(feature = "record")]
        let answer = crate::record::with_recorder(|$recorder| $answer);
        #[cfg(not(feature = "record"))]
        let answer = None;
        answer.unwrap_or_default()
    }};
}

/// Whether this binary was built to record.
pub const CAN_RECORD: bool = cfg!(feature = "record");

/// Ends the thread's recording. The next event begins another.
#[inline]
pub fn new_recording() {
    ask!(|recorder| recorder.new_recording())
}

/// Attributes the thread's recordings to a test, until [`end_test`].
#[inline]
#[cfg_attr(not(feature = "record"), expect(unused_variables))]
pub fn begin_test(name: &str, origin: Origin) {
    ask!(|recorder| recorder.begin_test(name, origin))
}

/// Leaves the thread's events out of the trace, until [`end_test`].
#[inline]
pub fn begin_unrecorded() {
    ask!(|recorder| recorder.begin_unrecorded())
}

/// Lets the test pass if the thread or the process ends before [`end_test`].
#[inline]
pub fn allow_exit() {
    ask!(|recorder| recorder.allow_exit())
}

/// Has `interceptor` called at every firing on any thread, before the code that the event triggers.
/// Its second argument says that the site fires only on input, such as a click or a key. Only the
/// first call in a process counts.
#[inline]
#[cfg_attr(not(feature = "record"), expect(unused_variables))]
pub fn intercept(interceptor: impl Fn(&Occurrence, bool) + Send + Sync + 'static) {
    #[cfg(feature = "record")]
    crate::record::intercept(Box::new(interceptor));
}

/// Gives the verdict on the test, and writes its recordings to disk.
#[inline]
#[cfg_attr(not(feature = "record"), expect(unused_variables))]
pub fn end_test(passed: bool) {
    ask!(|recorder| recorder.end_test(passed))
}

/// Starts afresh to keep what [`drawn`] and [`take_performed`] give, on this thread.
#[inline]
pub fn watch() {
    ask!(|recorder| recorder.watch())
}

/// The annotated widgets of the last complete pass.
#[inline]
pub fn drawn() -> Vec<Drawn> {
    ask!(|recorder| recorder.drawn())
}

/// The events recorded since the last call.
#[inline]
pub fn take_performed() -> Vec<Performed> {
    ask!(|recorder| recorder.take_performed())
}

/// The controls of the last complete pass that are marked `skip`.
#[inline]
pub fn skipped() -> Vec<Widget> {
    ask!(|recorder| recorder.skipped())
}
