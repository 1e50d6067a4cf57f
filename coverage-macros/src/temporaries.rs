//! Observes a value that borrows a temporary, as `&String::new()` does.
//!
//! A `let` keeps such a temporary alive only if no call stands between the two: see "Temporary
//! lifetime extension" in the Rust Reference. So the probe goes inside the borrow.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::{Block, Expr, Stmt, UnOp};

use crate::table::hidden;

/// What an expression borrows that a `let` would keep alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Borrows {
    Nothing,
    /// The value is a reference to a temporary, which [`observe`] can look at.
    Directly,
    /// The value is a tuple, a struct or the like, so it is neither a widget nor a condition.
    InParts,
}

impl Borrows {
    pub(crate) fn of(expr: &Expr) -> Self {
        let mut expr = expr.clone();
        let each = results(&mut expr).into_iter().map(Self::of_result);
        each.max().unwrap_or(Self::Nothing)
    }

    fn of_result(expr: &mut Expr) -> Self {
        let parts: Vec<&Expr> = match expr {
            Expr::Reference(reference) => {
                let inner = Self::of(&reference.expr);
                return match root(&mut reference.expr, &mut Vec::new()) {
                    _ if inner == Self::InParts => inner,
                    Expr::Path(path) if !is_constructor(&path.path) => Self::Nothing,
                    Expr::Lit(_) => Self::Nothing,
                    // Passed through a call, it would no longer be `'static`.
                    root if is_constant(root) => Self::InParts,
                    _ => Self::Directly,
                };
            }
            Expr::Macro(call) if is_one_of(call, &["pin", "format_args"]) => return Self::InParts,
            Expr::Array(array) => array.elems.iter().collect(),
            Expr::Tuple(tuple) => tuple.elems.iter().collect(),
            Expr::Struct(literal) => literal.fields.iter().map(|field| &field.expr).collect(),
            Expr::Cast(cast) => vec![&cast.expr],
            Expr::Call(call) if is_constant(&call.func) => call.args.iter().collect(),
            _ => Vec::new(),
        };
        if parts
            .into_iter()
            .all(|part| Self::of(part) == Self::Nothing)
        {
            Self::Nothing
        } else {
            Self::InParts
        }
    }
}

/// Applies `probe`, which hands back the value that it is given, in each branch of `expr`.
pub(crate) fn observe(expr: &mut Expr, probe: &impl Fn(TokenStream) -> TokenStream) {
    for result in results(expr) {
        let borrows = Borrows::of_result(result);
        let Expr::Reference(reference) = result else {
            *result = Expr::Verbatim(probe(result.to_token_stream()));
            continue;
        };
        if borrows == Borrows::Nothing {
            *result = Expr::Verbatim(probe(result.to_token_stream()));
        } else if is_projection(&reference.expr) {
            *result = Expr::Verbatim(observe_part(reference, probe));
        } else {
            observe(&mut reference.expr, probe);
        }
    }
}

/// In `&rows()[next()].title`, the probe sees the title, and each call is still made once.
fn observe_part(
    reference: &syn::ExprReference,
    probe: &impl Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let (value, found, kept) = (
        hidden("whole"),
        hidden("found"),
        hidden("_eventcov_indices"),
    );
    let with = |whole: TokenStream, index: &dyn Fn(TokenStream) -> TokenStream| {
        let (mut place, mut indices) = ((*reference.expr).clone(), Vec::new());
        let whole = std::mem::replace(root(&mut place, &mut indices), Expr::Verbatim(whole));
        let indices = indices
            .into_iter()
            .rev()
            .enumerate()
            .map(|(number, written)| {
                let number = syn::Index::from(number);
                std::mem::replace(written, Expr::Verbatim(index(quote!(#kept.#number))))
            });
        let indices = Vec::from_iter(indices);
        (place, quote!((#whole, (#(#indices,)*))))
    };
    let (part, operands) = with(
        quote!(#value),
        &|it| quote!(::core::clone::Clone::clone(&#it)),
    );
    let probe = probe(quote!(&#part));
    let whole =
        quote!((match #operands { (#value, #found) => { #kept = #found; #probe; #value } }));
    let (place, mutability) = (with(whole, &|it| it).0, &reference.mutability);
    quote!({ let #kept; &#mutability #place })
}

/// The expressions that may give `expr` its value: itself, or the ends of its branches.
fn results(expr: &mut Expr) -> Vec<&mut Expr> {
    fn tail(block: &mut Block) -> Vec<&mut Expr> {
        let Some(last) = block.stmts.last_mut() else {
            return Vec::new();
        };
        if let Stmt::Macro(syn::StmtMacro {
            attrs,
            mac,
            semi_token: None,
        }) = last.clone()
        {
            *last = Stmt::Expr(Expr::Macro(syn::ExprMacro { attrs, mac }), None);
        }
        match last {
            Stmt::Expr(tail, None) => results(tail),
            _ => Vec::new(),
        }
    }
    let panics = ["panic", "todo", "unimplemented", "unreachable"];
    if matches!(expr, Expr::Macro(call) if is_one_of(call, &panics)) {
        return Vec::new();
    }
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            results(expr)
        }
        Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
            tail(block)
        }
        Expr::If(branch) => {
            let otherwise = branch
                .else_branch
                .iter_mut()
                .flat_map(|(_, it)| results(it));
            tail(&mut branch.then_branch)
                .into_iter()
                .chain(otherwise)
                .collect()
        }
        Expr::Match(choice) => Vec::from_iter(
            choice
                .arms
                .iter_mut()
                .flat_map(|arm| results(&mut arm.body)),
        ),
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => Vec::new(),
        _ => vec![expr],
    }
}

/// What a place is a field, an element or the target of. Collects its indices, the last first.
fn root<'a>(place: &'a mut Expr, indices: &mut Vec<&'a mut Expr>) -> &'a mut Expr {
    if !is_projection(place) && !matches!(place, Expr::Paren(_) | Expr::Group(_)) {
        return place;
    }
    match place {
        Expr::Index(element) => {
            indices.push(&mut element.index);
            root(&mut element.expr, indices)
        }
        Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. }) => root(expr, indices),
        _ => place,
    }
}

fn is_projection(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            is_projection(expr)
        }
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        _ => matches!(expr, Expr::Field(_) | Expr::Index(_)),
    }
}

/// Whether it is made of literals and capitalised names alone.
fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Const(_) => true,
        Expr::Path(path) => last_name(&path.path).starts_with(char::is_uppercase),
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().all(is_constant)
        }
        Expr::Struct(literal) => literal.fields.iter().all(|field| is_constant(&field.expr)),
        Expr::Call(call) => is_constant(&call.func) && call.args.iter().all(is_constant),
        Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. }) => is_constant(expr),
        _ => false,
    }
}

/// `Name`, unlike a `variable` or a `STATIC`.
fn is_constructor(path: &syn::Path) -> bool {
    let name = last_name(path);
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

fn is_one_of(call: &syn::ExprMacro, names: &[&str]) -> bool {
    names.contains(&last_name(&call.mac.path).as_str())
}

fn last_name(path: &syn::Path) -> String {
    path.segments
        .last()
        .map_or_else(String::new, |last| last.ident.to_string())
}
