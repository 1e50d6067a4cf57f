//! Keys and other input that code matches against a pattern, or compares with a value.

use eventcov_protocol::Gesture;
use proc_macro2::Span;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Ident, Pat};

use super::Finder;
use super::guards::Polarity;
use super::inputs::keeps;
use crate::bindings::Term;
use crate::keys::{self, KeyRead};
use crate::members::{self, Use};
use crate::modifiers;
use crate::names::{identifier, string};
use crate::patterns::{Matched, Matches};
use crate::site::{Anchor, Check, ProbeKind};
use crate::sources::{Source, is_egui};
use crate::tree::{
    bare, boolean, callee, conjuncts, ends, first_span, last_span, path_end, referent, variable,
};

const UNKNOWN: &str = "eventcov makes no event of this kind of input";
const UNSURE: &str = "nothing here shows that it is egui's input; `egui::` before its type would";
const LOOKUP: &str = "it only yields a value, which other code acts on";

/// The code that runs if a pattern matches.
#[derive(Clone, Copy)]
pub(super) enum Consequence {
    /// The body of an arm or of an `if let`.
    Body(Anchor),
    /// The body of a `while let`, or an arm that yields `true`.
    Other(Anchor),
    /// The statement after a `let … else`.
    Next(Anchor),
    /// An arm that yields another literal.
    Lookup,
}

impl<'ast> Finder<'ast> {
    pub(super) fn choice(&mut self, choice: &'ast syn::ExprMatch) {
        let marks = self.marks();
        self.visit_expr(&choice.expr);
        self.trigger_arms(marks, choice);
        let mut patterns = choice.arms.iter().map(|arm| Matched::of(&arm.pat, None));
        let source = (self.source(&choice.expr)).or_else(|| {
            patterns
                .any(|it| it.proves_events)
                .then_some(Source::Events)
        });
        let value = self.term(&choice.expr);
        for arm in &choice.arms {
            self.nested(|finder| {
                finder.enter_body();
                let target = super::annotations::Target::Arm(&arm.body);
                finder.annotated(&arm.attrs, target, |it| it.arm(arm, value, source.as_ref()));
            });
        }
    }

    fn arm(&mut self, arm: &'ast syn::Arm, value: Term<'ast>, source: Option<&Source>) {
        let start = self.consulted.len();
        self.bind(&arm.pat, None, source);
        let held = modifiers::of_pattern(&self.bindings, &arm.pat, Some(value));
        self.at.held.extend(held);
        if let Pat::Guard(guarded) = &arm.pat {
            self.visit_expr(&guarded.guard);
            self.assume(&guarded.guard, true);
        }
        let body = Anchor::from(&*arm.body);
        let consequence = match bare(&arm.body) {
            Expr::Lit(_) if boolean(&arm.body) == Some(true) => Some(Consequence::Other(body)),
            // It spells a key's name.
            Expr::Lit(_) if string(&arm.body).is_some() => None,
            Expr::Lit(_) => Some(Consequence::Lookup),
            _ => Some(Consequence::Body(body)),
        };
        let mut matched = Matched::of(&arm.pat, source);
        if is_idle(&arm.body) || HandsOn::within(value.expr, |it| it.visit_expr(&arm.body)) {
            matched.reads.retain(|(_, read)| !read.is_indirect);
            matched.unknown.clear();
        }
        let probes = self.probes.len();
        if let Some(consequence) = consequence {
            self.pattern(&arm.pat, matched, consequence, last_span(&arm.body));
        }
        // The arm's own probes must wrap those of its body.
        let own = self.probes.split_off(probes);
        self.nested(|finder| {
            finder.at.depth += 1;
            let causes = finder.consulted[start..].to_vec();
            finder.require_modifiers_in(&causes, &arm.body);
            finder.at.causes.extend(causes);
            finder.visit_from(&arm.body);
        });
        self.probes.extend(own);
    }

    /// Notes the patterns of the `let`s in a condition, which has been visited.
    pub(super) fn let_patterns(&mut self, condition: &Expr, then: Consequence, last: Span) {
        for operand in conjuncts(condition) {
            if let Expr::Let(binding) = operand {
                let source = self.sources.get(&Anchor::from(operand));
                let mut matched = Matched::of(&binding.pat, source);
                matched.guard(condition);
                self.pattern(&binding.pat, matched, then, last);
            }
        }
    }

    pub(super) fn pattern(
        &mut self,
        pattern: &Pat,
        matched: Matched<'_>,
        then: Consequence,
        last: Span,
    ) {
        let first = || ends(pattern).0;
        let is_alone = matched.reads.len() == 1;
        for (name, mut read) in self.evident(matched, matches!(then, Consequence::Body(_))) {
            let type_check = read.type_check.take();
            let (anchor, kind) = match then {
                Consequence::Body(body) | Consequence::Other(body) => {
                    (body, ProbeKind::Triggered(type_check))
                }
                Consequence::Next(next) => {
                    let cfg = self.at.cfg.clone();
                    (next, ProbeKind::Before(Check::Reached(type_check), cfg))
                }
                Consequence::Lookup => {
                    self.list(name, LOOKUP);
                    continue;
                }
            };
            let is_first = is_alone || !read.is_indirect;
            let span = if is_first { first() } else { name.span() };
            let site = self.add_key(span, (first(), last), &read);
            self.consulted.push(site);
            self.probe(anchor, site, kind);
        }
    }

    /// The reads of a pattern that are events. It lists what else the pattern takes.
    fn evident<'a>(&mut self, matched: Matched<'a>, is_direct: bool) -> Vec<(&'a Ident, KeyRead)> {
        for (name, is_evident) in matched.unknown {
            if is_evident || self.imports.may_be_egui("Event") {
                self.list(name, UNKNOWN);
            }
        }
        let mut reads = matched.reads;
        reads.retain_mut(|(name, read)| {
            read.is_indirect |= !is_direct;
            self.is_searching() && !self.refines(read) && self.is_evident(name, read)
        });
        reads
    }

    /// Parsers have an `Event::Text`, and calculators a `Key`. Only the audit sees the imports.
    fn is_evident(&mut self, name: &Ident, read: &KeyRead) -> bool {
        let is_evident = read.is_evident || !read.is_indirect;
        let owner = if read.gesture == Gesture::Key {
            "Key"
        } else {
            "Event"
        };
        if !is_evident && self.imports.may_be_egui(owner) {
            self.list(name, UNSURE);
        }
        is_evident
    }

    /// Notes a call of `matches!`.
    pub(super) fn matches(&mut self, expr: &'ast Expr, call: &syn::Macro) {
        let is_it = path_end(&call.path).1 == "matches" && self.is_searching();
        let Some(Ok(parsed)) = is_it.then(|| call.parse_body::<Matches>()) else {
            return;
        };
        let (env, outer) = (self.at.env, self.at.held.len());
        let term = |expr| Term { expr, env };
        let mut held =
            modifiers::of_pattern(&self.bindings, &parsed.pattern, Some(term(&parsed.value)));
        let mut matched = Matched::of(&parsed.pattern, self.source(&parsed.value).as_ref());
        if let Some(guard) = &parsed.guard {
            held.extend(modifiers::held(&self.bindings, term(guard), true));
            matched.guard(guard);
        }
        // Which key it is may be left to the guard.
        let pressed = matched
            .variables
            .iter()
            .find(|(_, it)| *it == Source::PressedKey);
        if let Some(&(pressed, _)) = pressed {
            let is_it = |side: &Expr| variable(referent(side)) == Some(pressed);
            let key = parsed
                .guard
                .iter()
                .flat_map(conjuncts)
                .find_map(|it| match it {
                    Expr::Binary(it) if matches!(it.op, BinOp::Eq(_)) && is_it(&it.left) => {
                        compared_key(&it.right, Some(&Source::PressedKey))
                    }
                    _ => None,
                });
            match key {
                Some(key) => matched.reads.push((pressed, key)),
                None => matched.unknown.push((pressed, true)),
            }
        }
        self.at.held.extend(held);
        let reads = self.evident(matched, false);
        let is_alone = reads.len() == 1;
        for (name, mut read) in reads {
            read.spelling = "matches".to_owned();
            self.add_read(expr, name.span(), read, false);
        }
        if !is_alone {
            self.conditions.remove(&expr.into());
        }
        self.at.held.truncate(outer);
    }

    /// Notes `==` or `!=`, after both sides have been visited.
    pub(super) fn comparison(&mut self, expr: &'ast Expr, binary: &syn::ExprBinary, span: Span) {
        let is_inverted = matches!(binary.op, BinOp::Ne(_));
        let sides = [(&binary.right, &binary.left), (&binary.left, &binary.right)];
        let reads = sides.into_iter().filter_map(|(wanted, value)| {
            let source = self.source(value);
            let read = compared_key(wanted, source.as_ref());
            Some((
                wanted,
                read.or_else(|| compared_event(wanted, source.as_ref()))?,
            ))
        });
        let Some((wanted, mut read)) = reads.min_by_key(|(_, read)| read.shortcut.is_none()) else {
            return self.other_variant(&binary.right, self.source(&binary.left));
        };
        read.is_indirect |= self.polarity(expr, is_inverted) != Polarity::Plain || is_inverted;
        let name = Ident::new(
            if read.gesture == Gesture::Key {
                "Key"
            } else {
                "Event"
            },
            first_span(wanted),
        );
        if self.is_searching() && self.is_evident(&name, &read) {
            self.add_read(expr, span, read, is_inverted);
        }
    }

    /// Notes `events.contains(&Event::Copy)`.
    pub(super) fn contained(&mut self, expr: &'ast Expr, call: &syn::ExprMethodCall) {
        let Some(wanted) = call.args.first().filter(|_| call.method == "contains") else {
            return;
        };
        let source = self.source(&call.receiver);
        match compared_event(wanted, source.as_ref()) {
            Some(read) if self.is_evident(&call.method, &read) => {
                self.add_read(expr, call.method.span(), read, false);
            }
            Some(_) => {}
            None => self.other_variant(wanted, source),
        }
    }

    /// Lists the comparison of an event with something that is no gesture of ours.
    fn other_variant(&mut self, wanted: &Expr, source: Option<Source>) {
        let path = variant(wanted).filter(|_| source == Some(Source::Events));
        if let Some(last) = path.and_then(|path| path.segments.last())
            && members::of_event(&last.ident.to_string()) == Use::Unknown
        {
            self.list(&last.ident, UNKNOWN);
        }
    }
}

/// The key that a value of this source is compared with.
fn compared_key(wanted: &Expr, source: Option<&Source>) -> Option<KeyRead> {
    let named = match referent(wanted) {
        Expr::Path(it) => keys::named(&it.path, "==", source.is_some_and(Source::is_key)),
        _ => None,
    };
    named.or_else(|| {
        (source == Some(&Source::PressedKey)).then(|| KeyRead {
            identifier: identifier(wanted),
            ..KeyRead::of(Gesture::Key, "==".to_owned())
        })
    })
}

/// The same of an `Event`.
fn compared_event(wanted: &Expr, source: Option<&Source>) -> Option<KeyRead> {
    let path = variant(wanted)?;
    let ((owner, name), is_known) = (path_end(path), source == Some(&Source::Events));
    match members::of_event(&name) {
        Use::Measures(gesture) if owner == "Event" || is_known => Some(KeyRead {
            is_evident: is_known || is_egui(path),
            ..KeyRead::of(gesture, name)
        }),
        _ => None,
    }
}

fn variant(value: &Expr) -> Option<&syn::Path> {
    match referent(value) {
        Expr::Path(it) => Some(&it.path),
        Expr::Struct(it) => Some(&it.path),
        Expr::Call(call) => variant(&call.func),
        _ => None,
    }
}

/// Finds out whether code hands the event that it matched to a function, which takes it from there.
struct HandsOn<'a> {
    event: &'a Ident,
    found: bool,
}

impl<'a> HandsOn<'a> {
    fn within(value: &'a Expr, visit: impl FnOnce(&mut Self)) -> bool {
        variable(referent(value)).is_some_and(|event| {
            let mut search = Self {
                event,
                found: false,
            };
            visit(&mut search);
            search.found
        })
    }
}

impl Visit<'_> for HandsOn<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_event = |argument| match referent(argument) {
            Expr::MethodCall(copy) if copy.method == "clone" => variable(&copy.receiver),
            other => variable(other),
        } == Some(self.event);
        self.found |= match expr {
            Expr::Call(call) => {
                callee(expr).is_some_and(|(_, it)| !keeps(&it)) && call.args.iter().any(is_event)
            }
            Expr::MethodCall(call) => {
                !keeps(&call.method.to_string()) && call.args.iter().any(is_event)
            }
            _ => false,
        };
        visit::visit_expr(self, expr);
    }
}

/// Whether an arm only passes its value by, or describes it.
fn is_idle(body: &Expr) -> bool {
    match bare(body) {
        Expr::Block(block) => block.block.stmts.is_empty(),
        Expr::Tuple(unit) => unit.elems.is_empty(),
        Expr::Macro(call) => call.mac.path.is_ident("format"),
        Expr::MethodCall(conversion) => string(&conversion.receiver).is_some(),
        Expr::Path(none) => none.path.is_ident("None"),
        Expr::Call(error) => matches!(&*error.func, Expr::Path(it) if it.path.is_ident("Err")),
        other => matches!(other, Expr::Continue(_)),
    }
}
