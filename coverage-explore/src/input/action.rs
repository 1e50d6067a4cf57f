//! What a user does, in terms that outlive a change of layout. Saved failures store these.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Button, Destination, Drag, Meanwhile, THEN};

/// One gesture.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Action {
    /// Keys need no control.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) control: Option<Control>,
    /// Where in the control, or without one, in the window.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) at: Option<Percent>,
    pub(crate) input: Input,
    /// The modifiers that are down during a gesture of the pointer, such as `Ctrl+Shift`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) holding: Option<String>,
    /// How many more times it is made, for as long as it can be.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) repeats: u16,
    /// The input comes in the fewest frames, and not as kittest sends it.
    #[serde(
        rename = "hurried",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub(crate) is_fast: bool,
}

/// A point by its percentage of the width and of the height.
pub(crate) type Percent = (u8, u8);

fn is_zero(count: &u16) -> bool {
    *count == 0
}

impl Action {
    pub(crate) fn on(control: &Control, input: Input) -> Self {
        Self {
            control: Some(control.clone()),
            ..Self::keyboard(input)
        }
    }

    pub(crate) fn keyboard(input: Input) -> Self {
        Self {
            control: None,
            at: None,
            input,
            holding: None,
            repeats: 0,
            is_fast: false,
        }
    }

    pub(crate) fn with_fast_input(&self, is_fast: bool) -> Self {
        Self {
            is_fast,
            ..self.clone()
        }
    }

    /// It is made once, with no modifier, on a widget as a whole or on none.
    pub(crate) fn is_plain(&self) -> bool {
        let is_on_text = matches!(self.control, Some(Control::Text { .. }));
        self.at.is_none() && self.holding.is_none() && self.repeats == 0 && !is_on_text
    }

    /// The same with one detail fewer, in each way.
    pub(crate) fn simpler(&self) -> Vec<Self> {
        let mut simpler = Vec::new();
        let mut add = |change: &dyn Fn(&mut Self)| {
            let mut other = self.clone();
            change(&mut other);
            simpler.extend(Some(other).filter(|other| other != self && !simpler.contains(other)));
        };
        add(&|it| it.repeats = 0);
        for part in (1..u16::BITS).map(|bits| self.repeats >> bits).chain([1]) {
            add(&|it| it.repeats = it.repeats.saturating_sub(part));
        }
        add(&|it| it.holding = None);
        add(&|it| it.at = it.at.filter(|_| it.control.is_none()));
        let in_drag = |change: fn(&mut Drag)| {
            move |it: &mut Self| {
                if let Input::DragTo(drag) = &mut it.input {
                    change(drag);
                }
            }
        };
        add(&in_drag(|drag| drag.meanwhile = None));
        if let Input::DragTo(drag) = &self.input
            && let Some(Meanwhile::Press(all)) = &drag.meanwhile
        {
            let chords = Vec::from_iter(all.split(THEN));
            for index in (0..chords.len()).filter(|_| chords.len() > 1) {
                let others = [&chords[..index], &chords[index + 1..]].concat();
                let meanwhile = Some(Meanwhile::Press(others.join(THEN)));
                let drag = Drag {
                    meanwhile,
                    ..*drag.clone()
                };
                add(&|it| it.input = Input::DragTo(Box::new(drag.clone())));
            }
        }
        add(&in_drag(|drag| drag.button = Button::Primary));
        add(&in_drag(|drag| {
            if let Destination::Control { at, .. } = &mut drag.to {
                *at = None;
            }
        }));
        add(&|it| match &mut it.input {
            Input::DoubleClick | Input::TripleClick => it.input = Input::Click,
            Input::Type(text) | Input::Submit(text) | Input::Paste(text) if text.len() > 1 => {
                *text = "a".to_owned();
            }
            Input::DropFiles(names) => names.truncate(1),
            _ => {}
        });
        simpler
    }
}

/// Tells a person what to do.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match (&self.control, self.at) {
            (Some(control), _) => control.to_string(),
            (None, Some((across, down))) => format!("the window at {across}%, {down}%"),
            (None, None) => String::new(),
        };
        let inside = if place.is_empty() {
            place.clone()
        } else {
            format!(" in {place}")
        };
        let brief = |text: &str| match text.char_indices().nth(24) {
            Some((end, _)) => format!("{:?}…", &text[..end]),
            None => format!("{text:?}"),
        };
        f.write_str(if self.is_fast { "quickly " } else { "" })?;
        match &self.input {
            Input::Hover => write!(f, "hover over {place}"),
            Input::Click | Input::Focus => write!(f, "click {place}"),
            Input::DoubleClick => write!(f, "double-click {place}"),
            Input::TripleClick => write!(f, "triple-click {place}"),
            Input::SecondaryClick => write!(f, "right-click {place}"),
            Input::MiddleClick => write!(f, "middle-click {place}"),
            Input::Type(text) => write!(f, "type {}{inside}", brief(text)),
            Input::Submit(text) => write!(f, "enter {}{inside}", brief(text)),
            Input::Confirm => write!(f, "confirm {place}"),
            Input::Slide(to) | Input::Adjust(to) => write!(f, "set {place} to {to}%"),
            Input::Drag(right, down) => write!(f, "drag {place} by {right}, {down}"),
            Input::DragTo(drag) => write!(f, "drag {place} {drag}"),
            Input::Press(keys) => write!(f, "press {keys}{inside}"),
            Input::Copy => write!(f, "copy{inside}"),
            Input::Cut => write!(f, "cut{inside}"),
            Input::Paste(text) => write!(f, "paste {}{inside}", brief(text)),
            Input::PasteCopied => write!(f, "paste{inside}"),
            Input::Wheel(right, down) => write!(f, "scroll by {right}, {down}{inside}"),
            Input::Zoom(percent) => write!(f, "zoom to {percent}%{inside}"),
            Input::GiveFocus => write!(f, "focus {place}"),
            Input::Resize(width, height) => write!(f, "resize the window to {width} by {height}"),
            Input::DropFiles(names) => write!(f, "drop {}", names.join(" and ")),
            Input::Wait => f.write_str("wait"),
        }?;
        if let Some(modifiers) = &self.holding {
            write!(f, " with {modifiers}")?;
        }
        match self.repeats {
            0 => Ok(()),
            repeats => write!(f, " {} times", u32::from(repeats) + 1),
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Event { nth, .. } | Self::Node { nth, .. } | Self::Text { nth, .. }) = self;
        match self {
            Self::Event { id, .. } => f.write_str(id),
            Self::Node { role, label, .. } if label.is_empty() && role == "Unknown" => {
                f.write_str("widget")
            }
            Self::Node { role, label, .. } if label.is_empty() => f.write_str(role),
            Self::Node { label: text, .. } | Self::Text { text, .. } => write!(f, "{text:?}"),
        }?;
        match nth {
            0 => Ok(()),
            nth => write!(f, " #{}", nth.saturating_add(1)),
        }
    }
}

/// Something on screen. `nth` counts those that are otherwise alike, from the back of the screen.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Control {
    /// One that is annotated with an event.
    Event { id: String, nth: usize },
    /// Any other, as AccessKit describes it.
    Node {
        role: String,
        label: String,
        nth: usize,
    },
    /// Whatever lies where this text is painted: a label, a tab, or a row inside a large widget.
    Text { text: String, nth: usize },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Input {
    /// Moves the pointer onto the control, which opens a menu beside or inside an open one.
    Hover,
    Click,
    DoubleClick,
    TripleClick,
    SecondaryClick,
    MiddleClick,
    /// Takes the focus away if the control has it, and clicks.
    Focus,
    /// Clicks the control and types, over the old text if it has one line.
    Type(String),
    /// Types, then takes the focus away with Enter, or by a click where Enter starts a line.
    Submit(String),
    /// Like [`Self::Submit`], with the text that the control holds.
    Confirm,
    /// Drags from the middle to this percentage of the control's length.
    Slide(u8),
    /// Drags by this many points, right and down.
    Drag(i16, i16),
    /// Changes what a control holds or opens, such as a colour picker, by a drag to this percentage.
    Adjust(u8),
    /// Presses keys such as `Ctrl+S`.
    Press(String),
    /// Gives the command to copy, as the window system does for its shortcut.
    Copy,
    Cut,
    Paste(String),
    /// Scrolls by this many points, right and down, over the control or the middle of the screen.
    Wheel(i16, i16),
    /// Zooms there to this percentage.
    Zoom(u8),
    DragTo(Box<Drag>),
    /// Pastes what the application last copied.
    PasteCopied,
    /// Gives the control the focus as Tab would, which moves no caret.
    GiveFocus,
    /// Gives the window this width and height.
    Resize(u16, u16),
    /// Drops the sample files of these names on the window.
    DropFiles(Vec<String>),
    /// Lets a second pass.
    Wait,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_is_simpler_without_any_one_of_its_keys() {
        let pressing = |keys: &str| {
            let mut drag = Drag::to(Destination::Blank);
            drag.meanwhile = Some(Meanwhile::Press(keys.to_owned()));
            Action::keyboard(Input::DragTo(drag))
        };
        let plain = Action::keyboard(Input::DragTo(Drag::to(Destination::Blank)));
        let fewer = ["Ctrl + A then Tab", "F2 then Tab", "F2 then Ctrl + A"].map(pressing);
        assert_eq!(pressing("F2 then Ctrl + A then Tab").simpler()[1..], fewer);
        assert_eq!(pressing("F2").simpler(), [plain]);
    }
}
