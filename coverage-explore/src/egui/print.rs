//! Writes frames of input as a kittest test, which gives the same input frame for frame.

use std::io::Write as _;
use std::process::{Command, Stdio};

use egui_kittest::Node;
use egui_kittest::kittest::{NodeT, Queryable};
use eventcov_model::exploration::{Failure, FailureKind};

use super::{key, label_of, node_of};
use crate::input::{Button, Event, Frame, Modifiers, Point};

/// `items` are those given to `main!`, and `steps` the lines that lead to the failure.
pub(crate) fn print_test(items: &[&str], failure: &Failure, steps: &[String]) -> String {
    let mut body = vec!["use eventcov_explore::prelude::*;"];
    body.extend(items.iter().flat_map(|item| item.lines()));
    body.extend([
        "",
        "let folder = TempDir::new().unwrap();",
        "let mut harness = start(folder.path());",
    ]);
    body.extend(steps.iter().map(String::as_str));
    // The steps of any other failure break off before the frames that fail.
    body.push(match failure.kind {
        FailureKind::Invariant => "invariant(harness.state()).unwrap();",
        _ => "harness.run();",
    });
    let name = &failure.id;
    let mut code = format!("#[test]\n#[allow(dead_code, unused_imports)]\nfn {name}() {{\n");
    for line in body {
        code.extend([if line.is_empty() { "" } else { "    " }, line, "\n"]);
    }
    code += "}\n";
    formatted(&code).unwrap_or(code)
}

/// The macro knows its items only as tokens, without their layout.
fn formatted(code: &str) -> Option<String> {
    let mut rustfmt = Command::new("rustfmt")
        .arg("--edition=2024")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    // It reads all of its input before it writes.
    let written = rustfmt.stdin.take()?.write_all(code.as_bytes());
    let output = rustfmt.wait_with_output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .filter(|_| written.is_ok() && output.status.success())
}

pub(super) fn settling(frames: Option<usize>) -> String {
    match frames {
        Some(frames) => format!("harness.run_steps({frames});"),
        None => "harness.run();".to_owned(),
    }
}

/// kittest's calls queue each event for a frame of its own. Events that share one are raw input.
pub(super) fn frames(frames: &[Frame], root: Node<'_>) -> Vec<String> {
    let parts = frames.chunk_by(|a, b| a.len() == 1 && b.len() == 1);
    let part = |part: &[Frame]| match part {
        [shared] if shared.len() > 1 => {
            let push = |event| format!("harness.input_mut().events.push({});", expression(event));
            shared.iter().map(push).collect()
        }
        _ => calls(&part.concat(), root),
    };
    Vec::from_iter(parts.map(part)).join(&"harness.step();".to_owned())
}

/// The shortest calls that queue the events.
fn calls(mut events: &[Event], root: Node<'_>) -> Vec<String> {
    use Button::Primary;
    let mut lines = Vec::new();
    while let [first, ..] = events {
        let (call, taken) = match *events {
            [
                Event::MoveOnto(_, widget),
                Event::Button(_, button, _),
                _,
                ..,
            ] => {
                let click = match button {
                    Primary => "click()".to_owned(),
                    _ => format!("click_button(PointerButton::{button:?})"),
                };
                (format!("{}.{click}", query(root, widget)), 3)
            }
            [Event::Move(at), ..] => (format!("hover_at({})", point(at)), 1),
            [Event::Button(at, Primary, true), Event::Move(_), ..] => {
                (format!("drag_at({})", point(at)), 1)
            }
            [Event::Button(at, Primary, false), Event::PointerGone, ..] => {
                (format!("drop_at({})", point(at)), 2)
            }
            [Event::Key(ref name, _, true), _, ..] => (format!("key_press({})", variant(name)), 2),
            [Event::Modifiers(held), Event::Key(ref name, ..), _, _, ..] => {
                let (held, key) = (modifiers(held), variant(name));
                (format!("key_press_modifiers({held}, {key})"), 4)
            }
            [Event::ScrollTo(widget), ..] => (format!("{}.scroll_to_me()", query(root, widget)), 1),
            [Event::Wait, ..] => {
                let later = "Some(harness.ctx.input(|input| input.time) + 1.0)";
                lines.push(format!("harness.input_mut().time = {later};"));
                lines.push("harness.step();".to_owned());
                ("input_mut().time = None".to_owned(), 1)
            }
            _ => (format!("event({})", expression(first)), 1),
        };
        lines.push(format!("harness.{call};"));
        events = &events[taken..];
    }
    lines
}

fn expression(event: &Event) -> String {
    match *event {
        Event::Move(at) | Event::MoveOnto(at, _) => format!("Event::PointerMoved({})", point(at)),
        Event::Button(at, button, pressed) => format!(
            "Event::PointerButton {{ pos: {}, button: PointerButton::{button:?}, \
             pressed: {pressed}, modifiers: Modifiers::NONE }}",
            point(at)
        ),
        Event::Key(ref name, held, pressed) => format!(
            "Event::Key {{ key: {}, physical_key: None, pressed: {pressed}, \
             repeat: false, modifiers: {} }}",
            variant(name),
            modifiers(held)
        ),
        Event::Modifiers(held) => format!("Event::ModifiersChanged({})", modifiers(held)),
        Event::Text(ref text) => format!("Event::Text({text:?}.to_owned())"),
        Event::Paste(ref text) => format!("Event::Paste({text:?}.to_owned())"),
        Event::Wheel(x, y) => format!(
            "Event::MouseWheel {{ unit: egui::MouseWheelUnit::Point, \
             delta: egui::vec2({x:?}, {y:?}), phase: egui::TouchPhase::Move, \
             source: egui::MouseWheelSource::Unknown, modifiers: Modifiers::NONE }}"
        ),
        Event::PointerGone | Event::Copy | Event::Cut | Event::Zoom(_) => {
            format!("Event::{event:?}")
        }
        Event::ScrollTo(_) | Event::Wait => unreachable!("{event:?} has a frame of its own"),
    }
}

fn point(Point(x, y): Point) -> String {
    format!("pos2({x:?}, {y:?})")
}

fn variant(name: &str) -> String {
    let key = key(name).expect("only keys that exist are pressed");
    format!("Key::{key:?}")
}

fn modifiers(held: Modifiers) -> String {
    let names = match held {
        Modifiers::Keys(keys) if keys.constants().next().is_some() => keys.constants().collect(),
        Modifiers::Keys(_) => vec!["NONE"],
        Modifiers::Command => vec!["COMMAND"],
    };
    format!("Modifiers::{}", names.join(" | Modifiers::"))
}

/// The shortest call that finds the widget's node.
fn query(root: Node<'_>, widget: u64) -> String {
    let Some(node) = node_of(root, widget) else {
        return "root()".to_owned();
    };
    let (role, label) = (node.role(), label_of(&node));
    let (alike, by): (Vec<_>, _) = match label.as_deref().filter(|label| !label.is_empty()) {
        Some(label) => (
            root.query_all_by_role_and_label(role, label).collect(),
            format!("by_role_and_label(Role::{role:?}, {label:?})"),
        ),
        None => (
            root.query_all_by_role(role).collect(),
            format!("by_role(Role::{role:?})"),
        ),
    };
    match (alike.iter()).position(|other| other.accesskit_node().id() == node.id()) {
        Some(0) if alike.len() > 1 => format!("get_all_{by}.next().unwrap()"),
        Some(nth @ 1..) => format!("get_all_{by}.nth({nth}).unwrap()"),
        _ => format!("get_{by}"),
    }
}
