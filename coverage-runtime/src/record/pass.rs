//! One of egui's passes: what it drew, and what the user's input did to its controls.

use super::built_in::BuiltInControls;
use super::causes::Screen;
use super::controls::{Drawing, Owner, Spanned};
use super::fired::Fired;
use super::inputs::{Act, Input, Pointer, Stray};
use super::site::{Cause, Firing, Meaning, Site};
use super::snapshot::{PassEnd, PassId, Placed, View};
use super::unowned::UnownedControls;
use crate::driver::{Occurrence, Widget};

pub(super) struct Pass {
    /// It holds the context only during the pass, so that it lives no longer than it would have.
    pub(super) view: Box<dyn View>,
    pub(super) id: PassId,
    /// Tells it from every other pass of the thread.
    pub(super) serial: u64,
    /// A hook began it, and so one will end it.
    pub(super) is_hooked: bool,
    /// The number of firings that were pending when it began.
    pub(super) earlier_firings: usize,
    pub(super) focused_before: Option<u64>,
    pub(super) drawing: Drawing,
    /// The annotated statements that ran and may have drawn, each as it would fire.
    pub(super) statements: Vec<Fired>,
    /// The widgets of the sites that have `each`.
    pub(super) choices: Vec<Choice>,
    /// What egui showed at the last look.
    pub(super) seen: Option<Seen>,
}

pub(super) struct Choice {
    pub(super) site: &'static Site,
    pub(super) shown: Occurrence,
    pub(super) widget: u64,
}

#[derive(Default)]
pub(super) struct Seen {
    pub(super) end: PassEnd,
    fingerprint: u64,
    /// By control. They are empty where nothing in the pass is new.
    spans: Vec<Option<usize>>,
    owners: Vec<Owner>,
}

impl Pass {
    /// Asks egui what the pass has come to. Unless `in_full`, a screen that was seen before is
    /// not taken apart again.
    pub(super) fn look(&mut self, in_full: bool, unowned_controls: &UnownedControls) {
        let end = self.view.end();
        let mut seen = Seen {
            fingerprint: self.drawing.fingerprint(&end.controls),
            end,
            ..Seen::default()
        };
        let controls = &seen.end.controls;
        if in_full || !unowned_controls.knows(seen.fingerprint) {
            seen.spans = self.drawing.spans_of(controls);
            let built_in = BuiltInControls::new(&*self.view, &seen.end);
            seen.owners = self.drawing.owners(seen.spanned(), &built_in);
        }
        for choice in self
            .choices
            .iter_mut()
            .filter(|it| it.shown.label.is_none())
        {
            let control = controls.iter().find(|it| it.widget.id == choice.widget);
            choice.shown.label = control.and_then(|it| self.view.node(it)?.label);
        }
        self.seen = Some(seen);
    }

    pub(super) fn end(&self) -> Option<&PassEnd> {
        self.seen.as_ref().map(|seen| &seen.end)
    }

    /// Lists the controls that belong to nobody. Unless `is_whole`, the last look came
    /// before the end of the pass, and proves that only of what annotated code had drawn.
    pub(super) fn count(&self, unowned_controls: &mut UnownedControls, is_whole: bool) {
        let Some(seen) = &self.seen else {
            return;
        };
        let unowned = seen
            .owned()
            .zip(&seen.spans)
            .filter_map(|((control, owner), span)| {
                let is_sure =
                    is_whole || span.is_some() && !self.drawing.has_site(control.widget.id);
                match owner {
                    Owner::Nobody(unowned) if is_sure => Some(unowned),
                    _ => None,
                }
            });
        unowned_controls.count(seen.fingerprint ^ u64::from(!is_whole), unowned);
    }

    /// The controls that are marked `skip`.
    pub(super) fn skipped(&self) -> Vec<Widget> {
        let is_skip = |owner: &Owner| matches!(owner, Owner::Widget(site) | Owner::Statement(site, _) if site.meaning == Meaning::Skip);
        let owned = self.seen.iter().flat_map(Seen::owned);
        owned
            .filter(|(_, owner)| is_skip(owner))
            .map(|(control, _)| control.widget)
            .collect()
    }

    /// Whether the statement of this site drew a control, even one that nobody can use yet, as in
    /// the pass that measures a menu.
    pub(super) fn drew(&self, site: &Site) -> bool {
        let mut spans = self.seen.iter().flat_map(|seen| &seen.spans);
        spans.any(|&span| self.drawing.owner_of(span) == Some(site.key))
    }

    /// The label of a widget whose site has `each`.
    pub(super) fn label_of(&self, widget: Option<u64>) -> Option<String> {
        let choice = self
            .choices
            .iter()
            .find(|choice| Some(choice.widget) == widget);
        (choice.and_then(|choice| choice.shown.label.clone())).or_else(|| self.end()?.only_label())
    }

    /// Follows the inputs that went to controls which are no site's widget. One that a statement
    /// drew fires that statement, and any other makes its input a stray.
    pub(super) fn follow(&self, inputs: &mut [Input]) -> Vec<Fired> {
        let mut firings = Vec::new();
        let Some(seen) = &self.seen else {
            return firings;
        };
        for (index, input) in inputs.iter_mut().enumerate().filter(|(_, it)| it.age == 0) {
            let (control, site, kind) = match seen
                .owned()
                .find(|(it, _)| Some(it.widget.id) == input.target)
            {
                Some((control, Owner::Statement(site, kind))) => (control, Some(*site), &**kind),
                Some((control, Owner::Nobody(unowned))) => (control, None, &*unowned.kind),
                Some((control, Owner::Closer)) => (control, None, "button"),
                _ => continue,
            };
            let Some(firing) = use_of(&input.act, control, kind, &seen.end) else {
                continue;
            };
            let is_its = |it: &&Fired| site.is_some_and(|site| site.key == it.site.key);
            if let Some(statement) = self.statements.iter().find(is_its) {
                firings.push(Fired {
                    firing,
                    cause: Cause::Any,
                    widget: Some(control.widget),
                    input: Some(index),
                    ..statement.clone()
                });
            } else {
                input.is_in_popup = control.widget.foreground;
                input.stray.get_or_insert(match site {
                    Some(site) if site.meaning == Meaning::Forwards => Stray::Forwarded(site.key),
                    _ => Stray::Lost,
                });
            }
        }
        firings
    }
}

impl Screen for Pass {
    fn is_part_of(&self, control: u64, widget: &Widget) -> bool {
        // Without a look at the end of the pass, egui's word for a change must do.
        let Some(seen) = self.seen.as_ref().filter(|seen| !seen.spans.is_empty()) else {
            return control == widget.id || !self.is_hooked;
        };
        let position = seen
            .end
            .controls
            .iter()
            .position(|it| it.widget.id == control);
        control == widget.id
            || position.is_some_and(|it| self.drawing.is_part_of(it, widget, seen.spanned()))
    }

    fn focused(&self) -> Option<u64> {
        self.end()?.focused
    }
}

impl Seen {
    fn spanned(&self) -> Spanned<'_> {
        Spanned {
            controls: &self.end.controls,
            spans: &self.spans,
        }
    }

    fn owned(&self) -> impl Iterator<Item = (&Placed, &Owner)> {
        self.end.controls.iter().zip(&self.owners)
    }
}

/// The gesture that an act makes on a control, if any. A click only puts the cursor in a field.
fn use_of(act: &Act, control: &Placed, kind: &str, end: &PassEnd) -> Option<Firing> {
    let takes_text = kind.ends_with("input");
    match act {
        Act::Pointer(Pointer::Click) | Act::Request if !takes_text => Some(Firing::Once),
        Act::Pointer(Pointer::Drag) if !takes_text => Some(Firing::Run),
        Act::KeyPress { key, .. }
            if !takes_text && control.clicks && (key == "Enter" || key == "Space") =>
        {
            Some(Firing::Once)
        }
        Act::KeyPress { .. } | Act::Text | Act::Cut | Act::Paste if end.changed => {
            Some(Firing::Run)
        }
        _ => None,
    }
}
