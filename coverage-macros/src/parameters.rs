//! Moves the parameters of an `async` handler into the block that holds its body.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{parse_quote, FnArg, Pat, Signature};

use crate::table::hidden;

/// Gives each parameter a plain name, and returns the statements that bind it as it was written.
///
/// They are what the compiler puts at the start of an `async fn`, so each value is dropped when it
/// would have been, whether the body uses all, some or none of it.
pub(crate) fn rebind(signature: &mut Signature) -> TokenStream {
    let mut statements = TokenStream::new();
    for (index, input) in signature.inputs.iter_mut().enumerate() {
        let parameter = match input {
            FnArg::Typed(parameter) => parameter,
            // `self` cannot be bound again. Captured whole, it is dropped last, as it must be.
            FnArg::Receiver(receiver) => {
                let receiver = &receiver.self_token;
                statements.extend(quote!(let _ = &#receiver;));
                continue;
            }
        };
        let is_lint = |attribute: &mut syn::Attribute| {
            let levels = ["allow", "expect", "warn", "deny", "forbid"];
            levels.iter().any(|level| attribute.path().is_ident(level))
        };
        let lints = Vec::from_iter(parameter.attrs.extract_if(.., is_lint));
        let cfg = Vec::from_iter(
            parameter
                .attrs
                .iter()
                .filter(|it| it.path().is_ident("cfg")),
        );
        let pattern = &parameter.pat;
        // Other attributes on the function may refer to a parameter by its name.
        let name = variable(pattern).cloned().unwrap_or_else(|| {
            let name = hidden(&format!("_eventcov_{index}"));
            statements.extend(quote!(#(#cfg)* let mut #name = #name; #(#cfg)* let _ = &mut #name;));
            name
        });
        statements.extend(quote!(#(#cfg)* #(#lints)* let #pattern = #name;));
        *parameter.pat = parse_quote!(#name);
    }
    statements
}

/// The variable that takes the whole value. A capital begins the name of a unit struct.
fn variable(pattern: &Pat) -> Option<&syn::Ident> {
    let Pat::Ident(binding) = pattern else {
        return None;
    };
    let is_unit = binding.ident.to_string().starts_with(char::is_uppercase);
    (binding.by_ref.is_none() && binding.subpat.is_none() && !is_unit).then_some(&binding.ident)
}
