//! One random suite as it grows.

use fastrand::Rng;

use super::Faults;
use crate::study::incidence::Incidence;

/// The numbers below a bound in random order, shuffled only as far as they are asked for.
pub(super) struct Shuffle(Vec<u32>);

impl Shuffle {
    pub(super) fn new(bound: usize) -> Self {
        Self((0..bound as u32).collect())
    }

    pub(super) fn next(&mut self, random: &mut Rng) -> Option<usize> {
        let left = self.0.len() as u32;
        (left > 0).then(|| self.0.swap_remove(random.u32(..left) as usize) as usize)
    }
}

pub(super) struct Suite<'a> {
    pool: &'a Incidence,
    candidates: Shuffle,
    is_covered: Vec<bool>,
    covered: usize,
}

impl<'a> Suite<'a> {
    pub(super) fn new(pool: &'a Incidence) -> Self {
        Self {
            pool,
            candidates: Shuffle::new(pool.units()),
            is_covered: vec![false; pool.units()],
            covered: 0,
        }
    }

    pub(super) fn covered(&self) -> usize {
        self.covered
    }

    /// Adds a random test of a random uncovered unit, unless all are covered.
    pub(super) fn grow(&mut self, random: &mut Rng) -> Option<usize> {
        let unit = std::iter::from_fn(|| self.candidates.next(random))
            .find(|&unit| !self.is_covered[unit])?;
        let tests = self.pool.tests_of(unit);
        let test = tests[random.u32(..tests.len() as u32) as usize] as usize;
        for &unit in self.pool.units_of(test) {
            self.covered += usize::from(!std::mem::replace(
                &mut self.is_covered[unit as usize],
                true,
            ));
        }
        Some(test)
    }
}

/// The faults that a suite's tests find between them.
pub(super) struct Found<'a> {
    faults: &'a Faults,
    bits: Vec<u64>,
}

impl<'a> Found<'a> {
    pub(super) fn new(faults: &'a Faults) -> Self {
        Self {
            faults,
            bits: vec![0; faults.count.div_ceil(64)],
        }
    }

    pub(super) fn add(&mut self, test: usize) {
        for (word, more) in self.bits.iter_mut().zip(&self.faults.by_test[test]) {
            *word |= more;
        }
    }

    pub(super) fn contains(&self, fault: usize) -> bool {
        self.bits[fault / 64] >> (fault % 64) & 1 == 1
    }

    pub(super) fn count(&self) -> usize {
        self.bits
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }
}
