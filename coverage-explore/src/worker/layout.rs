//! Where the widgets of the last frame are, and where the pointer would hit them.

use egui::{Context, LayerId, Order, Pos2, Rect, WidgetRect, vec2};
use eventcov::driver;
use rustc_hash::FxHashSet;

/// egui lets a click fall this far outside a widget, and one point more.
const REACH: f32 = 6.0;

/// The widgets that no dialog blocks, from back to front, in screen coordinates.
pub(super) struct Layout {
    context: Context,
    pub(super) widgets: Vec<WidgetRect>,
    /// The ids of those that are marked `skip`.
    skipped: FxHashSet<u64>,
}

impl Layout {
    pub(super) fn of(context: &Context) -> Self {
        let mut layers: Vec<LayerId> =
            context.viewport(|viewport| viewport.prev_pass.widgets.layer_ids().collect());
        context.memory(|memory| {
            layers.retain(|&layer| memory.allows_interaction(layer));
            let depth = |layer: &LayerId| memory.layer_ids().position(|other| other == *layer);
            layers.sort_by_cached_key(|layer| (layer.order, depth(layer), layer.id.value()));
        });
        let mut widgets = Vec::new();
        for layer in layers {
            let transform = context.layer_transform_to_global(layer).unwrap_or_default();
            context.viewport(|viewport| {
                let in_layer = viewport.prev_pass.widgets.get_layer(layer);
                widgets.extend(in_layer.map(|widget| widget.transform(transform)));
            });
        }
        Self {
            context: context.clone(),
            widgets,
            skipped: driver::skipped().iter().map(|widget| widget.id).collect(),
        }
    }

    /// It is marked `skip`, and so is used only for the sake of an event on the same widget.
    pub(super) fn is_skipped(&self, widget: &WidgetRect) -> bool {
        self.skipped.contains(&widget.id.value())
    }

    pub(super) fn find(&self, id: u64) -> Option<&WidgetRect> {
        self.widgets.iter().find(|widget| widget.id.value() == id)
    }

    /// The part of the widget that is neither clipped nor off screen.
    pub(super) fn visible(&self, widget: &WidgetRect) -> Rect {
        widget.interact_rect.intersect(self.context.content_rect())
    }

    /// A point at which the pointer hits the widget: its centre, if that will do.
    pub(super) fn point_on(&self, widget: &WidgetRect) -> Option<Pos2> {
        let visible = self.visible(widget);
        let in_front: Vec<Rect> = self
            .in_layer(widget.layer_id)
            .skip_while(|other| other.id != widget.id)
            .skip(1)
            .filter(|other| other.enabled && other.sense.intersects(widget.sense))
            .filter(|other| other.sense.interactive())
            .map(|other| other.interact_rect)
            .collect();
        let mut points = [widget.rect.center()].into_iter().chain(grid(visible, 7));
        points.find(|&point| {
            visible.contains(point)
                && self.is_on_top(widget.layer_id, point)
                && !in_front.iter().any(|rect| rect.contains(point))
        })
    }

    /// A point in the widget's layer that hits nothing. A click there takes the focus away, closes
    /// menus and brings a window to the front.
    pub(super) fn blank_beside(&self, widget: &WidgetRect) -> Option<Pos2> {
        let layer = self.host(widget.layer_id);
        let screen = self.context.content_rect();
        let area = self.context.memory(|memory| memory.area_rect(layer.id));
        let area = area.unwrap_or(screen).intersect(screen).shrink(2.0);
        let is_backdrop = |other: &WidgetRect| {
            other.id != widget.id && other.interact_rect.contains_rect(widget.interact_rect)
        };
        let taken: Vec<Rect> = self
            .widgets
            .iter()
            .filter(|other| [layer, widget.layer_id].contains(&other.layer_id))
            .filter(|other| {
                other.sense.senses_click() && !is_backdrop(other) || self.is_skipped(other)
            })
            .map(|other| other.interact_rect.expand(REACH))
            .collect();
        grid(area, 24).find(|&point| {
            !taken.iter().any(|rect| rect.contains(point)) && self.is_on_top(layer, point)
        })
    }

    /// A control that is drawn inside the widget: one that takes drags or text, if there is one.
    pub(super) fn part_of(&self, widget: &WidgetRect) -> Option<WidgetRect> {
        let is_part = |other: &&WidgetRect| {
            other.id != widget.id && self.is_usable(other) && widget.rect.contains_rect(other.rect)
        };
        let parts = self.in_layer(widget.layer_id).filter(is_part);
        parts.min_by_key(|part| !part.sense.senses_drag()).copied()
    }

    /// The largest control that takes drags in the front layer, unless that is the widget's own.
    pub(super) fn handle_in_popup_over(&self, widget: &WidgetRect) -> Option<WidgetRect> {
        let mut layers = self.widgets.iter().rev().map(|other| other.layer_id);
        let popup = layers.find(|layer| layer.order == Order::Foreground)?;
        let handles = self.in_layer(popup).filter(|other| {
            popup != widget.layer_id && self.is_usable(other) && other.sense.senses_drag()
        });
        handles
            .max_by_key(|other| other.rect.area() as u32)
            .copied()
    }

    /// It takes input, may be given some, and is not the background by which egui moves its layer.
    fn is_usable(&self, widget: &WidgetRect) -> bool {
        let is_background = widget.id == widget.layer_id.id.with("move");
        widget.enabled && widget.sense.interactive() && !is_background && !self.is_skipped(widget)
    }

    fn in_layer(&self, layer: LayerId) -> impl Iterator<Item = &WidgetRect> {
        self.widgets
            .iter()
            .filter(move |widget| widget.layer_id == layer)
    }

    /// The layer whose area holds this one. That of a `Scene` has none, and follows its parent.
    fn host(&self, layer: LayerId) -> LayerId {
        self.context.memory(|memory| {
            if layer.order == Order::Background || memory.area_rect(layer.id).is_some() {
                return layer;
            }
            let behind = memory.layer_ids().take_while(|other| *other != layer);
            let hosts = behind.filter(|other| memory.area_rect(other.id).is_some());
            hosts.last().unwrap_or(layer)
        })
    }

    fn is_on_top(&self, layer: LayerId, point: Pos2) -> bool {
        let layer = self.host(layer);
        self.context.layer_id_at(point).is_none_or(|top| {
            top == layer || (top.order, layer.order) == (Order::Background, Order::Background)
        })
    }
}

/// Whole points spread over a rectangle, `side` to a row.
fn grid(rect: Rect, side: u16) -> impl Iterator<Item = Pos2> {
    let cells = if rect.is_positive() { side * side } else { 0 };
    let share = move |cell: u16| (f32::from(cell) + 0.5) / f32::from(side);
    (0..cells).map(move |cell| {
        rect.lerp_inside(vec2(share(cell % side), share(cell / side)))
            .round()
    })
}
