//! The code of each probe.
//!
//! A probe must not change when the user's temporaries are dropped, or what is moved. So it runs
//! first in a tuple, `(probe, code).1`, or afterwards in a `match` that hands the value back. A
//! block around the code is harmless too, since this crate's edition is 2021.

use eventcov_syntax::{attributes_mut, Awaits, Check, Probe, ProbeKind, Subject, Test, TypeCheck};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, ToTokens};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Block, Expr, Stmt};

use crate::table::{hidden, Tables};
use crate::temporaries::{self, Borrows};

/// What a probe's code refers to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    /// It does less without egui.
    EguiIfAny,
    /// It is left out without egui.
    EguiOrAbsent,
    Egui,
    /// egui, and the types that its menus and modals return.
    Containers,
}

impl Needs {
    pub(crate) fn of(kind: &ProbeKind) -> Self {
        match kind {
            ProbeKind::Menu | ProbeKind::Condition(Some(TypeCheck::Modal(_))) => Self::Containers,
            ProbeKind::Response(_, None) | ProbeKind::Frame(_) => Self::EguiOrAbsent,
            ProbeKind::Response(..)
            | ProbeKind::Lookup { .. }
            | ProbeKind::Condition(Some(_))
            | ProbeKind::Unless(Some(_))
            | ProbeKind::Before(..)
            | ProbeKind::Triggered(Some(_)) => Self::Egui,
            ProbeKind::Value { .. } => Self::EguiIfAny,
            _ => Self::Nothing,
        }
    }
}

impl Tables {
    pub(crate) fn wrap_expression(&self, expr: &mut Expr, probe: &Probe) {
        let attrs = take_outer_attributes(expr);
        let awaits = Awaits::within(|awaits| awaits.visit_expr(expr));
        let code = std::mem::replace(expr, Expr::PLACEHOLDER);
        let kind = match &probe.kind {
            ProbeKind::Value { .. } if Borrows::of(&code) == Borrows::InParts => {
                &ProbeKind::Handler
            }
            kind => kind,
        };
        *expr = if let Some(statement) = self.statement(probe.site, kind, awaits) {
            in_block(attrs, statement, code)
        } else {
            let wrapped = self.around(&code, probe, awaits);
            let wrapped = match self.label(probe.site) {
                Some(label) => quote!({ #label; #wrapped }),
                None => wrapped,
            };
            Expr::Paren(syn::ExprParen {
                attrs,
                paren_token: Default::default(),
                expr: Box::new(Expr::Verbatim(wrapped)),
            })
        };
    }

    pub(crate) fn wrap_block(
        &self,
        block: &mut Block,
        probe: &Probe,
        parameters: Option<&TokenStream>,
    ) {
        if let ProbeKind::AsyncHandler(output) = &probe.kind {
            block.stmts = vec![Stmt::Expr(
                Expr::Verbatim(self.polled(block, probe.site, parameters, output)),
                None,
            )];
        }
        let awaits = Awaits::within(|awaits| awaits.visit_block(block));
        block
            .stmts
            .splice(..0, self.statement(probe.site, &probe.kind, awaits));
    }

    /// The probes that are a statement in front of the code.
    pub(crate) fn statement(&self, index: usize, kind: &ProbeKind, awaits: bool) -> Option<Stmt> {
        let site = self.reference(index);
        let guard = match kind {
            ProbeKind::Handler => self.enter(index),
            ProbeKind::Owns => quote!(::eventcov::__private::owns(#site)),
            ProbeKind::Uses => quote!(::eventcov::__private::uses(#site)),
            ProbeKind::Triggered(type_check) => {
                let (label, is_egui) = (
                    self.label(index).into_iter(),
                    self.type_check(index, type_check.as_ref()),
                );
                quote!({ #(#label;)* ::eventcov::__private::triggered(#site, #is_egui) })
            }
            ProbeKind::Before(check, cfg) => {
                let (label, holds) = (self.label(index).into_iter(), self.check(index, check));
                return Some(verbatim(quote!(#(#[cfg(#cfg)])* {
                    #(#label;)*
                    ::eventcov::__private::condition(#site, #holds);
                })));
            }
            // Only the tail of a block is still reborrowed as an argument is.
            ProbeKind::Opened(flag) => {
                let flag = as_type(flag, &quote!(bool));
                return Some(verbatim(
                    quote!(::eventcov::__private::opened(#site, #flag);),
                ));
            }
            _ => return None,
        };
        // The thread runs other tasks during an `await`, and those are not part of this event.
        let variable = if awaits {
            quote!(_)
        } else {
            hidden("_eventcov_guard").into_token_stream()
        };
        Some(verbatim(quote!(let #variable = #guard;)))
    }

    fn around(&self, code: &Expr, probe: &Probe, awaits: bool) -> TokenStream {
        let (site, value) = (self.reference(probe.site), hidden(Subject::VALUE));
        let egui = self.egui(probe.site);
        let before = |probe: TokenStream| quote!((#probe, #code).1);
        let after = |probe: TokenStream| quote!(match (#code) { #value => { #probe; #value } });
        match &probe.kind {
            ProbeKind::Response(subject, test) => {
                let (Subject::Value(response) | Subject::Place(response)) = subject;
                let response = as_type(response, &quote!(#egui::Response));
                let read = match test.as_ref().map(|test| tester(test, egui)) {
                    Some(test) => quote!(__EventcovEgui::read(#site, #response, #test)),
                    None => quote!(__EventcovEgui::shown(#site, #response)),
                };
                if matches!(subject, Subject::Place(_)) {
                    before(read)
                } else {
                    after(read)
                }
            }
            ProbeKind::Lookup { ui, id, test } => {
                let (ui, test, found) = (
                    as_type(ui, &quote!(#egui::Ui)),
                    tester(test, egui),
                    hidden("found"),
                );
                let id = match id {
                    Some(id) => as_type(id, &quote!(#egui::Id)),
                    None => quote!(#ui.map(#egui::Ui::next_auto_id).as_ref()),
                };
                let address = quote!(#ui.map(#egui::Ui::ctx).cloned().zip(#id.copied()));
                quote!(match (#address, #code) { (#found, #value) => {
                    match #found.map(|#found| #found.0.read_response(#found.1)) {
                        ::core::option::Option::Some(::core::option::Option::None) => {}
                        #found => __EventcovEgui::read(#site, #found.flatten().as_ref(), #test),
                    }
                    #value
                } })
            }
            ProbeKind::Menu => {
                after(quote!(__EventcovEgui::opener(#site, __EventcovContainer(&#value).opener())))
            }
            ProbeKind::Condition(type_check) | ProbeKind::Unless(type_check) => {
                let inverted = matches!(probe.kind, ProbeKind::Unless(_))
                    .then(|| quote!(.map(<bool as ::core::ops::Not>::not)));
                let (is_egui, flag) = (
                    self.type_check(probe.site, type_check.as_ref()),
                    hidden("is_egui"),
                );
                quote!(match (#is_egui, #code) { (#flag, #value) => {
                    ::eventcov::__private::condition(#site, ::eventcov::__private::Truth(&#value).holds() #inverted .filter(|_| #flag));
                    #value
                } })
            }
            ProbeKind::Value { test, discarded } => {
                self.any_value(code, probe.site, test, *discarded, awaits)
            }
            ProbeKind::Frame(owner) => {
                let (ui, context) = (
                    as_type(owner, &quote!(#egui::Ui)),
                    as_type(owner, &quote!(#egui::Context)),
                );
                before(quote!(__EventcovEgui::frame_of(#ui.map(#egui::Ui::ctx).or(#context))))
            }
            ProbeKind::Closed(flag) => {
                let flag = as_type(flag, &quote!(bool));
                after(quote!(::eventcov::__private::closed(#site, #flag)))
            }
            _ => code.to_token_stream(),
        }
    }

    /// A closure, unlike a `match`, lets the type that the caller expects reach the probe.
    fn any_value(
        &self,
        code: &Expr,
        index: usize,
        test: &Test,
        discarded: bool,
        awaits: bool,
    ) -> TokenStream {
        let (site, value, mark) = (
            self.reference(index),
            hidden(Subject::VALUE),
            hidden("mark"),
        );
        let widget = self.egui(index).map(|egui| {
            let (response, test) = (
                as_type(&quote!(*#value), &quote!(#egui::Response)),
                tester(test, Some(egui)),
            );
            quote!(if #response.is_some() { return __EventcovEgui::read(#site, #response, #test); })
        });
        let truth = if discarded {
            quote!(::core::option::Option::None)
        } else {
            as_type(&quote!(*#value), &quote!(bool))
        };
        let take = if awaits {
            quote!(no_mark)
        } else {
            quote!(mark)
        };
        let observe = |taken: &TokenStream, code: TokenStream| {
            quote!(::eventcov::__private::observe(#taken, #code, |#mark, #value| {
                #widget
                #mark.value(#site, #truth, ::core::any::type_name_of_val(#value));
            }))
        };
        let take = quote!(::eventcov::__private::#take());
        if Borrows::of(code) == Borrows::Nothing {
            return observe(&take, code.to_token_stream());
        }
        let mut code = code.clone();
        temporaries::observe(&mut code, &|value| observe(&quote!(#mark), value));
        quote!({ let #mark = #take; (#code) })
    }

    /// An `async` body that is part of its event whenever it is polled.
    fn polled(
        &self,
        body: &Block,
        index: usize,
        parameters: Option<&TokenStream>,
        output: &syn::ReturnType,
    ) -> TokenStream {
        let mut output = match output {
            syn::ReturnType::Type(_, output) => (**output).clone(),
            syn::ReturnType::Default => parse_quote!(()),
        };
        EraseImpl.visit_type_mut(&mut output);
        let (site, label) = (self.reference(index), self.label(index).into_iter());
        // The first `return` gives the block the function's type, for `?` and coercions. The arm
        // drops the body's last temporaries before the parameters, as an `async fn` does.
        quote!(::eventcov::__private::async_handler(#site, async move {
            if let ::core::option::Option::Some(never) = ::core::option::Option::None::<#output> {
                return never;
            }
            #parameters
            #(#label;)*
            ::eventcov::__private::prepared().await;
            match () { () => #body }
        }).await)
    }

    /// Fires a handler or a command, and gives its guard.
    pub(crate) fn enter(&self, index: usize) -> TokenStream {
        let (site, label) = (self.reference(index), self.label(index).into_iter());
        quote!({ #(#label;)* ::eventcov::__private::enter(#site) })
    }

    fn label(&self, index: usize) -> Option<TokenStream> {
        let (site, label) = (self.reference(index), self.site(index).label.as_ref()?);
        Some(quote!(::eventcov::__private::label(#site, &(#label))))
    }

    /// An `Option<bool>`, which is `None` if the value is not of egui's type.
    fn check(&self, index: usize, check: &Check) -> TokenStream {
        let (egui, it) = (self.egui(index), hidden("it"));
        let differs = |value: &Expr, rest: f32| {
            let number = as_type(value, &quote!(f32));
            let vector = as_type(value, &quote!(#egui::Vec2));
            quote!(#number.map(|#it| *#it != #rest).or(#vector.map(|#it| *#it != #egui::Vec2::splat(#rest))))
        };
        match check {
            Check::Reached(type_check) => {
                let is_egui = self.type_check(index, type_check.as_ref());
                quote!(#is_egui.then_some(true))
            }
            Check::Scrolled(delta) => differs(delta, 0.0),
            Check::Zoomed(factor) => differs(factor, 1.0),
            Check::Filled(list) => quote!(::core::option::Option::Some(!#list.is_empty())),
        }
    }

    /// Whether the site is egui's.
    fn type_check(&self, index: usize, type_check: Option<&TypeCheck>) -> TokenStream {
        let egui = self.egui(index);
        let found = match type_check {
            None => return quote!(true),
            Some(TypeCheck::Input(input)) => as_type(input, &quote!(#egui::InputState)),
            Some(TypeCheck::Key(key)) => as_type(key, &quote!(#egui::Key)),
            Some(TypeCheck::Modal(modal)) => {
                let response = as_type(modal, &quote!(#egui::Response));
                quote!(__EventcovContainer(&#modal).modal().or(#response))
            }
        };
        quote!(#found.is_some())
    }
}

/// Runs a statement before an expression. What it binds lives until that is evaluated.
pub(crate) fn precede(expr: &mut Expr, statement: Stmt) {
    let attrs = take_outer_attributes(expr);
    *expr = in_block(attrs, statement, std::mem::replace(expr, Expr::PLACEHOLDER));
}

/// A `cfg` must remove the probe with the code.
fn take_outer_attributes(expr: &mut Expr) -> Vec<syn::Attribute> {
    let is_outer = |it: &mut syn::Attribute| matches!(it.style, syn::AttrStyle::Outer);
    let own = attributes_mut(expr).into_iter();
    own.flat_map(|all| all.extract_if(.., is_outer)).collect()
}

fn in_block(attrs: Vec<syn::Attribute>, statement: Stmt, code: Expr) -> Expr {
    let block = Block {
        brace_token: Default::default(),
        stmts: vec![statement, Stmt::Expr(code, None)],
    };
    let label = None;
    Expr::Block(syn::ExprBlock {
        attrs,
        label,
        block,
    })
}

/// `Some(&expr)` if it is, or dereferences to, the given type, and otherwise `None`.
pub(crate) fn as_type(expr: &impl ToTokens, target: &TokenStream) -> TokenStream {
    quote!(::eventcov::__private::Probe::<#target, _>::new(&#expr).get())
}

/// A `fn(&Response) -> bool`.
fn tester(test: &Test, egui: Option<&TokenStream>) -> TokenStream {
    let methods = test.methods.iter().map(|method| format_ident!("{method}"));
    let (response, button) = (
        hidden("response"),
        test.button
            .as_ref()
            .map(|button| quote!(#egui::PointerButton::#button)),
    );
    match (test.methods, &button) {
        ([_], None) => quote!(#(#egui::Response::#methods)*),
        _ => quote!(|#response| #(#response.#methods(#button))||*),
    }
}

pub(crate) fn verbatim(statement: TokenStream) -> Stmt {
    Stmt::Item(syn::Item::Verbatim(statement))
}

/// Leaves `impl Trait` and `!`, which cannot be written in a body, to inference.
struct EraseImpl;

impl VisitMut for EraseImpl {
    fn visit_type_mut(&mut self, written: &mut syn::Type) {
        match written {
            syn::Type::ImplTrait(_) | syn::Type::Never(_) => *written = parse_quote!(_),
            _ => visit_mut::visit_type_mut(self, written),
        }
    }
}
