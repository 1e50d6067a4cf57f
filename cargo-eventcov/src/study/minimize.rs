//! Picks a cheap set of tests that covers everything that all of them cover.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::study::incidence::Incidence;

/// The tests to keep, in ascending order. None of them can be dropped without losing a unit.
///
/// `costs` has one positive weight for each test. Tests that alone cover some unit are taken
/// first, then whichever adds the most for its cost; then every redundant one is dropped.
pub(crate) fn minimize(pool: &Incidence, costs: &[u64]) -> Vec<usize> {
    let mut cover = Cover {
        pool,
        times: vec![0; pool.units()],
        tests: Vec::new(),
    };
    for unit in 0..pool.units() {
        if let [only] = pool.tests_of(unit)
            && cover.times[unit] == 0
        {
            cover.take(*only as usize);
        }
    }

    // A gain only ever shrinks, so a stale one is an upper bound, and few need a second look.
    let offer = |cover: &Cover<'_>, test| Offer {
        gain: cover.gain(test),
        cost: costs[test],
        test,
    };
    let mut offers: BinaryHeap<_> = (0..pool.tests()).map(|test| offer(&cover, test)).collect();
    while let Some(stale) = offers.pop().filter(|best| best.gain > 0) {
        let fresh = offer(&cover, stale.test);
        if fresh == stale {
            cover.take(fresh.test);
        } else {
            offers.push(fresh);
        }
    }

    let Cover {
        mut times,
        mut tests,
        ..
    } = cover;
    tests.sort_by_key(|&test| (Reverse(costs[test]), pool.units_of(test).len()));
    tests.retain(|&test| {
        let units = pool.units_of(test);
        let needed = units.iter().any(|&unit| times[unit as usize] == 1);
        if !needed {
            units.iter().for_each(|&unit| times[unit as usize] -= 1);
        }
        needed
    });
    tests.sort_unstable();
    tests
}

struct Cover<'a> {
    pool: &'a Incidence,
    /// How many of the chosen tests cover each unit.
    times: Vec<u32>,
    tests: Vec<usize>,
}

impl Cover<'_> {
    fn gain(&self, test: usize) -> usize {
        let units = self.pool.units_of(test).iter();
        units
            .filter(|&&unit| self.times[unit as usize] == 0)
            .count()
    }

    fn take(&mut self, test: usize) {
        self.tests.push(test);
        for &unit in self.pool.units_of(test) {
            self.times[unit as usize] += 1;
        }
    }
}

/// Ordered by gain for the cost, with ties going to the earlier test.
#[derive(PartialEq, Eq)]
struct Offer {
    gain: usize,
    cost: u64,
    test: usize,
}

impl Ord for Offer {
    fn cmp(&self, other: &Self) -> Ordering {
        let worth = |offer: &Self, rival: &Self| offer.gain as u128 * u128::from(rival.cost.max(1));
        worth(self, other)
            .cmp(&worth(other, self))
            .then(other.test.cmp(&self.test))
    }
}

impl PartialOrd for Offer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
