//! Event-flow models, coverage criteria and interchange formats of eventcov.
//!
//! Each step below is built from the one before. The crate does no I/O.
//!
//! 1. A [`Model`] is an application's components, windows and events.
//! 2. A [`Flow`] is the sequences of them that count under some [`Criteria`].
//! 3. A [`Coverage`] is which of those some [`Recording`]s hold.
//! 4. A [`Report`] has the figures, and names what is covered and missed.
//!
//! ```
//! use eventcov_model::{ApplicationReport, Coverage, Criteria, Flow, Model, SequencesReader};
//!
//! let json = r#"{"root": "Main", "events": [
//!     {"id": "about", "component": "Main", "kind": "restricted-focus", "opens": "About"},
//!     {"id": "ok", "component": "About", "kind": "termination"}
//! ]}"#;
//! let model = Model::from_json("model.json", json).map_err(|mut errors| errors.remove(0))?;
//! let tests = r#"{"test": "shows_the_version", "events": ["about", "ok"]}"#;
//! let recordings = SequencesReader::new(&model, "tests.jsonl").read(tests)?;
//!
//! let coverage = Coverage::new(&Flow::new(&model, &Criteria::default())?, recordings)?;
//! let report = ApplicationReport::new(&coverage, Default::default());
//! assert_eq!(report.lengths[1].figure.written().to_string(), "1/2");
//! assert_eq!(report.missed[0].events, ["ok", "about"]);
//! # Ok::<(), eventcov_model::Diagnostic>(())
//! ```

pub mod annotations;
mod count;
mod coverage;
mod criteria;
mod diagnostic;
pub mod exploration;
mod flow;
mod formats;
mod fraction;
mod ids;
pub mod limits;
mod location;
mod model;
mod pattern;
pub mod plan;
pub mod ranking;
mod recording;
pub mod report;

pub use count::Count;
pub use coverage::{Coverage, Performed};
pub use criteria::{Criteria, Excluded, Exclusion};
pub use diagnostic::{Diagnostic, FIXED, Severity, did_you_mean, escape};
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
