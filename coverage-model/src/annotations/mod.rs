//! From annotations to a model, and from traces to recordings.
//!
//! These formats are private to the eventcov crates of one release.

mod declaration;
mod lines;
mod marker;
mod registry;

pub use declaration::{
    Choice, Declaration, EventDeclaration, Form, Gesture, Place, Role, Site, SiteKey,
};
pub use lines::TraceError;
pub use marker::{Marker, ProtocolError};
pub use registry::parse_registry;
