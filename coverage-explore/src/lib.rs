//! Generated tests for an egui application that is annotated for `cargo eventcov`. They perform
//! every pair of events with the pointer and the keys, walk on at random, and shrink what fails.
//!
//! **They press real buttons.** The application is confined to temporary folders and kept off the
//! network. List any other events that must not happen under `never` in the `[explore]` table of
//! `eventcov.toml`.
//!
//! Add a test target with `harness = false`, and fill its file with [`main!`].

mod application;
mod driver;
mod egui;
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
    ($($item:item)*) => {
        $($item)*

        // An `invariant` among the items takes the place of this one.
        #[allow(unused_imports)]
        use $crate::__private::defaults::*;

        fn main() -> ::std::process::ExitCode {
            let setup = $crate::__private::Setup {
                package: ::core::env!("CARGO_PKG_NAME"),
                target: ::core::env!("CARGO_CRATE_NAME"),
                items: &[$(::core::stringify!($item)),*],
            };
            $crate::__private::main(setup, start, invariant)
        }
    };
}

/// What the tests that are printed for failures use.
pub mod prelude {
    pub use egui::accesskit::Role;
    pub use egui::{Event, Key, Modifiers, PointerButton, pos2};
    pub use egui_kittest::kittest::Queryable;
    pub use tempfile::TempDir;
}

/// What [`main!`] expands to. It is not public API.
#[doc(hidden)]
pub mod __private {
    use std::fmt::Display;
    use std::path::Path;
    use std::process::ExitCode;

    use egui_kittest::Harness;

    use crate::egui::Kittest;
    pub use crate::suite::Setup;

    pub mod defaults {
        pub fn invariant<State>(_: &State) -> Result<(), std::convert::Infallible> {
            Ok(())
        }
    }

    pub fn main<State: 'static, Error: Display + 'static>(
        setup: Setup,
        start: fn(&Path) -> Harness<'static, State>,
        invariant: fn(&State) -> Result<(), Error>,
    ) -> ExitCode {
        crate::suite::main(setup, &|folder| {
            Box::new(Kittest {
                harness: start(folder),
                invariant,
            })
        })
    }
}
