//! Each input as the gesture that makes it.

use eventcov_protocol::Chord;

use super::{Performer, Refusal, Stop};
use crate::input::frames::Frames;
use crate::input::screen::Found;
use crate::input::{
    Action, Button, Control, Destination, Drag, Event, Input, Landmark, Meanwhile, Modifiers,
    Percent, Point, SAMPLE_FILES, Shape, Spot, THEN, Widget, drag,
};

/// At a faster rate than this, in seconds a frame, a drag would fling what it lets go of.
const FLINGING_RATE: f32 = 0.1;

const ABSENT: Stop = Stop::Refused(Refusal::Absent);
const COVERED: Stop = Stop::Refused(Refusal::Covered);
const BARRED: Stop = Stop::Refused(Refusal::Disabled);

impl Performer {
    /// Makes the action's gesture once.
    pub(super) fn make(&mut self, action: &Action) -> Result<(), Stop> {
        self.spots.clear();
        let Some(control) = &action.control else {
            let screen = self.snapshot().pass.screen;
            let at = match (action.at, &action.input) {
                (Some(percent), _) => screen.percent(percent),
                (None, Input::Wheel(..) | Input::Zoom(_)) => screen.centre(),
                (None, input) => return self.use_anywhere(input),
            };
            return self.use_spot(self.allowed(Spot { at, landmark: None })?, action);
        };
        match self.screen().find(control).ok_or(ABSENT)? {
            Found::Widget(id) if !self.widget(id)?.is_enabled() => {
                Err(Stop::Refused(Refusal::Disabled))
            }
            // A click or a scroll on the way to the field would be blamed on its focus.
            Found::Widget(id) if action.input == Input::GiveFocus => {
                self.locate(id)?.1.ok_or(COVERED)?;
                self.play(self.frames().then(vec![Event::Focus(id)]))
            }
            Found::Widget(id) if action.at.is_none() => self.use_widget(id, action),
            _ => self.use_spot(self.spot_on(control, action.at)?, action),
        }
    }

    fn widget(&self, id: u64) -> Result<&Widget, Stop> {
        self.snapshot().find(id).ok_or(COVERED)
    }

    /// A point of a control, as it lies now.
    fn spot_on(&self, control: &Control, at: Option<Percent>) -> Result<Spot, Stop> {
        let (rect, landmark) = match self.screen().find(control).ok_or(ABSENT)? {
            Found::Text(text) => (text.rect, Landmark::Text(text.clone())),
            Found::Widget(id) => {
                let widget = self.widget(id)?;
                (
                    self.snapshot().visible(widget),
                    Landmark::Widget(id, widget.rect().centre()),
                )
            }
        };
        if rect.is_empty() {
            return Err(ABSENT);
        }
        let at = at.map_or(rect.centre(), |percent| rect.percent(percent));
        self.allowed(Spot {
            at,
            landmark: Some(landmark),
        })
    }

    fn allowed(&self, spot: Spot) -> Result<Spot, Stop> {
        match self.options.is_free && self.snapshot().is_barred(spot.at) {
            true => Err(BARRED),
            false => Ok(spot),
        }
    }

    /// Refuses keys that would go to a barred widget.
    fn check_focus(&self) -> Result<(), Stop> {
        let snapshot = self.snapshot();
        match snapshot.pass.focused.and_then(|id| snapshot.find(id)) {
            Some(widget) if widget.is_barred && self.options.is_free => Err(BARRED),
            _ => Ok(()),
        }
    }

    fn press(&self, frames: Frames, keys: &str) -> Result<Frames, Stop> {
        let Chord { modifiers, key } = Chord::parse(keys);
        if self.gui.key(key).ok_or(ABSENT)? != "Tab" {
            self.check_focus()?;
        }
        Ok(frames.press(Modifiers::Keys(modifiers), key))
    }

    /// Gives input that needs no pointer.
    fn use_anywhere(&mut self, input: &Input) -> Result<(), Stop> {
        let is_sample = |name: &String| SAMPLE_FILES.iter().any(|(known, _)| known == name);
        let event = match *input {
            Input::Press(ref keys) => return self.play(self.press(self.frames(), keys)?),
            Input::Wait => {
                return self.play(self.frames().then(vec![Event::Wait]).then(Vec::new()));
            }
            Input::Resize(width, height) => Event::Resize(width.into(), height.into()),
            Input::DropFiles(ref names) if names.iter().all(is_sample) => {
                Event::DropFiles(names.clone())
            }
            Input::Type(ref text) => Event::Text(text.clone()),
            Input::Copy => Event::Copy,
            Input::Cut => Event::Cut,
            Input::Paste(ref text) => Event::Paste(text.clone()),
            // No window system pastes nothing.
            Input::PasteCopied if !self.clipboard.is_empty() => {
                Event::Paste(self.clipboard.clone())
            }
            _ => return Err(ABSENT),
        };
        if matches!(event, Event::Text(_) | Event::Cut | Event::Paste(_)) {
            self.check_focus()?;
        }
        self.play(self.frames().event(event))
    }

    fn use_spot(&mut self, spot: Spot, action: &Action) -> Result<(), Stop> {
        use Button::{Middle, Primary, Secondary};
        let (at, screen) = (spot.at, self.snapshot().pass.screen);
        let held = format!("{}+", action.holding.as_deref().unwrap_or_default());
        let frames = self
            .frames()
            .holding(Modifiers::Keys(Chord::parse(&held).modifiers));
        self.spots = vec![spot.clone()];
        let mut click = |frames: Frames, button| {
            self.avoid_double_click();
            frames.click(at, button)
        };
        let frames = match action.input {
            Input::Hover => frames.event(Event::Move(at)),
            Input::Click | Input::Focus => click(frames, Primary),
            Input::SecondaryClick => click(frames, Secondary),
            Input::MiddleClick => click(frames, Middle),
            Input::DoubleClick => click(frames, Primary).click_again(at),
            Input::TripleClick => click(frames, Primary).click_again(at).click_again(at),
            Input::Drag(right, down) => {
                let to = Point(at.0 + f32::from(right), at.1 + f32::from(down));
                frames.drag(at, screen.clamp(to))
            }
            Input::DragTo(ref drag) => self.drag_to(frames, at, drag)?,
            Input::Wheel(right, down) => {
                let wheel = frames.wheel(right, down);
                frames.turn(at, wheel)
            }
            Input::Zoom(percent) => frames.turn(at, Event::Zoom(f32::from(percent) / 100.0)),
            ref input => {
                self.click(spot)?;
                return self.use_anywhere(input);
            }
        };
        self.play(frames)
    }

    fn drag_to(&mut self, mut frames: Frames, from: Point, drag: &Drag) -> Result<Frames, Stop> {
        let snapshot = self.snapshot();
        let screen = snapshot.pass.screen;
        let free = |at| self.allowed(Spot { at, landmark: None });
        let end = match drag.to {
            Destination::Control { ref control, at } => self.spot_on(control, at),
            Destination::Edge(edge) => free(edge.facing(from, screen)),
            Destination::Blank => free(snapshot.blanks().next().ok_or(ABSENT)?),
            Destination::Window(percent) => free(screen.percent(percent)),
            Destination::By(right, down) => {
                free(screen.clamp(Point(from.0 + f32::from(right), from.1 + f32::from(down))))
            }
        }?;
        let to = end.at;
        let way = drag::way(from, to, screen)
            .into_iter()
            .filter(|&it| !snapshot.is_barred(it));
        let mut events = vec![Event::Move(from), frames.button(from, drag.button, true)];
        // A drop target is often worked out from the frame before.
        events.extend(way.chain([to, to]).map(Event::Move));
        match drag.meanwhile {
            Some(Meanwhile::Click(button)) => {
                events.extend([true, false].map(|is_down| frames.button(to, button, is_down)));
            }
            Some(Meanwhile::Leave) => events.extend([Event::PointerGone, Event::PointerGone]),
            Some(Meanwhile::Wheel(down)) => events.push(frames.wheel(0, down)),
            Some(Meanwhile::Wait) => events.push(Event::Wait),
            Some(Meanwhile::Press(_)) | None => {}
        }
        frames = events
            .into_iter()
            .fold(frames, |frames, event| frames.then(vec![event]));
        if let Some(Meanwhile::Press(keys)) = &drag.meanwhile {
            // A key may move the focus to a barred widget, which is not seen before the drag ends.
            let most = if self.app.bars_anything() {
                1
            } else {
                usize::MAX
            };
            for chord in keys.split(THEN).take(most) {
                frames = self.press(frames, chord)?;
            }
        }
        // No hand lets go in the very next frame.
        if drag.meanwhile.is_some() {
            frames = frames.then(vec![Event::Move(to)]);
        }
        if snapshot.pass.seconds_per_frame < FLINGING_RATE {
            frames = frames.then(vec![Event::Wait]);
        }
        self.spots.push(end);
        let up = frames.button(to, drag.button, false);
        Ok(frames.then(vec![up]).then(vec![Event::PointerGone]))
    }

    fn use_widget(&mut self, id: u64, action: &Action) -> Result<(), Stop> {
        let (mut widget, mut at) = self.uncover(id)?;
        // Typing on in the same field would be the same gesture as before.
        let needs_new_focus = matches!(
            action.input,
            Input::Focus | Input::Type(_) | Input::Submit(_)
        );
        if needs_new_focus && self.snapshot().pass.focused == Some(id) {
            self.click_beside(&widget)?;
            (widget, at) = self.uncover(id)?;
        }
        match action.input {
            Input::Type(ref text) => self.fill(&widget, at, Some(text), false),
            Input::Submit(ref text) => self.fill(&widget, at, Some(text), true),
            Input::Confirm => self.fill(&widget, at, None, true),
            Input::Slide(percent) => self.slide(&widget, at, percent),
            Input::Adjust(percent) => self.adjust(&widget, at, percent),
            // A frame may lie around or beside anything, and takes only some gestures.
            _ if widget.sites.is_empty() => self.use_spot(self.allowed(widget.spot(at))?, action),
            _ => self.use_spot(widget.spot(at), action),
        }
    }

    /// Scrolls to the widget and clears what lies over it, until the pointer can hit it.
    fn uncover(&mut self, id: u64) -> Result<(Widget, Point), Stop> {
        let (mut widget, mut at) = self.locate(id)?;
        let is_out_of_view = !(self.snapshot().visible(&widget)).contains(widget.rect().centre());
        if at.is_none() && is_out_of_view && widget.role.is_some() {
            self.play(self.frames().event(Event::ScrollTo(id)))?;
            (widget, at) = self.locate(id)?;
        }
        // Nothing lies over what is out of view, and all else would pass for its backdrop.
        if at.is_none() && !self.snapshot().visible(&widget).is_empty() {
            self.click_beside(&widget)?;
            (widget, at) = self.locate(id)?;
        }
        Ok((widget, at.ok_or(COVERED)?))
    }

    fn locate(&self, id: u64) -> Result<(Widget, Option<Point>), Stop> {
        let widget = self.widget(id)?;
        Ok((widget.clone(), self.snapshot().point_on(widget)))
    }

    fn click_beside(&mut self, widget: &Widget) -> Result<(), Stop> {
        match self.snapshot().blank_beside(widget) {
            Some(at) => self.click(Spot { at, landmark: None }),
            None => Ok(()),
        }
    }

    fn click(&mut self, spot: Spot) -> Result<(), Stop> {
        self.avoid_double_click();
        let frames = self.frames().click(spot.at, Button::Primary);
        self.spots = vec![spot];
        self.play(frames)
    }

    fn slide(&mut self, widget: &Widget, from: Point, percent: u8) -> Result<(), Stop> {
        let ((width, height), share) = (widget.rect().size(), f32::from(percent) / 100.0);
        let to = if width < height {
            widget.rect().point_at(0.5, 1.0 - share)
        } else {
            widget.rect().point_at(share, 0.5)
        };
        self.spots = vec![widget.spot(from), widget.spot(to)];
        self.play(self.frames().drag(from, to))
    }

    /// Uses a control inside the widget, or else in the popup that a click on it opens.
    fn adjust(&mut self, widget: &Widget, at: Point, percent: u8) -> Result<(), Stop> {
        let mut part = self.snapshot().part_of(widget).cloned();
        // The first click closes the popup if it was open.
        for _ in 0..2 {
            if part.is_none() {
                self.click(widget.spot(at))?;
                part = self.snapshot().handle_in_popup_over(widget).cloned();
            }
        }
        let at = part.as_ref().and_then(|it| self.snapshot().point_on(it));
        let Some((part, at)) = part.zip(at) else {
            return Ok(());
        };
        match part.shape() {
            Shape::Text => self.fill(&part, at, Some(&percent.to_string()), false),
            Shape::Button | Shape::Compound => self.click(part.spot(at)),
            _ => self.slide(&part, at, percent),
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
        self.click(widget.spot(at))?;
        // Without the focus, the keys would go to the application's shortcuts.
        if self.snapshot().pass.focused.is_none() {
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
}
