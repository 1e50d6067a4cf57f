//! Coverage as gates that count planned tests see it.

use eventcov_model::report::ReportOptions;
use eventcov_model::{ApplicationReport, Coverage, Origin};

use crate::support::error::Result;

/// Planned tests are taken as written ones here, which leaves random walks as the generated ones.
/// So nothing else in the page needs to ask which tests count.
pub(super) struct Recount {
    pub(super) coverage: Coverage,
    /// Good only for its figures.
    pub(super) report: ApplicationReport,
}

impl Recount {
    pub(super) fn new(coverage: &Coverage) -> Result<Self> {
        let mut recordings = coverage.recordings().to_vec();
        for recording in &mut recordings {
            if recording.origin == Origin::Generated {
                recording.origin = Origin::Written;
            }
        }
        let coverage = Coverage::new(coverage.flow(), recordings)?;
        let report = ApplicationReport::new(&coverage, ReportOptions::default());
        Ok(Self { coverage, report })
    }
}
