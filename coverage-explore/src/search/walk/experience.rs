//! What has come of each kind of gesture so far.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gestures::Family;

/// What has never had an effect still keeps this much of its chance.
const LEAST_PROMISE: f32 = 0.1;
/// How much likelier a gesture is for not having been made while the screen said what it says now.
const UNTRIED: f32 = 4.0;

/// A family of gestures on one kind of control, or with one key.
pub(super) type Arm = (Family, u64);

/// What came of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    Change,
    /// The screen had something that no other has had.
    News,
    /// The application was lost.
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
            Effect::Change => self.reward += 0.4,
            Effect::News => self.reward += 1.0,
            Effect::Loss => self.losses += 1.0,
        }
    }

    /// It begins hopeful. A loss costs far more than a step, and its failure is known by then.
    fn promise(self) -> f32 {
        let harm = 1.0 + 30.0 * self.losses / (self.tries + 5.0);
        (LEAST_PROMISE + (self.reward + 1.0) / (self.tries + 1.0)) / (harm * harm)
    }
}

#[derive(Default)]
pub(super) struct Experience {
    families: FxHashMap<Family, Tally>,
    arms: FxHashMap<Arm, Tally>,
    /// Each arm with the words of the screens on which it was tried.
    tried: FxHashSet<(u64, Arm)>,
}

impl Experience {
    pub(super) fn learn(&mut self, arm: Arm, words: u64, effect: Effect) {
        self.families.entry(arm.0).or_default().add(effect);
        self.arms.entry(arm).or_default().add(effect);
        self.tried.insert((words, arm));
    }

    pub(super) fn of_family(&self, family: Family) -> f32 {
        self.families.get(&family).copied().unwrap_or_default().promise()
    }

    /// How promising an arm is on a screen with these words.
    pub(super) fn of_arm(&self, arm: Arm, words: u64) -> f32 {
        let promise = self.arms.get(&arm).copied().unwrap_or_default().promise();
        promise * if self.tried.contains(&(words, arm)) { 1.0 } else { UNTRIED }
    }

    pub(super) fn has_had_effect(&self, arm: Arm) -> bool {
        self.arms.get(&arm).is_some_and(|it| it.reward > 0.0)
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
