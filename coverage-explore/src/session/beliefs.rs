//! What was last seen of each need, and which events seem to fulfil it.

use eventcov_model::EventId;
use rustc_hash::FxHashMap;

use super::obstacle::Need;

const LONGEST_RECIPE: usize = 6;
const MOST_RECIPES: usize = 6;
/// Paste needs Copy, which needs a selection, which needs a text.
const DEEPEST_RECIPE: usize = 3;

#[derive(Default)]
pub(crate) struct Beliefs(FxHashMap<Need, Belief>);

struct Belief {
    holds: bool,
    has_held: bool,
    /// The sighting that came soonest after a start, as the number of deeds before it and its result.
    earliest: (usize, bool),
    /// The number of deeds before it was last seen not to hold.
    failed_at: usize,
    /// The deeds between a sighting where it did not hold and one where it did, best first.
    recipes: Vec<Recipe>,
}

struct Recipe {
    deeds: Vec<EventId>,
    score: i32,
}

impl Beliefs {
    /// Whatever has not been seen yet is hoped to hold.
    pub(crate) fn holds(&self, need: Need) -> bool {
        self.0.get(&need).is_none_or(|belief| belief.holds)
    }

    pub(crate) fn holds_at_start(&self, need: Need) -> bool {
        self.0.get(&need).is_none_or(|belief| belief.earliest.1)
    }

    pub(crate) fn has_ever_held(&self, need: Need) -> bool {
        self.0.get(&need).is_some_and(|belief| belief.has_held)
    }

    pub(crate) fn has_recipe(&self, need: Need) -> bool {
        self.0
            .get(&need)
            .is_some_and(|belief| !belief.recipes.is_empty())
    }

    pub(crate) fn restart(&mut self) {
        for belief in self.0.values_mut() {
            (belief.holds, belief.failed_at) = (belief.earliest.1, 0);
        }
    }

    /// Takes in a sighting. `deeds` are the events since the start that may have changed something.
    pub(crate) fn see(&mut self, need: Need, holds: bool, deeds: &[EventId]) {
        let belief = self.0.entry(need).or_insert_with(|| Belief {
            holds,
            has_held: holds,
            earliest: (deeds.len(), holds),
            failed_at: 0,
            recipes: Vec::new(),
        });
        if deeds.len() < belief.earliest.0 {
            belief.earliest = (deeds.len(), holds);
        }
        if !holds {
            belief.failed_at = deeds.len();
        } else if !belief.holds {
            belief.learn(deeds.get(belief.failed_at..).unwrap_or_default());
        }
        belief.holds = holds;
        belief.has_held |= holds;
    }

    /// Events that may fulfil the need from the start: its `rank`th recipe, after those of its deeds.
    pub(crate) fn recipe(&self, need: Need, rank: usize) -> Vec<EventId> {
        let mut events = Vec::new();
        self.unfold(need, rank, DEEPEST_RECIPE, &mut events);
        events
    }

    /// Notes whether the `rank`th recipe did what it should.
    pub(crate) fn rate(&mut self, need: Need, rank: usize, worked: bool) {
        if let Some(Belief { recipes, .. }) = self
            .0
            .get_mut(&need)
            .filter(|belief| !belief.recipes.is_empty())
        {
            let index = rank % recipes.len();
            let score = &mut recipes[index].score;
            // Many sequences are impossible whatever comes first, so a failure says less.
            *score = (*score + if worked { 4 } else { -1 }).clamp(-8, 16);
            rank_recipes(recipes);
        }
    }

    fn unfold(&self, need: Need, rank: usize, depth: usize, events: &mut Vec<EventId>) {
        let Some(Belief { recipes, .. }) = self
            .0
            .get(&need)
            .filter(|belief| !belief.recipes.is_empty())
        else {
            return;
        };
        for &deed in &recipes[rank % recipes.len()].deeds {
            if depth > 1 && !self.holds_at_start(Need::Live(deed)) {
                self.unfold(Need::Live(deed), 0, depth - 1, events);
            }
            events.push(deed);
        }
    }
}

impl Belief {
    fn learn(&mut self, deeds: &[EventId]) {
        let is_new = !self.recipes.iter().any(|recipe| recipe.deeds == deeds);
        if is_new && (1..=LONGEST_RECIPE).contains(&deeds.len()) {
            self.recipes.push(Recipe {
                deeds: deeds.to_vec(),
                score: 0,
            });
            rank_recipes(&mut self.recipes);
            self.recipes.truncate(MOST_RECIPES);
        }
    }
}

fn rank_recipes(recipes: &mut [Recipe]) {
    recipes.sort_by_key(|recipe| (-recipe.score, recipe.deeds.len()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_begins_with_what_its_own_events_need() {
        let [typing, bold, undo, redo] = [0, 1, 2, 3].map(EventId::from_index);
        let mut beliefs = Beliefs::default();
        let history = [bold, typing, undo];
        for done in 0..=history.len() {
            beliefs.see(Need::Live(undo), done == 2, &history[..done]);
            beliefs.see(Need::Live(redo), done == 3, &history[..done]);
        }
        assert_eq!(beliefs.recipe(Need::Live(redo), 0), [typing, undo]);
        assert!(beliefs.holds(Need::Live(redo)));
        beliefs.restart();
        assert!(!beliefs.holds(Need::Live(redo)));
    }
}
