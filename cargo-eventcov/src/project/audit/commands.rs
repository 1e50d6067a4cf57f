//! Commands that only one menu, window or dialog sends, and which do not say so.

use std::collections::{HashMap, HashSet};

use eventcov_model::{Diagnostic, Location};
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Ident};

use super::attributes::{derives, excuses_event, is_test_only, last_name, places_event};
use super::functions::{Code, locate};
use super::scope::DeclaredScope;

/// Any other derive may make variants that the source never names, as one that parses does.
#[rustfmt::skip]
const PASSIVE_DERIVES: &[&str] = &[
    "Events", "Clone", "Copy", "Debug", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd", "Serialize",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Commands {
    /// The variants that are events.
    events: Vec<Variant>,
    /// The variants that are events directly in `Main`, by default.
    unplaced: Vec<Variant>,
    /// Everything that may be a variant used as a value.
    mentions: Vec<Variant>,
}

#[derive(Clone, Debug)]
struct Variant {
    /// The segment before its name, if there is one.
    owner: String,
    name: String,
    location: Location,
}

impl Commands {
    pub(super) fn read(&mut self, syntax: &syn::File, file: &str) {
        let commands = self;
        Reader { commands, file }.visit_file(syntax);
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.events.extend_from_slice(&other.events);
        self.unplaced.extend_from_slice(&other.unplaced);
        self.mentions.extend_from_slice(&other.mentions);
    }

    /// The place, the enum and the name of each event.
    pub(super) fn events(&self) -> impl Iterator<Item = (&Location, &String, String)> {
        let events = self.events.iter();
        events.map(|it| (&it.location, &it.owner, eventcov_syntax::slug(&it.name)))
    }
}

/// Such a command adds pairs that no user can perform. `scopes` are those of the functions.
pub(super) fn misplaced(code: &Code, scopes: &[DeclaredScope]) -> Vec<Diagnostic> {
    let mut scope_at = HashMap::new();
    for (function, scope) in code.functions.iter().zip(scopes) {
        for call in &function.calls {
            scope_at.insert(&call.location, call.scope.moved(&function.scope, scope));
        }
    }
    let defined: HashSet<_> = code.definitions.iter().map(|it| &it.name).collect();
    let warning = |command: &Variant| {
        let Variant { owner, name, .. } = command;
        let may_be_it = |mention: &&Variant| {
            let is_another = || defined.contains(&format!("{}::{name}", mention.owner));
            mention.name == *name && (mention.owner == *owner || !is_another())
        };
        let mentions = code.commands.mentions.iter().filter(may_be_it);
        let mut scopes = mentions.map(|mention| scope_at.get(&mention.location));
        let first = scopes.next()??;
        if first.is_default() || scopes.any(|other| other != Some(first)) {
            return None;
        }
        let message = format!(
            "`{owner}::{name}` is only sent from inside {}, but its event is directly in `Main`",
            first.describe()
        );
        let fix = format!("give the variant `#[event({})]`", first.as_event()?);
        Some(Diagnostic::warning(message, fix).at(command.location.clone()))
    };
    let mut seen = HashSet::new();
    let unplaced = code.commands.unplaced.iter();
    let distinct = unplaced.filter(|command| seen.insert(&command.location));
    distinct.filter_map(warning).collect()
}

struct Reader<'a> {
    commands: &'a mut Commands,
    file: &'a str,
}

impl Reader<'_> {
    fn variant(&self, owner: Option<&Ident>, name: &Ident) -> Variant {
        Variant {
            owner: owner.map(Ident::to_string).unwrap_or_default(),
            name: name.to_string(),
            location: locate(self.file, name.span()),
        }
    }

    fn mention(&mut self, owner: Option<&Ident>, name: &Ident) {
        if name.to_string().starts_with(char::is_uppercase) {
            self.commands.mentions.push(self.variant(owner, name));
        }
    }

    fn mention_all(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(name) => self.mention(None, &name),
                TokenTree::Group(group) => self.mention_all(group.stream()),
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let events = self.commands.events.len();
        visit::visit_item_mod(self, module);
        if is_test_only(&module.attrs) {
            self.commands.events.truncate(events);
        }
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let is_placed = |attributes: &[Attribute]| {
            let mut events = attributes
                .iter()
                .filter(|it| last_name(it.path()) == "event");
            events.any(places_event)
        };
        let derives = derives(&item.attrs);
        let is_passive = derives
            .iter()
            .all(|it| PASSIVE_DERIVES.contains(&it.as_str()));
        if !derives.iter().any(|it| it == "Events") || is_test_only(&item.attrs) {
            return;
        }
        for variant in item.variants.iter().filter(|it| !is_test_only(&it.attrs)) {
            let command = self.variant(Some(&item.ident), &variant.ident);
            if is_passive && !is_placed(&item.attrs) && !is_placed(&variant.attrs) {
                self.commands.unplaced.push(command.clone());
            }
            if !variant.attrs.iter().any(excuses_event) {
                self.commands.events.push(command);
            }
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if let Expr::Path(syn::ExprPath { path, .. }) | Expr::Struct(syn::ExprStruct { path, .. }) =
            expr
        {
            let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
            if let Some(name) = names.next() {
                self.mention(names.next(), name);
            }
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.mention_all(call.tokens.clone());
    }
}
