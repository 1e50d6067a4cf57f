//! The keys and shortcuts that code reads.

use eventcov_protocol::Gesture;
use syn::{Expr, ExprMethodCall};

use crate::bindings::{Bindings, Term};
use crate::modifiers;
use crate::names::{identifier, slug, telling};
use crate::site::TypeCheck;
use crate::sources::is_egui;
use crate::tree::{callee, is_place, path_end, referent};

/// Code that asks for a key, or for other input that no widget takes.
pub(crate) struct KeyRead {
    pub(crate) gesture: Gesture,
    pub(crate) spelling: String,
    /// The keys, as in `Ctrl+S`, or the typed text, if the code spells them out.
    pub(crate) shortcut: Option<String>,
    /// The name of the constant or variable that holds them otherwise.
    pub(crate) identifier: Option<String>,
    pub(crate) type_check: Option<TypeCheck>,
    /// See [`indirect`](eventcov_protocol::declaration::EventDeclaration::indirect).
    pub(crate) is_indirect: bool,
    /// More than the name of its type says that it is egui's.
    pub(crate) is_evident: bool,
}

impl KeyRead {
    /// Input that is named by its gesture.
    pub(crate) fn of(gesture: Gesture, spelling: String) -> Self {
        Self {
            gesture,
            spelling,
            shortcut: None,
            identifier: Some(slug(gesture.name())),
            type_check: None,
            is_indirect: true,
            is_evident: true,
        }
    }
}

/// Recognises a method of `InputState`, or a question to its `keys_down`.
pub(crate) fn read<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Option<KeyRead> {
    let Expr::MethodCall(call) = term.expr else {
        return None;
    };
    let spelling = call.method.to_string();
    let (gesture, state) = match state_of_keys_down(call) {
        Some(state) => (Gesture::KeyDown, state),
        None => (gesture(&spelling, call.args.len())?, &*call.receiver),
    };
    let arguments: Vec<_> = call.args.iter().map(|arg| term.with(arg)).collect();
    let identifier = identifier(call.args.last()?).filter(|_| key(call.args.last()).is_none());
    Some(KeyRead {
        gesture,
        shortcut: shortcut(bindings, &arguments),
        identifier,
        type_check: is_place(state).then(|| TypeCheck::Input(Box::new(state.clone()))),
        is_indirect: spelling == "contains",
        is_evident: true,
        spelling,
    })
}

/// The `input` of `input.keys_down.contains(..)`.
pub(crate) fn state_of_keys_down(call: &ExprMethodCall) -> Option<&Expr> {
    match referent(&call.receiver) {
        Expr::Field(field) if call.method == "contains" && call.args.len() == 1 => {
            let is_it = matches!(&field.member, syn::Member::Named(name) if name == "keys_down");
            is_it.then_some(&*field.base)
        }
        _ => None,
    }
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

/// The key that a path names. If it meets a value that `is_key`, it need not start with `Key::`.
pub(crate) fn named(path: &syn::Path, spelling: &str, is_key: bool) -> Option<KeyRead> {
    let (owner, name) = path_end(path);
    if owner != "Key" && !(is_key && name.starts_with(char::is_uppercase)) {
        return None;
    }
    // `i18n::Key::Title` is the application's own. egui may be renamed, but hardly beyond "gui".
    let module = path
        .segments
        .iter()
        .rev()
        .nth(2)
        .map(|it| it.ident.to_string());
    if !is_key && !is_egui(path) && module.is_some_and(|module| !module.contains("gui")) {
        return None;
    }
    let capitals = name.chars().filter(|letter| letter.is_uppercase()).count();
    let is_constant = owner != "Key" && capitals > 1 && !name.contains(char::is_lowercase);
    Some(KeyRead {
        gesture: Gesture::Key,
        spelling: spelling.to_owned(),
        identifier: telling(&name).filter(|_| is_constant),
        shortcut: (!is_constant).then_some(name),
        type_check: Some(TypeCheck::Key(Box::new(syn::parse_quote!(#path)))),
        is_indirect: owner != "Key",
        is_evident: is_key || is_egui(path),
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
        Some(held) => modifiers::of_value(bindings, *held)?,
        None => Vec::new(),
    };
    Some(modifiers::added(&held, &key(Some(last.expr))?))
}
