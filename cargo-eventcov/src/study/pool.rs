//! The tests that `minimize` and `study` choose from, and what each of them covers.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use eventcov_model::{Coverage, Origins, Performed, Recording};

use crate::study::incidence::Incidence;

/// Some of the tests that passed. A test's recordings belong together.
#[derive(Debug)]
pub(crate) struct Pool<'a> {
    coverage: &'a Coverage,
    pub(crate) names: Vec<&'a str>,
    /// For each of the coverage's recordings, its test if that is in the pool.
    test_of: Vec<Option<usize>>,
}

impl<'a> Pool<'a> {
    /// The tests of these names, in this order.
    pub(crate) fn new(coverage: &'a Coverage, names: Vec<&'a str>) -> Self {
        let numbers: BTreeMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let test = |recording: &Recording| {
            numbers
                .get(&*recording.test)
                .copied()
                .filter(|_| !recording.failed)
        };
        Self {
            coverage,
            names,
            test_of: coverage.recordings().iter().map(test).collect(),
        }
    }

    /// Each recording, with its test.
    pub(crate) fn recordings(&self) -> impl Iterator<Item = (usize, &'a Recording)> {
        let recordings = self.test_of.iter().zip(self.coverage.recordings());
        recordings.filter_map(|(test, recording)| Some(((*test)?, recording)))
    }

    pub(crate) fn sequences(
        &self,
        lengths: RangeInclusive<usize>,
    ) -> impl Iterator<Item = Performed<'a>> + use<'a> {
        let coverage = self.coverage;
        lengths.flat_map(move |length| coverage.performed(length).map(|(_, performed)| performed))
    }

    pub(crate) fn invocations(&self) -> impl Iterator<Item = Performed<'a>> + use<'a> {
        let coverage = self.coverage;
        coverage
            .flow()
            .invocations()
            .map(|opener| coverage.invocation(opener))
    }

    pub(crate) fn invocation_terminations(&self) -> impl Iterator<Item = Performed<'a>> + use<'a> {
        let coverage = self.coverage;
        coverage
            .flow()
            .invocation_terminations()
            .map(|pair| coverage.sequence(&<[_; 2]>::from(pair)))
    }

    /// Which tests cover which of these units.
    pub(crate) fn incidence(&self, units: impl Iterator<Item = Performed<'a>>) -> Incidence {
        let mut tests = vec![Vec::new(); self.names.len()];
        for (unit, performed) in units.enumerate() {
            let recordings = performed.recordings(Origins::PASSED).into_iter();
            recordings
                .filter_map(|recording| self.test_of[recording])
                .for_each(|test| tests[test].push(unit));
        }
        Incidence::new(tests)
    }
}
