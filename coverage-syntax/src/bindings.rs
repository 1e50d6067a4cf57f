//! The variables in scope, so that a widget can be followed through a `let`.

use std::cell::Cell;
use std::collections::HashSet;

use syn::visit::{self, Visit};
use syn::{Expr, ExprMethodCall, Ident};

use crate::sources::Source;
use crate::tree::{referent, variable};

/// The variables that one point of the code sees: the index of the latest.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Env(Option<usize>);

/// An expression, with the variables that it sees.
#[derive(Clone, Copy)]
pub(crate) struct Term<'ast> {
    pub(crate) expr: &'ast Expr,
    pub(crate) env: Env,
}

impl<'ast> Term<'ast> {
    /// Another expression at the same point.
    pub(crate) fn with(self, expr: &'ast Expr) -> Self {
        Self { expr, ..self }
    }
}

pub(crate) struct Binding<'ast> {
    pub(crate) name: &'ast Ident,
    pub(crate) value: Option<Term<'ast>>,
    /// The value is a tuple or a struct, and the variable only a piece of it.
    pub(crate) is_piece: bool,
    /// How often the code has named it so far.
    pub(crate) mentions: Cell<usize>,
    /// The input that it holds.
    pub(crate) source: Option<Source>,
    /// It is a `Ui`, whatever its name.
    pub(crate) is_ui: bool,
    outer: Env,
}

/// A builder chain, such as `Slider::new(..).text(..)`.
pub(crate) struct Chain<'ast> {
    pub(crate) root: Term<'ast>,
    /// The calls on the root, first to last.
    pub(crate) calls: Vec<(&'ast ExprMethodCall, Env)>,
}

impl<'ast> Chain<'ast> {
    /// The first argument of the last call of one of these methods.
    pub(crate) fn argument_of(&self, methods: &[&str]) -> Option<Term<'ast>> {
        let mut calls = self.calls.iter().rev();
        let (call, env) = calls.find(|(call, _)| methods.iter().any(|name| call.method == name))?;
        let expr = call.args.first()?;
        Some(Term { expr, env: *env })
    }

    /// The arguments of the call that starts it.
    pub(crate) fn arguments(&self) -> Vec<Term<'ast>> {
        match self.root.expr {
            Expr::Call(call) => call.args.iter().map(|arg| self.root.with(arg)).collect(),
            _ => Vec::new(),
        }
    }
}

/// Every variable of an item. None is ever removed, so an [`Env`] stays valid.
#[derive(Default)]
pub(crate) struct Bindings<'ast>(Vec<Binding<'ast>>);

impl<'ast> Bindings<'ast> {
    pub(crate) fn bind(
        &mut self,
        outer: Env,
        name: &'ast Ident,
        value: Option<Term<'ast>>,
        is_piece: bool,
    ) -> Env {
        self.0.push(Binding {
            name,
            value,
            is_piece,
            mentions: Cell::new(0),
            source: None,
            is_ui: false,
            outer,
        });
        Env(Some(self.0.len() - 1))
    }

    pub(crate) fn set_source(&mut self, env: Env, name: &Ident, source: Source) {
        if let Some((index, _)) = self.named(&name.to_string(), env) {
            self.0[index].source = Some(source);
        }
    }

    pub(crate) fn set_ui(&mut self, index: usize) {
        self.0[index].is_ui = true;
    }

    /// The variable that a term is, with its index.
    pub(crate) fn find(&self, term: Term<'ast>) -> Option<(usize, &Binding<'ast>)> {
        self.named(&variable(referent(term.expr))?.to_string(), term.env)
    }

    fn named(&self, name: &str, env: Env) -> Option<(usize, &Binding<'ast>)> {
        std::iter::successors(env.0, |&index| self.0[index].outer.0)
            .map(|index| (index, &self.0[index]))
            .find(|(_, binding)| binding.name == name)
    }

    /// The parameters and the variables of loops and arms that a term is made from.
    pub(crate) fn inputs(&self, term: Term<'ast>) -> Vec<usize> {
        let (mut inputs, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![term]);
        while let Some(term) = pending.pop() {
            let mut words = Words::default();
            words.visit_expr(term.expr);
            let named = words.0.iter().filter_map(|word| self.named(word, term.env));
            for (index, binding) in named.filter(|(index, _)| seen.insert(*index)) {
                match binding.value {
                    Some(value) => pending.push(value),
                    None => inputs.push(index),
                }
            }
        }
        inputs
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn get(&self, index: usize) -> &Binding<'ast> {
        &self.0[index]
    }

    /// The expression that a term stands for, through variables and borrows.
    pub(crate) fn value(&self, term: Term<'ast>) -> Term<'ast> {
        let binding = self.find(term).filter(|(_, binding)| !binding.is_piece);
        match binding.and_then(|(_, binding)| binding.value) {
            Some(value) => self.value(value),
            None => term.with(referent(term.expr)),
        }
    }

    pub(crate) fn chain(&self, term: Term<'ast>) -> Chain<'ast> {
        let mut root = self.value(term);
        let mut calls = Vec::new();
        while let Expr::MethodCall(call) = root.expr {
            calls.push((call, root.env));
            root = self.value(root.with(&call.receiver));
        }
        calls.reverse();
        Chain { root, calls }
    }
}

/// What may be a variable in an expression, outside its blocks and closures.
#[derive(Default)]
struct Words(Vec<String>);

impl Visit<'_> for Words {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0.extend(variable(expr).map(Ident::to_string));
        if !matches!(expr, Expr::Closure(_)) {
            visit::visit_expr(self, expr);
        }
    }

    fn visit_block(&mut self, _: &syn::Block) {}

    // A format string may name a variable too.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let tokens = call.tokens.to_string();
        let words = tokens.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        self.0.extend(words.map(str::to_owned));
    }
}
