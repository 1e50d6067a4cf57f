//! Coverage as gates that count planned tests see it.

use eventcov_model::ranking::Ranking;
use eventcov_model::report::ReportOptions;
use eventcov_model::{ApplicationReport, Coverage, Origin};

use crate::analysis::Analysis;
use crate::support::error::Result;

/// Planned tests are taken as written ones here, which leaves random walks as the generated ones.
/// So nothing else in the page needs to ask which tests count.
pub(super) struct Recount {
    pub(super) coverage: Coverage,
    /// Good only for its figures and gaps.
    pub(super) report: ApplicationReport,
}

impl Recount {
    pub(super) fn new(analysis: &Analysis) -> Result<Self> {
        let mut recordings = analysis.coverage.recordings().to_vec();
        for recording in &mut recordings {
            if recording.origin == Origin::Generated {
                recording.origin = Origin::Written;
            }
        }
        let coverage = Coverage::new(analysis.coverage.flow(), recordings)?;
        let ranking = Ranking {
            coverage: &coverage,
            ..analysis.ranking()
        };
        let report = ApplicationReport::ranked(ranking, ReportOptions::default());
        Ok(Self { coverage, report })
    }
}
