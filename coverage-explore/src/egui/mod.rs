//! All that knows egui and kittest: takes snapshots, gives frames of input, and prints them.

mod print;
mod snapshot;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use egui::accesskit::{self, ActionRequest, Role, TreeId};
use egui::{Key, PointerButton, ViewportCommand, ViewportId, pos2, vec2};
use egui_kittest::kittest::{AccessKitNode, NodeT};
use egui_kittest::{Harness, Node};

pub(crate) use self::print::print_test;
use crate::input::{Button, Event, Frame, FrameOutput, Gui, Modifiers, Point, Snapshot};

/// The user's harness.
pub(crate) struct Kittest<State, Error> {
    pub(crate) harness: Harness<'static, State>,
    pub(crate) invariant: fn(&State) -> Result<(), Error>,
}

impl<State, Error: Display> Gui for Kittest<State, Error> {
    fn run(&mut self, frame: &Frame) -> FrameOutput {
        let harness = &mut self.harness;
        if frame[..] == [Event::Wait] {
            harness.input_mut().time = Some(harness.ctx.input(|input| input.time) + 1.0);
            harness.step();
            harness.input_mut().time = None;
        } else {
            (harness.input_mut().events).extend(frame.iter().filter_map(to_egui));
            harness.step();
        }
        let output = harness.output();
        let root = output.viewport_output.get(&ViewportId::ROOT);
        FrameOutput {
            repaints: root.is_some_and(|root| root.repaint_delay.is_zero())
                || output.platform_output.num_completed_passes > 1,
            closes: root.is_some_and(|root| root.commands.contains(&ViewportCommand::Close)),
        }
    }

    fn code(&self, frames: &[Frame]) -> Vec<String> {
        print::frames(frames, self.harness.root())
    }

    fn settling_code(&self, frames: Option<usize>) -> String {
        print::settling(frames)
    }

    fn snapshot(&self) -> Snapshot {
        snapshot::take(&self.harness.ctx, self.harness.root())
    }

    fn centre_of(&self, widget: u64) -> Option<Point> {
        let root = self.harness.root();
        let node = node_of(root, widget).filter(|node| node.has_bounds())?;
        let centre = root.new_related(node).rect().center();
        Some(Point(centre.x, centre.y))
    }

    fn has_key(&self, name: &str) -> bool {
        key(name).is_some()
    }

    fn texts(&self, each: &mut dyn FnMut(&str)) {
        let mut unread = vec![self.harness.root().accesskit_node()];
        while let Some(node) = unread.pop() {
            if node.role() == Role::Label {
                each(node.data().value().unwrap_or_default());
            } else {
                unread.extend(node.children());
            }
        }
    }

    fn repaint_cause(&self) -> Option<String> {
        let causes = self.harness.ctx.repaint_causes();
        (causes.first()).map(|cause| format!("{}:{}", cause.file, cause.line))
    }

    fn check_invariant(&self) -> Result<(), String> {
        (self.invariant)(self.harness.state()).map_err(|error| error.to_string())
    }
}

/// `None` for what is no event to egui.
fn to_egui(event: &Event) -> Option<egui::Event> {
    Some(match *event {
        Event::Move(Point(x, y)) | Event::MoveOnto(Point(x, y), _) => {
            egui::Event::PointerMoved(pos2(x, y))
        }
        Event::Button(Point(x, y), button, pressed) => egui::Event::PointerButton {
            pos: pos2(x, y),
            button: match button {
                Button::Primary => PointerButton::Primary,
                Button::Secondary => PointerButton::Secondary,
                Button::Middle => PointerButton::Middle,
            },
            pressed,
            modifiers: egui::Modifiers::NONE,
        },
        Event::PointerGone => egui::Event::PointerGone,
        Event::Key(ref name, held, pressed) => egui::Event::Key {
            key: key(name)?,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: modifiers(held),
        },
        Event::Modifiers(held) => egui::Event::ModifiersChanged(modifiers(held)),
        Event::Text(ref text) => egui::Event::Text(text.clone()),
        Event::Copy => egui::Event::Copy,
        Event::Cut => egui::Event::Cut,
        Event::Paste(ref text) => egui::Event::Paste(text.clone()),
        Event::Wheel(x, y) => egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: vec2(x, y),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: egui::Modifiers::NONE,
        },
        Event::Zoom(factor) => egui::Event::Zoom(factor),
        Event::ScrollTo(widget) => egui::Event::AccessKitActionRequest(ActionRequest {
            action: accesskit::Action::ScrollIntoView,
            target_node: widget.into(),
            target_tree: TreeId::ROOT,
            data: None,
        }),
        Event::Wait => return None,
    })
}

fn key(name: &str) -> Option<Key> {
    let is_named = |key: &Key| format!("{key:?}").eq_ignore_ascii_case(name);
    Key::from_name(name).or_else(|| Key::ALL.iter().copied().find(is_named))
}

fn modifiers(held: Modifiers) -> egui::Modifiers {
    let Modifiers::Keys(held) = held else {
        return egui::Modifiers::COMMAND;
    };
    // Outside macOS, the Ctrl key is both `ctrl` and `command`.
    egui::Modifiers {
        alt: held.alt,
        ctrl: held.ctrl,
        shift: held.shift,
        mac_cmd: held.mac_cmd,
        command: held.ctrl,
    }
}

fn node_of(root: Node<'_>, widget: u64) -> Option<AccessKitNode<'_>> {
    let tree = root.accesskit_node().tree_state;
    tree.node_by_tree_local_id(widget.into(), TreeId::ROOT)
}

/// The label by which kittest finds a node.
fn label_of(node: &AccessKitNode<'_>) -> Option<String> {
    if node.role() == Role::Label {
        node.value()
    } else {
        node.label()
    }
}
