//! The items around each function of a file: its full name, and where an attribute would go.

use std::collections::HashMap;

use eventcov_syntax::ScopeOptions;
use proc_macro2::{LineColumn, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item};

use super::attributes::{self, is_test_only, last_name, mentions, places_event};
use super::modules::items_in;

/// Where a function stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    /// Its modules, its type and its name.
    pub(crate) path: String,
    /// Its first token after its attributes. A macro's body has none.
    pub(crate) start: Option<LineColumn>,
    /// Where the name of its own `#[component]` begins.
    pub(crate) component: Option<LineColumn>,
    /// The `helpers` of that.
    pub(crate) helpers: Vec<String>,
    /// That says `container`.
    pub(crate) is_container: bool,
    pub(crate) is_const: bool,
    pub(crate) returns_response: bool,
    /// It draws nothing until its caller adds what it returns.
    pub(crate) returns_widget: bool,
    /// It is a `#[handler]` that leaves its component and menu to the defaults.
    pub(crate) is_unplaced_handler: bool,
    pub(crate) takes_closure: bool,
}

/// Gives the position of each function by that of its name, and makes the file fit for the survey:
/// without test code, with the items in macro calls laid open, and without `cfg_attr` around
/// annotations.
pub(super) fn prepare(
    file: &mut syn::File,
    path: Vec<String>,
) -> HashMap<LineColumn, Surroundings> {
    let mut outline = Outline {
        path,
        positions: HashMap::new(),
    };
    outline.visit_file_mut(file);
    outline.positions
}

struct Outline {
    path: Vec<String>,
    positions: HashMap<LineColumn, Surroundings>,
}

impl Outline {
    fn inside(&mut self, name: String, walk: impl FnOnce(&mut Self)) {
        self.path.push(name);
        walk(self);
        self.path.pop();
    }

    fn note(&mut self, name: &syn::Ident, position: Surroundings) {
        let path = format!("{}::{name}", self.path.join("::"));
        let entry = self.positions.entry(name.span().start());
        entry.or_insert(Surroundings { path, ..position });
    }

    fn function(
        &mut self,
        head: TokenStream,
        attributes: &[Attribute],
        signature: &syn::Signature,
        body: &mut syn::Block,
    ) {
        let name = &signature.ident;
        let component = attributes
            .iter()
            .find(|it| last_name(it.path()) == "component");
        let options = component.and_then(|it| it.parse_args_with(ScopeOptions::parse).ok());
        let is_container = options.as_ref().is_some_and(|options| options.container);
        let helpers = options.into_iter().flat_map(|options| options.helpers);
        let position = Surroundings {
            takes_closure: mentions(head.clone(), &["Fn", "FnMut", "FnOnce"]),
            start: start(head),
            component: component.map(|it| it.path().span().start()),
            helpers: helpers.map(|helper| helper.to_string()).collect(),
            is_container,
            is_const: signature.constness.is_some(),
            returns_response: mentions(signature.output.to_token_stream(), &["Response"]),
            returns_widget: mentions(
                signature.output.to_token_stream(),
                &["Widget", "Fn", "FnMut", "FnOnce"],
            ),
            is_unplaced_handler: attributes
                .iter()
                .any(|it| last_name(it.path()) == "handler" && !places_event(it)),
            ..Surroundings::default()
        };
        self.note(name, position);
        self.inside(name.to_string(), |outline| outline.visit_block_mut(body));
    }

    fn lay_open(&mut self, items: Vec<Item>) -> Vec<Item> {
        let mut open = Vec::new();
        for item in items {
            let Item::Macro(call) = item else {
                open.push(item);
                continue;
            };
            let held = items_in(&call.mac.tokens);
            if is_test_only(&call.attrs) {
                continue;
            }
            if call.ident.is_none() && !held.is_empty() {
                open.extend(self.lay_open(held));
            } else if !eventcov_syntax::mentions_annotation(call.mac.tokens.clone()) {
                // As the body of a function, its sites are reported as passed over.
                let called = call.mac.path.segments.last().map(|last| &last.ident);
                let Some(name) = call.ident.as_ref().or(called) else {
                    continue;
                };
                self.note(name, Surroundings::default());
                let tokens = &call.mac.tokens;
                open.push(syn::parse_quote!(fn #name() { body! { #tokens } }));
            }
        }
        open
    }
}

impl VisitMut for Outline {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        file.items = self.lay_open(std::mem::take(&mut file.items));
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if is_test_only(&module.attrs) {
            module.content = None;
        }
        attributes::unfold(&mut module.attrs);
        self.inside(module.ident.to_string(), |outline| {
            if let Some((_, items)) = &mut module.content {
                *items = outline.lay_open(std::mem::take(items));
                items
                    .iter_mut()
                    .for_each(|item| outline.visit_item_mut(item));
            }
        });
    }

    fn visit_item_impl_mut(&mut self, item: &mut syn::ItemImpl) {
        if is_test_only(&item.attrs) {
            item.items.clear();
        }
        attributes::unfold(&mut item.attrs);
        self.inside(type_name(&item.self_ty), |outline| {
            visit_mut::visit_item_impl_mut(outline, item);
        });
    }

    fn visit_item_trait_mut(&mut self, item: &mut syn::ItemTrait) {
        if is_test_only(&item.attrs) {
            item.items.clear();
        }
        attributes::unfold(&mut item.attrs);
        self.inside(item.ident.to_string(), |outline| {
            visit_mut::visit_item_trait_mut(outline, item);
        });
    }

    fn visit_item_fn_mut(&mut self, item: &mut syn::ItemFn) {
        let body = take_body(&mut item.attrs, &mut item.block);
        let head = item.to_token_stream();
        item.block.stmts = body;
        self.function(head, &item.attrs, &item.sig, &mut item.block);
    }

    fn visit_impl_item_fn_mut(&mut self, item: &mut syn::ImplItemFn) {
        let body = take_body(&mut item.attrs, &mut item.block);
        let head = item.to_token_stream();
        item.block.stmts = body;
        self.function(head, &item.attrs, &item.sig, &mut item.block);
    }

    fn visit_trait_item_fn_mut(&mut self, item: &mut syn::TraitItemFn) {
        if let Some(block) = &mut item.default {
            block.stmts = take_body(&mut item.attrs, block);
            self.function(item.sig.to_token_stream(), &item.attrs, &item.sig, block);
        }
    }
}

/// Takes a function's statements out, so that its head is cheap to spell. Test code is dropped.
fn take_body(attributes: &mut Vec<Attribute>, block: &mut syn::Block) -> Vec<syn::Stmt> {
    let mut body = std::mem::take(&mut block.stmts);
    if is_test_only(attributes) {
        body.clear();
    }
    attributes::unfold(attributes);
    body
}

/// Each outer attribute is two tokens: `#` and its brackets.
fn start(item: TokenStream) -> Option<LineColumn> {
    let mut firsts = item.into_iter().step_by(2);
    let first = firsts.find(|token| !matches!(token, TokenTree::Punct(_)));
    first.map(|token| token.span().start())
}

pub(crate) fn type_name(ty: &syn::Type) -> String {
    match ty {
        syn::Type::Path(ty) => last_name(&ty.path),
        syn::Type::Reference(reference) => type_name(&reference.elem),
        _ => "_".to_owned(),
    }
}
