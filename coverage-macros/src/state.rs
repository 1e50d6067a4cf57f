//! Shows the recorder the state that a handler works on, by which it tells instances apart.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{parse_quote, FnArg, Pat, ReceiverKind, Signature, Stmt, Type};

use crate::table::hidden;

/// The first statement of a handler that borrows its state: `self`, or else its first `&mut`.
pub(crate) fn probe(signature: &Signature) -> Option<Stmt> {
    let state = match signature.receiver() {
        Some(receiver) => {
            let (name, kind) = (&receiver.self_token, &receiver.kind);
            matches!(kind, ReceiverKind::Reference(..)).then(|| quote!(#name))
        }
        None => signature.inputs.iter().find_map(borrowed_state),
    }?;
    let guard = hidden("_eventcov_handling");
    Some(parse_quote!(let #guard = ::eventcov::__private::handling(&*#state);))
}

fn borrowed_state(input: &FnArg) -> Option<TokenStream> {
    let FnArg::Typed(parameter) = input else {
        return None;
    };
    let (Pat::Ident(binding), Type::Reference(reference)) = (&*parameter.pat, &*parameter.ty)
    else {
        return None;
    };
    let is_ui = matches!(&*reference.elem, Type::Path(it)
        if it.path.segments.last().is_some_and(|last| last.ident == "Ui"));
    // An attribute may be a `cfg`.
    let is_plain = parameter.attrs.is_empty() && binding.by_ref.is_none();
    let name = &binding.ident;
    (reference.mutability.is_some() && is_plain && !is_ui).then(|| quote!(#name))
}
