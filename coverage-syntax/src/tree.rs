//! Small questions about syntax trees.

use proc_macro2::{Span, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Attribute, BinOp, Block, Expr, Ident, Stmt, UnOp};

macro_rules! attributes_of {
    ($expr:expr, $($borrow:tt)+) => {
        attributes_of!(@ $expr, [$($borrow)+], Array Assign Async Await Binary Block Break Call Cast
            Closure Const Continue Field ForLoop Group If Index Infer Let Lit Loop Macro Match
            MethodCall Paren Path Range RawAddr Reference Repeat Return Struct Try TryBlock Tuple
            Unary Unsafe While Yield)
    };
    (@ $expr:expr, $borrow:tt, $($variant:ident)+) => {
        match $expr {
            $(Expr::$variant(node) => Some(attributes_of!(@@ $borrow node)),)+
            _ => None,
        }
    };
    (@@ [$($borrow:tt)+] $node:ident) => { $($borrow)+ $node.attrs };
}

/// The attributes of an expression.
pub fn attributes(expr: &Expr) -> &[Attribute] {
    attributes_of!(expr, &).map_or(&[], Vec::as_slice)
}

/// The attributes of an expression, unless syn keeps it as plain tokens.
pub fn attributes_mut(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
    attributes_of!(expr, &mut)
}

/// The expression inside parentheses.
pub(crate) fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(paren) => bare(&paren.expr),
        Expr::Group(group) => bare(&group.expr),
        _ => expr,
    }
}

/// The expression inside parentheses, borrows and dereferences.
pub(crate) fn referent(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Reference(reference) => referent(&reference.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => referent(&unary.expr),
        other => other,
    }
}

pub(crate) fn boolean(expr: &Expr) -> Option<bool> {
    match bare(expr) {
        Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Bool(flag),
            ..
        }) => Some(flag.value),
        _ => None,
    }
}

pub(crate) fn variable(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

pub(crate) fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// The last two segments of a path, as in `Key::A`. The first is empty if there is only one.
pub(crate) fn path_end(path: &syn::Path) -> (String, String) {
    let mut names = path
        .segments
        .iter()
        .rev()
        .map(|segment| name_of(&segment.ident));
    let last = names.next().unwrap_or_default();
    (names.next().unwrap_or_default(), last)
}

/// The name of the type that a reference refers to.
pub(crate) fn borrowed_type(written: &syn::Type) -> Option<String> {
    match written {
        syn::Type::Reference(reference) => match &*reference.elem {
            syn::Type::Path(lent) => Some(path_end(&lent.path).1),
            _ => None,
        },
        _ => None,
    }
}

/// The end of the path that an expression is, or that it calls.
pub(crate) fn callee(expr: &Expr) -> Option<(String, String)> {
    match bare(expr) {
        Expr::Path(path) => Some(path_end(&path.path)),
        Expr::Call(call) => callee(&call.func),
        _ => None,
    }
}

/// What an expression takes fields or elements of, as far as that can be done twice.
pub(crate) fn base(expr: &Expr) -> &Expr {
    match expr {
        _ if !attributes(expr).is_empty() => expr,
        Expr::Field(field) => base(&field.base),
        Expr::Index(index) if is_pure(&index.index) => base(&index.expr),
        Expr::Paren(paren) => base(&paren.expr),
        Expr::Group(group) => base(&group.expr),
        Expr::Reference(reference) => base(&reference.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => base(&unary.expr),
        _ => expr,
    }
}

/// A copy of `expr` in which `new` stands for its [`base`].
pub(crate) fn rebased(expr: &Expr, new: Expr) -> Expr {
    if std::ptr::eq(base(expr), expr) {
        return new;
    }
    match expr {
        Expr::Field(field) => {
            let (inner, member) = (rebased(&field.base, new), &field.member);
            syn::parse_quote!(#inner.#member)
        }
        Expr::Index(index) => {
            let (inner, index) = (rebased(&index.expr, new), &index.index);
            syn::parse_quote!(#inner[#index])
        }
        Expr::Unary(unary) => {
            let inner = rebased(&unary.expr, new);
            syn::parse_quote!((*#inner))
        }
        Expr::Reference(reference) => {
            let inner = rebased(&reference.expr, new);
            syn::parse_quote!((&#inner))
        }
        other => rebased(bare_once(other), new),
    }
}

fn bare_once(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(paren) => &paren.expr,
        Expr::Group(group) => &group.expr,
        _ => expr,
    }
}

/// Whether an expression names a place that can be read twice.
pub fn is_place(expr: &Expr) -> bool {
    matches!(base(expr), Expr::Path(path) if path.attrs.is_empty())
}

fn is_pure(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) => true,
        Expr::Cast(cast) => is_pure(&cast.expr),
        Expr::Binary(binary) => is_pure(&binary.left) && is_pure(&binary.right),
        other => is_place(other),
    }
}

/// The operands of `a && b && c`.
pub(crate) fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => {
            let mut operands = conjuncts(&binary.left);
            operands.push(&binary.right);
            operands
        }
        _ => vec![expr],
    }
}

/// The operands of `a || b || c`.
pub(crate) fn disjuncts(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(binary) if matches!(binary.op, BinOp::Or(_)) && binary.attrs.is_empty() => {
            let mut operands = disjuncts(&binary.left);
            operands.push(&binary.right);
            operands
        }
        _ => vec![expr],
    }
}

pub(crate) fn tail(block: &Block) -> Option<&Expr> {
    match block.stmts.last()? {
        Stmt::Expr(expr, None) => Some(expr),
        _ => None,
    }
}

/// The first token of an expression. Printing it would take time in proportion to its closures.
pub fn first_span(expr: &Expr) -> Span {
    match expr {
        Expr::MethodCall(call) => first_span(&call.receiver),
        Expr::Call(call) => first_span(&call.func),
        Expr::Field(field) => first_span(&field.base),
        Expr::Binary(binary) => first_span(&binary.left),
        Expr::Assign(assign) => first_span(&assign.left),
        Expr::If(branch) => branch.if_token.span,
        Expr::Block(block) => block.block.brace_token.span.open(),
        Expr::Paren(paren) => paren.paren_token.span.open(),
        _ => ends(expr).0,
    }
}

/// Its last token. That of an `if` is the last before any `else`.
pub fn last_span(expr: &Expr) -> Span {
    match expr {
        Expr::MethodCall(call) => call.paren_token.span.close(),
        Expr::Call(call) => call.paren_token.span.close(),
        Expr::Binary(binary) => last_span(&binary.right),
        Expr::If(branch) => branch.then_branch.brace_token.span.close(),
        Expr::Block(block) => block.block.brace_token.span.close(),
        Expr::Paren(paren) => paren.paren_token.span.close(),
        _ => ends(expr).1,
    }
}

/// The first and last token of a node, after its attributes.
pub(crate) fn ends(node: &impl ToTokens) -> (Span, Span) {
    let tokens: Vec<_> = node.to_token_stream().into_iter().collect();
    let mut rest = tokens.as_slice();
    while let [TokenTree::Punct(hash), TokenTree::Group(_), after @ ..] = rest
        && hash.as_char() == '#'
    {
        rest = after;
    }
    let first = rest.first().map_or_else(Span::call_site, TokenTree::span);
    let last = match rest.last() {
        Some(TokenTree::Group(group)) => group.span_close(),
        other => other.map_or(first, TokenTree::span),
    };
    (first, last)
}

/// Finds out whether code may suspend the function that it is in.
#[derive(Debug, Default)]
pub struct Awaits(bool);

impl Awaits {
    /// Whether the nodes that `visit` shows it hold an `await`.
    pub fn within(visit: impl FnOnce(&mut Self)) -> bool {
        let mut awaits = Self::default();
        visit(&mut awaits);
        awaits.0
    }
}

impl Visit<'_> for Awaits {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Await(_) => self.0 = true,
            Expr::Async(_) | Expr::Closure(_) => {}
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let (_, name) = path_end(&call.path);
        self.0 |= ["select", "join", "try_join"].contains(&name.as_str())
            || call.tokens.to_string().contains("await");
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
