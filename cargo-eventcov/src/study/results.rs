//! What a study found: the one value that its table, CSV, JSON and plots show.

use serde::Serialize;

use super::matrix::{Matrix, Status};
use crate::study::incidence::Incidence;
use crate::study::sampling::{Design, Faults, Level, Outcome, TooSmall, study};

#[derive(Debug, Serialize)]
pub(crate) struct Results {
    /// Always true: any release may change this format.
    unstable: bool,
    pub(super) application: String,
    pub(super) tests: usize,
    pub(super) suites: usize,
    pub(super) seed: u64,
    pub(super) faults: FaultGroups,
    pub(super) criteria: Vec<Criterion>,
    /// Line coverage by the length of the sequences, from 1.
    pub(super) curve: Vec<CurvePoint>,
    pub(crate) notes: Vec<String>,
}

/// The faults by what became of them. Only those that were found enter the figures.
#[derive(Debug, Default, Serialize)]
pub(super) struct FaultGroups {
    pub(super) found: Vec<String>,
    /// Tests run the changed line and none fails: the change may make no difference.
    pub(super) look_equivalent: Vec<String>,
    /// No test runs the changed line.
    pub(super) not_reached: Vec<String>,
    /// No test fails, and it is not known whether any runs the changed line.
    pub(super) survived: Vec<String>,
    pub(super) timeouts: Vec<String>,
    pub(super) unviable: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct Criterion {
    pub(super) name: String,
    pub(super) units: usize,
    pub(super) levels: Vec<Level>,
    /// The faults that at least half of the suites of the highest level find.
    pub(super) usually_found: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct CurvePoint {
    pub(super) length: usize,
    /// The model's sequences of this length.
    pub(super) total: String,
    /// Those that were tried.
    pub(super) tried: usize,
    /// Those that could not be performed to their end.
    pub(super) infeasible: usize,
    /// Lines that sequences of up to this length run.
    pub(super) lines: usize,
    /// All the application's lines.
    pub(super) of_lines: usize,
}

impl CurvePoint {
    pub(super) fn percent(&self) -> f64 {
        100.0 * self.lines as f64 / self.of_lines.max(1) as f64
    }
}

impl FaultGroups {
    /// `is_reached` says whether some test runs a fault's line, where that is known.
    fn of(matrix: &Matrix, is_reached: impl Fn(&str) -> Option<bool>) -> Self {
        let mut groups = Self::default();
        for fault in &matrix.faults {
            let group = match (fault.status, is_reached(&fault.name)) {
                (Status::Found, _) => &mut groups.found,
                (Status::Survived, Some(true)) => &mut groups.look_equivalent,
                (Status::Survived, Some(false)) => &mut groups.not_reached,
                (Status::Survived, None) => &mut groups.survived,
                (Status::Timeout, _) => &mut groups.timeouts,
                (Status::Unviable, _) => &mut groups.unviable,
            };
            group.push(fault.name.clone());
        }
        groups
    }

    /// The groups that stay out of the figures, each with a description.
    pub(super) fn set_apart(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let groups = [
            (
                "survived although tests run the line, so perhaps equivalent",
                &self.look_equivalent,
            ),
            ("survived on a line that no test runs", &self.not_reached),
            ("survived", &self.survived),
            ("timed out", &self.timeouts),
            ("unviable", &self.unviable),
        ];
        groups
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(label, names)| (label, &names[..]))
    }
}

impl Results {
    /// Each criterion lists the matrix's tests, in the same order.
    pub(super) fn new(
        application: &str,
        matrix: &Matrix,
        is_reached: impl Fn(&str) -> Option<bool>,
        criteria: &[(String, Incidence)],
        design: &Design,
    ) -> Self {
        let groups = FaultGroups::of(matrix, is_reached);
        let faults = Faults::new(groups.found.len(), matrix.by_test());
        let criteria: Vec<_> = criteria
            .iter()
            .map(|(name, pool)| {
                let Outcome {
                    units,
                    levels,
                    usually_found,
                } = study(pool, &faults, design);
                let usually_found = usually_found
                    .iter()
                    .map(|&fault| groups.found[fault].clone())
                    .collect();
                Criterion {
                    name: name.clone(),
                    units,
                    levels,
                    usually_found,
                }
            })
            .collect();

        let mut notes: Vec<String> = criteria.iter().flat_map(Criterion::notes).collect();
        if groups.found.is_empty() {
            notes.push("no test finds any fault, so only the sizes can be compared".into());
        }
        Self {
            unstable: true,
            application: application.to_owned(),
            tests: matrix.tests.len(),
            suites: design.suites,
            seed: design.seed,
            faults: groups,
            criteria,
            curve: Vec::new(),
            notes,
        }
    }

    pub(super) fn summary(&self) -> String {
        let Self {
            tests,
            suites,
            seed,
            ..
        } = self;
        let found = self.faults.found.len();
        format!(
            "Tests in the pool: {tests}. Faults that they find: {found}. Suites for each row: {suites}. Seed: {seed}."
        )
    }

    /// Every level of every criterion.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Criterion, &Level)> {
        (self.criteria.iter())
            .flat_map(|criterion| criterion.levels.iter().map(move |level| (criterion, level)))
    }

    /// The faults that only this criterion usually finds.
    pub(super) fn unique_to<'a>(
        &'a self,
        criterion: &'a Criterion,
    ) -> impl Iterator<Item = &'a String> {
        criterion.usually_found.iter().filter(|fault| {
            let finders = self
                .criteria
                .iter()
                .filter(|other| other.usually_found.contains(fault));
            finders.count() == 1
        })
    }
}

impl Criterion {
    fn notes(&self) -> Vec<String> {
        let name = &self.name;
        if self.units == 0 {
            return vec![format!(
                "the pool is too small for {name} at any level: it covers none"
            )];
        }
        let reasons = [
            (TooSmall::NeedsEveryTest, "every suite is the whole pool"),
            (
                TooSmall::SameAsNextLevel,
                "every suite also reaches the next level",
            ),
        ];
        let notes = reasons.into_iter().filter_map(|(kind, reason)| {
            let levels = self
                .levels
                .iter()
                .filter(|level| level.too_small == Some(kind));
            let levels: Vec<_> = levels.map(|level| format!("{}%", level.percent)).collect();
            (!levels.is_empty()).then(|| {
                format!(
                    "the pool is too small for {name} at {}: {reason}",
                    levels.join(", ")
                )
            })
        });
        notes.collect()
    }
}
