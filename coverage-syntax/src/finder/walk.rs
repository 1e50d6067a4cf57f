//! The walk itself: which node goes to which recogniser, and what is in scope there.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, ExprMethodCall, Pat, Stmt, UnOp};

use super::Finder;
use super::annotations::Target;
use super::guards::Polarity;
use super::matching::Consequence;
use crate::bindings::Term;
use crate::markers::Marker;
use crate::patterns::Matched;
use crate::site::Anchor;
use crate::sources::Source;
use crate::tree::{attributes, callee, ends, tail, variable};
use crate::{keys, members, modifiers, reads, vocabulary};

impl<'ast> Visit<'ast> for Finder<'ast> {
    fn visit_item_fn(&mut self, item: &'ast syn::ItemFn) {
        self.visit_function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &'ast syn::ImplItemFn) {
        self.visit_function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &'ast syn::TraitItemFn) {
        match &item.default {
            Some(body) => self.visit_function(&item.attrs, &item.sig, body),
            None => self.refuse(&item.attrs, "this needs a function with a body"),
        }
    }

    fn visit_item_impl(&mut self, item: &'ast syn::ItemImpl) {
        self.group(&item.attrs, |finder| {
            item.items
                .iter()
                .for_each(|item| finder.visit_impl_item(item))
        });
    }

    fn visit_item_trait(&mut self, item: &'ast syn::ItemTrait) {
        self.group(&item.attrs, |finder| {
            item.items
                .iter()
                .for_each(|item| finder.visit_trait_item(item))
        });
    }

    fn visit_item_mod(&mut self, item: &'ast syn::ItemMod) {
        let items = item.content.iter().flat_map(|(_, items)| items);
        self.group(&item.attrs, |finder| {
            items.for_each(|item| finder.visit_item(item))
        });
    }

    fn visit_item_const(&mut self, item: &'ast syn::ItemConst) {
        self.at.env =
            self.bindings
                .bind(self.at.env, &item.ident, Some(self.term(&item.expr)), false);
    }

    // Nothing in these runs as part of a frame.
    fn visit_item_static(&mut self, _: &'ast syn::ItemStatic) {}
    fn visit_impl_item_const(&mut self, _: &'ast syn::ImplItemConst) {}
    fn visit_item_enum(&mut self, _: &'ast syn::ItemEnum) {}
    fn visit_item_struct(&mut self, _: &'ast syn::ItemStruct) {}
    fn visit_type(&mut self, _: &'ast syn::Type) {}

    fn visit_block(&mut self, block: &'ast Block) {
        self.nested(|finder| {
            finder.enter_body();
            finder.statements(block);
            if let Some(tail) = tail(block) {
                finder.tails.insert(block.into(), finder.term(tail));
                finder.keep_source(tail, tail);
            }
            finder.preceding_label = None;
        });
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        self.annotated(attributes(expr), Target::Value(expr), |finder| {
            finder.expression(expr)
        });
    }

    fn visit_field_value(&mut self, field: &'ast syn::FieldValue) {
        self.annotated(&field.attrs, Target::Value(&field.expr), |finder| {
            finder.visit_expr(&field.expr)
        });
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        if self.is_survey {
            self.scan(call.tokens.clone());
        }
    }
}

impl<'ast> Finder<'ast> {
    /// Enters a block, a closure or an arm.
    pub(super) fn enter_body(&mut self) {
        self.at.depth += 1;
        (self.at.trigger, self.at.negation) = (None, Polarity::Value);
    }

    /// Visits an expression that runs only sometimes, and which a probe may stand in front of.
    pub(super) fn visit_from(&mut self, expr: &'ast Expr) {
        let outer = self.at.point.replace((expr.into(), self.bindings.len()));
        self.visit_expr(expr);
        self.at.point = outer;
    }

    pub(super) fn statements(&mut self, block: &'ast Block) {
        for (index, statement) in block.stmts.iter().enumerate() {
            let ((start, denied), rest) = (self.marks(), &block.stmts[index + 1..]);
            self.at.point = Some((statement.into(), self.bindings.len()));
            match statement {
                Stmt::Local(local) => self.local(local, rest),
                Stmt::Expr(expr, semicolon) => {
                    self.statement(expr, semicolon.is_some());
                    self.reassign(expr, start);
                }
                _ => visit::visit_stmt(self, statement),
            }
            self.pass_guard(statement, rest);
            if !rest.is_empty() || !tail(block).is_some_and(has_value) {
                self.consulted.truncate(start);
                self.denied.truncate(denied);
            }
        }
    }

    fn statement(&mut self, expr: &'ast Expr, has_semicolon: bool) {
        let target = if has_semicolon {
            Target::Statement(expr)
        } else {
            Target::Value(expr)
        };
        self.with_cfg_of(expr, |finder| {
            finder.annotated(attributes(expr), target, |finder| {
                if !has_semicolon || !finder.editor(expr) {
                    finder.expression(expr);
                }
            })
        });
    }

    fn expression(&mut self, expr: &'ast Expr) {
        let start = self.consulted.len();
        match expr {
            Expr::MethodCall(call) => self.method_call(expr, call),
            Expr::Call(call) => self.function_call(expr, call),
            Expr::If(branch) => self.branch(expr, branch),
            Expr::Closure(closure) => self.nested(|finder| finder.closure(expr, closure)),
            Expr::Match(choice) => self.choice(choice),
            Expr::Assign(assign) => {
                self.overwrite(&assign.left);
                self.visit_expr(&assign.left);
                self.visit_expr(&assign.right);
                self.assign(&assign.left, &assign.right, start);
            }
            Expr::ForLoop(each) => self.nested(|finder| finder.for_loop(each)),
            Expr::While(repeat) => self.nested(|finder| finder.while_loop(repeat)),
            Expr::Let(binding) => {
                self.visit_expr(&binding.expr);
                self.keep_source(expr, &binding.expr);
                let source = self.source(&binding.expr);
                self.bind(
                    &binding.pat,
                    Some(self.term(&binding.expr)),
                    source.as_ref(),
                );
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => self.conjunction(expr),
            Expr::Binary(binary) if matches!(binary.op, BinOp::Or(_)) => {
                self.disjunction(expr, binary);
            }
            Expr::Binary(binary) => {
                self.visit_expr(&binary.left);
                self.visit_expr(&binary.right);
                match binary.op {
                    BinOp::BitOrAssign(_) => {
                        self.unite(&binary.left, &binary.right);
                        self.assign(&binary.left, &binary.right, start);
                    }
                    BinOp::Eq(operator) => self.comparison(expr, binary, operator.spans[0]),
                    BinOp::Ne(operator) => self.comparison(expr, binary, operator.spans[0]),
                    _ => {}
                }
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => self.negation(&unary.expr),
            Expr::Field(field) => {
                self.visit_expr(&field.base);
                if let syn::Member::Named(name) = &field.member {
                    self.member(expr, &field.base, name);
                }
            }
            Expr::Macro(call) => {
                self.matches(expr, &call.mac);
                self.visit_macro(&call.mac);
            }
            Expr::Path(path) => {
                self.note_variant(expr, &path.path);
                self.input_path(expr, &path.path);
                self.use_amount(expr);
                self.use_key(expr);
                self.mention(expr);
            }
            Expr::Struct(literal) => {
                self.note_variant(expr, &literal.path);
                visit::visit_expr(self, expr);
            }
            Expr::Const(_) => {}
            _ => visit::visit_expr(self, expr),
        }
    }

    fn closure(&mut self, expr: &'ast Expr, closure: &'ast syn::ExprClosure) {
        self.enter_body();
        let types = closure.inputs.iter().filter_map(|input| match input {
            Pat::Type(typed) => Some(&*typed.ty),
            _ => None,
        });
        self.at.is_locked |= super::items::runs_under_lock(types);
        self.bind_parameters(expr, closure);
        self.visit_from(&closure.body);
        self.tails.insert(expr.into(), self.term(&closure.body));
        self.preceding_label = None;
    }

    fn refuse(&mut self, attributes: &[syn::Attribute], message: &str) {
        for attribute in attributes
            .iter()
            .filter(|attribute| Marker::of(attribute).is_some())
        {
            self.error(attribute.path().span(), message);
        }
    }

    fn method_call(&mut self, expr: &'ast Expr, call: &'ast ExprMethodCall) {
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

        let context_menu = reads::context_menu(call).map(|read| (expr, &*call.receiver, read));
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

    fn function_call(&mut self, expr: &'ast Expr, call: &'ast syn::ExprCall) {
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

    fn local(&mut self, local: &'ast syn::Local, rest: &'ast [Stmt]) {
        let Some(init) = &local.init else {
            self.refuse(&local.attrs, "this needs a `let` with a value");
            return self.bind(&local.pat, None, None);
        };
        let start = self.consulted.len();
        self.annotated(&local.attrs, Target::Value(&init.expr), |finder| {
            if let Some(name) = whole(&local.pat) {
                finder.note_variable(&init.expr, name);
            }
            if let Pat::Wild(_) = local.pat {
                finder.discard(&init.expr);
            }
            finder.visit_expr(&init.expr);
            if let Some((_, otherwise)) = &init.diverge {
                finder.visit_expr(otherwise);
                finder.let_else(&local.pat, &init.expr, rest);
            }
            let scope = finder.at.scope.clone();
            finder
                .known(finder.term(&init.expr))
                .scope
                .get_or_insert(scope);
        });
        let first = self.bindings.len();
        let (value, source) = (self.term(&init.expr), self.source(&init.expr));
        self.bind(&local.pat, Some(value), source.as_ref());
        self.carry(first, start);
        if init.diverge.is_some() {
            let held = modifiers::of_pattern(&self.bindings, &local.pat, Some(value));
            self.at.held.extend(held);
            self.at.causes.extend(&self.consulted[start..]);
        }
    }

    fn let_else(&mut self, pattern: &'ast Pat, value: &'ast Expr, rest: &[Stmt]) {
        let matched = Matched::of(pattern, self.source(value).as_ref());
        if let (Some(next), Some(last)) = (rest.first(), rest.last())
            && matched.reads.len() + matched.unknown.len() > 0
        {
            self.nested(|finder| {
                let held = modifiers::of_pattern(&finder.bindings, pattern, None);
                finder.at.held.extend(held);
                let then = Consequence::Next(Anchor::from(next));
                finder.pattern(pattern, matched, then, ends(last).1);
            });
        }
    }

    /// After `response = ui.button(..);`, the variable is another widget.
    fn reassign(&mut self, statement: &'ast Expr, start: usize) {
        if let Expr::Assign(assign) = statement
            && let Some(name) = variable(&assign.left)
        {
            self.at.env =
                self.bindings
                    .bind(self.at.env, name, Some(self.term(&assign.right)), false);
            self.carry(self.bindings.len() - 1, start);
        }
    }

    pub(super) fn bind(
        &mut self,
        pattern: &'ast Pat,
        value: Option<Term<'ast>>,
        source: Option<&Source>,
    ) {
        struct Names<'ast>(Vec<&'ast syn::Ident>);
        impl<'ast> Visit<'ast> for Names<'ast> {
            fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
                self.0.push(&pattern.ident);
                visit::visit_pat_ident(self, pattern);
            }
            fn visit_expr(&mut self, _: &'ast Expr) {}
        }
        let mut names = Names(Vec::new());
        names.visit_pat(pattern);
        for name in names.0 {
            self.at.env = self
                .bindings
                .bind(self.at.env, name, value, whole(pattern).is_none());
        }
        self.bind_source(pattern, source);
        let is_child = |value: Term<'_>| vocabulary::is_child_ui(value.expr);
        if whole(pattern).is_some()
            && (vocabulary::is_typed_ui(pattern) || value.is_some_and(is_child))
        {
            self.bindings.set_ui(self.bindings.len() - 1);
        }
    }

    fn mention(&mut self, expr: &'ast Expr) {
        if let Some((variable, binding)) = self.bindings.find(self.term(expr)) {
            binding.mentions.set(binding.mentions.get() + 1);
            let sites = self.carriers.get(&variable);
            self.consulted.extend(sites.into_iter().flatten());
        }
        let counts = matches!(
            self.polarity(expr, false),
            Polarity::Plain | Polarity::Guard
        );
        if let Some(site) = self
            .condition_of(expr)
            .filter(|_| counts && self.is_searching())
        {
            self.touch(site);
        }
    }

    /// syn gives the `cfg` of `a |= b;` to `a`, but it removes the whole statement.
    fn with_cfg_of(&mut self, statement: &'ast Expr, walk: impl FnOnce(&mut Self)) {
        let outer = self.at.cfg.len();
        let mut leftmost = statement;
        while let Expr::Assign(syn::ExprAssign { left, .. })
        | Expr::Binary(syn::ExprBinary { left, .. }) = leftmost
        {
            leftmost = left;
            self.note_cfg(attributes(leftmost));
        }
        walk(self);
        self.at.cfg.truncate(outer);
    }
}

/// Whether an expression without a semicolon may be the value of its block.
fn has_value(expr: &Expr) -> bool {
    match expr {
        Expr::If(branch) => {
            tail(&branch.then_branch).is_some_and(has_value) && branch.else_branch.is_some()
        }
        Expr::Block(block) => tail(&block.block).is_some_and(has_value),
        Expr::ForLoop(_) | Expr::While(_) | Expr::Assign(_) => false,
        _ => true,
    }
}

/// The variable of a pattern that binds the whole value.
fn whole(pattern: &Pat) -> Option<&syn::Ident> {
    match pattern {
        Pat::Ident(variable) => Some(&variable.ident),
        Pat::Type(typed) => whole(&typed.pat),
        _ => None,
    }
}
