//! Each gesture as frames of input. The application is given these, and a test is printed from them.

use serde::{Deserialize, Serialize};

use super::Point;

/// The input that arrives together.
pub(crate) type Frame = Vec<Event>;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Move(Point),
    /// A button goes down, or up.
    Button(Point, Button, bool, Modifiers),
    PointerGone,
    /// The key of this name goes down, or up.
    Key(String, Modifiers, bool),
    Modifiers(Modifiers),
    Text(String),
    Copy,
    Cut,
    Paste(String),
    /// Moves the content by so many points, right and down.
    Wheel(f32, f32, Modifiers),
    Zoom(f32),
    Resize(f32, f32),
    /// The names of sample files.
    DropFiles(Vec<String>),
    /// This and the next two stand alone in their frames.
    ScrollTo(u64),
    Focus(u64),
    /// A second has passed.
    Wait,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Button {
    #[default]
    Primary,
    Secondary,
    Middle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifiers {
    /// Those that a chord names.
    Keys(eventcov_protocol::Modifiers),
    /// Whichever key the system has for shortcuts.
    Command,
}

impl Modifiers {
    pub(crate) fn none() -> Self {
        Self::Keys(eventcov_protocol::Modifiers::default())
    }
}

/// Builds frames at one of two paces. kittest gives each event a frame of its own. Fast input takes
/// the fewest frames, as a tap on a touchpad does, since frames are what exploring costs.
pub(super) struct Frames {
    list: Vec<Frame>,
    is_fast: bool,
    held: Modifiers,
}

impl Frames {
    pub(super) fn new(is_fast: bool) -> Self {
        let (list, held) = (Vec::new(), Modifiers::none());
        Self {
            list,
            is_fast,
            held,
        }
    }

    /// Keeps modifiers down from here to the end.
    pub(super) fn holding(self, held: Modifiers) -> Self {
        match held == self.held {
            true => self,
            false => Self { held, ..self }.event(Event::Modifiers(held)),
        }
    }

    pub(super) fn finish(mut self) -> Vec<Frame> {
        self.is_fast = false;
        self.holding(Modifiers::none()).list
    }

    pub(super) fn event(self, event: Event) -> Self {
        self.add([vec![event]])
    }

    /// Adds a frame of its own, at any pace.
    pub(super) fn then(mut self, frame: Frame) -> Self {
        self.list.push(frame);
        self
    }

    pub(super) fn button(&self, at: Point, button: Button, is_down: bool) -> Event {
        Event::Button(at, button, is_down, self.held)
    }

    /// Moves the content under the pointer as scrolling right and down does.
    pub(super) fn wheel(&self, right: i16, down: i16) -> Event {
        Event::Wheel(0.0 - f32::from(right), 0.0 - f32::from(down), self.held)
    }

    pub(super) fn click(self, at: Point, button: Button) -> Self {
        let [down, up] = [true, false].map(|is_down| self.button(at, button, is_down));
        self.add([vec![Event::Move(at), down, up]])
    }

    /// Adds to a click. At any pace it takes one frame, or it would come too late.
    pub(super) fn click_again(self, at: Point) -> Self {
        let click = [true, false].map(|is_down| self.button(at, Button::Primary, is_down));
        self.then(click.into())
    }

    pub(super) fn drag(self, from: Point, to: Point) -> Self {
        let halfway = (!self.is_fast).then(|| from.midpoint(to));
        let down = self.button(from, Button::Primary, true);
        let up = self.button(to, Button::Primary, false);
        // The way to the widget would count as dragged if it shared a frame with the press.
        self.add([
            vec![Event::Move(from)],
            vec![down],
            halfway.into_iter().chain([to]).map(Event::Move).collect(),
            vec![up, Event::PointerGone],
        ])
    }

    pub(super) fn press(self, modifiers: Modifiers, key: &str) -> Self {
        let [down, up] = [true, false].map(|is_down| Event::Key(key.into(), modifiers, is_down));
        let held = self.held;
        if modifiers == held && !self.is_fast {
            return self.add([vec![down, up]]);
        }
        // Applications may read the modifiers that are held at the end of the frame.
        self.add([
            vec![Event::Modifiers(modifiers), down],
            vec![up, Event::Modifiers(held)],
        ])
    }

    /// Turns the wheel or zooms, once the pointer has arrived.
    pub(super) fn turn(self, at: Point, event: Event) -> Self {
        self.add([vec![Event::Move(at)], vec![event]])
    }

    /// Takes a gesture as the frames of fast input, where its first joins the last one so far.
    fn add<const N: usize>(mut self, mut frames: [Frame; N]) -> Self {
        if self.is_fast {
            frames[0].splice(..0, self.list.pop().unwrap_or_default());
            self.list.extend(frames);
        } else {
            let events = frames.into_iter().flatten();
            self.list.extend(events.map(|event| vec![event]));
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_input_shares_frames_but_a_second_click_has_its_own() {
        let sizes = |frames: Frames| Vec::from_iter(frames.list.iter().map(Vec::len));
        let retype = |is_fast| {
            let selected = Frames::new(is_fast).press(Modifiers::Command, "A");
            sizes(selected.event(Event::Text("new".into())))
        };
        assert_eq!([retype(false), retype(true)], [&[1; 5][..], &[2, 3]]);

        let at = Point(1.0, 2.0);
        let twice = |is_fast| {
            let once = Frames::new(is_fast).click(at, Button::Primary);
            sizes(once.click_again(at))
        };
        assert_eq!([twice(false), twice(true)], [&[1, 1, 1, 2][..], &[3, 2]]);
    }
}
