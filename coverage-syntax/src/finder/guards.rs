//! `if`, `while` and `!`: what a condition says of the code in its branches, and after a guard.

use syn::visit::Visit;
use syn::{BinOp, Block, Expr, ExprIf, Stmt, UnOp};

use super::Finder;
use super::matching::Consequence;
use crate::site::Anchor;
use crate::tree::{bare, conjuncts, ends, first_span, last_span, tail};
use crate::{members, modifiers};

/// How a read stands in the expression around it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Polarity {
    /// It is not negated.
    Plain,
    /// It is negated in a guard or before an `else`, so some code runs only when it holds.
    Guard,
    /// It is negated in a value, as in `rows.retain(|row| !delete.clicked())`.
    #[default]
    Value,
    /// It is negated only to keep some code from running.
    Excluded,
}

pub(super) const NEGATED: &str = "it is negated, and no code runs because of it";

impl<'ast> Finder<'ast> {
    /// `is_inverted` says that the expression is false when its input came, as `!=` is.
    pub(super) fn polarity(&self, expr: &Expr, is_inverted: bool) -> Polarity {
        if self.negated.contains(&Anchor::from(expr)) == is_inverted {
            Polarity::Plain
        } else {
            self.at.negation
        }
    }

    pub(super) fn negation(&mut self, operand: &'ast Expr) {
        let (start, denied) = (self.consulted.len(), self.denied.len());
        self.negate(operand);
        self.visit_expr(operand);
        let twice = self.denied.split_off(denied);
        let consulted = self.consulted[start..].iter();
        self.denied
            .extend(consulted.filter(|it| !twice.contains(it)));
    }

    /// Marks the reads that an expression is made of as negated, or no longer so.
    fn negate(&mut self, expr: &Expr) {
        let expr = bare(expr);
        if !self.negated.insert(expr.into()) {
            self.negated.remove(&Anchor::from(expr));
        }
        match expr {
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.negate(&binary.left);
                self.negate(&binary.right);
            }
            Expr::Unary(unary) => self.negate(&unary.expr),
            Expr::Block(block) => tail(&block.block)
                .into_iter()
                .for_each(|tail| self.negate(tail)),
            Expr::MethodCall(call) if members::lends_input(&call.method.to_string()) => {
                if let Some(Expr::Closure(closure)) = call.args.last() {
                    self.negate(&closure.body);
                }
            }
            _ => {}
        }
    }

    /// From here on, a condition has this value.
    pub(super) fn assume(&mut self, condition: &'ast Expr, value: bool) {
        let held = modifiers::held(&self.bindings, self.term(condition), value);
        self.at.held.extend(held);
    }

    /// The drafts since these marks that make a condition true, or false. An amount may do either.
    pub(super) fn causes(&self, (start, denied): (usize, usize), value: bool) -> Vec<usize> {
        let is_cause = |draft: &&usize| {
            self.drafts[**draft].is_amount || self.denied[denied..].contains(draft) != value
        };
        self.consulted[start..]
            .iter()
            .filter(is_cause)
            .copied()
            .collect()
    }

    pub(super) fn marks(&self) -> (usize, usize) {
        (self.consulted.len(), self.denied.len())
    }

    pub(super) fn branch(&mut self, expr: &'ast Expr, branch: &'ast ExprIf) {
        let (marks, block) = (self.marks(), &branch.then_branch);
        let (close, held) = (block.brace_token.span.close(), self.at.held.len());
        let is_negation =
            |it: &&Expr| matches!(bare(it), Expr::Unary(it) if matches!(it.op, UnOp::Not(_)));
        let operands = conjuncts(&branch.cond);
        let has_alternative = branch.else_branch.is_some()
            && (operands.len() == 1 || operands.iter().all(is_negation));
        let otherwise = self.nested(|finder| {
            finder.at.trigger = Some(block);
            finder.at.negation = match has_alternative || diverges(block) {
                true => Polarity::Guard,
                false => Polarity::Excluded,
            };
            let probes = finder.probes.len();
            finder.visit_expr(&branch.cond);
            if !diverges(block) && branch.else_branch.is_none() {
                finder.narrow_amounts(probes, &branch.cond, block);
            }
            let otherwise = finder.causes(marks, false);
            finder.trigger(
                &finder.causes(marks, true),
                (branch.if_token.span, close),
                block,
            );
            finder.assume(&branch.cond, true);
            finder.let_patterns(&branch.cond, Consequence::Body(block.into()), close);
            let causes = finder.causes(marks, true);
            if causes.is_empty() {
                finder.use_keys_in(block.into(), &branch.cond, held, &block.stmts);
            }
            finder.require_modifiers(&causes, block);
            finder.at.causes.extend(causes);
            finder.visit_block(block);
            otherwise
        });
        match &branch.else_branch {
            Some((_, alternative)) => self.nested(|finder| {
                let extent = (first_span(alternative), last_span(alternative));
                finder.trigger(&otherwise, extent, alternative);
                finder.assume(&branch.cond, false);
                if let (Expr::Block(rest), []) = (&**alternative, &otherwise[..]) {
                    let rest = &rest.block;
                    finder.use_keys_in(rest.into(), &branch.cond, held, &rest.stmts);
                }
                finder.at.depth += 1;
                finder.at.causes.extend(otherwise);
                finder.visit_from(alternative);
            }),
            None if diverges(block) => _ = self.guards.insert(expr.into(), otherwise),
            None => {}
        }
    }

    pub(super) fn while_loop(&mut self, repeat: &'ast syn::ExprWhile) {
        let (marks, body) = (self.marks(), &repeat.body);
        let close = body.brace_token.span.close();
        self.at.negation = Polarity::Excluded;
        self.visit_expr(&repeat.cond);
        self.assume(&repeat.cond, true);
        self.let_patterns(&repeat.cond, Consequence::Other(body.into()), close);
        self.trigger(
            &self.causes(marks, true),
            (repeat.while_token.span, close),
            body,
        );
        self.at.causes.extend(self.causes(marks, true));
        self.visit_block(body);
    }

    /// After a guard such as `if !clicked { return }`, the rest of its block is what it triggers.
    pub(super) fn pass_guard(&mut self, statement: &'ast Stmt, rest: &'ast [Stmt]) {
        let Stmt::Expr(expr @ Expr::If(guard), _) = statement else {
            return;
        };
        let Some(causes) = self.guards.remove(&expr.into()) else {
            return;
        };
        let held = self.at.held.len();
        self.assume(&guard.cond, false);
        if let (Some(next), []) = (rest.first(), &causes[..]) {
            self.use_keys_in(next.into(), &guard.cond, held, rest);
        }
        if let Some(last) = rest.last().filter(|_| !causes.is_empty()) {
            let extent = (guard.if_token.span, ends(last).1);
            self.trigger(&causes, extent, &quote::quote!(#(#rest)*));
        }
        self.at.causes.extend(causes);
    }
}

/// Whether a block ends by leaving the code around it.
pub(super) fn diverges(block: &Block) -> bool {
    let leaves = |it: &Expr| matches!(it, Expr::Return(_) | Expr::Continue(_) | Expr::Break(_));
    matches!(block.stmts.last(), Some(Stmt::Expr(last, _)) if leaves(last))
}
