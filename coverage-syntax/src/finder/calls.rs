//! Calls of the application's own functions: events, if `helpers` lists them.

use eventcov_protocol::declaration::{EventDeclaration, Form};
use syn::{Expr, Ident, visit};

use super::annotations::Target;
use super::guards::{NEGATED, Polarity};
use super::scopes::Closes;
use super::{Finder, Search};
use crate::names;
use crate::site::{Anchor, ProbeKind};
use crate::survey::Call;
use crate::tree::{bare, first_span, last_span};
use crate::vocabulary::lends_value;

impl<'ast> Finder<'ast> {
    /// Tells the audit where `expr` names a function, a method or a variant.
    pub(super) fn note_call(&mut self, expr: &'ast Expr, name: &Ident) {
        let Some((function, _)) = self.at.function.filter(|_| self.is_survey) else {
            return;
        };
        let (receiver, arguments) = match expr {
            Expr::MethodCall(call) => (Some(&*call.receiver), Some(&call.args)),
            Expr::Call(call) => (None, Some(&call.args)),
            _ => (None, None),
        };
        let words = |argument| names::words(&self.bindings, self.term(argument));
        let call = Call {
            name: name.clone(),
            on_self: matches!(receiver, Some(Expr::Path(it)) if it.path.is_ident("self")),
            text: arguments.into_iter().flatten().find_map(words),
            takes_closure: (arguments.into_iter().flatten())
                .any(|it| matches!(it, Expr::Closure(_))),
            place: self.at.scope.place.clone(),
            in_window: self.at.scope.closes == Some(Closes::Window),
            in_menu: self.at.scope.in_menu,
            is_scoped: self.at.scope.awaits_container,
            is_covered: self.at.search == Search::Excused
                || self.at.annotated_depth == Some(self.at.depth)
                || self.at.helpers.contains(name)
                || self.is_unread(expr),
        };
        self.functions[function].calls.push(call);
    }

    pub(super) fn note_variant(&mut self, expr: &'ast Expr, path: &syn::Path) {
        if let Some(last) = path.segments.last().filter(|_| self.is_survey)
            && last.ident.to_string().starts_with(char::is_uppercase)
        {
            self.note_call(expr, &last.ident);
        }
    }

    /// Visits a call of a listed helper.
    pub(super) fn helper_call(&mut self, expr: &'ast Expr, name: &Ident) {
        visit::visit_expr(self, expr);
        self.uncalled_helpers.retain(|helper| helper != name);
        let polarity = self.polarity(expr, false);
        if polarity == Polarity::Excluded {
            self.list(name, NEGATED);
        }
        if !self.is_searching() || self.is_unread(expr) {
            return;
        }
        let event = EventDeclaration {
            indirect: polarity != Polarity::Plain,
            form: Form::Statement,
            ..EventDeclaration::default()
        };
        let clues = self.clues(self.term(expr));
        let extent = (first_span(expr), last_span(expr));
        let site = self.unless_negated(polarity, |it| {
            it.add_event(name.span(), extent, &clues, &name.to_string(), event)
        });
        self.note_variation(site, self.term(expr));
        self.probe(expr, site, ProbeKind::Condition(None));
        self.add_condition(expr, site);
        self.own_controls(site, Target::Value(expr));
    }

    fn is_unread(&self, call: &Expr) -> bool {
        self.polarity(call, false) == Polarity::Excluded
            || self.discarded.contains(&Anchor::from(call))
    }

    /// After `let _ =`, a helper is a button that nothing reads, unless it is lent a value to edit.
    pub(super) fn discard(&mut self, value: &Expr) {
        let arguments = match bare(value) {
            Expr::MethodCall(call) => &call.args,
            Expr::Call(call) => &call.args,
            _ => return,
        };
        if !arguments.iter().any(lends_value) {
            self.discarded.insert(bare(value).into());
        }
    }
}
