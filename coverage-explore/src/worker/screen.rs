//! The controls that a user is offered.

use std::hash::{Hash, Hasher};

use egui::WidgetRect;
use egui::accesskit::{Role, TreeId};
use egui_kittest::kittest::{AccessKitNode, NodeT};
use eventcov::driver;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::application::Application;
use super::layout::Layout;
use crate::action::{Control, Shape};
use crate::protocol::Sighting;
use crate::subject::Subject;

pub(super) struct Screen {
    pub(super) layout: Layout,
    pub(super) sightings: Vec<Sighting>,
    /// The widget of each sighting.
    widgets: Vec<WidgetRect>,
}

impl Screen {
    pub(super) fn of(application: &dyn Application, subject: &Subject) -> Self {
        let layout = Layout::of(application.context());
        let mut annotations: FxHashMap<u64, Vec<driver::Drawn>> = FxHashMap::default();
        for drawn in driver::drawn() {
            annotations.entry(drawn.widget.id).or_default().push(drawn);
        }
        let (mut sightings, mut widgets) = (Vec::new(), Vec::new());
        let mut counts: FxHashMap<Control, usize> = FxHashMap::default();
        for widget in layout.widgets.iter().filter(|widget| widget.visible) {
            let drawn = annotations.remove(&widget.id.value()).unwrap_or_default();
            if drawn.is_empty() && !widget.sense.interactive() {
                continue;
            }
            let node = node_of(application, widget);
            let role = node.map_or(Role::Unknown, |node| node.role());
            let label = || node.and_then(|node| label_of(&node));
            let mut sight = |control: Control, event, on| {
                let count = counts.entry(control.clone()).or_default();
                sightings.push(Sighting {
                    control: numbered(control, *count),
                    event,
                    on,
                    shape: shape(role, widget),
                    layer: widget.layer_id.id.value(),
                    enabled: widget.enabled,
                });
                widgets.push(*widget);
                *count += 1;
            };
            let mut sites = FxHashSet::default();
            let mut is_annotated = false;
            for drawn in drawn.iter().filter(|drawn| sites.insert(drawn.site)) {
                if let Some((event, on)) = subject.drawn_event(drawn, label) {
                    let id = subject.id(event).to_owned();
                    sight(Control::Event { id, nth: 0 }, Some(event.index()), on);
                    is_annotated = true;
                }
            }
            if !is_annotated && !layout.is_skipped(widget) && may_fire_events(role, widget) {
                let (role, label) = (format!("{role:?}"), label().unwrap_or_default());
                sight(
                    Control::Node {
                        role,
                        label,
                        nth: 0,
                    },
                    None,
                    None,
                );
            }
        }
        Self {
            layout,
            sightings,
            widgets,
        }
    }

    pub(super) fn find(&self, control: &Control) -> Option<WidgetRect> {
        let index = self
            .sightings
            .iter()
            .position(|sighting| sighting.control == *control)?;
        Some(self.widgets[index])
    }
}

pub(super) fn node_of<'a>(
    application: &'a dyn Application,
    widget: &WidgetRect,
) -> Option<AccessKitNode<'a>> {
    let tree = application.root().accesskit_node().tree_state;
    tree.node_by_tree_local_id(widget.id.accesskit_id(), TreeId::ROOT)
}

/// The label by which kittest finds a node.
pub(super) fn label_of(node: &AccessKitNode<'_>) -> Option<String> {
    if node.role() == Role::Label {
        node.value()
    } else {
        node.label()
    }
}

/// A hash of what the labels say, leaving out numbers: a rough name for the application's state.
pub(super) fn words(application: &dyn Application) -> u64 {
    let mut hasher = FxHasher::default();
    let mut unread = vec![application.root().accesskit_node()];
    while let Some(node) = unread.pop() {
        if node.role() == Role::Label {
            let text = node.data().value().unwrap_or_default();
            let is_in_number = |c: &char| c.is_numeric() || matches!(c, '.' | ',' | '-');
            text.chars()
                .filter(|c| !is_in_number(c))
                .for_each(|c| c.hash(&mut hasher));
        } else {
            unread.extend(node.children());
        }
    }
    hasher.finish()
}

fn numbered(mut control: Control, number: usize) -> Control {
    let (Control::Event { nth, .. } | Control::Node { nth, .. }) = &mut control;
    *nth = number;
    control
}

pub(super) fn shape(role: Role, widget: &WidgetRect) -> Shape {
    match role {
        Role::TextInput | Role::MultilineTextInput | Role::PasswordInput => Shape::Text,
        Role::Slider => Shape::Slider,
        Role::SpinButton => Shape::Number,
        Role::ColorWell => Shape::Compound,
        _ if !widget.sense.interactive() => Shape::Compound,
        _ if widget.sense.senses_drag() => Shape::Handle,
        _ => Shape::Button,
    }
}

/// Leaves out egui's own furniture: backdrops, frames, scroll bars and selectable text.
fn may_fire_events(role: Role, widget: &WidgetRect) -> bool {
    match role {
        Role::Label => !widget.sense.senses_drag(),
        Role::GenericContainer
        | Role::Window
        | Role::Dialog
        | Role::Menu
        | Role::Pane
        | Role::ScrollBar
        | Role::ScrollView
        | Role::Splitter
        | Role::TitleBar => false,
        _ => widget.sense.interactive() && widget.id != widget.layer_id.id.with("move"),
    }
}
