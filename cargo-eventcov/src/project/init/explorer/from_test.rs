//! Takes the way to start the application from a test that makes a `Harness`.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::Package;
use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Item, Signature, Stmt, UseTree};

use super::Start;
use crate::project::audit::{Reader, last_name, mentions, words};

/// The way that most tests take, of those that need nothing which only their test has, and that call
/// one of the `drawing` functions.
pub(super) fn start(package: &Package, drawing: &[&str]) -> Option<Start> {
    let mut counted = BTreeMap::<String, (usize, Start)>::new();
    let (mut reader, tests) = (
        Reader::with_tests(),
        package.targets.iter().filter(|it| it.is_test()),
    );
    for module in tests
        .flat_map(|it| reader.read(it.src_path.as_std_path()))
        .flatten()
    {
        let mut search = Search {
            file: &module.syntax,
            found: Vec::new(),
        };
        search.visit_file(&module.syntax);
        let is_whole = |start: &Start| {
            let code = start.body.concat() + &start.items.concat();
            let mut calls = drawing
                .iter()
                .flat_map(|name| [".", "::", " "].map(|it| format!("{it}{name}(")));
            code.contains("_eframe(") || calls.any(|call| code.contains(&call))
        };
        for start in search.found.into_iter().filter(is_whole) {
            counted.entry(start.body.concat()).or_insert((0, start)).0 += 1;
        }
    }
    let rank = |(body, (count, start)): &(String, (usize, Start))| {
        (
            body.contains("_eframe("),
            start.state.is_some(),
            *count,
            std::cmp::Reverse(body.len()),
        )
    };
    counted
        .into_iter()
        .max_by_key(rank)
        .map(|(_, (_, start))| start)
}

struct Search<'a> {
    file: &'a syn::File,
    found: Vec<Start>,
}

impl Search<'_> {
    fn function(&mut self, signature: &Signature, block: &Block) {
        for (index, statement) in block.stmts.iter().enumerate() {
            let value = match statement {
                Stmt::Local(local) => local.init.as_ref().map(|init| &*init.expr),
                Stmt::Expr(expr, _) => Some(expr),
                _ => None,
            };
            let start = value.and_then(|it| self.start(it, &block.stmts[..index], signature));
            self.found.extend(start);
        }
    }

    fn start(&self, harness: &Expr, before: &[Stmt], signature: &Signature) -> Option<Start> {
        let (name, arguments) = constructor(harness)?;
        let mut text = source(harness.span())?;
        // The harness outlives `start`, so its closure must own what it draws.
        if let Some(Expr::Closure(closure)) = arguments
            .first()
            .filter(|_| !name.ends_with("_state") && !name.ends_with("eframe"))
            && closure.capture.is_none()
        {
            text = text.replacen('|', "move |", 1);
        }
        let (mut named, mut body) = (words(harness.to_token_stream()), vec![text]);
        let mut state = arguments
            .last()
            .filter(|_| name.ends_with("_state") || name.ends_with("eframe"))
            .map(|it| (*it).clone());
        for statement in before.iter().rev() {
            let Stmt::Local(local) = statement else {
                continue;
            };
            let bound = words(local.pat.to_token_stream());
            let Some(variable) = bound.iter().find(|it| *it != "mut" && named.contains(*it)) else {
                continue;
            };
            if mentions(local.to_token_stream(), &["tempdir", "TempDir"]) {
                // It would be gone when `start` returns.
                body.iter_mut()
                    .for_each(|it| *it = it.replace(&format!("{variable}.path()"), "folder"));
                named.remove(variable);
                continue;
            }
            if state
                .as_ref()
                .is_some_and(|it| it.to_token_stream().to_string() == *variable)
            {
                state = local.init.as_ref().map(|init| (*init.expr).clone());
            }
            body.insert(0, source(statement.span())?);
            named.extend(words(statement.to_token_stream()));
        }
        let parameters = signature.inputs.iter().map(|input| match input {
            syn::FnArg::Typed(typed) => typed.pat.to_token_stream(),
            receiver => receiver.to_token_stream(),
        });
        if parameters
            .flat_map(words)
            .any(|it| it != "mut" && named.contains(&it))
            || named.contains("Self")
        {
            return None;
        }
        let state =
            state.map(|state| type_made_by(&state).unwrap_or("impl Sized + use<>".to_owned()));
        Some(Start {
            items: self.items(named)?,
            state,
            body,
            ..Start::default()
        })
    }

    /// The imports and the helpers that code needs. `None` if one is in another module of the test.
    fn items(&self, mut named: BTreeSet<String>) -> Option<Vec<String>> {
        let mut helpers = BTreeMap::new();
        let is_needed = |item: &Item, named: &BTreeSet<String>| match item {
            Item::Fn(it) => named.contains(&it.sig.ident.to_string()),
            Item::Const(it) => named.contains(&it.ident.to_string()),
            _ => false,
        };
        while let Some((index, item)) = (self.file.items.iter().enumerate())
            .find(|(index, it)| !helpers.contains_key(index) && is_needed(it, &named))
        {
            named.extend(words(item.to_token_stream()));
            helpers.insert(index, format!("\n{}", source(item.span())?));
        }
        let mut imports = BTreeSet::from(["use egui_kittest::Harness;".to_owned()]);
        for item in &self.file.items {
            match item {
                Item::Use(import) => imports.extend(used(&import.tree, "", &named)),
                Item::Mod(syn::ItemMod { ident, .. })
                | Item::Struct(syn::ItemStruct { ident, .. })
                    if named.contains(&ident.to_string()) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        let modules = self.file.items.iter().filter_map(|item| match item {
            Item::Mod(module) => Some(module.ident.to_string()),
            _ => None,
        });
        let mut local = modules.chain(["crate", "super"].map(str::to_owned));
        let is_local = local.any(|it| {
            named.contains(&it)
                || imports
                    .iter()
                    .any(|line| line.starts_with(&format!("use {it}::")))
        });
        (!is_local).then(|| imports.into_iter().chain(helpers.into_values()).collect())
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(&item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.sig, &item.block);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.content.is_none() {
            visit::visit_item_mod(self, item);
        }
    }
}

/// The name and the arguments of `Harness::new_…(…)` or `Harness::builder()….build_…(…)`.
fn constructor(expr: &Expr) -> Option<(String, Vec<&Expr>)> {
    let (name, arguments) = match expr {
        Expr::MethodCall(call) => (call.method.to_string(), &call.args),
        Expr::Call(syn::ExprCall { func, args, .. }) => match &**func {
            Expr::Path(path) => (last_name(&path.path), args),
            _ => return None,
        },
        _ => return None,
    };
    let mut first = expr;
    while let Expr::MethodCall(call) = first {
        first = &call.receiver;
    }
    let is_harness = matches!(first, Expr::Call(call) if mentions(call.func.to_token_stream(), &["Harness", "HarnessBuilder"]));
    let makes = (name.starts_with("new") || name.starts_with("build")) && !arguments.is_empty();
    (is_harness && makes).then(|| (name, arguments.iter().collect()))
}

/// `App`, of `App::new(…).unwrap()`, `App { … }` or a closure that gives one of those.
fn type_made_by(expr: &Expr) -> Option<String> {
    let (path, own) = match expr {
        Expr::Closure(closure) => return type_made_by(&closure.body),
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => {
            return type_made_by(&call.receiver);
        }
        Expr::Struct(literal) => (&literal.path, 0),
        Expr::Call(syn::ExprCall { func, .. }) => match &**func {
            Expr::Path(path) => (&path.path, 1),
            _ => return None,
        },
        _ => return None,
    };
    let names = Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string()));
    let names = &names[..names.len() - own];
    let is_type = |name: &&String| {
        name.starts_with(char::is_uppercase)
            && !["Default", "Vec", "Rc", "Arc", "Box", "RefCell"].contains(&name.as_str())
    };
    names.last().filter(is_type).map(|_| names.join("::"))
}

/// One `use` line for each name of a tree that is `named`, and for each glob.
fn used(tree: &UseTree, prefix: &str, named: &BTreeSet<String>) -> Vec<String> {
    let is_named = |name: &syn::Ident| named.contains(&name.to_string());
    match tree {
        UseTree::Path(path) => used(&path.tree, &format!("{prefix}{}::", path.ident), named),
        UseTree::Group(group) => group
            .items
            .iter()
            .flat_map(|it| used(it, prefix, named))
            .collect(),
        UseTree::Name(name) if name.ident == "self" => {
            let module = prefix.trim_end_matches(':');
            let is_used = module
                .rsplit(':')
                .next()
                .is_some_and(|it| named.contains(it));
            Vec::from_iter(is_used.then(|| format!("use {module};")))
        }
        UseTree::Name(name) if is_named(&name.ident) => {
            vec![format!("use {prefix}{};", name.ident)]
        }
        UseTree::Rename(it) if is_named(&it.rename) => {
            vec![format!("use {prefix}{} as {};", it.ident, it.rename)]
        }
        UseTree::Glob(_) => vec![format!("use {prefix}*;")],
        _ => Vec::new(),
    }
}

/// As it is written, less the indentation of its first line.
fn source(span: Span) -> Option<String> {
    let text = span.source_text()?;
    let indents = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let indent = indents
        .map(|line| line.len() - line.trim_start().len())
        .min()
        .unwrap_or(0);
    // A chain's later lines are one step deeper than its first.
    let is_closed = text
        .lines()
        .last()
        .is_some_and(|it| it.trim_start().starts_with([')', '}', ']']));
    let kept = if is_closed { "" } else { "    " };
    let mut lines = text.lines();
    let first = lines.next()?.to_owned();
    Some(lines.fold(first, |all, line| {
        format!("{all}\n{kept}{}", line.get(indent..).unwrap_or(""))
    }))
}
