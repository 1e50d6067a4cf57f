//! From annotations to a model, and from traces to recordings.
//!
//! These formats are private to the eventcov crates of one release.

mod assembly;
mod controls;
mod instances;
mod lines;
mod mismatches;
mod registry;
mod scenes;
mod trace;

pub use assembly::{Assembly, AssemblyOptions, EventTable, SiteKind};
pub use eventcov_protocol::declaration::{
    Choice, Declaration, EventDeclaration, Form, Place, Role,
};
pub use eventcov_protocol::trace::{Occurrence, Step};
pub use eventcov_protocol::{Gesture, SiteKey};
pub use instances::{InstanceCount, Order, Split, Symbol, split_by_instance};
pub use lines::TraceError;
pub use mismatches::{Mismatches, Remedy, Repair, Witness};
pub use registry::{Site, parse_registry};
pub use scenes::{Piece, Scenes};
pub use trace::{NamedTest, Trace, TraceRecording, parse_trace};
