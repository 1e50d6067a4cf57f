//! Pictures of the interface for the HTML report, compiled only when that is asked for.
//!
//! A test process stores egui's triangles and font atlas, and the command paints them: it is
//! optimised, and its dependencies are no burden to the application.

mod accessors;
mod file;
mod selection;

use std::cell::RefCell;

pub use self::accessors::{Capture, GlyphCoverage, Mesh, PassState, PictureAccessors};
use self::selection::Selector;
use crate::driver::{Drawn, Occurrence};

thread_local! {
    static SELECTOR: RefCell<Selector> = RefCell::default();
}

/// Notes an annotated widget of this pass.
pub(super) fn drawn(drawn: Drawn) {
    with_selector(|selector| selector.drawn.push(drawn));
}

/// Notes an event of this pass whose annotation names no widget.
pub(super) fn handled(event: &Occurrence) {
    with_selector(|selector| selector.handled.push(event.clone()));
}

/// Forgets what was noted in a pass that no hook ended.
pub(super) fn begin_pass() {
    with_selector(Selector::begin_pass);
}

/// Takes the pictures that this pass has to offer.
pub(super) fn end_pass<C>(accessors: &PictureAccessors<C>, context: &C) {
    with_selector(|selector| selector.end_pass(accessors, context));
}

fn with_selector(action: impl FnOnce(&mut Selector)) {
    let _ = SELECTOR.try_with(|selector| selector.try_borrow_mut().map(|mut one| action(&mut one)));
}
