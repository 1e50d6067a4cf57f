//! Lists that the source fixes: arrays, constants, ranges, the letters of a literal.

use std::collections::HashMap;

use syn::visit::{self, Visit};
use syn::{Expr, ExprMethodCall, Lit, RangeLimits};

use crate::bindings::{Bindings, Term};
use crate::names::{macro_arguments, string};
use crate::tree::{callee, path_end, referent};

/// Methods that hand on every element of what they are called on.
#[rustfmt::skip]
const ADAPTERS: &[&str] = &[
    "iter", "iter_mut", "into_iter", "copied", "cloned", "enumerate", "rev", "zip", "map", "clone",
    "to_vec", "as_slice", "collect", "peekable",
];
/// Methods that leave elements out or add some, so that the labels of the list no longer hold.
#[rustfmt::skip]
const SELECTORS: &[&str] = &[
    "filter", "filter_map", "skip", "skip_while", "take", "take_while", "step_by", "chain",
    "chunks", "chunks_exact", "flat_map",
];
/// The functions of a type that list its values.
const ENUMERATORS: &[&str] = &["iter", "all", "variants", "values"];

/// A list that is the same in every run of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// Its length, or 0 if the source does not say.
    pub count: usize,
    /// The function that returns it. It is fixed only if what that returns is.
    pub function: Option<String>,
    /// All of them, or none.
    elements: Vec<Element>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Element {
    Text(String),
    List(Vec<Element>),
    Other,
}

impl Choices {
    /// The elements, if they are all strings.
    pub fn labels(&self) -> Vec<String> {
        let label = |element: &Element| match element {
            Element::Text(text) => Some(text.clone()),
            _ => None,
        };
        let labels: Option<_> = self.elements.iter().map(label).collect();
        labels.unwrap_or_default()
    }

    /// The choices of this loop around another.
    pub(crate) fn times(self, inner: &Self) -> Self {
        Self {
            count: self.count.saturating_mul(inner.count),
            function: self.function.filter(|_| inner.function.is_some()),
            elements: Vec::new(),
        }
    }

    fn of(elements: Vec<Element>) -> Self {
        Self {
            count: elements.len(),
            function: None,
            elements,
        }
    }

    /// Replaces each element by its parts.
    fn flat_map(self, parts: impl Fn(&Element) -> Option<Vec<Element>>) -> Self {
        let all: Option<Vec<_>> = self.elements.iter().map(parts).collect();
        Self {
            function: self.function,
            ..Self::of(all.unwrap_or_default().concat())
        }
    }

    fn flatten(self) -> Self {
        self.flat_map(|element| match element {
            Element::List(inner) => Some(inner.clone()),
            _ => None,
        })
    }

    /// The pieces of its texts, if the call is one that splits a string.
    fn split(&self, call: &ExprMethodCall) -> Option<Self> {
        let separator = match call.method.to_string().as_str() {
            "chars" | "char_indices" => String::new(),
            "split_whitespace" => " ".to_owned(),
            "split" => text(call.args.first()?).unwrap_or(" ".to_owned()),
            _ => return None,
        };
        Some(self.clone().flat_map(|element| {
            let Element::Text(text) = element else {
                return None;
            };
            let pieces = text.split(&separator).filter(|piece| !piece.is_empty());
            Some(pieces.map(|piece| Element::Text(piece.into())).collect())
        }))
    }
}

/// What one file and the walk through it know of lists.
#[derive(Default)]
pub(crate) struct Lists<'ast> {
    /// The file's constants by name; `None` if several share it.
    constants: HashMap<String, Option<&'ast Expr>>,
    /// The variables of loops over fixed choices, each with the first variable of its loop.
    pub(crate) variables: HashMap<usize, (usize, Choices)>,
}

impl<'ast> Lists<'ast> {
    pub(crate) fn of(file: &'ast syn::File) -> Self {
        let mut lists = Self::default();
        lists.visit_file(file);
        lists
    }

    /// What iterating over a term yields, if that is fixed and more than one thing.
    pub(crate) fn choices(&self, bindings: &Bindings<'ast>, list: Term<'ast>) -> Option<Choices> {
        let chain = bindings.chain(list);
        let mut calls = chain.calls.iter().map(|(call, _)| *call).peekable();
        let root = self.constant(chain.root.expr);
        let outer = bindings.find(chain.root);
        let whole = match (outer, root) {
            (Some((variable, _)), _) => self.variables.get(&variable)?.1.clone(),
            (None, Expr::Range(range)) => self.range(range)?,
            (None, Expr::Call(call)) if call.args.is_empty() => {
                let (owner, name) = callee(root)?;
                let is_enumerator = is_constant(&owner) && ENUMERATORS.contains(&name.as_str());
                Choices {
                    function: (!is_enumerator).then_some(name),
                    ..Choices::default()
                }
            }
            (None, Expr::Path(path)) => {
                is_constant(&path_end(&path.path).1).then(Choices::default)?
            }
            (None, _) => match element(root) {
                Element::Other => return None,
                known => Choices::of(vec![known]),
            },
        };
        let mut choices = match calls.peek().and_then(|call| whole.split(call)) {
            Some(pieces) => calls.next().map(|_| pieces)?,
            None if matches!(root, Expr::Range(_)) => whole,
            None if string(root).is_some() => return None,
            None => whole.flatten(),
        };
        for call in calls {
            choices = match call.method.to_string().as_str() {
                "flatten" | "concat" | "as_flattened" => choices.flatten(),
                name if SELECTORS.contains(&name) => choices.flat_map(|_| None),
                name if ADAPTERS.contains(&name) => choices,
                _ => return None,
            };
        }
        (choices.count != 1).then_some(choices)
    }

    /// The value of a constant that the file spells out, or else the expression itself.
    fn constant(&self, expr: &'ast Expr) -> &'ast Expr {
        let value = match expr {
            Expr::Path(path) => match path_end(&path.path) {
                (owner, name) if owner.is_empty() || owner == "Self" || is_constant(&owner) => {
                    self.constants.get(&name).copied().flatten()
                }
                _ => None,
            },
            _ => None,
        };
        let is_literal = |value: &&Expr| matches!(value, Expr::Array(_) | Expr::Lit(_));
        value.map(referent).filter(is_literal).unwrap_or(expr)
    }

    fn range(&self, range: &'ast syn::ExprRange) -> Option<Choices> {
        // The outer option is whether the bound is fixed, the inner whether it is known.
        let bound = |expr: &'ast Expr| match self.constant(referent(expr)) {
            Expr::Lit(literal) => Some(number(&literal.lit)),
            Expr::Unary(negative) => match &*negative.expr {
                Expr::Lit(literal) => Some(number(&literal.lit).map(|number| -number)),
                _ => None,
            },
            Expr::Path(path) => is_constant(&path_end(&path.path).1).then_some(None),
            Expr::MethodCall(call) if call.method == "len" => {
                let (_, name) = callee(&call.receiver)?;
                is_constant(&name).then_some(None)
            }
            _ => None,
        };
        let (start, end) = (bound(range.start.as_ref()?)?, bound(range.end.as_ref()?)?);
        let last = i128::from(matches!(range.limits, RangeLimits::Closed(_)));
        let count = start.zip(end).map(|(start, end)| end + last - start);
        Some(Choices {
            count: count.and_then(|it| it.try_into().ok()).unwrap_or(0),
            ..Choices::default()
        })
    }

    fn define(&mut self, name: &syn::Ident, value: &'ast Expr) {
        let entry = self.constants.entry(name.to_string());
        entry.and_modify(|it| *it = None).or_insert(Some(value));
    }
}

impl<'ast> Visit<'ast> for Lists<'ast> {
    fn visit_item(&mut self, item: &'ast syn::Item) {
        match item {
            syn::Item::Const(item) => self.define(&item.ident, &item.expr),
            syn::Item::Static(item) => self.define(&item.ident, &item.expr),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item_const(&mut self, item: &'ast syn::ImplItemConst) {
        self.define(&item.ident, &item.expr);
    }

    fn visit_block(&mut self, _: &'ast syn::Block) {}
}

fn is_constant(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn number(literal: &Lit) -> Option<i128> {
    match literal {
        Lit::Int(number) => number.base10_parse::<u64>().ok().map(i128::from),
        Lit::Char(letter) => Some(u32::from(letter.value()).into()),
        Lit::Byte(byte) => Some(byte.value().into()),
        _ => None,
    }
}

fn text(expr: &Expr) -> Option<String> {
    match referent(expr) {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Char(letter),
            ..
        }) => Some(letter.value().into()),
        other => string(other),
    }
}

/// A tuple such as `(Side::Left, "Left")` counts as its only string.
fn element(expr: &Expr) -> Element {
    match referent(expr) {
        Expr::Array(array) => Element::List(array.elems.iter().map(element).collect()),
        Expr::Macro(call) if call.mac.path.is_ident("vec") => {
            let elements = Vec::from_iter(macro_arguments(&call.mac).iter().map(element));
            // An empty one is there to be filled.
            match elements.is_empty() {
                true => Element::Other,
                false => Element::List(elements),
            }
        }
        Expr::Tuple(tuple) => match Vec::from_iter(tuple.elems.iter().filter_map(string))[..] {
            [ref only] => Element::Text(only.clone()),
            _ => Element::Other,
        },
        other => text(other).map_or(Element::Other, Element::Text),
    }
}
