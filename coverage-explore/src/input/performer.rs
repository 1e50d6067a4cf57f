//! Performs an action as a user would: finds the control, uncovers it, and makes the gesture.

use std::cell::OnceCell;
use std::thread;
use std::time::Duration;

use eventcov_protocol::Chord;
use serde::{Deserialize, Serialize};

use super::frames::Frames;
use super::{
    Action, Button, Event, Frame, Gui, Input, Modifiers, Point, Screen, Shape, Snapshot, Widget,
};

/// The frames that kittest's `run` allows by default.
const USUAL_FRAMES: usize = 4;
const MOST_FRAMES: usize = 100;
/// Slow frames give another thread the time to finish what a spinner waits for.
const SLOW_FRAME: Duration = Duration::from_millis(10);
const FAST_FRAMES: usize = 30;

/// Why an action was not completed.
pub(crate) enum Stop {
    Refused(Refusal),
    /// The application still asked for another frame after so many.
    Unsettled(usize),
}

/// Why a user could not make a gesture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    Absent,
    Disabled,
    Covered,
}

/// What is told before an action ends, since the application may not survive it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Progress {
    /// Frames are still being drawn, so this is no hang.
    Drawing,
    /// A line of a test that does the same.
    Code(String),
}

pub(crate) struct Performer {
    pub(crate) gui: Box<dyn Gui>,
    /// The application asked to close its window during the last action.
    pub(crate) closed: bool,
    report: fn(Progress),
    prints: bool,
    /// The application repaints without end by design.
    animated: bool,
    is_fast: bool,
    /// Of the last frame.
    snapshot: OnceCell<Snapshot>,
}

impl Performer {
    pub(crate) fn new(
        gui: Box<dyn Gui>,
        report: fn(Progress),
        prints: bool,
        animated: bool,
    ) -> Self {
        Self {
            gui,
            closed: false,
            report,
            prints,
            animated,
            is_fast: false,
            snapshot: OnceCell::new(),
        }
    }

    pub(crate) fn snapshot(&self) -> &Snapshot {
        self.snapshot.get_or_init(|| self.gui.snapshot())
    }

    /// Runs frames until the application asks for no more.
    pub(crate) fn settle(&mut self) -> Result<(), Stop> {
        self.play(self.frames())
    }

    /// `screen` must be that of the last frame.
    pub(crate) fn perform(&mut self, action: &Action, screen: &Screen) -> Result<(), Stop> {
        (self.is_fast, self.closed) = (action.is_fast, false);
        let Some(control) = &action.control else {
            return self.use_anywhere(&action.input, self.snapshot().screen.centre());
        };
        let widget = screen.find(control).and_then(|id| self.snapshot().find(id));
        match widget {
            Some(widget) if widget.is_enabled() => self.use_widget(widget.id(), &action.input),
            Some(_) => Err(Stop::Refused(Refusal::Disabled)),
            None => Err(Stop::Refused(Refusal::Absent)),
        }
    }

    /// Gives input that needs no control. The wheel turns at `at`.
    fn use_anywhere(&mut self, input: &Input, at: Point) -> Result<(), Stop> {
        let frames = self.frames();
        self.play(match *input {
            Input::Type(ref text) => frames.event(Event::Text(text.clone())),
            Input::Press(ref keys) if self.gui.has_key(Chord::parse(keys).key) => {
                let Chord { modifiers, key } = Chord::parse(keys);
                frames.press(Modifiers::Keys(modifiers), key)
            }
            Input::Copy => frames.event(Event::Copy),
            Input::Cut => frames.event(Event::Cut),
            Input::Paste(ref text) => frames.event(Event::Paste(text.clone())),
            Input::Wheel(right, down) => {
                frames.turn(at, Event::Wheel(-f32::from(right), -f32::from(down)))
            }
            Input::Zoom(percent) => frames.turn(at, Event::Zoom(f32::from(percent) / 100.0)),
            _ => return Err(Stop::Refused(Refusal::Absent)),
        })
    }

    fn use_widget(&mut self, id: u64, input: &Input) -> Result<(), Stop> {
        let (mut widget, mut at) = self.uncover(id)?;
        // Typing on in the same field would be the same gesture as before.
        let needs_new_focus = matches!(input, Input::Focus | Input::Type(_) | Input::Submit(_));
        if needs_new_focus && self.snapshot().focused == Some(id) {
            self.click_beside(&widget)?;
            (widget, at) = self.uncover(id)?;
        }
        let frames = match *input {
            Input::Hover => self.frames().event(Event::Move(at)),
            Input::Click | Input::Focus => self.click(id, at, Button::Primary),
            Input::SecondaryClick => self.click(id, at, Button::Secondary),
            Input::MiddleClick => self.click(id, at, Button::Middle),
            Input::DoubleClick => self.click(id, at, Button::Primary).click_again(at),
            Input::TripleClick => {
                (self.click(id, at, Button::Primary).click_again(at)).click_again(at)
            }
            Input::Type(ref text) => return self.fill(&widget, at, Some(text), false),
            Input::Submit(ref text) => return self.fill(&widget, at, Some(text), true),
            Input::Confirm => return self.fill(&widget, at, None, true),
            Input::Slide(percent) => self.slide(&widget, at, percent),
            Input::Adjust(percent) => return self.adjust(&widget, at, percent),
            Input::Drag(right, down) => {
                let to = Point(at.0 + f32::from(right), at.1 + f32::from(down));
                self.frames().drag(at, self.snapshot().screen.clamp(to))
            }
            Input::Wheel(..) | Input::Zoom(_) => return self.use_anywhere(input, at),
            Input::Press(_) | Input::Copy | Input::Cut | Input::Paste(_) => {
                self.click_and_settle(id, at)?;
                return self.use_anywhere(input, at);
            }
        };
        self.play(frames)
    }

    /// Scrolls to the widget and clears what lies over it, until the pointer can hit it.
    fn uncover(&mut self, id: u64) -> Result<(Widget, Point), Stop> {
        let (mut widget, mut at) = self.locate(id)?;
        let is_out_of_view = !(self.snapshot().visible(&widget)).contains(widget.rect().centre());
        if at.is_none() && is_out_of_view && widget.role.is_some() {
            self.play(self.frames().event(Event::ScrollTo(id)))?;
            (widget, at) = self.locate(id)?;
        }
        if at.is_none() {
            self.click_beside(&widget)?;
            (widget, at) = self.locate(id)?;
        }
        Ok((widget, at.ok_or(Stop::Refused(Refusal::Covered))?))
    }

    fn locate(&self, id: u64) -> Result<(Widget, Option<Point>), Stop> {
        let snapshot = self.snapshot();
        let widget = snapshot.find(id).ok_or(Stop::Refused(Refusal::Covered))?;
        Ok((widget.clone(), snapshot.point_on(widget)))
    }

    fn click_beside(&mut self, widget: &Widget) -> Result<(), Stop> {
        let Some(blank) = self.snapshot().blank_beside(widget) else {
            return Ok(());
        };
        self.avoid_double_click();
        self.play(self.frames().click(blank, Button::Primary, None))
    }

    fn click_and_settle(&mut self, widget: u64, at: Point) -> Result<(), Stop> {
        let frames = self.click(widget, at, Button::Primary);
        self.play(frames)
    }

    fn click(&mut self, widget: u64, at: Point, button: Button) -> Frames {
        self.avoid_double_click();
        let centre = (!self.is_fast).then(|| self.gui.centre_of(widget));
        match centre.flatten().filter(|centre| centre.distance(at) < 0.5) {
            Some(centre) => self.frames().click(centre, button, Some(widget)),
            None => self.frames().click(at, button, None),
        }
    }

    fn avoid_double_click(&mut self) {
        let (now, frames) = (self.snapshot(), if self.is_fast { 1.0 } else { 3.0 });
        let gap = now.since_click + frames * now.seconds_per_frame;
        // A triple click may take twice as long.
        if f64::from(gap) <= 2.0 * now.double_click_delay {
            let wait = [vec![Event::Wait]];
            self.print(&wait);
            self.snapshot.take();
            self.gui.run(&wait[0]);
        }
    }

    fn slide(&self, widget: &Widget, from: Point, percent: u8) -> Frames {
        let ((width, height), share) = (widget.rect().size(), f32::from(percent) / 100.0);
        let to = if width < height {
            widget.rect().point_at(0.5, 1.0 - share)
        } else {
            widget.rect().point_at(share, 0.5)
        };
        self.frames().drag(from, to)
    }

    /// Uses a control inside the widget, or else in the popup that a click on it opens.
    fn adjust(&mut self, widget: &Widget, at: Point, percent: u8) -> Result<(), Stop> {
        let mut part = self.snapshot().part_of(widget).cloned();
        // The first click closes the popup if it was open.
        for _ in 0..2 {
            if part.is_none() {
                self.click_and_settle(widget.id(), at)?;
                part = self.snapshot().handle_in_popup_over(widget).cloned();
            }
        }
        let at = part.as_ref().and_then(|it| self.snapshot().point_on(it));
        let Some((part, at)) = part.zip(at) else {
            return Ok(());
        };
        match part.shape() {
            Shape::Text => self.fill(&part, at, Some(&percent.to_string()), false),
            Shape::Button | Shape::Compound => self.click_and_settle(part.id(), at),
            Shape::Slider | Shape::Number | Shape::Handle => {
                self.play(self.slide(&part, at, percent))
            }
        }
    }

    fn fill(
        &mut self,
        widget: &Widget,
        at: Point,
        text: Option<&str>,
        submit: bool,
    ) -> Result<(), Stop> {
        let is_multiline = widget.role() == "MultilineTextInput";
        self.click_and_settle(widget.id(), at)?;
        // Without the focus, the keys would go to the application's shortcuts.
        if self.snapshot().focused.is_none() {
            return Ok(());
        }
        let mut frames = self.frames();
        if text.is_some() && !is_multiline {
            frames = frames.press(Modifiers::Command, "A");
        }
        frames = match text {
            Some("") => frames.press(Modifiers::none(), "Backspace"),
            Some(text) => frames.event(Event::Text(text.to_owned())),
            None => frames,
        };
        if submit && !is_multiline {
            frames = frames.press(Modifiers::none(), "Enter");
        }
        self.play(frames)?;
        if submit && is_multiline {
            self.click_beside(widget)?;
        }
        Ok(())
    }

    fn frames(&self) -> Frames {
        Frames::new(self.is_fast)
    }

    /// Runs the frames, and then empty ones until the application asks for no more.
    fn play(&mut self, Frames { mut list, .. }: Frames) -> Result<(), Stop> {
        self.print(&list);
        self.snapshot.take();
        let mut next = list.pop();
        for frame in &list {
            self.gui.run(frame);
        }
        let most = if self.animated {
            USUAL_FRAMES
        } else {
            MOST_FRAMES
        };
        let mut count = 0;
        let is_settled = loop {
            let output = self.gui.run(&next.take().unwrap_or_default());
            count += 1;
            self.closed |= output.closes;
            if !output.repaints || count == most {
                break !output.repaints;
            }
            if count > USUAL_FRAMES {
                (self.report)(Progress::Drawing);
            }
            if count > FAST_FRAMES {
                thread::sleep(SLOW_FRAME);
            }
        };
        if !is_settled && !self.animated {
            return Err(Stop::Unsettled(count));
        }
        if self.prints {
            let count = Some(count).filter(|_| !is_settled || count > USUAL_FRAMES);
            (self.report)(Progress::Code(self.gui.settling_code(count)));
        }
        Ok(())
    }

    fn print(&self, frames: &[Frame]) {
        if self.prints {
            let lines = self.gui.code(frames).into_iter();
            lines.map(Progress::Code).for_each(self.report);
        }
    }
}
