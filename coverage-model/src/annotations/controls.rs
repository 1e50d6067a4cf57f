//! The controls that egui showed and no site owns.

use serde::Deserialize;

use super::{Assembly, SiteKey};
use crate::Location;
use crate::report::{UnannotatedKind, UnannotatedSite};

/// The controls of one kind in one place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct UnownedControl {
    /// The annotated code that was running when they were drawn.
    code: Option<Code>,
    /// If none was, the site that was drawn next to them.
    near: Option<SiteKey>,
    /// Such as "button".
    kind: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Code {
    package: String,
    file: String,
    line: u32,
    column: u32,
    function: String,
    /// Empty for the function as a whole.
    callee: String,
}

impl UnownedControl {
    /// Its entry in the report, unless it is of another application.
    pub fn entry(&self, assembly: &Assembly) -> Option<UnannotatedSite> {
        let kind = &self.kind;
        let (location, function, name, fix) = match &self.code {
            Some(code) => {
                let file = assembly.file_name(&code.package, &code.file)?;
                let location = Location {
                    column: Some(code.column),
                    ..Location::new(file, code.line)
                };
                let (name, statement) = match &*code.callee {
                    "" => (kind.clone(), "the statement in this function that draws it"),
                    callee if callee == kind => (kind.clone(), "this statement"),
                    callee => (format!("{kind} from {callee}"), "this statement"),
                };
                let fix = format!(
                    "put `#[event]` on {statement}, or `#[event(skip = \"…\")]` if it is no event; \
                     if your own function draws it, give that `#[component]`"
                );
                (location, Some(code.function.clone()), name, fix)
            }
            None => {
                let site = assembly.site(self.near?)?;
                let fix = "put `#[component]` on the function that draws it, which is not this one";
                let (function, name) =
                    (site.declaration.function.clone(), format!("{kind} nearby"));
                let location = Location {
                    lines: None,
                    triggers: Box::default(),
                    ..site.location()
                };
                (location, function, name, fix.to_owned())
            }
        };
        Some(UnannotatedSite {
            location,
            function,
            name,
            fix,
            kind: UnannotatedKind::Control,
        })
    }
}
