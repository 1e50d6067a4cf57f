//! The procedural macros of `eventcov`, which re-exports and documents them.
//!
//! `eventcov-syntax` finds the sites and validates the options. This crate only writes them out:
//! as a table for the registry, and as probes around the user's code.

mod commands;
mod compiler;
mod declaration;
mod drawing;
mod egui;
mod explored;
mod instrument;
mod item;
mod let_chains;
mod parameters;
mod probes;
mod runtime;
mod state;
mod table;
mod temporaries;

use eventcov_syntax::{EventCall, Expose, Found, ScopeOptions};
use proc_macro::TokenStream;
use proc_macro2::Span;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;

use crate::instrument::Instrument;
use crate::runtime::{is_recording, Output};

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro_attribute]
pub fn component(arguments: TokenStream, item: TokenStream) -> TokenStream {
    runtime::expand(Output::Items, || {
        item::expand("component", arguments.into(), item.into())
    })
}

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro_attribute]
pub fn handler(arguments: TokenStream, item: TokenStream) -> TokenStream {
    runtime::expand(Output::Items, || {
        item::expand("handler", arguments.into(), item.into())
    })
}

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro]
pub fn event(input: TokenStream) -> TokenStream {
    let input = input.into();
    if let Some(done) = after_done(&input) {
        return by_value(done).into();
    }
    // Editors still complete in the expression. While recording, syntax that only the compiler
    // understands must not lose the event.
    if let Some(written) = (!is_recording()).then(|| half_typed(&input)).flatten() {
        return quote!({ #written }).into();
    }
    expand(input, |input| {
        let mut call = input
            .parse::<EventCall>()?
            .exposed(&syn::parse_quote!(event), Span::call_site());
        Expose.visit_expr_mut(&mut call);
        let mut instrument = Instrument::new(Found::in_call(&call));
        instrument.visit_expr_mut(&mut call);
        let items = instrument.finish();
        let done = match &call {
            syn::Expr::Macro(call) => after_done(&call.mac.tokens),
            _ => None,
        };
        let expr = by_value(done.unwrap_or_default());
        let errors = instrument.errors();
        let is_plain = items.is_empty() && errors.is_empty();
        Ok(if is_plain {
            expr
        } else {
            quote!({ #errors #items #expr })
        })
    })
}

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro_derive(Events, attributes(event))]
pub fn events(input: TokenStream) -> TokenStream {
    expand(input.into(), |input| Ok(commands::derive(&input.parse()?)))
}

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro]
pub fn dispatch(input: TokenStream) -> TokenStream {
    expand(input.into(), |input| {
        Ok(commands::dispatch(&only_argument(input)?))
    })
}

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro]
pub fn frame(input: TokenStream) -> TokenStream {
    expand(input.into(), egui::frame)
}

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro]
pub fn window(input: TokenStream) -> TokenStream {
    expand(input.into(), |input| {
        ScopeOptions::parse_window(input).map(declare)
    })
}

#[expect(missing_docs, reason = "`eventcov` documents it")]
#[proc_macro]
pub fn dialog(input: TokenStream) -> TokenStream {
    expand(input.into(), |input| {
        ScopeOptions::parse_dialog(input).map(declare)
    })
}

#[doc(hidden)]
#[proc_macro]
pub fn accessors_once(egui: TokenStream) -> TokenStream {
    runtime::expand(Output::Items, || egui::accessors_once(&egui.into()))
}

#[doc(hidden)]
#[proc_macro]
pub fn explored(input: TokenStream) -> TokenStream {
    explored::expand(input.into()).into()
}

fn expand(
    input: proc_macro2::TokenStream,
    expander: fn(ParseStream<'_>) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    runtime::expand(Output::Code, || {
        let output = expander.parse2(input);
        output.unwrap_or_else(syn::Error::into_compile_error)
    })
}

/// The first argument, if it is no expression yet.
fn half_typed(input: &proc_macro2::TokenStream) -> Option<proc_macro2::TokenStream> {
    let begins_well = |input: ParseStream<'_>| {
        input.parse::<syn::Expr>()?;
        input.parse::<proc_macro2::TokenStream>()
    };
    let is_comma =
        |token: &_| matches!(token, proc_macro2::TokenTree::Punct(it) if it.as_char() == ',');
    let first = input.clone().into_iter().take_while(|it| !is_comma(it));
    let first = proc_macro2::TokenStream::from_iter(first);
    (!first.is_empty() && begins_well.parse2(input.clone()).is_err()).then_some(first)
}

fn declare(options: ScopeOptions) -> proc_macro2::TokenStream {
    let items = Instrument::new(Found::in_declaration(&options, Span::call_site())).finish();
    table::as_item(&items)
}

fn only_argument(input: ParseStream<'_>) -> syn::Result<syn::Expr> {
    let expr = input.parse()?;
    input.parse::<Option<syn::Token![,]>>()?;
    Ok(expr)
}

/// What follows the `@` with which an enclosing macro says that it has done this one's work.
fn after_done(input: &proc_macro2::TokenStream) -> Option<proc_macro2::TokenStream> {
    let mut tokens = input.clone().into_iter();
    let is_done =
        matches!(tokens.next()?, proc_macro2::TokenTree::Punct(at) if at.as_char() == '@');
    is_done.then(|| tokens.collect())
}

/// `event!` moves a variable while recording, so it must do so when off too.
fn by_value(expr: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    match syn::parse2(expr.clone()) {
        Ok(place @ (syn::Expr::Path(_) | syn::Expr::Field(_) | syn::Expr::Index(_))) => {
            quote!({ #place })
        }
        _ => expr,
    }
}
