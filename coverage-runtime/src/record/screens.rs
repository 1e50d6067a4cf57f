//! What was on screen after an event: the evidence for whether a dialog opened or closed.

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};

use eventcov_protocol::trace::{Record, SETTLED_PASSES};

use super::trace;

/// The sites that a thread draws, pass by pass.
#[derive(Default)]
pub(super) struct Screens {
    /// Each with whether its widget is disabled.
    drawing: Vec<(u64, bool)>,
    last: Vec<(u64, bool)>,
    /// Each distinct screen is written once, and named by number after that.
    numbers: BTreeMap<Vec<(u64, bool)>, u64>,
    last_number: Option<u64>,
    since_event: Option<SinceEvent>,
}

#[derive(Default)]
struct SinceEvent {
    passes: u64,
    /// In order of their last appearance.
    screens: Vec<u64>,
    modal: Option<u64>,
    before: Option<u64>,
    /// The screen and the modal layer once the event had had its effect.
    settled: Option<(u64, Option<u64>)>,
}

impl Screens {
    pub(super) fn draw(&mut self, site: u64, is_enabled: bool) {
        self.drawing.push((site, !is_enabled));
    }

    /// Closes a pass. That of an event says nothing of what came of it, and is not `counted`.
    pub(super) fn end_pass(&mut self, modal: Option<u64>, counted: bool) {
        if self.drawing != self.last {
            mem::swap(&mut self.drawing, &mut self.last);
            self.last_number = None;
        }
        self.drawing.clear();
        if !counted || self.since_event.is_none() {
            return;
        }
        let screen = self.last_number.unwrap_or_else(|| self.number_last());
        if let Some(since) = &mut self.since_event {
            since.passes += 1;
            since.modal = modal;
            if since.passes == SETTLED_PASSES {
                since.settled = Some((screen, modal));
            }
            if since.screens.last() != Some(&screen) {
                since.screens.retain(|&earlier| earlier != screen);
                since.screens.push(screen);
            }
        }
    }

    /// Starts to gather what follows an event.
    pub(super) fn watch(&mut self) {
        let has_drawn = !self.last.is_empty();
        let before = has_drawn.then(|| self.last_number.unwrap_or_else(|| self.number_last()));
        self.since_event = Some(SinceEvent {
            before,
            ..SinceEvent::default()
        });
    }

    /// Writes what followed the last event of the recording.
    pub(super) fn write(&mut self, recording: u64) {
        if let Some(since) = self.since_event.take().filter(|since| since.passes > 0) {
            let settled = since
                .settled
                .filter(|(screen, _)| since.screens.last() != Some(screen));
            trace::append(&Record::After {
                recording,
                passes: since.passes,
                screens: since.screens,
                modal: since.modal,
                before: since.before,
                settled: settled.map(|(screen, _)| screen),
                settled_modal: settled.and_then(|(_, modal)| modal),
            });
        }
    }

    fn number_last(&mut self) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let mut sites = self.last.clone();
        sites.sort_unstable();
        sites.dedup_by_key(|(site, _)| *site);
        let number = *self.numbers.entry(sites).or_insert_with_key(|sites| {
            let number = NEXT.fetch_add(1, Ordering::Relaxed);
            let disabled = Vec::from_iter(sites.iter().filter(|it| it.1).map(|it| it.0));
            trace::append(&Record::Screen {
                id: number,
                sites: sites.iter().map(|it| it.0).collect(),
                disabled: Some(disabled).filter(|it| !it.is_empty()),
            });
            number
        });
        *self.last_number.insert(number)
    }
}
