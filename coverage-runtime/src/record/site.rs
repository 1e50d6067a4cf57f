//! The statics that describe annotated places.

pub use eventcov_protocol::{Cause, Firing};

/// One annotated place.
#[derive(Debug)]
pub struct Site {
    /// False if a `cfg` removed the code.
    pub compiled: bool,
    /// Names the site in registries and traces.
    pub key: u64,
    /// The site of the key that it stands in for, when further modifiers are held.
    pub narrows: Option<u64>,
    /// What a firing means.
    pub meaning: Meaning,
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
    /// Whether it fires only on input, unlike a call, or a change that egui may make by itself.
    pub(super) fn is_press(&self) -> bool {
        self.cause.is_one_kind()
            || self.cause != Cause::Call && !matches!(self.firing, Firing::Run | Firing::Focus)
    }

    /// Whether `each` has this label.
    pub(super) fn lists(&self, label: &str) -> bool {
        self.each.iter().any(|listed| listed.trim() == label.trim())
    }
}

/// What the firing of a site means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// An event. Also for sites that never fire.
    Event,
    /// The user did something that is no event.
    Skip,
    /// An event is to follow.
    Forwards,
    /// It shows a menu or a section, in which an event is to follow.
    Reveals,
}

/// Code that may draw controls which belong to no site.
pub type Code = eventcov_protocol::trace::Code<&'static str>;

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
