//! Finds the few deeds that fulfil a need from the start, by shrinking a run after which it held.

use super::Planned;
use crate::session::{Deed, Halt, Need};

/// Each trial starts the application, so the search for one recipe gets this many.
const MOST_TRIALS: usize = 24;
/// How far back a recipe is looked for.
const MOST_DEEDS: usize = 32;

impl Planned<'_, '_> {
    /// None are known for a need that has never held, and none are needed for one that holds at first.
    pub(super) fn recipe(&mut self, need: Need) -> Result<Vec<Deed>, Halt> {
        if let Some(recipe) = self.recipes.get(&need) {
            return Ok(recipe.clone());
        }
        let witness = self.session.beliefs.witness(need).map(<[_]>::to_vec);
        let Some(witness) = witness.filter(|_| !self.is_hopeless(need)) else {
            return Ok(Vec::new());
        };
        let witness = &witness[witness.len().saturating_sub(MOST_DEEDS)..];
        if self.session.beliefs.holds_at_start(need)
            && (witness.is_empty() || self.fulfils(&[], need)?)
        {
            return Ok(self.recipes.entry(need).or_default().clone());
        }
        let cause = Vec::from_iter(self.session.beliefs.cause(need).cloned());
        let recipe = shrink(witness, |deeds| self.fulfils(deeds, need))?.unwrap_or(cause);
        self.recipes.insert(need, recipe.clone());
        Ok(recipe)
    }

    /// Whether the need holds now. Finding out takes steps, and performs a `maybe` event.
    pub(super) fn test(&mut self, need: Need) -> Result<bool, Halt> {
        let session = &mut *self.session;
        Ok(match need {
            Need::Live(event) => session.look_at(event)?.is_none() && session.is_offered(event),
            Need::Crosses(event) | Need::Stays(event) => {
                session.pursue(&[event], 0)?.is_none() && session.beliefs.holds(need)
            }
        })
    }

    /// Whether nothing is known that could fulfil the need.
    pub(super) fn is_hopeless(&self, need: Need) -> bool {
        !self.session.beliefs.has_ever_held(need) || self.session.has_given_up(need.event())
    }

    fn fulfils(&mut self, deeds: &[Deed], need: Need) -> Result<bool, Halt> {
        self.session.restart()?;
        self.repeat(deeds)?;
        self.test(need)
    }
}

/// A short part of the witness that works, unless no ending of it does.
fn shrink<T: Clone, E>(
    witness: &[T],
    mut works: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Option<Vec<T>>, E> {
    if witness.is_empty() {
        return Ok(Some(Vec::new()));
    }
    // The cause usually lies in the last few deeds.
    let (mut length, mut trials) = (1, 1);
    while !works(&witness[witness.len() - length..])? {
        if length == witness.len() {
            return Ok(None);
        }
        (length, trials) = ((2 * length).min(witness.len()), trials + 1);
    }
    let mut recipe = witness[witness.len() - length..].to_vec();
    let mut size = length.div_ceil(2);
    while size > 0 {
        let mut end = recipe.len();
        while end > 0 && trials < MOST_TRIALS {
            let start = end.saturating_sub(size);
            let shorter = [&recipe[..start], &recipe[end..]].concat();
            if works(&shorter)? {
                recipe = shorter;
            }
            (end, trials) = (start, trials + 1);
        }
        size /= 2;
    }
    Ok(Some(recipe))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_keeps_only_the_deeds_that_matter() {
        let recipe = |witness: &str| {
            let types_then_undoes = |deeds: &[u8]| {
                let mut rest = deeds.iter();
                Ok::<_, ()>(b"tu".iter().all(|deed| rest.any(|other| other == deed)))
            };
            shrink(witness.as_bytes(), types_then_undoes).unwrap()
        };
        assert_eq!(recipe("ab.t.....c..u.").unwrap(), b"tu");
        assert_eq!(recipe("tu").unwrap(), b"tu");
        assert_eq!(recipe("u..t"), None);
    }
}
