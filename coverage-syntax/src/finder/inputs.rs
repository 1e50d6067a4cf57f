//! Follows egui's input through the code. Each use of it is an event, harmless, or listed.

use syn::punctuated::Punctuated;
use syn::{Expr, ExprMethodCall, Ident, Member, Pat, Token};

use super::Finder;
use crate::bindings::Term;
use crate::members::{self, Use};
use crate::patterns::Matched;
use crate::site::Anchor;
use crate::sources::Source;
use crate::survey::Callee;
use crate::tree::{callee, referent, tail, variable};
use crate::vocabulary::{self, Behaviour, Response};

pub(super) const UNKNOWN: &str = "it reads input in a way that eventcov makes no event of";
const METHOD: &str = "it is an unknown method (if it returns a `bool`, `helpers` can list it)";
const POINTER: &str = "it reads the pointer, not a widget";
const LENT: &str = "it hands input to code in which no event was found";
const ANY_KEY: &str = "the code does not say which key it waits for";

impl<'ast> Finder<'ast> {
    /// The input that an expression holds, once it has been visited.
    pub(super) fn source(&self, expr: &Expr) -> Option<Source> {
        let expr = referent(expr);
        let member =
            |owner, name: &Ident| match members::of(&self.source(owner)?, &name.to_string()) {
                Use::Leads(source) => Some(source),
                _ => None,
            };
        if let Some(known) = self.sources.get(&Anchor::from(expr)) {
            return Some(known.clone());
        }
        if let Some(&site) = self.conditions.get(&Anchor::from(expr)) {
            return self.drafts[site].is_key().then_some(Source::Fired(site));
        }
        match expr {
            Expr::Path(_) => {
                let env = self.at.env;
                self.bindings.find(Term { expr, env })?.1.source.clone()
            }
            Expr::Field(field) => match &field.member {
                Member::Named(name) => member(&field.base, name),
                Member::Unnamed(at) => self
                    .source(&field.base)?
                    .element(at.index as usize)
                    .cloned(),
            },
            Expr::MethodCall(call) => member(&call.receiver, &call.method),
            Expr::Index(index) => self.source(&index.expr).filter(|it| *it == Source::Events),
            Expr::Call(call) if callee(expr)?.1 == "take" => self.source(call.args.first()?),
            Expr::Block(block) => self.sources.get(&tail(&block.block)?.into()).cloned(),
            Expr::Tuple(tuple) => {
                let elements = Vec::from_iter(tuple.elems.iter().map(|it| self.source(it)));
                (elements.iter().any(Option::is_some)).then_some(Source::Tuple(elements))
            }
            _ => None,
        }
    }

    /// Keeps the source of `value` for `expr`, while the variables of `value` are in scope.
    pub(super) fn keep_source(&mut self, expr: &Expr, value: &Expr) {
        (self.sources).extend(self.source(value).map(|source| (expr.into(), source)));
    }

    /// Tells the variables of a pattern, which are bound already, what input they hold.
    pub(super) fn bind_source(&mut self, pattern: &Pat, source: Option<&Source>) {
        for (name, source) in Matched::of(pattern, source).variables {
            self.bindings.set_source(self.at.env, name, source);
        }
    }

    /// Notes what the closure of a call such as `events.iter().any(..)` will be given.
    pub(super) fn note_elements(&mut self, call: &ExprMethodCall) {
        if let Some(closure @ Expr::Closure(_)) = call.args.last()
            && let Some(source @ (Source::Events | Source::Tuple(_))) = self.source(&call.receiver)
        {
            self.elements.insert(closure.into(), source);
        }
    }

    /// Notes the use of a field, or of a method that is no read of a widget or a key.
    pub(super) fn member(&mut self, expr: &'ast Expr, owner: &'ast Expr, name: &Ident) {
        if !self.is_searching() || self.understood.contains(&Anchor::from(expr)) {
            return;
        }
        let spelling = name.to_string();
        if matches!(expr, Expr::MethodCall(_)) && members::reads_pointer(&spelling) {
            return self.list_direct(name, POINTER);
        }
        let known = self.source(owner);
        let Some(source) = known.or_else(|| self.is_response(owner).then_some(Source::Response))
        else {
            return;
        };
        match members::of(&source, &spelling) {
            Use::Measures(gesture) => self.amount(expr, name, gesture),
            Use::Unknown if source == Source::Pointer => self.list(name, POINTER),
            Use::Unknown if source == Source::State && self.imports.is_foreign("InputState") => {}
            Use::Unknown if matches!(expr, Expr::MethodCall(it) if !it.args.is_empty()) => {
                self.list(name, METHOD);
            }
            Use::Unknown => self.list(name, UNKNOWN),
            Use::Harmless | Use::Leads(_) => {}
        }
    }

    /// Whether a value is the response of a widget that the function draws.
    fn is_response(&self, expr: &'ast Expr) -> bool {
        if !self.is_survey {
            return false;
        }
        let (_, origin) = self.origin(self.term(expr));
        match (vocabulary::widget(&self.bindings, origin), origin.expr) {
            (Some(widget), _) => {
                matches!(widget.response, Response::Value)
                    && !matches!(widget.behaviour, Behaviour::Menu | Behaviour::Header { .. })
            }
            (None, Expr::MethodCall(call)) => {
                let methods = ["interact", "allocate_rect", "allocate_response"];
                vocabulary::is_ui(&call.receiver) && methods.iter().any(|it| call.method == it)
            }
            _ => false,
        }
    }

    /// Notes that code writes to a place, and so takes no input from it.
    pub(super) fn overwrite(&mut self, place: &Expr) {
        if let Expr::Field(field) = referent(place) {
            self.understood.insert(referent(place).into());
            self.overwrite(&field.base);
        }
    }

    /// Notes the input that a call hands to a function, before its arguments are visited.
    pub(super) fn lend(&mut self, name: &Ident, arguments: &'ast Punctuated<Expr, Token![,]>) {
        let function = name.to_string();
        if keeps(&function) || !self.is_survey {
            return;
        }
        for argument in arguments {
            match self.source(argument) {
                Some(Source::Response | Source::Key | Source::Fired(_) | Source::Tuple(_))
                | None => {}
                Some(Source::State) if self.imports.is_foreign("InputState") => {}
                Some(_) => {
                    self.understood.insert(referent(argument).into());
                    self.list_unless(name, LENT, Callee::Reader(function.clone()));
                }
            }
        }
    }

    /// Notes a path in an expression: a pressed key, or a method of egui's that is passed on.
    pub(super) fn input_path(&mut self, expr: &'ast Expr, path: &syn::Path) {
        if let Some(name) = variable(expr) {
            if self.source(expr) == Some(Source::PressedKey)
                && !self.understood.contains(&Anchor::from(expr))
            {
                self.list_unless(name, ANY_KEY, Callee::Own);
            }
        } else if let (Some(last), Some((owner, name))) = (path.segments.last(), callee(expr)) {
            let is_read = match Source::named(&owner) {
                Some(Source::Response) => crate::reads::is_input(&name),
                Some(Source::Key) => false,
                Some(source) => {
                    name != "default"
                        && !self.imports.is_foreign(&owner)
                        && matches!(members::of(&source, &name), Use::Unknown | Use::Measures(_))
                }
                None => owner == "DragAndDrop" && name == "take_payload",
            };
            if is_read {
                self.list(&last.ident, UNKNOWN);
            }
        }
    }
}

/// Whether a function only keeps its argument for code further on.
pub(super) fn keeps(function: &str) -> bool {
    function.starts_with(char::is_uppercase) || ["take", "push", "then_some"].contains(&function)
}
