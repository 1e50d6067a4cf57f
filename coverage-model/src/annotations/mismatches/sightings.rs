//! What egui showed of an event: its layer, its menu, and what was drawn after it.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_protocol::trace::SETTLED_PASSES;
use rustc_hash::FxHashMap;

use super::Event;
use super::findings::Finding;
use crate::annotations::{Assembly, SiteKey, Step};
use crate::{EventEntry, Kind};

/// A step of a recording, with its event.
pub(super) struct Seen<'t> {
    pub(super) event: Event,
    pub(super) step: &'t Step,
    /// It was not where it is declared, which explains any odd pair that it is in.
    pub(super) misplaced: Option<Finding>,
}

#[derive(Debug)]
pub(super) struct Sightings<'a> {
    assembly: &'a Assembly,
    by_id: FxHashMap<&'a str, Event>,
    /// The component of each site that says when it is drawn.
    widgets: FxHashMap<SiteKey, &'a str>,
    unprompted: BTreeSet<&'a str>,
    /// The dialog that was last seen to open in each modal layer of this recording.
    layers: BTreeMap<u64, &'a str>,
    /// The dialogs that this recording opened and has not closed.
    open: Vec<&'a str>,
}

impl<'a> Sightings<'a> {
    pub(super) fn new(assembly: &'a Assembly) -> Self {
        let model = assembly.model_file();
        // This leaves out parts, which are drawn in many places.
        let widgets = assembly.widgets().flat_map(|site| {
            let events = assembly.events_of(site.key, &[]);
            events.map(|event| (site.key, &*event.component))
        });
        let unprompted = model
            .components
            .iter()
            .filter(|component| component.unprompted);
        Self {
            assembly,
            by_id: model
                .events
                .iter()
                .zip(0..)
                .map(|(event, index)| (&*event.id, index))
                .collect(),
            widgets: widgets.collect(),
            unprompted: unprompted.map(|component| &*component.name).collect(),
            layers: BTreeMap::new(),
            open: Vec::new(),
        }
    }

    pub(super) fn restart(&mut self) {
        self.layers.clear();
        self.open.clear();
    }

    pub(super) fn see<'t>(
        &mut self,
        event: Event,
        step: &'t Step,
        last: Option<&Seen<'_>>,
    ) -> Seen<'t> {
        // egui forgets a modal one pass after it was last drawn.
        let may_be_stale = last.is_some_and(|last| {
            self.entry(last.event).kind == Kind::Termination
                && last.step.after.passes < SETTLED_PASSES
        });
        let misplaced = (self.in_other_menu(event, step))
            .or_else(|| self.in_other_layer(event, step).filter(|_| !may_be_stale));
        self.follow_dialogs(self.entry(event), step);
        Seen {
            event,
            step,
            misplaced,
        }
    }

    /// Whether the screens after an event contradict what it is declared to do.
    pub(super) fn outcome(&self, seen: &Seen<'_>) -> Option<Finding> {
        let (event, step) = (self.entry(seen.event), seen.step);
        if event.maybe || seen.misplaced.is_some() || step.after.passes < SETTLED_PASSES {
            return None;
        }
        let mut screens = step.after.screens.iter();
        let same_modal = step.after.modal == step.modal;
        match (event.kind, event.opens.as_deref()) {
            (Kind::RestrictedFocus, Some(dialog)) => {
                let would_show = self.widgets.values().any(|&component| component == dialog);
                (would_show && same_modal && !screens.any(|screen| self.shows(screen, dialog)))
                    .then_some(Finding::DidNotOpen(seen.event))
            }
            (Kind::Termination, _) => {
                let is_last_copy = !self.is_root(event) && !self.open.contains(&&*event.component);
                (is_last_copy
                    && same_modal
                    && screens.all(|screen| self.shows(screen, &event.component)))
                .then_some(Finding::DidNotClose(seen.event))
            }
            _ if step.modal.is_some() && step.layer == step.modal && !same_modal => {
                let is_gone = !screens.any(|screen| self.shows(screen, &event.component));
                is_gone.then_some(Finding::UndeclaredClosing(seen.event))
            }
            _ if step.modal.is_none() && !same_modal => {
                let drawn = screens
                    .next_back()?
                    .iter()
                    .filter_map(|site| self.widgets.get(site));
                let root = &self.assembly.model_file().root;
                let mut dialogs =
                    drawn.filter(|&&drawn| drawn != root && !self.open.contains(&drawn));
                let dialog = dialogs.find(|&&dialog| {
                    dialog != event.component && !self.unprompted.contains(dialog)
                })?;
                Some(Finding::UndeclaredOpening(seen.event, (*dialog).to_owned()))
            }
            _ => None,
        }
    }

    /// The dialog that was still drawn when an event from beneath it followed `last`.
    pub(super) fn dialog_above(&self, last: &Seen<'_>, next: Event) -> Option<&'a str> {
        let (before, event) = (self.entry(last.event), self.entry(next));
        let dialog = match before.kind {
            Kind::RestrictedFocus => before.opens.as_deref()?,
            Kind::Termination => return None,
            _ => &before.component,
        };
        let is_beneath = event.component != dialog
            && (self.is_root(event) || event.component == before.component);
        let is_drawn = (last.step.after.screens.last()).is_some_and(|it| self.shows(it, dialog));
        (is_beneath && is_drawn && dialog != self.assembly.model_file().root).then_some(dialog)
    }

    fn in_other_layer(&self, index: Event, step: &Step) -> Option<Finding> {
        let (event, modal) = (self.entry(index), step.modal?);
        let owner = self.layers.get(&modal).copied();
        if step.layer == Some(modal) {
            let is_elsewhere = owner.map_or(self.is_root(event), |owner| owner != event.component);
            (is_elsewhere && !self.unprompted.contains(&*event.component))
                .then(|| Finding::InOtherDialog(index, owner.map(str::to_owned)))
        } else {
            let is_covered = self.is_root(event)
                || owner.is_some()
                    && self.open.split_last().is_some_and(|(&top, below)| {
                        top != event.component && below.contains(&&*event.component)
                    })
                    && owner == self.open.last().copied();
            (is_covered && !event.global).then_some(Finding::BehindDialog(index))
        }
    }

    fn in_other_menu(&self, index: Event, step: &Step) -> Option<Finding> {
        let site = step.menu.filter(|_| step.layer != step.modal)?;
        let menu = self.assembly.events_of(site, &step.event.uses).next()?;
        let event = self.entry(index);
        let is_declared = std::iter::successors(Some(event), |inner| {
            let outer = self.entry(*self.by_id.get(inner.within.as_deref()?)?);
            (outer.kind == Kind::MenuOpen).then_some(outer)
        })
        .any(|around| around.id == menu.id);
        // A dialog may be drawn while the menu that opened it is still there.
        (!is_declared && menu.kind == Kind::MenuOpen && menu.component == event.component).then(
            || Finding::InOtherMenu {
                event: index,
                menu: self.by_id[&*menu.id],
            },
        )
    }

    fn follow_dialogs(&mut self, event: &'a EventEntry, step: &Step) {
        // Whatever stood above the event's component has closed, if only by a `maybe`.
        match self.open.iter().rposition(|&open| open == event.component) {
            _ if step.modal.is_some() && step.layer != step.modal => {}
            Some(own) => self.open.truncate(own + 1),
            None if self.is_root(event) => self.open.clear(),
            None => {}
        }
        if (event.kind == Kind::Termination && !event.maybe) || event.closes_dialog {
            self.open.pop_if(|top| *top == event.component);
        }
        if let (Kind::RestrictedFocus, Some(dialog)) = (event.kind, event.opens.as_deref()) {
            let opened = step
                .after
                .screens
                .last()
                .is_some_and(|screen| self.shows(screen, dialog));
            if opened || !event.maybe {
                self.open.push(dialog);
            }
            // Dialogs may share a layer, and a `Window` that is used modally has none.
            match step.after.modal {
                Some(layer) if opened && step.modal != Some(layer) => {
                    _ = self.layers.insert(layer, dialog)
                }
                Some(layer) => _ = self.layers.remove(&layer),
                None => self.layers.clear(),
            }
        }
    }

    fn shows(&self, screen: &[SiteKey], component: &str) -> bool {
        screen
            .iter()
            .any(|site| self.widgets.get(site) == Some(&component))
    }

    fn is_root(&self, event: &EventEntry) -> bool {
        event.component == self.assembly.model_file().root
    }

    fn entry(&self, event: Event) -> &'a EventEntry {
        &self.assembly.model_file().events[event]
    }
}
