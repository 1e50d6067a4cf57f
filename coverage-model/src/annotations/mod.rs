//! From annotations to a model, and from traces to recordings.
//!
//! These formats are private to the eventcov crates of one release.

mod assembly;
mod controls;
mod declaration;
mod instances;
mod lines;
mod marker;
mod mismatches;
mod registry;
mod trace;

pub use self::controls::UnownedControl;
pub use assembly::{Assembly, AssemblyOptions};
pub use declaration::{
    Choice, Declaration, EventDeclaration, Form, Gesture, Place, Role, Site, SiteKey,
};
pub use instances::{InstanceCount, Order, Split, Symbol, split_by_instance};
pub use lines::TraceError;
pub use marker::{Marker, ProtocolError};
pub use mismatches::Mismatches;
pub use registry::parse_registry;
pub use trace::{NamedTest, Occurrence, Step, Trace, TraceRecording, parse_trace};
