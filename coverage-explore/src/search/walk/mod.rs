//! Random walks: they do all that a user can, prefer what has led to new screens, and go back to those.

mod archive;
mod events;
mod experience;
mod gestures;
mod keys;

use std::rc::Rc;

use eventcov_model::exploration::FailureKind;

use self::archive::{Archive, Trail};
use self::events::Events;
use self::experience::{Arm, Effect, Experience, draw};
use self::gestures::{Choice, Family};
use super::{Halt, Session};
use crate::input::{Action, Input, SeenControl};

/// The steps of a run. A short one tries more beginnings, and a long one goes deeper.
const RUN_LENGTHS: [usize; 4] = [20, 40, 100, 100];
/// The same after going back to a screen.
const STEPS_FROM_A_SCREEN: [usize; 4] = [6, 12, 25, 50];
/// A run that has lost the application so often is near a failure that is known.
const MOST_LOSSES: u64 = 2;
/// How many more times a gesture is repeated. The last passes what a byte can count.
const REPEATS: [u16; 7] = [2, 2, 9, 9, 39, 39, 299];
/// The focus is checked only early in a run, since that takes the whole run twice more.
const MOST_STEPS_BEFORE_FOCUS: usize = 30;

/// How a walk chooses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    Guided,
    /// Each family, control and key is as likely as any other. Benchmarks hold the explorer against this.
    Uniform,
}

struct Walk<'s, 'a> {
    session: &'s mut Session<'a>,
    manner: Manner,
    events: Events,
    experience: Experience,
    archive: Archive,
    trail: Trail,
    chords: Vec<(String, f32)>,
    /// The screen before it last changed.
    before: Rc<[SeenControl]>,
    /// The repeats that have been made, and those that the next such gesture is to have.
    repeated: u64,
    next_repeats: u16,
}

/// Walks until the budget is spent. The sequences that count as new are
/// `length` events long.
pub(crate) fn walk(session: &mut Session<'_>, length: usize, manner: Manner) -> Result<(), Halt> {
    let mut walk = Walk {
        chords: keys::chords(session.app),
        session,
        manner,
        events: Events::new(length),
        experience: Experience::default(),
        archive: Archive::default(),
        trail: Trail::default(),
        before: Rc::default(),
        repeated: 0,
        next_repeats: REPEATS[0],
    };
    loop {
        walk.session.restart()?;
        // It quits as it starts.
        if !walk.session.run.is_live {
            return Ok(());
        }
        walk.run()?;
    }
}

impl Walk<'_, '_> {
    fn run(&mut self) -> Result<(), Halt> {
        let (session, is_guided) = (&mut *self.session, self.manner == Manner::Guided);
        (self.trail, self.before) = (Trail::default(), Rc::clone(&session.run.screen));
        self.trail.extend(&[], &session.run.look);
        self.archive.see(&session.run.look, &self.trail);
        let losses = session.losses;
        let way = (is_guided && session.rng.bool()).then(|| self.archive.choose(&mut session.rng)).flatten();
        let lengths = if way.is_some() { STEPS_FROM_A_SCREEN } else { RUN_LENGTHS };
        let length = session.rng.choice(lengths).unwrap_or_default();
        for action in way.iter().flatten() {
            if self.session.run.is_live && self.is_worth_trying(action) {
                self.observe(None, |walk| walk.session.try_out(action))?;
            }
        }
        let families = self.families();
        for _ in 0..length {
            if !self.session.run.is_live || is_guided && self.session.losses - losses >= MOST_LOSSES {
                break;
            }
            let weight = |&(family, weight): &(Family, f32)| match is_guided {
                true => (family, weight * self.experience.of_family(family)),
                false => (family, 1.0),
            };
            let mut weighted = Vec::from_iter(families.iter().map(weight));
            while let Some(family) = draw(&mut self.session.rng, weighted.iter().copied()) {
                if self.step(family)? {
                    break;
                }
                weighted.retain(|it| it.0 != family);
            }
        }
        Ok(())
    }

    /// The families of one run. With few of them, what they do adds up and is not undone by the rest.
    fn families(&mut self) -> Vec<(Family, f32)> {
        let session = &mut *self.session;
        let has_events = session.app.events().next().is_some() && self.manner == Manner::Guided;
        let mut families = Vec::from(Family::ALL);
        families.retain(|it| it.0 != Family::Event || has_events);
        if self.manner == Manner::Guided && session.steps > 0 {
            match session.rng.u8(..8) {
                0 | 1 if has_events => families.retain(|it| it.0 == Family::Event),
                0..3 => {}
                _ => families.retain(|it| session.rng.u8(..10) < if it.0 == Family::Click { 8 } else { 5 }),
            }
        }
        families
    }

    /// Says whether the family had anything to do here.
    fn step(&mut self, family: Family) -> Result<bool, Halt> {
        let steps = self.session.steps;
        match family {
            Family::Event => self.observe(Some((family, 0)), |walk| walk.events.step(walk.session))?,
            Family::Repeat => self.repeat()?,
            Family::Focus => self.check_focus()?,
            _ => _ = self.make(family)?,
        }
        Ok(self.session.steps > steps)
    }

    fn choose(&mut self, family: Family) -> Option<(Action, Arm)> {
        let session = &mut *self.session;
        let mut choice = Choice {
            app: session.app,
            rng: &mut session.rng,
            screen: &session.run.screen,
            before: &self.before,
            look: &session.run.look,
            chords: &self.chords,
            experience: (self.manner == Manner::Guided).then_some(&self.experience),
        };
        choice.gesture(family)
    }

    fn is_worth_trying(&self, action: &Action) -> bool {
        let session = &*self.session;
        let mut aimed_at = session.run.screen.iter().filter(|it| Some(&it.control) == action.control.as_ref());
        let event = aimed_at.find_map(|it| it.event).filter(|_| action.input == Input::Click);
        let fails = session.is_known_to_fail(action)
            || event.is_some_and(|it| session.failures.fails_after(&session.run.events, it));
        u64::from(action.repeats) < session.steps_left().max(1) && (!fails || self.manner == Manner::Uniform)
    }

    /// Makes one gesture of a family, and says whether there was one.
    fn make(&mut self, family: Family) -> Result<bool, Halt> {
        let Some((action, arm)) = self.choose(family).filter(|it| self.is_worth_trying(&it.0)) else {
            return Ok(false);
        };
        self.observe(Some(arm), |walk| walk.session.try_out(&action))?;
        Ok(true)
    }

    /// Repeats the last gesture that changed something, or a new one. Repeats get a fifth of a walk.
    fn repeat(&mut self) -> Result<(), Halt> {
        use Family::{Click, Clipboard, Drag, Key, Type, Wheel, Zoom};
        let (repeats, rng) = (self.next_repeats, &mut self.session.rng);
        if (self.repeated + u64::from(repeats)) * 4 > self.session.steps - self.repeated {
            return Ok(());
        }
        let last = self.trail.actions.last().filter(|_| rng.bool()).cloned();
        let families = [Click, Click, Click, Key, Key, Zoom, Zoom, Wheel, Clipboard, Type, Drag];
        let weight = |family| (family, self.experience.of_family(family));
        let family = draw(rng, families.map(weight)).unwrap_or(Click);
        let action = last.or_else(|| self.choose(family).map(|it| it.0));
        if let Some(action) = action.map(|it| Action { repeats, ..it }).filter(|it| self.is_worth_trying(it)) {
            self.repeated += u64::from(repeats);
            self.next_repeats = self.session.rng.choice(REPEATS).unwrap_or_default();
            self.observe(Some((Family::Repeat, 0)), |walk| walk.session.try_out(&action))?;
        }
        Ok(())
    }

    /// Focuses a field, clicks something else, and has the rule checked.
    fn check_focus(&mut self) -> Result<(), Halt> {
        let session = &*self.session;
        let (losses, steps) = (session.losses, session.run.actions.len());
        let is_due = session.app.settings.rules.harmless_focus
            && !session.run.look.is_engaged
            && archive::gestures(&session.run.actions) <= MOST_STEPS_BEFORE_FOCUS
            && session.failures.may_check(FailureKind::Focus, session.steps);
        if is_due && self.make(Family::Focus)? {
            for _ in 0..self.session.rng.u8(1..=2) {
                if self.session.run.is_live {
                    self.make(Family::Click)?;
                }
            }
            let session = &mut *self.session;
            if session.run.is_live && session.losses == losses && session.run.actions.len() > steps + 1 {
                session.check_focus()?;
            }
        }
        Ok(())
    }

    /// Takes in what comes of some gestures.
    fn observe(&mut self, arm: Option<Arm>, act: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<(), Halt> {
        let (run, steps, losses) = (&self.session.run, self.session.steps, self.session.losses);
        let (screen, count) = (Rc::clone(&run.screen), run.actions.len());
        let (words, exact) = (run.look.words, run.look.exact);
        act(self)?;
        let has_fired = !self.session.performed.is_empty();
        self.events.learn(self.session, words);
        let run = &self.session.run;
        let mut effect = if has_fired { Effect::Change } else { Effect::None };
        if self.session.losses > losses {
            effect = Effect::Loss;
        } else if run.is_live && run.look.exact != exact {
            self.before = screen;
            self.trail.extend(&run.actions[count..], &run.look);
            let is_new = self.archive.see(&run.look, &self.trail);
            effect = if is_new { Effect::News } else { Effect::Change };
        }
        if let Some(arm) = arm.filter(|_| self.session.steps > steps) {
            self.experience.learn(arm, words, effect);
        }
        Ok(())
    }
}
