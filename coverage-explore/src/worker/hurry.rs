//! Motions in the fewest frames. kittest gives each input event a frame of its own, but a tap on a
//! touchpad arrives whole, and frames are what exploring costs.

use egui::{Event, Modifiers, PointerButton};

use super::application::Application;
use super::motion::{Motion, keyboard, point, pointer};
use crate::keys::{self, Chord};

/// The input of some frames. The last is left for whatever runs the next frame.
pub(super) struct Burst(Vec<Vec<Event>>);

impl Burst {
    /// `None` for a motion that cannot be hurried.
    pub(super) fn of(motion: &Motion<'_>) -> Option<Self> {
        Some(Self(match *motion {
            Motion::ClickAt(at, button) => vec![vec![
                Event::PointerMoved(at),
                pointer(at, button, true),
                pointer(at, button, false),
            ]],
            // The way to the widget would count as dragged if it shared a frame with the press.
            Motion::Drag(from, to) => vec![
                vec![Event::PointerMoved(from)],
                vec![pointer(from, PointerButton::Primary, true)],
                vec![Event::PointerMoved(to)],
                vec![
                    pointer(to, PointerButton::Primary, false),
                    Event::PointerGone,
                ],
            ],
            Motion::Type(text) => vec![vec![Event::Text(text.to_owned())]],
            // Applications may read the modifiers that are held at the end of the frame.
            Motion::Press(Chord { modifiers, key }) => vec![
                vec![
                    Event::ModifiersChanged(modifiers),
                    keyboard(key, modifiers, true),
                ],
                vec![
                    keyboard(key, modifiers, false),
                    Event::ModifiersChanged(Modifiers::NONE),
                ],
            ],
            _ => return None,
        }))
    }

    pub(super) fn make(self, application: &mut dyn Application) {
        for (index, events) in self.0.into_iter().enumerate() {
            if index > 0 {
                application.step();
            }
            application.input().events.extend(events);
        }
    }

    /// The code that gives the same input.
    pub(super) fn code(&self) -> Vec<String> {
        let frame = |events: &Vec<Event>| {
            let push = |event| format!("harness.input_mut().events.push({});", code(event));
            events.iter().map(push).collect::<Vec<_>>()
        };
        let frames: Vec<_> = self.0.iter().map(frame).collect();
        frames.join(&"harness.step();".to_owned())
    }
}

fn code(event: &Event) -> String {
    match event {
        Event::PointerMoved(at) => format!("Event::PointerMoved({})", point(*at)),
        Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        } => format!(
            "Event::PointerButton {{ pos: {}, button: PointerButton::{button:?}, \
             pressed: {pressed}, modifiers: {} }}",
            point(*pos),
            keys::code(*modifiers)
        ),
        Event::Key {
            key,
            pressed,
            modifiers,
            ..
        } => format!(
            "Event::Key {{ key: Key::{key:?}, physical_key: None, pressed: {pressed}, \
             repeat: false, modifiers: {} }}",
            keys::code(*modifiers)
        ),
        Event::ModifiersChanged(held) => format!("Event::ModifiersChanged({})", keys::code(*held)),
        Event::Text(text) => format!("Event::Text({text:?}.to_owned())"),
        other => format!("Event::{other:?}"),
    }
}
