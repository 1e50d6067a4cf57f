//! Each gesture as frames of input. The application is given these, and a test is printed from them.

use super::Point;

/// The input that arrives together.
pub(crate) type Frame = Vec<Event>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Move(Point),
    /// A move to the centre of this widget, which a test can name instead of the point.
    MoveOnto(Point, u64),
    /// A button goes down, or up.
    Button(Point, Button, bool),
    PointerGone,
    /// The key of this name goes down, or up.
    Key(String, Modifiers, bool),
    Modifiers(Modifiers),
    Text(String),
    Copy,
    Cut,
    Paste(String),
    /// Moves the content by so many points, right and down.
    Wheel(f32, f32),
    Zoom(f32),
    ScrollTo(u64),
    /// A second has passed. It stands alone in its frame.
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Primary,
    Secondary,
    Middle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifiers {
    /// Those that a chord names.
    Keys(eventcov_protocol::Modifiers),
    /// Whichever key the system has for shortcuts.
    Command,
}

impl Modifiers {
    pub(super) fn none() -> Self {
        Self::Keys(eventcov_protocol::Modifiers::default())
    }
}

/// Builds frames at one of two paces. kittest gives each event a frame of its own. Fast input takes
/// the fewest frames, as a tap on a touchpad does, since frames are what exploring costs.
pub(super) struct Frames {
    pub(super) list: Vec<Frame>,
    is_fast: bool,
}

impl Frames {
    pub(super) fn new(is_fast: bool) -> Self {
        let list = Vec::new();
        Self { list, is_fast }
    }

    pub(super) fn event(self, event: Event) -> Self {
        self.add([vec![event]])
    }

    /// `widget` is one whose centre is clicked.
    pub(super) fn click(self, at: Point, button: Button, widget: Option<u64>) -> Self {
        let arrival = widget.map_or(Event::Move(at), |widget| Event::MoveOnto(at, widget));
        let [down, up] = [true, false].map(|is_down| Event::Button(at, button, is_down));
        self.add([vec![arrival, down, up]])
    }

    /// Adds to a click. At any pace it takes one frame, or it would come too late.
    pub(super) fn click_again(mut self, at: Point) -> Self {
        let click = [true, false].map(|is_down| Event::Button(at, Button::Primary, is_down));
        self.list.push(click.into());
        self
    }

    pub(super) fn drag(self, from: Point, to: Point) -> Self {
        let halfway = (!self.is_fast).then(|| from.midpoint(to));
        // The way to the widget would count as dragged if it shared a frame with the press.
        self.add([
            vec![Event::Move(from)],
            vec![Event::Button(from, Button::Primary, true)],
            halfway.into_iter().chain([to]).map(Event::Move).collect(),
            vec![
                Event::Button(to, Button::Primary, false),
                Event::PointerGone,
            ],
        ])
    }

    pub(super) fn press(self, modifiers: Modifiers, key: &str) -> Self {
        let [down, up] = [true, false].map(|is_down| Event::Key(key.into(), modifiers, is_down));
        if modifiers == Modifiers::none() && !self.is_fast {
            return self.add([vec![down, up]]);
        }
        // Applications may read the modifiers that are held at the end of the frame.
        self.add([
            vec![Event::Modifiers(modifiers), down],
            vec![up, Event::Modifiers(Modifiers::none())],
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
            let once = Frames::new(is_fast).click(at, Button::Primary, None);
            sizes(once.click_again(at))
        };
        assert_eq!([twice(false), twice(true)], [&[1, 1, 1, 2][..], &[3, 2]]);
    }
}
