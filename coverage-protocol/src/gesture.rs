//! What a user does to perform an event, and what follows from that for the recorder.

/// Defines [`Gesture`] from one row for each: its name, its [`Firing`], its [`Cause`], the methods
/// of a `Response` that report it, and the words that ask a person to make it.
macro_rules! gestures {
    ($(#[doc = $doc:literal] $variant:ident: $name:literal, $firing:ident, $cause:ident, $methods:expr, $verb:literal;)+) => {
        /// What a user does to perform an event.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "read", derive(serde::Serialize, serde::Deserialize))]
        pub enum Gesture {$(
            #[doc = $doc]
            #[cfg_attr(feature = "read", serde(rename = $name))]
            $variant,
        )+}

        impl Gesture {
            /// Every gesture.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its spelling in `on` and in files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// How the firings of its sites make it up.
            pub fn firing(self) -> Firing {
                match self { $(Self::$variant => Firing::$firing,)+ }
            }

            /// The input that it takes.
            pub fn cause(self) -> Cause {
                match self { $(Self::$variant => Cause::$cause,)+ }
            }

            /// The methods of a `Response`, any of which says that it was made.
            pub fn response_methods(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &$methods,)+ }
            }

            /// What stands before the name of a control, to ask a person to make it there.
            pub fn verb(self) -> &'static str {
                match self { $(Self::$variant => $verb,)+ }
            }
        }
    };
}

// From `Text` on, a response only says where such input would go. The recorder knows whether any came.
gestures! {
    /// A click with the primary button.
    Click: "click", Once, Any, ["clicked"], "click";
    /// Two quick clicks.
    DoubleClick: "double-click", DoubleClick, Any, ["double_clicked"], "double-click";
    /// Three quick clicks.
    TripleClick: "triple-click", DoubleClick, Any, ["triple_clicked"], "triple-click";
    /// A click with the secondary button.
    SecondaryClick: "secondary-click", Once, Any, ["secondary_clicked"], "right-click";
    /// A click with the middle button.
    MiddleClick: "middle-click", Once, Any, ["middle_clicked"], "middle-click";
    /// Changing the widget's value: a click, a drag or a run of typing.
    Change: "change", Run, Any, ["changed"], "change";
    /// A whole drag or press.
    Drag: "drag", Run, Any, ["dragged", "drag_stopped"], "drag";
    /// Giving the widget the keyboard focus.
    Focus: "focus", Focus, Focus, ["gained_focus"], "focus";
    /// Taking the keyboard focus away, as Enter does.
    LostFocus: "lost-focus", Focus, LostFocus, ["lost_focus"], "focus and leave";
    /// Pressing a key.
    Key: "key", Once, Key, ["clicked"], "press the key of";
    /// Holding a key.
    KeyDown: "key-down", Held, Key, ["clicked"], "press the key of";
    /// A run of typing that the code reads from the input.
    Text: "text", Run, Text, ["has_focus"], "type text for";
    /// The command to copy.
    Copy: "copy", Once, Copy, ["has_focus"], "copy for";
    /// The command to cut.
    Cut: "cut", Once, Cut, ["has_focus"], "cut for";
    /// Pasting text.
    Paste: "paste", Once, Paste, ["has_focus"], "paste text for";
    /// A run of scrolling, with the wheel or a touchpad.
    Wheel: "wheel", Run, Wheel, ["contains_pointer"], "turn the wheel for";
    /// A run of zooming, by a pinch or with Ctrl and the wheel.
    Zoom: "zoom", Run, Zoom, ["contains_pointer"], "zoom for";
    /// Dropping files on the window.
    DropFiles: "drop-files", Once, DropFiles, ["contains_pointer"], "drop a file for";
    /// Dropping a dragged widget on a target.
    Drop: "drop", Once, Drop, ["contains_pointer"], "drag something onto";
}

/// How the firings of a site make up gestures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Firing {
    /// Each firing is a gesture: a click, a key, a call. Also for sites that never fire.
    Once,
    /// A double or triple click, which takes the place of the click before it.
    DoubleClick,
    /// A change or drag, which fires for as long as the drag or the typing goes on.
    Run,
    /// A held key, which fires in every pass.
    Held,
    /// A gain or loss of focus: a side effect of another gesture, which egui may report twice.
    Focus,
    /// Escape, the backdrop or the title bar's button, unless another event closed the dialog.
    Dismiss,
}

/// The input that a site reacts to, as far as its code shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the rest are the gestures of the same name")]
pub enum Cause {
    /// It needs none, since a test may call it directly.
    Call,
    /// Some input.
    Any,
    Focus,
    LostFocus,
    Key,
    /// A key that is let go.
    KeyRelease,
    Text,
    Copy,
    Cut,
    Paste,
    Wheel,
    Zoom,
    DropFiles,
    Drop,
}

impl Cause {
    /// Whether only one kind of input will do, which no `Response` reports.
    pub fn is_one_kind(self) -> bool {
        use Cause::*;
        !matches!(self, Call | Any | Focus | LostFocus | Key | KeyRelease)
    }
}
