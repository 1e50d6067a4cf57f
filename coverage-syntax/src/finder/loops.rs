//! Loops over fixed choices and local closures, whose one site may stand for several buttons.

use std::collections::{BTreeMap, BTreeSet};

use quote::ToTokens;
use syn::visit::Visit;
use syn::{Expr, ExprClosure, ExprForLoop, ExprMethodCall, Pat};

use super::Finder;
use crate::bindings::Term;
use crate::choices::Choices;
use crate::site::Anchor;
use crate::sources::Source;
use crate::survey::Repetition;
use crate::tree::bare;
use crate::vocabulary::{is_ui, names_ui};

/// Methods whose closure is the body of a loop.
#[rustfmt::skip]
const LOOPS: &[&str] = &[
    "for_each", "try_for_each", "map", "flat_map", "filter", "filter_map", "find", "find_map",
    "position", "any", "all",
];

/// The calls of a closure that a variable holds.
#[derive(Default)]
pub(super) struct ClosureCalls {
    name: String,
    /// The arguments of each call, with the number of times that a loop makes it.
    arguments: BTreeSet<(String, usize)>,
}

impl<'ast> Finder<'ast> {
    pub(super) fn for_loop(&mut self, each: &'ast ExprForLoop) {
        self.visit_expr(&each.expr);
        let choices = self.fixed_choices(self.term(&each.expr));
        let source = self.source(&each.expr);
        self.bind_inputs([&*each.pat], choices, source.as_ref());
        self.visit_block(&each.body);
    }

    /// Notes the closure of a call such as `SIDES.iter().for_each(..)`, before it is visited.
    pub(super) fn note_iteration(&mut self, call: &'ast ExprMethodCall) {
        if LOOPS.iter().any(|name| call.method == name)
            && let Some(closure @ Expr::Closure(_)) = call.args.first().map(bare)
            && let Some(choices) = self.fixed_choices(self.term(&call.receiver))
        {
            self.loop_closures.insert(closure.into(), choices);
        }
    }

    pub(super) fn bind_parameters(&mut self, expr: &Expr, closure: &'ast ExprClosure) {
        let (first, choices) = (self.bindings.len(), self.loop_closures.remove(&expr.into()));
        let source = self.elements.remove(&expr.into());
        self.bind_inputs(&closure.inputs, choices, source.as_ref());
        if self.layouts.remove(&expr.into()) && self.bindings.len() == first + 1 {
            self.bindings.set_ui(first);
        }
        for variable in first..self.bindings.len() {
            let binding = self.bindings.get(variable);
            if !binding.is_ui && !names_ui(&binding.name.to_string()) {
                self.parameters.insert(variable, expr.into());
            }
        }
    }

    /// Binds the variables of a loop or a closure, which may run over fixed choices.
    fn bind_inputs(
        &mut self,
        patterns: impl IntoIterator<Item = &'ast Pat>,
        choices: Option<Choices>,
        source: Option<&Source>,
    ) {
        let first = self.bindings.len();
        for pattern in patterns {
            self.bind(pattern, None, source);
        }
        if let Some(choices) = choices {
            let variables = first..self.bindings.len();
            self.at.choices.extend(variables.clone());
            (self.lists.variables).extend(variables.map(|it| (it, (first, choices.clone()))));
        }
    }

    pub(super) fn fixed_choices(&self, list: Term<'ast>) -> Option<Choices> {
        self.is_survey
            .then(|| self.lists.choices(&self.bindings, list))?
    }

    /// The fixed choices that some variables run over together.
    fn choices_of(&self, variables: &[usize]) -> Option<Choices> {
        let loops = variables
            .iter()
            .filter_map(|it| self.lists.variables.get(it));
        let loops = BTreeMap::from_iter(loops.cloned());
        loops.into_values().reduce(|all, inner| all.times(&inner))
    }

    /// Notes a call, if it is one of a local closure.
    pub(super) fn note_closure_call(&mut self, expr: &'ast Expr, call: &'ast syn::ExprCall) {
        let function = self.term(&call.func);
        let Some((_, variable)) = self.bindings.find(function).filter(|_| self.is_survey) else {
            return;
        };
        let choices = self.choices_of(&self.bindings.inputs(self.term(expr)));
        let given = call.args.iter().filter(|argument| !is_ui(argument));
        let given = given.map(|argument| argument.to_token_stream().to_string());
        let closure = self.bindings.value(function).expr;
        let calls = self.closure_calls.entry(closure.into()).or_default();
        calls.name = variable.name.to_string();
        (calls.arguments).insert((given.collect(), choices.map_or(1, |it| it.count)));
    }

    /// Notes which variables the widget or key of a site is made from.
    pub(super) fn note_variation(&mut self, site: usize, term: Term<'ast>) {
        if self.is_survey {
            let draft = &mut self.drafts[site];
            draft.inputs = self.bindings.inputs(term);
            // An area that is made to sense clicks gets its text from the code around it.
            let mut calls = self.bindings.chain(term).calls.into_iter();
            if calls.any(|(call, _)| is_unlabelled(&call.method.to_string())) {
                draft.inputs.extend(&self.at.choices);
            }
        }
    }

    /// What makes several widgets or keys of a site, once the walk has seen every call.
    pub(super) fn repetition(&self, site: usize) -> Option<Repetition> {
        let inputs = &self.drafts[site].inputs;
        let called = |closure: &Anchor| {
            let ClosureCalls { name, arguments } = self.closure_calls.get(closure)?;
            let counts = || arguments.iter().map(|&(_, count)| count);
            let is_known = counts().all(|count| count > 0);
            let calls = counts().fold(0, usize::saturating_add) * usize::from(is_known);
            let name = name.clone();
            (calls != 1).then_some(Repetition::Closure { name, calls })
        };
        let mut closures = inputs.iter().filter_map(|it| self.parameters.get(it));
        (self.choices_of(inputs).map(Repetition::Loop)).or_else(|| closures.find_map(called))
    }
}

fn is_unlabelled(method: &str) -> bool {
    method == "interact" || method.starts_with("allocate_") || method == "scope_builder"
}
