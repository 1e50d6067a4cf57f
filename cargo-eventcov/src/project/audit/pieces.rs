//! What is drawn in every frame beside each function, which tells a test that draws it alone.

use std::collections::HashSet;

use eventcov_model::Location;
use eventcov_model::annotations::Piece;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr};

use super::attributes::last_name;
use super::callers::{callers, unique};
use super::functions::{Function, locate};

/// A few widgets prove as much as all would.
const WITNESSES: usize = 3;
const DEEPEST: usize = 8;

/// The methods of a `Ui` that are sure to run their closure.
#[rustfmt::skip]
const LAYOUTS: &[&str] = &[
    "horizontal", "horizontal_wrapped", "horizontal_top", "horizontal_centered", "vertical",
    "vertical_centered", "with_layout", "scope", "scope_builder", "group", "push_id", "add_enabled_ui",
];
/// The same of the types, and the module, whose `show` or the like does.
const PANELS: &[&str] = &[
    "CentralPanel",
    "SidePanel",
    "TopBottomPanel",
    "Panel",
    "MenuBar",
    "menu",
    "Frame",
    "ScrollArea",
    "Grid",
];
/// Foreign methods have these names too, so a call says nothing of the function that has one.
const COMMON_NAMES: &[&str] = &["ui", "show", "update", "draw", "render", "view", "logic"];

/// The places of the calls that their function makes whenever it runs.
pub(super) fn sure_calls(syntax: &syn::File, file: &str) -> Vec<Location> {
    let mut search = Search {
        file,
        found: Vec::new(),
        may_have_left: false,
    };
    search.visit_file(syntax);
    search.found
}

pub(super) fn pieces(functions: &[Function], sure: &[Location]) -> Vec<Piece> {
    let (sure, named) = (
        HashSet::<_>::from_iter(sure),
        unique(functions, |it| &it.name),
    );
    let is_known = |function: usize| !COMMON_NAMES.contains(&&*functions[function].name);
    let always = |first: usize, except: usize| {
        let (mut called, mut widgets) = (vec![first], Vec::new());
        let mut next = 0;
        while let Some(function) = called
            .get(next)
            .map(|&it| &functions[it])
            .filter(|_| widgets.len() < WITNESSES)
        {
            let events = function
                .events
                .iter()
                .filter(|it| it.is_widget && sure.contains(&it.location));
            widgets.extend(events.take(WITNESSES).map(|event| event.location.clone()));
            let calls = function
                .calls
                .iter()
                .filter(|call| sure.contains(&call.location));
            for &callee in calls.filter_map(|call| named.get(&call.name)) {
                if callee != except && is_known(callee) && !called.contains(&callee) {
                    called.push(callee);
                }
            }
            next += 1;
        }
        widgets
    };
    let callers = callers(functions);
    let only_caller = |&function: &usize| {
        let &(first, _) = callers[function].first().filter(|_| is_known(function))?;
        callers[function]
            .iter()
            .all(|it| it.0 == first)
            .then_some(first)
    };
    let piece = |(index, function): (usize, &Function)| {
        let widgets = function.events.iter().filter(|event| event.is_widget);
        let sites = Vec::from_iter(widgets.map(|event| event.location.clone()));
        sites.first()?;
        let chain = Vec::from_iter(std::iter::successors(Some(index), only_caller).take(DEEPEST));
        let beside = chain.windows(2).map(|pair| always(pair[1], pair[0]));
        let beside = Vec::from_iter(beside.filter(|widgets| !widgets.is_empty()));
        (!beside.is_empty()).then_some(Piece { sites, beside })
    };
    functions.iter().enumerate().filter_map(piece).collect()
}

struct Search<'a> {
    file: &'a str,
    found: Vec<Location>,
    /// The function may have returned by now.
    may_have_left: bool,
}

impl Search<'_> {
    fn body(&mut self, block: &Block) {
        self.may_have_left = false;
        self.visit_block(block);
    }

    fn note(&mut self, name: &syn::Ident) {
        if !self.may_have_left {
            self.found.push(locate(self.file, name.span()));
        }
    }

    /// Code that runs only sometimes says only whether it may return.
    fn unsure(&mut self, visit: impl FnOnce(&mut Leaves)) {
        let mut leaves = Leaves(false);
        visit(&mut leaves);
        self.may_have_left |= leaves.0;
    }

    fn arguments<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = &'e Expr>,
        runs_closures: bool,
    ) {
        for argument in arguments {
            match argument {
                Expr::Closure(closure) if runs_closures => {
                    let outer = self.may_have_left;
                    self.visit_expr(&closure.body);
                    self.may_have_left = outer;
                }
                other => self.visit_expr(other),
            }
        }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        let outer = self.may_have_left;
        self.body(&item.block);
        self.may_have_left = outer;
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.body(&item.block);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let is_conditional = eventcov_syntax::attributes(expr)
            .iter()
            .any(|it| it.path().is_ident("cfg"));
        match expr {
            _ if is_conditional => self.unsure(|it| it.visit_expr(expr)),
            Expr::MethodCall(call) => {
                self.visit_expr(&call.receiver);
                self.note(&call.method);
                let name = call.method.to_string();
                let is_panel = ["show", "show_inside", "ui"].contains(&&*name)
                    && begins_with_panel(&call.receiver);
                self.arguments(&call.args, is_panel || LAYOUTS.contains(&&*name));
            }
            Expr::Call(call) => {
                if let Expr::Path(path) = &*call.func {
                    path.path
                        .segments
                        .last()
                        .into_iter()
                        .for_each(|it| self.note(&it.ident));
                }
                self.arguments(&call.args, begins_with_panel(expr));
            }
            Expr::If(syn::ExprIf { cond: first, .. })
            | Expr::Match(syn::ExprMatch { expr: first, .. }) => {
                self.visit_expr(first);
                self.unsure(|it| it.visit_expr(expr));
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.visit_expr(&binary.left)
            }
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) | Expr::Return(_) | Expr::Try(_) => {
                self.unsure(|it| it.visit_expr(expr))
            }
            Expr::Closure(_) | Expr::Async(_) => {}
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_local_init(&mut self, init: &syn::LocalInit) {
        self.visit_expr(&init.expr);
        self.may_have_left |= init.diverge.is_some();
    }
}

fn begins_with_panel(expr: &Expr) -> bool {
    match expr {
        Expr::MethodCall(call) => begins_with_panel(&call.receiver),
        Expr::Call(call) => matches!(&*call.func, Expr::Path(it)
            if it.path.segments.iter().any(|it| PANELS.iter().any(|name| it.ident == name))
                && last_name(&it.path) != "menu_button"),
        _ => false,
    }
}

struct Leaves(bool);

impl Visit<'_> for Leaves {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Return(_) | Expr::Try(_) => self.0 = true,
            Expr::Closure(_) => {}
            _ => visit::visit_expr(self, expr),
        }
    }
}
