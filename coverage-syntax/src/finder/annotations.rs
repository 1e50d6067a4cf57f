//! `#[event]`, `event!` and `#[scope]` inside a function: which site each of them means.

use eventcov_protocol::Gesture;
use eventcov_protocol::declaration::{EventDeclaration, Form};
use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Expr};

use super::Finder;
use super::takeover::Marked;
use super::widgets::{Claim, ClaimKind};
use crate::drawing::may_draw;
use crate::markers::{self, Marker};
use crate::names::{Clues, FirstAction};
use crate::options::{EventOptions, ScopeOptions};
use crate::site::{ProbeKind, Test};
use crate::sketch::Spot;
use crate::survey::Function;
use crate::tree::{bare, first_span, is_place, last_span};

/// The code that an annotation stands on.
#[derive(Clone, Copy)]
pub(super) enum Target<'ast> {
    /// An expression whose value is used.
    Value(&'ast Expr),
    /// An expression with a semicolon after it.
    Statement(&'ast Expr),
    /// The body of a match arm.
    Arm(&'ast Expr),
}

impl<'ast> Target<'ast> {
    pub(super) fn expr(self) -> &'ast Expr {
        let (Self::Value(expr) | Self::Statement(expr) | Self::Arm(expr)) = self;
        expr
    }
}

impl<'ast> Finder<'ast> {
    /// The arguments of an attribute. After a mistake, the walk goes on as if it had none.
    pub(super) fn options<T: Default>(
        &mut self,
        attribute: &Attribute,
        parser: fn(ParseStream<'_>) -> syn::Result<T>,
    ) -> T {
        markers::arguments(attribute, parser).unwrap_or_else(|error| {
            self.errors.push(error);
            T::default()
        })
    }

    pub(super) fn note_cfg(&mut self, attributes: &[Attribute]) {
        let lists = attributes
            .iter()
            .filter_map(|attribute| attribute.meta.require_list().ok());
        let predicates = lists.filter(|list| list.path.is_ident("cfg"));
        self.at
            .cfg
            .extend(predicates.map(|list| list.tokens.clone()));
    }

    /// Runs `walk` over a node, and applies the node's annotations to what it finds.
    pub(super) fn annotated(
        &mut self,
        attributes: &'ast [Attribute],
        target: Target<'ast>,
        walk: impl FnOnce(&mut Self),
    ) {
        let walk = |finder: &mut Self| finder.noting_meant(target, walk);
        if attributes.is_empty() {
            return walk(self);
        }
        self.nested(|finder| {
            finder.note_cfg(attributes);
            let (mut event, mut uses) = (None, Vec::new());
            for attribute in attributes {
                let span = attribute.path().span();
                match Marker::of(attribute) {
                    Some(Marker::Scope) => {
                        let options = finder.options(attribute, ScopeOptions::parse);
                        uses.extend(finder.enter_scope(&options, span, true));
                    }
                    Some(Marker::Event | Marker::Call) if event.is_some() => {
                        finder.error(span, "this is marked as an event already; join the options");
                    }
                    Some(marker @ (Marker::Event | Marker::Call)) => {
                        event =
                            Some((marker, span, finder.options(attribute, EventOptions::parse)));
                    }
                    Some(Marker::Component) => {
                        finder.error(span, "on a statement, write `#[scope(component = \"…\")]`")
                    }
                    Some(Marker::Handler) => finder.error(span, "on a statement, write `#[event]`"),
                    None => {}
                }
            }
            match event {
                Some((marker, span, options)) => finder.marked(marker, span, options, target, walk),
                None => walk(finder),
            }
            for site in uses {
                finder.probe(target.expr(), site, ProbeKind::Uses);
            }
        });
    }

    /// Runs `walk`, and tells a sketch which site an annotation would choose, as `marked` does.
    fn noting_meant(&mut self, target: Target<'ast>, walk: impl FnOnce(&mut Self)) {
        let (start, depth) = (self.touched.len(), self.at.depth);
        walk(self);
        if !self.is_sketch {
            return;
        }
        let site = match self.directly_touched(start, depth)[..] {
            [only] => only,
            [.., last] if self.drafts[last].holds_others() => last,
            _ => return,
        };
        let spot = match target {
            Target::Arm(body) => Spot::Arm(body.into()),
            _ => Spot::Expr(target.expr().into()),
        };
        self.meant.insert(spot, site);
    }

    fn directly_touched(&self, start: usize, depth: usize) -> Vec<usize> {
        self.touched_since(start, |touch| touch.depth == depth && !touch.is_aside)
    }

    fn marked(
        &mut self,
        marker: Marker,
        span: Span,
        options: EventOptions,
        target: Target<'ast>,
        walk: impl FnOnce(&mut Self),
    ) {
        let (start, depth) = (self.touched.len(), self.at.depth);
        let noted = |function: &mut Function| (function.passed_over.len(), function.calls.len());
        let (passed_over, calls) = self.function().map_or((0, 0), noted);
        let (first, marks) = (self.drafts.len(), self.marks());
        self.at.annotated_depth = Some(depth);
        self.at.egui = options.egui.clone().or(self.at.egui.take());
        walk(self);

        let mut direct = self.directly_touched(start, depth);
        let mut nested = self.touched_since(start, |_| true);
        nested.retain(|&site| !self.drafts[site].is_indirect());
        let marked = Marked {
            target,
            first,
            marks,
            is_call: marker == Marker::Call,
            is_silent: options.is_silent(),
        };
        let model = self.take_over(&marked, &mut direct);
        let is_if = matches!(target.expr(), Expr::If(_)) && !matches!(target, Target::Arm(_));
        if (direct.is_empty() || options.is_silent())
            && let Some(function) = self.function()
        {
            function.passed_over.truncate(passed_over);
            let is_whole = options.is_silent() && direct.is_empty();
            for call in &mut function.calls[calls..] {
                call.is_covered |= is_whole;
            }
        }
        let sites = match (direct.as_slice(), nested.as_slice()) {
            ([_, ..], _) if options.is_silent() => {
                self.touched_since(start, |touch| touch.depth == depth)
            }
            ([], [_, ..]) if options.is_silent() => nested.clone(),
            ([.., last], _) if self.drafts[*last].holds_others() => vec![*last],
            _ if marker == Marker::Call => vec![self.call(span, &options, target, &direct)],
            ([first, ..], _) => {
                self.refine_as_one(&direct, options, span);
                return self.own_controls(*first, target);
            }
            ([], [only]) if !is_if && !matches!(target, Target::Arm(_)) => vec![*only],
            ([], [_, _, ..]) if !is_if && !matches!(target, Target::Arm(_)) => {
                return self.error(
                    span,
                    "this holds several events; put `#[event]` on one of them",
                );
            }
            ([], _) => vec![self.plain(span, target)],
        };
        for &site in &sites {
            if let Some(model) = model.filter(|_| direct.is_empty() && !nested.contains(&site)) {
                self.imitate(site, model);
            }
            self.refine(site, options.clone(), span);
        }
        // What a menu holds are events of their own.
        if let Some(&site) = sites
            .iter()
            .find(|&&site| !self.drafts[site].holds_others())
        {
            self.own_controls(site, target);
        }
    }

    /// Gives a site the controls that its code draws.
    pub(super) fn own_controls(&mut self, site: usize, target: Target<'ast>) {
        let is_arm = matches!(target, Target::Arm(_));
        let expr = match target.expr() {
            Expr::Paren(call) => &*call.expr,
            expr => expr,
        };
        let can_be_wrapped = !is_place(expr) && !matches!(expr, Expr::Let(_));
        if can_be_wrapped && !self.at.is_locked && may_draw(expr, !is_arm) {
            // An `if` may draw in its body without that making its condition a widget.
            self.drafts[site].site.may_draw = match expr {
                Expr::If(branch) if !is_arm => may_draw(&branch.cond, true),
                _ => true,
            };
            self.probe(expr, site, ProbeKind::Owns);
        }
    }

    /// Adds the site of `event!`, which takes the place of those in its expression.
    fn call(
        &mut self,
        span: Span,
        options: &EventOptions,
        target: Target<'ast>,
        inner: &[usize],
    ) -> usize {
        let Expr::Paren(call) = target.expr() else {
            return self.plain(span, target);
        };
        let site = self.observed(span, &call.expr, Form::Expression, false);
        if let Some(&first) = inner.first() {
            let model = self.drafts[first].clone();
            let is_widget = self
                .known(self.term(&call.expr))
                .claims
                .iter()
                .any(|claim| claim.site == first);
            let draft = &mut self.drafts[site];
            if let (Some(event), Some(modelled)) = (draft.event_mut(), model.event()) {
                *event = EventDeclaration {
                    form: Form::Expression,
                    ..modelled.clone()
                };
                event.on.take_if(|_| is_widget);
                draft.site.spelling.clone_from(&model.site.spelling);
                draft.site.label.clone_from(&model.site.label);
            }
            if !is_widget {
                draft.site.firing = model.site.firing;
            }
        }
        self.probes.retain_mut(|probe| match &mut probe.kind {
            _ if !inner.contains(&probe.site) => true,
            ProbeKind::Response(_, test) => {
                *test = None;
                true
            }
            kind => matches!(kind, ProbeKind::Frame(_)),
        });
        for &other in inner {
            self.merge(other, site);
        }
        let gesture = [options.declared.on.unwrap_or(Gesture::Click)];
        if let Some(claim) = self.known(self.term(&call.expr)).claims.last_mut()
            && claim.site == site
        {
            claim.kind = if gesture == [Gesture::Click] {
                ClaimKind::Made(&[Gesture::Click])
            } else {
                ClaimKind::Settled
            };
        }
        site
    }

    /// Adds the site of an annotation on code that holds none.
    fn plain(&mut self, span: Span, target: Target<'ast>) -> usize {
        match target {
            Target::Value(Expr::If(branch)) | Target::Statement(Expr::If(branch)) => {
                let clues = self.clues_of_code(&branch.cond);
                let site = self.nested(|finder| {
                    finder.at.trigger = Some(&branch.then_branch);
                    let clues = Clues {
                        identifier: None,
                        ..clues
                    };
                    finder.add_statement(span, target.expr(), &clues, Form::Statement)
                });
                self.probe(&branch.then_branch, site, ProbeKind::Triggered(None));
                site
            }
            Target::Arm(body) => self.entered(span, body, Form::Statement),
            Target::Statement(expr) => self.observed(span, expr, Form::Statement, true),
            Target::Value(expr) => self.observed(span, expr, Form::Statement, false),
        }
    }

    /// Adds a site whose type says whether it is a widget, a condition or a statement.
    fn observed(&mut self, span: Span, expr: &'ast Expr, form: Form, discarded: bool) -> usize {
        let is_statement = match bare(expr) {
            Expr::Binary(binary) => crate::names::is_assignment(binary.op),
            Expr::Assign(_) | Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) | Expr::Let(_) => true,
            Expr::Block(block) => discarded || crate::tree::tail(&block.block).is_none(),
            Expr::Match(_) | Expr::Unsafe(_) => form == Form::Statement,
            Expr::Try(_) | Expr::Macro(_) => discarded,
            _ => false,
        };
        if is_statement {
            return self.entered(span, expr, form);
        }
        let clues = self.clues_of_code(expr);
        let site = self.add_statement(span, expr, &clues, form);
        self.probe(
            expr,
            site,
            ProbeKind::Value {
                test: Test::for_gesture(Gesture::Click),
                discarded,
            },
        );
        if !is_place(expr) || form == Form::Expression {
            self.known(self.term(expr)).claims.push(Claim {
                site,
                kind: ClaimKind::Open,
            });
        }
        site
    }

    fn entered(&mut self, span: Span, expr: &'ast Expr, form: Form) -> usize {
        let identifier = FirstAction::within(|first| first.visit_expr(expr));
        let site = self.add_statement(
            span,
            expr,
            &Clues {
                identifier,
                ..Clues::default()
            },
            form,
        );
        if let Expr::Let(_) = expr {
            self.error(
                span,
                "put `#[event]` on the `if`, or on the value after `=`",
            );
        } else {
            self.probe(expr, site, ProbeKind::Handler);
        }
        site
    }

    /// In `self.say("hello")`, unlike `tool_button(ui, "Cut")`, the literal is no label.
    fn clues_of_code(&mut self, expr: &'ast Expr) -> Clues {
        let clues = self.clues(self.term(expr));
        let is_drawing = match self.origin(self.term(expr)).1.expr {
            Expr::Call(call) => call.args.iter().any(crate::vocabulary::is_ui),
            Expr::MethodCall(call) => call
                .args
                .iter()
                .chain([&*call.receiver])
                .any(crate::vocabulary::is_ui),
            _ => true,
        };
        if is_drawing || clues.label.is_some() {
            return clues;
        }
        Clues {
            words: None,
            field: None,
            ..clues
        }
    }

    fn add_statement(&mut self, span: Span, expr: &'ast Expr, clues: &Clues, form: Form) -> usize {
        let event = EventDeclaration {
            form,
            ..EventDeclaration::default()
        };
        let site = self.add_event(
            span,
            (first_span(expr), last_span(expr)),
            clues,
            "event",
            event,
        );
        self.consulted.push(site);
        self.note_variation(site, self.term(expr));
        site
    }
}
