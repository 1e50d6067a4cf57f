//! What each use in the source comes to, once its names are resolved.

use super::facts::{Body, Callee, Place, Use, UseKind};
use super::names::{self, Names, State};

#[derive(Default)]
pub(super) struct Effect {
    pub(super) reads: Vec<State>,
    pub(super) writes: Vec<State>,
    /// The body that it calls.
    pub(super) calls: Option<usize>,
}

impl Effect {
    pub(super) fn of(used: &Use, body: &Body, names: &mut Names<'_>) -> Self {
        let mut effect = Self::default();
        match &used.kind {
            UseKind::Read(place) => effect.touch(names, place, true, false),
            UseKind::Assign(place) => effect.touch(names, place, false, true),
            UseKind::Update(place) => effect.touch(names, place, true, true),
            UseKind::Call { callee, arguments } => {
                effect.calls = names.callee(callee, &body.file);
                if let Callee::Method(Some(receiver), name) = callee {
                    match effect.calls.is_some() || names::is_view(name) {
                        true => effect.hand_over(names, receiver, false),
                        false => effect.touch(names, receiver, true, names::changes(name)),
                    }
                }
                for place in arguments {
                    match effect.calls {
                        Some(_) => effect.hand_over(names, place, place.is_lent),
                        None => effect.touch(names, place, true, place.is_lent),
                    }
                }
            }
            UseKind::ReadLocal(_) | UseKind::SetLocal(_) | UseKind::Construct(..) => {}
        }
        effect
    }

    /// The callee says itself what it does with a struct of the application.
    fn hand_over(&mut self, names: &mut Names<'_>, place: &Place, writes: bool) {
        let resolved = names.resolve(place);
        match resolved.is_own() {
            true => self.reads.extend(resolved.through),
            false => self.touch(names, place, true, writes),
        }
    }

    fn touch(&mut self, names: &mut Names<'_>, place: &Place, reads: bool, writes: bool) {
        let resolved = names.resolve(place);
        // `self` as a whole is mostly on its way to a pattern or a closure.
        let states = match place.steps.is_empty() && resolved.is_own() && reads {
            true => Vec::new(),
            false => names.whole(&resolved),
        };
        self.reads.extend(resolved.through);
        self.reads.extend(states.iter().filter(|_| reads));
        self.writes.extend(states.iter().filter(|_| writes));
    }
}
