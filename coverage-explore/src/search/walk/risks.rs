//! The gestures that have failed. A walk avoids them, but now and then tries one on another screen:
//! Next may panic while nothing is chosen, and lead on once something is.

use rustc_hash::FxHashMap;

use super::experience::Effect;
use crate::driver::{Purpose, hash_of};
use crate::input::{Action, Input};
use crate::search::Session;

/// The steps between two risks. They double with each that fails.
const PAUSE: u64 = 40;

#[derive(Default)]
pub(super) struct Risks {
    /// By a hash of what the screen said and the gesture: whether it failed there too.
    taken: FxHashMap<u64, bool>,
    failed_in_a_row: u32,
    /// The step at which the last was taken.
    last: u64,
}

impl Risks {
    pub(super) fn avoid(&self, session: &Session<'_>, action: &Action) -> bool {
        is_foreseen(session, action) && self.has_failed(session, action).unwrap_or(true)
    }

    /// A gesture that is avoided here and has not been tried here, if one is due.
    pub(super) fn choose(&self, session: &mut Session<'_>) -> Option<Action> {
        let pause = PAUSE.saturating_mul(2_u64.saturating_pow(self.failed_in_a_row));
        if session.purpose != Purpose::Free || session.steps - self.last < pause {
            return None;
        }
        let is_there = |control| (session.run.screen.iter()).any(|it| it.control == control);
        let candidates = session.failures.quick_ends().filter(|it| {
            it.is_plain()
                && it.control.clone().is_none_or(is_there)
                && is_foreseen(session, it)
                && self.has_failed(session, it).is_none()
        });
        let candidates = Vec::from_iter(candidates.cloned());
        session.rng.choice(candidates)
    }

    pub(super) fn learn(&mut self, content: u64, action: &Action, effect: Effect, step: u64) {
        let has_failed = effect == Effect::Loss;
        self.taken.insert(hash_of((content, action)), has_failed);
        self.failed_in_a_row = if has_failed {
            self.failed_in_a_row + 1
        } else {
            0
        };
        self.last = step;
    }

    fn has_failed(&self, session: &Session<'_>, action: &Action) -> Option<bool> {
        let key = hash_of((session.run.look.content, action));
        self.taken.get(&key).copied()
    }
}

/// Whether the gesture would complete a known way to a failure.
fn is_foreseen(session: &Session<'_>, action: &Action) -> bool {
    let run = &session.run;
    let mut aimed_at =
        (run.screen.iter()).filter(|it| Some(&it.control) == action.control.as_ref());
    let event = aimed_at
        .find_map(|it| it.event)
        .filter(|_| action.input == Input::Click);
    session.is_known_to_fail(action)
        || event.is_some_and(|it| session.failures.fails_after(&run.events, it))
}
