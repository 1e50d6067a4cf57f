//! Reads the last frame into plain data.
//!
//! The recorder's view of a pass would not do. It is taken before egui settles the order of the
//! layers, and lacks clipping, transforms and the widgets that take no input.

use egui::{AreaState, Context, LayerId, Memory};
use egui_kittest::Node;
use eventcov::driver::{self, Drawn};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{label_of, node_of};
use crate::input::{Host, Layer, Order, Point, Rect, Sense, Snapshot, Widget};

pub(super) fn take(context: &Context, root: Node<'_>) -> Snapshot {
    let mut layers: Vec<LayerId> =
        context.viewport(|viewport| viewport.prev_pass.widgets.layer_ids().collect());
    let screen = context.content_rect();
    let hosts = context.memory(|memory| {
        layers.retain(|&layer| memory.allows_interaction(layer));
        let depth = |layer: &LayerId| memory.layer_ids().position(|other| other == *layer);
        layers.sort_by_cached_key(|layer| (layer.order, depth(layer), layer.id.value()));
        let hosted = |&id| (layer(id), host(memory, id, screen));
        layers.iter().map(hosted).collect()
    });
    let (since_click, seconds_per_frame) =
        context.input(|input| (input.pointer.time_since_last_click(), input.predicted_dt));
    Snapshot {
        screen: rect(screen),
        widgets: widgets(context, root, &layers),
        hosts,
        surfaces: surfaces(context),
        focused: context.memory(Memory::focused).map(|id| id.value()),
        since_click,
        seconds_per_frame,
        double_click_delay: context.options(|it| it.input_options.max_double_click_delay),
    }
}

fn widgets(context: &Context, root: Node<'_>, layers: &[LayerId]) -> Vec<Widget> {
    let skipped: FxHashSet<u64> = driver::skipped().iter().map(|widget| widget.id).collect();
    let mut annotations: FxHashMap<u64, Vec<Drawn>> = FxHashMap::default();
    for drawn in driver::drawn() {
        annotations.entry(drawn.widget.id).or_default().push(drawn);
    }
    let mut widgets = Vec::new();
    for &id in layers {
        let transform = context.layer_transform_to_global(id).unwrap_or_default();
        let surface = id.id.with("move");
        let mut read = |widget: egui::WidgetRect| {
            let (id, sense) = (widget.id.value(), widget.sense);
            let sites = annotations.remove(&id).unwrap_or_default();
            let is_control = sense.interactive() || !sites.is_empty();
            let node = is_control.then(|| node_of(root, id)).flatten();
            Widget {
                id,
                layer: layer(widget.layer_id),
                rect: rect(widget.rect),
                interact_rect: rect(widget.interact_rect),
                sense: Sense {
                    clicks: sense.senses_click(),
                    drags: sense.senses_drag(),
                    focus: sense.is_focusable(),
                },
                enabled: widget.enabled,
                visible: widget.visible,
                moves_layer: widget.id == surface,
                is_skipped: skipped.contains(&id),
                sites,
                role: node.map(|node| format!("{:?}", node.role())),
                label: node.as_ref().and_then(label_of),
            }
        };
        context.viewport(|viewport| {
            let in_layer = viewport.prev_pass.widgets.get_layer(id);
            widgets.extend(in_layer.map(|widget| read(widget.transform(transform))));
        });
    }
    widgets
}

/// What `Context::layer_id_at` searches.
fn surfaces(context: &Context) -> Vec<(Layer, Rect)> {
    let shown: Vec<_> = context.memory(|memory| {
        let modal = |id| (memory.top_modal_layer()).filter(|_| !memory.is_above_modal_layer(id));
        let ids = (memory.layer_ids()).filter(|id| memory.areas().is_visible(id));
        ids.map(|id| (id, modal(id).unwrap_or(id))).collect()
    });
    let surface = |(id, taker): (LayerId, LayerId)| {
        let area = AreaState::load(context, id.id).filter(|area| area.interactable)?;
        let transform = context.layer_transform_to_global(id).unwrap_or_default();
        Some((layer(taker), rect(transform * area.rect())))
    };
    shown.into_iter().rev().filter_map(surface).collect()
}

fn host(memory: &Memory, mut id: LayerId, screen: egui::Rect) -> Host {
    let area = |layer: &LayerId| memory.area_rect(layer.id);
    if id.order != egui::Order::Background && area(&id).is_none() {
        let behind = memory.layer_ids().take_while(|other| *other != id);
        id = behind.filter(|it| area(it).is_some()).last().unwrap_or(id);
    }
    Host {
        layer: layer(id),
        area: rect(area(&id).unwrap_or(screen)),
    }
}

fn layer(LayerId { order, id }: LayerId) -> Layer {
    let order = match order {
        egui::Order::Background => Order::Background,
        egui::Order::Foreground => Order::Foreground,
        _ => Order::Other,
    };
    let id = id.value();
    Layer { id, order }
}

fn rect(egui::Rect { min, max }: egui::Rect) -> Rect {
    Rect(Point(min.x, min.y), Point(max.x, max.y))
}
