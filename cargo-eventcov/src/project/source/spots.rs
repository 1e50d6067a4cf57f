//! The places of a file at which an attribute can stand.

use std::collections::HashMap;
use std::ops::Range;

use eventcov_syntax::{Spot, attributes, first_span, last_span};
use proc_macro2::LineColumn;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, BinOp, Block, Expr, Stmt};

use super::Target;
use crate::project::audit::{last_name, words};

#[derive(Default)]
pub(crate) struct Spots {
    /// Each before those in it.
    statements: Vec<Holder>,
    /// Where `#[event]` means a site and nothing else, by the site's number in its file.
    of_sites: HashMap<usize, Holder>,
}

/// A statement, a match arm or an expression.
#[derive(Clone)]
pub(crate) struct Holder {
    /// From its first token after its attributes.
    pub(crate) extent: Range<LineColumn>,
    /// What decides whether the rest runs, if it is an `if`, a loop, a `match` or an arm.
    pub(crate) head: Option<Range<LineColumn>>,
    pub(crate) is_if: bool,
    /// The variable of a `let`.
    pub(crate) binds: Option<String>,
    /// Where that is called, if it holds a closure and nothing else is done with it.
    pub(crate) calls: Vec<LineColumn>,
    is_statement: bool,
    /// Where the names of its annotations begin.
    annotations: Vec<(String, LineColumn)>,
}

impl Holder {
    pub(crate) fn of(expr: &Expr) -> Self {
        Self::new(extent(expr), attributes(expr), false)
    }

    /// The expression that begins at a place.
    pub(crate) fn at(start: LineColumn) -> Self {
        Self::new(start..start, &[], false)
    }

    fn new(extent: Range<LineColumn>, attributes: &[Attribute], is_statement: bool) -> Self {
        let paths = attributes.iter().map(Attribute::path);
        Self {
            extent,
            head: None,
            is_if: false,
            binds: None,
            calls: Vec::new(),
            is_statement,
            annotations: paths.map(|it| (last_name(it), it.span().start())).collect(),
        }
    }

    pub(crate) fn annotation(&self, name: &str) -> Option<LineColumn> {
        let mut all = self.annotations.iter();
        all.find(|(own, _)| own == name).map(|&(_, at)| at)
    }

    /// Its annotation of this name, or else a new one.
    pub(crate) fn target(&self, name: &str) -> Target {
        match self.annotation(name) {
            Some(at) => Target::Existing(at),
            None => Target::New(self.extent.start, name.to_owned()),
        }
    }
}

pub(crate) fn extent(expr: &Expr) -> Range<LineColumn> {
    first_span(expr).start()..last_span(expr).end()
}

impl Spots {
    pub(super) fn of(file: &syn::File, meant: &HashMap<Spot, usize>) -> Self {
        let spots = Self::default();
        let mut search = Search { spots, meant };
        search.visit_file(file);
        search.spots
    }

    pub(crate) fn of_site(&self, number: usize) -> Option<&Holder> {
        self.of_sites.get(&number)
    }

    pub(crate) fn of_block(&self, block: &Block) -> impl Iterator<Item = &Holder> {
        block.stmts.iter().filter_map(|statement| match statement {
            Stmt::Local(local) => self.around(local.let_token.span.start()).next(),
            Stmt::Expr(expr, _) => self.around(first_span(expr).start()).next(),
            _ => None,
        })
    }

    /// The statements and arms that hold a place, innermost first.
    pub(crate) fn around(&self, place: LineColumn) -> impl Iterator<Item = &Holder> {
        (self.statements.iter().rev()).filter(move |it| it.extent.contains(&place))
    }
}

struct Search<'a> {
    spots: Spots,
    meant: &'a HashMap<Spot, usize>,
}

impl Search<'_> {
    /// The first statement that means a site is best, and else the first expression.
    fn offer(&mut self, spot: Spot, holder: impl FnOnce() -> Holder) {
        if let Some(&site) = self.meant.get(&spot) {
            let (known, holder) = (self.spots.of_sites.get(&site), holder());
            if known.is_none_or(|known| holder.is_statement && !known.is_statement) {
                self.spots.of_sites.insert(site, holder);
            }
        }
    }

    fn statement(&mut self, spot: Spot, holder: Holder) {
        self.offer(spot, || holder.clone());
        self.spots.statements.push(holder);
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_block(&mut self, block: &Block) {
        for (index, statement) in block.stmts.iter().enumerate() {
            match statement {
                Stmt::Local(local) => {
                    let extent = local.let_token.span.start()..local.semi_token.span.end();
                    if let Some(init) = &local.init {
                        let binds = match &local.pat {
                            syn::Pat::Ident(name) => Some(name.ident.to_string()),
                            _ => None,
                        };
                        let closure = binds
                            .as_ref()
                            .filter(|_| matches!(*init.expr, Expr::Closure(_)));
                        let holder = Holder {
                            calls: closure
                                .and_then(|it| calls(it, &block.stmts[index + 1..]))
                                .unwrap_or_default(),
                            binds,
                            ..Holder::new(extent, &local.attrs, true)
                        };
                        self.statement(Spot::Expr((&*init.expr).into()), holder);
                    }
                }
                Stmt::Expr(expr, _) => {
                    let (head, end) = match expr {
                        Expr::If(branch) => (Some(&*branch.cond), end_of_chain(expr)),
                        Expr::Match(choice) => {
                            (Some(&*choice.expr), choice.brace_token.span.close().end())
                        }
                        Expr::ForLoop(each) => {
                            (Some(&*each.expr), each.body.brace_token.span.close().end())
                        }
                        Expr::While(repeat) => (
                            Some(&*repeat.cond),
                            repeat.body.brace_token.span.close().end(),
                        ),
                        _ => (None, last_span(expr).end()),
                    };
                    let holder = Holder {
                        head: head.map(extent),
                        is_if: matches!(expr, Expr::If(_)),
                        ..Holder::new(first_span(expr).start()..end, attributes(expr), true)
                    };
                    self.statement(Spot::Expr(expr.into()), holder);
                }
                _ => {}
            }
            self.visit_stmt(statement);
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        let start = arm.pat.span().start();
        let holder = Holder {
            head: Some(start..arm.fat_arrow_token.spans[0].start()),
            ..Holder::new(start..end_of_chain(&arm.body), &arm.attrs, true)
        };
        self.statement(Spot::Arm((&*arm.body).into()), holder);
        visit::visit_arm(self, arm);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let takes_attribute = match expr {
            Expr::Binary(binary) => matches!(binary.op, BinOp::Eq(_)),
            _ => matches!(
                expr,
                Expr::MethodCall(_) | Expr::Call(_) | Expr::Macro(_) | Expr::Path(_)
            ),
        };
        if takes_attribute {
            self.offer(Spot::Expr(expr.into()), || Holder::of(expr));
        }
        visit::visit_expr(self, expr);
    }
}

/// The calls of a variable. `None` if it has another use.
fn calls(name: &str, code: &[Stmt]) -> Option<Vec<LineColumn>> {
    struct Calls<'a>(&'a str, Vec<LineColumn>);
    impl Visit<'_> for Calls<'_> {
        fn visit_expr_call(&mut self, call: &syn::ExprCall) {
            if matches!(&*call.func, Expr::Path(it) if it.path.is_ident(self.0)) {
                self.1.push(first_span(&call.func).start());
            }
            visit::visit_expr_call(self, call);
        }
    }
    let mut calls = Calls(name, Vec::new());
    code.iter()
        .for_each(|statement| calls.visit_stmt(statement));
    let words = code.iter().flat_map(|it| words(it.to_token_stream()));
    (words.filter(|word| word == name).count() == calls.1.len()).then_some(calls.1)
}

/// The end of an expression, with any `else`.
fn end_of_chain(expr: &Expr) -> LineColumn {
    match expr {
        Expr::If(syn::ExprIf {
            else_branch: Some((_, otherwise)),
            ..
        }) => end_of_chain(otherwise),
        _ => last_span(expr).end(),
    }
}
