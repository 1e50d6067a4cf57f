//! The answer to a question about one event, sequence or invocation.

use std::borrow::Cow;
use std::fmt;

use super::Coverage;
use super::index::Step;
use crate::Origins;

/// The places in the recordings where something was performed. There may be none.
#[derive(Clone)]
pub struct Performed<'a> {
    coverage: &'a Coverage,
    positions: Cow<'a, [u32]>,
}

impl<'a> Performed<'a> {
    pub(super) fn new(coverage: &'a Coverage, positions: Cow<'a, [u32]>) -> Self {
        Self {
            coverage,
            positions,
        }
    }

    /// Whether a recording of these origins covers it.
    pub fn by(&self, origins: Origins) -> bool {
        self.steps(origins).next().is_some()
    }

    /// The origins of all recordings that hold it.
    pub(crate) fn origins(&self) -> Origins {
        self.steps(Origins::ALL)
            .fold(Origins::NONE, |origins, step| origins | step.origins)
    }

    /// How often recordings of these origins performed it.
    pub fn count(&self, origins: Origins) -> u64 {
        self.steps(origins).count() as u64
    }

    /// The recordings of these origins that hold it, as rising indices into
    /// [`Coverage::recordings`].
    pub fn recordings(&self, origins: Origins) -> Vec<usize> {
        distinct(self.steps(origins).map(|step| step.recording as usize))
    }

    /// The tests of these origins that hold it, by name.
    pub fn tests(&self, origins: Origins) -> Vec<&'a str> {
        self.first_tests(origins, usize::MAX).0
    }

    /// The first `cap` of [`tests`](Self::tests), and how many more there are.
    pub(crate) fn first_tests(&self, origins: Origins, cap: usize) -> (Vec<&'a str>, usize) {
        let Coverage {
            by_name,
            recordings,
            ..
        } = self.coverage;
        let tests = distinct(
            self.steps(origins)
                .map(|step| by_name.test_of[step.recording as usize]),
        );
        let name = |&test: &u32| {
            recordings[by_name.tests[test as usize] as usize]
                .test
                .as_str()
        };
        (
            tests.iter().take(cap).map(name).collect(),
            tests.len().saturating_sub(cap),
        )
    }

    fn steps(&self, origins: Origins) -> impl Iterator<Item = &Step> {
        self.positions
            .iter()
            .map(|&position| self.coverage.index.step(position))
            .filter(move |step| step.origins.intersects(origins))
    }
}

impl fmt::Debug for Performed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Performed")
            .field("tests", &self.tests(Origins::ALL))
            .finish()
    }
}

fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.dedup();
    values
}
