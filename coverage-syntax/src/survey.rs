//! What the annotations of a file leave out, for the audit and for `init`.

use proc_macro2::Span;
use syn::visit_mut::VisitMut;

use crate::choices::Choices;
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
    /// It reads keys, or has a parameter whose input the finder follows.
    pub reads_input: bool,
    /// The sites that annotations make events of.
    pub events: Vec<Covered>,
    /// The fixed list that it returns, if it has no parameters.
    pub choices: Option<Choices>,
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
    /// See [`indirect`](eventcov_protocol::declaration::EventDeclaration::indirect).
    pub is_indirect: bool,
}

/// A site that is an event.
#[derive(Debug)]
pub struct Covered {
    /// The token that makes it a site.
    pub span: Span,
    /// The last part of its id.
    pub name: String,
    /// The rest of its id.
    pub place: Place,
    /// It stands on a widget, and so says when it is drawn.
    pub is_widget: bool,
    /// Its author gave the name.
    pub is_named: bool,
    /// Its label, if that is a literal.
    pub label: Option<String>,
    /// The field that it edits and the code that it triggers, to compare with another's.
    pub effect: String,
    /// Its label or key may come from the function's caller.
    pub varies: bool,
    /// What makes several widgets or keys of it.
    pub repetition: Option<Repetition>,
}

/// What makes several widgets or keys of one site.
#[derive(Clone, Debug)]
pub enum Repetition {
    /// A loop over these choices.
    Loop(Choices),
    /// A local closure.
    Closure {
        /// The variable that holds it.
        name: String,
        /// How often it is called with different arguments, or 0 if the source does not say.
        calls: usize,
    },
}

/// Code that takes input in a way that the finder cannot observe.
#[derive(Clone, Debug)]
pub struct PassedOver {
    /// The token that gave it away.
    pub span: Span,
    /// That token, such as `clicked`.
    pub spelling: String,
    /// Why, as a clause: `it is inside a macro call`.
    pub reason: &'static str,
    /// It is neither a widget nor a plain read of a click or a key.
    pub is_indirect: bool,
    /// It draws controls, so `#[event]` on its statement would own them.
    pub draws: bool,
    /// The function that may account for it.
    pub callee: Option<Callee>,
}

impl PassedOver {
    pub(crate) fn new(token: &syn::Ident, reason: &'static str) -> Self {
        Self {
            span: token.span(),
            spelling: token.to_string(),
            reason,
            is_indirect: false,
            draws: false,
            callee: None,
        }
    }
}

/// A function that input is handed to. If its own code is searched, the input needs no listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The function that holds the site, if that names any key.
    Own,
    /// A function of this name.
    Reader(String),
    /// The method that draws a widget, as `Type::method`.
    Widget(String),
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
    /// A closure is written among its arguments.
    pub takes_closure: bool,
    /// The scope that the call stands in.
    pub place: Place,
    /// The last of the place's `within` is a window or a header, not a menu.
    pub in_window: bool,
    /// A menu is among those.
    pub in_menu: bool,
    /// A scope has been declared for a modal or window that it may show.
    pub is_scoped: bool,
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
