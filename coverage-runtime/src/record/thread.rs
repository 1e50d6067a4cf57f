//! The calls that expansions make, each on the recorder of the calling thread.

use std::cell::RefCell;
use std::future::{Future, poll_fn};
use std::pin::pin;
use std::sync::OnceLock;

use super::recorder::Recorder;
use super::site::Site;
use super::trace;
use crate::driver::Occurrence;

thread_local! {
    static RECORDER: Option<RefCell<Recorder>> =
        trace::is_wanted().then(|| RefCell::new(Recorder::new()));
}

/// Runs `action` unless recording is off or the thread is ending. It never panics.
#[inline]
pub(crate) fn with_recorder<T>(action: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
    RECORDER
        .try_with(|recorder| Some(action(&mut *recorder.as_ref()?.try_borrow_mut().ok()?)))
        .ok()?
}

type Interceptor = Box<dyn Fn(&Occurrence) + Send + Sync>;

static INTERCEPTOR: OnceLock<Interceptor> = OnceLock::new();

pub(crate) fn intercept(interceptor: Interceptor) {
    let _ = INTERCEPTOR.set(interceptor);
}

/// Tells the interceptor of a firing. It may use the recorder, so that must not be borrowed.
pub(super) fn announce(site: &'static Site, label: Option<&str>) {
    if let Some(interceptor) = INTERCEPTOR.get()
        && let Some(occurrence) =
            with_recorder(|recorder| recorder.occurrence(site, label.map(str::to_owned)))
    {
        interceptor(&occurrence);
    }
}

/// Whatever fires while this lives is part of the event that made it.
#[derive(Debug)]
#[must_use]
pub struct Entered(());

impl Drop for Entered {
    fn drop(&mut self) {
        with_recorder(Recorder::leave);
    }
}

/// Fires a handler, a statement, a match arm or a command. Do not hold the guard across `await`.
pub fn enter(site: &'static Site) -> Entered {
    enter_as(site, None)
}

/// Like [`enter`], with the label that says which of the site's `each` this is.
pub fn enter_as(site: &'static Site, label: Option<String>) -> Entered {
    announce(site, label.as_deref());
    with_recorder(|recorder| recorder.enter(Some(site), label));
    Entered(())
}

/// Fires an async handler when it is first polled. What fires during any poll is part of it.
pub async fn scoped<F: Future>(site: &'static Site, label: Option<String>, body: F) -> F::Output {
    announce(site, label.as_deref());
    let mut body = pin!(body);
    let mut unfired = Some((site, label));
    poll_fn(|context| {
        let (site, label) = unfired.take().unzip();
        with_recorder(|recorder| recorder.enter(site, label.flatten()));
        let _entered = Entered(());
        body.as_mut().poll(context)
    })
    .await
}

/// Fires a key, a dismissal or another condition if it holds, and hands it back.
#[inline]
pub fn condition(site: &'static Site, holds: bool) -> bool {
    if holds {
        announce(site, None);
        with_recorder(|recorder| recorder.fire_widget(site, None));
    }
    holds
}

/// Notes that a site that is spelled like a read of a `Response` reads something else.
pub fn foreign(site: &'static Site) {
    with_recorder(|recorder| recorder.foreign(site));
}

/// Taken before `event!` evaluates an expression, whose type is not known until then.
#[derive(Debug)]
#[must_use]
pub struct Mark(Option<usize>);

/// Takes a [`Mark`]. Do not hold it across `await`.
pub fn mark() -> Mark {
    Mark(with_recorder(Recorder::mark))
}

impl Mark {
    /// The expression was a statement: it fires, and what fired since the mark was inside it.
    pub fn statement(self, site: &'static Site, label: Option<String>) {
        if let Some(mark) = self.0 {
            with_recorder(|recorder| recorder.statement(site, label, mark));
        }
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        with_recorder(Recorder::unmark);
    }
}

/// While this lives, a reusable widget's events are those of one of its copies.
#[derive(Debug)]
#[must_use]
pub struct Used(());

/// Enters a `uses` scope.
pub fn uses(site: &'static Site) -> Used {
    with_recorder(|recorder| recorder.begin_use(site));
    Used(())
}

impl Drop for Used {
    fn drop(&mut self) {
        with_recorder(Recorder::end_use);
    }
}
