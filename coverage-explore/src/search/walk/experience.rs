//! What has come of each kind of gesture so far.

use std::hash::Hash;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gestures::Family;

/// What has never had an effect still keeps this much of its chance.
const LEAST_PROMISE: f32 = 0.1;
/// How much likelier a gesture is for not having been made while the screen said what it says now.
const UNTRIED: f32 = 4.0;
/// The same for a variant that has never been made on that kind of control.
const UNTRIED_VARIANT: f32 = 6.0;
/// After so many tries a gesture begins to lose its chance, even if it always changes something.
const WEARYING_TRIES: f32 = 10.0;

/// A kind of gesture on a kind of control.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arm {
    pub(super) family: Family,
    /// A hash of the kind of control, or of the key. It is 0 for none.
    pub(super) target: u64,
    /// Such as the button of a drag, and what happens during it. The usual one is 0.
    pub(super) variant: usize,
}

impl Arm {
    pub(super) fn new(family: Family, target: u64) -> Self {
        let variant = 0;
        Self {
            family,
            target,
            variant,
        }
    }
}

/// What came of a step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    None,
    Change,
    /// No screen has said quite the same, or the events have not come in this order.
    Variation,
    /// The screen had something that no other has had.
    News,
    /// The application was lost, or it quit.
    Loss,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    tries: f32,
    reward: f32,
    losses: f32,
}

impl Tally {
    fn add(&mut self, effect: Effect) {
        self.tries += 1.0;
        match effect {
            Effect::None => {}
            Effect::Change => self.reward += 0.2,
            Effect::Variation => self.reward += 0.6,
            Effect::News => self.reward += 1.0,
            Effect::Loss => self.losses += 1.0,
        }
    }

    /// It begins hopeful.
    fn promise(self) -> f32 {
        LEAST_PROMISE + (self.reward + 1.0) / (self.tries + 1.0)
    }

    /// A loss costs far more than a step, and its failure is known by then.
    fn safety(self) -> f32 {
        (1.0 + 30.0 * self.losses / (self.tries + 3.0)).powi(-2)
    }
}

#[derive(Default)]
pub(super) struct Experience {
    families: FxHashMap<Family, Tally>,
    /// Without their variants.
    arms: FxHashMap<Arm, Tally>,
    /// On any control.
    variants: FxHashMap<(Family, usize), Tally>,
    /// Whatever the gesture.
    targets: FxHashMap<u64, Tally>,
    /// Each arm without its variant, and the situations in which it was tried.
    tried: FxHashSet<(u64, Arm)>,
    /// How often each was made.
    made: FxHashMap<Arm, f32>,
}

fn tally<K: Eq + Hash>(tallies: &FxHashMap<K, Tally>, key: K) -> Tally {
    tallies.get(&key).copied().unwrap_or_default()
}

impl Experience {
    pub(super) fn learn(&mut self, arm: Arm, situation: u64, effect: Effect) {
        let plain = Arm::new(arm.family, arm.target);
        self.variants
            .entry((arm.family, arm.variant))
            .or_default()
            .add(effect);
        *self.made.entry(arm).or_default() += 1.0;
        self.tried.insert((situation, plain));
        // What only an unusual variant does is no reason to avoid the control.
        if effect != Effect::Loss || arm.variant == 0 {
            self.families.entry(arm.family).or_default().add(effect);
            self.arms.entry(plain).or_default().add(effect);
            if arm.target != 0 {
                self.targets.entry(arm.target).or_default().add(effect);
            }
        }
    }

    pub(super) fn of_family(&self, family: Family) -> f32 {
        tally(&self.families, family).promise()
    }

    /// How promising the arm's family is on its target, in a situation.
    pub(super) fn of_target(&self, arm: Arm, situation: u64) -> f32 {
        let (own, target) = (tally(&self.arms, arm), tally(&self.targets, arm.target));
        let novelty = if self.tried.contains(&(situation, arm)) {
            1.0
        } else {
            UNTRIED
        };
        own.promise() * own.safety().min(target.safety()) * novelty
            / (1.0 + own.tries / WEARYING_TRIES).sqrt()
    }

    /// The same for repeating a gesture, which seldom shows more the second time.
    pub(super) fn of_repeating(&self, arm: Arm) -> f32 {
        let own = tally(&self.arms, arm);
        own.safety() / (1.0 + own.tries).powi(2)
    }

    /// How promising its variant is on that target.
    pub(super) fn of_variant(&self, arm: Arm) -> f32 {
        let made = self.made.get(&arm).copied().unwrap_or_default();
        tally(&self.variants, (arm.family, arm.variant)).safety()
            * (1.0 + UNTRIED_VARIANT / (1.0 + made))
    }

    pub(super) fn has_had_effect(&self, arm: Arm) -> bool {
        tally(&self.arms, arm).reward > 0.0
    }
}

/// One of the items, with a chance that follows its weight.
pub(super) fn draw<T>(rng: &mut Rng, weighted: impl IntoIterator<Item = (T, f32)>) -> Option<T> {
    let mut weighted = Vec::from_iter(weighted.into_iter().filter(|it| it.1 > 0.0));
    let mut lot = rng.f32() * weighted.iter().map(|it| it.1).sum::<f32>();
    let index = weighted.iter().position(|(_, weight)| {
        lot -= weight;
        lot < 0.0
    });
    let index = index.or(weighted.len().checked_sub(1))?;
    Some(weighted.swap_remove(index).0)
}
