//! Compares adequacy criteria by the size of their suites and the faults that those find.
//!
//! The procedure is Strecker's (2006): draw a unit that is not yet covered, then a test that covers
//! it, until the level is reached. Each suite is matched with a random one of the same size.

mod spread;
mod suite;

use serde::Serialize;

pub(crate) use self::spread::Spread;
use self::suite::{Found, Shuffle};
use crate::study::incidence::Incidence;

/// How many suites to draw, and how far.
#[derive(Clone, Debug)]
pub(crate) struct Design {
    /// Percentages of what the whole pool covers: ascending, from 1 to 100.
    pub(crate) levels: Vec<u8>,
    /// Suites for each criterion and level; at least one.
    pub(crate) suites: usize,
    /// The same seed draws the same suites.
    pub(crate) seed: u64,
}

/// Which faults each test finds.
#[derive(Clone, Debug)]
pub(crate) struct Faults {
    count: usize,
    /// A bit set for each test.
    by_test: Vec<Vec<u64>>,
}

impl Faults {
    /// Takes, for each test of the pool, the faults that it finds, each below `count`.
    pub(crate) fn new(
        count: usize,
        tests: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    ) -> Self {
        let by_test = tests.into_iter().map(|faults| {
            let mut bits = vec![0; count.div_ceil(64)];
            faults
                .into_iter()
                .for_each(|fault| bits[fault / 64] |= 1 << (fault % 64));
            bits
        });
        Self {
            count,
            by_test: by_test.collect(),
        }
    }
}

/// How one criterion fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Outcome {
    /// How many of its units the whole pool covers.
    pub(crate) units: usize,
    /// The results by level; none if the pool covers no unit.
    pub(crate) levels: Vec<Level>,
    /// The faults that at least half of the suites of the highest level find.
    pub(crate) usually_found: Vec<usize>,
}

/// The suites of one criterion at one level.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Level {
    /// The share of the units that each suite had to cover.
    pub(crate) percent: u8,
    /// The percentage that the suites did cover.
    pub(crate) covered: Spread,
    /// Tests in a suite.
    pub(crate) size: Spread,
    /// Faults that a suite finds.
    pub(crate) faults: Spread,
    /// Faults that a suite finds, divided by its size.
    pub(crate) faults_per_test: Spread,
    /// Faults that a random suite of the same size finds.
    pub(crate) control_faults: Spread,
    /// How many more faults a suite finds than its control.
    pub(crate) advantage: Spread,
    /// Why the pool is too small for this level to mean anything, if it is.
    pub(crate) too_small: Option<TooSmall>,
}

/// How a pool can be too small for a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TooSmall {
    /// Every suite is the whole pool, and so is its control.
    NeedsEveryTest,
    /// Every suite that reaches this level has also reached the next.
    SameAsNextLevel,
}

/// One suite, as it was on reaching a level.
#[derive(Clone, Copy)]
struct Sample {
    covered: usize,
    size: usize,
    faults: usize,
    control_faults: usize,
}

/// Draws the suites of the criterion whose units `pool` lists. `faults` must list the same tests.
///
/// One suite grows through all the levels, which gives each level the same distribution as drawing
/// afresh would, at a fraction of the cost.
pub(crate) fn study(pool: &Incidence, faults: &Faults, design: &Design) -> Outcome {
    let units = pool.units();
    if units == 0 {
        return Outcome {
            units,
            levels: Vec::new(),
            usually_found: Vec::new(),
        };
    }
    let mut random = fastrand::Rng::with_seed(design.seed);
    let mut samples = vec![Vec::with_capacity(design.suites); design.levels.len()];
    let mut times_found = vec![0; faults.count];
    for _ in 0..design.suites {
        let mut suite = suite::Suite::new(pool);
        let mut controls = Shuffle::new(pool.tests());
        let (mut found, mut control_found) = (Found::new(faults), Found::new(faults));
        let mut size = 0;
        for (&percent, samples) in design.levels.iter().zip(&mut samples) {
            while suite.covered() * 100 < units * usize::from(percent)
                && let Some((test, control)) =
                    suite.grow(&mut random).zip(controls.next(&mut random))
            {
                found.add(test);
                control_found.add(control);
                size += 1;
            }
            samples.push(Sample {
                covered: suite.covered(),
                size,
                faults: found.count(),
                control_faults: control_found.count(),
            });
        }
        for (fault, times) in times_found.iter_mut().enumerate() {
            *times += usize::from(found.contains(fault));
        }
    }
    let level = |(index, &percent): (usize, &u8)| {
        summarise(pool, percent, &samples[index], samples.get(index + 1))
    };
    Outcome {
        units,
        levels: design.levels.iter().enumerate().map(level).collect(),
        usually_found: (0..faults.count)
            .filter(|&fault| times_found[fault] * 2 >= design.suites)
            .collect(),
    }
}

fn summarise(
    pool: &Incidence,
    percent: u8,
    samples: &[Sample],
    next: Option<&Vec<Sample>>,
) -> Level {
    let spread = |value: &dyn Fn(&Sample) -> f64| Spread::of(samples.iter().map(value).collect());
    let too_small = if samples.iter().all(|sample| sample.size == pool.tests()) {
        Some(TooSmall::NeedsEveryTest)
    } else if next.is_some_and(|next| {
        samples
            .iter()
            .zip(next)
            .all(|(now, then)| now.size == then.size)
    }) {
        Some(TooSmall::SameAsNextLevel)
    } else {
        None
    };
    Level {
        percent,
        covered: spread(&|sample| 100.0 * sample.covered as f64 / pool.units() as f64),
        size: spread(&|sample| sample.size as f64),
        faults: spread(&|sample| sample.faults as f64),
        faults_per_test: spread(&|sample| sample.faults as f64 / sample.size as f64),
        control_faults: spread(&|sample| sample.control_faults as f64),
        advantage: spread(&|sample| sample.faults as f64 - sample.control_faults as f64),
        too_small,
    }
}
