//! Deals the planned sequences out to tests.

use eventcov_model::{ComponentId, EventId};

use crate::subject::Subject;

/// Part of the sequences of one length that begin in one component.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub(crate) length: usize,
    pub(crate) component: ComponentId,
    pub(crate) share: u64,
    pub(crate) shares: u64,
}

impl Share {
    /// Sequences are dealt by their sum, so that each share has some to follow any events with.
    pub(crate) fn sequences(self, subject: &Subject) -> Vec<Vec<EventId>> {
        let is_held = |sequence: &Vec<EventId>| {
            let sum: u64 = sequence.iter().map(|event| event.index() as u64).sum();
            subject.component(sequence[0]) == self.component && sum % self.shares == self.share
        };
        let sequences = subject.counted.sequences(self.length);
        sequences.filter(is_held).collect()
    }
}
