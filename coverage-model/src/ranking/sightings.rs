//! What runs saw to be disabled, and the steps after which it was not.

use std::sync::Arc;

use eventcov_protocol::trace::SETTLED_PASSES;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::annotations::{EventTable, TraceRecording};
use crate::{EventId, Kind, Model};

/// When the widgets of events were enabled.
#[derive(Clone, Debug, Default)]
pub struct Sightings {
    /// By the last event that was no menu. The first opener of a dialog stands for all.
    after: FxHashMap<Option<EventId>, Seen>,
    disabled: FixedBitSet,
    /// The fewest steps from the start after which each event was enabled.
    enablers: FxHashMap<EventId, Arc<[EventId]>>,
}

#[derive(Clone, Debug, Default)]
struct Seen {
    enabled: FixedBitSet,
    disabled: FixedBitSet,
}

/// The screens of one trace that have been taken in, each with the fewest steps that led to it.
#[derive(Debug, Default)]
pub struct KnownScreens(FxHashMap<(Option<EventId>, usize), usize>);

impl Sightings {
    /// Takes in a recording of the whole application.
    pub fn observe(
        &mut self,
        recording: &TraceRecording,
        model: &Model,
        table: &EventTable,
        known: &mut KnownScreens,
    ) {
        let (mut steps, mut last, mut is_whole) = (Vec::new(), None, true);
        for step in &recording.steps {
            let fired = &step.event;
            let Some(event) = table.event(fired.site, fired.label.as_deref(), &fired.uses) else {
                continue;
            };
            is_whole &= !step.breaks;
            steps.push(event);
            if model.event(event).kind() != Kind::MenuOpen {
                last = Some(stand_in(model, event));
            }
            // All is disabled in the pass that measures a new menu or window.
            let screen = step.after.screens.last();
            let Some(screen) = screen.filter(|_| step.after.passes >= SETTLED_PASSES) else {
                continue;
            };
            let length = if is_whole {
                steps.len()
            } else {
                usize::MAX - 1
            };
            let fewest = known
                .0
                .entry((last, screen.as_ptr().addr()))
                .or_insert(usize::MAX);
            if *fewest <= length {
                continue;
            }
            *fewest = length;
            let seen = self.after.entry(last).or_default();
            let way = std::cell::LazyCell::new(|| Arc::<[_]>::from(&steps[..]));
            // A screen also shows what lies behind a dialog, and does not say which copy of a part.
            let may_follow = |&it: &EventId| model.relation().crossing(event, it).is_some();
            for site in screen.iter() {
                for shown in table.copies(*site).filter(may_follow) {
                    if step.after.disabled.contains(site) {
                        seen.disabled.grow_and_insert(shown.index());
                        self.disabled.grow_and_insert(shown.index());
                        continue;
                    }
                    seen.enabled.grow_and_insert(shown.index());
                    let is_shorter = |old: &Arc<[_]>| (steps.len(), &steps[..]) < (old.len(), old);
                    if is_whole && self.enablers.get(&shown).is_none_or(is_shorter) {
                        self.enablers.insert(shown, Arc::clone(&way));
                    }
                }
            }
        }
    }

    /// Whether `event` is enabled right after `before`, if every run agreed, or none saw it disabled.
    pub(super) fn is_enabled(
        &self,
        model: &Model,
        before: Option<EventId>,
        event: EventId,
    ) -> Option<bool> {
        if !self.disabled.contains(event.index()) {
            return Some(true);
        }
        let seen = self.after.get(&before.map(|it| stand_in(model, it)))?;
        let is_enabled = seen.enabled.contains(event.index());
        (is_enabled != seen.disabled.contains(event.index())).then_some(is_enabled)
    }

    pub(super) fn enabler(&self, event: EventId) -> Option<&[EventId]> {
        self.enablers.get(&event).map(|it| &it[..])
    }
}

fn stand_in(model: &Model, event: EventId) -> EventId {
    let opened = &model.event(event);
    let dialog = opened.opens.filter(|_| !opened.entry.maybe);
    dialog.map_or(event, |it| model.component(it).openers[0])
}
