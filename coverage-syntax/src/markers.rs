//! Our own annotations in a syntax tree: recognising them, and taking them out again.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{AttrStyle, Attribute, BinOp, Expr, Meta, Stmt, Token};

use crate::options::EventOptions;
use crate::tree::{attributes_mut, callee, path_end};

/// One process reads one crate or one workspace, so these hold for all of it.
static CRATE_NAMES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

fn crate_names() -> MutexGuard<'static, BTreeSet<String>> {
    CRATE_NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes `name::handler` and the like annotations too: `name` is a renamed dependency, an alias, or
/// a crate that re-exports the macros.
pub fn add_crate_name(name: &str) {
    crate_names().insert(name.replace('-', "_"));
}

fn is_crate_name(name: &str) -> bool {
    name == "eventcov" || crate_names().contains(name)
}

/// Whether tokens that are not parsed, such as a macro's body, name an annotation with its crate.
pub fn mentions_annotation(tokens: TokenStream) -> bool {
    let tokens = Vec::from_iter(tokens);
    (0..tokens.len()).any(|start| match &tokens[start..] {
        [TokenTree::Group(group), ..] => mentions_annotation(group.stream()),
        [TokenTree::Ident(owner), ..] if owner == "eventcov" => true,
        [
            TokenTree::Ident(owner),
            TokenTree::Punct(_),
            TokenTree::Punct(_),
            TokenTree::Ident(name),
            ..,
        ] => {
            ["component", "handler", "event"]
                .iter()
                .any(|it| name == it)
                && is_crate_name(&owner.to_string())
        }
        _ => false,
    })
}

/// Which annotation an attribute is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marker {
    Component,
    Handler,
    Event,
    Scope,
    /// A call of `event!`, as [`Expose`] leaves it.
    Call,
}

impl Marker {
    pub(crate) fn of(attribute: &Attribute) -> Option<Self> {
        let (owner, name) = path_end(attribute.path());
        let is_inner = matches!(attribute.style, AttrStyle::Inner(_));
        match name.as_str() {
            _ if !owner.is_empty() && !is_crate_name(&owner) => None,
            "event" if is_inner => Some(Self::Call),
            "component" => Some(Self::Component),
            "handler" => Some(Self::Handler),
            "event" => Some(Self::Event),
            "scope" => Some(Self::Scope),
            _ => None,
        }
    }
}

/// The arguments of `event!`.
pub struct EventCall {
    /// What it hands back.
    pub expr: Expr,
    /// Its options, not yet parsed.
    pub options: TokenStream,
}

impl Parse for EventCall {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.is_empty() {
            return Err(input.error("expected a widget, a condition or a statement"));
        }
        let expr = input.parse()?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        let options = input.parse()?;
        Ok(Self { expr, options })
    }
}

impl EventCall {
    /// The call as a node that the finder can look into: `(#![path(options)] expr)`.
    pub fn exposed(self, path: &syn::Path, span: proc_macro2::Span) -> Expr {
        let options = self.options;
        let mut marker: Attribute = syn::parse_quote!(#[#path(#options)]);
        marker.style = AttrStyle::Inner(Default::default());
        Expr::Paren(syn::ExprParen {
            attrs: vec![marker],
            paren_token: syn::token::Paren(span),
            expr: Box::new(self.expr),
        })
    }
}

/// Prepares a tree for the finder, which cannot see into macro calls.
#[derive(Debug)]
pub struct Expose;

impl Expose {
    fn call(call: &syn::Macro) -> Option<Expr> {
        let (owner, name) = path_end(&call.path);
        if name != "event" || !owner.is_empty() && !is_crate_name(&owner) {
            return None;
        }
        // A call with a mistake reports it by itself, and `tracing` has an `event!` too.
        let parsed: EventCall = call.parse_body().ok()?;
        syn::parse2::<EventOptions>(parsed.options.clone()).ok()?;
        let is_log = callee(&parsed.expr).is_some_and(|(owner, _)| owner == "Level");
        (!is_log).then(|| parsed.exposed(&call.path, call.delimiter.span().join()))
    }
}

impl VisitMut for Expose {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        Aliases.visit_file(file);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let Stmt::Macro(call) = statement
            && (call
                .attrs
                .iter()
                .any(|attribute| Marker::of(attribute).is_some())
                || Self::call(&call.mac).is_some())
        {
            let (attrs, mac) = (call.attrs.clone(), call.mac.clone());
            *statement = Stmt::Expr(Expr::Macro(syn::ExprMacro { attrs, mac }), call.semi_token);
        }
        if let Stmt::Expr(expr, _) = statement {
            hoist_attributes(expr);
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Macro(call) = expr
            && let Some(Expr::Paren(mut exposed)) = Self::call(&call.mac)
        {
            exposed.attrs.splice(..0, call.attrs.drain(..));
            *expr = Expr::Paren(exposed);
        }
        match expr {
            // Each side of `&&` and `||` may be an event of its own, unlike a side of `==`.
            Expr::Binary(binary)
                if !matches!(binary.op, BinOp::And(_) | BinOp::Or(_) | BinOp::BitOr(_)) =>
            {
                hoist_attributes(expr)
            }
            Expr::Assign(_) => hoist_attributes(expr),
            // Parentheses that are there for an attribute must not be warned of once it is gone.
            Expr::Paren(paren)
                if paren
                    .attrs
                    .iter()
                    .any(|attribute| Marker::of(attribute).is_some()) =>
            {
                let span = paren.paren_token.span.join();
                paren.paren_token =
                    syn::token::Paren(proc_macro2::Span::call_site().located_at(span));
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    // The finder does not enter these, so a call in them expands by itself.
    fn visit_item_const_mut(&mut self, _: &mut syn::ItemConst) {}
    fn visit_item_static_mut(&mut self, _: &mut syn::ItemStatic) {}
    fn visit_impl_item_const_mut(&mut self, _: &mut syn::ImplItemConst) {}
}

/// Notes `use eventcov as name` and `extern crate eventcov as name`.
struct Aliases;

impl Visit<'_> for Aliases {
    fn visit_use_rename(&mut self, alias: &syn::UseRename) {
        if is_crate_name(&alias.ident.to_string()) {
            add_crate_name(&alias.rename.to_string());
        }
    }

    fn visit_item_extern_crate(&mut self, item: &syn::ItemExternCrate) {
        if let Some((_, alias)) = &item.rename
            && is_crate_name(&item.ident.to_string())
        {
            add_crate_name(&alias.to_string());
        }
    }
}

/// syn gives the attributes of `a = b;` to `a`. Ours are meant for the whole statement.
fn hoist_attributes(statement: &mut Expr) {
    let left = match statement {
        Expr::Assign(assign) => &mut assign.left,
        Expr::Binary(binary) => &mut binary.left,
        _ => return,
    };
    hoist_attributes(left);
    let ours: Vec<_> = attributes_mut(left)
        .into_iter()
        .flat_map(|attrs| attrs.extract_if(.., |attribute| Marker::of(attribute).is_some()))
        .collect();
    if let Some(attrs) = attributes_mut(statement) {
        attrs.extend(ours);
    }
}

/// Takes our attributes off a node that the finder has seen.
///
/// On an item, those that are macros stay, so that their imports are still used. The argument `@` tells them
/// that their work is done.
pub fn strip_attributes(attrs: &mut Vec<Attribute>, on_item: bool) {
    attrs.retain_mut(|attribute| match Marker::of(attribute) {
        Some(Marker::Component | Marker::Handler) if on_item => {
            let path = attribute.path();
            attribute.meta = Meta::List(syn::parse_quote!(#path(@)));
            true
        }
        Some(Marker::Call) | None => true,
        Some(_) => false,
    });
}

/// Turns an exposed call back into one of `event!`, with `@` to say that its work is done.
pub fn restore_call(expr: &mut Expr) {
    let Expr::Paren(paren) = expr else { return };
    let Some(call) = paren
        .attrs
        .pop_if(|last| Marker::of(last) == Some(Marker::Call))
    else {
        return;
    };
    let inner = &paren.expr;
    let mac = syn::Macro {
        path: call.path().clone(),
        bang_token: Token![!](paren.paren_token.span.open()),
        delimiter: syn::MacroDelimiter::Paren(paren.paren_token),
        tokens: quote!(@ #inner),
    };
    let attrs = std::mem::take(&mut paren.attrs);
    *expr = Expr::Macro(syn::ExprMacro { attrs, mac });
}

/// Parses the arguments of an attribute, which need not have any.
pub(crate) fn arguments<T>(
    attribute: &Attribute,
    parser: fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<T> {
    match &attribute.meta {
        Meta::Path(_) => parser.parse2(TokenStream::new()),
        _ => attribute.parse_args_with(parser),
    }
}
