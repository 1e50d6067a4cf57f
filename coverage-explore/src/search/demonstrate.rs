//! Finds a short test that ends in each of some gaps, and performs it once more for its code.

use std::io;

use eventcov_model::EventId;
use eventcov_model::exploration::{Attempt, Demonstration, PerformedStep, WantedGap};

use super::session::Interjection;
use super::shrink::Shrinker;
use super::{Halt, Replayer, Session, planned};
use crate::application::Application;
use crate::driver::{Driver, Look, Purpose, Response};
use crate::input::Action;

/// A gap that a session watches for, with the fewest gestures so far that ended in it.
pub(crate) struct Witness {
    events: Vec<EventId>,
    actions: Option<Vec<Action>>,
}

impl Witness {
    pub(super) fn note(&mut self, app: &Application, events: &[EventId], actions: &[Action]) {
        let is_shorter = self
            .actions
            .as_ref()
            .is_none_or(|it| actions.len() < it.len());
        if is_shorter && self.ends(app, events) {
            self.actions = Some(actions.to_vec());
        }
    }

    fn ends(&self, app: &Application, events: &[EventId]) -> bool {
        let counted = events.iter().rev().filter(|&&it| !app.counted.skips(it));
        counted.take(self.events.len()).eq(self.events.iter().rev())
    }
}

/// `another` gives a driver that shares nothing with the session's.
pub(crate) fn demonstrate(
    session: &mut Session<'_>,
    gaps: &[WantedGap],
    another: &dyn Fn() -> Box<dyn Driver>,
) -> Result<Vec<Attempt>, Halt> {
    let app = session.app;
    let find = |id: &String| app.model().find_event(id);
    let known = Vec::from_iter(
        gaps.iter()
            .map(|it| Vec::from_iter(it.events.iter().filter_map(find))),
    );
    let watch = |events: &Vec<EventId>| Witness {
        events: events.clone(),
        actions: None,
    };
    session.witnesses = known.iter().map(watch).collect();

    let (mut plain, mut blocked) = (Vec::new(), Vec::new());
    for (gap, events) in gaps.iter().zip(&known) {
        match events[..] {
            [global, closer] if gap.is_behind_dialog => {
                planned::perform(session, vec![vec![global]]).1?;
                session.interjection = Some(Interjection::new(global));
                planned::perform(session, vec![vec![closer]]).1?;
                session.interjection = None;
            }
            _ if events.len() == gap.events.len() => plain.push(events.clone()),
            _ => {}
        }
    }
    if !plain.is_empty() {
        let ended;
        (blocked, ended) = planned::perform(session, plain);
        ended.or_else(|halt| {
            if matches!(halt, Halt::OutOfBudget) {
                Ok(())
            } else {
                Err(halt)
            }
        })?;
    }

    let mut replayer = Replayer::new(app, another());
    let mut attempts = Vec::new();
    for (gap, witness) in gaps.iter().zip(std::mem::take(&mut session.witnesses)) {
        let shown = match shorten(&mut replayer, &witness)? {
            Some(actions) => show(&mut replayer, &witness, &actions)?,
            None => None,
        };
        let blocked = blocked.iter().find(|it| it.events == gap.events);
        attempts.push(shown.ok_or_else(|| match (blocked, witness.actions) {
            (Some(blocked), None) => blocked.reason.clone(),
            (_, None) => "no way to it was found".to_owned(),
            (_, Some(_)) => "the same steps did not lead there again".to_owned(),
        }));
    }
    Ok(attempts)
}

fn shorten(replayer: &mut Replayer<'_>, witness: &Witness) -> io::Result<Option<Vec<Action>>> {
    let Some(actions) = &witness.actions else {
        return Ok(None);
    };
    let app = replayer.app();
    let mut shrinker = Shrinker::new(|actions: &[Action]| {
        let replay = replayer.perform(&Purpose::Unrecorded, actions, Some(""))?;
        let is_good = replay.fault.is_none() && witness.ends(app, &replay.events);
        io::Result::Ok(is_good.then_some(replay.actions))
    });
    // A person reads the test, so its input is kittest's own.
    let actions = Vec::from_iter(actions.iter().map(|it| it.with_fast_input(false)));
    if !shrinker.find_ending(&actions)? {
        return Ok(None);
    }
    while shrinker.drop_runs()? {}
    Ok(Some(shrinker.best))
}

fn show(
    replayer: &mut Replayer<'_>,
    witness: &Witness,
    actions: &[Action],
) -> io::Result<Option<Demonstration>> {
    let (app, driver) = (replayer.app(), &mut replayer.driver);
    let (mut shown, mut events, mut before) =
        (Demonstration::default(), Vec::new(), Look::default());
    for action in std::iter::once(None).chain(actions.iter().map(Some)) {
        let outcome = match action {
            None => driver.start(&Purpose::Printing)?,
            Some(action) => driver.perform(action)?,
        };
        let code = driver.take_code();
        let Ok(Response { fired, look, .. }) = outcome else {
            return Ok(None);
        };
        let fired = Vec::from_iter(fired.into_iter().flatten());
        events.extend_from_slice(&fired);
        let events = app.model().ids(&fired);
        shown.steps.push(PerformedStep { events, code });
        let look = look.unwrap_or_default();
        (shown.appeared, shown.vanished) = (look.new_since(&before), before.new_since(&look));
        before = look;
    }
    let is_sound = driver.end()?.is_ok();
    Ok((is_sound && witness.ends(app, &events)).then_some(shown))
}
