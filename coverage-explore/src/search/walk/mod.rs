//! Random walks: they do all that a user can, prefer what has led to new screens, and go back to those.

mod aim;
mod archive;
mod events;
mod experience;
mod gestures;
mod keys;
mod repeats;
mod risks;

use std::rc::Rc;

use eventcov_model::exploration::FailureKind;
use rustc_hash::FxHashSet;

use self::archive::{Archive, Trail};
use self::events::Events;
use self::experience::{Arm, Effect, Experience, draw};
use self::gestures::{Choice, Family};
use self::repeats::Repeated;
use self::risks::Risks;
use super::{Halt, Session};
use crate::driver::{Purpose, hash_of};
use crate::input::{Action, Input, SeenControl};

/// The steps of a run. A short one tries more beginnings, and a long one goes deeper.
const RUN_LENGTHS: [usize; 7] = [6, 6, 12, 12, 25, 50, 100];
/// The same after going back to a screen.
const STEPS_FROM_A_SCREEN: [usize; 4] = [6, 12, 25, 50];
/// The same for a run of events alone.
const STEPS_OF_EVENTS: usize = 100;
/// A run that has lost the application so often is near a failure that is known.
const MOST_LOSSES: u64 = 2;
const MOST_PROVEN: usize = 100;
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
    risks: Risks,
    /// A hash of what each screen has said.
    contents: FxHashSet<u64>,
    /// The last gesture of each arm that has led to a new screen.
    proven: Vec<(Arm, Action)>,
    chords: Vec<(String, f32)>,
    /// The screen before it last changed.
    before: Rc<[SeenControl]>,
    repeated: Repeated,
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
        risks: Risks::default(),
        contents: FxHashSet::default(),
        proven: Vec::new(),
        before: Rc::default(),
        repeated: Repeated::default(),
    };
    let (recorded, mut steps_of_events) = (walk.session.purpose.clone(), 0);
    let has_events = walk.session.app.events().next().is_some() && manner == Manner::Guided;
    loop {
        // The runs that follow the model get the more steps, the more of those are new.
        let (steps, promise) = (walk.session.steps, walk.experience.of_family(Family::Event));
        let follows_model = has_events
            && steps_of_events as f32 <= promise * steps.saturating_sub(steps_of_events) as f32;
        let session = &mut *walk.session;
        session.end()?;
        session.purpose = if follows_model {
            recorded.clone()
        } else {
            Purpose::Free
        };
        session.restart()?;
        // It quits as it starts.
        if !session.run.is_live {
            return Ok(());
        }
        (walk.trail, walk.before) = (Trail::default(), Rc::clone(&session.run.screen));
        walk.trail.extend(&[], &session.run.look);
        walk.archive.see(&session.run.look, &walk.trail);
        if follows_model {
            walk.take_steps(&[(Family::Event, 1.0)], STEPS_OF_EVENTS)?;
            // A run in which no event was offered must not be all that ever comes.
            steps_of_events += (walk.session.steps - steps).max(STEPS_OF_EVENTS as u64);
        } else {
            walk.run_freely(has_events)?;
        }
    }
}

impl Walk<'_, '_> {
    fn run_freely(&mut self, has_events: bool) -> Result<(), Halt> {
        let (rng, is_guided) = (&mut self.session.rng, self.manner == Manner::Guided);
        let way = (is_guided && rng.bool())
            .then(|| self.archive.choose(rng))
            .flatten();
        let lengths = if way.is_some() {
            &STEPS_FROM_A_SCREEN[..]
        } else {
            &RUN_LENGTHS
        };
        let length = lengths[rng.usize(..lengths.len())];
        let mut families = Vec::from(Family::ALL);
        families.retain(|it| it.0 != Family::Event || has_events);
        // With few families, what they do adds up and is not undone by the rest.
        if is_guided && rng.u8(..3) > 0 {
            families.retain(|it| rng.u8(..10) < if it.0 == Family::Click { 8 } else { 5 });
        }
        for action in way.iter().flatten() {
            if self.session.run.is_live && self.is_worth_trying(action) {
                self.observe(None, |walk| walk.session.try_out(action))?;
            }
        }
        self.take_steps(&families, length)
    }

    fn take_steps(&mut self, families: &[(Family, f32)], length: usize) -> Result<(), Halt> {
        let (losses, is_guided) = (self.session.losses, self.manner == Manner::Guided);
        for _ in 0..length {
            if !self.session.run.is_live || self.session.losses - losses >= MOST_LOSSES {
                break;
            }
            if is_guided && self.take_a_risk()? {
                continue;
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

    /// Says whether the family had anything to do here.
    fn step(&mut self, family: Family) -> Result<bool, Halt> {
        let steps = self.session.steps;
        match family {
            Family::Event => {
                _ = self.observe(Some(Arm::new(family, 0)), |walk| {
                    walk.events.step(walk.session)
                })?
            }
            Family::Repeat => self.repeat()?,
            Family::Focus => self.check_focus()?,
            _ => _ = self.make(family)?,
        }
        Ok(self.session.steps > steps)
    }

    fn choose(&mut self, family: Family) -> Option<(Action, Arm)> {
        if family == Family::Proven {
            return self.choose_proven(family);
        }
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

    /// Makes a gesture that has failed elsewhere, if that is due. Says whether it did.
    fn take_a_risk(&mut self) -> Result<bool, Halt> {
        let session = &mut *self.session;
        let Some(action) = self.risks.choose(session) else {
            return Ok(false);
        };
        let content = session.run.look.content;
        let effect = self.observe(None, |walk| walk.session.try_out(&action))?;
        self.risks
            .learn(content, &action, effect, self.session.steps);
        Ok(true)
    }

    fn is_worth_trying(&self, action: &Action) -> bool {
        let session = &*self.session;
        let mut focused = session
            .run
            .look
            .focused
            .iter()
            .filter_map(|&it| session.run.screen.get(it)?.event);
        let field = focused
            .find(|&it| session.app.has_values(it))
            .filter(|_| action.control.is_none());
        // A field that has `values` gets no other text.
        match (field, &action.input) {
            (Some(_), Input::PasteCopied) => return false,
            (Some(field), Input::Type(text) | Input::Paste(text))
                if !session.app.is_value(field, text) =>
            {
                return false;
            }
            _ => {}
        }
        (!self.risks.avoid(session, action) || self.manner == Manner::Uniform)
            && u64::from(action.repeats) < session.steps_left().max(1)
    }

    /// Makes one gesture of a family, and says whether there was one.
    fn make(&mut self, family: Family) -> Result<bool, Halt> {
        let Some((action, arm)) = self.choose(family).filter(|it| self.is_worth_trying(&it.0))
        else {
            return Ok(false);
        };
        self.observe(Some(arm), |walk| walk.session.try_out(&action))?;
        Ok(true)
    }

    /// A gesture that has led to a new screen, preferably one that has not been made on this one.
    fn choose_proven(&mut self, family: Family) -> Option<(Action, Arm)> {
        let (screen, situation) = (&self.session.run.screen, self.situation(family));
        let is_there = |control: &_| {
            screen
                .iter()
                .any(|seen| seen.target.is_some() && seen.control == *control)
        };
        let possible = self
            .proven
            .iter()
            .filter(|(_, it)| it.control.as_ref().is_none_or(is_there));
        let weighted = Vec::from_iter(possible.map(|(arm, action)| {
            let arm = Arm::new(family, hash_of(arm));
            let promise = match family {
                Family::Repeat => self.experience.of_repeating(arm),
                _ => self.experience.of_target(arm, situation),
            };
            ((action, arm), promise)
        }));
        draw(&mut self.session.rng, weighted).map(|(action, arm)| (action.clone(), arm))
    }

    /// What tells screens apart, for whether a gesture has been tried on one. Few are proven, so
    /// those can be tried on more.
    fn situation(&self, family: Family) -> u64 {
        let look = &self.session.run.look;
        if family == Family::Proven {
            hash_of(&look.features)
        } else {
            look.words
        }
    }

    /// Focuses a field, clicks something else, and has the rule checked.
    fn check_focus(&mut self) -> Result<(), Halt> {
        let session = &*self.session;
        let (losses, steps) = (session.losses, session.run.actions.len());
        let is_due = session.app.settings.rules.harmless_focus
            && !session.run.look.is_engaged
            && archive::gestures(&session.run.actions) <= MOST_STEPS_BEFORE_FOCUS
            && session
                .failures
                .may_check(FailureKind::Focus, session.steps);
        if is_due && self.make(Family::Focus)? {
            for _ in 0..self.session.rng.u8(1..=2) {
                if self.session.run.is_live {
                    self.make(Family::Click)?;
                }
            }
            let session = &mut *self.session;
            if session.run.is_live
                && session.losses == losses
                && session.run.actions.len() > steps + 1
            {
                session.check_focus()?;
            }
        }
        Ok(())
    }

    /// Takes in what comes of some gestures.
    fn observe(
        &mut self,
        arm: Option<Arm>,
        act: impl FnOnce(&mut Self) -> Result<(), Halt>,
    ) -> Result<Effect, Halt> {
        let (run, steps, losses) = (&self.session.run, self.session.steps, self.session.losses);
        let (screen, count) = (Rc::clone(&run.screen), run.actions.len());
        let (words, exact) = (run.look.words, run.look.exact);
        let situation = arm.map_or(words, |arm| self.situation(arm.family));
        act(self)?;
        let mut effect = self.events.learn(self.session, words);
        let run = &self.session.run;
        if self.session.losses > losses || !run.is_live {
            effect = Effect::Loss;
        } else if run.look.exact != exact {
            self.before = screen;
            self.trail.extend(&run.actions[count..], &run.look);
            effect = match (
                self.archive.see(&run.look, &self.trail),
                self.contents.insert(run.look.content),
            ) {
                (true, _) => Effect::News,
                (false, true) => Effect::Variation,
                (false, false) => effect.max(Effect::Change),
            };
        }
        let Some(arm) = arm.filter(|_| self.session.steps > steps) else {
            return Ok(effect);
        };
        self.experience.learn(arm, situation, effect);
        if matches!(effect, Effect::News | Effect::Variation)
            && self.manner == Manner::Guided
            && !matches!(
                arm.family,
                Family::Event | Family::Proven | Family::Repeat | Family::Focus
            )
            && let Some(action) = run.actions.last()
        {
            self.proven.retain(|it| it.0 != arm);
            self.proven.push((arm, action.clone()));
            self.proven
                .drain(..self.proven.len().saturating_sub(MOST_PROVEN));
        }
        Ok(effect)
    }
}
