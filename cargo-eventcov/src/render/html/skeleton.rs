//! What stands around the name and the steps of a test that the page puts together.

use super::data::Skeleton;
use crate::project::{Context, DeclaredApplication, ExplorerTest};
use crate::render::skeleton::{Dialect, Frame};

pub(super) fn of(declared: &DeclaredApplication, dialect: Dialect, context: &Context) -> Skeleton {
    let known = context.workspace().ok().zip(declared.application().ok());
    let explorer = known.and_then(|(workspace, it)| ExplorerTest::find(workspace, it));
    let (frame, helpers) = (Frame::new(explorer.as_ref()), dialect.helpers());
    Skeleton {
        before_name: format!("{}\n{helpers}\n#[test]\nfn ", frame.preamble),
        before_steps: format!("() {{\n{}", frame.start),
        tail: [frame.check, Frame::TAIL].concat(),
    }
}
