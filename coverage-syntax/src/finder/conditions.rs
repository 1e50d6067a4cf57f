//! Keys, and the conditions that make one gesture of several reads.

use eventcov_protocol::declaration::{EventDeclaration, Form, Role};
use eventcov_protocol::{Firing, Gesture};
use proc_macro2::Span;
use syn::visit::Visit;
use syn::{Expr, ExprMethodCall};

use super::Finder;
use super::guards::{NEGATED, Polarity};
use crate::keys::KeyRead;
use crate::names::{Clues, slug};
use crate::site::{Anchor, Probe, ProbeKind};
use crate::sources::Source;
use crate::tree::{bare, conjuncts, disjuncts, first_span, is_place, last_span, referent, tail};
use crate::{members, modifiers};

impl<'ast> Finder<'ast> {
    pub(super) fn add_key(&mut self, span: Span, extent: (Span, Span), key: &KeyRead) -> usize {
        let clues = Clues {
            words: key.identifier.clone().or(key.shortcut.clone()),
            ..Clues::default()
        };
        let event = EventDeclaration {
            form: Form::Key,
            indirect: key.is_indirect,
            on: Some(key.gesture),
            shortcut: key.shortcut.clone(),
            ..EventDeclaration::default()
        };
        // A `matches!` around other keys only lets them through.
        for &cause in &self.at.causes {
            let outer = &mut self.drafts[cause];
            let is_filter = outer.event().is_some() && outer.site.spelling == "matches";
            if is_filter && !key.is_indirect && outer.gesture() == Some(key.gesture) {
                outer.uses = 0;
            }
        }
        let site = self.add_event(span, extent, &clues, &key.spelling, event);
        self.add_modifiers(site, &self.at.held.clone());
        site
    }

    /// Whether a read only looks closer at the input of the event that it is part of.
    pub(super) fn refines(&self, read: &KeyRead) -> bool {
        let mut causes = self.at.causes.iter().map(|&it| &self.drafts[it]);
        read.is_indirect
            && causes.any(|it| it.is_live() && !it.is_amount && it.gesture() == Some(read.gesture))
    }

    /// False if the key has them all, or the code does not spell it out.
    pub(super) fn add_modifiers(&mut self, key: usize, held: &[&str]) -> bool {
        let Some(event) = self.drafts[key].event_mut() else {
            return false;
        };
        let (Some(Gesture::Key | Gesture::KeyDown), Some(shortcut)) =
            (event.on, &mut event.shortcut)
        else {
            return false;
        };
        let old = shortcut.clone();
        *shortcut = modifiers::added(held, &old);
        if event.name == slug(&old) && !event.named {
            event.name = slug(shortcut);
        }
        old != *shortcut
    }

    /// Notes an expression that is true when a key was pressed or, if `is_inverted`, false.
    pub(super) fn add_read(
        &mut self,
        expr: &'ast Expr,
        span: Span,
        mut key: KeyRead,
        is_inverted: bool,
    ) {
        let polarity = self.polarity(expr, is_inverted);
        if let Polarity::Value | Polarity::Excluded = polarity {
            let name = if key.spelling == "==" {
                "Key"
            } else {
                &key.spelling
            };
            return self.list(&syn::Ident::new(name, span), NEGATED);
        }
        if self.refines(&key) {
            return;
        }
        key.is_indirect |= polarity == Polarity::Guard;
        let extent = (first_span(expr), last_span(expr));
        let site = self.unless_negated(polarity, |finder| finder.add_key(span, extent, &key));
        match expr {
            Expr::MethodCall(call) => {
                (call.args.last().iter()).for_each(|it| self.note_variation(site, self.term(it)));
            }
            Expr::Binary(binary) if key.shortcut.is_none() => {
                self.note_variation(site, self.term(&binary.right));
            }
            _ => {}
        }
        if is_inverted {
            self.probe(expr, site, ProbeKind::Unless(key.type_check));
            self.consulted.push(site);
            self.denied.push(site);
            self.denials.insert(expr.into(), site);
        } else {
            self.probe(expr, site, ProbeKind::Condition(key.type_check));
            self.add_condition(expr, site);
        }
    }

    /// Runs `add` without the block of the `if` around it, where that is not what a read triggers.
    pub(super) fn unless_negated<T>(
        &mut self,
        polarity: Polarity,
        add: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.nested(|finder| {
            finder.at.trigger.take_if(|_| polarity != Polarity::Plain);
            add(finder)
        })
    }

    /// Visits the closure of `input` and its like, which is part of the expression around it.
    pub(super) fn locked(
        &mut self,
        expr: &'ast Expr,
        call: &'ast ExprMethodCall,
        closure: &'ast syn::ExprClosure,
    ) {
        let others = call.args.iter().take(call.args.len() - 1);
        others.for_each(|argument| self.visit_expr(argument));
        let first = self.drafts.len();
        let site = self.nested(|finder| {
            finder.at.is_locked = true;
            let state = members::lends_input(&call.method.to_string()).then_some(Source::State);
            (closure.inputs.iter()).for_each(|input| finder.bind(input, None, state.as_ref()));
            let value = match &*closure.body {
                Expr::Block(body) if body.attrs.is_empty() => {
                    finder.statements(&body.block);
                    tail(&body.block)?
                }
                body => {
                    finder.visit_from(body);
                    body
                }
            };
            finder.keep_source(expr, value);
            finder.condition_of(value)
        });
        self.conditions.extend(site.map(|site| (expr.into(), site)));

        // A function that reads only keys has no other way to tell the recorder of its context.
        let owner = match bare(&call.receiver) {
            Expr::MethodCall(inner) if inner.method == "ctx" => &*inner.receiver,
            owner => owner,
        };
        if !is_place(owner) || self.at.is_locked {
            return;
        }
        let kind = ProbeKind::Frame(Box::new(owner.clone()));
        match site.or((first..self.drafts.len()).find(|&it| self.drafts[it].is_live())) {
            Some(site) => self.probe(expr, site, kind),
            None if self.source(expr).is_some() => self.copies.push((expr.into(), kind)),
            None => {}
        }
    }

    /// Lends the context of the input that a function copied out to the keys that it found there.
    pub(super) fn show_context(&mut self, first: usize, copies: usize) {
        let function = self.at.function.map(|(index, _)| index);
        let key = (first..self.drafts.len()).find(|&index| {
            let draft = &self.drafts[index];
            draft.is_key() && draft.is_live() && draft.function == function
        });
        for (anchor, kind) in self.copies.split_off(copies) {
            self.probes
                .extend(key.map(|site| Probe { anchor, site, kind }));
        }
    }

    /// The site that fires when an expression is true.
    pub(super) fn condition_of(&self, expr: &'ast Expr) -> Option<usize> {
        let value = self.bindings.value(self.term(expr));
        let site = self.conditions.get(&Anchor::from(value.expr))?;
        Some(self.survivor(*site))
    }

    /// Visits the operands of `&&` or `||`, each of which runs if those before it have this value.
    fn operands(
        &mut self,
        operands: &[&'ast Expr],
        value: bool,
        mut each: impl FnMut(&mut Self, &'ast Expr),
    ) {
        let (outer, marks) = (self.at.clone(), self.marks());
        if self.at.negation == Polarity::Value {
            self.at.negation = Polarity::Excluded;
        }
        for (index, &operand) in operands.iter().enumerate() {
            match operand {
                Expr::Let(_) => self.visit_expr(operand),
                _ if index == 0 => self.visit_expr(operand),
                _ => self.visit_from(operand),
            }
            each(self, operand);
            self.assume(operand, value);
        }
        // What else must hold with an event is part of that event.
        if self.holds_event(&self.causes(marks, value)) {
            self.unlist(self.consulted[marks.0..].to_vec());
        }
        self.at = super::Position {
            env: self.at.env,
            ..outer
        };
    }

    /// Visits `a || b || c`. A key that is negated in it is an event only if the rest fails too.
    pub(super) fn disjunction(&mut self, expr: &'ast Expr, either: &'ast syn::ExprBinary) {
        let (mut operands, first) = (disjuncts(&either.left), self.drafts.len());
        operands.push(&either.right);
        let mut keys = Vec::new();
        self.operands(&operands, false, |finder, operand| {
            let site = match bare(operand) {
                Expr::Unary(negation) => finder.condition_of(&negation.expr),
                other => finder.denials.get(&Anchor::from(other)).copied(),
            };
            keys.extend(site.filter(|&site| site >= first && finder.drafts[site].is_key()));
        });
        if let ([key], Some(last)) = (&keys[..], operands.last())
            && self.drafts[*key].is_indirect()
        {
            self.probes
                .retain(|it| it.site != *key || matches!(it.kind, ProbeKind::Frame(_)));
            self.probe(*last, *key, ProbeKind::Unless(None));
            self.add_modifiers(
                *key,
                &modifiers::held(&self.bindings, self.term(expr), false),
            );
        }
    }

    /// Visits `a && b && c`. A key in it is an event only if the rest holds too.
    pub(super) fn conjunction(&mut self, expr: &'ast Expr) {
        let start = self.touched.len();
        let operands = conjuncts(expr);
        let mut sites = Vec::new();
        self.operands(&operands, true, |finder, operand| {
            sites.extend(finder.condition_of(operand).map(|site| (site, operand)));
        });
        let is_key = |&(site, _): &(usize, _)| self.drafts[site].is_key();
        let (mut keys, reads): (Vec<_>, Vec<_>) = sites.into_iter().partition(is_key);
        keys.sort_by_key(|&(site, _)| {
            let draft = &self.drafts[site];
            (draft.site.firing == Firing::Held, draft.is_indirect())
        });
        let last = operands
            .iter()
            .rfind(|operand| !matches!(operand, Expr::Let(_)));
        last.iter()
            .for_each(|last| self.use_keys_with(expr, &operands, last));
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
            .and_then(|key| key.shortcut.clone());
        let mut draft = self.drafts[read].clone();
        (draft.uses, draft.site.firing) = (1, Firing::Once);
        draft.is_covered = self.is_covered();
        draft.site.cfg.clone_from(&self.at.cfg);
        if let Role::Event(event) = &mut draft.site.role {
            event.shortcut = shortcut;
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
        let is_condition =
            |probe: &mut Probe| probe.site == key && matches!(probe.kind, ProbeKind::Condition(_));
        let old: Vec<_> = self.probes.extract_if(.., is_condition).collect();
        for probe in old {
            // The value to check may be a closure's parameter, which is out of scope here.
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
        for operand in operands {
            self.add_modifiers(
                key,
                &modifiers::held(&self.bindings, self.term(operand), true),
            );
        }
    }
}
