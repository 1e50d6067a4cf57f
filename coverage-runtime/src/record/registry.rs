//! Collects the sites of a binary, and writes them out when the command asks.
#![expect(unsafe_code, reason = "code must run before `main` and at exit")]

use std::any::{Any, TypeId};
use std::sync::LazyLock;
use std::{env, fs, hint, process};

use eventcov_protocol::declaration::REGISTRY;
use eventcov_protocol::json::{Json, Object};
use eventcov_protocol::variables;

use super::site::Group;
use super::trace;

/// What an expansion registers.
#[derive(Debug)]
pub enum Entry {
    /// The sites of an annotated item.
    Group(Group),
    /// A crate's [`Accessors`](super::Accessors).
    Accessors(&'static (dyn Any + Send + Sync)),
}

#[cfg(not(feature = "inventory"))]
mod collector {
    use super::Entry;

    pub(super) const MARKER: &str = eventcov_protocol::marker!("linkme");

    /// All that was linked.
    #[linkme::distributed_slice]
    pub static EVENTCOV_ENTRIES: [Entry];

    /// lld-link crashes on an empty slice: <https://github.com/dtolnay/linkme/issues/114>.
    #[linkme::distributed_slice(EVENTCOV_ENTRIES)]
    static PLACEHOLDER: Entry = Entry::Accessors(&());

    pub(super) fn entries() -> impl Iterator<Item = &'static Entry> {
        EVENTCOV_ENTRIES.iter()
    }

    /// Adds an [`Entry`] to the registry.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __register {
        ($entry:expr) => {
            const _: () = {
                #[$crate::__private::linkme::distributed_slice($crate::__private::ENTRIES)]
                #[linkme(crate = $crate::__private::linkme)]
                static ENTRY: $crate::__private::Entry = $entry;
            };
        };
    }
}

#[cfg(feature = "inventory")]
mod collector {
    use super::Entry;

    pub(super) const MARKER: &str = eventcov_protocol::marker!("inventory");

    inventory::collect!(Entry);

    pub(super) fn entries() -> impl Iterator<Item = &'static Entry> {
        inventory::iter::<Entry>.into_iter()
    }

    /// Adds an [`Entry`] to the registry.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __register {
        ($entry:expr) => {
            $crate::__private::inventory::submit! { $entry }
        };
    }
}

#[cfg(not(feature = "inventory"))]
pub use collector::EVENTCOV_ENTRIES as ENTRIES;

/// The accessors of the first annotated crate that has them of this type.
pub(super) fn accessors(wanted: TypeId) -> Option<&'static dyn Any> {
    static TABLES: LazyLock<Vec<&(dyn Any + Send + Sync)>> = LazyLock::new(|| {
        let tables = collector::entries().filter_map(|entry| match entry {
            Entry::Accessors(table) => Some(*table),
            Entry::Group(_) => None,
        });
        tables.collect()
    });
    let mut tables = TABLES.iter().map(|&table| table as &dyn Any);
    tables.find(|&table| table.type_id() == wanted)
}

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
    let Some(path) = env::var_os(variables::REGISTRY) else {
        return false;
    };
    if let Err(error) = fs::write(&path, registry()) {
        trace::complain(format_args!("cannot write {}: {error}", path.display()));
    }
    true
}

/// One site a line, between a header and a count that shows the file to be whole.
fn registry() -> String {
    let mut text = REGISTRY.header();
    let mut count = 0_usize;
    for entry in collector::entries() {
        let Entry::Group(group) = entry else {
            continue;
        };
        let krate = group.module.split("::").next().unwrap_or_default();
        for site in group.sites.iter().filter(|site| site.compiled) {
            count += 1;
            let members = Object::with("key", &site.key)
                .member("package", &group.package)
                .member("crate", &krate)
                .verbatim("declaration", site.declaration);
            Object::with("site", &members).write(&mut text);
            text.push('\n');
        }
    }
    text + &Object::with("count", &count).to_json() + "\n"
}
