//! Pictures of the interface for the HTML report, compiled only when that is asked for.
//!
//! A test process stores egui's triangles and font atlas, and the command paints them: it is
//! optimised, and its dependencies are no burden to the application.

mod camera;
mod film;
mod lens;

use std::cell::RefCell;

use self::camera::Camera;
pub use self::lens::{Bounds, Exposure, GlyphCoverage, Lens, Mesh, Placed, Survey};
use crate::driver::{Drawn, Occurrence};

thread_local! {
    static CAMERA: RefCell<Camera> = RefCell::default();
}

/// Notes an annotated widget of this pass.
pub(super) fn drawn(drawn: Drawn) {
    with_camera(|camera| camera.drawn.push(drawn));
}

/// Notes an event of this pass whose annotation names no widget.
pub(super) fn handled(event: &Occurrence) {
    with_camera(|camera| camera.handled.push(event.clone()));
}

/// Forgets what was noted in a pass that no hook ended.
pub(super) fn begin_pass() {
    with_camera(Camera::begin_pass);
}

/// Takes the pictures that this pass has to offer.
pub(super) fn end_pass<C>(lens: &Lens<C>, context: &C) {
    with_camera(|camera| camera.end_pass(lens, context));
}

fn with_camera(action: impl FnOnce(&mut Camera)) {
    let _ = CAMERA.try_with(|camera| camera.try_borrow_mut().map(|mut one| action(&mut one)));
}
