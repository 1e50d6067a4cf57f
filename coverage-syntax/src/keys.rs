//! The keys and shortcuts that code reads.

use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat, UnOp};

use crate::bindings::{Bindings, Term};
use crate::names::identifier;
use crate::site::{Gesture, Witness};
use crate::tree::{bare, callee, is_place, name_of, path_end, referent};

/// Code that asks for a key.
pub(crate) struct KeyRead {
    pub(crate) gesture: Gesture,
    pub(crate) spelling: String,
    /// The keys, as in `Ctrl+S`, if the code spells them out.
    pub(crate) shortcut: Option<String>,
    /// The name of the constant or variable that holds them otherwise.
    pub(crate) identifier: Option<String>,
    pub(crate) witness: Option<Witness>,
}

/// Recognises a method of `InputState`, or a comparison with a `Key`.
pub(crate) fn read<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Option<KeyRead> {
    let call = match term.expr {
        Expr::MethodCall(call) => call,
        Expr::Binary(binary) if matches!(binary.op, BinOp::Eq(_)) => {
            return [&binary.right, &binary.left]
                .iter()
                .find_map(|side| match referent(side) {
                    Expr::Path(path) => named(path, "=="),
                    _ => None,
                });
        }
        _ => return None,
    };
    let spelling = call.method.to_string();
    let gesture = gesture(&spelling, call.args.len())?;
    let arguments: Vec<_> = call.args.iter().map(|arg| term.with(arg)).collect();
    let identifier = identifier(call.args.last()?).filter(|_| key(call.args.last()).is_none());
    Some(KeyRead {
        gesture,
        spelling,
        shortcut: shortcut(bindings, &arguments),
        identifier,
        witness: is_place(&call.receiver).then(|| Witness::Input(call.receiver.clone())),
    })
}

/// What a method of `InputState` with this many arguments asks for.
pub(crate) fn gesture(method: &str, count: usize) -> Option<Gesture> {
    match (method, count) {
        ("key_pressed" | "key_released" | "num_presses" | "consume_shortcut", 1)
        | ("consume_key" | "count_and_consume_key", 2) => Some(Gesture::Key),
        ("key_down", 1) => Some(Gesture::KeyDown),
        _ => None,
    }
}

/// Recognises a pattern that matches the press of a key.
pub(crate) fn pattern(pattern: &Pat) -> Option<KeyRead> {
    #[derive(Default)]
    struct First(Option<KeyRead>);
    impl Visit<'_> for First {
        fn visit_pat(&mut self, pattern: &Pat) {
            match pattern {
                _ if self.0.is_some() => {}
                Pat::Path(path) => self.0 = named(path, "Key"),
                Pat::Guard(guarded) => self.visit_pat(&guarded.pat),
                _ => visit::visit_pat(self, pattern),
            }
        }
    }
    let mut first = First::default();
    first.visit_pat(pattern);
    first.0
}

fn named(path: &syn::ExprPath, spelling: &str) -> Option<KeyRead> {
    let expr = Expr::Path(syn::ExprPath {
        attrs: Vec::new(),
        ..path.clone()
    });
    Some(KeyRead {
        gesture: Gesture::Key,
        spelling: spelling.to_owned(),
        shortcut: Some(key(Some(&expr))?),
        identifier: None,
        witness: Some(Witness::Key(Box::new(expr))),
    })
}

fn key(expr: Option<&Expr>) -> Option<String> {
    match referent(expr?) {
        Expr::Path(path) => {
            let (owner, name) = path_end(&path.path);
            (owner == "Key").then_some(name)
        }
        _ => None,
    }
}

fn shortcut<'ast>(bindings: &Bindings<'ast>, arguments: &[Term<'ast>]) -> Option<String> {
    let (last, before) = arguments.split_last()?;
    let last = bindings.value(*last);
    if let Expr::Call(call) = last.expr
        && callee(last.expr)?.0 == "KeyboardShortcut"
    {
        let arguments: Vec<_> = call.args.iter().map(|arg| last.with(arg)).collect();
        return shortcut(bindings, &arguments);
    }
    let held = match before.first() {
        Some(held) => modifiers(bindings, *held)?,
        None => Vec::new(),
    };
    Some(with_modifiers(&held, &key(Some(last.expr))?))
}

fn modifiers<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Option<Vec<&'static str>> {
    let term = bindings.value(term);
    let both = |a, b| {
        Some(
            [
                modifiers(bindings, term.with(a))?,
                modifiers(bindings, term.with(b))?,
            ]
            .concat(),
        )
    };
    match term.expr {
        Expr::Binary(binary) => both(&binary.left, &binary.right),
        Expr::MethodCall(call) if call.method == "plus" => both(&call.receiver, call.args.first()?),
        other => match callee(other)?.1.to_lowercase().as_str() {
            "none" | "default" => Some(Vec::new()),
            name => Some(vec![modifier(name)?]),
        },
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

/// The modifier that a condition such as `input.modifiers.ctrl` asks for.
pub(crate) fn required_modifier(condition: &Expr) -> Option<&'static str> {
    let (owner, name) = match bare(condition) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => return None,
        Expr::Field(syn::ExprField {
            base,
            member: syn::Member::Named(name),
            ..
        }) => (base, name),
        Expr::MethodCall(call) => match call.args.first() {
            Some(Expr::Closure(closure)) => return required_modifier(&closure.body),
            _ => (&call.receiver, &call.method),
        },
        _ => return None,
    };
    modifier(&name_of(name)).filter(|_| identifier(owner).is_some_and(|owner| owner == "modifiers"))
}

/// A shortcut with more modifiers, in their usual order.
pub(crate) fn with_modifiers(held: &[&str], shortcut: &str) -> String {
    let mut parts: Vec<_> = shortcut.split('+').collect();
    let key = parts.pop();
    let all = ["Ctrl", "Alt", "Shift"].into_iter();
    let all = all.filter(|name| held.contains(name) || parts.contains(name));
    all.chain(key).collect::<Vec<_>>().join("+")
}
