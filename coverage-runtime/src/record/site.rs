//! The statics that describe annotated places.

/// One annotated place.
#[derive(Debug)]
pub struct Site {
    /// False if a `cfg` removed the code.
    pub compiled: bool,
    /// Names the site in registries and traces.
    pub key: u64,
    /// How its firings make up gestures.
    pub firing: Firing,
    /// What the annotation says, as JSON that only the command reads.
    pub declaration: &'static str,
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
    ($name:ident[$count:literal] = [$(($compiled:expr, $key:expr, $firing:ident, $json:expr)),*]) => {
        static $name: [$crate::__private::Site; $count] = [$(
            $crate::__private::Site {
                compiled: $compiled,
                key: $key,
                firing: $crate::__private::Firing::$firing,
                declaration: $json,
            }
        ),*];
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
