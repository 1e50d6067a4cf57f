//! The ways to screens that were new, for going back to them.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::experience::draw;
use crate::driver::Look;
use crate::input::Action;

/// A longer way would cost more than the steps that follow it.
const MOST_GESTURES: usize = 60;
/// A new text or control counts so much more than something in a new place.
const OVER_A_PLACE: f32 = 4.0;

#[derive(Default)]
pub(super) struct Archive {
    /// On how many screens each feature has been.
    counts: FxHashMap<u32, u32>,
    entries: Vec<Entry>,
}

struct Entry {
    way: Vec<Action>,
    /// A feature that was new on it.
    feature: u32,
    weight: f32,
}

/// The steps of a run that changed something, without those that only led in a circle.
#[derive(Default)]
pub(super) struct Trail {
    pub(super) actions: Vec<Action>,
    /// Each screen on the way, with the number of actions that lead to it.
    screens: Vec<(u64, usize)>,
}

impl Trail {
    pub(super) fn extend(&mut self, actions: &[Action], look: &Look) {
        match self.screens.iter().position(|it| it.0 == look.exact) {
            Some(index) => {
                self.actions.truncate(self.screens[index].1);
                self.screens.truncate(index + 1);
            }
            None => {
                self.actions.extend_from_slice(actions);
                self.screens.push((look.exact, self.actions.len()));
            }
        }
    }
}

pub(super) fn gestures(actions: &[Action]) -> usize {
    actions.iter().map(|it| 1 + usize::from(it.repeats)).sum()
}

impl Archive {
    /// Takes in the screen at the end of a trail, and says whether it has anything new.
    pub(super) fn see(&mut self, look: &Look, trail: &Trail) -> bool {
        let mut first_new = |features: &[u32]| {
            let is_new = |it: &u32| {
                *self
                    .counts
                    .entry(*it)
                    .and_modify(|count| *count += 1)
                    .or_insert(1)
                    == 1
            };
            Vec::from_iter(features.iter().copied().filter(is_new))
                .first()
                .copied()
        };
        let (text, place) = (first_new(&look.features), first_new(&look.places));
        let Some(feature) = text.or(place) else {
            return false;
        };
        if (1..=MOST_GESTURES).contains(&gestures(&trail.actions)) {
            let (way, weight) = (trail.actions.clone(), text.map_or(1.0, |_| OVER_A_PLACE));
            self.entries.push(Entry {
                way,
                feature,
                weight,
            });
        }
        true
    }

    /// The way to a screen, the likelier the shorter it is and the less has been done there.
    pub(super) fn choose(&mut self, rng: &mut Rng) -> Option<Vec<Action>> {
        let weight = |it: &Entry| {
            it.weight
                / (self.counts[&it.feature] as f32).sqrt()
                / (3 + gestures(&it.way)).pow(2) as f32
        };
        let index = draw(rng, self.entries.iter().map(weight).enumerate())?;
        self.entries[index].weight *= 0.7;
        Some(self.entries[index].way.clone())
    }
}
