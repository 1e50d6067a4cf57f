//! Keeps a chain of `let`s in the user's edition.
//!
//! The compiler takes the edition of a `let` from the first and last token of its value. A probe's
//! tokens are of this crate's edition, in which there are no chains.

use eventcov_syntax::Anchor;
use proc_macro2::Span;
use quote::quote_spanned;
use syn::{BinOp, Expr};

/// The expressions with which the value of a `let` on either side of this `&&` begins or ends.
pub(crate) fn edges(expr: &Expr) -> Vec<(Anchor, Span)> {
    let Expr::Binary(syn::ExprBinary {
        left,
        op: BinOp::And(_),
        right,
        ..
    }) = expr
    else {
        return Vec::new();
    };
    let mut edges = Vec::new();
    for side in [left, right] {
        let Expr::Let(binding) = &**side else {
            continue;
        };
        let mut rest = vec![&*binding.expr];
        while let Some(edge) = rest.pop() {
            edges.push((Anchor::from(edge), binding.let_token.span));
            match edge {
                Expr::MethodCall(syn::ExprMethodCall {
                    receiver: inner, ..
                })
                | Expr::Field(syn::ExprField { base: inner, .. })
                | Expr::Await(syn::ExprAwait { base: inner, .. })
                | Expr::Index(syn::ExprIndex { expr: inner, .. })
                | Expr::Try(syn::ExprTry { expr: inner, .. })
                | Expr::Cast(syn::ExprCast { expr: inner, .. })
                | Expr::Reference(syn::ExprReference { expr: inner, .. })
                | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => rest.push(inner),
                Expr::Binary(binary) => rest.extend([&*binary.left, &*binary.right]),
                _ => {}
            }
        }
    }
    edges
}

/// Puts the user's tokens around a probed value. A block would drop its temporaries early, and
/// parentheses would be warned of.
pub(crate) fn enclose(expr: &mut Expr, span: Span) {
    let first = syn::Index { index: 0, span };
    *expr = Expr::Verbatim(quote_spanned!(span=> (#expr,).#first));
}
