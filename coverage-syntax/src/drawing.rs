//! The code that may draw controls, going by whether it is handed a `Ui` or a `Context`.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Expr, FnArg, Ident, Signature};

use crate::members::is_lent_under_lock;
use crate::tree::{borrowed_type, path_end, referent};
use crate::vocabulary::is_ui;

/// The methods of `Ui` that draw one control and no more.
const SINGLE_CONTROLS: &str = "button small_button link hyperlink hyperlink_to checkbox radio \
    radio_value selectable_label selectable_value toggle_value text_edit_singleline \
    text_edit_multiline code_editor interact allocate_response allocate_exact_size allocate_rect \
    allocate_at_least allocate_painter";

/// The methods of `Ui` that are called most, and draw no control.
const NO_CONTROLS: &str = "label heading monospace small strong weak code colored_label separator \
    spinner image add_space end_row ctx id painter painter_at style style_mut spacing spacing_mut \
    visuals visuals_mut available_width available_height available_size available_rect_before_wrap \
    max_rect min_rect clip_rect cursor is_enabled is_rect_visible make_persistent_id close disable \
    allocate_space text_style_height";

/// A call that may draw controls.
pub struct DrawingCall<'a> {
    /// The function, method or macro.
    pub callee: &'a Ident,
    /// It draws just the widget whose response it returns.
    pub is_single: bool,
}

impl<'a> DrawingCall<'a> {
    /// Recognises the call itself, whatever is nested in it.
    pub fn of(expr: &'a Expr) -> Option<Self> {
        Self::lent(expr, |argument| is_ui(argument) || is_context(argument))
    }

    /// Recognises a macro that mentions a `Ui`.
    pub fn of_macro(call: &'a syn::Macro) -> Option<Self> {
        let callee = &call.path.segments.last()?.ident;
        let is_single = false;
        mentions_ui(call.tokens.clone()).then_some(Self { callee, is_single })
    }

    fn lent(expr: &'a Expr, is_surface: fn(&Expr) -> bool) -> Option<Self> {
        let (callee, is_single) = match expr {
            Expr::Macro(call) => return Self::of_macro(&call.mac),
            Expr::Call(call) if call.args.iter().any(is_surface) => match &*call.func {
                Expr::Path(path) => (&path.path.segments.last()?.ident, false),
                _ => return None,
            },
            Expr::MethodCall(call) if call.args.iter().any(is_surface) => (&call.method, false),
            Expr::MethodCall(call) if is_ui(&call.receiver) => {
                let is_among = |names: &str| names.split(' ').any(|name| call.method == name);
                // The closure of a container is searched by itself.
                let is_container = matches!(call.args.last(), Some(Expr::Closure(_)));
                if is_container
                    || is_among(NO_CONTROLS)
                    || call.method.to_string().starts_with("set_")
                {
                    return None;
                }
                (&call.method, is_among(SINGLE_CONTROLS))
            }
            // What hands out a `Ui`, such as a table's cell, may be a control itself.
            Expr::MethodCall(call) => match call.args.last() {
                Some(Expr::Closure(closure)) if takes_ui(closure) => (&call.method, false),
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { callee, is_single })
    }
}

/// Whether any call in the expression may draw. Without `by_context`, only a `Ui` counts, since a
/// handler too is often lent the `Context`.
pub(crate) fn may_draw(expr: &Expr, by_context: bool) -> bool {
    struct Search {
        by_context: bool,
        found: bool,
    }
    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            self.found |= match self.by_context {
                true => DrawingCall::of(expr).is_some(),
                false => DrawingCall::lent(expr, is_ui).is_some(),
            };
            if !self.found {
                visit::visit_expr(self, expr);
            }
        }

        fn visit_stmt_macro(&mut self, statement: &syn::StmtMacro) {
            self.found |= DrawingCall::of_macro(&statement.mac).is_some();
        }
    }
    let found = false;
    let mut search = Search { by_context, found };
    search.visit_expr(expr);
    search.found
}

/// The parameter through which a function draws: a reference to a `Ui`, or else to a `Context`.
/// One that is also lent what egui keeps under its lock may be called while that is held.
pub fn surface_of(signature: &Signature) -> Option<&Ident> {
    let lent = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some((parameter, borrowed_type(&parameter.ty)?)),
        FnArg::Receiver(_) => None,
    });
    let lent = Vec::from_iter(lent);
    let of_type = |wanted: &str| {
        // An attribute may be a `cfg`.
        let (parameter, _) = lent
            .iter()
            .find(|(it, name)| name == wanted && it.attrs.is_empty())?;
        match &*parameter.pat {
            syn::Pat::Ident(variable) => Some(&variable.ident),
            _ => None,
        }
    };
    let may_be_locked = lent.iter().any(|(_, name)| is_lent_under_lock(name));
    let is_plain = signature.constness.is_none() && signature.asyncness.is_none();
    (of_type("Ui").or_else(|| of_type("Context"))).filter(|_| is_plain && !may_be_locked)
}

/// Whether a closure is handed a `Ui`.
pub fn takes_ui(closure: &syn::ExprClosure) -> bool {
    closure.inputs.iter().any(|input| {
        let pattern = match input {
            syn::Pat::Type(typed) => &*typed.pat,
            pattern => pattern,
        };
        matches!(pattern, syn::Pat::Ident(variable) if variable.ident == "ui")
    })
}

fn is_context(expr: &Expr) -> bool {
    let is_named_so = |name: &str| {
        name.split('_')
            .any(|word| word == "ctx" || word == "context")
    };
    match referent(expr) {
        Expr::Path(path) => is_named_so(&path_end(&path.path).1),
        Expr::MethodCall(call) => is_named_so(&call.method.to_string()),
        Expr::Field(field) => matches!(&field.member, syn::Member::Named(name) if name == "ctx"),
        _ => false,
    }
}

fn mentions_ui(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == "ui",
        TokenTree::Group(group) => mentions_ui(group.stream()),
        _ => false,
    })
}
