//! Functions, the items around them, and command enums.

use eventcov_protocol::declaration::{EventDeclaration, Form};
use proc_macro2::Span;
use syn::parse::Parse;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Block, FnArg, Signature, Type};

use super::{Finder, Search};
use crate::bindings::Env;
use crate::drawing::surface_of;
use crate::markers::Marker;
use crate::names::Clues;
use crate::options::{EventOptions, ScopeOptions};
use crate::site::{Place, ProbeKind};
use crate::sources::Source;
use crate::survey::Function;
use crate::tree::{borrowed_type, ends, name_of, path_end};
use crate::{members, relay, vocabulary};

impl<'ast> Finder<'ast> {
    /// Runs `walk` over the contents of an impl, a trait or a module.
    pub(super) fn group(&mut self, attributes: &'ast [Attribute], walk: impl FnOnce(&mut Self)) {
        if self.is_survey && is_test(attributes) {
            return;
        }
        self.nested(|finder| {
            finder.note_cfg(attributes);
            if !finder.enter_item(attributes).is_empty() {
                let span = attributes
                    .iter()
                    .find(|attribute| Marker::of(attribute).is_some())
                    .span();
                finder.error(
                    span,
                    "`uses` belongs on the statement or function that draws the part",
                );
            }
            for attribute in events(attributes) {
                finder.error(
                    attribute.path().span(),
                    "an event's annotation belongs on one function",
                );
            }
            walk(finder);
        });
    }

    /// Enters the scopes that an item declares, and returns the sites of their `uses`.
    fn enter_item(&mut self, attributes: &[Attribute]) -> Vec<usize> {
        if is_test(attributes) {
            self.at.search = Search::Excused;
        }
        let mut uses = Vec::new();
        for attribute in attributes {
            if let Some(Marker::Component | Marker::Scope) = Marker::of(attribute) {
                let options = self.options(attribute, ScopeOptions::parse);
                self.at.search = Search::Component;
                uses.extend(self.enter_scope(&options, attribute.path().span(), true));
            }
        }
        uses
    }

    pub(super) fn visit_function(
        &mut self,
        attributes: &'ast [Attribute],
        signature: &'ast Signature,
        body: &'ast Block,
    ) {
        if self.is_survey && is_test(attributes) {
            return;
        }
        self.functions.push(Function {
            name: signature.ident.clone(),
            is_component: false,
            is_handler: events(attributes).next().is_some(),
            relay: self.is_survey.then(|| relay::of(signature, body)).flatten(),
            place: Place::default(),
            reads_input: false,
            events: Vec::new(),
            choices: None,
            uncovered: Vec::new(),
            passed_over: Vec::new(),
            containers: Vec::new(),
            calls: Vec::new(),
        });
        let parameters = signature.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(parameter) => Some(parameter),
            FnArg::Receiver(_) => None,
        });
        let (first, touched) = (self.drafts.len(), self.touched.len());
        self.preceding_label = None;
        self.nested(|finder| {
            let at = &mut finder.at;
            at.function = Some((finder.functions.len() - 1, body.into()));
            (at.env, at.annotated_depth, at.trigger) = (Env::default(), None, None);
            at.is_locked = runs_under_lock(parameters.clone().map(|input| &*input.ty));
            (at.held, at.causes, at.point) = (Vec::new(), Vec::new(), None);
            at.cfg.clear();
            for site in finder.enter_item(attributes) {
                finder.probe(body, site, ProbeKind::Uses);
            }
            let (scope, is_component) = (
                finder.at.scope.clone(),
                finder.at.search == Search::Component,
            );
            if let Some(function) = finder.function() {
                function.is_component = is_component;
                function.place = Place {
                    parent: None,
                    ..scope.place.clone()
                };
            }
            finder.handler(attributes, signature, body);
            if signature.constness.is_some() {
                finder.at.search = Search::Excused;
            }
            for parameter in parameters {
                finder.parameter(parameter);
            }
            let ((consulted, denied), copies) = (finder.marks(), finder.copies.len());
            finder.visit_block(body);
            finder.show_context(first, copies);
            finder.consulted.truncate(consulted);
            finder.denied.truncate(denied);
            let returned = finder
                .tails
                .get(&body.into())
                .filter(|_| signature.inputs.is_empty());
            let choices = returned.and_then(|list| finder.fixed_choices(*list));
            if let Some(function) = finder.function() {
                function.choices = choices;
            }
            if scope.is_container && scope.place == Place::default() {
                finder.disown_since(first, scope.id);
            }
        });
        self.touched.truncate(touched);
    }

    fn parameter(&mut self, parameter: &'ast syn::PatType) {
        let (first, source) = (self.bindings.len(), Source::of_type(&parameter.ty));
        self.bind(&parameter.pat, None, source.as_ref());
        if vocabulary::is_ui_type(&parameter.ty) && self.bindings.len() > first {
            self.bindings.set_ui(first);
        }
        let is_followed = source.is_some_and(|it| !matches!(it, Source::Key | Source::Response));
        if let Some(function) = self.function() {
            function.reads_input |= is_followed;
        }
    }

    fn handler(&mut self, attributes: &[Attribute], signature: &Signature, body: &'ast Block) {
        let Some((span, options)) = self.event_options(attributes) else {
            return;
        };
        if options.is_silent() {
            self.at.search = Search::Excused;
        } else if let Some(constness) = signature.constness {
            return self.error(
                constness.span,
                "a `const fn` cannot record; mark its call with `event!`",
            );
        }
        let extent = (signature.fn_token.span, body.brace_token.span.close());
        let site = self.add_named(&signature.ident, extent, Form::Handler);
        let kind = match signature.asyncness {
            Some(_) => ProbeKind::AsyncHandler(Box::new(signature.output.clone())),
            None => ProbeKind::Handler,
        };
        if signature.constness.is_none() {
            self.probe(body, site, kind);
        }
        if options.is_silent() && surface_of(signature).is_some() {
            self.drafts[site].site.may_draw = true;
            self.probe(body, site, ProbeKind::Owns);
        }
        self.refine(site, options, span);
    }

    pub(super) fn commands(&mut self, input: &syn::DeriveInput) {
        let syn::Data::Enum(commands) = &input.data else {
            return self.error(
                input.ident.span(),
                "`Events` is for an enum, with a variant for each command",
            );
        };
        let (span, shared) = self
            .event_options(&input.attrs)
            .unwrap_or((input.ident.span(), EventOptions::default()));
        let attributes =
            events(&input.attrs).filter_map(|attribute| attribute.meta.require_list().ok());
        let mut tokens = attributes.flat_map(|list| list.tokens.clone());
        if let Some(option) = tokens.find(|token| {
            matches!(token, proc_macro2::TokenTree::Ident(name) if !["component", "within", "global"].iter().any(|shared| name == shared))
        }) && self.errors.is_empty() {
            self.error(option.span(), "the enum takes only `component`, `within` and `global`; put this on a variant");
        }
        for variant in &commands.variants {
            let (span, mut options) = self
                .event_options(&variant.attrs)
                .unwrap_or((span, EventOptions::default()));
            if options.component.is_none() {
                options.component.clone_from(&shared.component);
                options.within = options.within.or(shared.within.clone());
            }
            options.declared.global |= shared.declared.global;
            let site = self.add_named(&variant.ident, ends(variant), Form::Command);
            self.drafts[site].site.function = Some(name_of(&input.ident));
            self.refine(site, options, span);
        }
    }

    fn event_options(&mut self, attributes: &[Attribute]) -> Option<(Span, EventOptions)> {
        let mut events = events(attributes);
        let attribute = events.next()?;
        if let Some(second) = events.next() {
            self.error(
                second.path().span(),
                "this is marked as an event already; join the options",
            );
        }
        Some((
            attribute.path().span(),
            self.options(attribute, EventOptions::parse),
        ))
    }

    fn add_named(&mut self, name: &syn::Ident, extent: (Span, Span), form: Form) -> usize {
        let clues = Clues {
            words: Some(name_of(name)),
            ..Clues::default()
        };
        let event = EventDeclaration {
            form,
            ..EventDeclaration::default()
        };
        self.add_event(name.span(), extent, &clues, "", event)
    }
}

/// A function that is lent egui's input or memory, and no `Ui`, is called from inside `input` or
/// its like.
pub(super) fn runs_under_lock<'a>(parameters: impl Iterator<Item = &'a Type>) -> bool {
    let types = Vec::from_iter(parameters.filter_map(borrowed_type));
    types.iter().any(|it| members::is_lent_under_lock(it)) && !types.iter().any(|it| it == "Ui")
}

fn events(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    let is_event = |attribute: &&Attribute| {
        matches!(Marker::of(attribute), Some(Marker::Handler | Marker::Event))
    };
    attributes.iter().filter(is_event)
}

fn is_test(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| match attribute.meta.require_list() {
            Ok(list) if list.path.is_ident("cfg") => list.tokens.to_string() == "test",
            _ => path_end(attribute.path()).1 == "test",
        })
}
