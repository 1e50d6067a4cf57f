//! The movements of a hand. Each is both input and the kittest code that gives the same input, frame
//! for frame, so that a printed test fails as the exploration did.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, WidgetRect};
use egui_kittest::Node;
use egui_kittest::kittest::{NodeT, Queryable};

use super::application::Application;
use super::screen::{label_of, node_of};
use crate::keys::Chord;

pub(super) enum Motion<'a> {
    Hover(Pos2),
    /// Clicks the centre of a widget that AccessKit knows.
    ClickCentre(WidgetRect, PointerButton),
    ClickAt(Pos2, PointerButton),
    /// Clicks again within one frame, for a double or triple click.
    ClickAgain(Pos2),
    Drag(Pos2, Pos2),
    Type(&'a str),
    Press(Chord),
    Copy,
    Cut,
    Paste(&'a str),
    Wheel(Vec2),
    Zoom(f32),
    ScrollTo(WidgetRect),
    /// Lets a second pass, so that the next click is not the second half of a double click.
    Pause,
}

impl Motion<'_> {
    pub(super) fn make(&self, application: &mut dyn Application) {
        let queue = |events: &[Event]| {
            events
                .iter()
                .for_each(|event| application.queue(event.clone()))
        };
        match *self {
            Self::Hover(at) => queue(&[Event::PointerMoved(at)]),
            Self::ClickCentre(widget, button) => {
                find(application, &widget).inspect(|node| node.click_button(button));
            }
            Self::ScrollTo(widget) => {
                find(application, &widget).inspect(Node::scroll_to_me);
            }
            Self::ClickAt(at, button) => {
                queue(&[
                    Event::PointerMoved(at),
                    pointer(at, button, true),
                    pointer(at, button, false),
                ]);
            }
            Self::ClickAgain(at) => {
                application.step();
                let click = [true, false].map(|down| pointer(at, PointerButton::Primary, down));
                application.input().events.extend(click);
            }
            Self::Drag(from, to) => queue(&[
                Event::PointerMoved(from),
                pointer(from, PointerButton::Primary, true),
                Event::PointerMoved(from.lerp(to, 0.5)),
                Event::PointerMoved(to),
                pointer(to, PointerButton::Primary, false),
                Event::PointerGone,
            ]),
            Self::Type(text) => queue(&[Event::Text(text.to_owned())]),
            Self::Copy => queue(&[Event::Copy]),
            Self::Cut => queue(&[Event::Cut]),
            Self::Paste(text) => queue(&[Event::Paste(text.to_owned())]),
            Self::Wheel(delta) => queue(&[Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta,
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: Modifiers::NONE,
            }]),
            Self::Zoom(factor) => queue(&[Event::Zoom(factor)]),
            Self::Press(Chord {
                modifiers: Modifiers::NONE,
                key,
            }) => {
                queue(&[true, false].map(|down| keyboard(key, Modifiers::NONE, down)));
            }
            Self::Press(Chord { modifiers, key }) => queue(&[
                Event::ModifiersChanged(modifiers),
                keyboard(key, modifiers, true),
                keyboard(key, modifiers, false),
                Event::ModifiersChanged(Modifiers::NONE),
            ]),
            Self::Pause => {
                let now = application.context().input(|input| input.time);
                application.input().time = Some(now + 1.0);
                application.step();
                application.input().time = None;
            }
        }
    }

    pub(super) fn code(&self, application: &dyn Application) -> Vec<String> {
        let click = |at, button: PointerButton, send: &str| {
            vec![
                format!(
                    "let (pos, button) = ({}, PointerButton::{button:?});",
                    point(at)
                ),
                "for pressed in [true, false] {".to_owned(),
                "    let modifiers = Modifiers::NONE;".to_owned(),
                format!(
                    "    harness.{send}(Event::PointerButton {{ pos, button, pressed, modifiers }});"
                ),
                "}".to_owned(),
            ]
        };
        let call = |call: String| vec![format!("harness.{call};")];
        let hover = |at| call(format!("hover_at({})", point(at)));
        match *self {
            Self::Hover(at) => hover(at),
            Self::ClickCentre(widget, PointerButton::Primary) => {
                call(format!("{}.click()", query(application, &widget)))
            }
            Self::ClickCentre(widget, button) => call(format!(
                "{}.click_button(PointerButton::{button:?})",
                query(application, &widget)
            )),
            Self::ScrollTo(widget) => {
                call(format!("{}.scroll_to_me()", query(application, &widget)))
            }
            Self::ClickAt(at, button) => [hover(at), click(at, button, "event")].concat(),
            Self::ClickAgain(at) => {
                let again = click(at, PointerButton::Primary, "input_mut().events.push");
                [call("step()".to_owned()), again].concat()
            }
            Self::Drag(from, to) => [
                hover(from),
                call(format!("drag_at({})", point(from))),
                hover(from.lerp(to, 0.5)),
                hover(to),
                call(format!("drop_at({})", point(to))),
            ]
            .concat(),
            Self::Type(text) => call(format!("event(Event::Text({text:?}.to_owned()))")),
            Self::Copy => call("event(Event::Copy)".to_owned()),
            Self::Cut => call("event(Event::Cut)".to_owned()),
            Self::Paste(text) => call(format!("event(Event::Paste({text:?}.to_owned()))")),
            Self::Wheel(Vec2 { x, y }) => call(format!(
                "event(Event::MouseWheel {{ unit: egui::MouseWheelUnit::Point, \
                 delta: egui::vec2({x:?}, {y:?}), phase: egui::TouchPhase::Move, \
                 source: egui::MouseWheelSource::Unknown, modifiers: Modifiers::NONE }})"
            )),
            Self::Zoom(factor) => call(format!("event(Event::Zoom({factor:?}))")),
            Self::Press(chord) => call(chord.to_string()),
            Self::Pause => {
                let later = "input_mut().time = Some(harness.ctx.input(|input| input.time) + 1.0)";
                [later, "step()", "input_mut().time = None"]
                    .into_iter()
                    .flat_map(|line| call(line.to_owned()))
                    .collect()
            }
        }
    }
}

/// The expression for a point.
pub(super) fn point(at: Pos2) -> String {
    format!("pos2({:?}, {:?})", at.x, at.y)
}

pub(super) fn pointer(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

pub(super) fn keyboard(key: Key, modifiers: Modifiers, pressed: bool) -> Event {
    Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    }
}

pub(super) fn find<'a>(application: &'a dyn Application, widget: &WidgetRect) -> Option<Node<'a>> {
    Some(
        application
            .root()
            .new_related(node_of(application, widget)?),
    )
}

/// The shortest call that finds the widget's node.
fn query(application: &dyn Application, widget: &WidgetRect) -> String {
    let Some(node) = node_of(application, widget) else {
        return "root()".to_owned();
    };
    let (root, role) = (application.root(), node.role());
    let label = label_of(&node).filter(|label| !label.is_empty());
    let (alike, by): (Vec<_>, _) = match &label {
        Some(label) => (
            root.query_all_by_role_and_label(role, label).collect(),
            format!("by_role_and_label(Role::{role:?}, {label:?})"),
        ),
        None => (
            root.query_all_by_role(role).collect(),
            format!("by_role(Role::{role:?})"),
        ),
    };
    match alike
        .iter()
        .position(|other| other.accesskit_node().id() == node.id())
    {
        Some(nth) if alike.len() > 1 => format!("get_all_{by}.{}.unwrap()", ordinal(nth)),
        _ => format!("get_{by}"),
    }
}

fn ordinal(nth: usize) -> String {
    if nth == 0 {
        "next()".to_owned()
    } else {
        format!("nth({nth})")
    }
}
