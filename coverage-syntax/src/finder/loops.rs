//! Loops over fixed choices, whose one site may stand for several things that a user can do.

use syn::visit::Visit;
use syn::{Expr, ExprForLoop, ExprMethodCall, Pat};

use super::Finder;
use crate::bindings::Term;
use crate::names::string;
use crate::tree::{bare, callee, referent};

/// Methods that hand on every element of what they are called on.
#[rustfmt::skip]
const ADAPTERS: &[&str] = &[
    "iter", "iter_mut", "into_iter", "copied", "cloned", "enumerate", "rev", "zip", "map",
];
/// Methods that leave elements out or add some, so that the labels of the list no longer hold.
#[rustfmt::skip]
const SELECTORS: &[&str] = &[
    "filter", "filter_map", "skip", "skip_while", "take", "take_while", "step_by", "chain",
];
/// Methods whose closure is the body of a loop.
#[rustfmt::skip]
const LOOPS: &[&str] = &[
    "for_each", "try_for_each", "map", "flat_map", "filter", "filter_map", "find", "find_map",
    "position", "any", "all",
];

impl<'ast> Finder<'ast> {
    pub(super) fn for_loop(&mut self, each: &'ast ExprForLoop) {
        self.visit_expr(&each.expr);
        let choices = self.fixed_choices(self.term(&each.expr));
        self.bind_inputs([&*each.pat], choices);
        self.visit_block(&each.body);
    }

    /// Notes the closure of a call such as `SIDES.iter().for_each(..)`, before it is visited.
    pub(super) fn note_iteration(&mut self, call: &'ast ExprMethodCall) {
        if LOOPS.iter().any(|name| call.method == name)
            && let Some(closure @ Expr::Closure(_)) = call.args.first().map(bare)
            && let Some(labels) = self.fixed_choices(self.term(&call.receiver))
        {
            self.loop_closures.insert(closure.into(), labels);
        }
    }

    /// Binds the variables of a loop or a closure, which may run over fixed choices.
    pub(super) fn bind_inputs(
        &mut self,
        patterns: impl IntoIterator<Item = &'ast Pat>,
        choices: Option<Vec<String>>,
    ) {
        let first = self.bindings.len();
        for pattern in patterns {
            self.bind(pattern, None);
        }
        if let Some(labels) = choices {
            let variables = first..self.bindings.len();
            self.choices
                .extend(variables.map(|variable| (variable, labels.clone())));
        }
    }

    /// The labels, as far as they are literals, of an array, a constant or an enum's variants.
    fn fixed_choices(&self, list: Term<'ast>) -> Option<Vec<String>> {
        let chain = self.bindings.chain(list);
        let (selectors, others): (Vec<_>, Vec<_>) = (chain.calls.iter())
            .map(|(call, _)| call.method.to_string())
            .partition(|method| SELECTORS.contains(&method.as_str()));
        if !self.is_survey || !others.iter().all(|it| ADAPTERS.contains(&it.as_str())) {
            return None;
        }
        let is_type = |name: &str| name.starts_with(char::is_uppercase);
        match (chain.root.expr, callee(chain.root.expr)) {
            (Expr::Array(array), _) if array.elems.len() > 1 => {
                let labels: Option<_> = array.elems.iter().map(label).collect();
                Some(labels.filter(|_| selectors.is_empty()).unwrap_or_default())
            }
            (Expr::Path(_), Some((_, name))) => is_type(&name).then(Vec::new),
            (Expr::Call(call), Some((owner, name))) => {
                (name == "iter" && is_type(&owner) && call.args.is_empty()).then(Vec::new)
            }
            _ => None,
        }
    }

    /// Notes which variables the widget or key of a site is made from.
    pub(super) fn note_variation(&mut self, site: usize, term: Term<'ast>) {
        if self.is_survey {
            let inputs = self.bindings.inputs(term);
            let draft = &mut self.drafts[site];
            draft.choices = inputs
                .iter()
                .find_map(|variable| self.choices.get(variable).cloned());
            draft.varies = !inputs.is_empty();
        }
    }
}

/// The only string of an element such as `"Left"` or `(Side::Left, "Left")`.
fn label(element: &Expr) -> Option<String> {
    let Expr::Tuple(tuple) = referent(element) else {
        return string(element);
    };
    let mut strings = tuple.elems.iter().filter_map(string);
    strings.next().filter(|_| strings.next().is_none())
}
