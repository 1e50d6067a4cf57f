//! Reads the last frame into plain data.
//!
//! The widgets are read as the recorder reads them, but later, once egui has settled the order of the
//! layers. The recorder also never sees a context that no annotated code is given.

use egui::{AreaState, Context, LayerId, Memory};
use egui_kittest::Node;
use eventcov::driver::{self, Drawn};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{label_of, node_of};
use crate::input::{Host, Layer, Order, Rect, Snapshot, Widget};

eventcov::__widget_reader!(egui);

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
        let all: Vec<_> = context.viewport(|viewport| {
            let in_layer = viewport.prev_pass.widgets.get_layer(id);
            in_layer.map(|widget| widget.transform(transform)).collect()
        });
        let mut list = Vec::with_capacity(all.len());
        read_layer(&all, false, &mut list);
        widgets.extend(list.into_iter().map(|placed| {
            let sites = annotations.remove(&placed.widget.id).unwrap_or_default();
            let is_control = placed.clicks || placed.drags || !sites.is_empty();
            let node = is_control
                .then(|| node_of(root, placed.widget.id))
                .flatten();
            Widget {
                placed,
                layer: layer(id),
                visible: all[placed.index].visible,
                is_skipped: skipped.contains(&placed.widget.id),
                sites,
                role: node.map(|node| format!("{:?}", node.role())),
                label: node.as_ref().and_then(label_of),
            }
        }));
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

fn rect(rect: egui::Rect) -> Rect {
    bounds(rect).into()
}
