//! Finds the caller's egui, which the runtime does not depend on.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, fs};

use eventcov_syntax::EGUI_PROVIDERS;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Token;
use syn::parse::ParseStream;

use crate::RECORDING;

/// The first of the providers that the compiler was given with `--extern`.
static PROVIDER: LazyLock<Option<&str>> = LazyLock::new(|| {
    let mut arguments = Vec::new();
    for argument in env::args_os() {
        let argument = argument.to_string_lossy();
        // Cargo passes a long command line in a file.
        match argument.strip_prefix('@').map(fs::read_to_string) {
            Some(Ok(lines)) => arguments.extend(lines.lines().map(str::to_owned)),
            _ => arguments.push(argument.into_owned()),
        }
    }
    let externs = extern_names(&arguments);
    EGUI_PROVIDERS
        .into_iter()
        .find(|provider| externs.contains(provider))
});

fn extern_names(arguments: &[String]) -> Vec<&str> {
    let apart = arguments
        .windows(2)
        .filter(|pair| pair[0] == "--extern")
        .map(|pair| pair[1].as_str());
    let joined = arguments
        .iter()
        .filter_map(|argument| argument.strip_prefix("--extern="));
    let names = apart
        .chain(joined)
        .filter_map(|value| value.split('=').next()?.rsplit(':').next());
    names.collect()
}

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
    if !RECORDING {
        return Ok(quote!({ let _ = &#context; }));
    }
    let egui = path(given.as_ref()).ok_or_else(|| not_found(Span::call_site()))?;
    let items = items(&egui);
    Ok(quote!({ #items __EventcovEgui::frame(&#context); }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_each_spelling_of_extern() {
        let line = "rustc --extern egui=/a=b/libegui.rlib --extern=eframe --extern priv:log=c:/log -L egui_winit";
        let arguments: Vec<_> = line.split(' ').map(str::to_owned).collect();
        assert_eq!(super::extern_names(&arguments), ["egui", "log", "eframe"]);
    }
}
