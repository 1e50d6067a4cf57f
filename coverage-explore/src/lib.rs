//! Generated tests for an egui application, run by `cargo eventcov`. They perform every pair of
//! annotated events, do at random all that a user can do, and shrink what fails.
//!
//! **They press real buttons.** The application is confined to temporary folders and kept off the
//! network. List any other events that must not happen under `never` in the `[explore]` table of
//! `eventcov.toml`.
//!
//! Add a test target with `harness = false`, and fill its file with [`main!`].

mod application;
mod driver;
#[doc(hidden)]
mod egui;
#[doc(hidden)]
mod input;
mod search;
mod suite;

/// Defines the `main` function of a test target that has `harness = false`.
///
/// It takes any items, of which two mean something:
///
/// - `fn start(folder: &Path) -> Harness<'static, State>` builds the application. The folder is new,
///   empty, and removed afterwards.
/// - `fn invariant(state: &State) -> Result<(), impl Display + Debug>` is optional. It is checked
///   after every step, and may also panic.
///
/// The items are copied into the test that is printed for a failure, so that it compiles wherever
/// it is pasted. Keep the `use` lines and any helpers among them.
///
/// It works with the package's own `egui` or `eframe`, and its own `egui_kittest`.
///
/// ```no_run
/// eventcov_explore::main!(
///     use egui_kittest::Harness;
///
///     fn start(_folder: &std::path::Path) -> Harness<'static, u8> {
///         Harness::new_ui_state(|ui, size| _ = ui.add(egui::Slider::new(size, 8..=32)), 12)
///     }
///
///     fn invariant(size: &u8) -> Result<(), String> {
///         if *size > 0 { Ok(()) } else { Err("the text is invisible".into()) }
///     }
/// );
/// ```
#[macro_export]
macro_rules! main {
    ($($items:tt)*) => {
        $crate::__private::explored! { [$crate::__main] $($items)* }
    };
}

/// Brings into scope what the tests that are printed for failures use.
///
/// That is egui's `Event`, `Key`, `Modifiers`, `PointerButton`, `Role`, `pos2`, `vec2` and the types
/// of the wheel; kittest's `Queryable`; `TempDir`; and these methods of a `Harness`:
///
/// | Method | |
/// |---|---|
/// | `text_rect(text, nth)` | where a text is painted, which need not be a widget |
/// | `says()` | the texts and the states on screen, as the explorer's rules read them |
/// | `id_clashes()` | the id clashes that egui has painted |
/// | `drop_files(folder, names)` | writes the explorer's sample files under the folder, and drops them |
///
/// ```
/// eventcov_explore::prelude!();
///
/// let harness = egui_kittest::Harness::new_ui(|ui| _ = ui.checkbox(&mut true, "Wrap"));
/// assert_eq!(harness.says(), ["Wrap [on]"]);
/// ```
#[macro_export]
macro_rules! prelude {
    () => {
        $crate::__private::explored! { [$crate::__prelude] }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __main {
    ($toolkit:tt [$names:tt $glyphs:tt] $($item:item)*) => {
        $($item)*

        // An `invariant` among the items takes the place of this one.
        #[allow(unused_imports)]
        use $crate::__private::defaults::*;

        $crate::__adapter! { $toolkit }

        fn main() -> ::std::process::ExitCode {
            let setup = $crate::__private::Setup {
                package: ::core::env!("CARGO_PKG_NAME"),
                target: ::core::env!("CARGO_CRATE_NAME"),
                items: &[$(::core::stringify!($item)),*],
            };
            let checks = $crate::__private::Checks { names: $names, glyphs: $glyphs };
            $crate::__private::main(setup, &|folder| {
                __eventcov::Kittest::boxed(start(folder), folder, invariant, checks)
            })
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __prelude {
    ($toolkit:tt $checks:tt) => {
        $crate::__adapter! { $toolkit }
        #[allow(unused_imports)]
        use __eventcov::prelude::*;
    };
}

/// What the macros expand to. It is not public API.
#[doc(hidden)]
pub mod __private {
    pub use eventcov::__widget_reader as widget_reader;
    pub use eventcov::driver::explored;
    pub use tempfile::TempDir;

    pub use crate::egui::{Area, Checks, DrawnLayer, FrameOutput, Gui, Node, Pass, Query};
    pub use crate::input::{Button, Event, Layer, Modifiers, Order, Point, write_samples};
    pub use crate::suite::{Setup, main};

    pub mod defaults {
        pub fn invariant<State>(_: &State) -> Result<(), std::convert::Infallible> {
            Ok(())
        }
    }
}
