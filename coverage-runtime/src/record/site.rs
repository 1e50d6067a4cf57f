//! The statics that describe annotated places.

/// One annotated place.
#[derive(Debug)]
pub struct Site {
    /// False if a `cfg` removed the code.
    pub compiled: bool,
    /// Names the site in registries and traces.
    pub key: u64,
    /// What a firing means.
    pub role: Role,
    /// How its firings make up gestures.
    pub firing: Firing,
    /// The input that it reacts to.
    pub cause: Cause,
    /// Its keys, as in `Ctrl+S`, or nothing.
    pub shortcut: &'static str,
    /// The labels that its `each` lists.
    pub each: &'static [&'static str],
    /// Its code is handed a `Ui` or a `Context`, and so may run in every pass, to draw.
    pub may_draw: bool,
    /// What the annotation says, as JSON that only the command reads.
    pub declaration: &'static str,
}

impl Site {
    /// Whether it reads a click or a key, unlike a call, or a change that egui may make by itself.
    pub(super) fn is_press(&self) -> bool {
        !matches!(self.cause, Cause::Call) && !matches!(self.firing, Firing::Run | Firing::Focus)
    }
}

/// What the firing of a site means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An event. Also for sites that never fire.
    Event,
    /// The user did something that is no event.
    Skip,
    /// An event is to follow.
    Forwards,
    /// It shows a menu or a section, in which an event is to follow.
    Reveals,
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
    pub(super) fn is_one_kind(self) -> bool {
        use Cause::*;
        matches!(
            self,
            Text | Copy | Cut | Paste | Wheel | Zoom | DropFiles | Drop
        )
    }
}

impl Site {
    /// Whether `each` has this label.
    pub(super) fn lists(&self, label: &str) -> bool {
        self.each.iter().any(|listed| listed.trim() == label.trim())
    }
}

/// Code that may draw controls which belong to no site: a function, or a call in one.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code {
    /// The cargo package.
    pub package: &'static str,
    /// The source file, as the compiler was given it.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// The function around it.
    pub function: &'static str,
    /// The function, method or macro that it calls, or nothing for a whole function.
    pub callee: &'static str,
}

/// The sites of one annotated item.
#[derive(Debug)]
pub struct Group {
    /// The cargo package.
    pub package: &'static str,
    /// The module path, which starts with the crate.
    pub module: &'static str,
    /// The sites.
    pub sites: &'static [Site],
}

/// Defines `static NAME: [Site; _]` and registers it.
#[doc(hidden)]
#[macro_export]
macro_rules! __sites {
    ($name:ident[$count:literal] = $sites:expr) => {
        static $name: [$crate::__private::Site; $count] = $sites;
        $crate::__register!($crate::__private::Entry::Group($crate::__private::Group {
            package: match ::core::option_env!("CARGO_PKG_NAME") {
                ::core::option::Option::Some(package) => package,
                ::core::option::Option::None => "",
            },
            module: ::core::module_path!(),
            sites: &$name,
        }));
    };
}
