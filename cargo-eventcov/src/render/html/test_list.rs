//! The tests: what each performed, and what it alone covers.

use std::collections::HashMap;

use eventcov_model::{Coverage, Origins, Performed};

use super::catalog::Catalog;
use super::data::{Test, Tests};

// Generated tests take millions of steps. Written ones come first, and so are the last to be cut.
const MOST_STEPS: usize = 300_000;
const MOST_STEPS_OF_A_TEST: usize = 2_000;
const MOST_COVERED_ALONE: usize = 100_000;

pub(super) struct TestList {
    pub(super) tests: Vec<Test>,
    /// The test of each recording.
    positions: Vec<usize>,
}

impl TestList {
    pub(super) fn new(coverage: &Coverage, catalog: &Catalog<'_>) -> Self {
        let mut recordings: Vec<_> = coverage.recordings().iter().enumerate().collect();
        recordings.sort_by_key(|&(_, it)| (is_generated(it.origin), &it.test));
        let mut test_list = Self {
            tests: Vec::new(),
            positions: vec![0; recordings.len()],
        };
        let mut by_name = HashMap::new();
        let mut room = MOST_STEPS;
        for (index, recording) in recordings {
            let position = *by_name
                .entry(&recording.test)
                .or_insert(test_list.tests.len());
            if position == test_list.tests.len() {
                test_list.tests.push(Test {
                    name: recording.test.clone(),
                    origin: recording.origin,
                    failed: false,
                    steps: 0,
                    recordings: Vec::new(),
                    alone: Vec::new(),
                    alone_total: 0,
                });
            }
            test_list.positions[index] = position;
            let test = &mut test_list.tests[position];
            let listed = MOST_STEPS_OF_A_TEST.saturating_sub(test.steps).min(room);
            let listed = &recording.events[..listed.min(recording.events.len())];
            room -= listed.len();
            test.recordings
                .extend((!listed.is_empty()).then(|| catalog.positions(listed)));
            test.steps += recording.events.len();
            test.failed |= recording.failed;
        }
        test_list.credit_sole_coverage(coverage, catalog);
        test_list
    }

    /// The tests that passed and hold something: their number, and the first `most` of them.
    pub(super) fn naming(&self, performed: &Performed<'_>, most: usize) -> Tests {
        let mut tests = self.holding(performed, Origins::PASSED);
        let total = tests.len();
        tests.truncate(most);
        tests.insert(0, total);
        tests
    }

    fn holding(&self, performed: &Performed<'_>, origins: Origins) -> Vec<usize> {
        let recordings = performed.recordings(origins).into_iter();
        let mut tests: Vec<_> = recordings.map(|index| self.positions[index]).collect();
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    /// A written test is compared with written ones only: generated tests would cover it all.
    fn credit_sole_coverage(&mut self, coverage: &Coverage, catalog: &Catalog<'_>) {
        let mut room = MOST_COVERED_ALONE;
        for origins in [Origins::WRITTEN, Origins::PASSED] {
            for (events, performed) in coverage.performed(1).chain(coverage.performed(2)) {
                if origins == Origins::PASSED && performed.by(Origins::WRITTEN) {
                    continue;
                }
                if let [only] = self.holding(&performed, origins)[..] {
                    let test = &mut self.tests[only];
                    test.alone_total += 1;
                    test.alone
                        .extend((room > 0).then(|| catalog.positions(&events)));
                    room = room.saturating_sub(1);
                }
            }
        }
    }
}

fn is_generated(origin: eventcov_model::Origin) -> bool {
    use eventcov_model::Origin::{Generated, Random};
    matches!(origin, Generated | Random)
}
