//! Turns panics into faults.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use eventcov_model::exploration::FailureKind;

use super::Fault;

/// The panics since the last [`catch`], with their threads.
static PANICS: Mutex<Vec<(ThreadId, Fault)>> = Mutex::new(Vec::new());

pub(super) fn intercept() {
    panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = (payload.downcast_ref::<&str>().copied())
            .or(payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("a panic without a message");
        // The test shows the last lines of output if this panic ends in an abort.
        eprintln!("{panic}");
        let fault = Fault {
            place: panic.location().map(ToString::to_string),
            ..Fault::new(FailureKind::Panic, message)
        };
        panics().push((thread::current().id(), fault));
    }));
}

/// Runs `action`, and fails if it or another thread panics meanwhile.
pub(super) fn catch<T>(kind: FailureKind, action: impl FnOnce() -> T) -> Result<T, Fault> {
    let result = panic::catch_unwind(AssertUnwindSafe(action));
    let this_thread = thread::current().id();
    let (here, elsewhere): (Vec<_>, Vec<_>) = panics()
        .drain(..)
        .partition(|(thread, _)| *thread == this_thread);
    // Another thread's panic is the likely cause of one here, as when its channel closes.
    if let Some((_, fault)) = elsewhere.into_iter().next() {
        return Err(fault);
    }
    // The application may catch panics of its own, so only the last can be the one that came out.
    result.map_err(|_| match here.into_iter().next_back() {
        Some((_, fault)) => Fault { kind, ..fault },
        None => Fault::new(kind, "a panic that the application's own hook took"),
    })
}

fn panics() -> MutexGuard<'static, Vec<(ThreadId, Fault)>> {
    PANICS.lock().unwrap_or_else(PoisonError::into_inner)
}
