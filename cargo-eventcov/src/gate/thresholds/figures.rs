//! The fractions that thresholds are held against.

use std::collections::BTreeSet;

use eventcov_model::report::ReportOptions;
use eventcov_model::{
    ApplicationReport, Coverage, Criteria, EventId, Excluded, Exclusion, Flow, Fraction, Origins,
    exact_pattern,
};

use super::{Metric, Part, examples};
use crate::gate::Failure;
use crate::gate::tested::Tested;
use crate::support::error::Result;

pub(super) struct Figures<'a> {
    tested: Tested<'a>,
    /// Where the report is too short for the thresholds, or its figures count other tests.
    recounted: Option<(Coverage, ApplicationReport)>,
    /// With a diff, the figures without its events. What they lack is what it touches.
    untouched: Option<ApplicationReport>,
}

impl<'a> Figures<'a> {
    pub(super) fn new(
        tested: Tested<'a>,
        length: usize,
        touched: Option<&BTreeSet<EventId>>,
    ) -> Result<Self> {
        let mut criteria = tested.flow().criteria().clone();
        let counts_other_tests = tested.origins != Origins::WRITTEN;
        let needs_recount = length > criteria.length || (length > 0 && counts_other_tests);
        criteria.length = length.max(1);
        let recounted = needs_recount.then(|| recount(tested, &criteria));
        let untouched = touched.filter(|_| length > 0).map(|touched| {
            criteria
                .exclusions
                .extend(touched.iter().map(|&event| Exclusion {
                    target: Excluded::Event(exact_pattern(tested.model().id(event))),
                    reason: String::new(),
                    location: None,
                }));
            recount(tested, &criteria).map(|(_, report)| report)
        });
        Ok(Self {
            tested,
            recounted: recounted.transpose()?,
            untouched: untouched.transpose()?,
        })
    }

    pub(super) fn of(&self, metric: Metric, part: Part<'_>) -> Fraction {
        let Some(length) = metric.length() else {
            let openings = examples::openings(self.tested, metric, part);
            let covered = openings.iter().filter(|(_, covered)| *covered).count();
            return Fraction::new(covered as u64, openings.len() as u64);
        };
        let cell = |report: &ApplicationReport| {
            let figure = match part.component {
                Some(component) => {
                    let name = &self.tested.model().component(component).name;
                    let mut rows = report.components.iter();
                    rows.find(|row| row.name == *name)?.length(length)
                }
                None => report.length(length),
            };
            figure.map(|figure| match self.tested.origins {
                Origins::WRITTEN => figure.written(),
                _ => figure.all(),
            })
        };
        let whole = cell(self.counted().report).unwrap_or_default();
        match self.untouched.as_ref().and_then(cell) {
            Some(rest) => Fraction::new(
                whole.covered - rest.covered,
                whole.total.as_big() - rest.total.as_big(),
            ),
            None => whole,
        }
    }

    /// Some of what is missing from a fraction.
    pub(super) fn examples(&self, metric: Metric, part: Part<'_>) -> Vec<Failure> {
        examples::missed(self.counted(), metric, part)
    }

    fn counted(&self) -> Tested<'_> {
        match &self.recounted {
            Some((coverage, report)) => Tested {
                report,
                coverage,
                ..self.tested
            },
            None => self.tested,
        }
    }
}

/// Counts only the recordings that the gates count.
fn recount(tested: Tested<'_>, criteria: &Criteria) -> Result<(Coverage, ApplicationReport)> {
    let recordings = tested.coverage.recordings().iter();
    let recordings = recordings.filter(|it| Origins::of(it).intersects(tested.origins));
    let flow = Flow::new(tested.model(), criteria)?;
    let coverage = Coverage::new(&flow, recordings.cloned().collect())?;
    let figures_only = ReportOptions {
        cap: 0,
        all_missing: false,
    };
    let report = ApplicationReport::new(&coverage, figures_only);
    Ok((coverage, report))
}
