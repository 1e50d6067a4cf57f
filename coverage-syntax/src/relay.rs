//! Recognises the helpers that only tell their callers of a click or a key.

use std::collections::{HashMap, HashSet};

use eventcov_protocol::{Firing, Gesture};
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, ExprMethodCall, Ident, Pat, ReturnType, Signature};

use crate::tree::{bare, boolean, callee, conjuncts, tail, variable};
use crate::{keys, members, reads};

/// What a function's `bool` says, and nothing else does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Relay {
    /// That a widget was clicked, or a key pressed.
    Input,
    /// What a call of the function of this name said.
    Call(String),
}

/// A function with no parameter but its `Ui` is the same event for every caller.
pub(crate) fn of(signature: &Signature, body: &Block) -> Option<Relay> {
    let returns_bool = matches!(&signature.output, ReturnType::Type(_, output)
        if matches!(&**output, syn::Type::Path(it) if it.path.is_ident("bool")));
    if !returns_bool || signature.inputs.len() < 2 {
        return None;
    }
    let mut values = Values::default();
    values.visit_block(body);
    values.returned.extend(tail(body).map(|tail| (tail, None)));
    let mut sources = Vec::new();
    for &(value, guard) in &values.returned {
        sources.extend(values.sources(value, guard, &mut HashSet::new())?);
    }
    match sources.as_slice() {
        [only] => Some(only.clone()),
        [_, ..] if sources.iter().all(|source| *source == Relay::Input) => Some(Relay::Input),
        _ => None,
    }
}

/// A value, with the condition of the innermost `if` whose block holds it.
type Guarded<'ast> = (&'ast Expr, Option<&'ast Expr>);

/// What a function returns, and what it gives its variables.
#[derive(Default)]
struct Values<'ast> {
    returned: Vec<Guarded<'ast>>,
    assigned: HashMap<&'ast Ident, Vec<Guarded<'ast>>>,
    guard: Option<&'ast Expr>,
}

impl<'ast> Values<'ast> {
    /// What can make a value true. `None` if something other than input or a call can.
    fn sources(
        &self,
        value: &'ast Expr,
        guard: Option<&'ast Expr>,
        seen: &mut HashSet<&'ast Ident>,
    ) -> Option<Vec<Relay>> {
        let parts: Vec<Guarded<'_>> = match bare(value) {
            Expr::Lit(_) if boolean(value)? => vec![(guard?, None)],
            Expr::Lit(_) | Expr::Return(_) => Vec::new(),
            Expr::Path(_) if !seen.insert(variable(bare(value))?) => Vec::new(),
            Expr::Path(_) => self.assigned.get(variable(bare(value))?)?.clone(),
            Expr::Block(block) => Vec::from_iter(tail(&block.block).map(|tail| (tail, guard))),
            Expr::If(branch) => {
                let then = tail(&branch.then_branch).map(|tail| (tail, Some(&*branch.cond)));
                let otherwise = branch.else_branch.iter().map(|(_, it)| (&**it, None));
                then.into_iter().chain(otherwise).collect()
            }
            Expr::Match(choice) => choice.arms.iter().map(|arm| (&*arm.body, None)).collect(),
            Expr::Binary(binary) => match binary.op {
                BinOp::Or(_) | BinOp::BitOr(_) => {
                    vec![(&*binary.left, None), (&*binary.right, None)]
                }
                BinOp::And(_) => {
                    let operands = conjuncts(bare(value)).into_iter();
                    let known = operands.filter_map(|it| self.sources(it, None, seen));
                    return known.max_by_key(|it| (it.contains(&Relay::Input), it.len()));
                }
                _ => return None,
            },
            Expr::Field(field) => match (bare(&field.base), &field.member) {
                (Expr::MethodCall(call), syn::Member::Named(name)) if name == "inner" => {
                    vec![(closure_body(call)?, None)]
                }
                _ => return None,
            },
            Expr::MethodCall(call) if call.method == "any" => vec![(closure_body(call)?, None)],
            Expr::MethodCall(call) => return of_method(call),
            Expr::Call(call) => return Some(vec![Relay::Call(callee(&call.func)?.1)]),
            _ => return None,
        };
        let sources = parts
            .into_iter()
            .map(|(it, guard)| self.sources(it, guard, seen));
        Some(sources.collect::<Option<Vec<_>>>()?.concat())
    }

    fn assign(&mut self, name: Option<&'ast Ident>, value: &'ast Expr) {
        if let Some(name) = name {
            let values = self.assigned.entry(name).or_default();
            values.push((value, self.guard));
        }
    }
}

impl<'ast> Visit<'ast> for Values<'ast> {
    fn visit_expr(&mut self, expr: &'ast Expr) {
        match expr {
            Expr::Return(exit) => {
                let value = exit.expr.as_deref();
                self.returned.extend(value.map(|it| (it, self.guard)));
            }
            Expr::Assign(assign) => self.assign(variable(&assign.left), &assign.right),
            Expr::Binary(binary) if matches!(binary.op, BinOp::BitOrAssign(_)) => {
                self.assign(variable(&binary.left), &binary.right);
            }
            Expr::If(branch) => {
                let outer = self.guard.replace(&branch.cond);
                self.visit_block(&branch.then_branch);
                self.guard = outer;
                let otherwise = branch.else_branch.iter();
                return otherwise.for_each(|(_, it)| self.visit_expr(it));
            }
            Expr::Closure(closure) => {
                let returned = self.returned.len();
                self.visit_expr(&closure.body);
                return self.returned.truncate(returned);
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        if let (Pat::Ident(name), Some(init)) = (&local.pat, &local.init) {
            self.assign(Some(&name.ident), &init.expr);
        }
        visit::visit_local(self, local);
    }

    fn visit_item(&mut self, _: &'ast syn::Item) {}
}

/// A drag or a held key is true for many frames, so its callers would count it many times.
fn of_method(call: &ExprMethodCall) -> Option<Vec<Relay>> {
    #[derive(Default)]
    struct Gestures(Vec<Gesture>);
    impl Visit<'_> for Gestures {
        fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
            self.0.extend(gesture(call));
            visit::visit_expr_method_call(self, call);
        }
    }
    let mut gestures = Gestures::default();
    match (gesture(call), closure_body(call)) {
        (Some(own), _) => gestures.0.push(own),
        (None, Some(body)) if members::lends_input(&call.method.to_string()) => {
            gestures.visit_expr(body);
        }
        _ => return Some(vec![Relay::Call(call.method.to_string())]),
    }
    let relay = |gesture: Gesture| (gesture.firing() == Firing::Once).then_some(Relay::Input);
    gestures.0.into_iter().map(relay).collect()
}

fn gesture(call: &ExprMethodCall) -> Option<Gesture> {
    let key = keys::gesture(&call.method.to_string(), call.args.len());
    key.or_else(|| Some(reads::read(call)?.gesture))
}

fn closure_body(call: &ExprMethodCall) -> Option<&Expr> {
    match call.args.last()? {
        Expr::Closure(closure) => Some(&closure.body),
        _ => None,
    }
}
