//! Makes a gesture as a user would: finds the control, uncovers it, and moves.

use std::thread;
use std::time::Duration;

use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, Pos2, ViewportCommand, ViewportId, WidgetRect, vec2};
use eventcov_model::exploration::FailureKind;

use super::application::Application;
use super::hurry::Burst;
use super::layout::Layout;
use super::motion::{self, Motion};
use super::reply;
use super::screen::{node_of, shape};
use crate::action::{Input, Shape};
use crate::keys::Chord;
use crate::protocol::{Fault, Refusal, Reply};

/// The frames that kittest's `run` allows by default.
const USUAL_FRAMES: usize = 4;
const MOST_FRAMES: usize = 100;
/// Slow frames give another thread the time to finish what a spinner waits for.
const SLOW_FRAME: Duration = Duration::from_millis(10);
const FAST_FRAMES: usize = 30;

/// Why a gesture was not completed.
pub(super) enum Stop {
    Refused(Refusal),
    Failed(Fault),
}

pub(super) struct Hand<'a> {
    pub(super) application: &'a mut dyn Application,
    pub(super) narrates: bool,
    pub(super) hurries: bool,
    /// The application repaints without end by design.
    pub(super) animated: bool,
    /// The application asked to close its window.
    pub(super) closed: bool,
}

impl Hand<'_> {
    pub(super) fn use_keyboard(&mut self, input: &Input) -> Result<(), Stop> {
        match input {
            Input::Type(text) => self.make(&Motion::Type(text)),
            Input::Press(keys) => {
                let chord = Chord::parse(keys).ok_or(Stop::Refused(Refusal::Absent))?;
                self.make(&Motion::Press(chord));
            }
            Input::Copy => self.make(&Motion::Copy),
            Input::Cut => self.make(&Motion::Cut),
            Input::Paste(text) => self.make(&Motion::Paste(text)),
            Input::Wheel(..) | Input::Zoom(_) => {
                self.turn_wheel(self.application.context().content_rect().center(), input);
            }
            _ => return Err(Stop::Refused(Refusal::Absent)),
        }
        self.settle()
    }

    pub(super) fn use_widget(
        &mut self,
        layout: &Layout,
        widget: WidgetRect,
        input: &Input,
    ) -> Result<(), Stop> {
        if !widget.enabled {
            return Err(Stop::Refused(Refusal::Disabled));
        }
        let (mut widget, mut at) = self.uncover(layout, widget)?;
        // Typing on in the same field would be the same gesture as before.
        let needs_new_focus = matches!(input, Input::Focus | Input::Type(_) | Input::Submit(_));
        if needs_new_focus
            && self
                .application
                .context()
                .memory(|memory| memory.has_focus(widget.id))
        {
            self.click_beside(&widget)?;
            let (layout, moved) = self.look_for(&widget)?;
            (widget, at) = self.uncover(&layout, moved)?;
        }
        match input {
            Input::Hover => self.make(&Motion::Hover(at)),
            Input::Click | Input::Focus => self.click(widget, at, PointerButton::Primary),
            Input::SecondaryClick => self.click(widget, at, PointerButton::Secondary),
            Input::MiddleClick => self.click(widget, at, PointerButton::Middle),
            Input::DoubleClick | Input::TripleClick => {
                self.click(widget, at, PointerButton::Primary);
                self.make(&Motion::ClickAgain(at));
                if *input == Input::TripleClick {
                    self.make(&Motion::ClickAgain(at));
                }
            }
            Input::Type(text) => return self.fill(widget, at, Some(text), false),
            Input::Submit(text) => return self.fill(widget, at, Some(text), true),
            Input::Confirm => return self.fill(widget, at, None, true),
            Input::Slide(percent) => self.slide(&widget, at, *percent),
            Input::Adjust(percent) => return self.adjust(widget, at, *percent),
            Input::Drag(right, down) => {
                let screen = self.application.context().content_rect();
                let to = screen.clamp(at + vec2(f32::from(*right), f32::from(*down)));
                self.make(&Motion::Drag(at, to));
            }
            Input::Wheel(..) | Input::Zoom(_) => self.turn_wheel(at, input),
            Input::Press(_) | Input::Copy | Input::Cut | Input::Paste(_) => {
                self.click(widget, at, PointerButton::Primary);
                self.settle()?;
                return self.use_keyboard(input);
            }
        }
        self.settle()
    }

    /// Runs frames until the application asks for no more.
    pub(super) fn settle(&mut self) -> Result<(), Stop> {
        let most = if self.animated {
            USUAL_FRAMES
        } else {
            MOST_FRAMES
        };
        let mut frames = 0;
        let settled = loop {
            self.application.step();
            frames += 1;
            let output = self.application.output();
            let root = output.viewport_output.get(&ViewportId::ROOT);
            self.closed |= root.is_some_and(|root| root.commands.contains(&ViewportCommand::Close));
            let settled = root.is_none_or(|root| !root.repaint_delay.is_zero())
                && output.platform_output.num_completed_passes <= 1;
            if settled || frames == most {
                break settled;
            }
            if frames > USUAL_FRAMES {
                reply(&Reply::Drawing);
            }
            if frames > FAST_FRAMES {
                thread::sleep(SLOW_FRAME);
            }
        };
        if !settled && !self.animated {
            return Err(Stop::Failed(self.restlessness()));
        }
        if self.narrates {
            reply(&Reply::Code(if settled && frames <= USUAL_FRAMES {
                "harness.run();".to_owned()
            } else {
                format!("harness.run_steps({frames});")
            }));
        }
        Ok(())
    }

    fn restlessness(&self) -> Fault {
        let cause = self
            .application
            .context()
            .repaint_causes()
            .into_iter()
            .next();
        Fault {
            kind: FailureKind::Unsettled,
            message: format!("the application still asks for another frame after {MOST_FRAMES}"),
            place: cause.map(|cause| format!("{}:{}", cause.file, cause.line)),
        }
    }

    /// Scrolls to the widget and clears what lies over it, until the pointer can hit it.
    fn uncover(
        &mut self,
        layout: &Layout,
        mut widget: WidgetRect,
    ) -> Result<(WidgetRect, Pos2), Stop> {
        if let Some(at) = layout.point_on(&widget) {
            return Ok((widget, at));
        }
        if !layout.visible(&widget).contains(widget.rect.center())
            && node_of(self.application, &widget).is_some()
        {
            self.make(&Motion::ScrollTo(widget));
            self.settle()?;
            let layout;
            (layout, widget) = self.look_for(&widget)?;
            if let Some(at) = layout.point_on(&widget) {
                return Ok((widget, at));
            }
        }
        self.click_beside(&widget)?;
        let (layout, widget) = self.look_for(&widget)?;
        let at = layout
            .point_on(&widget)
            .ok_or(Stop::Refused(Refusal::Covered))?;
        Ok((widget, at))
    }

    fn look_for(&self, widget: &WidgetRect) -> Result<(Layout, WidgetRect), Stop> {
        let layout = Layout::of(self.application.context());
        let widget = *layout
            .find(widget.id.value())
            .ok_or(Stop::Refused(Refusal::Covered))?;
        Ok((layout, widget))
    }

    fn click_beside(&mut self, widget: &WidgetRect) -> Result<(), Stop> {
        let Some(blank) = Layout::of(self.application.context()).blank_beside(widget) else {
            return Ok(());
        };
        self.avoid_double_click();
        self.make(&Motion::ClickAt(blank, PointerButton::Primary));
        self.settle()
    }

    fn click(&mut self, widget: WidgetRect, at: Pos2, button: PointerButton) {
        self.avoid_double_click();
        let node = motion::find(self.application, &widget);
        let has_bounds = |node: &egui_kittest::Node<'_>| {
            egui_kittest::kittest::NodeT::accesskit_node(node).has_bounds()
        };
        if node
            .filter(|node| !self.hurries && has_bounds(node))
            .is_some_and(|node| node.rect().center().distance(at) < 0.5)
        {
            self.make(&Motion::ClickCentre(widget, button));
        } else {
            self.make(&Motion::ClickAt(at, button));
        }
    }

    fn avoid_double_click(&mut self) {
        let context = self.application.context();
        let triple_click =
            2.0 * context.options(|options| options.input_options.max_double_click_delay);
        let frames = if self.hurries { 1.0 } else { 3.0 };
        let gap = context
            .input(|input| input.pointer.time_since_last_click() + frames * input.predicted_dt);
        if f64::from(gap) <= triple_click {
            self.make(&Motion::Pause);
        }
    }

    fn turn_wheel(&mut self, at: Pos2, input: &Input) {
        self.make(&Motion::Hover(at));
        match *input {
            Input::Wheel(right, down) => {
                self.make(&Motion::Wheel(-vec2(right.into(), down.into())));
            }
            Input::Zoom(percent) => self.make(&Motion::Zoom(f32::from(percent) / 100.0)),
            _ => {}
        }
    }

    fn slide(&mut self, widget: &WidgetRect, from: Pos2, percent: u8) {
        let (rect, share) = (widget.rect, f32::from(percent) / 100.0);
        let to = if rect.width() < rect.height() {
            vec2(0.5, 1.0 - share)
        } else {
            vec2(share, 0.5)
        };
        self.make(&Motion::Drag(from, rect.lerp_inside(to).round()));
    }

    /// Uses a control inside the widget, or else in the popup that a click on it opens.
    fn adjust(&mut self, widget: WidgetRect, at: Pos2, percent: u8) -> Result<(), Stop> {
        let mut layout = Layout::of(self.application.context());
        let mut part = layout.part_of(&widget);
        // The first click closes the popup if it was open.
        for _ in 0..2 {
            if part.is_none() {
                self.click(widget, at, PointerButton::Primary);
                self.settle()?;
                layout = Layout::of(self.application.context());
                part = layout.handle_in_popup_over(&widget);
            }
        }
        let Some((part, at)) = part.and_then(|part| Some((part, layout.point_on(&part)?))) else {
            return Ok(());
        };
        let role = node_of(self.application, &part).map(|node| node.role());
        match shape(role.unwrap_or(Role::Unknown), &part) {
            Shape::Text => return self.fill(part, at, Some(&percent.to_string()), false),
            Shape::Button | Shape::Compound => self.click(part, at, PointerButton::Primary),
            Shape::Slider | Shape::Number | Shape::Handle => self.slide(&part, at, percent),
        }
        self.settle()
    }

    fn fill(
        &mut self,
        widget: WidgetRect,
        at: Pos2,
        text: Option<&str>,
        submit: bool,
    ) -> Result<(), Stop> {
        let role = node_of(self.application, &widget).map(|node| node.role());
        let is_multiline = role == Some(Role::MultilineTextInput);
        self.click(widget, at, PointerButton::Primary);
        self.settle()?;
        // Without the focus, the keys would go to the application's shortcuts.
        if self
            .application
            .context()
            .memory(|memory| memory.focused().is_none())
        {
            return Ok(());
        }
        if text.is_some() && !is_multiline {
            self.press(Modifiers::COMMAND, Key::A);
        }
        match text {
            Some("") => self.press(Modifiers::NONE, Key::Backspace),
            Some(text) => self.make(&Motion::Type(text)),
            None => {}
        }
        if submit && !is_multiline {
            self.press(Modifiers::NONE, Key::Enter);
        }
        self.settle()?;
        if submit && is_multiline {
            self.click_beside(&widget)?;
        }
        Ok(())
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.make(&Motion::Press(Chord { modifiers, key }));
    }

    fn make(&mut self, motion: &Motion<'_>) {
        let burst = Burst::of(motion).filter(|_| self.hurries);
        if self.narrates {
            let code = (burst.as_ref()).map_or_else(|| motion.code(self.application), Burst::code);
            code.into_iter().for_each(|line| reply(&Reply::Code(line)));
        }
        match burst {
            Some(burst) => burst.make(self.application),
            None => motion.make(self.application),
        }
    }
}
