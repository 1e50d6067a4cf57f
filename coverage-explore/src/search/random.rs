//! Random walks that prefer what is new.

use eventcov_model::EventId;
use rustc_hash::FxHashSet;

use super::{Halt, Session};

const STEPS_PER_RUN: usize = 100;
/// How much likelier an event is for not having followed the last few before.
const NEW_SEQUENCE: u32 = 3;
/// For not having been performed while the screen said what it says now.
const NEW_SITUATION: u32 = 12;
/// For being in the menu or window that has just opened.
const JUST_SHOWN: u32 = 8;
/// One step in so many inside a dialog tries a shortcut of what lies behind.
const STRAY_KEYS: u32 = 6;

#[derive(Default)]
struct Seen {
    sequences: FxHashSet<Vec<EventId>>,
    situations: FxHashSet<(u64, EventId)>,
}

/// Walks until the budget is spent or nothing can be performed. The sequences that count as new are
/// `length` events long.
pub(crate) fn walk(session: &mut Session<'_>, length: usize) -> Result<(), Halt> {
    let mut seen = Seen::default();
    loop {
        session.restart()?;
        let start = session.steps;
        for _ in 0..STEPS_PER_RUN {
            seen.sequences.extend(session.performed.drain(..));
            if !session.run.is_live {
                break;
            }
            if session.rng.u32(..STRAY_KEYS) == 0 && press_stray_keys(session)? {
                continue;
            }
            let Some(event) = choose(session, &seen, length) else {
                break;
            };
            seen.situations.insert((session.run.words, event));
            session.step(event)?;
        }
        if session.steps == start {
            return Ok(());
        }
    }
}

fn choose(session: &mut Session<'_>, seen: &Seen, length: usize) -> Option<EventId> {
    let (app, position) = (session.app, session.run.position);
    let shown = session
        .map
        .last(position)
        .map_or(&[][..], |last| app.contents(last));
    let streak = &session.run.streak;
    let mut sequence = streak[streak.len().saturating_sub(length - 1)..].to_vec();
    let mut weighted = Vec::new();
    for &(event, _) in &*session.map.edges(position) {
        if session.is_offered(event) {
            sequence.push(event);
            let factors = [
                (!seen.sequences.contains(&sequence), NEW_SEQUENCE),
                (
                    !seen.situations.contains(&(session.run.words, event)),
                    NEW_SITUATION,
                ),
                (shown.contains(&event), JUST_SHOWN),
            ];
            sequence.pop();
            let weight: u32 = factors
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, factor)| factor)
                .product();
            weighted.push((event, if app.quits(event) { 1 } else { weight }));
        }
    }
    let total: u32 = weighted.iter().map(|(_, weight)| weight).sum();
    let mut lot = session.rng.choice(0..total)?;
    let (event, _) = weighted
        .into_iter()
        .find(|&(_, weight)| lot.checked_sub(weight).map(|rest| lot = rest).is_none())?;
    Some(event)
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
