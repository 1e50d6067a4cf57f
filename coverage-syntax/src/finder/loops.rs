//! Loops over fixed choices, whose one site may stand for several things that a user can do.

use syn::visit::Visit;
use syn::{Expr, ExprForLoop};

use super::Finder;
use crate::bindings::Term;
use crate::names::string;
use crate::tree::{callee, referent};

/// Methods that hand on every element of what they are called on.
#[rustfmt::skip]
const ADAPTERS: &[&str] = &[
    "iter", "iter_mut", "into_iter", "copied", "cloned", "enumerate", "rev", "zip", "map",
];

impl<'ast> Finder<'ast> {
    pub(super) fn for_loop(&mut self, each: &'ast ExprForLoop) {
        self.visit_expr(&each.expr);
        let choices = self.fixed_choices(self.term(&each.expr));
        let first = self.bindings.len();
        self.bind(&each.pat, None);
        if let Some(labels) = choices {
            let variables = first..self.bindings.len();
            self.choices
                .extend(variables.map(|variable| (variable, labels.clone())));
        }
        self.visit_block(&each.body);
    }

    /// The labels, as far as they are literals, of an array, a constant or an enum's variants.
    fn fixed_choices(&self, list: Term<'ast>) -> Option<Vec<String>> {
        let chain = self.bindings.chain(list);
        let mut methods = chain.calls.iter().map(|(call, _)| call.method.to_string());
        if !self.is_survey || !methods.all(|method| ADAPTERS.contains(&method.as_str())) {
            return None;
        }
        let is_type = |name: &str| name.starts_with(char::is_uppercase);
        match (chain.root.expr, callee(chain.root.expr)) {
            (Expr::Array(array), _) if array.elems.len() > 1 => {
                let labels: Option<_> = array.elems.iter().map(label).collect();
                Some(labels.unwrap_or_default())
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
