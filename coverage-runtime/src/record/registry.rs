//! Collects the sites of a binary, and writes them out when the command asks.
#![expect(unsafe_code, reason = "code must run before `main` and at exit")]

use std::fmt::Write as _;
use std::{env, fs, hint, process};

use super::json::Quoted;
use super::site::Group;
use super::trace;

#[cfg(not(feature = "inventory"))]
mod collector {
    use super::Group;

    pub(super) const MARKER: &str =
        concat!("eventcov-runtime/1/linkme/", env!("CARGO_PKG_VERSION"), ";");

    /// Every annotated item that was linked.
    #[linkme::distributed_slice]
    pub static EVENTCOV_GROUPS: [Group];

    pub(super) fn groups() -> impl Iterator<Item = &'static Group> {
        EVENTCOV_GROUPS.iter()
    }

    /// Adds a [`Group`] to the registry.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __register {
        ($group:expr) => {
            const _: () = {
                #[$crate::__private::linkme::distributed_slice($crate::__private::GROUPS)]
                #[linkme(crate = $crate::__private::linkme)]
                static GROUP: $crate::__private::Group = $group;
            };
        };
    }
}

#[cfg(feature = "inventory")]
mod collector {
    use super::Group;

    pub(super) const MARKER: &str = concat!(
        "eventcov-runtime/1/inventory/",
        env!("CARGO_PKG_VERSION"),
        ";"
    );

    inventory::collect!(Group);

    pub(super) fn groups() -> impl Iterator<Item = &'static Group> {
        inventory::iter::<Group>.into_iter()
    }

    /// Adds a [`Group`] to the registry.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __register {
        ($group:expr) => {
            $crate::__private::inventory::submit! { $group }
        };
    }
}

#[cfg(not(feature = "inventory"))]
pub use collector::EVENTCOV_GROUPS as GROUPS;

const REGISTRY_VARIABLE: &str = "EVENTCOV_REGISTRY";

unsafe extern "C" {
    safe fn atexit(callback: extern "C" fn()) -> std::ffi::c_int;
}

ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn before_main() {
        // The command runs a binary for its registry only if it finds the marker in it, so the
        // marker must be linked exactly when this function is.
        hint::black_box(collector::MARKER);
        // inventory fills itself in constructors, some of which run after this one.
        if cfg!(not(feature = "inventory")) && write_if_asked() {
            process::exit(0);
        }
        atexit(at_exit);
    }
}

extern "C" fn at_exit() {
    write_if_asked();
    trace::flush();
}

fn write_if_asked() -> bool {
    let Some(path) = env::var_os(REGISTRY_VARIABLE) else {
        return false;
    };
    if let Err(error) = fs::write(&path, registry()) {
        trace::complain(format_args!("cannot write {}: {error}", path.display()));
    }
    true
}

/// One site a line, between a header and a count that shows the file to be whole.
fn registry() -> String {
    let mut text = String::from("{\"registry\":1}\n");
    let mut count = 0;
    for group in collector::groups() {
        let krate = group.module.split("::").next().unwrap_or_default();
        for site in group.sites.iter().filter(|site| site.compiled) {
            count += 1;
            let _ = writeln!(
                text,
                r#"{{"site":{{"key":{},"package":{},"crate":{},"declaration":{}}}}}"#,
                site.key,
                Quoted(group.package),
                Quoted(krate),
                site.declaration
            );
        }
    }
    let _ = writeln!(text, r#"{{"count":{count}}}"#);
    text
}
