//! What the caller calls the crate `eventcov`.
//!
//! Every expansion writes `::eventcov::__…`, and [`expand`] gives that the caller's name for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::LazyLock;

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::compiler::DEPENDENCIES;

const OWN_NAME: &str = "eventcov";

/// `None` if the caller has the macros only through another crate.
static NAME: LazyLock<Option<&str>> = LazyLock::new(|| {
    if DEPENDENCIES.is_empty() || DEPENDENCIES.iter().any(|it| it.name == OWN_NAME) {
        return Some(OWN_NAME);
    }
    let renamed = DEPENDENCIES.iter().find(|it| it.own_name == OWN_NAME);
    renamed.map(|it| it.name.as_str())
});

/// Otherwise the macros validate their options and leave the code as it was written.
pub(crate) fn is_recording() -> bool {
    cfg!(feature = "record") && NAME.is_some()
}

/// What a macro expands to.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    Items,
    Code,
}

/// Runs the expander of any macro.
pub(crate) fn expand(
    output: Output,
    expander: impl FnOnce() -> TokenStream,
) -> proc_macro::TokenStream {
    for name in NAME.map(str::to_owned).into_iter().chain(written_name()) {
        eventcov_syntax::add_crate_name(&name);
    }
    let tokens = expander();
    match *NAME {
        _ if !cfg!(feature = "record") => tokens,
        Some(OWN_NAME) => tokens,
        Some(name) => renamed(tokens, name),
        None => refused(tokens, output),
    }
    .into()
}

/// The `cov` of `#[cov::component]`, which may be an alias or a crate that re-exports the macros.
fn written_name() -> Option<String> {
    let call = Span::call_site().source_text()?;
    let path = call.split(['(', '!', ']']).next()?;
    let owner = path.rsplit("::").nth(1)?;
    Some(owner.trim_matches(['#', '[', '$', ' ']).to_owned())
}

fn renamed(tokens: TokenStream, name: &str) -> TokenStream {
    let mut tokens = Vec::from_iter(tokens);
    for index in 0..tokens.len() {
        tokens[index] = match &tokens[index..] {
            [TokenTree::Group(group), ..] => {
                let mut inner = Group::new(group.delimiter(), renamed(group.stream(), name));
                inner.set_span(group.span());
                inner.into()
            }
            [TokenTree::Ident(owner), TokenTree::Punct(_), TokenTree::Punct(_), TokenTree::Ident(item), ..]
                if owner == OWN_NAME && item.to_string().starts_with("__") =>
            {
                Ident::new_raw(name, owner.span()).into()
            }
            _ => continue,
        };
    }
    tokens.into_iter().collect()
}

/// Only the first annotation of a crate says so.
fn refused(tokens: TokenStream, output: Output) -> TokenStream {
    static IS_SAID: AtomicBool = AtomicBool::new(false);
    if IS_SAID.swap(true, Ordering::Relaxed) {
        return tokens;
    }
    let message = "to be recorded, a crate with annotations must depend on `eventcov` itself; \
        add it to this package's `[dependencies]`, under any name";
    let error = syn::Error::new(Span::call_site(), message).into_compile_error();
    match output {
        Output::Items => quote!(#error #tokens),
        Output::Code => error,
    }
}
