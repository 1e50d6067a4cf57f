//! One gesture many times over.

use super::experience::{Arm, Effect, draw};
use super::gestures::Family;
use super::{Manner, Walk};
use crate::input::Action;
use crate::search::Halt;

/// How many more times a gesture is repeated. The last passes what a byte can count.
const REPEATS: [u16; 4] = [2, 9, 39, 299];
/// With which of those a repeat begins, and how often.
const FIRST_REPEATS: [(usize, f32); 4] = [(0, 12.0), (1, 8.0), (2, 3.0), (3, 0.3)];
/// A walk makes so many other steps for each repeat.
const STEPS_PER_REPEAT: u64 = 4;
/// The same for each of the longest.
const STEPS_PER_LONGEST: u64 = 6;
/// A frame takes about twice as long with so many more controls.
const CONTROLS_PER_FRAME: usize = 20;
/// A repeat may cost as many steps as the walk has made, or else so many.
const CHEAP_REPEAT: u64 = 300;

/// The steps that have gone to repeats. The longest have an account of their own, or one of them
/// would hold up all others for a thousand steps.
#[derive(Default)]
pub(super) struct Repeated {
    short: u64,
    longest: u64,
}

impl Walk<'_, '_> {
    /// Repeats a gesture, and then ever more often for as long as the screen says something new.
    pub(super) fn repeat(&mut self) -> Result<(), Halt> {
        use Family::{Click, Clipboard, Drag, Key, Type, Wheel, Zoom};
        let others = self.session.steps - self.repeated.short - self.repeated.longest;
        if self.repeated.short * STEPS_PER_REPEAT > others {
            return Ok(());
        }
        let families = [
            Click, Click, Click, Key, Key, Zoom, Zoom, Wheel, Clipboard, Type, Drag,
        ];
        let rng = &mut self.session.rng;
        let (family, first) = (
            rng.choice(families).unwrap_or(Click),
            draw(rng, FIRST_REPEATS),
        );
        let chosen = if rng.bool() {
            self.choose_proven(Family::Repeat)
        } else {
            None
        };
        let Some((action, arm)) =
            chosen.or_else(|| Some((self.choose(family)?.0, Arm::new(Family::Repeat, 0))))
        else {
            return Ok(());
        };
        let (controls, mut made) = (self.session.run.screen.len(), 0);
        for repeats in REPEATS.into_iter().skip(first.unwrap_or(0)) {
            let added = self.session.run.screen.len().saturating_sub(controls);
            if cost_of_repeating(repeats, added, made) > self.session.steps.max(CHEAP_REPEAT) {
                break;
            }
            made += 1 + usize::from(repeats);
            let action = Action {
                repeats,
                ..action.clone()
            };
            if u64::from(repeats) * STEPS_PER_REPEAT > self.session.steps_left()
                || !self.is_worth_trying(&action)
            {
                break;
            }
            match REPEATS.ends_with(&[repeats]) {
                true if self.repeated.longest * STEPS_PER_LONGEST > others => break,
                true => self.repeated.longest += u64::from(repeats),
                false => self.repeated.short += u64::from(repeats),
            }
            let effect = self.observe(Some(arm), |walk| walk.session.try_out(&action))?;
            if !matches!(effect, Effect::News | Effect::Variation) || self.manner == Manner::Uniform
            {
                break;
            }
        }
        Ok(())
    }
}

/// In steps. A gesture that has `added` controls in the times that it was `made` will add more, and
/// each of them slows every later frame down.
fn cost_of_repeating(repeats: u16, added: usize, made: usize) -> u64 {
    let times = 1 + usize::from(repeats);
    let halfway = added + added * times / (2 * made).max(1);
    (times + times * halfway / CONTROLS_PER_FRAME) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_costs_its_steps_and_far_more_if_each_adds_a_row() {
        assert_eq!(cost_of_repeating(299, 0, 0), CHEAP_REPEAT);
        assert_eq!(cost_of_repeating(299, 0, 53), CHEAP_REPEAT);
        assert_eq!(cost_of_repeating(39, 13, 13), 106);
        assert_eq!(cost_of_repeating(299, 53, 53), 3345);
    }
}
