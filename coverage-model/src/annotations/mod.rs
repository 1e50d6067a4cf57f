//! From annotations to a model, and from traces to recordings.
//!
//! These formats are private to the eventcov crates of one release.

mod assembly;
mod declaration;
mod lines;
mod marker;
mod mismatches;
mod registry;
mod trace;

pub use assembly::{Assembly, AssemblyOptions};
pub use declaration::{
    Choice, Declaration, EventDeclaration, Form, Gesture, Place, Role, Site, SiteKey,
};
pub use lines::TraceError;
pub use marker::{Marker, ProtocolError};
pub use mismatches::Mismatches;
pub use registry::parse_registry;
pub use trace::{NamedTest, Occurrence, Step, Trace, TraceRecording, parse_trace};
