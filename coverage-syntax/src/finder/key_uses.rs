//! A key that meets its modifiers only after it has been read: where a variable that holds it is
//! used, or in the branches of the code that it triggers. Each chord is then an event of its own.

use eventcov_protocol::Gesture;
use eventcov_protocol::declaration::EventDeclaration;
use proc_macro2::{Span, TokenStream};
use syn::visit::Visit;
use syn::{Block, Expr, Stmt};

use super::Finder;
use super::guards::{Polarity, diverges};
use crate::modifiers::{self, Held};
use crate::names::{FirstAction, slug};
use crate::site::{Anchor, Check, ProbeKind};
use crate::sources::Source;
use crate::tree::{bare, first_span};

/// A place where the code acts on a key.
pub(super) struct KeyUse {
    site: usize,
    span: Span,
    cfg: Vec<TokenStream>,
    held: Held,
    how: How,
}

enum How {
    /// A variable holds the key. The condition is true when the code acts on it, if a probe can
    /// stand there.
    Variable(Option<Anchor>),
    /// The code runs only with the modifiers, and does this first.
    Branch(Anchor, Option<String>),
}

impl<'ast> Finder<'ast> {
    pub(super) fn use_key(&mut self, mention: &'ast Expr) {
        if let Some(Source::Fired(site)) = self.source(mention) {
            let is_probed = self.polarity(mention, false) == Polarity::Plain
                && self.is_covered() == self.drafts[site].is_covered
                && (self.at.trigger.is_some() || !self.at.held.is_empty());
            let how = How::Variable(is_probed.then(|| mention.into()));
            self.add_key_use(site, first_span(mention), how);
        }
    }

    /// Notes the rest of `pressed && ctrl`, whose last condition is `last`.
    pub(super) fn use_keys_with(&mut self, whole: &'ast Expr, operands: &[&Expr], last: &Expr) {
        let held = modifiers::held(&self.bindings, self.term(whole), true);
        for used in &mut self.key_uses {
            if let How::Variable(Some(condition)) = &mut used.how
                && operands.iter().any(|it| *condition == Anchor::from(*it))
            {
                *condition = last.into();
                used.held.extend(&held);
            }
        }
    }

    /// Notes code that `condition` lets run, now that more modifiers than `before` are known.
    pub(super) fn use_keys_in(
        &mut self,
        code: Anchor,
        condition: &Expr,
        before: usize,
        body: &[Stmt],
    ) {
        let Some(&cause) = self.at.causes.last() else {
            return;
        };
        let site = self.survivor(cause);
        // An annotation on the condition makes what the author wants of it.
        let is_annotated = self.at.annotated_depth == Some(self.at.depth);
        if self.at.held.len() > before && self.is_pressed_key(site) && !is_annotated {
            let action =
                FirstAction::within(|first| body.iter().for_each(|it| first.visit_stmt(it)));
            self.add_key_use(site, first_span(condition), How::Branch(code, action));
        }
    }

    /// Notes that the keys among `causes` do nothing but run a block, if that needs modifiers.
    pub(super) fn require_modifiers(&mut self, causes: &[usize], body: &'ast Block) {
        let is_needed = match &body.stmts[..] {
            [Stmt::Expr(only, _)] => self.needs_modifiers(only),
            [Stmt::Expr(Expr::If(guard), _), _, ..] if diverges(&guard.then_branch) => {
                guard.else_branch.is_none() && self.asks_for_modifiers(&guard.cond, false)
            }
            _ => false,
        };
        self.idle_keys.extend(causes.iter().filter(|_| is_needed));
    }

    /// The same of the body of an arm.
    pub(super) fn require_modifiers_in(&mut self, causes: &[usize], body: &'ast Expr) {
        match body {
            Expr::Block(body) => self.require_modifiers(causes, &body.block),
            _ if self.needs_modifiers(body) => self.idle_keys.extend(causes),
            _ => {}
        }
    }

    /// Whether it is an `if` whose every branch asks for modifiers.
    fn needs_modifiers(&self, expr: &'ast Expr) -> bool {
        matches!(bare(expr), Expr::If(branch) if self.asks_for_modifiers(&branch.cond, true)
            && (branch.else_branch.iter()).all(|(_, other)| self.needs_modifiers(other)))
    }

    fn asks_for_modifiers(&self, condition: &'ast Expr, value: bool) -> bool {
        !modifiers::held(&self.bindings, self.term(condition), value).is_empty()
    }

    fn is_pressed_key(&self, site: usize) -> bool {
        let draft = &self.drafts[site];
        draft.is_key() && draft.gesture() == Some(Gesture::Key)
    }

    fn add_key_use(&mut self, site: usize, span: Span, how: How) {
        let (cfg, held) = (self.at.cfg.clone(), self.at.held.clone());
        self.key_uses.push(KeyUse {
            site,
            span,
            cfg,
            held,
            how,
        });
    }

    /// Makes each key fire where the code acts on it, as the chord that it asks for there.
    pub(super) fn split_keys(&mut self) {
        let mut uses = std::mem::take(&mut self.key_uses);
        while let Some(key) = uses.first().map(|used| used.site) {
            let own = uses.extract_if(.., |used| used.site == key);
            let (mentions, mut branches): (Vec<_>, Vec<_>) =
                own.partition(|used| matches!(used.how, How::Variable(_)));
            if !self.drafts[key].is_live() {
                continue;
            }
            let is_idle = self.idle_keys.contains(&key) && !branches.is_empty();
            let is_probed = |used: &KeyUse| matches!(used.how, How::Variable(Some(_)));
            let moves = match mentions.len() {
                0 => is_idle,
                _ if !mentions.iter().all(is_probed) => false,
                1 if is_idle => true,
                _ => {
                    branches.splice(..0, mentions);
                    true
                }
            };
            self.split_key(key, branches, moves);
        }
    }

    /// With `moves`, the key does nothing outside these uses, and so fires only there.
    fn split_key(&mut self, key: usize, uses: Vec<KeyUse>, moves: bool) {
        let spelled = self.drafts[key].event().and_then(|it| it.shortcut.clone());
        let chord = |held: &[&str]| modifiers::added(held, spelled.as_deref().unwrap_or_default());
        let mut own = chord(&[]);
        if moves {
            self.probes
                .retain(|it| it.site != key || matches!(it.kind, ProbeKind::Frame(_)));
            if uses.iter().all(|used| chord(&used.held) != own) {
                own = chord(&uses[0].held);
            }
        }
        let original = self.drafts[key].clone();
        // A `name` says that all chords are one event.
        let is_one = |event: &EventDeclaration| event.named || !event.each.is_empty();
        let is_one = original.event().is_none_or(is_one);
        let mut sites = vec![(own, key)];
        for used in uses {
            let chord = chord(&used.held);
            let known = sites.iter().find(|(known, _)| *known == chord || is_one);
            let site = match known {
                Some(&(_, site)) if site == key && !moves => continue,
                Some(&(_, site)) => site,
                None => {
                    self.drafts.push(original.clone());
                    self.make_variant(self.drafts.len() - 1, key, &used);
                    sites.push((chord.clone(), self.drafts.len() - 1));
                    self.drafts.len() - 1
                }
            };
            if sites.contains(&(chord, site)) {
                self.add_modifiers(site, &used.held);
            }
            match used.how {
                How::Variable(condition) => {
                    condition
                        .into_iter()
                        .for_each(|it| self.probe(it, site, ProbeKind::Condition(None)));
                }
                How::Branch(code @ Anchor::Stmt(_), _) => {
                    self.probe(
                        code,
                        site,
                        ProbeKind::Before(Check::Reached(None), used.cfg),
                    );
                }
                How::Branch(code, _) => self.probe(code, site, ProbeKind::Triggered(None)),
            }
        }
    }

    /// Makes a copy of a key's site that of one of its chords.
    fn make_variant(&mut self, copy: usize, key: usize, used: &KeyUse) {
        let draft = &mut self.drafts[copy];
        (draft.site.span, draft.site.narrows) = (used.span, Some(key));
        draft.site.cfg.clone_from(&used.cfg);
        let Some(event) = draft.event_mut() else {
            return;
        };
        (event.indirect, event.was) = (true, None);
        if event.shortcut.as_deref().map(slug).as_ref() != Some(&event.name) {
            event.name = match &used.how {
                How::Branch(_, Some(action)) => action.clone(),
                _ => slug(&modifiers::added(&used.held, &event.name)),
            };
        }
    }
}
