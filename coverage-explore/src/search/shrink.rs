//! Shortens a list of steps for as long as it still does what it did.

use std::ops::Range;

/// Lists up to this long are worth the searches that take quadratic time.
const SHORT: usize = 12;
/// And those up to this long, a search of all their subsequences.
const TINY: usize = 8;

/// `attempt` performs steps. If they still do it, it gives those that it needed to perform.
pub(super) struct Shrinker<T, F> {
    pub(super) best: Vec<T>,
    attempt: F,
    attempts: usize,
}

impl<T: Clone, E, F: FnMut(&[T]) -> Result<Option<Vec<T>>, E>> Shrinker<T, F> {
    pub(super) fn new(attempt: F) -> Self {
        Self {
            best: Vec::new(),
            attempt,
            attempts: 0,
        }
    }

    /// Begins with an ending of the steps that does it, since the cause usually lies in the last few.
    pub(super) fn find_ending(&mut self, steps: &[T]) -> Result<bool, E> {
        let doublings = std::iter::successors(Some(1), |length| Some(length * 2));
        let shorter = doublings.take_while(|&length| length < steps.len());
        for length in shorter.chain([steps.len()]) {
            if self.try_out(&steps[steps.len() - length..])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Leaves out halves, then quarters and so on, until there have been so many attempts in all.
    pub(super) fn shrink_roughly(&mut self, most_attempts: usize) -> Result<(), E> {
        let mut size = self.best.len().div_ceil(2);
        while size > 0 {
            let mut end = self.best.len();
            while end > 0 && self.attempts < most_attempts {
                let start = end.saturating_sub(size);
                self.try_replacing(start..end, None)?;
                end = start.min(self.best.len());
            }
            size /= 2;
        }
        Ok(())
    }

    /// Leaves out all the other steps at once, if that will do.
    pub(super) fn try_keeping(&mut self, is_kept: impl Fn(&T) -> bool) -> Result<bool, E> {
        self.try_out(&Vec::from_iter(
            self.best.iter().filter(|it| is_kept(it)).cloned(),
        ))
    }

    /// Goes on until nothing helps. `simpler` gives what could be done in place of a step, and
    /// `substitutes` in place of several.
    pub(super) fn shrink_fully(
        &mut self,
        simpler: impl Fn(&T) -> Vec<T>,
        substitutes: impl Fn(&T) -> Vec<T>,
    ) -> Result<(), E> {
        while self.drop_runs()?
            || self.simplify(&simpler)?
            || self.drop_scattered()?
            || self.substitute(&substitutes)?
        {}
        Ok(())
    }

    fn simplify(&mut self, simpler: impl Fn(&T) -> Vec<T>) -> Result<bool, E> {
        let (mut index, mut has_helped) = (0, false);
        'steps: while let Some(step) = self.best.get(index).filter(|_| self.best.len() <= SHORT) {
            for other in simpler(step) {
                if self.try_replacing(index..index + 1, Some(other))? {
                    has_helped = true;
                    continue 'steps;
                }
            }
            index += 1;
        }
        Ok(has_helped)
    }

    /// Leaves out runs of steps, long ones first.
    fn drop_runs(&mut self) -> Result<bool, E> {
        let before = self.best.len();
        let mut size = if before <= SHORT {
            before.saturating_sub(1)
        } else {
            before.div_ceil(2)
        };
        while size > 0 {
            let mut start = 0;
            while start + size <= self.best.len() {
                if !self.try_replacing(start..start + size, None)? {
                    // A menu and its choice, or a dialog from opening to closing, may begin anywhere.
                    start += if self.best.len() <= SHORT { 1 } else { size };
                }
            }
            let halves = size > 4 && self.best.len() > SHORT;
            size = if halves { size / 2 } else { size - 1 };
        }
        Ok(self.best.len() < before)
    }

    /// Leaves out steps that lie apart and only cancel out together, the fewest first.
    fn drop_scattered(&mut self) -> Result<bool, E> {
        let length = self.best.len();
        if !(1..=SHORT).contains(&length) {
            return Ok(false);
        }
        let keeps_last = |dropped: u32| dropped >> (length - 1) == 0;
        let mut sets: Vec<u32> = (1..1 << length)
            .filter(|&set: &u32| set.count_ones() == 2 || length <= TINY && keeps_last(set))
            .collect();
        sets.sort_by_key(|set| set.count_ones());
        for dropped in sets {
            let kept = (0..length).filter(|index| dropped >> index & 1 == 0);
            if self.try_out(&Vec::from_iter(kept.map(|index| self.best[index].clone())))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts one step in place of two or three, such as a shortcut for a menu and its choice.
    fn substitute(&mut self, substitutes: impl Fn(&T) -> Vec<T>) -> Result<bool, E> {
        let length = self.best.len();
        for size in [2, 3].into_iter().filter(|_| length <= SHORT) {
            // The last step stays: it is what does it.
            for start in 0..length.saturating_sub(size) {
                for substitute in substitutes(&self.best[start]) {
                    if self.try_replacing(start..start + size, Some(substitute))? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    fn try_replacing(&mut self, range: Range<usize>, substitute: Option<T>) -> Result<bool, E> {
        let mut candidate = self.best.clone();
        candidate.splice(range, substitute);
        self.try_out(&candidate)
    }

    fn try_out(&mut self, candidate: &[T]) -> Result<bool, E> {
        self.attempts += 1;
        let performed = (self.attempt)(candidate)?;
        Ok(performed.map(|steps| self.best = steps).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rough_shrinking_keeps_the_steps_that_matter_as_far_as_its_attempts_go() {
        let shrunk = |steps: &str, most_attempts| {
            let mut shrinker = Shrinker::new(|steps: &[u8]| {
                let mut rest = steps.iter();
                let types_then_undoes = b"tu".iter().all(|step| rest.any(|it| it == step));
                Ok::<_, ()>(types_then_undoes.then(|| steps.to_vec()))
            });
            let is_found = shrinker.find_ending(steps.as_bytes()).unwrap();
            shrinker.shrink_roughly(most_attempts).unwrap();
            is_found.then(|| String::from_utf8(shrinker.best).unwrap())
        };
        assert_eq!(shrunk("ab.t.....c..u.", 24).unwrap(), "tu");
        assert_eq!(shrunk("ab....t.u.", 0).unwrap(), "t.u.");
        assert_eq!(shrunk("u..t", 24), None);
    }
}
