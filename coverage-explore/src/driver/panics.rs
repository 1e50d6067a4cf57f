//! Turns panics into faults.

use std::backtrace::Backtrace;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use eventcov_model::exploration::FailureKind;

use super::Fault;

/// The panics since the last [`catch`], with their threads.
static PANICS: Mutex<Vec<(ThreadId, Fault)>> = Mutex::new(Vec::new());

/// Panics in the standard library are traced to their callers, which is too slow for every replay.
pub(super) static TRACES_CALLERS: AtomicBool = AtomicBool::new(false);

pub(super) fn intercept() {
    panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = (payload.downcast_ref::<&str>().copied())
            .or(payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("a panic without a message");
        // The test shows the last lines of output if this panic ends in an abort.
        eprintln!("{panic}");
        let place = panic.location().map(ToString::to_string);
        let is_traced =
            TRACES_CALLERS.load(Ordering::Relaxed) && place.as_deref().is_some_and(is_standard);
        let backtrace = is_traced.then(|| Backtrace::force_capture().to_string());
        let fault = Fault {
            place,
            caller: backtrace.and_then(|it| caller(&it).map(str::to_owned)),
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

fn is_standard(place: &str) -> bool {
    let place = place.replace('\\', "/");
    let folders = [
        "library/core/src/",
        "library/alloc/src/",
        "library/std/src/",
        "/rust/deps/",
    ];
    folders.iter().any(|it| place.contains(it))
}

/// The first place after the hook's that is outside the standard library. There is none without
/// debug information.
fn caller(backtrace: &str) -> Option<&str> {
    let lines = backtrace.lines().map(str::trim);
    let place = (lines.skip_while(|it| !it.contains("rust_begin_unwind")))
        .take_while(|it| !it.contains("eventcov_explore::"))
        .filter_map(|it| it.strip_prefix("at "))
        .find(|it| !is_standard(it))?;
    Some(place.trim_start_matches("./"))
}
