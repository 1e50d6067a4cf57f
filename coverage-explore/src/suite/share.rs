//! Deals the planned sequences out to tests.

use eventcov_model::{ComponentId, EventId};

use crate::application::Application;

/// Part of the sequences of one length that begin in one component.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub(super) length: usize,
    pub(super) component: ComponentId,
    pub(super) share: u64,
    pub(super) shares: u64,
}

impl Share {
    /// Those of the ranking's best that this share performs before all else.
    pub(super) fn related(self, app: &Application) -> Vec<Vec<EventId>> {
        let own = (app.related.iter())
            .filter(|it| self.length == 2 && app.component(it[0]) == self.component);
        let dealt = own.skip(self.share as usize).step_by(self.shares as usize);
        dealt.cloned().collect()
    }

    /// Sequences are dealt by their sum, so that each share has some to follow any events with.
    pub(super) fn sequences(self, app: &Application) -> Vec<Vec<EventId>> {
        let is_held = |sequence: &Vec<EventId>| {
            let sum: u64 = sequence.iter().map(|event| event.index() as u64).sum();
            app.component(sequence[0]) == self.component && sum % self.shares == self.share
        };
        let sequences = app.counted.sequences(self.length);
        sequences.filter(is_held).collect()
    }
}
