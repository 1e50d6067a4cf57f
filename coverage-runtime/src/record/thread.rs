//! The calls that expansions make, each on the recorder of the calling thread.

use std::cell::RefCell;
use std::future::{Future, poll_fn};
use std::pin::pin;
use std::sync::OnceLock;

use super::recorder::{Entry, Recorder};
use super::site::{Code, Site};
use super::trace;
use crate::driver::Occurrence;

thread_local! {
    static RECORDER: Option<RefCell<Recorder>> =
        trace::is_wanted().then(|| RefCell::new(Recorder::default()));
}

/// Runs `action` unless recording is off or the thread is ending. It never panics.
#[inline]
pub(crate) fn with_recorder<T>(action: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
    RECORDER
        .try_with(|recorder| Some(action(&mut *recorder.as_ref()?.try_borrow_mut().ok()?)))
        .ok()?
}

type Interceptor = Box<dyn Fn(&Occurrence, bool) + Send + Sync>;

static INTERCEPTOR: OnceLock<Interceptor> = OnceLock::new();

pub(crate) fn intercept(interceptor: Interceptor) {
    let _ = INTERCEPTOR.set(interceptor);
}

/// Tells the interceptor of a firing. It may use the recorder, so that must not be borrowed.
pub(super) fn announce(site: &'static Site) {
    if let Some(interceptor) = INTERCEPTOR.get()
        && let Some(occurrence) = with_recorder(|recorder| recorder.announcement(site)).flatten()
    {
        interceptor(&occurrence, site.is_press());
    }
}

/// Whatever fires while this lives is part of the event that made it.
#[derive(Debug)]
#[must_use]
pub struct Entered(Option<Entry>);

impl Drop for Entered {
    fn drop(&mut self) {
        if let Some(entry) = self.0 {
            with_recorder(|recorder| recorder.leave(entry));
        }
    }
}

/// Says which of a site's `each` its next firing is.
pub fn label(site: &'static Site, label: &(impl ToString + ?Sized)) {
    // The user's `Display` runs outside the recorder, and only while recording.
    if with_recorder(|_| ()).is_some() {
        let label = label.to_string();
        with_recorder(|recorder| recorder.label(site, label));
    }
}

/// Fires a handler, a statement, a match arm or a command. Do not hold the guard across `await`.
pub fn enter(site: &'static Site) -> Entered {
    announce(site);
    Entered(with_recorder(|recorder| recorder.enter(site)))
}

/// Fires a key or a condition from the code that it triggers, unless the key is not egui's.
pub fn triggered(site: &'static Site, is_egui: bool) -> Option<Entered> {
    if !is_egui {
        foreign(site);
        return None;
    }
    announce(site);
    Some(Entered(with_recorder(|recorder| recorder.trigger(site))))
}

/// Fires an async handler when it is first polled. What fires during any poll is part of it.
pub async fn scoped<F: Future>(site: &'static Site, body: F) -> F::Output {
    announce(site);
    let mut body = pin!(body);
    let mut is_first = true;
    poll_fn(|context| {
        let _entered = Entered(match std::mem::take(&mut is_first) {
            true => with_recorder(|recorder| recorder.enter(site)),
            false => with_recorder(|recorder| recorder.resume(site)),
        });
        body.as_mut().poll(context)
    })
    .await
}

/// Fires a key, a dismissal or another condition if it holds. `None` is one that is not egui's.
#[inline]
pub fn condition(site: &'static Site, holds: Option<bool>) {
    match holds {
        Some(true) => {
            announce(site);
            with_recorder(|recorder| recorder.fire(site, None));
        }
        Some(false) => {}
        None => foreign(site),
    }
}

/// Notes the flag that a window is about to be lent.
pub fn opened(site: &'static Site, flag: Option<&bool>) {
    with_recorder(|recorder| recorder.lend(site, flag == Some(&true)));
}

/// Fires a window's dismissal if it has cleared its flag.
pub fn closed(site: &'static Site, flag: Option<&bool>) {
    let was_open = with_recorder(|recorder| recorder.lend(site, false)) == Some(true);
    condition(site, flag.map(|is_open| was_open && !is_open));
}

/// Notes that a site that is spelled like a read of a `Response` reads something else.
pub(super) fn foreign(site: &'static Site) {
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

/// Stands in for a [`Mark`] where the expression holds an `await`.
pub fn no_mark() -> Mark {
    Mark(None)
}

/// Shows a value to its probe, and hands it back.
#[inline]
pub fn observe<T>(mark: Mark, value: T, probe: impl FnOnce(Mark, &T)) -> T {
    probe(mark, &value);
    value
}

impl Mark {
    /// The value is no `Response`. It is a condition if it has a `truth`, and otherwise that of a
    /// statement, which fires with whatever fired since the mark inside it.
    pub fn value(self, site: &'static Site, truth: Option<&bool>, type_name: &str) {
        // It would fire in every frame: an `InnerResponse`, or the `Response` of another egui.
        let is_widget = type_name.contains("egui") && type_name.contains("Response");
        if is_widget && site.may_draw {
            // It fires by the controls that it drew.
            return;
        }
        if truth.is_some() || is_widget {
            return condition(site, truth.copied());
        }
        announce(site);
        with_recorder(|recorder| recorder.statement(site, self.0));
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        if self.0.is_some() {
            with_recorder(Recorder::unmark);
        }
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

/// While this lives, the controls that egui adds are drawn by one piece of code.
#[derive(Debug)]
#[must_use]
pub struct Drawing(Option<u64>);

/// Begins a function that is lent a `Ui` or a `Context`, unless that is not egui's.
pub fn function(code: &'static Code, is_egui: bool) -> Result<Drawing, Muted> {
    if is_egui {
        return Ok(call(code));
    }
    with_recorder(|recorder| recorder.muted += 1);
    Err(Muted(()))
}

/// Begins a call that may draw.
pub fn call(code: &'static Code) -> Drawing {
    Drawing(with_recorder(|recorder| recorder.enter_span(Some(code), None)).flatten())
}

/// Begins annotated code, which owns the controls that it draws.
pub fn owns(site: &'static Site) -> Drawing {
    Drawing(with_recorder(|recorder| recorder.enter_span(None, Some(site))).flatten())
}

impl Drop for Drawing {
    fn drop(&mut self) {
        if let Some(pass) = self.0 {
            with_recorder(|recorder| recorder.leave_span(pass));
        }
    }
}

/// While this lives, nothing says that egui's context is free to be locked.
#[derive(Debug)]
pub struct Muted(());

impl Drop for Muted {
    fn drop(&mut self) {
        with_recorder(|recorder| recorder.muted -= 1);
    }
}
