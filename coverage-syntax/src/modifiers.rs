//! The modifier keys that code asks for.

use syn::{BinOp, Expr, Member, Pat, UnOp};

use crate::bindings::{Bindings, Term};
use crate::tree::{boolean, callee, name_of, path_end, referent, tail, variable};

/// Modifiers as shortcuts spell them, in any order.
pub(crate) type Held = Vec<&'static str>;

/// The modifiers of a value such as `Modifiers::CTRL | Modifiers::SHIFT`.
pub(crate) fn of_value<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Option<Held> {
    let term = bindings.value(term);
    let of = |expr| of_value(bindings, term.with(expr));
    let both = |a, b| Some([of(a)?, of(b)?].concat());
    match term.expr {
        Expr::Binary(binary) => both(&binary.left, &binary.right),
        Expr::MethodCall(call) if call.method == "plus" => both(&call.receiver, call.args.first()?),
        other => match callee(other)?.1.to_lowercase().as_str() {
            "none" | "default" => Some(Vec::new()),
            name => Some(vec![modifier(name)?]),
        },
    }
}

/// The modifiers that are held whenever a condition has this value.
pub(crate) fn held<'ast>(bindings: &Bindings<'ast>, condition: Term<'ast>, value: bool) -> Held {
    let term = bindings.value(condition);
    let of = |expr, value| held(bindings, term.with(expr), value);
    let is_set = |expr| is_modifiers(bindings, term.with(expr));
    let spelled = |expr| of_value(bindings, term.with(expr)).unwrap_or_default();
    let found = match term.expr {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => return of(&unary.expr, !value),
        Expr::Binary(binary) => {
            let (left, right) = (&*binary.left, &*binary.right);
            match (binary.op, value) {
                (BinOp::And(_), true) | (BinOp::Or(_), false) => {
                    [of(left, value), of(right, value)].concat()
                }
                (BinOp::And(_) | BinOp::Or(_), _) => {
                    let (mut common, others) = (of(left, value), of(right, value));
                    common.retain(|modifier| others.contains(modifier));
                    common
                }
                (BinOp::Eq(_), true) | (BinOp::Ne(_), false) if is_set(left) => spelled(right),
                _ => Held::new(),
            }
        }
        Expr::Block(block) => tail(&block.block).map_or(Held::new(), |tail| of(tail, value)),
        Expr::Let(binding) if value => {
            of_pattern(bindings, &binding.pat, Some(term.with(&binding.expr)))
        }
        Expr::MethodCall(call) => match call.args.last() {
            Some(Expr::Closure(closure)) => return of(&closure.body, value),
            _ if !value || !is_set(&call.receiver) => Held::new(),
            Some(wanted) => spelled(wanted),
            None => Held::from_iter(modifier(&name_of(&call.method))),
        },
        Expr::Field(field) => {
            let Member::Named(name) = &field.member else {
                return Held::new();
            };
            // `self.shift` may be a calculator's second function, but `self.shift_held` is a key.
            let name = name_of(name);
            let is_key = is_set(&field.base) || modifier(&name).is_none();
            return Held::from_iter(named(&name).filter(|_| value && is_key));
        }
        _ => Held::new(),
    };
    match variable(referent(condition.expr)) {
        Some(name) if value && found.is_empty() => Held::from_iter(named(&name_of(name))),
        _ => found,
    }
}

/// The modifiers that are held whenever a pattern, or its first alternative, matches a value.
pub(crate) fn of_pattern<'ast>(
    bindings: &Bindings<'ast>,
    pattern: &'ast Pat,
    value: Option<Term<'ast>>,
) -> Held {
    let of = |pattern, value| of_pattern(bindings, pattern, value);
    match pattern {
        Pat::Guard(guarded) => of(&guarded.pat, value),
        Pat::Paren(inner) => of(&inner.pat, value),
        Pat::Reference(inner) => of(&inner.pat, value),
        Pat::Or(any) => any.cases.first().map_or(Held::new(), |it| of(it, value)),
        Pat::Lit(literal) => match (&literal.lit, value) {
            (syn::Lit::Bool(flag), Some(value)) => held(bindings, value, flag.value),
            _ => Held::new(),
        },
        Pat::Path(constant) => match path_end(&constant.path) {
            (owner, name) if owner == "Modifiers" => {
                Held::from_iter(modifier(&name.to_lowercase()))
            }
            _ => Held::new(),
        },
        Pat::Tuple(tuple) => {
            let element = |index| match value?.expr {
                Expr::Tuple(values) if values.elems.len() == tuple.elems.len() => {
                    Some(value?.with(&values.elems[index]))
                }
                _ => None,
            };
            let elements = tuple.elems.iter().enumerate();
            (elements.flat_map(|(index, pattern)| of(pattern, element(index)))).collect()
        }
        Pat::TupleStruct(inner) => inner.elems.iter().flat_map(|it| of(it, None)).collect(),
        Pat::Struct(inner) => {
            let is_set = path_end(&inner.path).1 == "Modifiers";
            let of_field = |field: &'ast syn::FieldPat| match (&field.member, &*field.pat) {
                (Member::Named(name), Pat::Lit(flag)) if is_set => {
                    let is_true = boolean(&Expr::Lit(flag.clone())) == Some(true);
                    Held::from_iter(modifier(&name_of(name)).filter(|_| is_true))
                }
                _ => of(&field.pat, None),
            };
            inner.fields.iter().flat_map(of_field).collect()
        }
        _ => Held::new(),
    }
}

/// A shortcut with more modifiers, in their usual order.
pub(crate) fn added(held: &[&str], shortcut: &str) -> String {
    let mut parts: Vec<_> = shortcut.split('+').collect();
    let key = parts.pop();
    let all = ["Ctrl", "Alt", "Shift"].into_iter();
    let all = all.filter(|name| held.contains(name) || parts.contains(name));
    all.chain(key).collect::<Vec<_>>().join("+")
}

/// Whether a value is the held modifiers, or one of them.
pub(crate) fn are_read<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> bool {
    is_modifiers(bindings, term)
        || matches!(term.expr, Expr::Field(it) if is_modifiers(bindings, term.with(&it.base)))
}

/// Whether a value looks like egui's `Modifiers`.
fn is_modifiers<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> bool {
    let is_named_so = |name: &syn::Ident| {
        let name = name_of(name);
        name.ends_with("modifiers") || name == "mods"
    };
    let value = bindings.value(term);
    variable(referent(term.expr)).is_some_and(is_named_so)
        || match value.expr {
            Expr::Field(field) => matches!(&field.member, Member::Named(it) if is_named_so(it)),
            Expr::MethodCall(call) => match call.args.last() {
                Some(Expr::Closure(closure)) => is_modifiers(bindings, value.with(&closure.body)),
                _ => is_named_so(&call.method),
            },
            _ => false,
        }
}

fn modifier(name: &str) -> Option<&'static str> {
    match name.strip_suffix("_only").unwrap_or(name) {
        "ctrl" | "command" | "mac_cmd" => Some("Ctrl"),
        "alt" => Some("Alt"),
        "shift" => Some("Shift"),
        _ => None,
    }
}

/// The modifier that a flag such as `ctrl` or `is_shift_down` is named for.
fn named(flag: &str) -> Option<&'static str> {
    const FILLERS: [&str; 7] = ["is", "has", "with", "key", "held", "down", "pressed"];
    let words = flag.split('_').filter(|word| !FILLERS.contains(word));
    match Vec::from_iter(words).join("_").as_str() {
        "cmd" => Some("Ctrl"),
        name => modifier(name),
    }
}
