//! Finds the few changes that fulfil a precondition from the start, by shrinking a run after which
//! it held.

use rustc_hash::{FxHashMap, FxHashSet};
use tracing::debug;

use crate::search::obstacle::Precondition;
use crate::search::preconditions::Change;
use crate::search::shrink::Shrinker;
use crate::search::{Halt, Session, pursuit};

/// Each attempt starts the application, so the search for one recipe gets this many.
const MOST_ATTEMPTS: usize = 24;
/// How far back a recipe is looked for.
const MOST_CHANGES: usize = 32;

#[derive(Default)]
pub(super) struct Recipes {
    found: FxHashMap<Precondition, Vec<Change>>,
    /// The preconditions whose first enabling run could not be repeated.
    misled: FxHashSet<Precondition>,
}

impl Recipes {
    /// It is empty for a precondition that has never held, and for one that holds at first.
    pub(super) fn get(
        &mut self,
        session: &mut Session<'_>,
        condition: Precondition,
    ) -> Result<Vec<Change>, Halt> {
        if let Some(recipe) = self.found.get(&condition) {
            return Ok(recipe.clone());
        }
        let enabling_run = session.preconditions.enabling_run(condition);
        let Some(enabling_run) = enabling_run.filter(|_| !session.cannot_be_met(condition)) else {
            return Ok(Vec::new());
        };
        let enabling_run = enabling_run[enabling_run.len().saturating_sub(MOST_CHANGES)..].to_vec();
        if enabling_run.is_empty()
            || session.preconditions.holds_at_start(condition) && fulfils(session, &[], condition)?
        {
            return Ok(self.found.entry(condition).or_default().clone());
        }
        let app = session.app;
        let mut recipe = Vec::from_iter(session.preconditions.cause(condition).cloned());
        let mut shrinker = Shrinker::new(|changes: &[Change]| {
            fulfils(session, changes, condition).map(|works| works.then(|| changes.to_vec()))
        });
        if shrinker.find_ending(&enabling_run)? {
            shrinker.shrink_roughly(MOST_ATTEMPTS)?;
            recipe = shrinker.best;
        } else if recipe.is_empty() && self.misled.insert(condition) {
            // Another run, or a survey, may show a way that can be.
            session.preconditions.forget_enabling_run(condition);
            return Ok(recipe);
        }
        let events = recipe.iter().map(|change| &change.event);
        debug!(
            "the recipe for `{}` is {}",
            condition.describe(app),
            app.spell(events)
        );
        Ok(self.found.entry(condition).or_insert(recipe).clone())
    }
}

fn fulfils(
    session: &mut Session<'_>,
    changes: &[Change],
    condition: Precondition,
) -> Result<bool, Halt> {
    session.restart()?;
    pursuit::repeat(session, changes)?;
    pursuit::check(session, condition)
}
