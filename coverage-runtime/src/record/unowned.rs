//! Writes what the tests had on screen and the annotations do not account for.

use std::collections::BTreeSet;

use eventcov_protocol::trace::{Record, UnownedControl};

use super::controls::{Place, Unowned};
use super::trace;
use crate::driver::Occurrence;

/// What one thread has written, so that it writes each thing once.
#[derive(Default)]
pub(super) struct UnownedControls {
    /// The fingerprints of the passes whose controls have been counted.
    passes: BTreeSet<u64>,
    unowned: BTreeSet<Unowned>,
    unlisted: Vec<Occurrence>,
}

impl UnownedControls {
    pub(super) fn knows(&self, fingerprint: u64) -> bool {
        self.passes.contains(&fingerprint)
    }

    pub(super) fn count<'a>(&mut self, fingerprint: u64, all: impl Iterator<Item = &'a Unowned>) {
        self.passes.insert(fingerprint);
        for unowned in all {
            if !self.unowned.contains(unowned) {
                self.unowned.insert(unowned.clone());
                write(unowned);
            }
        }
    }

    /// A widget has a label that the `each` of its site lacks.
    pub(super) fn unlisted(&mut self, shown: Occurrence) {
        if !self.unlisted.contains(&shown) {
            trace::append(&Record::Unlisted(shown.clone()));
            trace::flush();
            self.unlisted.push(shown);
        }
    }
}

fn write(Unowned { place, kind }: &Unowned) {
    let (code, near) = match *place {
        Place::In(code) => (Some(code.into()), None),
        Place::Near(site) => (None, Some(site)),
        Place::Unknown => return,
    };
    let (kind, thread) = (
        kind.clone(),
        std::thread::current().name().map(str::to_owned),
    );
    trace::append(&Record::Control(UnownedControl {
        code,
        near,
        kind,
        thread,
    }));
    trace::flush();
}
