//! eventcov's runtime crate.

mod boundaries;
#[doc(hidden)]
pub mod driver;
#[cfg(feature = "record")]
mod record;

pub use boundaries::{new_recording, record_test};

/// What the macros expand to while recording. It is not public API.
#[cfg(feature = "record")]
#[doc(hidden)]
pub mod __private {
    pub use crate::driver::Widget;
    pub use crate::record::*;
}
