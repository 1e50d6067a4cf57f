//! eventcov's runtime crate.

mod boundaries;
#[doc(hidden)]
pub mod driver;
#[cfg(feature = "record")]
mod probe;
#[cfg(feature = "record")]
mod record;

pub use boundaries::{new_recording, record_test};
pub use eventcov_macros::{Events, component, dialog, dispatch, event, frame, handler, window};

/// What the macros expand to while recording. It is not public API.
#[cfg(feature = "record")]
#[doc(hidden)]
pub mod __private {
    pub use crate::driver::Widget;
    pub use crate::probe::*;
    pub use crate::record::*;
}
