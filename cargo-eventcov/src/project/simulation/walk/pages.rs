//! Code that may draw one of several pages, and lists of tabs.
//!
//! An index into a list of variants is held as the variant that it points to. A field with such an
//! index then chooses a page just as one with an enum does.

use proc_macro2::Span;
use syn::{BinOp, Expr, Lit, Pat};

use super::super::ContainerKind;
use super::super::graph::SOME;
use super::{CallSite, Cell, Kind, Operand, Walk};

impl<'a> Walk<'a> {
    pub(super) fn arm(
        &mut self,
        choice: &'a syn::ExprMatch,
        arm: &'a syn::Arm,
        value: &Operand<'a>,
    ) -> Operand<'a> {
        let is_page = match &arm.pat {
            Pat::Path(_) | Pat::TupleStruct(_) | Pat::Struct(_) => {
                self.frame.program.is_enum(value.of_type.as_ref())
            }
            Pat::Lit(literal) => matches!(literal.lit, Lit::Int(_) | Lit::Str(_)),
            _ => false,
        };
        if !is_page || !self.at.activation.draws {
            return self.expr(&arm.body);
        }
        let site = CallSite {
            expr: &arm.body,
            name: choice.match_token.span,
        };
        self.showing(site, ContainerKind::Page, None, |walk| walk.expr(&arm.body))
    }

    /// The block of an `if`. `chain` is the first `if` of several.
    pub(super) fn then_branch(
        &mut self,
        branch: &'a syn::ExprIf,
        chain: Option<Span>,
    ) -> Operand<'a> {
        let compares = match &*branch.cond {
            Expr::Binary(binary) => matches!(binary.op, BinOp::Eq(_)),
            other => matches!(other, Expr::Macro(_) | Expr::Let(_)),
        };
        let Some(name) = chain.filter(|_| compares && self.at.activation.draws) else {
            return self.block(&branch.then_branch);
        };
        let (expr, index) = (&*branch.cond, self.frame.showings.len());
        self.showing(CallSite { expr, name }, ContainerKind::Page, None, |walk| {
            walk.frame.showings[index].branch = Some(&branch.then_branch);
            walk.block(&branch.then_branch)
        })
    }

    pub(super) fn holds_tabs(&self, list: &Operand<'a>) -> bool {
        matches!(list.cell, Some(Cell::Field(_)))
            && list.is_wrapped
            && self.frame.program.is_enum(list.of_type.as_ref())
    }

    /// `list[index]`, if a field holds the index. That of a loop would draw every page.
    pub(super) fn chosen_tab(
        &self,
        list: &Operand<'a>,
        index: &Operand<'a>,
    ) -> Option<Operand<'a>> {
        (self.holds_tabs(list) && self.state.fields.contains(&index.node))
            .then(|| list.derived(index.node))
    }

    /// `list.len() - 1`.
    pub(super) fn last_tab(
        &mut self,
        length: &Operand<'a>,
        less: &Operand<'a>,
    ) -> Option<Operand<'a>> {
        let Kind::Length(list) = length.kind else {
            return None;
        };
        (&**self.frame.graph.constant(less.node)? == "1")
            .then(|| Operand::of(self.graph().part(list, SOME, 0)))
    }
}
