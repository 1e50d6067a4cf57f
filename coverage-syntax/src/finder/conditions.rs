//! Keys, and the conditions that make one gesture of several reads.

use proc_macro2::Span;
use syn::visit::Visit;
use syn::{BinOp, Expr, ExprMethodCall};

use super::Finder;
use crate::keys::{self, KeyRead};
use crate::names::{Clues, slug};
use crate::options::EventOptions;
use crate::site::{Anchor, Event, Firing, Form, Gesture, ProbeKind, Role};
use crate::tree::{bare, conjuncts, first_span, is_place, last_span, referent, tail};

impl<'ast> Finder<'ast> {
    pub(super) fn add_key(&mut self, span: Span, extent: (Span, Span), key: &KeyRead) -> usize {
        let clues = Clues {
            words: key.identifier.clone().or(key.shortcut.clone()),
            ..Clues::default()
        };
        let event = Event {
            form: Form::Key,
            spelling: key.spelling.clone(),
            options: EventOptions {
                on: Some(key.gesture),
                shortcut: key.shortcut.clone(),
                ..EventOptions::default()
            },
            ..Event::default()
        };
        self.add_event(span, extent, &clues, event)
    }

    /// Notes an expression if it asks for a key.
    pub(super) fn key(&mut self, expr: &'ast Expr, span: Span) {
        if let Some(key) = keys::read(&self.bindings, self.term(expr)) {
            let site = self.add_key(span, (first_span(expr), last_span(expr)), &key);
            if let Expr::MethodCall(call) = expr
                && let Some(asked) = call.args.last()
            {
                self.note_variation(site, self.term(asked));
            }
            self.probe(expr, site, ProbeKind::Condition(key.witness));
            self.add_condition(expr, site);
        }
    }

    /// Visits the closure of `input` and its like, which is part of the expression around it.
    pub(super) fn locked(
        &mut self,
        expr: &'ast Expr,
        call: &'ast ExprMethodCall,
        closure: &'ast syn::ExprClosure,
    ) {
        let first = self.drafts.len();
        let site = self.nested(|finder| {
            finder.at.is_locked = true;
            closure
                .inputs
                .iter()
                .for_each(|input| finder.bind(input, None));
            let value = match &*closure.body {
                Expr::Block(body) if body.attrs.is_empty() => {
                    body.block
                        .stmts
                        .iter()
                        .for_each(|statement| finder.visit_stmt(statement));
                    tail(&body.block)
                }
                body => {
                    finder.visit_expr(body);
                    Some(body)
                }
            };
            finder.condition_of(value?)
        });
        self.conditions.extend(site.map(|site| (expr.into(), site)));

        // A function that reads only keys has no other way to tell the recorder of its context.
        let owner = match bare(&call.receiver) {
            Expr::MethodCall(inner) if inner.method == "ctx" => &*inner.receiver,
            owner => owner,
        };
        if self.drafts.len() > first && is_place(owner) && !self.at.is_locked {
            let site = site.unwrap_or(first);
            self.probe(expr, site, ProbeKind::Frame(Box::new(owner.clone())));
        }
    }

    /// The site that fires when an expression is true.
    pub(super) fn condition_of(&self, expr: &'ast Expr) -> Option<usize> {
        let value = self.bindings.value(self.term(expr));
        let site = self.conditions.get(&Anchor::from(value.expr))?;
        Some(self.survivor(*site))
    }

    /// Marks the reads that an expression is made of as negated, or no longer so.
    pub(super) fn negate(&mut self, expr: &Expr) {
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
            Expr::MethodCall(call) if call.method == "input" || call.method == "input_mut" => {
                if let Some(Expr::Closure(closure)) = call.args.first() {
                    self.negate(&closure.body);
                }
            }
            _ => {}
        }
    }

    /// Visits `a && b && c`. A key in it is an event only if the rest holds too.
    pub(super) fn conjunction(&mut self, expr: &'ast Expr) {
        let start = self.touched.len();
        let operands = conjuncts(expr);
        let mut sites = Vec::new();
        for operand in &operands {
            self.visit_expr(operand);
            sites.extend(self.condition_of(operand).map(|site| (site, *operand)));
        }
        let is_key = |&(site, _): &(usize, _)| {
            self.drafts[site]
                .event()
                .is_some_and(|event| event.form == Form::Key)
        };
        let (mut keys, reads): (Vec<_>, Vec<_>) = sites.into_iter().partition(is_key);
        keys.sort_by_key(|&(site, _)| self.drafts[site].site.firing == Firing::Held);
        let last = operands
            .iter()
            .rfind(|operand| !matches!(operand, Expr::Let(_)));
        let (Some(&(key, key_operand)), Some(&last)) = (keys.first(), last) else {
            return;
        };

        let owner = match reads.first() {
            Some(&(read, operand)) if self.drafts[read].gesture() == Some(Gesture::LostFocus) => {
                self.give_up(read, operand);
                self.confirmation(read, key, last)
            }
            Some(&(read, _)) => read,
            None => {
                if self.bindings.find(self.term(key_operand)).is_none() {
                    self.narrow_key(key, key_operand, &operands, last);
                }
                key
            }
        };
        for &(site, operand) in keys.iter().filter(|(site, _)| *site != owner) {
            self.give_up(site, operand);
        }
        for touch in &mut self.touched[start..] {
            if keys
                .iter()
                .chain(reads.first())
                .any(|(site, _)| *site == touch.site)
            {
                touch.site = owner;
            }
        }
        self.add_condition(expr, owner);
    }

    /// One read of a site has become part of another site.
    fn give_up(&mut self, site: usize, operand: &'ast Expr) {
        match self.bindings.find(self.term(operand)) {
            Some((variable, binding)) => {
                binding
                    .mentions
                    .set(binding.mentions.get().saturating_sub(1));
                self.merged_variables.push((site, variable));
            }
            None => self.drafts[site].uses = self.drafts[site].uses.saturating_sub(1),
        }
    }

    /// Adds the site of `field.lost_focus() && enter`.
    fn confirmation(&mut self, read: usize, key: usize, last: &'ast Expr) -> usize {
        let shortcut = self.drafts[key]
            .event()
            .and_then(|key| key.options.shortcut.clone());
        let mut draft = self.drafts[read].clone();
        (draft.uses, draft.site.firing) = (1, Firing::Once);
        draft.is_covered = self.is_covered();
        draft.site.cfg.clone_from(&self.at.cfg);
        if let Role::Event(event) = &mut draft.site.role {
            event.options.shortcut = shortcut;
        }
        self.drafts.push(draft);
        let site = self.drafts.len() - 1;

        let probe = self
            .probes
            .iter()
            .rfind(|probe| probe.site == read)
            .cloned();
        if let Some((anchor, ProbeKind::Response(subject, _))) =
            probe.map(|probe| (probe.anchor, probe.kind))
        {
            self.probe(anchor, site, ProbeKind::Response(subject, None));
        }
        self.probe(last, site, ProbeKind::Condition(None));
        site
    }

    /// Makes a key fire at the end of its conjunction, and adds the modifiers that this asks for.
    fn narrow_key(
        &mut self,
        key: usize,
        operand: &'ast Expr,
        operands: &[&'ast Expr],
        last: &'ast Expr,
    ) {
        let is_condition = |probe: &mut crate::site::Probe| {
            probe.site == key && matches!(probe.kind, ProbeKind::Condition(_))
        };
        let old: Vec<_> = self.probes.extract_if(.., is_condition).collect();
        for probe in old {
            // The witness may be a closure's parameter, which is out of scope here.
            let is_direct = probe.anchor == Anchor::from(referent(operand));
            self.probe(
                last,
                key,
                if is_direct {
                    probe.kind
                } else {
                    ProbeKind::Condition(None)
                },
            );
        }
        let values = operands
            .iter()
            .map(|operand| self.bindings.value(self.term(operand)).expr);
        let held: Vec<_> = values.filter_map(keys::required_modifier).collect();
        if let Some(event) = self.drafts[key].event_mut()
            && let Some(shortcut) = &mut event.options.shortcut
        {
            let is_named_by_it = event.name == slug(shortcut);
            *shortcut = keys::with_modifiers(&held, shortcut);
            if is_named_by_it {
                event.name = slug(shortcut);
            }
        }
    }
}
