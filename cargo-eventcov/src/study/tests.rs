//! The minimiser and the study, against plain oracles on random pools.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::study::incidence::Incidence;
use crate::study::minimize::minimize;
use crate::study::sampling::{Design, Faults, TooSmall, study};

type Pool = Vec<Vec<u8>>;

fn pools(tests: usize) -> impl Strategy<Value = Pool> {
    prop::collection::vec(prop::collection::vec(0..30u8, 0..8), 0..tests)
}

fn union(pool: &Pool, tests: impl IntoIterator<Item = usize>) -> BTreeSet<u8> {
    tests
        .into_iter()
        .flat_map(|test| pool[test].clone())
        .collect()
}

fn optimum(pool: &Pool, costs: &[u64]) -> u64 {
    let masks: Vec<u32> = pool
        .iter()
        .map(|units| units.iter().fold(0, |mask, unit| mask | 1 << unit))
        .collect();
    let members = |set: u32| (0..pool.len()).filter(move |test| set >> test & 1 == 1);
    let covered = |set| members(set).fold(0, |mask, test| mask | masks[test]);
    let everything = (1 << pool.len()) - 1;
    let all_units = covered(everything);
    let adequate = (0..=everything).filter(|&set| covered(set) == all_units);
    adequate
        .map(|set| members(set).map(|test| costs[test]).sum())
        .min()
        .unwrap()
}

fn design(levels: &[u8], suites: usize) -> Design {
    Design {
        levels: levels.to_vec(),
        suites,
        seed: 1,
    }
}

proptest! {
    #[test]
    fn a_minimised_suite_is_adequate_and_irredundant(pool in pools(40), costs in prop::collection::vec(1..20u64, 40)) {
        let kept = minimize(&Incidence::new(&pool), &costs);
        let everything = union(&pool, 0..pool.len());
        prop_assert_eq!(&union(&pool, kept.clone()), &everything);
        for &dropped in &kept {
            prop_assert_ne!(&union(&pool, kept.iter().copied().filter(|&test| test != dropped)), &everything);
        }
    }

    #[test]
    fn every_drawn_suite_reaches_its_level(pool in pools(20)) {
        // Each unit doubles as a fault, so the faults found are a second count of the coverage.
        let faults = Faults::new(30, pool.iter().map(|units| units.iter().map(|&unit| unit.into())));
        let units = union(&pool, 0..pool.len()).len();
        let outcome = study(&Incidence::new(&pool), &faults, &design(&[50, 95, 100], 10));
        prop_assert_eq!(outcome.levels.len(), if units == 0 { 0 } else { 3 });
        prop_assert_eq!((outcome.units, outcome.usually_found.len()), (units, units));
        for level in outcome.levels {
            prop_assert!(level.faults.min * 100.0 >= units as f64 * f64::from(level.percent));
            prop_assert!(level.size.max <= level.faults.max, "each test adds a unit");
        }
    }
}

#[test]
fn the_minimiser_is_close_to_the_exact_optimum() {
    let mut random = fastrand::Rng::with_seed(7);
    for heaviest in [1, 9] {
        let (mut found, mut best) = (0, 0);
        for _ in 0..100 {
            let pool: Pool = (0..10)
                .map(|_| (0..5).map(|_| random.u8(..12)).collect())
                .collect();
            let costs: Vec<u64> = (0..10).map(|_| random.u64(1..=heaviest)).collect();
            let cost: u64 = minimize(&Incidence::new(&pool), &costs)
                .iter()
                .map(|&test| costs[test])
                .sum();
            let optimum = optimum(&pool, &costs);
            assert!(
                (optimum..=optimum * 3 / 2).contains(&cost),
                "{cost} for {optimum}"
            );
            (found, best) = (found + cost, best + optimum);
        }
        assert!(found * 100 <= best * 105, "{found} for {best}");
    }
}

#[test]
fn a_slow_test_gives_way_to_two_quick_ones() {
    let pool = Incidence::new([vec![1, 2], vec![1], vec![2]]);
    assert_eq!(minimize(&pool, &[1, 1, 1]), [0]);
    assert_eq!(minimize(&pool, &[9, 2, 3]), [1, 2]);
}

#[test]
fn suites_draw_a_unit_first_and_controls_draw_any_test() {
    // Only test 0 covers unit 0 and finds the fault; nine tests cover unit 1.
    let pool = Incidence::new((0..10).map(|test| [test.min(1)]));
    let faults = Faults::new(1, (0..10).map(|test| (test == 0).then_some(0)));
    let design = design(&[50, 100], 4000);
    let outcome = study(&pool, &faults, &design);
    let means = outcome.levels.iter().flat_map(|level| {
        [
            level.size.mean,
            level.faults.mean,
            level.control_faults.mean,
        ]
    });
    for (mean, expected) in means.zip([1.0, 0.5, 0.1, 2.0, 1.0, 0.2]) {
        assert!((mean - expected).abs() < 0.03, "{mean} for {expected}");
    }
    assert_eq!(study(&pool, &faults, &design), outcome);
    assert_ne!(
        study(&pool, &faults, &Design { seed: 2, ..design }),
        outcome
    );
}

#[test]
fn a_pool_that_is_too_small_says_so() {
    let faults = Faults::new(0, [[], [], []]);
    let outcome = study(
        &Incidence::new([[1], [2], [3]]),
        &faults,
        &design(&[20, 40, 60, 100], 5),
    );
    let verdicts: Vec<_> = outcome.levels.iter().map(|level| level.too_small).collect();
    assert_eq!(
        verdicts,
        [
            None,
            Some(TooSmall::SameAsNextLevel),
            None,
            Some(TooSmall::NeedsEveryTest)
        ]
    );
}
