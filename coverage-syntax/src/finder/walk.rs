//! The walk itself: which node goes to which recogniser, and what is in scope there.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, ExprMethodCall, Pat, Stmt, UnOp};

use super::Finder;
use super::annotations::Target;
use crate::bindings::Term;
use crate::markers::Marker;
use crate::site::{Anchor, ProbeKind};
use crate::tree::{attributes, bare, callee, conjuncts, ends, last_span, tail, variable};
use crate::{keys, reads, vocabulary};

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
            finder.at.depth += 1;
            finder.at.trigger = None;
            block
                .stmts
                .iter()
                .for_each(|statement| finder.visit_stmt(statement));
            if let Some(tail) = tail(block) {
                finder.tails.insert(block.into(), finder.term(tail));
            }
            finder.preceding_label = None;
        });
    }

    fn visit_stmt(&mut self, statement: &'ast Stmt) {
        let start = self.consulted.len();
        match statement {
            Stmt::Local(local) => self.local(local),
            Stmt::Expr(expr, semicolon) => {
                let target = if semicolon.is_some() {
                    Target::Statement(expr)
                } else {
                    Target::Value(expr)
                };
                self.with_cfg_of(expr, |finder| {
                    finder.annotated(attributes(expr), target, |finder| {
                        if semicolon.is_none() || !finder.editor(expr) {
                            finder.expression(expr);
                        }
                    })
                });
                self.reassign(expr, start);
            }
            _ => visit::visit_stmt(self, statement),
        }
        if !matches!(statement, Stmt::Expr(value, None) if has_value(value)) {
            self.consulted.truncate(start);
        }
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        self.annotated(attributes(expr), Target::Value(expr), |finder| {
            finder.expression(expr)
        });
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        self.nested(|finder| {
            finder.at.depth += 1;
            finder.at.trigger = None;
            finder.annotated(&arm.attrs, Target::Arm(&arm.body), |finder| finder.arm(arm));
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
    fn expression(&mut self, expr: &'ast Expr) {
        let start = self.consulted.len();
        match expr {
            Expr::MethodCall(call) => self.method_call(expr, call),
            Expr::Call(call) => self.function_call(expr, call),
            Expr::If(branch) => self.branch(branch),
            Expr::Closure(closure) => self.nested(|finder| {
                finder.at.depth += 1;
                finder.at.trigger = None;
                finder.bind_parameters(expr, closure);
                finder.visit_expr(&closure.body);
                finder.tails.insert(expr.into(), finder.term(&closure.body));
                finder.preceding_label = None;
            }),
            Expr::Match(choice) => {
                self.visit_expr(&choice.expr);
                self.trigger_arms(start, choice);
                choice.arms.iter().for_each(|arm| self.visit_arm(arm));
            }
            Expr::Assign(assign) => {
                self.visit_expr(&assign.left);
                self.visit_expr(&assign.right);
                self.assign(&assign.left, &assign.right, start);
            }
            Expr::ForLoop(each) => self.nested(|finder| finder.for_loop(each)),
            Expr::While(repeat) => self.nested(|finder| {
                finder.visit_expr(&repeat.cond);
                finder.visit_block(&repeat.body);
            }),
            Expr::Let(binding) => {
                self.visit_expr(&binding.expr);
                self.bind(&binding.pat, Some(self.term(&binding.expr)));
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => self.conjunction(expr),
            Expr::Binary(binary) => {
                self.visit_expr(&binary.left);
                self.visit_expr(&binary.right);
                match binary.op {
                    BinOp::BitOrAssign(_) => {
                        self.unite(&binary.left, &binary.right);
                        self.assign(&binary.left, &binary.right, start);
                    }
                    BinOp::Eq(operator) if self.counts(expr) => self.key(expr, operator.spans[0]),
                    _ => {}
                }
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                self.negate(&unary.expr);
                self.visit_expr(&unary.expr);
            }
            Expr::Path(path) => {
                self.note_variant(expr, &path.path);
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

    fn refuse(&mut self, attributes: &[syn::Attribute], message: &str) {
        for attribute in attributes
            .iter()
            .filter(|attribute| Marker::of(attribute).is_some())
        {
            self.error(attribute.path().span(), message);
        }
    }

    /// Whether a read at this expression is an event.
    fn counts(&self, expr: &Expr) -> bool {
        self.is_searching() && !self.negated.contains(&Anchor::from(expr))
    }

    fn method_call(&mut self, expr: &'ast Expr, call: &'ast ExprMethodCall) {
        self.note_call(expr, &call.method);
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
        let (start, consulted) = (self.touched.len(), self.consulted.len());
        self.visit_expr(&call.receiver);
        self.trigger_argument(consulted, call);
        if let Some(widget) = vocabulary::widget(&self.bindings, self.term(expr)) {
            return self.widget(expr, call.method.span(), &widget, &call.args);
        }

        let context_menu = reads::context_menu(call).map(|read| (expr, &*call.receiver, read));
        if let Some((reader, response, read)) = context_menu.or_else(|| self.popup_of(call)) {
            self.set_aside(start);
            return self.popup(reader, response, call, read);
        }
        if let Some(Expr::Closure(closure)) = call.args.first()
            && closure.attrs.is_empty()
            && vocabulary::locks(&call.method.to_string())
        {
            return self.locked(expr, call, closure);
        }
        self.note_iteration(call);
        call.args
            .iter()
            .for_each(|argument| self.visit_expr(argument));
        if call.method == "end_row" || call.method == "separator" {
            self.preceding_label = None;
        }
        self.unobservable_method(&call.receiver, &call.method);
        self.lent_flag(call);
        self.dismissal(expr, call);
        if !self.counts(expr) {
            return;
        }
        if let Some(read) = reads::read(call) {
            self.set_aside(start);
            let site = self.read(expr, &call.receiver, &call.method, read);
            self.add_condition(expr, site);
        }
        self.key(expr, call.method.span());
    }

    fn set_aside(&mut self, start: usize) {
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
            self.unobservable_function(&callee(&call.func).unwrap_or_default().0, name);
        } else {
            self.visit_expr(&call.func);
        }
        call.args
            .iter()
            .for_each(|argument| self.visit_expr(argument));
    }

    fn branch(&mut self, branch: &'ast syn::ExprIf) {
        self.nested(|finder| {
            finder.at.trigger = Some(&branch.then_branch);
            let (start, block) = (finder.consulted.len(), &branch.then_branch);
            finder.visit_expr(&branch.cond);
            let extent = (branch.if_token.span, block.brace_token.span.close());
            finder.trigger(start, extent, block);
            for operand in conjuncts(&branch.cond) {
                if let Expr::Let(binding) = operand {
                    finder.key_pattern(
                        &binding.pat,
                        (&branch.then_branch).into(),
                        branch.then_branch.brace_token.span.close(),
                    );
                }
            }
            finder.visit_block(&branch.then_branch);
        });
        if let Some((_, otherwise)) = &branch.else_branch {
            self.nested(|finder| {
                finder.at.depth += 1;
                finder.visit_expr(otherwise);
            });
        }
    }

    fn arm(&mut self, arm: &'ast syn::Arm) {
        self.bind(&arm.pat, None);
        if let Pat::Guard(guarded) = &arm.pat {
            self.visit_expr(&guarded.guard);
        }
        // An arm that yields a literal only looks a key up.
        if !matches!(bare(&arm.body), Expr::Lit(_)) {
            self.key_pattern(&arm.pat, (&*arm.body).into(), last_span(&arm.body));
        }
        // The arm's own probe must wrap those of its body.
        let own = self
            .probes
            .pop_if(|probe| probe.anchor == Anchor::from(&*arm.body));
        self.nested(|finder| {
            finder.at.depth += 1;
            finder.visit_expr(&arm.body);
        });
        self.probes.extend(own);
    }

    fn key_pattern(&mut self, pattern: &Pat, triggered: Anchor, last: proc_macro2::Span) {
        if let Some(key) = keys::pattern(pattern).filter(|_| self.is_searching()) {
            let (first, _) = ends(pattern);
            let site = self.add_key(first, (first, last), &key);
            self.probe(triggered, site, ProbeKind::Triggered(key.witness));
        }
    }

    fn local(&mut self, local: &'ast syn::Local) {
        let Some(init) = &local.init else {
            self.refuse(&local.attrs, "this needs a `let` with a value");
            return self.bind(&local.pat, None);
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
            }
            let scope = finder.at.scope.clone();
            finder
                .known(finder.term(&init.expr))
                .scope
                .get_or_insert(scope);
        });
        let first = self.bindings.len();
        self.bind(&local.pat, Some(self.term(&init.expr)));
        self.carry(first, start);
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

    pub(super) fn bind(&mut self, pattern: &'ast Pat, value: Option<Term<'ast>>) {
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
    }

    fn mention(&mut self, expr: &'ast Expr) {
        if let Some((variable, binding)) = self.bindings.find(self.term(expr)) {
            binding.mentions.set(binding.mentions.get() + 1);
            let sites = self.carriers.get(&variable);
            self.consulted.extend(sites.into_iter().flatten());
        }
        if let Some(site) = self.condition_of(expr).filter(|_| self.counts(expr)) {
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
