//! The controls that a user is offered.

use eventcov_model::EventId;
use eventcov_model::annotations::{Gesture, SiteKind};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Control, Rect, Snapshot, Text, Widget};
use crate::application::Application;

/// A widget that is this wide and high, or three times as long, has more than one point to aim at.
const LARGE: f32 = 64.0;

/// A control that is on screen, and behind no dialog.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SeenControl {
    pub(crate) control: Control,
    /// The event that it is annotated with.
    pub(crate) event: Option<EventId>,
    /// The gesture that the annotation reads.
    pub(crate) on: Option<Gesture>,
    pub(crate) shape: Shape,
    pub(crate) layer: u64,
    pub(crate) enabled: bool,
    /// What a walk must know, if it may make any gesture on the control.
    pub(crate) target: Option<Target>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) is_large: bool,
    /// It is scrolled away, or under a window.
    pub(crate) is_out_of_view: bool,
    /// It can be ticked or selected.
    pub(crate) is_toggle: bool,
}

/// What a control looks like it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Shape {
    Button,
    Text,
    Slider,
    Number,
    /// It holds other controls, or opens a popup of them.
    Compound,
    /// It senses drags, and maybe clicks.
    Handle,
    /// It is text that senses nothing, or only lets itself be selected.
    Label,
    /// It is egui's own: a scroll bar, a splitter, a title bar or a background.
    Frame,
}

impl SeenControl {
    /// It is a widget of the application's own, and so may fire an event.
    pub(crate) fn is_own(&self) -> bool {
        !matches!(self.shape, Shape::Label | Shape::Frame)
            && !matches!(self.control, Control::Text { .. })
    }
}

#[derive(Default)]
pub(crate) struct Screen {
    pub(crate) controls: Vec<SeenControl>,
    /// By control: the id of its widget, or of the one that its text lies on, and where it is.
    pub(crate) places: Vec<(Option<u64>, Rect)>,
    texts: Vec<Text>,
    counts: FxHashMap<Control, usize>,
}

/// What a control stands for.
pub(super) enum Found<'a> {
    Widget(u64),
    Text(&'a Text),
}

impl Screen {
    pub(crate) fn new(snapshot: &Snapshot, app: &Application) -> Self {
        let (mut screen, table) = (Self::default(), &app.table);
        let mut frames = Vec::new();
        for widget in snapshot.widgets.iter().filter(|widget| widget.visible) {
            if widget.sites.is_empty() && !widget.takes_input() {
                continue;
            }
            let (mut met, mut is_annotated) = (FxHashSet::default(), false);
            for drawn in widget.sites.iter().filter(|drawn| met.insert(drawn.site)) {
                if let Some(SiteKind::Event(on)) = table.kind(drawn.site)
                    && let Some(event) =
                        table.event(drawn.site, widget.label.as_deref(), &drawn.uses)
                {
                    let id = app.id(event).to_owned();
                    let seen = screen.add(snapshot, widget, Control::Event { id, nth: 0 });
                    (seen.event, seen.on, is_annotated) = (Some(event), on, true);
                }
            }
            if !is_annotated && !widget.is_barred {
                if widget.may_fire_events() {
                    screen.add(snapshot, widget, node(widget));
                } else if snapshot.pass.is_whole && widget.role() != "Label" {
                    frames.push(widget);
                }
            }
        }
        // These come last, so that the other controls are numbered alike with and without them.
        for widget in frames {
            screen.add(snapshot, widget, node(widget)).shape = Shape::Frame;
        }
        screen.texts = snapshot.pass.texts();
        for text in screen.texts.clone() {
            screen.add_text(snapshot, text);
        }
        screen
    }

    fn add(
        &mut self,
        snapshot: &Snapshot,
        widget: &Widget,
        mut control: Control,
    ) -> &mut SeenControl {
        let count = self.counts.entry(control.clone()).or_default();
        let (Control::Event { nth, .. } | Control::Node { nth, .. } | Control::Text { nth, .. }) =
            &mut control;
        (*nth, *count) = (*count, *count + 1);
        let visible = snapshot.visible(widget);
        let target = Target {
            is_large: is_large(visible),
            is_out_of_view: snapshot.pass.is_whole && !snapshot.shows(widget),
            is_toggle: widget.is_toggle,
        };
        let is_target = snapshot.pass.is_whole && !widget.is_barred && widget.is_enabled();
        self.places.push((Some(widget.id()), visible));
        self.controls.push(SeenControl {
            control,
            event: None,
            on: None,
            shape: widget.shape(),
            layer: widget.layer.id,
            enabled: widget.is_enabled(),
            target: is_target.then_some(target),
        });
        self.controls.last_mut().expect("one was just added")
    }

    /// Offers a text, unless it is only the caption or the content of a control that has a name.
    fn add_text(&mut self, snapshot: &Snapshot, Text { text, nth, rect }: Text) {
        let under = snapshot.widget_at(rect.centre());
        let is_its = |&index: &usize| {
            self.places[index].0 == under.map(Widget::id) && self.controls[index].is_own()
        };
        let owner = (0..self.places.len()).find(is_its);
        let shape = owner.map_or(Shape::Label, |index| self.controls[index].shape);
        if snapshot.is_barred(rect.centre())
            || !matches!(shape, Shape::Label | Shape::Button | Shape::Handle)
        {
            return;
        }
        if let Some(index) = owner {
            let (owner, (_, height)) = (&mut self.controls[index], self.places[index].1.size());
            let is_unnamed =
                matches!(&owner.control, Control::Node { label, .. } if label.is_empty());
            match (height < LARGE, is_unnamed) {
                (true, true) => owner.target = None,
                (true, false) => return,
                (false, _) => {}
            }
        }
        self.places.push((under.map(Widget::id), rect));
        self.controls.push(SeenControl {
            control: Control::Text { text, nth },
            event: None,
            on: None,
            shape,
            layer: under.map_or(0, |it| it.layer.id),
            enabled: true,
            target: Some(Target::default()),
        });
    }

    pub(super) fn find(&self, control: &Control) -> Option<Found<'_>> {
        if let Control::Text { text, nth } = control {
            let mut texts = self.texts.iter();
            return texts
                .find(|it| (&it.text, &it.nth) == (text, nth))
                .map(Found::Text);
        }
        let mut controls = self.controls.iter();
        self.places[controls.position(|seen| seen.control == *control)?]
            .0
            .map(Found::Widget)
    }
}

fn node(widget: &Widget) -> Control {
    Control::Node {
        role: widget.role().to_owned(),
        label: widget.label.clone().unwrap_or_default(),
        nth: 0,
    }
}

fn is_large(rect: Rect) -> bool {
    let (width, height) = rect.size();
    width.min(height) >= LARGE || width.max(height) >= 3.0 * LARGE
}
