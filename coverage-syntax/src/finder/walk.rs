//! The walk itself: which node goes to which recogniser, and what is in scope there.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Pat, Stmt, UnOp};

use super::Finder;
use super::annotations::Target;
use super::guards::Polarity;
use crate::markers::Marker;
use crate::tree::{attributes, tail};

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

    pub(super) fn refuse(&mut self, attributes: &[syn::Attribute], message: &str) {
        for attribute in attributes
            .iter()
            .filter(|attribute| Marker::of(attribute).is_some())
        {
            self.error(attribute.path().span(), message);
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
