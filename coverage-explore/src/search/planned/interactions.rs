//! Finds out whether the first event of a pair changes what the second does to the screen.
//!
//! The source cannot tell: the first may pick a choice that is already selected, and what the two
//! share may never be shown.

use std::collections::BTreeSet;

use eventcov_model::EventId;
use eventcov_model::exploration::Compared;
use rustc_hash::FxHashMap;

use crate::driver::Purpose;
use crate::search::preconditions::{Change, Preconditions};
use crate::search::pursuit::{pursue, pursue_change, repeat};
use crate::search::{Halt, Session};

/// What an event brought onto the screen. There is none if it could not be performed.
type Effect = Option<BTreeSet<String>>;

struct Comparer<'s, 'a> {
    session: &'s mut Session<'a>,
    /// The effects of the last of some changes, as often as they were performed from the start.
    controls: FxHashMap<Vec<Change>, Vec<Effect>>,
}

/// Performs each pair, with the menus inside it, from the start: once whole, and once without its
/// first event. Gives the pairs that came to a verdict.
pub(crate) fn compare(
    session: &mut Session<'_>,
    test: &str,
    pairs: &[Vec<EventId>],
) -> (Vec<Compared>, Result<(), Halt>) {
    let (app, mut compared) = (session.app, Vec::new());
    let purpose = std::mem::replace(&mut session.purpose, Purpose::Compared(test.to_owned()));
    let longest = pairs.iter().map(Vec::len).max().unwrap_or_default();
    let length = std::mem::replace(&mut session.length, longest);
    session.uses_fast_input = true;
    let controls = FxHashMap::default();
    let mut comparer = Comparer { session, controls };
    let ended = pairs.iter().try_for_each(|events| {
        if let [first, .., second] = events[..]
            && !events.iter().any(|&it| app.is_forbidden(it))
            && let Some(interacts) = comparer.interacts(events, first, second)?
        {
            tracing::debug!(interacts, "compared {}", app.spell(events));
            let pair = [first, second].map(|it| app.id(it).to_owned());
            compared.push(Compared { pair, interacts });
        }
        Ok(())
    });
    (session.purpose, session.length) = (purpose, length);
    // The first way that is seen to enable an event stays its recipe, and these are unusual ways.
    session.preconditions = Preconditions::default();
    (compared, ended.and_then(|()| Ok(session.end()?)))
}

impl Comparer<'_, '_> {
    fn interacts(
        &mut self,
        events: &[EventId],
        first: EventId,
        second: EventId,
    ) -> Result<Option<bool>, Halt> {
        self.session.restart()?;
        if let Some(miss) = pursue(self.session, events, 0)? {
            let app = self.session.app;
            tracing::debug!(
                "cannot compare {}: {}",
                app.spell(events),
                miss.obstacle.describe(app)
            );
            return Ok(None);
        }
        let run = &self.session.run;
        let effect = Some(run.brought());
        // The windows that were shown on the way stay, since the second may change what they say.
        let mut others = run.changes.clone();
        let last = others.pop_if(|it| it.event == second);
        others.pop_if(|it| it.event == first);
        others.push(last.unwrap_or(second.into()));
        if self.control(&others, 0)? == effect {
            return Ok(Some(false));
        }
        // A clock, say, differs by itself.
        let is_steady = self.control(&others, 0)? == self.control(&others, 1)?;
        Ok(is_steady.then_some(true))
    }

    /// The effect of the last change after the others, in the `nth` run of them.
    fn control(&mut self, changes: &[Change], nth: usize) -> Result<Effect, Halt> {
        let (last, others) = changes.split_last().expect("the second is among them");
        let (session, effects) = (&mut *self.session, self.controls.entry(changes.to_vec()));
        let effects = effects.or_default();
        while effects.len() <= nth {
            session.restart()?;
            repeat(session, others)?;
            let is_performed = pursue_change(session, last)?.is_none();
            effects.push(is_performed.then(|| session.run.brought()));
        }
        Ok(effects[nth].clone())
    }
}
