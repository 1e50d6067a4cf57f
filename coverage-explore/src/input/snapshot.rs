//! Where the widgets of the last frame are, and where the pointer would hit them.

use eventcov::driver::{self, Drawn, Placed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Point, Rect, Shape};
use crate::egui::Pass;

/// egui lets a click fall this far outside a widget, and one point more.
const REACH: f32 = 6.0;

pub(crate) struct Snapshot {
    pub(crate) pass: Pass,
    /// The widgets that no dialog blocks, from back to front.
    pub(crate) widgets: Vec<Widget>,
    /// The host of each of their layers.
    hosts: FxHashMap<Layer, Host>,
    /// Which layer takes the pointer where, from front to back.
    surfaces: Vec<(Layer, Rect)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layer {
    pub order: Order,
    pub id: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Order {
    Background,
    Middle,
    /// Menus, popups and modals.
    Foreground,
    Tooltip,
}

/// The layer whose area holds a layer. That of a `Scene` has none, and follows its parent.
struct Host {
    layer: Layer,
    area: Rect,
}

/// A painted text. `nth` counts those that read the same.
#[derive(Clone)]
pub(crate) struct Text {
    pub(crate) text: String,
    pub(crate) nth: usize,
    pub(crate) rect: Rect,
}

/// A point that a gesture is aimed at.
#[derive(Clone)]
pub(crate) struct Spot {
    pub(crate) at: Point,
    pub(crate) landmark: Option<Landmark>,
}

/// What a test can find a point by.
#[derive(Clone)]
pub(crate) enum Landmark {
    /// A widget, with its centre.
    Widget(u64, Point),
    Text(Text),
}

#[derive(Clone)]
pub(crate) struct Widget {
    /// In the screen's points.
    pub(crate) placed: Placed,
    pub(crate) layer: Layer,
    pub(crate) visible: bool,
    /// It is marked `skip`, or is a forbidden event's. Only another event of its own may use it.
    pub(crate) is_barred: bool,
    /// The annotations that stand on it.
    pub(crate) sites: Vec<Drawn>,
    /// AccessKit's role, which is read only if the widget takes input or is annotated.
    pub(crate) role: Option<&'static str>,
    pub(crate) label: Option<String>,
    /// It can be ticked or selected.
    pub(crate) is_toggle: bool,
}

impl Widget {
    pub(crate) fn id(&self) -> u64 {
        self.placed.widget.id
    }

    pub(crate) fn rect(&self) -> Rect {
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
        self.role.unwrap_or("Unknown")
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
            "Label" => !self.placed.drags || self.placed.focusable,
            "GenericContainer" | "Window" | "Dialog" | "Menu" | "Pane" | "ScrollBar"
            | "ScrollView" | "Splitter" | "TitleBar" => false,
            _ => self.takes_input() && !self.placed.moves_layer,
        }
    }

    /// A spot on it.
    pub(crate) fn spot(&self, at: Point) -> Spot {
        let landmark = Some(Landmark::Widget(self.id(), self.rect().centre()));
        Spot { at, landmark }
    }

    fn is_usable(&self) -> bool {
        self.is_enabled() && self.takes_input() && !self.placed.moves_layer && !self.is_barred
    }
}

impl Snapshot {
    /// Joins a pass with what the recorder saw of it.
    pub(crate) fn new(mut pass: Pass, is_forbidden: impl Fn(&Drawn, Option<&str>) -> bool) -> Self {
        let areas = &pass.areas;
        let depth = |layer: Layer| areas.iter().position(|area| area.layer == layer);
        (pass.layers).sort_by_cached_key(|it| (it.layer.order, depth(it.layer), it.layer.id));
        let host = |layer: Layer| {
            let behind = &areas[..depth(layer).map_or(areas.len(), |depth| depth + 1)];
            let mut hosts = behind
                .iter()
                .rev()
                .filter(|it| it.layer == layer || layer.order != Order::Background);
            let found = hosts.find_map(|it| Some((it.layer, Rect::from(it.rect?))));
            let (layer, area) = found.unwrap_or((layer, pass.screen));
            Host { layer, area }
        };
        let hosts = pass
            .layers
            .iter()
            .map(|it| (it.layer, host(it.layer)))
            .collect();
        // This is what `Context::layer_id_at` searches.
        let surfaces = areas
            .iter()
            .rev()
            .filter(|it| it.is_interactable)
            .filter_map(|it| {
                let taker = pass.modal.filter(|_| !it.is_above_modal);
                Some((taker.unwrap_or(it.layer), it.rect?.into()))
            });

        let skipped = FxHashSet::from_iter(driver::skipped().iter().map(|widget| widget.id));
        let mut annotations: FxHashMap<u64, Vec<Drawn>> = FxHashMap::default();
        for drawn in driver::drawn() {
            annotations.entry(drawn.widget.id).or_default().push(drawn);
        }
        let nodes = FxHashMap::from_iter(pass.nodes.iter().map(|node| (node.id, node)));
        let mut widgets = Vec::new();
        for drawn in &pass.layers {
            widgets.extend(drawn.widgets.iter().map(|&placed| {
                let id = placed.widget.id;
                let sites = annotations.remove(&id).unwrap_or_default();
                let is_control = placed.clicks || placed.drags || !sites.is_empty();
                let node = is_control.then(|| nodes.get(&id)).flatten();
                let label = node.and_then(|node| node.label.clone());
                Widget {
                    placed,
                    layer: drawn.layer,
                    visible: !drawn.hidden.contains(&id),
                    is_barred: skipped.contains(&id)
                        || sites
                            .iter()
                            .any(|site| is_forbidden(site, label.as_deref())),
                    sites,
                    role: node.map(|node| node.role),
                    label,
                    is_toggle: node.is_some_and(|node| node.is_on.is_some()),
                }
            }));
        }
        let surfaces = surfaces.collect();
        Self {
            pass,
            widgets,
            hosts,
            surfaces,
        }
    }

    pub(super) fn find(&self, id: u64) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.id() == id)
    }

    /// The part of the widget that is neither clipped nor off screen.
    pub(super) fn visible(&self, widget: &Widget) -> Rect {
        widget.in_view().intersect(self.pass.screen)
    }

    /// Whether some of the widget is in view, and under no other layer.
    pub(super) fn shows(&self, widget: &Widget) -> bool {
        let host = self.hosts[&widget.layer].layer;
        (self.visible(widget).grid(3)).any(|point| self.is_on_top(host, point))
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
        let shares_host = |other: &&Widget| {
            let theirs = self.hosts[&other.layer].layer;
            theirs == host.layer || [theirs.order, host.layer.order] == [Order::Background; 2]
        };
        let taken: Vec<Rect> = (self.widgets.iter())
            .filter(shares_host)
            .filter(|other| other.placed.clicks && !is_backdrop(other) || other.is_barred)
            .map(|other| other.in_view().expand(REACH))
            .collect();
        let area = host.area.intersect(self.pass.screen).expand(-2.0);
        let own = area.grid(24).find(|&point| {
            !taken.iter().any(|rect| rect.contains(point)) && self.is_on_top(host.layer, point)
        });
        // A popup may cover all of a small area. Behind a modal, a click would close that.
        let is_in_background = |&point: &Point| {
            self.layer_at(point)
                .is_none_or(|it| it.order == Order::Background)
        };
        own.or_else(|| {
            self.blanks()
                .find(is_in_background)
                .filter(|_| self.pass.modal.is_none())
        })
    }

    /// The widgets that take input within `reach` of a point, from the front.
    fn near(&self, point: Point, reach: f32) -> impl Iterator<Item = &Widget> {
        self.widgets.iter().rev().filter(move |it| {
            it.takes_input() && it.is_enabled() && it.in_view().expand(reach).contains(point)
        })
    }

    /// The widget that the pointer would be on.
    pub(super) fn widget_at(&self, point: Point) -> Option<&Widget> {
        let is_on_top = |it: &&Widget| self.is_on_top(self.hosts[&it.layer].layer, point);
        self.near(point, 0.0).find(is_on_top)
    }

    /// Whether the pointer could reach a barred widget there.
    pub(super) fn is_barred(&self, point: Point) -> bool {
        let (mut takes_clicks, mut takes_drags) = (false, false);
        for widget in self.near(point, REACH) {
            let Placed { clicks, drags, .. } = widget.placed;
            if widget.is_barred && (clicks && !takes_clicks || drags && !takes_drags) {
                return true;
            }
            // A widget that is hit squarely keeps what it senses from those behind it.
            if widget.in_view().contains(point)
                && self.is_on_top(self.hosts[&widget.layer].layer, point)
            {
                (takes_clicks, takes_drags) = (takes_clicks || clicks, takes_drags || drags);
            }
        }
        false
    }

    /// Points that are near no control, from the bottom right.
    pub(super) fn blanks(&self) -> impl Iterator<Item = Point> {
        let points = Vec::from_iter(self.pass.screen.grid(12)).into_iter().rev();
        points.filter(|&point| {
            !self
                .near(point, REACH)
                .any(|it| it.may_fire_events() || it.is_barred)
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
