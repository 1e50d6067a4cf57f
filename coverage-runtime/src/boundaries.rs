//! Where recordings begin and end, for the cases that the recorder cannot see by itself.

use crate::driver::{self, Origin};

/// Ends the current recording, so that no sequence spans this point.
///
/// A new egui `Context` or a new instance of the application ends a recording by itself. Call this
/// where the report says that it could not place an instance, or where a test resets one by hand.
///
/// ```
/// # #[derive(Default)] struct App;
/// # impl App { fn undo(&mut self) {} fn redo(&mut self) {} }
/// # impl App { fn forget_everything(&mut self) {} }
/// let mut app = App::default();
/// app.undo();
/// app.forget_everything();
/// eventcov::new_recording();
/// app.redo(); // Does not cover the pair (undo, redo).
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
