//! `#[derive(Events)]` and `dispatch!`.

use eventcov_protocol::declaration::Role;
use eventcov_syntax::Found;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Expr};

use crate::instrument::Instrument;
use crate::runtime::is_recording;
use crate::table::hidden;

pub(crate) fn derive(input: &DeriveInput) -> TokenStream {
    let instrument = Instrument::new(Found::in_commands(input));
    let (errors, items) = (instrument.errors(), instrument.finish());
    if !is_recording() {
        return errors;
    }
    let variants = match &input.data {
        Data::Enum(commands) if errors.is_empty() => commands.variants.iter().collect(),
        _ => Vec::new(),
    };
    let tables = instrument.tables();
    let arms = variants.iter().enumerate().filter_map(|(site, variant)| {
        // `label` may name the variant's fields.
        let has_label = match &tables.site(site).role {
            Role::Event(_) => tables.site(site).label.is_some(),
            Role::Forwards => false,
            _ => return None,
        };
        let fields = variant
            .fields
            .members()
            .filter(|_| has_label)
            .map(|member| match &member {
                syn::Member::Named(name) => quote!(#name),
                syn::Member::Unnamed(index) => {
                    let name = format_ident!("_{}", index);
                    quote!(#index: #name)
                }
            });
        let (name, enter) = (&variant.ident, tables.enter(site));
        let uses = variant
            .fields
            .iter()
            .filter(|_| has_label)
            .filter_map(|field| field.ident.as_ref());
        Some(quote!(Self::#name { #(#fields,)* .. } => {
            #(let _ = #uses;)*
            ::core::option::Option::Some(#enter)
        }))
    });
    let arms: Vec<_> = arms.collect();
    let none = quote!(::core::option::Option::None);
    let others = (arms.len() < variants.len()).then(|| quote!(_ => #none));
    let body = if arms.is_empty() {
        none
    } else {
        quote!(match self { #(#arms)* #others })
    };
    let (name, visibility) = (&input.ident, &input.vis);
    // With the user's spans, `single_use_lifetimes` would take the impl for theirs.
    let mut generics = input.generics.clone();
    for parameter in generics.lifetimes_mut() {
        parameter.lifetime.set_span(proc_macro2::Span::call_site());
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #errors
        const _: () = {
            #items
            impl #parameters #name #arguments #bounds {
                #[doc(hidden)]
                #visibility fn __eventcov_dispatch(&self) -> ::core::option::Option<::eventcov::__private::Entered> {
                    #body
                }
            }
        };
    }
}

/// A `let`, so that the handlers in the rest of the block are part of the command.
pub(crate) fn dispatch(command: &Expr) -> TokenStream {
    if !is_recording() {
        return quote!(let _ = &#command;);
    }
    let guard = hidden("_eventcov_entered");
    quote!(let #guard = (#command).__eventcov_dispatch();)
}
