//! The functions, types and macros that a test binary's source holds, by name.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, FnArg, Signature, Type};

use crate::project::audit::Module;
use crate::support::files;

/// The macros and attributes that run a test's body once for each of many cases.
pub(super) const PROPERTY_TESTS: [&str; 3] = ["proptest", "property_test", "quickcheck"];

#[derive(Default)]
pub(super) struct Index<'a> {
    pub(super) functions: Vec<Function<'a>>,
    by_name: HashMap<String, Vec<usize>>,
    /// The types in the fields of each struct and enum, and in each alias.
    fields: HashMap<String, BTreeSet<String>>,
    /// The types that events work on, and whether all of those events are in dialogs.
    states: BTreeMap<String, bool>,
    /// Each of `states`, with the types that hold one.
    holders: HashMap<String, BTreeSet<String>>,
    pub(super) macros: HashMap<String, &'a TokenStream>,
}

pub(super) struct Function<'a> {
    pub(super) name: String,
    pub(super) file: String,
    /// The type of its `impl`.
    pub(super) owner: Option<String>,
    /// A test in a macro has none that Rust could parse.
    pub(super) signature: Option<&'a Signature>,
    pub(super) body: Cow<'a, Block>,
    pub(super) role: FunctionKind,
}

#[derive(PartialEq, Eq)]
pub(super) enum FunctionKind {
    Plain,
    Handler,
    Component,
    Test { path: String, has_cases: bool },
}

impl<'a> Index<'a> {
    /// The tests are those of the first crate.
    pub(super) fn new(crates: &[&'a [Module]], root: &Path) -> Self {
        let mut index = Self::default();
        for (number, modules) in crates.iter().enumerate() {
            for module in *modules {
                let mut gather = Gather {
                    index: &mut index,
                    file: files::portable(&module.file, root),
                    path: module.path.clone(),
                    has_tests: number == 0,
                    owner: None,
                    component: None,
                };
                gather.visit_file(&module.syntax);
            }
        }
        (index.states).retain(|name, _| index.fields.contains_key(name));
        for state in index.states.keys() {
            let mut holders = BTreeSet::from([state.clone()]);
            while let Some((name, _)) = (index.fields.iter())
                .find(|(name, held)| !holders.contains(*name) && !held.is_disjoint(&holders))
            {
                holders.insert(name.clone());
            }
            index.holders.insert(state.clone(), holders);
        }
        index
    }

    pub(super) fn tests(&self) -> impl Iterator<Item = (usize, &str)> {
        let functions = self.functions.iter().enumerate();
        functions.filter_map(|(number, function)| match &function.role {
            FunctionKind::Test { path, .. } => Some((number, path.as_str())),
            _ => None,
        })
    }

    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = (usize, &Function<'a>)> {
        let numbers = self.by_name.get(name).into_iter().flatten();
        numbers.map(|&number| (number, &self.functions[number]))
    }

    pub(super) fn states(&self) -> impl Iterator<Item = &str> {
        self.states.keys().map(String::as_str)
    }

    pub(super) fn is_state(&self, name: &str) -> bool {
        self.states.contains_key(name)
    }

    pub(super) fn is_dialog(&self, state: &str) -> bool {
        self.states[state]
    }

    pub(super) fn holders(&self, state: &str) -> &BTreeSet<String> {
        &self.holders[state]
    }
}

impl Function<'_> {
    pub(super) fn is_method(&self) -> bool {
        self.signature.is_some_and(|it| it.receiver().is_some())
    }
}

struct Gather<'i, 'a> {
    index: &'i mut Index<'a>,
    file: String,
    path: Vec<String>,
    has_tests: bool,
    owner: Option<String>,
    /// The `#[component]` around.
    component: Option<&'a Attribute>,
}

impl<'a> Gather<'_, 'a> {
    fn function(&mut self, attrs: &'a [Attribute], signature: &'a Signature, body: &'a Block) {
        let handler = find(attrs, &["handler", "event"]);
        let component = find(attrs, &["component"]).or(self.component);
        let mut names = attrs.iter().map(|attribute| last_name(attribute.path()));
        let has_cases = find(attrs, &PROPERTY_TESTS).is_some();
        let role = if handler.is_some() {
            FunctionKind::Handler
        } else if has_cases || names.any(|name| name.contains("test")) {
            self.test(&signature.ident, has_cases)
        } else if component.is_some() {
            FunctionKind::Component
        } else {
            FunctionKind::Plain
        };
        let mut fires = Fires(false);
        fires.visit_block(body);
        if (fires.0 || matches!(role, FunctionKind::Handler | FunctionKind::Component))
            && let Some(state) = self.state(signature)
        {
            let is_dialog = handler.into_iter().chain(component).any(names_a_dialog);
            *self.index.states.entry(state).or_insert(true) &= is_dialog;
        }
        self.add(&signature.ident, Some(signature), Cow::Borrowed(body), role);
        let owner = self.owner.take();
        self.visit_block(body);
        self.owner = owner;
    }

    /// The type of `self`, or else of the first parameter that is borrowed mutably or handed back.
    fn state(&self, signature: &Signature) -> Option<String> {
        let returned = owned_types(|types| types.visit_return_type(&signature.output));
        signature.inputs.iter().find_map(|input| match input {
            FnArg::Receiver(_) => self.owner.clone(),
            FnArg::Typed(typed) => match &*typed.ty {
                Type::Reference(it) if it.mutability.is_some() => {
                    type_name(&it.elem).filter(|name| name != "Ui")
                }
                other => type_name(other).filter(|name| returned.contains(name)),
            },
        })
    }

    fn test(&self, name: &syn::Ident, has_cases: bool) -> FunctionKind {
        if !self.has_tests {
            return FunctionKind::Plain;
        }
        let path = [self.path.as_slice(), &[name.unraw().to_string()]].concat();
        let path = path.join("::");
        FunctionKind::Test { path, has_cases }
    }

    fn add(
        &mut self,
        name: &syn::Ident,
        signature: Option<&'a Signature>,
        body: Cow<'a, Block>,
        role: FunctionKind,
    ) {
        let (index, name) = (&mut *self.index, name.unraw().to_string());
        if !matches!(role, FunctionKind::Test { .. }) {
            let namesakes = index.by_name.entry(name.clone()).or_default();
            namesakes.push(index.functions.len());
        }
        index.functions.push(Function {
            name,
            file: self.file.clone(),
            owner: self.owner.clone(),
            signature,
            body,
            role,
        });
    }

    fn define(&mut self, name: &syn::Ident, visit: impl FnOnce(&mut OwnedTypes)) {
        let fields = self.index.fields.entry(name.to_string()).or_default();
        fields.extend(owned_types(visit));
    }

    fn inside(&mut self, attrs: &'a [Attribute], visit: impl FnOnce(&mut Self)) {
        let outer = (self.owner.clone(), self.component, self.path.len());
        self.component = find(attrs, &["component"]).or(self.component);
        visit(self);
        (self.owner, self.component) = (outer.0, outer.1);
        self.path.truncate(outer.2);
    }
}

impl<'a> Visit<'a> for Gather<'_, 'a> {
    fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
        self.function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
        self.function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &'a syn::TraitItemFn) {
        if let Some(body) = &item.default {
            self.function(&item.attrs, &item.sig, body);
        }
    }

    fn visit_item_impl(&mut self, item: &'a syn::ItemImpl) {
        self.inside(&item.attrs, |this| {
            this.owner = type_name(&item.self_ty);
            visit::visit_item_impl(this, item);
        });
    }

    fn visit_item_mod(&mut self, item: &'a syn::ItemMod) {
        self.inside(&item.attrs, |this| {
            this.path.push(item.ident.unraw().to_string());
            visit::visit_item_mod(this, item);
        });
    }

    fn visit_item_struct(&mut self, item: &'a syn::ItemStruct) {
        self.define(&item.ident, |types| types.visit_fields(&item.fields));
    }

    fn visit_item_enum(&mut self, item: &'a syn::ItemEnum) {
        self.define(&item.ident, |types| types.visit_item_enum(item));
    }

    fn visit_item_type(&mut self, item: &'a syn::ItemType) {
        self.define(&item.ident, |types| types.visit_type(&item.ty));
    }

    fn visit_item_macro(&mut self, item: &'a syn::ItemMacro) {
        if let Some(name) = &item.ident {
            (self.index.macros).insert(name.to_string(), &item.mac.tokens);
        } else if PROPERTY_TESTS.contains(&last_name(&item.mac.path).as_str()) {
            let mut tokens = item.mac.tokens.clone().into_iter();
            while tokens.any(|token| matches!(token, TokenTree::Ident(word) if word == "fn")) {
                if let Some(TokenTree::Ident(name)) = tokens.next()
                    && let Some(body) = tokens.find_map(as_block)
                {
                    self.add(&name, None, Cow::Owned(body), self.test(&name, true));
                }
            }
        }
    }
}

/// Whether code holds a macro that fires an event.
struct Fires(bool);

impl Visit<'_> for Fires {
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.0 |= ["dispatch", "event"].contains(&last_name(&call.path).as_str());
    }
}

/// The names of the types that a value owns.
pub(super) struct OwnedTypes(BTreeSet<String>);

impl Visit<'_> for OwnedTypes {
    fn visit_type(&mut self, written: &Type) {
        if matches!(written, Type::Path(_) | Type::Array(_) | Type::Tuple(_)) {
            self.0.extend(type_name(written));
            visit::visit_type(self, written);
        }
    }
}

pub(super) fn owned_types(visit: impl FnOnce(&mut OwnedTypes)) -> BTreeSet<String> {
    let mut types = OwnedTypes(BTreeSet::new());
    visit(&mut types);
    types.0
}

pub(super) fn as_block(token: TokenTree) -> Option<Block> {
    matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
        .then(|| syn::parse2(token.into()).ok())?
}

pub(super) fn last_name(path: &syn::Path) -> String {
    let last = path.segments.last();
    last.map_or_else(String::new, |it| it.ident.unraw().to_string())
}

fn type_name(written: &Type) -> Option<String> {
    match written {
        Type::Path(it) => Some(last_name(&it.path)),
        _ => None,
    }
}

fn find<'a>(attrs: &'a [Attribute], names: &[&str]) -> Option<&'a Attribute> {
    (attrs.iter()).find(|attribute| names.contains(&last_name(attribute.path()).as_str()))
}

/// Whether the options begin with a component's name, or hold `component = "…"`, but for `Main`.
fn names_a_dialog(attribute: &Attribute) -> bool {
    let Ok(list) = attribute.meta.require_list() else {
        return false;
    };
    let words = Vec::from_iter(list.tokens.clone().into_iter().map(|it| it.to_string()));
    let option = words.iter().position(|word| word == "component");
    let name = words.get(option.map_or(0, |option| option + 2));
    name.is_some_and(|name| name.starts_with('"') && name != r#""Main""#)
}
