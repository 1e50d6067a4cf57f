//! `#[component]` and `#[handler]`.

use eventcov_syntax::{Expose, Found};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::Item;

use crate::instrument::Instrument;
use crate::{after_done, table};

pub(crate) fn expand(name: &str, arguments: TokenStream, written: TokenStream) -> TokenStream {
    if after_done(&arguments).is_some() {
        return written;
    }
    // With the attribute put back, this item is like the annotated items inside it.
    let attribute = Ident::new(name, Span::call_site());
    let Ok(mut item) = syn::parse2::<Item>(quote!(#[#attribute(#arguments)] #written)) else {
        // The compiler explains a syntax error better, and editors still complete in the item.
        return without_helpers(written);
    };
    if let Some(message) = misplaced(name, &item) {
        let error = syn::Error::new(Span::call_site(), message).to_compile_error();
        let item = without_helpers(written);
        return quote!(#error #item);
    }

    Expose.visit_item_mut(&mut item);
    let mut instrument = Instrument::new(Found::in_item(&item));
    instrument.visit_item_mut(&mut item);
    let beside = table::as_item(&instrument.finish());
    if let Item::Fn(syn::ItemFn { attrs, .. })
    | Item::Impl(syn::ItemImpl { attrs, .. })
    | Item::Trait(syn::ItemTrait { attrs, .. })
    | Item::Mod(syn::ItemMod { attrs, .. }) = &mut item
    {
        attrs.remove(0);
    }
    let errors = instrument.errors();
    quote!(#errors #item #beside)
}

fn misplaced(name: &str, item: &Item) -> Option<&'static str> {
    match (name, item) {
        (_, Item::Fn(_)) | ("component", Item::Impl(_) | Item::Trait(_)) => None,
        ("component", Item::Mod(module)) if module.content.is_some() => None,
        ("component", _) => {
            Some("`#[component]` belongs on a function with a body, an impl or an inline module")
        }
        (_, Item::Enum(_)) => Some("on a command enum, write `#[derive(eventcov::Events)]`"),
        _ => Some("`#[handler]` belongs on a function or method with a body"),
    }
}

/// Removes `#[event]` and `#[scope]`, each of which would be one more error.
fn without_helpers(tokens: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut is_enum = false;
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            is_enum |= matches!(&token, TokenTree::Ident(keyword) if keyword == "enum");
            kept.push(token);
            continue;
        };
        let is_hash =
            |last: &mut TokenTree| matches!(last, TokenTree::Punct(hash) if hash.as_char() == '#');
        if is_helper(group) && kept.pop_if(is_hash).is_some() {
            continue;
        }
        if is_enum && group.delimiter() == Delimiter::Brace {
            is_enum = false;
            kept.push(token);
        } else {
            let mut inner = Group::new(group.delimiter(), without_helpers(group.stream()));
            inner.set_span(group.span());
            kept.push(inner.into());
        }
    }
    kept.into_iter().collect()
}

fn is_helper(group: &Group) -> bool {
    let first = group.stream().into_iter().next();
    group.delimiter() == Delimiter::Bracket
        && matches!(first, Some(TokenTree::Ident(name)) if name == "event" || name == "scope")
}
