//! Components, windows and menus, and the containers that draw them.

use eventcov_protocol::Firing;
use eventcov_protocol::declaration::Role;
use proc_macro2::Span;
use syn::visit::Visit;
use syn::{Expr, ExprMethodCall};

use super::{Finder, Search};
use crate::bindings::Chain;
use crate::names;
use crate::options::ScopeOptions;
use crate::site::{Place, ProbeKind, TypeCheck};
use crate::survey::Container;
use crate::tree::{bare, base, callee, first_span, is_place};
use crate::vocabulary::is_ui;

/// The component that sites belong to unless an annotation names another.
const ROOT: &str = "Main";

const UNSEEN_FLAG: &str = "its flag cannot be read where the window is shown";

#[derive(Clone, Default)]
pub(super) struct Scope {
    /// Its `within` is relative to its parent.
    pub(super) place: Place,
    pub(super) id: usize,
    pub(super) closes: Option<Closes>,
    /// It stands for a container, and the walk is not yet inside that.
    pub(super) awaits_container: bool,
    /// It is that of a function that wraps its callers' closures.
    pub(super) is_container: bool,
    /// It was declared with `menu`.
    pub(super) in_menu: bool,
}

/// What a dismissal closes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Closes {
    Dialog,
    Window,
}

impl<'ast> Finder<'ast> {
    /// Moves into a declared scope, and returns the site of its `uses`.
    pub(super) fn enter_scope(
        &mut self,
        options: &ScopeOptions,
        span: Span,
        declares_component: bool,
    ) -> Option<usize> {
        if options.egui.is_some() {
            self.at.egui.clone_from(&options.egui);
        }
        self.at.helpers.extend_from_slice(&options.helpers);
        self.uncalled_helpers.extend_from_slice(&options.helpers);
        let names_component = options.component.is_some() || options.part.is_some();
        if names_component {
            let is_dialog = options.component.as_ref().is_some_and(|name| name != ROOT);
            self.at.scope = Scope {
                place: Place {
                    component: options.component.clone(),
                    part: options.part.clone(),
                    ..Place::default()
                },
                closes: is_dialog.then_some(Closes::Dialog),
                awaits_container: is_dialog,
                ..Scope::default()
            };
        }
        if names_component || options.container || !options.window.is_empty() {
            self.at.scope.id = self.new_scope();
        }
        // Beside the name of a dialog, `unprompted` is said of that.
        let is_dialog_named = options
            .component
            .as_ref()
            .is_some_and(|name| name != ROOT || options.window.is_empty());
        let declare = |finder: &mut Self, role| finder.add(span, (span, span), role);
        if options.component.is_some() && declares_component {
            declare(
                self,
                Role::Component {
                    unprompted: options.unprompted && is_dialog_named,
                },
            );
        }
        if let Some((name, around)) = options.window.split_last() {
            self.at.scope.place.within.extend_from_slice(around);
            declare(
                self,
                Role::Window {
                    name: name.clone(),
                    open_at_start: options.open_at_start,
                    unprompted: options.unprompted && !is_dialog_named,
                },
            );
            self.at.scope.place.within.push(name.clone());
            self.at.scope.closes = Some(Closes::Window);
            self.at.scope.awaits_container = true;
        }
        self.at.scope.place.within.extend_from_slice(&options.menu);
        self.at.scope.in_menu |= !options.menu.is_empty();
        if options.container {
            if options.part.is_some() {
                // Each copy closes whatever its caller declares.
                self.at.scope.closes = Some(Closes::Dialog);
            }
            self.at.scope.awaits_container = true;
            self.at.scope.is_container = true;
        }
        let (part, name) = options.uses.clone().zip(options.name.clone())?;
        Some(declare(self, Role::Uses { part, name }))
    }

    fn new_scope(&mut self) -> usize {
        self.scopes_made += 1;
        self.scopes_made
    }

    /// Visits the arguments of a menu or a header.
    pub(super) fn visit_inside(
        &mut self,
        parent: usize,
        arguments: impl IntoIterator<Item = &'ast Expr>,
    ) {
        let mut arguments = arguments.into_iter().peekable();
        while let Some(argument) = arguments.next() {
            // A function may stand for the closure: `ui.menu_button("File", file_menu)`.
            let function = match bare(argument) {
                Expr::Path(path) if arguments.peek().is_none() => path.path.segments.last(),
                _ => None,
            };
            self.nested(|finder| {
                if matches!(bare(argument), Expr::Closure(_)) || function.is_some() {
                    finder.at.scope.place.within.clear();
                    finder.at.scope.place.parent = Some(parent);
                }
                if let Some(function) = function {
                    finder.note_call(argument, &function.ident);
                }
                finder.visit_expr(argument);
            });
        }
    }

    /// Visits a call that shows a modal, a window or a viewport. False if it is none.
    pub(super) fn container(&mut self, expr: &'ast Expr, call: &'ast ExprMethodCall) -> bool {
        let Some((container, title, chain)) = self.recognise_container(call) else {
            return false;
        };
        self.visit_expr(&call.receiver);
        let is_declared = self.at.scope.awaits_container;
        let is_searched = self.is_survey || self.at.search == Search::Component;
        let first = self.drafts.len();
        let inner = self.nested(|finder| {
            finder.at.scope.awaits_container = false;
            if !is_declared {
                finder.at.scope.id = finder.new_scope();
                finder.at.scope.closes = None;
            }
            call.args
                .iter()
                .for_each(|argument| finder.visit_expr(argument));
            finder.title_bar(expr, &chain);
            finder.at.scope.clone()
        });

        let held = (first..self.drafts.len()).filter(|&it| self.drafts[it].scope == Some(inner.id));
        let (indirect, held): (Vec<_>, Vec<_>) =
            held.partition(|&it| self.drafts[it].is_indirect());
        let holds_sites = held.into_iter().any(|site| {
            matches!(
                self.drafts[site].site.role,
                Role::Event(_) | Role::Dismiss | Role::Uses { .. }
            )
        });
        // Such input alone does not make a missing scope an error.
        for site in indirect {
            let draft = &self.drafts[site];
            if !is_declared && !holds_sites && draft.is_live() && draft.is_covered {
                self.demote(site, "its modal or window has no `#[scope]`");
            }
        }
        let span = call.method.span();
        if !is_declared
            && self.is_survey
            && let Some(function) = self.function()
        {
            function.containers.push(Container {
                span,
                kind: container,
                title: title.clone(),
                body: call.paren_token.span.join(),
                holds_sites,
            });
        }
        if !is_declared && holds_sites && is_searched {
            self.add(
                span,
                (first_span(expr), span),
                Role::Unscoped {
                    container: container.to_owned(),
                    title,
                },
            );
        }
        self.known(self.term(expr)).scope = Some(inner);
        true
    }

    fn recognise_container(
        &self,
        call: &'ast ExprMethodCall,
    ) -> Option<(&'static str, Option<String>, Chain<'ast>)> {
        let is_viewport =
            call.method == "show_viewport_immediate" || call.method == "show_viewport_deferred";
        if is_viewport {
            let builder = self.bindings.chain(self.term(call.args.get(1)?));
            let title = builder.argument_of(&["with_title"]);
            let title = title.and_then(|title| names::words(&self.bindings, title));
            return Some(("viewport", title, builder));
        }
        if call.method != "show" || call.args.len() != 2 {
            return None;
        }
        let chain = self.bindings.chain(self.term(&call.receiver));
        let container = match callee(chain.root.expr) {
            Some((owner, _)) if owner == "Modal" => "Modal",
            _ if is_window(&chain) => "Window",
            _ => return None,
        };
        let title = chain
            .arguments()
            .first()
            .and_then(|title| names::words(&self.bindings, *title));
        Some((container, title, chain))
    }

    /// Notes a `Window::open`, which stays passed over unless its window is seen to be shown.
    pub(super) fn lent_flag(&mut self, call: &'ast ExprMethodCall) {
        if call.method == "open" && call.args.len() == 1 {
            let chain = self.bindings.chain(self.term(&call.receiver));
            if is_window(&chain) {
                self.pass_over(&call.method, UNSEEN_FLAG);
            }
        }
    }

    /// Notes the button that `Window::open` puts in the title bar.
    fn title_bar(&mut self, shown: &'ast Expr, chain: &Chain<'ast>) {
        let mut calls = chain.calls.iter().rev();
        let Some((open, _)) = calls.find(|(call, _)| call.method == "open") else {
            return;
        };
        let Some(lent) = chain.argument_of(&["open"]) else {
            return;
        };
        let flag = match bare(lent.expr) {
            Expr::Reference(reference) => &*reference.expr,
            other => other,
        };
        let variable = |term| self.bindings.find(term).map(|(index, _)| index);
        let is_shadowed = variable(lent.with(base(flag))) != variable(self.term(base(flag)));
        if !is_place(flag) || is_shadowed {
            return;
        }
        if let Some(function) = self.function()
            && let Some(lent) = function
                .passed_over
                .iter()
                .rposition(|site| site.reason == UNSEEN_FLAG)
        {
            function.passed_over.remove(lent);
        }
        let site = self.add_dismissal(open.method.span());
        self.probe(lent.expr, site, ProbeKind::Opened(Box::new(flag.clone())));
        self.probe(shown, site, ProbeKind::Closed(Box::new(flag.clone())));
    }

    /// Notes a call that asks whether the user dismissed a modal or a viewport.
    pub(super) fn dismissal(&mut self, expr: &'ast Expr, call: &'ast ExprMethodCall) {
        let is_modal = call.method == "should_close" && !is_ui(&call.receiver);
        if !call.args.is_empty() || !is_modal && call.method != "close_requested" {
            return;
        }
        let scope = self.known(self.term(&call.receiver)).scope.clone();
        let site = self.nested(|finder| {
            if let Some(scope) = scope.filter(|_| is_modal) {
                finder.at.scope = scope;
            }
            finder.add_dismissal(call.method.span())
        });
        let is_checked = is_modal && is_place(&call.receiver);
        let type_check = is_checked.then(|| TypeCheck::Modal(call.receiver.clone()));
        self.probe(expr, site, ProbeKind::Condition(type_check));
    }

    fn add_dismissal(&mut self, span: Span) -> usize {
        let last = self
            .at
            .trigger
            .map_or(span, |block| block.brace_token.span.close());
        let site = self.add(span, (span, last), Role::Dismiss);
        self.drafts[site].site.firing = Firing::Dismiss;
        self.touch(site);
        site
    }
}

/// Whether a chain builds a `Window`, which a function of the application may have begun.
fn is_window(chain: &Chain<'_>) -> bool {
    let is_telling = |call: &ExprMethodCall| match call.args.first().map(bare) {
        Some(Expr::Reference(flag)) => call.method == "open" && flag.mutability.is_some(),
        _ => call.method == "collapsible" || call.method == "title_bar",
    };
    callee(chain.root.expr).is_some_and(|(owner, _)| owner == "Window")
        || chain.calls.iter().any(|(call, _)| is_telling(call))
}
