//! Tells the recorder which code is running while egui adds controls.

use eventcov_syntax::{surface_of, DrawingCall};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Signature, Stmt};

use crate::egui;
use crate::probes::{as_type, verbatim};
use crate::table::hidden;

/// The function that is being rewritten.
#[derive(Clone, Default)]
pub(crate) struct Function {
    name: String,
    /// The code at this point is known to run while egui's context is not locked.
    pub(crate) is_drawing: bool,
}

impl Function {
    /// The function, with the statement that has to begin it if it is lent something to draw on.
    pub(crate) fn new(signature: &Signature, egui: Option<&syn::Path>) -> (Self, Option<Stmt>) {
        let mut function = Self {
            name: signature
                .ident
                .to_string()
                .trim_start_matches("r#")
                .to_owned(),
            is_drawing: false,
        };
        let first = surface_of(signature)
            .zip(egui::path(egui))
            .map(|(surface, egui)| {
                let (code, items) = (function.code(&signature.ident, ""), egui::items(&egui));
                let ui = as_type(surface, &quote!(#egui::Ui));
                let context = as_type(surface, &quote!(#egui::Context));
                guard(&quote!(::eventcov::__private::function(#code, {
                    #items
                    __EventcovEgui::frame_of(#ui.map(#egui::Ui::ctx).or(#context))
                })))
            });
        function.is_drawing = first.is_some();
        (function, first)
    }

    /// The statement that goes before a call.
    pub(crate) fn before(&self, call: &DrawingCall<'_>) -> Stmt {
        let code = self.code(call.callee, &call.callee.to_string());
        guard(&quote!(::eventcov::__private::call(#code)))
    }

    fn code(&self, at: &Ident, callee: &str) -> TokenStream {
        let (at, function) = (at.span().unwrap(), &self.name);
        let (file, line, column) = (at.file(), at.line() as u32, at.column() as u32);
        let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
        quote!(&::eventcov::__private::Code {
            package: #package,
            file: #file,
            line: #line,
            column: #column,
            function: #function,
            callee: #callee,
        })
    }
}

fn guard(value: &TokenStream) -> Stmt {
    let variable = hidden("_eventcov_drawing");
    verbatim(quote!(let #variable = #value;))
}
