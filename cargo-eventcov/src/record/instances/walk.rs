//! Summarises the body of one function, in the order in which it runs.

use std::mem;

use eventcov_model::Location;
use eventcov_model::annotations::Symbol;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Expr, FnArg, Pat, Stmt, Type};

use super::calls::Summaries;
use super::index::{Function, PROPERTY_TESTS, as_block, last_name, owned_types};
use super::summary::{Start, Summary};
use super::variables::{Holds, Variables};

/// The functions that run their closure once. Any other closure may run any number of times.
const RUN_ONCE: [&str; 9] = [
    "new_eframe",
    "build_eframe",
    "unwrap_or_else",
    "get_or_init",
    "record_test",
    "catch_unwind",
    "AssertUnwindSafe",
    "spawn",
    "scope",
];

/// The methods with which a collection keeps an instance while the next is made.
const KEEP: [&str; 5] = ["push", "push_back", "push_front", "insert", "extend"];

pub(super) struct Walk<'w, 'a> {
    calls: &'w mut Summaries<'a>,
    function: &'a Function<'a>,
    summary: Summary,
    variables: Variables,
    /// How many `break`, `continue` and `return` it has passed.
    exits: usize,
    /// How many variables it has given a new instance, outside closures.
    bound: usize,
    /// The rest of the block is part of a command's event.
    is_dispatching: bool,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub(super) fn function(calls: &'w mut Summaries<'a>, function: &'a Function<'a>) -> Summary {
        let mut walk = Self {
            calls,
            function,
            summary: Summary::default(),
            variables: Variables::default(),
            exits: 0,
            bound: 0,
            is_dispatching: false,
        };
        for input in function.signature.iter().flat_map(|it| &it.inputs) {
            if let FnArg::Typed(parameter) = input {
                let is_instance = match &*parameter.ty {
                    Type::Reference(it) => walk.calls.owns(&it.elem, function),
                    owned => walk.calls.owns(owned, function),
                };
                let holds = if is_instance {
                    Holds::Current
                } else {
                    Holds::Other
                };
                walk.declare(&parameter.pat, &holds);
            }
        }
        walk.visit_block(&function.body);
        walk.summary.overlaps |= walk.variables.overlap;
        walk.summary
    }

    fn at(&self, span: Span) -> Location {
        Location {
            column: Some(span.start().column as u32 + 1),
            ..Location::new(&self.function.file, span.start().line as u32)
        }
    }

    fn append(&mut self, next: Summary) {
        self.summary = mem::take(&mut self.summary).then(next);
    }

    /// Appends what a call does.
    fn run(&mut self, call: Summary) {
        if call.made > 0 {
            self.variables.supersede();
        }
        self.append(call);
    }

    /// Notes that an instance gets values, which were read since there were this many mentions.
    fn set_up(&mut self, mentions: usize) {
        let start = match self.variables.mentions > mentions {
            true => Start::Variables,
            false => Start::Constants,
        };
        self.summary.start = self.summary.start.max(start);
    }

    /// Summarises some code without appending it.
    fn apart(&mut self, visit: impl FnOnce(&mut Self)) -> Summary {
        let (outer, depth) = (mem::take(&mut self.summary), self.variables.depth());
        visit(self);
        self.variables.leave(depth);
        mem::replace(&mut self.summary, outer)
    }

    fn repeat(&mut self, visit: impl FnOnce(&mut Self)) {
        let (uses, bound) = (self.variables.uses, self.bound);
        let mut body = self.apart(visit);
        self.variables.repeat_since(uses);
        body.shares_context |= self.bound > bound && !body.makes_context;
        self.append(body.repeated());
    }

    fn closure(&mut self, closure: &syn::ExprClosure) -> Summary {
        let outer = (self.exits, self.bound);
        let body = self.apart(|walk| {
            (closure.inputs.iter()).for_each(|input| walk.declare(input, &Holds::Other));
            walk.visit_expr(&closure.body);
        });
        (self.exits, self.bound) = outer;
        body
    }

    fn declare(&mut self, pattern: &Pat, holds: &Holds) {
        for binding in bindings(pattern) {
            (self.variables).declare(binding.ident.unraw().to_string(), holds.clone());
        }
    }

    /// Runs what a variable is given, and says whether that is a new instance. If the variable is
    /// known to hold one, it is new unless it comes from another variable.
    fn give(&mut self, value: &Expr, is_instance: bool, span: Span) -> bool {
        let uses = self.variables.uses;
        let mut summary = self.apart(|walk| walk.visit_expr(value));
        summary.overlaps |= summary.made > 1 && !summary.has_events();
        let is_unseen = is_instance && summary.made == 0 && self.variables.uses == uses;
        let is_new = is_unseen || summary.made > 0;
        self.bound += usize::from(is_new && !summary.has_events());
        self.append(summary);
        if is_unseen {
            self.run(Summary::new_instance(self.at(span)));
        }
        is_new
    }

    /// A copy has the past of its original, so it matters only if both go on.
    fn copied(&mut self, span: Span) {
        self.variables.supersede();
        self.summary.made_at.insert(self.at(span));
    }

    fn statements(&mut self, statements: &[Stmt]) {
        let mut parts = vec![mem::take(&mut self.summary)];
        for statement in statements {
            let (exits, clones) = (self.exits, self.variables.clones);
            let before = mem::take(&mut self.summary);
            self.visit_stmt(statement);
            if self.variables.clones > clones && self.summary.has_events() {
                self.variables.supersede();
            }
            self.variables.clones = clones;
            self.summary = before.then(mem::take(&mut self.summary));
            if mem::take(&mut self.is_dispatching) {
                break;
            }
            if self.exits > exits {
                parts.push(mem::take(&mut self.summary));
            }
        }
        // What follows a statement that may leave the block may not run.
        let last = mem::take(&mut self.summary);
        let own = (parts.drain(1..).rev()).fold(last, |rest, part| part.then(rest.optional()));
        self.summary = parts.swap_remove(0).then(own);
    }

    fn arguments<'e>(&mut self, callee: &str, arguments: impl IntoIterator<Item = &'e Expr>) {
        for argument in arguments {
            match argument {
                Expr::Closure(closure) if RUN_ONCE.contains(&callee) => {
                    let body = self.closure(closure);
                    // What this closure makes stands in for what its receiver lacks.
                    let is_fallback = callee == "unwrap_or_else" && !body.has_events();
                    if !is_fallback {
                        self.append(body);
                    }
                }
                _ => self.visit_expr(argument),
            }
        }
    }

    /// What a call of this path does.
    fn callee(&mut self, path: &syn::Path) -> Summary {
        let name = last_name(path);
        match self
            .variables
            .get(&name)
            .filter(|_| path.segments.len() == 1)
        {
            Some(Holds::Closure(body)) => return (**body).clone(),
            Some(_) => return Summary::any_events(),
            None => {}
        }
        let mut outer_first = path.segments.iter().rev();
        let span = outer_first
            .next()
            .map_or(Span::call_site(), |it| it.ident.span());
        let owner = match outer_first.next().map(|it| it.ident.to_string()) {
            Some(owner) if owner == "Self" => self.function.owner.clone(),
            owner => owner.filter(|it| it.starts_with(char::is_uppercase)),
        };
        let mut call = (self.calls).function(owner.as_deref(), &name, &self.at(span));
        // As in `Box::<App>::default()` and `from_str::<App>(text)`.
        if (name == "default" || name.starts_with("from_"))
            && call.made == 0
            && self
                .calls
                .has_holder(&owned_types(|types| types.visit_path(path)), self.function)
        {
            call = Summary::new_instance(self.at(span));
        }
        call.makes_context |= matches!(owner.as_deref(), Some("Context" | "Harness"))
            || name.starts_with("__run_test");
        call
    }

    /// The input of a macro: expressions, or else whatever blocks it holds.
    fn tokens(&mut self, tokens: &TokenStream) {
        let list = TokenTree::from(Group::new(Delimiter::Bracket, tokens.clone()));
        match syn::parse2::<Expr>(list.into()) {
            Ok(list) => self.visit_expr(&list),
            Err(_) => (tokens.clone().into_iter().filter_map(as_block))
                .for_each(|block| self.visit_block(&block)),
        }
    }
}

impl Visit<'_> for Walk<'_, '_> {
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Guard(_) => visit::visit_pat(self, pattern),
            _ => self.declare(pattern, &Holds::Other),
        }
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let depth = self.variables.depth();
        self.statements(&block.stmts);
        self.variables.leave(depth);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let Some(init) = &local.init else {
            return self.declare(&local.pat, &Holds::Other);
        };
        if let Expr::Closure(closure) = &*init.expr {
            let body = self.closure(closure);
            return self.declare(&local.pat, &Holds::Closure(Box::new(body)));
        }
        let (uses, clones) = (self.variables.uses, self.variables.clones);
        let is_typed =
            matches!(&local.pat, Pat::Type(it) if self.calls.owns(&it.ty, self.function));
        let is_new = self.give(&init.expr, is_typed, local.let_token.span);
        let is_mutable = (bindings(&local.pat).iter()).any(|it| it.mutability.is_some());
        let is_copy = mem::replace(&mut self.variables.clones, clones) > clones;
        let is_moved = self.variables.uses > uses
            && matches!(
                *init.expr,
                Expr::Path(_) | Expr::Reference(_) | Expr::Call(_)
            );
        if is_copy && is_mutable {
            self.copied(local.let_token.span);
        }
        if let Some((_, otherwise)) = &init.diverge {
            let otherwise = self.apart(|walk| walk.visit_expr(otherwise));
            self.append(otherwise.optional());
        }
        let holds = match is_copy {
            true if !is_mutable => Holds::Earlier,
            _ if is_new || is_copy || is_moved => Holds::Current,
            _ => Holds::Other,
        };
        self.declare(&local.pat, &holds);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let mentions = self.variables.mentions;
        match expr {
            Expr::Assign(assign) if let Some(name) = variable(&assign.left) => {
                let (is_instance, clones) =
                    (self.variables.is_instance(&name), self.variables.clones);
                let is_new = self.give(&assign.right, is_instance, assign.eq_token.span);
                if is_new || is_instance {
                    self.variables.assign_instance(&name);
                }
                self.variables.clones = clones;
            }
            Expr::Assign(assign) => {
                let uses = self.variables.uses;
                self.visit_expr(&assign.left);
                let (is_field, mentions) = (self.variables.uses > uses, self.variables.mentions);
                // `*harness.state_mut() = …` replaces an instance, and `app.field = …` sets one up.
                let is_new = self.give(&assign.right, false, assign.eq_token.span);
                if is_field && !is_new {
                    self.set_up(mentions);
                }
            }
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => {
                visit::visit_expr(self, expr);
                self.exits += 1;
            }
            Expr::Call(call) => {
                let path = match &*call.func {
                    Expr::Path(it) => Some(&it.path),
                    _ => None,
                };
                let has_arguments = !call.args.is_empty();
                self.arguments(&path.map(last_name).unwrap_or_default(), &call.args);
                let call = path.map_or_else(Summary::any_events, |path| self.callee(path));
                if call.made > 0 && has_arguments && !call.has_events() {
                    self.set_up(mentions);
                }
                self.run(call);
            }
            Expr::Closure(closure) => {
                let uses = self.variables.uses;
                let body = self.closure(closure);
                self.variables.repeat_since(uses);
                self.append(body.repeated());
            }
            Expr::ForLoop(each) => {
                let mut items = self.apart(|walk| walk.visit_expr(&each.expr));
                items.overlaps |= items.made > 1;
                self.append(items);
                self.repeat(|walk| {
                    walk.visit_pat(&each.pat);
                    walk.visit_block(&each.body);
                });
            }
            Expr::If(branch) => {
                self.visit_expr(&branch.cond);
                let then = self.apart(|walk| walk.visit_block(&branch.then_branch));
                let otherwise = self.apart(|walk| {
                    (branch.else_branch.iter()).for_each(|(_, it)| walk.visit_expr(it));
                });
                self.append(then.or(otherwise));
            }
            Expr::Loop(_) | Expr::While(_) | Expr::Repeat(_) => {
                self.repeat(|walk| visit::visit_expr(walk, expr));
            }
            Expr::Match(choice) => {
                self.visit_expr(&choice.expr);
                let arms = (choice.arms.iter()).map(|arm| self.apart(|walk| walk.visit_arm(arm)));
                let arms = arms.reduce(Summary::or);
                self.append(arms.unwrap_or_default());
            }
            Expr::MethodCall(call) => {
                let name = call.method.unraw().to_string();
                self.visit_expr(&call.receiver);
                let mut arguments = self.apart(|walk| walk.arguments(&name, &call.args));
                arguments.overlaps |= arguments.made > 0 && KEEP.contains(&name.as_str());
                arguments.makes_context |= name.starts_with("build");
                self.append(arguments);
                let receiver = variable(&call.receiver);
                if name == "clone" && receiver.is_some_and(|it| self.variables.is_instance(&it)) {
                    self.variables.clones += 1;
                }
                let call = self.calls.method(&name, &self.at(call.method.span()));
                self.run(call);
            }
            Expr::Path(it) => {
                let name = last_name(&it.path);
                match self
                    .variables
                    .get(&name)
                    .filter(|_| it.path.segments.len() == 1)
                {
                    None if name == self.calls.state => {
                        let unit = self.callee(&it.path);
                        self.run(unit);
                    }
                    // Whatever is given a function may call it.
                    None | Some(Holds::Closure(_)) => {
                        let call = self.callee(&it.path);
                        self.run(call.repeated());
                    }
                    Some(_) => self.variables.mention(&name),
                }
            }
            Expr::Struct(literal) => {
                let name = Some(last_name(&literal.path)).filter(|it| it != "Self");
                let name = name.or(self.function.owner.clone());
                let (uses, span) = (self.variables.uses, literal.brace_token.span.open());
                let fields = self.apart(|walk| visit::visit_expr(walk, expr));
                let is_holder = name.is_some_and(|name| self.calls.holders.contains(&name));
                let is_new = is_holder && fields.made == 0 && self.variables.uses == uses;
                self.append(fields);
                if is_holder {
                    self.set_up(mentions);
                }
                if is_new {
                    self.run(Summary::new_instance(self.at(span)));
                }
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = last_name(&call.path);
        match name.as_str() {
            "dispatch" => {
                self.append(Summary::of(Symbol::Event));
                self.is_dispatching = true;
            }
            "event" => self.append(Summary::of(Symbol::Event).optional()),
            "prop_assume" => self.exits += 1,
            name if PROPERTY_TESTS.contains(&name) => self.repeat(|walk| walk.tokens(&call.tokens)),
            name if let Some(rules) = self.calls.index.macros.get(name) => {
                let mut unread = self.apart(|walk| walk.tokens(&call.tokens));
                if mentions((*rules).clone(), self.calls.state) {
                    unread = unread.or(Summary::new_instance(self.at(call.bang_token.span)));
                }
                self.run(unread.or(Summary::any_events()).repeated());
            }
            name => {
                let variables = self.variables.clone();
                let input = self.apart(|walk| walk.tokens(&call.tokens));
                // An instance that is only compared or printed is not in use.
                if name != "vec" && !input.has_events() {
                    self.variables = variables;
                } else {
                    self.append(input);
                }
            }
        }
    }
}

/// The variable that an expression is, or dereferences.
fn variable(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Path(it) => Some(it.path.get_ident()?.unraw().to_string()),
        Expr::Unary(it) => variable(&it.expr),
        _ => None,
    }
}

fn bindings(pattern: &Pat) -> Vec<&syn::PatIdent> {
    struct Bindings<'p>(Vec<&'p syn::PatIdent>);
    impl<'p> Visit<'p> for Bindings<'p> {
        fn visit_pat_ident(&mut self, binding: &'p syn::PatIdent) {
            self.0.push(binding);
        }
    }
    let mut found = Bindings(Vec::new());
    found.visit_pat(pattern);
    found.0
}

fn mentions(tokens: TokenStream, name: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Ident(word) => word == name,
        _ => false,
    })
}
