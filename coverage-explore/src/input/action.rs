//! What a user does, in terms that outlive a change of layout. Saved failures store these.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One gesture.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Action {
    /// Keys need no control.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) control: Option<Control>,
    pub(crate) input: Input,
    /// The input comes in the fewest frames, and not as kittest sends it.
    #[serde(
        rename = "hurried",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub(crate) is_fast: bool,
}

impl Action {
    pub(crate) fn on(control: &Control, input: Input) -> Self {
        Self {
            control: Some(control.clone()),
            input,
            is_fast: false,
        }
    }

    pub(crate) fn keyboard(input: Input) -> Self {
        Self {
            control: None,
            input,
            is_fast: false,
        }
    }

    pub(crate) fn with_fast_input(&self, is_fast: bool) -> Self {
        Self {
            is_fast,
            ..self.clone()
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{:?}",
            if self.is_fast { "fast " } else { "" },
            self.input
        )?;
        match &self.control {
            Some(Control::Event { id, .. }) => write!(f, " on {id}"),
            Some(Control::Node { role, label, .. }) => write!(f, " on {role} {label:?}"),
            None => Ok(()),
        }
    }
}

/// A widget. `nth` counts the widgets that are otherwise alike, from the back of the screen.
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
}

/// What a control looks like it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Shape {
    Button,
    Text,
    Slider,
    Number,
    /// It holds other controls, or opens a popup of them.
    Compound,
    /// It senses drags, and maybe clicks.
    Handle,
}

/// The keys to try on an event whose annotation names none, the likeliest first.
pub(crate) fn common_keys() -> Vec<String> {
    let plain = "Enter Delete Backspace Space ArrowUp ArrowDown ArrowLeft ArrowRight Home End PageUp PageDown Insert";
    let characters = || ('A'..='Z').chain('0'..='9').chain(['+', '-']);
    let mut keys = vec!["Escape".to_owned()];
    keys.extend(characters().map(|key| format!("Ctrl+{key}")));
    keys.extend(plain.split(' ').map(str::to_owned));
    keys.extend((1..=12).map(|number| format!("F{number}")));
    for modifiers in ["Ctrl+Shift+", "Alt+", ""] {
        keys.extend(characters().map(|key| format!("{modifiers}{key}")));
    }
    keys
}
