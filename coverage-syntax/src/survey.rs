//! What the annotations of a file leave out, for the audit and for `init`.

use proc_macro2::Span;
use syn::visit_mut::VisitMut;

use crate::finder;
use crate::markers::Expose;
use crate::relay::Relay;
use crate::site::Place;

/// One function, without the functions that are declared inside it.
#[derive(Debug)]
pub struct Function {
    /// Its name.
    pub name: syn::Ident,
    /// `#[component]` stands on it, or on an item around it.
    pub is_component: bool,
    /// It is a handler, or is marked `forwards` or `skip`.
    pub is_handler: bool,
    /// What it hands on to its callers, if it returns only that.
    pub relay: Option<Relay>,
    /// The scope of its body.
    pub place: Place,
    /// The number of its sites that annotations make events of.
    pub events: usize,
    /// One of them takes its label or key from a variable, and has no `name` or `each`.
    pub has_varying_event: bool,
    /// Those of them that a loop over fixed choices makes so.
    pub choices: Vec<Choices>,
    /// The sites that `#[component]` would make events of.
    pub uncovered: Vec<Uncovered>,
    /// What looks like a site, and which `#[component]` passes over.
    pub passed_over: Vec<PassedOver>,
    /// The modals, windows and viewports that have no declared scope.
    pub containers: Vec<Container>,
    /// The functions and methods that it calls, and the variants that it names.
    pub calls: Vec<Call>,
}

/// An interactive site that no annotation covers.
#[derive(Debug)]
pub struct Uncovered {
    /// The token that makes it a site.
    pub span: Span,
    /// The last part of the id that it would get.
    pub name: String,
    /// The method or widget that gave it away, such as `clicked`, `checkbox` or `key_pressed`.
    pub spelling: String,
    /// It reads whichever key a variable holds.
    pub is_any_key: bool,
}

/// One event that stands for all the fixed choices of a loop.
#[derive(Debug)]
pub struct Choices {
    /// The token that makes it a site.
    pub span: Span,
    /// The last part of its id.
    pub name: String,
    /// The choices, if the loop lists them as strings.
    pub labels: Vec<String>,
}

/// Code that takes input in a way that the finder cannot observe.
#[derive(Debug)]
pub struct PassedOver {
    /// The token that gave it away.
    pub span: Span,
    /// That token, such as `clicked`.
    pub spelling: String,
    /// Why, as a clause: `it is inside a macro call`.
    pub reason: &'static str,
}

/// A modal, a window or a viewport.
#[derive(Debug)]
pub struct Container {
    /// The method that shows it.
    pub span: Span,
    /// `Modal`, `Window` or `viewport`.
    pub kind: &'static str,
    /// Its title or id, if that is a literal.
    pub title: Option<String>,
    /// The arguments of that method.
    pub body: Span,
    /// Sites stand directly in it.
    pub holds_sites: bool,
}

/// A call of a function or method, or a capitalised path such as a variant's.
#[derive(Debug)]
pub struct Call {
    /// The last segment of its name.
    pub name: syn::Ident,
    /// It is a method called on `self`.
    pub on_self: bool,
    /// The words of its first argument that holds any, as a label would.
    pub text: Option<String>,
    /// The scope that the call stands in.
    pub place: Place,
    /// The last of the place's `within` is a window or a header, not a menu.
    pub in_window: bool,
    /// If the function is a helper that reads a click, this call needs no further annotation.
    pub is_covered: bool,
}

/// Every function of a file that has a body and is no test, in the order of the source.
///
/// Mistakes in annotations are left for the compiler to report.
pub fn survey(file: &syn::File) -> Vec<Function> {
    let mut file = file.clone();
    Expose.visit_file_mut(&mut file);
    finder::survey(&file)
}
