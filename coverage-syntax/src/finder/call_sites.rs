//! Tries a call against each recogniser: helpers, containers, widgets, reads and keys.

use syn::visit::Visit;
use syn::{Expr, ExprMethodCall};

use super::Finder;
use crate::tree::{callee, referent, tail};
use crate::{keys, members, reads, vocabulary};

impl<'ast> Finder<'ast> {
    pub(super) fn method_call(&mut self, expr: &'ast Expr, call: &'ast ExprMethodCall) {
        self.note_call(expr, &call.method);
        let name = call.method.to_string();
        if self.at.helpers.contains(&call.method) {
            return self.helper_call(expr, &call.method);
        }
        if !self.is_searching() {
            self.visit_expr(&call.receiver);
            return call
                .args
                .iter()
                .for_each(|argument| self.visit_expr(argument));
        }
        if self.container(expr, call) {
            return;
        }
        self.note_hover_text(call);
        if keys::state_of_keys_down(call).is_some() || ["clear", "push"].contains(&&*name) {
            self.overwrite(&call.receiver);
        }
        let (start, marks) = (self.touched.len(), self.marks());
        self.visit_expr(&call.receiver);
        self.trigger_argument(marks, call);
        self.note_layout(call);
        if let Some(widget) = vocabulary::widget(&self.bindings, self.term(expr)) {
            return self.widget(expr, call.method.span(), &widget, &call.args);
        }

        // egui's method takes a closure. One that takes a `Ui` is the application's own.
        let context_menu = reads::context_menu(call).filter(|_| !self.is_given_ui(call));
        let context_menu = context_menu.map(|read| (expr, &*call.receiver, read));
        if let Some((reader, response, read)) = context_menu.or_else(|| self.popup_of(call)) {
            self.set_aside(start);
            return self.popup(reader, response, call, read);
        }
        if let Some(Expr::Closure(closure)) = call.args.last()
            && closure.attrs.is_empty()
            && members::locks(&name)
        {
            self.unobservable_method(call);
            return self.locked(expr, call, closure);
        }
        self.note_iteration(call);
        self.note_elements(call);
        let key = keys::read(&self.bindings, self.term(expr));
        if key.is_none() {
            self.lend(&call.method, &call.args);
        }
        call.args
            .iter()
            .for_each(|argument| self.visit_expr(argument));
        if call.method == "end_row" || call.method == "separator" {
            self.preceding_label = None;
        }
        self.unobservable_method(call);
        self.lent_flag(call);
        self.dismissal(expr, call);
        if let Some(read) = reads::read(call) {
            self.read_of(expr, &call.receiver, &call.method, read, start);
        } else if let Some(key) = key {
            self.add_read(expr, call.method.span(), key, false);
        } else {
            self.member(expr, &call.receiver, &call.method);
            self.contained(expr, call);
            self.drop_zone(expr, call);
            self.any(expr, call);
        }
    }

    fn is_given_ui(&self, call: &'ast ExprMethodCall) -> bool {
        let variable = |argument| self.bindings.find(self.term(referent(argument)));
        let mut variables = call.args.iter().filter_map(variable);
        variables.any(|(_, variable)| variable.is_ui || variable.name == "ui")
    }

    /// `events.iter().any(|event| matches!(..))` is true when the site in its closure fired.
    fn any(&mut self, expr: &Expr, call: &'ast ExprMethodCall) {
        let value = match call.args.first().filter(|_| call.method == "any") {
            Some(Expr::Closure(closure)) => match &*closure.body {
                Expr::Block(body) => tail(&body.block),
                body => Some(body),
            },
            _ => None,
        };
        let site = value.and_then(|value| self.condition_of(value));
        if let Some(site) = site.filter(|&site| self.drafts[site].is_indirect()) {
            self.conditions.insert(expr.into(), site);
            self.touch(site);
        }
    }

    pub(super) fn set_aside(&mut self, start: usize) {
        self.touched[start..]
            .iter_mut()
            .for_each(|touch| touch.is_aside = true);
    }

    pub(super) fn function_call(&mut self, expr: &'ast Expr, call: &'ast syn::ExprCall) {
        let name = match &*call.func {
            Expr::Path(path) => path.path.segments.last().map(|segment| &segment.ident),
            _ => None,
        };
        if let Some(name) = name {
            self.note_call(expr, name);
            self.note_closure_call(expr, call);
            if self.at.helpers.contains(name) {
                return self.helper_call(expr, name);
            }
            let widget = vocabulary::widget(&self.bindings, self.term(expr));
            if let Some(widget) = widget.filter(|_| self.is_searching()) {
                return self.widget(expr, name.span(), &widget, &call.args);
            }
            let (owner, _) = callee(&call.func).unwrap_or_default();
            if let Some(response) = call.args.first().filter(|_| owner == "Response")
                && let Some(read) =
                    reads::named(&name.to_string(), &Vec::from_iter(&call.args)[1..])
                && self.is_searching()
            {
                let start = self.touched.len();
                call.args.iter().for_each(|it| self.visit_expr(it));
                let read = reads::Read {
                    is_indirect: true,
                    ..read
                };
                return self.read_of(expr, response, name, read, start);
            }
            self.unobservable_function(&owner, name);
            if let Expr::Path(path) = &*call.func {
                self.input_path(&call.func, &path.path);
            }
            self.lend(name, &call.args);
        } else {
            self.visit_expr(&call.func);
        }
        call.args
            .iter()
            .for_each(|argument| self.visit_expr(argument));
    }
}
