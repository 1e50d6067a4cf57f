//! Notes what one function reads, changes and calls, and under which conditions.

use std::ops::Range;

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Pat};

use super::facts::{Body, Branch, Callee, Place, Root, Step, Use, UseKind};
use super::items::type_words;

/// A parameter that is made of these alone is a value that a widget may be bound to.
const PLAIN_TYPES: &str =
    "bool String Option Vec f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 usize Color32";

pub(super) fn walk(body: Body, signature: &syn::Signature, block: &syn::Block) -> Body {
    let mut walk = Walk {
        line: body.line,
        body,
        names: Vec::new(),
        branch: None,
    };
    for input in &signature.inputs {
        walk.parameter(input);
    }
    walk.visit_block(block);
    walk.body
}

struct Walk {
    body: Body,
    /// The variables in scope, the latest last.
    names: Vec<Variable>,
    branch: Option<usize>,
    line: u32,
}

struct Variable {
    name: String,
    local: usize,
    /// What it refers to.
    place: Option<Place>,
}

/// What a pattern is matched against.
#[derive(Clone, Default)]
struct Value {
    place: Option<Place>,
    uses: Range<usize>,
}

impl Walk {
    fn parameter(&mut self, input: &syn::FnArg) {
        match input {
            syn::FnArg::Receiver(receiver) => {
                let is_lent = matches!(receiver.kind, syn::ReceiverKind::Reference(_, _, Some(_)));
                let root = Root::Typed(Vec::from_iter(self.body.owner.clone()));
                self.declare("self".to_owned(), Some(Place::new(root, is_lent)), 0..0);
            }
            syn::FnArg::Typed(typed) => {
                let is_lent =
                    matches!(&*typed.ty, syn::Type::Reference(it) if it.mutability.is_some());
                let words = type_words(&typed.ty, self.body.owner.as_deref());
                let is_plain = |word: &String| PLAIN_TYPES.split(' ').any(|it| it == word);
                let root = match &*typed.pat {
                    Pat::Ident(name) if is_lent && words.iter().all(is_plain) => {
                        Root::Parameter(format!("{}.{}", self.body.name, name.ident))
                    }
                    _ => Root::Typed(words),
                };
                let place = Some(Place::new(root, is_lent));
                self.bind(&typed.pat, &Value { place, uses: 0..0 });
            }
        }
    }

    fn declare(&mut self, name: String, place: Option<Place>, uses: Range<usize>) {
        let local = self.body.locals.len();
        self.body.locals.push(uses);
        self.names.push(Variable { name, local, place });
    }

    fn variable(&self, expr: &Expr) -> Option<&Variable> {
        let Expr::Path(path) = expr else { return None };
        let name = path.path.get_ident()?;
        self.names.iter().rfind(|it| name == &it.name)
    }

    fn note(&mut self, kind: UseKind) {
        let (line, branch) = (self.line, self.branch);
        self.body.uses.push(Use { line, kind, branch });
    }

    fn at(&mut self, token: &impl Spanned) {
        self.line = token.span().start().line as u32;
    }

    /// The last two names of a path, with `Self` spelled out.
    fn names_of(&self, path: &syn::Path) -> (Option<String>, String) {
        let mut names = path.segments.iter().rev().map(|it| match &self.body.owner {
            Some(owner) if it.ident == "Self" => owner.clone(),
            _ => it.ident.to_string(),
        });
        let last = names.next().unwrap_or_default();
        (names.next(), last)
    }

    fn variant(&self, path: &syn::Path) -> Option<(String, String)> {
        let (owner, name) = self.names_of(path);
        let is_capital = |name: &String| name.starts_with(char::is_uppercase);
        Some((owner.filter(is_capital)?, Some(name).filter(is_capital)?))
    }

    /// Walks an expression, and gives the place that it names without using that.
    fn place(&mut self, expr: &Expr) -> Option<Place> {
        match expr {
            Expr::Path(path) => {
                self.at(&path.path.segments.first()?.ident);
                if let Some(Variable { local, place, .. }) = self.variable(expr) {
                    let (local, place) = (*local, place.clone());
                    self.note(UseKind::ReadLocal(local));
                    return place;
                }
                if let Some((owner, name)) = self.variant(&path.path) {
                    self.note(UseKind::Construct(owner, name));
                }
                let name = self.names_of(&path.path).1;
                let is_static = !name.contains(char::is_lowercase);
                is_static.then(|| Place::new(Root::Static(name), false))
            }
            Expr::Field(field) => {
                let base = self.place(&field.base)?;
                self.at(&field.dot_token);
                Some(base.then(Step::Field(member(&field.member)), false))
            }
            Expr::Reference(it) => {
                let is_lent = it.mutability.is_some();
                self.place(&it.expr).map(|place| Place { is_lent, ..place })
            }
            Expr::Index(it) => {
                self.visit_expr(&it.index);
                let is_lent = false;
                self.place(&it.expr).map(|place| Place { is_lent, ..place })
            }
            Expr::Unary(it) if matches!(it.op, syn::UnOp::Deref(_)) => {
                let is_lent = false;
                self.place(&it.expr).map(|place| Place { is_lent, ..place })
            }
            Expr::Paren(it) => self.place(&it.expr),
            Expr::Try(it) => self.place(&it.expr),
            Expr::MethodCall(call) => {
                let first = self.body.uses.len();
                let (receiver, name) = (self.place(&call.receiver), call.method.to_string());
                self.at(&call.method);
                let callee = Callee::Method(receiver.clone(), name.clone());
                self.call(callee, &call.args, receiver.as_ref(), first);
                let is_lent = name.ends_with("_mut") || ["lock", "write"].contains(&&*name);
                let is_lent = is_lent
                    || receiver
                        .as_ref()
                        .is_some_and(|it| it.is_lent && is_of_a_method(it));
                Some(receiver?.then(Step::Method(name), is_lent))
            }
            Expr::Call(call) if let Expr::Path(path) = &*call.func => {
                let first = self.body.uses.len();
                self.place(&call.func);
                let (owner, name) = self.names_of(&path.path);
                self.call(Callee::Function(owner, name), &call.args, None, first);
                None
            }
            _ => {
                visit::visit_expr(self, expr);
                None
            }
        }
    }

    /// A closure runs as the call's other arguments allow, as under `add_enabled_ui`.
    fn call(
        &mut self,
        callee: Callee,
        all: &Punctuated<Expr, syn::Token![,]>,
        receiver: Option<&Place>,
        first: usize,
    ) {
        let line = self.line;
        let plain = all.iter().filter(|it| !matches!(it, Expr::Closure(_)));
        let arguments = plain.filter_map(|it| self.place(it)).collect();
        self.line = line;
        self.note(UseKind::Call { callee, arguments });
        let value = Value {
            place: receiver.cloned(),
            uses: first..self.body.uses.len(),
        };
        for argument in all {
            if let Expr::Closure(closure) = argument {
                self.branch(&value, false, Vec::new(), |walk| {
                    let element = Value {
                        uses: 0..0,
                        ..value.clone()
                    };
                    closure.inputs.iter().for_each(|it| walk.bind(it, &element));
                    walk.visit_expr(&closure.body);
                });
            }
        }
    }

    fn value(&mut self, expr: &Expr) -> Value {
        let first = self.body.uses.len();
        let place = self.place(expr);
        // A call has said what it reads.
        if let Some(place) = place.clone().filter(|it| !is_of_a_method(it)) {
            self.note(UseKind::Read(place));
        }
        let uses = first..self.body.uses.len();
        Value { place, uses }
    }

    fn branch(
        &mut self,
        condition: &Value,
        is_positive: bool,
        variants: Vec<(String, String)>,
        inside: impl FnOnce(&mut Self),
    ) {
        let (names, outer) = (self.names.len(), self.branch);
        self.enter(condition, is_positive, variants);
        inside(self);
        self.names.truncate(names);
        self.branch = outer;
    }

    fn enter(&mut self, condition: &Value, is_positive: bool, variants: Vec<(String, String)>) {
        let parent = self.branch.replace(self.body.branches.len());
        self.body.branches.push(Branch {
            parent,
            condition: condition.uses.clone(),
            is_positive,
            variants,
        });
    }

    fn bind(&mut self, pattern: &Pat, value: &Value) {
        let is_lent = value.place.as_ref().is_some_and(|it| it.is_lent);
        let part = |owner: &str, field: String| {
            let whole = Place::new(Root::Typed(vec![owner.to_owned()]), false);
            let place = Some(whole.then(Step::Field(field), is_lent));
            Value { place, uses: 0..0 }
        };
        match pattern {
            Pat::Ident(it) => {
                self.declare(
                    it.ident.to_string(),
                    value.place.clone(),
                    value.uses.clone(),
                );
            }
            Pat::Struct(it) => {
                let owner = self.variant(&it.path).map(|(owner, _)| owner);
                let owner = owner.unwrap_or_else(|| self.names_of(&it.path).1);
                for field in &it.fields {
                    self.bind(&field.pat, &part(&owner, member(&field.member)));
                }
            }
            Pat::TupleStruct(it) => {
                let held = self
                    .variant(&it.path)
                    .map(|(owner, name)| part(&owner, name));
                let held = held.as_ref().unwrap_or(value);
                it.elems.iter().for_each(|it| self.bind(it, held));
            }
            Pat::Tuple(it) => it.elems.iter().for_each(|it| self.bind(it, value)),
            Pat::Or(it) => it.cases.iter().for_each(|it| self.bind(it, value)),
            Pat::Reference(it) => self.bind(&it.pat, value),
            Pat::Type(it) => self.bind(&it.pat, value),
            Pat::Guard(it) => {
                self.bind(&it.pat, value);
                self.visit_expr(&it.guard);
            }
            _ => {}
        }
    }

    /// The variants of a pattern, unless it is matched against a field, whose value is state.
    fn commands(&self, pattern: &Pat, mut against: &Expr) -> Vec<(String, String)> {
        struct Paths<'a>(Vec<&'a syn::Path>);
        impl<'a> Visit<'a> for Paths<'a> {
            fn visit_path(&mut self, path: &'a syn::Path) {
                self.0.push(path);
            }
            fn visit_pat_guard(&mut self, guarded: &'a syn::PatGuard) {
                self.visit_pat(&guarded.pat);
            }
        }
        while let Expr::Reference(it) = against {
            against = &it.expr;
        }
        let mut paths = Paths(Vec::new());
        if !matches!(against, Expr::Field(_)) {
            paths.visit_pat(pattern);
        }
        paths.0.iter().filter_map(|it| self.variant(it)).collect()
    }

    fn change(&mut self, target: &Expr, kind: fn(Place) -> UseKind) {
        if let Some(local) = self.variable(target).map(|it| it.local) {
            self.at(target);
            self.note(UseKind::SetLocal(local));
        } else if let Some(place) = self.place(target) {
            self.note(kind(place));
        }
    }
}

impl<'a> Visit<'a> for Walk {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.value(expr);
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        let (names, outer) = (self.names.len(), self.branch);
        visit::visit_block(self, block);
        self.names.truncate(names);
        self.branch = outer;
    }

    fn visit_local(&mut self, local: &'a syn::Local) {
        let Some(init) = &local.init else {
            return self.bind(&local.pat, &Value::default());
        };
        // A reference only names its place, which is used where the variable is.
        let first = self.body.uses.len();
        let value = match &*init.expr {
            Expr::Reference(_) => Value {
                place: self.place(&init.expr),
                uses: first..self.body.uses.len(),
            },
            Expr::Field(_) | Expr::Index(_) | Expr::Unary(_) => Value {
                place: None,
                ..self.value(&init.expr)
            },
            other => self.value(other),
        };
        if let Some((_, otherwise)) = &init.diverge {
            self.visit_expr(otherwise);
            self.enter(&value, true, Vec::new());
        }
        self.bind(&local.pat, &value);
    }

    fn visit_expr_assign(&mut self, assign: &'a syn::ExprAssign) {
        self.visit_expr(&assign.right);
        self.change(&assign.left, UseKind::Assign);
    }

    fn visit_expr_binary(&mut self, binary: &'a syn::ExprBinary) {
        use syn::BinOp::*;
        match binary.op {
            AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_)
            | BitXorAssign(_) | BitAndAssign(_) | BitOrAssign(_) => {
                self.visit_expr(&binary.right);
                self.change(&binary.left, UseKind::Update);
            }
            // A variant that is only compared is not made.
            Eq(_) | Ne(_) if matches!(&*binary.right, Expr::Path(it) if self.variant(&it.path).is_some()) =>
            {
                self.visit_expr(&binary.left);
            }
            _ => visit::visit_expr_binary(self, binary),
        }
    }

    fn visit_expr_struct(&mut self, expr: &'a syn::ExprStruct) {
        if let Some((owner, name)) = self.variant(&expr.path) {
            self.at(&expr.path);
            self.note(UseKind::Construct(owner, name));
        }
        visit::visit_expr_struct(self, expr);
    }

    fn visit_expr_let(&mut self, expr: &'a syn::ExprLet) {
        let value = self.value(&expr.expr);
        self.bind(&expr.pat, &value);
    }

    fn visit_expr_if(&mut self, expr: &'a syn::ExprIf) {
        let names = self.names.len();
        let condition = self.value(&expr.cond);
        let commands = match &*expr.cond {
            Expr::Let(it) => self.commands(&it.pat, &it.expr),
            _ => Vec::new(),
        };
        let is_positive = !matches!(&*expr.cond, Expr::Unary(_));
        self.branch(&condition, is_positive, commands, |walk| {
            walk.visit_block(&expr.then_branch);
        });
        self.names.truncate(names);
        if let Some((_, otherwise)) = &expr.else_branch {
            self.branch(&condition, false, Vec::new(), |it| it.visit_expr(otherwise));
        } else if let [syn::Stmt::Expr(Expr::Return(_) | Expr::Continue(_), _)] =
            expr.then_branch.stmts[..]
        {
            // A guard clause decides on the rest of its block.
            self.enter(&condition, false, Vec::new());
        }
    }

    fn visit_expr_match(&mut self, expr: &'a syn::ExprMatch) {
        let value = self.value(&expr.expr);
        for arm in &expr.arms {
            let commands = self.commands(&arm.pat, &expr.expr);
            self.branch(&value, commands.is_empty(), commands, |walk| {
                walk.bind(&arm.pat, &value);
                walk.visit_expr(&arm.body);
            });
        }
    }

    fn visit_expr_for_loop(&mut self, expr: &'a syn::ExprForLoop) {
        let value = self.value(&expr.expr);
        self.branch(&value, false, Vec::new(), |walk| {
            walk.bind(&expr.pat, &value);
            walk.visit_block(&expr.body);
        });
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated);
        // The rest of `matches!` is a pattern.
        let count = if call.path.is_ident("matches") {
            1
        } else {
            usize::MAX
        };
        for argument in arguments.iter().flatten().take(count) {
            self.value(argument);
        }
    }

    fn visit_item(&mut self, _: &'a syn::Item) {}

    fn visit_attribute(&mut self, _: &'a syn::Attribute) {}
}

fn is_of_a_method(place: &Place) -> bool {
    matches!(place.steps.last(), Some(Step::Method(_)))
}

fn member(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name.to_string(),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}
