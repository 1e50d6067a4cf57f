//! Tests that are no user's session: they set the state by hand, or draw only a piece.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Assembly, SiteKey, Step, Trace, TraceRecording};
use crate::{Kind, Location};

/// A function that draws widgets, and what its callers always draw beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// Its own widgets.
    pub sites: Vec<Location>,
    /// For each caller up the chain, some of the widgets that it draws in every frame.
    pub beside: Vec<Vec<Location>>,
}

/// What the screens of a recording say of how its test went about it.
#[derive(Debug)]
pub struct Scenes<'a> {
    assembly: &'a Assembly,
    /// The dialog of each widget that is in one, unless that is `unprompted`.
    dialogs: BTreeMap<SiteKey, &'a str>,
    /// The widgets that stand directly in the root.
    outermost: BTreeSet<SiteKey>,
    pieces: Vec<(Vec<SiteKey>, Vec<Vec<SiteKey>>)>,
}

impl<'a> Scenes<'a> {
    /// `pieces` are those that the audit found.
    pub fn new(assembly: &'a Assembly, pieces: &[Piece]) -> Self {
        let model = assembly.model_file();
        let (mut dialogs, mut outermost, mut by_place) =
            (BTreeMap::new(), BTreeSet::new(), BTreeMap::new());
        for site in assembly.widgets() {
            let declared = &site.declaration;
            by_place.insert(
                (&declared.file, declared.line, Some(declared.column)),
                site.key,
            );
            for event in assembly.events_of(site.key, &[]) {
                let mut components = model.components.iter();
                if event.component == model.root {
                    outermost.extend(event.within.is_none().then_some(site.key));
                } else if !components.any(|it| it.name == event.component && it.unprompted) {
                    dialogs.insert(site.key, &*event.component);
                }
            }
        }
        let keys = |places: &Vec<Location>| {
            let found = places
                .iter()
                .filter_map(|it| by_place.get(&(&it.file, it.line, it.column)));
            Vec::from_iter(found.copied())
        };
        let pieces = pieces
            .iter()
            .map(|it| (keys(&it.sites), it.beside.iter().map(keys).collect()));
        let pieces = pieces.collect();
        Self {
            assembly,
            dialogs,
            outermost,
            pieces,
        }
    }

    /// Breaks the sequence wherever a dialog came or went long after the last input.
    pub fn break_at_set_dialogs(&self, trace: &mut Trace) {
        for recording in &mut trace.recordings {
            let mut breaks = false;
            for step in &mut recording.steps {
                step.breaks |= breaks;
                breaks = self.cut(step);
            }
        }
    }

    /// Takes what was not the event's doing out of its aftermath, and says whether there was any.
    fn cut(&self, step: &mut Step) -> bool {
        let (Some((settled, modal)), Some(last)) = (&step.after.settled, step.after.screens.last())
        else {
            return false;
        };
        let dialogs = |screen: &[SiteKey]| {
            BTreeSet::from_iter(screen.iter().filter_map(|it| self.dialogs.get(it).copied()))
        };
        let (then, now) = (dialogs(settled), dialogs(last));
        let event = self
            .assembly
            .events_of(step.event.site, &step.event.uses)
            .next();
        // A dialog may wait for a thread, and one that closes may fade out.
        let is_declared = |dialog: &&str| {
            event.is_some_and(|event| match now.contains(dialog) {
                true => event.opens.as_deref() == Some(dialog) && !event.maybe,
                false => {
                    event.component == *dialog
                        && (event.kind == Kind::Termination || event.closes_dialog)
                }
            })
        };
        if then.symmetric_difference(&now).all(is_declared) {
            return false;
        }
        (step.after.screens, step.after.modal) = (vec![settled.clone()], *modal);
        step.after.settled = None;
        true
    }

    /// Whether a recording draws only a piece of the application. What it lacks then proves nothing.
    pub fn is_of_a_piece(&self, recording: &TraceRecording) -> bool {
        let after = recording.steps.iter().map(|step| &step.after);
        let screens = after.flat_map(|after| after.screens.iter().chain(&after.before));
        let screens = BTreeSet::from_iter(screens.map(|screen| &screen[..]));
        let drawn = BTreeSet::from_iter(
            screens
                .into_iter()
                .flatten()
                .filter_map(|&it| Some(self.assembly.site(it)?.key)),
        );
        let lacks =
            |sites: &Vec<SiteKey>| !sites.is_empty() && sites.iter().all(|it| !drawn.contains(it));
        let is_alone = |(own, beside): &(Vec<SiteKey>, Vec<Vec<SiteKey>>)| {
            own.iter().any(|it| drawn.contains(it)) && beside.iter().any(lacks)
        };
        let lacks_root = !self.outermost.is_empty() && self.outermost.is_disjoint(&drawn);
        !drawn.is_empty() && (lacks_root || self.pieces.iter().any(is_alone))
    }
}
