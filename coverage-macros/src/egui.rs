//! Finds the caller's egui, which the runtime does not depend on.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use eventcov_syntax::EGUI_PROVIDERS;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, ToTokens};
use syn::parse::ParseStream;
use syn::Token;

use crate::compiler::DEPENDENCIES;
use crate::runtime::is_recording;

/// The first of the providers that the crate depends on.
static PROVIDER: LazyLock<Option<&str>> = LazyLock::new(|| {
    let is_given = |provider: &&str| DEPENDENCIES.iter().any(|it| it.name == *provider);
    EGUI_PROVIDERS.into_iter().find(is_given)
});

pub(crate) fn path(given: Option<&syn::Path>) -> Option<TokenStream> {
    if let Some(given) = given {
        return Some(given.to_token_stream());
    }
    let provider = format_ident!("{}", (*PROVIDER)?);
    Some(if provider == "egui" {
        quote!(::egui)
    } else {
        quote!(::#provider::egui)
    })
}

/// What a function needs for its probes to call `__EventcovEgui`.
pub(crate) fn items(egui: &TokenStream) -> TokenStream {
    quote! {
        type __EventcovEgui = ::eventcov::__private::Egui<#egui::Response, #egui::Context>;
        ::eventcov::__private::accessors_once!(#egui);
    }
}

/// Expands to the accessors for an egui, unless an earlier call in this crate has.
///
/// A copy in each function would double what recording adds to a build, and the runtime finds any
/// one. This is a macro of its own, so that a call which a `cfg` or another macro removes does not
/// count.
pub(crate) fn accessors_once(egui: &TokenStream) -> TokenStream {
    static EXPANDED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut expanded = EXPANDED.lock().unwrap_or_else(PoisonError::into_inner);
    if expanded.insert(egui.to_string()) {
        quote!(::eventcov::__accessors!(#egui);)
    } else {
        TokenStream::new()
    }
}

pub(crate) fn not_found(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "this crate depends on neither `egui` nor `eframe`; give the annotation `egui = path::to::egui`",
    )
}

/// Expands `frame!(context)` or `frame!(context, egui = path)`.
pub(crate) fn frame(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    syn::custom_keyword!(egui);
    let context: syn::Expr = input.parse()?;
    let mut given = None;
    if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        input.parse::<egui>()?;
        input.parse::<Token![=]>()?;
        given = Some(syn::Path::parse_mod_style(input)?);
        input.parse::<Option<Token![,]>>()?;
    }
    if !is_recording() {
        return Ok(quote!({ let _ = &#context; }));
    }
    let egui = path(given.as_ref()).ok_or_else(|| not_found(Span::call_site()))?;
    let items = items(&egui);
    Ok(quote!({ #items __EventcovEgui::frame(&#context); }))
}
