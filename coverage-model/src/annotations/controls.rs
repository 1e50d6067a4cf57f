//! The controls that egui showed and no site owns.

use eventcov_protocol::trace::UnownedControl;

use super::Assembly;
use crate::report::{UnannotatedKind, UnannotatedSite};
use crate::{FIXED, Location};

impl Assembly {
    /// The entry of such controls in the report, unless they are of another application.
    pub fn unowned(&self, control: &UnownedControl) -> Option<UnannotatedSite> {
        let kind = &control.kind;
        let (location, function, name, fix) = match &control.code {
            Some(code) => {
                let file = self.file_name(&code.package, &code.file)?;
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
                     if your own function draws it, give that `#[component]`{}",
                    if code.callee.is_empty() { "" } else { FIXED }
                );
                (location, Some(code.function.clone()), name, fix)
            }
            None => {
                let site = self.site(control.near?)?;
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
