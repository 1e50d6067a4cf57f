//! Where the widgets of the last frame are, and where the pointer would hit them.

use eventcov::driver::{Drawn, Placed};
use rustc_hash::FxHashMap;

use super::{Point, Rect, Shape};

/// egui lets a click fall this far outside a widget, and one point more.
const REACH: f32 = 6.0;

pub(crate) struct Snapshot {
    pub(crate) screen: Rect,
    /// The widgets that no dialog blocks, from back to front.
    pub(crate) widgets: Vec<Widget>,
    /// The host of each of their layers.
    pub(crate) hosts: FxHashMap<Layer, Host>,
    /// Which layer takes the pointer where, from front to back.
    pub(crate) surfaces: Vec<(Layer, Rect)>,
    pub(crate) focused: Option<u64>,
    /// The seconds since the last click.
    pub(crate) since_click: f32,
    pub(crate) seconds_per_frame: f32,
    /// The most seconds between the clicks of a double click.
    pub(crate) double_click_delay: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Layer {
    pub(crate) id: u64,
    pub(crate) order: Order,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    Background,
    /// Menus, popups and modals.
    Foreground,
    Other,
}

/// The layer whose area holds a layer. That of a `Scene` has none, and follows its parent.
pub(crate) struct Host {
    pub(crate) layer: Layer,
    pub(crate) area: Rect,
}

#[derive(Clone)]
pub(crate) struct Widget {
    /// In the screen's points.
    pub(crate) placed: Placed,
    pub(crate) layer: Layer,
    pub(crate) visible: bool,
    /// It is marked `skip`, and so is used only for the sake of an event on the same widget.
    pub(crate) is_skipped: bool,
    /// The annotations that stand on it.
    pub(crate) sites: Vec<Drawn>,
    /// AccessKit's role, which is read only if the widget takes input or is annotated.
    pub(crate) role: Option<String>,
    pub(crate) label: Option<String>,
}

impl Widget {
    pub(crate) fn id(&self) -> u64 {
        self.placed.widget.id
    }

    pub(super) fn rect(&self) -> Rect {
        self.placed.widget.rect.into()
    }

    fn in_view(&self) -> Rect {
        self.placed.in_view.into()
    }

    pub(super) fn is_enabled(&self) -> bool {
        self.placed.widget.enabled
    }

    pub(super) fn takes_input(&self) -> bool {
        self.placed.clicks || self.placed.drags
    }

    fn senses_the_same(&self, other: &Self) -> bool {
        let (own, other) = (&self.placed, &other.placed);
        own.clicks && other.clicks || own.drags && other.drags || own.focusable && other.focusable
    }

    pub(super) fn role(&self) -> &str {
        self.role.as_deref().unwrap_or("Unknown")
    }

    pub(super) fn shape(&self) -> Shape {
        match self.role() {
            "TextInput" | "MultilineTextInput" | "PasswordInput" => Shape::Text,
            "Slider" => Shape::Slider,
            "SpinButton" => Shape::Number,
            "ColorWell" => Shape::Compound,
            _ if self.placed.drags => Shape::Handle,
            _ if self.placed.clicks => Shape::Button,
            _ => Shape::Compound,
        }
    }

    /// Leaves out egui's own parts: backdrops, frames, scroll bars and selectable text.
    pub(super) fn may_fire_events(&self) -> bool {
        match self.role() {
            "Label" => !self.placed.drags,
            "GenericContainer" | "Window" | "Dialog" | "Menu" | "Pane" | "ScrollBar"
            | "ScrollView" | "Splitter" | "TitleBar" => false,
            _ => self.takes_input() && !self.placed.moves_layer,
        }
    }

    fn is_usable(&self) -> bool {
        self.is_enabled() && self.takes_input() && !self.placed.moves_layer && !self.is_skipped
    }
}

impl Snapshot {
    pub(super) fn find(&self, id: u64) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.id() == id)
    }

    /// The part of the widget that is neither clipped nor off screen.
    pub(super) fn visible(&self, widget: &Widget) -> Rect {
        widget.in_view().intersect(self.screen)
    }

    /// A point at which the pointer hits the widget: its centre, if that will do.
    pub(super) fn point_on(&self, widget: &Widget) -> Option<Point> {
        let (visible, host) = (self.visible(widget), self.hosts.get(&widget.layer)?);
        let in_front: Vec<Rect> = self
            .in_layer(widget.layer)
            .skip_while(|other| other.id() != widget.id())
            .skip(1)
            .filter(|other| other.is_enabled() && other.senses_the_same(widget))
            .filter(|other| other.takes_input())
            .map(|other| other.in_view())
            .collect();
        let mut points = [widget.rect().centre()].into_iter().chain(visible.grid(7));
        points.find(|&point| {
            visible.contains(point)
                && self.is_on_top(host.layer, point)
                && !in_front.iter().any(|rect| rect.contains(point))
        })
    }

    /// A point in the widget's layer that hits nothing. A click there takes the focus away, closes
    /// menus and brings a window to the front.
    pub(super) fn blank_beside(&self, widget: &Widget) -> Option<Point> {
        let host = self.hosts.get(&widget.layer)?;
        let is_backdrop = |other: &Widget| {
            other.id() != widget.id() && other.in_view().encloses(widget.in_view())
        };
        let taken: Vec<Rect> = (self.widgets.iter())
            .filter(|other| [host.layer, widget.layer].contains(&other.layer))
            .filter(|other| other.placed.clicks && !is_backdrop(other) || other.is_skipped)
            .map(|other| other.in_view().expand(REACH))
            .collect();
        let area = host.area.intersect(self.screen).expand(-2.0);
        area.grid(24).find(|&point| {
            !taken.iter().any(|rect| rect.contains(point)) && self.is_on_top(host.layer, point)
        })
    }

    /// A control that is drawn inside the widget: one that takes drags or text, if there is one.
    pub(super) fn part_of(&self, widget: &Widget) -> Option<&Widget> {
        let is_part = |other: &&Widget| {
            other.id() != widget.id() && other.is_usable() && widget.rect().encloses(other.rect())
        };
        let parts = self.in_layer(widget.layer).filter(is_part);
        parts.min_by_key(|part| !part.placed.drags)
    }

    /// The largest control that takes drags in the front layer, unless that is the widget's own.
    pub(super) fn handle_in_popup_over(&self, widget: &Widget) -> Option<&Widget> {
        let mut layers = self.widgets.iter().rev().map(|other| other.layer);
        let popup = layers.find(|layer| layer.order == Order::Foreground)?;
        let handles = (self.in_layer(popup))
            .filter(|other| popup != widget.layer && other.is_usable() && other.placed.drags);
        handles.max_by_key(|other| {
            let (width, height) = other.rect().size();
            (width * height) as u32
        })
    }

    fn in_layer(&self, layer: Layer) -> impl Iterator<Item = &Widget> {
        (self.widgets.iter()).filter(move |widget| widget.layer == layer)
    }

    /// The layer that takes the pointer there.
    pub(crate) fn layer_at(&self, point: Point) -> Option<Layer> {
        let top = self.surfaces.iter().find(|(_, rect)| rect.contains(point));
        top.map(|&(layer, _)| layer)
    }

    fn is_on_top(&self, layer: Layer, point: Point) -> bool {
        (self.layer_at(point))
            .is_none_or(|top| top == layer || [top.order, layer.order] == [Order::Background; 2])
    }
}
