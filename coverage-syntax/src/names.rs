//! The last part of an event's id, worked out from whatever the code says of it.

use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Lit, Member, Token};

use crate::bindings::{Bindings, Term};
use crate::tree::{callee, name_of, path_end, referent};
use crate::vocabulary::is_ui;

/// Spells a name as ids do.
pub fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words: Vec<_> = lower
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        text.trim().to_owned()
    } else {
        words.join("_")
    }
}

/// Identifiers that name a thing's type or role in the code, not what it is to a user.
#[rustfmt::skip]
const VAGUE: &[&str] = &[
    "self", "ui", "ctx", "response", "resp", "res", "re", "result", "inner",
    "label", "text", "title", "str", "string", "value", "val", "button", "btn", "widget", "id",
    "tmp", "temp", "rect", "new", "default", "some", "none", "ok", "true", "false", "clicked",
    "changed", "key", "shortcut", "sense",
];

/// Methods that hand on what they are called on, as far as its name goes.
#[rustfmt::skip]
const CONVERSIONS: &[&str] = &[
    "as_str", "as_ref", "as_mut", "as_deref", "borrow", "borrow_mut", "clone", "into", "lock",
    "to_owned", "to_string", "unwrap", "unwrap_or", "unwrap_or_default", "expect", "get_mut",
    "display", "to_string_lossy", "to_str", "label", "text", "title",
];

/// Methods that look something up or tidy up, and so are not what a gesture is for.
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "first", "last", "last_mut", "len", "is_empty", "is_some", "is_none", "contains", "get", "find",
    "iter", "iter_mut", "into_iter", "map", "map_or", "ctx", "request_repaint", "close_menu",
];

/// An identifier as a name, if it says something.
pub(crate) fn telling(identifier: &str) -> Option<String> {
    let name = slug(identifier);
    let is_word = name.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
    (is_word && !VAGUE.contains(&name.as_str())).then_some(name)
}

/// What the code says of a widget, in the order in which it is preferred.
#[derive(Clone, Default)]
pub(crate) struct Clues {
    /// The label, if it is a literal.
    pub(crate) label: Option<String>,
    /// A helper's literal argument, the words of a format string or a translation key.
    pub(crate) words: Option<String>,
    pub(crate) field: Option<String>,
    /// The variable whose value it would give that field, which says little alone.
    pub(crate) choice: Option<String>,
    pub(crate) variable: Option<String>,
    /// The hover text, hint or id salt.
    pub(crate) aside: Option<String>,
    pub(crate) preceding: Option<String>,
    /// The last identifier in the label's expression.
    pub(crate) identifier: Option<String>,
    /// The helper or type that makes it, which says less than what it triggers.
    pub(crate) maker: Option<String>,
}

impl Clues {
    pub(crate) fn name(&self) -> Option<String> {
        let all = [
            &self.label,
            &self.words,
            &self.field,
            &self.variable,
            &self.aside,
            &self.preceding,
            &self.identifier,
            &self.choice,
        ];
        let mut names = all.into_iter().flatten().map(|clue| slug(clue));
        names.find(|name| !name.is_empty())
    }

    /// Takes in the expression that gives a widget its label.
    pub(crate) fn read_label<'ast>(&mut self, bindings: &Bindings<'ast>, label: Term<'ast>) {
        match text(bindings, label) {
            Some(Text::Literal(literal)) => self.label = Some(literal),
            Some(Text::Words(words)) => self.words = Some(words),
            None => {
                self.identifier =
                    identifier(label.expr).or_else(|| identifier(bindings.value(label).expr));
            }
        }
    }

    /// Takes in the value that a widget edits, and the one that it would set.
    pub(crate) fn read_field(&mut self, bound: &Expr, alternative: Option<&Expr>) {
        let variant = alternative.and_then(variant);
        self.choice = alternative
            .filter(|_| variant.is_none())
            .and_then(identifier);
        let mut parts: Vec<_> = identifier(bound).into_iter().chain(variant).collect();
        parts.dedup();
        self.field = (!parts.is_empty()).then(|| parts.join("_"));
    }
}

enum Text {
    Literal(String),
    Words(String),
}

/// The words of an expression that yields text, if the source holds any.
pub(crate) fn words<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Option<String> {
    text(bindings, term).map(|(Text::Literal(text) | Text::Words(text))| text)
}

fn text<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Option<Text> {
    let term = bindings.value(term);
    let words_of = |expr| words(bindings, term.with(expr));
    match term.expr {
        Expr::Lit(_) => string(term.expr).map(Text::Literal),
        Expr::Macro(call) => macro_words(&call.mac).map(Text::Words),
        Expr::Call(call) => {
            let (owner, _) = callee(&call.func)?;
            if ["RichText", "WidgetText", "String"].contains(&owner.as_str()) {
                return text(bindings, term.with(call.args.first()?));
            }
            call.args.iter().find_map(words_of).map(Text::Words)
        }
        Expr::MethodCall(call) => text(bindings, term.with(&call.receiver)).or_else(|| {
            let is_fallback = CONVERSIONS.iter().any(|name| call.method == name);
            let key = call.args.first().filter(|_| !is_fallback)?;
            string(key).map(Text::Words)
        }),
        Expr::Tuple(atoms) => atoms.elems.iter().find_map(|atom| {
            text(bindings, term.with(atom)).filter(|text| matches!(text, Text::Literal(_)))
        }),
        _ => None,
    }
}

/// The value of a string literal that is not blank.
pub(crate) fn string(expr: &Expr) -> Option<String> {
    match referent(expr) {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()).filter(|text| !text.trim().is_empty()),
        _ => None,
    }
}

/// The words of a format string, or the key of a translation macro.
fn macro_words(call: &syn::Macro) -> Option<String> {
    let template = macro_arguments(call).iter().find_map(string)?;
    let mut words = String::new();
    let mut in_braces = false;
    for letter in template.replace("{{", " ").replace("}}", " ").chars() {
        in_braces |= letter == '{';
        words.push(if in_braces { ' ' } else { letter });
        in_braces &= letter != '}';
    }
    words.contains(char::is_alphanumeric).then_some(words)
}

pub(crate) fn macro_arguments(call: &syn::Macro) -> Punctuated<Expr, Token![,]> {
    Punctuated::parse_terminated
        .parse2(call.tokens.clone())
        .unwrap_or_default()
}

/// The last identifier in an expression that says something.
pub(crate) fn identifier(expr: &Expr) -> Option<String> {
    match referent(expr) {
        Expr::Path(path) => telling(&path_end(&path.path).1),
        Expr::Field(field) => match &field.member {
            Member::Named(name) => telling(&name_of(name)).or_else(|| {
                // `x` says nothing alone, but tells `offset.x` from `offset.y`.
                let owner = identifier(&field.base)?;
                let is_axis = name_of(name).chars().count() == 1;
                Some(if is_axis {
                    format!("{owner}_{name}")
                } else {
                    owner
                })
            }),
            Member::Unnamed(_) => identifier(&field.base),
        },
        Expr::Index(index) => identifier(&index.expr),
        Expr::Try(attempt) => identifier(&attempt.expr),
        Expr::MethodCall(call) => {
            let name = name_of(&call.method);
            let is_styled = matches!(callee(chain_root(expr)), Some((owner, _)) if ["RichText", "Button", "Image"].contains(&owner.as_str()));
            let own =
                telling(&name).filter(|_| !is_styled && !CONVERSIONS.contains(&name.as_str()));
            own.or_else(|| identifier(&call.receiver))
        }
        Expr::Call(call) => {
            let mut arguments = call.args.iter().rev();
            arguments
                .find_map(identifier)
                .or_else(|| identifier(&call.func))
        }
        Expr::Tuple(tuple) => tuple.elems.iter().rev().find_map(identifier),
        Expr::Macro(call) => {
            let arguments = macro_arguments(&call.mac);
            let inline = || {
                let template = string(arguments.first()?)?;
                let mut holes = template.rsplit('{');
                holes.find_map(|hole| {
                    telling(hole.split([':', '}']).next()?).filter(|_| hole.contains('}'))
                })
            };
            let own = || telling(&path_end(&call.mac.path).1).filter(|name| name != "format");
            arguments
                .iter()
                .rev()
                .find_map(identifier)
                .or_else(inline)
                .or_else(own)
        }
        _ => None,
    }
}

fn chain_root(expr: &Expr) -> &Expr {
    match referent(expr) {
        Expr::MethodCall(call) => chain_root(&call.receiver),
        root => root,
    }
}

/// The variant, constant or literal that a radio button sets, as a name.
fn variant(expr: &Expr) -> Option<String> {
    match referent(expr) {
        Expr::Lit(literal) => Some(slug(&quote::ToTokens::to_token_stream(literal).to_string())),
        Expr::Path(path) => {
            let (_, name) = path_end(&path.path);
            name.starts_with(char::is_uppercase).then_some(name)
        }
        Expr::Call(call) => (call.args.first().and_then(variant))
            .or_else(|| variant(&call.func).filter(|name| name != "Some")),
        _ => None,
    }
}

/// Finds the first call or assignment that says something.
#[derive(Default)]
pub(crate) struct FirstAction(Option<String>);

impl FirstAction {
    pub(crate) fn within(visit: impl FnOnce(&mut Self)) -> Option<String> {
        let mut first = Self::default();
        visit(&mut first);
        first.0
    }
}

impl Visit<'_> for FirstAction {
    fn visit_expr(&mut self, expr: &Expr) {
        if self.0.is_some() {
            return;
        }
        self.0 = match expr {
            Expr::Assign(assign) => identifier(&assign.left),
            Expr::Binary(binary) if is_assignment(binary.op) => identifier(&binary.left),
            Expr::Call(call) => identifier(&call.func),
            Expr::MethodCall(call) => {
                let name = name_of(&call.method);
                let closes_menu = name == "close" && is_ui(&call.receiver);
                let is_aside = CONVERSIONS.iter().chain(ASIDES).any(|it| *it == name);
                telling(&name).filter(|_| !is_aside && !closes_menu)
            }
            _ => None,
        };
        visit::visit_expr(self, expr);
    }
}

/// Whether an operator is `+=` or one of its like.
pub fn is_assignment(operator: BinOp) -> bool {
    use BinOp::*;
    matches!(
        operator,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | BitXorAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
    )
}
