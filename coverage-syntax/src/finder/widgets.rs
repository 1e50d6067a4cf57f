//! Widgets, and the reads of their responses.

use eventcov_protocol::declaration::{EventDeclaration, Form};
use eventcov_protocol::{Firing, Gesture};
use proc_macro2::Span;
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Expr, ExprMethodCall};

use super::Finder;
use super::guards::{NEGATED, Polarity};
use crate::bindings::{Chain, Term};
use crate::drawing::DrawingCall;
use crate::members;
use crate::names::Clues;
use crate::reads::Read;
use crate::site::{ProbeKind, Subject, Test};
use crate::survey::PassedOver;
use crate::tree::{base, callee, first_span, is_place, last_span, rebased};
use crate::vocabulary::{self, Behaviour, Response, Widget};

/// A site that stands for some gestures of a widget.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) site: usize,
    pub(super) kind: ClaimKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClaimKind {
    /// It is observed where the widget is made, so reads of these gestures add nothing.
    Made(&'static [Gesture]),
    /// It is observed where the widget is made, and the first read says on which gesture.
    Open,
    /// It is observed where the widget is made, on the site's gesture.
    Settled,
    /// It is observed at each read of the site's gesture.
    Read { is_weak: bool },
}

impl<'ast> Finder<'ast> {
    /// Visits an expression that puts a widget on screen, after its receiver.
    pub(super) fn widget(
        &mut self,
        expr: &'ast Expr,
        span: Span,
        widget: &Widget,
        arguments: impl IntoIterator<Item = &'ast Expr>,
    ) {
        let is_label =
            ["label", "heading", "colored_label", "Label"].contains(&widget.spelling.as_str());
        let own_text = || widget.clues.label.clone().or(widget.clues.words.clone());
        let preceding =
            std::mem::replace(&mut self.preceding_label, own_text().filter(|_| is_label));
        let scope = self.at.scope.clone();
        let known = self.known(self.term(expr));
        (known.scope, known.preceding) = (Some(scope), preceding);

        let site = self.widget_site(expr, span, widget);
        match site.filter(|&site| self.drafts[site].holds_others()) {
            Some(parent) => self.visit_inside(parent, arguments),
            None => arguments
                .into_iter()
                .for_each(|argument| self.visit_expr(argument)),
        }
    }

    fn widget_site(&mut self, expr: &'ast Expr, span: Span, widget: &Widget) -> Option<usize> {
        use Gesture::{Change, Click, Drag};
        const EITHER: &[&str] = &["changed", "clicked"];
        let (gesture, methods, kind) = match widget.behaviour {
            Behaviour::Inert => return None,
            Behaviour::Drags => (Drag, Drag.response_methods(), ClaimKind::Made(&[Drag])),
            Behaviour::Edits => (Change, &["changed"][..], ClaimKind::Made(&[Change, Drag])),
            Behaviour::Custom if widget.clues.field.is_some() => {
                (Change, EITHER, ClaimKind::Made(&[Click, Change, Drag]))
            }
            Behaviour::Custom => (Click, EITHER, ClaimKind::Open),
            // Choosing the chosen value changes nothing, but it is the same event.
            _ => (Click, &["clicked"][..], ClaimKind::Made(&[Click, Change])),
        };
        let event = EventDeclaration {
            form: Form::Widget,
            indirect: widget.is_indirect,
            header: matches!(widget.behaviour, Behaviour::Header { .. }),
            open_at_start: widget.behaviour == Behaviour::Header { open: true },
            on: Some(gesture),
            opens_menu: widget.behaviour == Behaviour::Menu,
            ..EventDeclaration::default()
        };
        let holds_others = event.header || event.opens_menu;
        let last = if holds_others { span } else { last_span(expr) };
        let clues = self.clues(self.term(expr));
        let site = self.add_event(
            span,
            (first_span(expr), last),
            &clues,
            &widget.spelling,
            event,
        );
        self.note_variation(site, self.term(expr));
        if widget.behaviour == Behaviour::Custom {
            self.drafts[site].site.firing = Firing::Run;
        }

        let (value, test) = (value(), Test::of(methods));
        let in_value = |it| ProbeKind::Response(Subject::Value(Box::new(it)), Some(test.clone()));
        let probe = match &widget.response {
            _ if holds_others => ProbeKind::Menu,
            Response::Value => in_value(value),
            Response::Field => in_value(syn::parse_quote!(#value.response)),
            Response::OfTextEdit => in_value(syn::parse_quote!(#value.text_edit.response)),
            Response::Lookup { ui, id } => ProbeKind::Lookup {
                ui: ui.clone(),
                id: id.clone(),
                test: test.clone(),
            },
        };
        self.probe(expr, site, probe);
        self.known(self.term(expr))
            .claims
            .push(Claim { site, kind });
        Some(site)
    }

    /// Notes a read of a response, which may be negated. `start` marks the touches of `response`.
    pub(super) fn read_of(
        &mut self,
        expr: &'ast Expr,
        response: &'ast Expr,
        method: &syn::Ident,
        mut read: Read,
        start: usize,
    ) {
        let polarity = self.polarity(expr, false);
        let is_press = read.gesture.firing() == Firing::Once;
        if polarity == Polarity::Excluded || polarity == Polarity::Value && !is_press {
            let listing = self.add_listing(PassedOver {
                is_indirect: true,
                ..PassedOver::new(method, NEGATED)
            });
            let known = self.known(self.term(response));
            return known.negations.extend(listing.map(|it| (read.gesture, it)));
        }
        read.is_indirect |= polarity != Polarity::Plain;
        if !read.is_indirect {
            self.set_aside(start);
        }
        let site = self.unless_negated(polarity, |it| it.read(expr, response, method, read));
        self.add_condition(expr, site);
    }

    /// Notes `ui.dnd_drop_zone(..)`, whose value holds what was dropped.
    pub(super) fn drop_zone(&mut self, expr: &'ast Expr, call: &ExprMethodCall) {
        if call.method != "dnd_drop_zone" || call.args.len() != 2 {
            return;
        }
        let event = EventDeclaration {
            form: Form::Widget,
            on: Some(Gesture::Drop),
            indirect: true,
            ..EventDeclaration::default()
        };
        let clues = Clues {
            words: Some("drop".to_owned()),
            ..Clues::default()
        };
        let span = call.method.span();
        let site = self.add_event(
            span,
            (first_span(expr), span),
            &clues,
            "dnd_drop_zone",
            event,
        );
        self.probe(expr, site, ProbeKind::Condition(None));
        self.consulted.push(site);
    }

    /// Notes that the closure of a method of `Ui` is given a `Ui` too.
    pub(super) fn note_layout(&mut self, call: &'ast ExprMethodCall) {
        let name = call.method.to_string();
        if let Some(closure @ Expr::Closure(_)) = call.args.last()
            && vocabulary::holds_ui(&self.bindings, self.term(&call.receiver))
            && !members::locks(&name)
            && !name.contains("plugin")
        {
            self.layouts.insert(closure.into());
        }
    }

    /// Notes that `expr` reads a gesture of `response`, which has been visited.
    fn read(
        &mut self,
        expr: &'ast Expr,
        response: &'ast Expr,
        method: &syn::Ident,
        read: Read,
    ) -> usize {
        let term = self.term(response);
        let (claim, is_new) = match self.claim_of(term, &read) {
            Some(claim) => (claim, false),
            None => (self.claim_read(expr, term, method, &read), true),
        };
        if !is_new {
            self.touch(claim.site);
            let draft = &mut self.drafts[claim.site];
            draft.uses += 1;
            if let Some(block) = self.at.trigger {
                draft.site.extent.1 = block.brace_token.span.close();
            }
        }
        match claim.kind {
            ClaimKind::Open if read.is_indirect => {}
            ClaimKind::Open => self.retest(
                claim.site,
                read.gesture,
                &read.test.unwrap_or(Test::for_gesture(read.gesture)),
            ),
            ClaimKind::Read { .. } => self.probe_read(expr, response, claim.site, read.test),
            ClaimKind::Made(_) | ClaimKind::Settled => {}
        }
        claim.site
    }

    /// The claim on a gesture of a widget, as it was before this read.
    fn claim_of(&mut self, term: Term<'ast>, read: &Read) -> Option<Claim> {
        let (gesture, is_weak) = (read.gesture, read.is_weak);
        let claims = self.known(term).claims.clone();
        let is_own = |claim: &Claim| match claim.kind {
            ClaimKind::Made(gestures) if gestures.contains(&gesture) => true,
            ClaimKind::Open if read.is_indirect => is_primary(gesture),
            ClaimKind::Open => !is_weak,
            _ => match self.drafts[claim.site].gesture() {
                Some(own) => own == gesture,
                None => !read.is_indirect || is_primary(gesture),
            },
        };
        // A direct read names its event as if no indirect one had come first.
        let yields = |claim: &Claim| !read.is_indirect && self.drafts[claim.site].is_indirect();
        let position = claims.iter().position(|it| is_own(it) && !yields(it))?;
        if read.is_indirect {
            return Some(claims[position]);
        }
        match &mut self.known(term).claims[position].kind {
            kind @ ClaimKind::Open => *kind = ClaimKind::Settled,
            ClaimKind::Read { is_weak: was_weak } => *was_weak &= is_weak,
            _ => {}
        }
        Some(claims[position])
    }

    fn claim_read(
        &mut self,
        expr: &'ast Expr,
        term: Term<'ast>,
        method: &syn::Ident,
        read: &Read,
    ) -> Claim {
        let (gesture, is_weak) = (read.gesture, read.is_weak);
        let event = EventDeclaration {
            form: Form::Widget,
            indirect: read.is_indirect,
            on: Some(gesture),
            ..EventDeclaration::default()
        };
        let clues = self.clues(term);
        let scope = self.known(term).scope.clone();
        let site = self.nested(|finder| {
            // A response may be read far from where its widget is, unless the author says otherwise.
            if let Some(scope) = scope.filter(|scope| scope.id >= finder.at.scope.id) {
                finder.at.scope = scope;
            }
            finder.add_event(
                method.span(),
                (first_span(expr), method.span()),
                &clues,
                &method.to_string(),
                event,
            )
        });
        self.note_variation(site, self.origin(term).1);
        let claim = Claim {
            site,
            kind: ClaimKind::Read { is_weak },
        };
        let mut claims = std::mem::take(&mut self.known(term).claims);
        claims.retain(|earlier| {
            let draft = &self.drafts[earlier.site];
            let is_same = draft.gesture() == Some(gesture)
                || earlier.kind == ClaimKind::Open
                || matches!(earlier.kind, ClaimKind::Made(all) if all.contains(&gesture));
            let yields = draft.is_indirect() && is_same && !read.is_indirect;
            match earlier.kind {
                _ if !yields => {}
                ClaimKind::Read { .. } => self.merge(earlier.site, site),
                _ => self.drafts[earlier.site].uses = 0,
            }
            !yields
        });
        claims.push(claim);
        self.known(term).claims = claims;
        claim
    }

    fn probe_read(
        &mut self,
        expr: &'ast Expr,
        response: &'ast Expr,
        site: usize,
        test: Option<Test>,
    ) {
        // These may be places, which a probe can neither move out of nor evaluate twice.
        let is_opaque = matches!(base(response), Expr::Index(_) | Expr::Macro(_));
        let is_direct = !self.at.is_locked && !is_opaque;
        let is_tested = is_direct && test.is_some();
        if !is_direct {
            // The widget is still shown to the recorder, where it is made.
            let maker = self.origin(self.term(response)).1.expr;
            if DrawingCall::of(maker).is_some() && !matches!(maker, Expr::Macro(_)) {
                self.probe(
                    maker,
                    site,
                    ProbeKind::Response(Subject::Value(Box::new(value())), None),
                );
            }
        } else if is_place(response) {
            let place = Subject::Place(Box::new(response.clone()));
            self.probe(expr, site, ProbeKind::Response(place, test));
        } else {
            let subject = Subject::Value(Box::new(rebased(response, value())));
            self.probe(base(response), site, ProbeKind::Response(subject, test));
        }
        if !is_tested {
            self.probe(expr, site, ProbeKind::Condition(None));
        }
    }

    /// Makes a site fire on another gesture.
    pub(super) fn retest(&mut self, site: usize, gesture: Gesture, new: &Test) {
        self.drafts[site].set_gesture(gesture);
        for probe in self.probes.iter_mut().filter(|probe| probe.site == site) {
            if let ProbeKind::Response(_, Some(test))
            | ProbeKind::Lookup { test, .. }
            | ProbeKind::Value { test, .. } = &mut probe.kind
            {
                test.clone_from(new);
            }
        }
    }

    /// The response that a call hangs a menu on, and the gesture that opens it.
    pub(super) fn popup_of(
        &self,
        call: &'ast ExprMethodCall,
    ) -> Option<(&'ast Expr, &'ast Expr, Read)> {
        if call.args.len() != 1 || call.method != "show" {
            return None;
        }
        let own = self.bindings.chain(self.term(&call.receiver));
        // A helper may configure it: `self.styled(Popup::menu(&button)).show(..)`.
        let given = own.calls.first().and_then(|&(helper, env)| {
            Some(Term {
                expr: helper.args.last()?,
                env,
            })
        });
        let given = given
            .into_iter()
            .chain(own.arguments())
            .map(|term| self.bindings.chain(term));
        let is_popup =
            |chain: &Chain<'_>| callee(chain.root.expr).is_some_and(|(owner, _)| owner == "Popup");
        let chain = given
            .collect::<Vec<_>>()
            .into_iter()
            .chain([own])
            .rfind(is_popup)?;
        let (owner, constructor) = callee(chain.root.expr)?;
        let gesture = match (owner.as_str(), constructor.as_str()) {
            ("Popup", "menu" | "from_toggle_button_response") => Gesture::Click,
            ("Popup", "context_menu") => Gesture::SecondaryClick,
            _ => return None,
        };
        Some((
            chain.root.expr,
            chain.arguments().first()?.expr,
            Read::of(gesture),
        ))
    }

    /// Visits the closure of a menu that a gesture on `response` opens.
    pub(super) fn popup(
        &mut self,
        expr: &'ast Expr,
        response: &'ast Expr,
        call: &'ast ExprMethodCall,
        read: Read,
    ) {
        let site = self.read(expr, response, &call.method, read);
        if let Some(menu) = self.drafts[site].event_mut() {
            menu.opens_menu = true;
        }
        self.visit_inside(site, &call.args);
    }

    /// After `a |= b`, a read of `a` is one of `b` too.
    pub(super) fn unite(&mut self, union: &'ast Expr, other: &'ast Expr) {
        let claims = self.known(self.term(other)).claims.clone();
        self.known(self.term(union)).claims.extend(claims);
    }

    /// A negated read needs no listing where its gesture is an event of the widget anyway.
    pub(super) fn drop_known_negations(&mut self) {
        for known in self.widgets.values() {
            for &(gesture, listing) in &known.negations {
                let is_event = known.claims.iter().any(|claim| match claim.kind {
                    ClaimKind::Made(gestures) => gestures.contains(&gesture),
                    ClaimKind::Open => is_primary(gesture),
                    _ => (self.drafts[claim.site].gesture()).is_none_or(|own| own == gesture),
                });
                self.drafts[listing].listing.take_if(|_| is_event);
            }
        }
    }

    /// A press is only the beginning of a click or a drag, where the widget has one.
    pub(super) fn drop_weak_reads(&mut self) {
        for known in self.widgets.values().filter(|known| known.claims.len() > 1) {
            let is_weak = |claim: &&Claim| claim.kind == ClaimKind::Read { is_weak: true };
            let is_primary = |claim: &Claim| {
                let draft = &self.drafts[claim.site];
                draft.gesture().is_some_and(is_primary) && !draft.is_indirect()
            };
            if known.claims.iter().any(is_primary) {
                for claim in known.claims.iter().filter(is_weak) {
                    self.drafts[claim.site].uses = 0;
                }
            }
        }
    }
}

fn is_primary(gesture: Gesture) -> bool {
    matches!(gesture, Gesture::Click | Gesture::Change)
}

fn value() -> Expr {
    Expr::Verbatim(syn::Ident::new(Subject::VALUE, Span::mixed_site()).into_token_stream())
}
