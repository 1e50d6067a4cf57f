//! Where recordings begin and end, for the cases that the recorder cannot see by itself.

use crate::driver::{self, Origin};

/// Ends the current recording, so that no sequence spans this point.
///
/// Call it when a test starts the application afresh. An application with widget annotations or
/// `frame!` needs no call: a new egui `Context` ends the recording.
///
/// ```
/// # #[derive(Default)] struct App;
/// # impl App { fn undo(&mut self) {} fn redo(&mut self) {} }
/// App::default().undo();
/// eventcov::new_recording();
/// App::default().redo(); // Does not cover the pair (undo, redo).
/// ```
#[inline]
pub fn new_recording() {
    driver::new_recording();
    #[cfg(feature = "record")]
    crate::record::set_marked(true);
}

/// Runs `test` as a test of the given name, which passes unless it panics.
///
/// libtest and nextest name a thread after its test. Other harnesses, doctests and threads that a
/// test spawns do not, and their events count only one by one. This gives them their sequences.
/// It does not nest.
///
/// ```
/// # #[derive(Default)] struct App;
/// # impl App { fn undo(&mut self) {} fn redo(&mut self) {} }
/// eventcov::record_test("redo follows undo", || {
///     let mut app = App::default();
///     app.undo();
///     app.redo();
/// });
/// ```
#[inline]
pub fn record_test<T>(name: &str, test: impl FnOnce() -> T) -> T {
    struct Verdict {
        passed: bool,
    }
    impl Drop for Verdict {
        #[inline]
        fn drop(&mut self) {
            driver::end_test(self.passed);
        }
    }

    driver::begin_test(name, Origin::Written);
    #[cfg(feature = "record")]
    crate::record::set_marked(false);
    let mut verdict = Verdict { passed: false };
    let result = test();
    verdict.passed = true;
    result
}
