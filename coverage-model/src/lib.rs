//! Event-flow models, coverage criteria and interchange formats of eventcov.

pub mod annotations;
mod count;
mod coverage;
mod criteria;
mod diagnostic;
mod flow;
mod formats;
mod fraction;
mod ids;
pub mod limits;
mod location;
pub mod minimize;
mod model;
mod pattern;
pub mod plan;
pub mod pool;
mod recording;
pub mod report;
pub mod script;
pub mod study;

pub use count::Count;
pub use coverage::{Coverage, Performed};
pub use criteria::{Criteria, Excluded, Exclusion};
pub use diagnostic::{Diagnostic, Severity, did_you_mean};
pub use flow::{Crossing, Flow, Position};
pub use formats::{ComponentEntry, EventEntry, GraphEntry, Kind, ModelFile, WindowEntry};
pub use formats::{SequencesLine, SequencesReader, sequences_line};
pub use fraction::{Fraction, Percentage};
pub use ids::{ComponentId, EventId, WindowId};
pub use location::Location;
pub use model::{Component, Event, Model, Scope, Window};
pub use pattern::{exact_pattern, id_matches};
pub use recording::{Origin, Origins, Recording};
pub use report::{ApplicationReport, Report, ReportOptions};
