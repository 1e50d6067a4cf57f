//! The code that runs because a site fired, also where a variable carries the news there.

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Expr, ExprMethodCall};

use super::Finder;
use crate::site::Anchor;
use crate::tree::{boolean, first_span};

impl<'ast> Finder<'ast> {
    /// Notes that an expression is true when a site fires.
    pub(super) fn add_condition(&mut self, expr: &Expr, site: usize) {
        self.conditions.insert(Anchor::from(expr), site);
        self.consulted.push(site);
    }

    /// The variables from `first` on hold what the sites consulted since `start` said.
    pub(super) fn carry(&mut self, first: usize, start: usize) {
        for variable in first..self.bindings.len() {
            self.carry_in(variable, start);
        }
    }

    fn carry_in(&mut self, variable: usize, start: usize) {
        let sites = self.carriers.entry(variable).or_default();
        sites.extend(&self.consulted[start..]);
        sites.sort_unstable();
        sites.dedup();
    }

    /// Notes `go = ….clicked()`, and `go = true` inside a condition on a site.
    pub(super) fn assign(&mut self, target: &'ast Expr, value: &Expr, start: usize) {
        if let Some((variable, _)) = self.bindings.find(self.term(target)) {
            self.carry_in(variable, if boolean(value).is_some() { 0 } else { start });
        }
    }

    /// Notes code that depends on some sites.
    pub(super) fn trigger(&mut self, causes: &[usize], extent: (Span, Span), code: &dyn ToTokens) {
        let mut sites = Vec::from_iter(causes.iter().map(|it| self.survivor(*it)));
        sites.sort_unstable();
        sites.dedup();
        for site in sites {
            let draft = &mut self.drafts[site];
            draft.site.triggers.push(extent);
            if self.is_survey {
                draft.effect += &code.to_token_stream().to_string();
            }
        }
    }

    /// Notes `….clicked().then(|| …)`, after its receiver has been visited.
    pub(super) fn trigger_argument(&mut self, marks: (usize, usize), call: &ExprMethodCall) {
        if call.method == "then" || call.method == "then_some" {
            let extent = (call.method.span(), call.paren_token.span.close());
            self.trigger(&self.causes(marks, true), extent, &call.args);
        }
    }

    /// Notes the arms of a `match`, after its value has been visited.
    pub(super) fn trigger_arms(&mut self, marks: (usize, usize), choice: &syn::ExprMatch) {
        let extent = (first_span(&choice.expr), choice.brace_token.span.close());
        self.trigger(&self.causes(marks, true), extent, choice);
    }
}
