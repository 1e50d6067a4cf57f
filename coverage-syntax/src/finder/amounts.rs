//! Reads of how far the user scrolled or zoomed, and of the dropped files.
//!
//! Unlike a key, such a value is often read first and used only if the pointer is in the right
//! place. So its probe stands as close to its use as the source shows.

use eventcov_protocol::Gesture;
use syn::{BinOp, Block, Expr, Ident};

use super::Finder;
use super::inputs::UNKNOWN;
use crate::keys::KeyRead;
use crate::members;
use crate::site::{Anchor, Check, ProbeKind};
use crate::tree::{bare, base, callee, conjuncts, first_span, last_span, referent, tail, variable};

impl<'ast> Finder<'ast> {
    /// One turn of the wheel reaches all the reads of a function, so they are one event.
    pub(super) fn amount(&mut self, expr: &'ast Expr, name: &Ident, gesture: Gesture) {
        let place = match expr {
            Expr::MethodCall(call) => &*call.receiver,
            _ => expr,
        };
        let Some(point) = self.point_that_sees(base(place)) else {
            return self.list(name, UNKNOWN);
        };
        let same = self.drafts.iter().rposition(|draft| {
            draft.is_amount
                && draft.is_live()
                && draft.gesture() == Some(gesture)
                && draft.function == self.at.function.map(|(index, _)| index)
                && draft.site.place == self.at.scope.place
                && draft.is_covered == self.is_covered()
                && draft.site.cfg.is_empty()
        });
        let extent = (first_span(expr), last_span(expr));
        let site = same.unwrap_or_else(|| {
            self.add_key(name.span(), extent, &KeyRead::of(gesture, name.to_string()))
        });
        self.drafts[site].is_amount = true;
        self.drafts[site].site.triggers.push(extent);
        self.touch(site);
        self.consulted.push(site);
        self.measure(point, site, expr);
        if gesture != Gesture::DropFiles {
            self.amounts.insert(expr.into(), (site, point));
        }
    }

    /// The value may be borrowed or written to, so a probe in front of it reads it a second time.
    fn measure(&mut self, point: Anchor, site: usize, value: &Expr) {
        let value = Box::new(value.clone());
        let check = match self.drafts[site].gesture() {
            Some(Gesture::Wheel) => Check::Scrolled(value),
            Some(Gesture::Zoom) => Check::Zoomed(value),
            _ => Check::Filled(value),
        };
        self.probe(point, site, ProbeKind::Before(check, self.at.cfg.clone()));
    }

    fn point_that_sees(&self, variable: &'ast Expr) -> Option<Anchor> {
        let (index, _) = self.bindings.find(self.term(variable))?;
        let (point, older) = self.at.point?;
        (index < older).then_some(point)
    }

    /// Moves the probe of an amount from its `let` to a use of the variable.
    pub(super) fn use_amount(&mut self, mention: &'ast Expr) {
        let binding = self.bindings.find(self.term(mention));
        let value = binding.and_then(|(_, it)| it.value.filter(|_| !it.is_piece));
        let Some((site, read)) = value.and_then(|value| self.amount_in(value.expr)) else {
            return;
        };
        let is_same =
            self.drafts[site].is_live() && self.is_covered() == self.drafts[site].is_covered;
        if let Some(point) = self.point_that_sees(mention).filter(|_| is_same) {
            self.moved.insert((site, read));
            self.measure(point, site, mention);
        }
    }

    /// The site of an expression that is an amount or one of its axes, and the place of its probe.
    fn amount_in(&self, expr: &Expr) -> Option<(usize, Anchor)> {
        if let Some(known) = self.amounts.get(&Anchor::from(bare(expr))) {
            return Some(*known);
        }
        self.amount_in(match bare(expr) {
            Expr::Field(axis) => &axis.base,
            Expr::Block(block) => tail(&block.block)?,
            Expr::Call(call) if callee(expr)?.1 == "take" => referent(call.args.first()?),
            Expr::MethodCall(call) if members::lends_input(&call.method.to_string()) => {
                match call.args.last()? {
                    Expr::Closure(closure) => &closure.body,
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    pub(super) fn drop_moved_probes(&mut self) {
        self.probes.retain(|probe| {
            let is_read = matches!(&probe.kind,
                ProbeKind::Before(Check::Scrolled(it) | Check::Zoomed(it), _) if variable(it).is_none());
            !is_read || !self.moved.contains(&(probe.site, probe.anchor))
        });
    }

    /// In `if delta != 0.0 && hovered`, moves the probes from `first` on into the block.
    pub(super) fn narrow_amounts(&mut self, first: usize, condition: &Expr, block: &Block) {
        let operands = conjuncts(condition);
        let may_be_rest = |operand: &&Expr| match bare(operand) {
            Expr::Binary(test) => matches!(test.op, BinOp::Eq(_) | BinOp::Or(_)),
            other => matches!(other, Expr::Let(_)),
        };
        if operands.len() < 2 || operands.iter().any(may_be_rest) {
            return;
        }
        let points = Vec::from_iter(operands.iter().map(|it| Anchor::from(*it)));
        for probe in self.probes.iter_mut().skip(first) {
            if let ProbeKind::Before(Check::Scrolled(value) | Check::Zoomed(value), _) = &probe.kind
                && variable(value).is_some()
                && (points.contains(&probe.anchor)
                    || self.at.point.is_some_and(|it| it.0 == probe.anchor))
            {
                probe.anchor = block.into();
            }
        }
    }
}
