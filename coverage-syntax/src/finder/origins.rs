//! Which widget a response belongs to, and what the code has said of it.

use std::collections::hash_map::Entry;

use eventcov_protocol::Gesture;
use quote::ToTokens;
use syn::{BinOp, Expr, ExprMethodCall, Member};

use super::Finder;
use super::scopes::Scope;
use super::widgets::Claim;
use crate::bindings::Term;
use crate::names::{self, Clues};
use crate::site::Anchor;
use crate::tree::{base, is_place, name_of, referent};
use crate::{reads, vocabulary};

/// Tells whether two reads are of the same widget.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Made(Anchor),
    Variable(usize),
    /// A field or an element, with the variable that it belongs to.
    Place(Option<usize>, String),
}

/// What the walk has learnt of a widget.
#[derive(Default)]
pub(super) struct Known {
    pub(super) scope: Option<Scope>,
    variable: Option<String>,
    hover: Option<String>,
    pub(super) preceding: Option<String>,
    pub(super) claims: Vec<Claim>,
    /// The listings of its negated reads.
    pub(super) negations: Vec<(Gesture, usize)>,
}

impl<'ast> Finder<'ast> {
    /// Follows a response back to the expression that made it, through variables and decorations.
    pub(super) fn origin(&self, term: Term<'ast>) -> (Identity, Term<'ast>) {
        let term = term.with(referent(term.expr));
        if let Some((index, binding)) = self.bindings.find(term) {
            return match binding.value {
                Some(value) if !binding.is_piece => self.origin(value),
                Some(value) if is_allocation(value.expr) => (Identity::Variable(index), value),
                _ => (Identity::Variable(index), term),
            };
        }
        let tail = |block| self.tails.get(&Anchor::from(block)).copied();
        let inner = match term.expr {
            Expr::MethodCall(call) if reads::decorates(&call.method.to_string()) => {
                Some(term.with(&call.receiver))
            }
            Expr::MethodCall(call) if call.method == "interact" && call.args.len() == 1 => {
                Some(term.with(&call.receiver))
            }
            Expr::Binary(union) if matches!(union.op, BinOp::BitOr(_)) => {
                Some(term.with(&union.left))
            }
            Expr::Try(attempt) => Some(term.with(&attempt.expr)),
            Expr::Block(block) => tail(&block.block),
            Expr::If(branch) => tail(&branch.then_branch),
            Expr::Field(field) => match &field.member {
                Member::Named(name) if name == "response" || name == "header_response" => {
                    Some(term.with(&field.base))
                }
                Member::Named(name) if name == "text_edit" => {
                    let output = self.bindings.value(term.with(&field.base));
                    matches!(output.expr, Expr::MethodCall(_)).then_some(output)
                }
                Member::Named(name) if name == "inner" => {
                    self.closure_value(term.with(&field.base))
                }
                _ => None,
            },
            _ => None,
        };
        match inner {
            Some(inner) => self.origin(inner),
            None if is_place(term.expr) => {
                let owner = self
                    .bindings
                    .find(term.with(base(term.expr)))
                    .map(|(index, _)| index);
                (
                    Identity::Place(owner, term.expr.to_token_stream().to_string()),
                    term,
                )
            }
            None => (Identity::Made(term.expr.into()), term),
        }
    }

    /// What the closure of a call such as `ui.horizontal(|ui| …)` returns, once it has been visited.
    fn closure_value(&self, term: Term<'ast>) -> Option<Term<'ast>> {
        match self.bindings.value(term).expr {
            Expr::MethodCall(call) => self.tails.get(&Anchor::from(call.args.last()?)).copied(),
            _ => None,
        }
    }

    pub(super) fn known(&mut self, term: Term<'ast>) -> &mut Known {
        let (identity, _) = self.origin(term);
        match self.widgets.entry(identity) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(Known::default()),
        }
    }

    /// Notes the variable that a widget is about to be given to.
    pub(super) fn note_variable(&mut self, value: &'ast Expr, name: &syn::Ident) {
        if let Some(name) = variable_name(name) {
            self.known(self.term(value)).variable.get_or_insert(name);
        }
    }

    pub(super) fn note_hover_text(&mut self, call: &'ast ExprMethodCall) {
        let is_text = [
            "on_hover_text",
            "on_hover_text_at_pointer",
            "accessible_name",
        ]
        .iter()
        .any(|name| call.method == name);
        let text = call.args.first().filter(|_| is_text);
        if let Some(text) = text.and_then(|text| names::words(&self.bindings, self.term(text))) {
            self.known(self.term(&call.receiver)).hover = Some(text);
        }
    }

    /// Everything that says what a widget is called.
    pub(super) fn clues(&mut self, term: Term<'ast>) -> Clues {
        let (_, origin) = self.origin(term);
        let widget = vocabulary::widget(&self.bindings, origin);
        let mut clues = widget.map_or_else(
            || vocabulary::helper(&self.bindings, origin),
            |widget| widget.clues,
        );
        let variable = self
            .bindings
            .find(term)
            .and_then(|(_, binding)| variable_name(binding.name));
        let known = self.known(term);
        clues.variable = known.variable.clone().or(variable);
        clues.aside = known.hover.clone().or(clues.aside);
        clues.preceding.clone_from(&known.preceding);
        clues
    }
}

fn is_allocation(expr: &Expr) -> bool {
    matches!(expr, Expr::MethodCall(call) if call.method.to_string().starts_with("allocate_"))
}

/// `save_response` says `save`.
fn variable_name(variable: &syn::Ident) -> Option<String> {
    let name = name_of(variable);
    let stem = ["_response", "_resp", "_res"]
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix));
    names::telling(stem.unwrap_or(&name)).filter(|name| name != "output" && name != "out")
}
