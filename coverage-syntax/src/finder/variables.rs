//! `let`, assignments, and what the mention of a variable means.

use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt};

use super::Finder;
use super::annotations::Target;
use super::guards::Polarity;
use super::matching::Consequence;
use crate::bindings::Term;
use crate::patterns::Matched;
use crate::site::Anchor;
use crate::sources::Source;
use crate::tree::{ends, tail, variable};
use crate::{modifiers, vocabulary};

impl<'ast> Finder<'ast> {
    pub(super) fn local(&mut self, local: &'ast syn::Local, rest: &'ast [Stmt]) {
        let Some(init) = &local.init else {
            self.refuse(&local.attrs, "this needs a `let` with a value");
            return self.bind(&local.pat, None, None);
        };
        let start = self.consulted.len();
        self.annotated(&local.attrs, Target::Value(&init.expr), |finder| {
            if let Some(name) = whole(&local.pat) {
                finder.note_variable(&init.expr, name);
            }
            if let Pat::Wild(_) = local.pat {
                finder.discard(&init.expr);
            }
            finder.visit_expr(&init.expr);
            if let Some((_, otherwise)) = &init.diverge {
                finder.visit_expr(otherwise);
                finder.let_else(&local.pat, &init.expr, rest);
            }
            let scope = finder.at.scope.clone();
            finder
                .known(finder.term(&init.expr))
                .scope
                .get_or_insert(scope);
        });
        let first = self.bindings.len();
        let (value, source) = (self.term(&init.expr), self.source(&init.expr));
        self.bind(&local.pat, Some(value), source.as_ref());
        self.carry(first, start);
        self.bind_modifiers(&local.pat, value);
        if init.diverge.is_some() {
            let held = modifiers::of_pattern(&self.bindings, &local.pat, Some(value));
            self.at.held.extend(held);
            self.at.causes.extend(&self.consulted[start..]);
        }
    }

    /// In `let (held, s) = ui.input(|i| (i.modifiers, …))`, `held` is the modifiers and no more.
    fn bind_modifiers(&mut self, pattern: &'ast Pat, value: Term<'ast>) {
        let (Pat::Tuple(names), Some(values)) = (pattern, tuple_of(value.expr)) else {
            return;
        };
        let elements = names.elems.iter().zip(&values.elems);
        for (pattern, element) in elements.filter(|_| names.elems.len() == values.elems.len()) {
            let element = value.with(element);
            if let Some(name) = whole(pattern)
                && modifiers::are_read(&self.bindings, element)
            {
                self.at.env = self.bindings.bind(self.at.env, name, Some(element), false);
            }
        }
    }

    fn let_else(&mut self, pattern: &'ast Pat, value: &'ast Expr, rest: &[Stmt]) {
        let matched = Matched::of(pattern, self.source(value).as_ref());
        if let (Some(next), Some(last)) = (rest.first(), rest.last())
            && matched.reads.len() + matched.unknown.len() > 0
        {
            self.nested(|finder| {
                let held = modifiers::of_pattern(&finder.bindings, pattern, None);
                finder.at.held.extend(held);
                let then = Consequence::Next(Anchor::from(next));
                finder.pattern(pattern, matched, then, ends(last).1);
            });
        }
    }

    /// After `response = ui.button(..);`, the variable is another widget.
    pub(super) fn reassign(&mut self, statement: &'ast Expr, start: usize) {
        if let Expr::Assign(assign) = statement
            && let Some(name) = variable(&assign.left)
        {
            self.at.env =
                self.bindings
                    .bind(self.at.env, name, Some(self.term(&assign.right)), false);
            self.carry(self.bindings.len() - 1, start);
        }
    }

    pub(super) fn bind(
        &mut self,
        pattern: &'ast Pat,
        value: Option<Term<'ast>>,
        source: Option<&Source>,
    ) {
        struct Names<'ast>(Vec<&'ast syn::Ident>);
        impl<'ast> Visit<'ast> for Names<'ast> {
            fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
                self.0.push(&pattern.ident);
                visit::visit_pat_ident(self, pattern);
            }
            fn visit_expr(&mut self, _: &'ast Expr) {}
        }
        let mut names = Names(Vec::new());
        names.visit_pat(pattern);
        for name in names.0 {
            self.at.env = self
                .bindings
                .bind(self.at.env, name, value, whole(pattern).is_none());
        }
        self.bind_source(pattern, source);
        let is_child = |value: Term<'_>| vocabulary::is_child_ui(value.expr);
        if whole(pattern).is_some()
            && (vocabulary::is_typed_ui(pattern) || value.is_some_and(is_child))
        {
            self.bindings.set_ui(self.bindings.len() - 1);
        }
    }

    pub(super) fn mention(&mut self, expr: &'ast Expr) {
        if let Some((variable, binding)) = self.bindings.find(self.term(expr)) {
            binding.mentions.set(binding.mentions.get() + 1);
            let sites = self.carriers.get(&variable);
            self.consulted.extend(sites.into_iter().flatten());
        }
        let counts = matches!(
            self.polarity(expr, false),
            Polarity::Plain | Polarity::Guard
        );
        if let Some(site) = self
            .condition_of(expr)
            .filter(|_| counts && self.is_searching())
        {
            self.touch(site);
        }
    }
}

/// The variable of a pattern that binds the whole value.
fn whole(pattern: &Pat) -> Option<&syn::Ident> {
    match pattern {
        Pat::Ident(variable) => Some(&variable.ident),
        Pat::Type(typed) => whole(&typed.pat),
        _ => None,
    }
}

/// The tuple that an expression is, or that the closure of a call returns.
fn tuple_of(expr: &Expr) -> Option<&syn::ExprTuple> {
    match expr {
        Expr::Tuple(tuple) => Some(tuple),
        Expr::MethodCall(call) => tuple_of(
            call.args
                .last()
                .filter(|it| matches!(it, Expr::Closure(_)))?,
        ),
        Expr::Closure(closure) => tuple_of(&closure.body),
        Expr::Block(block) => tuple_of(tail(&block.block)?),
        _ => None,
    }
}
