//! Which tests of a pool cover which units. A unit is whatever a criterion counts: a line, a
//! sequence of events, a fault.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Tests and the units that they cover, both numbered from 0. Every unit is covered by some test.
#[derive(Clone, Debug, Default)]
pub(crate) struct Incidence {
    units_of: Vec<Vec<u32>>,
    tests_of: Vec<Vec<u32>>,
}

impl Incidence {
    /// Numbers the units in the order in which the tests first name them.
    pub(crate) fn new<Unit: Hash + Eq>(
        tests: impl IntoIterator<Item = impl IntoIterator<Item = Unit>>,
    ) -> Self {
        let mut numbers = FxHashMap::default();
        let mut pool = Self::default();
        for (test, units) in (0..).zip(tests) {
            let mut own = Vec::new();
            for unit in units {
                let number = *numbers.entry(unit).or_insert_with(|| {
                    pool.tests_of.push(Vec::new());
                    pool.tests_of.len() - 1
                });
                if pool.tests_of[number].last() != Some(&test) {
                    pool.tests_of[number].push(test);
                    own.push(number as u32);
                }
            }
            pool.units_of.push(own);
        }
        pool
    }

    /// How many tests there are.
    pub(crate) fn tests(&self) -> usize {
        self.units_of.len()
    }

    /// How many units the whole pool covers.
    pub(crate) fn units(&self) -> usize {
        self.tests_of.len()
    }

    pub(crate) fn units_of(&self, test: usize) -> &[u32] {
        &self.units_of[test]
    }

    pub(crate) fn tests_of(&self, unit: usize) -> &[u32] {
        &self.tests_of[unit]
    }
}
