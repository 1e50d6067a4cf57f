//! The steps of a walk that follow the model, and prefer sequences that are new.

use eventcov_model::EventId;
use rustc_hash::FxHashSet;

use super::experience::{Effect, draw};
use crate::search::{Halt, Session};

/// How much likelier an event is for not having followed the last few before.
const NEW_SEQUENCE: f32 = 3.0;
/// For not having been performed while the screen said what it says now.
const NEW_SITUATION: f32 = 12.0;
/// For being in the menu or window that has just opened.
const JUST_SHOWN: f32 = 8.0;
/// One step in so many inside a dialog tries a shortcut of what lies behind.
const STRAY_KEYS: u32 = 6;

pub(super) struct Events {
    /// The sequences that count as new are so many events long.
    length: usize,
    sequences: FxHashSet<Vec<EventId>>,
    situations: FxHashSet<(u64, EventId)>,
}

impl Events {
    pub(super) fn new(length: usize) -> Self {
        let (sequences, situations) = Default::default();
        Self {
            length,
            sequences,
            situations,
        }
    }

    /// Takes in the events of a step of any kind, which began on a screen with these words.
    pub(super) fn learn(&mut self, session: &mut Session<'_>, words: u64) -> Effect {
        let first = session.performed.first().and_then(|it| it.last());
        self.situations.extend(first.map(|&event| (words, event)));
        let (has_fired, known) = (first.is_some(), self.sequences.len());
        self.sequences.extend(session.performed.drain(..));
        match (has_fired, self.sequences.len() > known) {
            (_, true) => Effect::Variation,
            (true, _) => Effect::Change,
            _ => Effect::None,
        }
    }

    /// Performs an event, if one is offered.
    pub(super) fn step(&mut self, session: &mut Session<'_>) -> Result<(), Halt> {
        if session.rng.u32(..STRAY_KEYS) == 0 && press_stray_keys(session)? {
            return Ok(());
        }
        if let Some(event) = self.choose(session) {
            self.situations.insert((session.run.look.words, event));
            session.step(event)?;
        }
        Ok(())
    }

    fn choose(&self, session: &mut Session<'_>) -> Option<EventId> {
        let (app, position) = (session.app, session.run.position);
        let shown = (session.map.last(position)).map_or(&[][..], |last| app.contents(last));
        let streak = &session.run.streak;
        let mut sequence = streak[streak.len().saturating_sub(self.length - 1)..].to_vec();
        let mut weighted = Vec::new();
        for &(event, _) in &*session.map.edges(position) {
            if session.is_offered(event) {
                sequence.push(event);
                let factors = [
                    (!self.sequences.contains(&sequence), NEW_SEQUENCE),
                    (
                        !self.situations.contains(&(session.run.look.words, event)),
                        NEW_SITUATION,
                    ),
                    (shown.contains(&event), JUST_SHOWN),
                ];
                sequence.pop();
                let weight = factors.iter().filter(|it| it.0).map(|it| it.1).product();
                weighted.push((event, if app.quits(event) { 1.0 } else { weight }));
            }
        }
        draw(&mut session.rng, weighted)
    }
}

/// egui's modals block the pointer and not the keys, which is easy to forget.
fn press_stray_keys(session: &mut Session<'_>) -> Result<bool, Halt> {
    let app = session.app;
    let edges = session.map.edges(session.run.position);
    let is_behind = |&event: &EventId| {
        edges
            .iter()
            .all(|&(next, _)| app.component(next) != app.component(event))
    };
    let mut behind: Vec<_> = app
        .events()
        .filter(|&event| app.is_in_root(event))
        .filter(is_behind)
        .collect();
    session.rng.shuffle(&mut behind);
    for event in behind {
        if session.press_from_behind(event)? {
            return Ok(true);
        }
    }
    Ok(false)
}
