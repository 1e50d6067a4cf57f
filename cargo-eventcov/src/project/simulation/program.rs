//! The application's functions, types and constants, found by name.
//!
//! A type here is the application's own that a written type mentions, whatever is around it: that
//! of `Option<Box<Print>>` is `Print`.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use rustc_hash::{FxHashMap, FxHashSet};
use syn::visit::{self, Visit};
use syn::{Block, Expr, FnArg, Signature, Type};

use super::graph::{FALSE, NONE, Name, SOME};
use crate::project::audit::{derives, last_name, mentions, type_name, words};
use crate::project::source::Reading;

pub(crate) type FieldId = usize;

/// Through these, a function that is lent nothing mutably may still change something.
#[rustfmt::skip]
const SHARED_WRITES: &[&str] = &[
    "send", "try_send", "lock", "borrow_mut", "store", "set", "write", "exit", "send_viewport_cmd",
];

#[derive(Default)]
pub(crate) struct Program<'a> {
    /// By the index of the function. One that a macro holds has none.
    pub(super) bodies: Vec<Option<Body<'a>>>,
    pub(super) by_name: FxHashMap<String, Vec<usize>>,
    pub(super) types: FxHashMap<Name, OwnType<'a>>,
    /// The fields of structs, the statics, and a queue for each enum that channels may carry.
    pub(super) fields: Vec<Field<'a>>,
    fields_by_name: FxHashMap<String, Vec<FieldId>>,
    constants: FxHashMap<String, Vec<Constant<'a>>>,
    /// The functions that a `macro_rules!` defines, each with the words in its body.
    in_macros: FxHashMap<String, FxHashSet<String>>,
    /// The values that struct literals give, by type and field.
    given: FxHashMap<(String, String), Vec<&'a Expr>>,
}

pub(super) struct Body<'a> {
    pub(super) file: usize,
    pub(super) owner: Option<Name>,
    /// The trait that it implements.
    pub(super) of_trait: Option<Name>,
    pub(super) signature: &'a Signature,
    pub(super) block: &'a Block,
    /// It may lead to a site or a container.
    pub(super) draws: bool,
    pub(super) may_write: bool,
    /// The number of its calls.
    pub(super) size: usize,
}

#[derive(Default)]
pub(super) struct OwnType<'a> {
    pub(super) variants: Vec<&'a syn::Variant>,
    pub(super) derives: Vec<String>,
    pub(super) fields: Vec<FieldId>,
    /// A field holds it, or it draws: it lasts from frame to frame.
    pub(super) is_kept: bool,
}

pub(super) struct Field<'a> {
    pub(super) owner: Option<Name>,
    pub(super) name: String,
    pub(super) written: Option<&'a Type>,
}

pub(super) struct Constant<'a> {
    file: usize,
    pub(super) owner: Option<Name>,
    pub(super) value: &'a Expr,
}

impl<'a> Program<'a> {
    pub(super) fn of(reading: &'a Reading<'a>) -> Self {
        let mut program = Self::default();
        program.bodies.resize_with(reading.functions.len(), || None);
        for (file, parsed) in reading.files.iter().enumerate() {
            let mut index = Index {
                program: &mut program,
                reading,
                file,
                owner: None,
                of_trait: None,
            };
            index.visit_file(&parsed.syntax);
        }
        program.find_drawing(reading);
        let held = program.fields.iter().filter_map(|field| field.written);
        let in_variants = (program.types.values().flat_map(|it| &it.variants))
            .flat_map(|variant| variant.fields.iter().map(|field| &field.ty));
        let held = held.chain(in_variants);
        let drawing = program.bodies.iter().flatten().filter(|body| body.draws);
        let kept = (held.filter_map(|written| program.type_of(written, None)))
            .chain(drawing.filter_map(|body| body.owner.clone()));
        for name in Vec::from_iter(kept) {
            program.types.entry(name).and_modify(|it| it.is_kept = true);
        }
        program
    }

    fn find_drawing(&mut self, reading: &Reading<'a>) {
        let mut drawing = FxHashSet::default();
        loop {
            let known = drawing.len();
            for (body, function) in self.bodies.iter_mut().zip(&reading.functions) {
                let Some(body) = body else { continue };
                let mut called = function.calls.iter().map(|call| &*call.name);
                let has_surface = || {
                    let tokens = body.signature.inputs.to_token_stream();
                    mentions(tokens, &["Ui", "Context", "InputState", "Event", "Key"])
                        || function.calls.iter().any(|call| call.name == "show")
                };
                let shows = |name: &str| name == "show" || name.starts_with("show_viewport");
                body.draws = body.draws
                    || called.any(|name| drawing.contains(name) || shows(name)) && has_surface();
                if body.draws {
                    drawing.insert(&*function.name);
                }
            }
            let leading = self
                .in_macros
                .iter()
                .filter(|it| it.1.iter().any(|it| drawing.contains(&**it)));
            drawing.extend(Vec::from_iter(leading.map(|(name, _)| &**name)));
            if drawing.len() == known {
                return;
            }
        }
    }

    /// The drawing functions that a method calls which only a macro defines, as one that delegates does.
    pub(super) fn behind_macro(&self, method: &str) -> Vec<usize> {
        let words = self.in_macros.get(method).filter(|_| method.contains('_'));
        let named = words
            .into_iter()
            .flatten()
            .filter_map(|word| self.by_name.get(word));
        let only = named.filter_map(|all| all.first().filter(|_| all.len() == 1));
        let drawing = only
            .copied()
            .filter(|&it| self.body(it).is_some_and(|body| body.draws));
        BTreeSet::from_iter(drawing).into_iter().collect()
    }

    pub(super) fn body(&self, function: usize) -> Option<&Body<'a>> {
        self.bodies[function].as_ref()
    }

    /// `own` is what `Self` means.
    pub(super) fn type_of(&self, written: &Type, own: Option<&Name>) -> Option<Name> {
        struct Names(Vec<String>);
        impl Visit<'_> for Names {
            fn visit_path(&mut self, path: &syn::Path) {
                self.0.push(last_name(path));
                visit::visit_path(self, path);
            }
        }
        let mut names = Names(Vec::new());
        names.visit_type(written);
        names.0.iter().find_map(|name| self.named(name, own))
    }

    pub(super) fn named(&self, name: &str, own: Option<&Name>) -> Option<Name> {
        match name {
            "Self" => own.cloned(),
            _ => self.types.get_key_value(name).map(|(name, _)| name.clone()),
        }
    }

    /// Where the type is not known, only a name that no other field has will do.
    pub(super) fn field(&self, owner: Option<&Name>, name: &str) -> Option<FieldId> {
        let named = self.fields_by_name.get(name)?;
        match (owner, &named[..]) {
            (None, &[only]) => Some(only),
            (None, _) => None,
            _ => (named.iter().copied()).find(|&it| self.fields[it].owner.as_ref() == owner),
        }
    }

    pub(super) fn channel(&self, carried: &str) -> Option<FieldId> {
        self.field(None, &channel_name(carried))
    }

    pub(super) fn constant(
        &self,
        owner: Option<&Name>,
        name: &str,
        file: usize,
    ) -> Option<&Constant<'a>> {
        let named = self.constants.get(name)?.iter();
        let candidates = Vec::from_iter(named.filter(|it| it.owner.as_ref() == owner));
        match candidates[..] {
            [only] => Some(only),
            _ => candidates.into_iter().find(|it| it.file == file),
        }
    }

    /// The enum and the variant. Without an `owner`, it must be the only one of its name.
    pub(super) fn variant(
        &self,
        owner: Option<&Name>,
        name: &str,
    ) -> Option<(Name, &'a syn::Variant)> {
        let of = |(owner, own): (&Name, &OwnType<'a>)| {
            let variant = own.variants.iter().find(|variant| variant.ident == name)?;
            Some((owner.clone(), *variant))
        };
        if let Some(owner) = owner {
            return of(self.types.get_key_value(owner)?);
        }
        let mut all = self.types.iter().filter_map(of);
        all.next().filter(|_| all.next().is_none())
    }

    pub(super) fn is_enum(&self, name: Option<&Name>) -> bool {
        name.and_then(|name| self.types.get(name))
            .is_some_and(|own| !own.variants.is_empty())
    }

    /// The variant that `Default` gives a type, if it is one that is followed.
    pub(super) fn default_of(&self, written: &Type) -> Option<String> {
        match type_name(written).as_str() {
            "bool" => Some(FALSE.to_owned()),
            "u8" | "u16" | "u32" | "u64" | "usize" | "i32" => Some("0".to_owned()),
            "Option" | "Vec" | "VecDeque" | "String" => Some(NONE.to_owned()),
            name => {
                let mut variants = self.types.get(name)?.variants.iter();
                let marked = variants
                    .find(|variant| variant.attrs.iter().any(|it| it.path().is_ident("default")))?;
                Some(format!("{name}::{}", marked.ident))
            }
        }
    }

    /// The variants that the source gives a field when it makes its struct.
    pub(crate) fn start_values(&self, field: FieldId) -> BTreeSet<String> {
        let Field {
            owner,
            name,
            written,
        } = &self.fields[field];
        let Some((owner, written)) = owner.as_ref().zip(*written) else {
            return BTreeSet::new();
        };
        let value = |expr: &&Expr| {
            let path = match expr {
                Expr::Lit(literal) => return Some(literal.to_token_stream().to_string()),
                Expr::Call(call) => &*call.func,
                path => path,
            };
            let Expr::Path(path) = path else { return None };
            match last_name(&path.path).as_str() {
                "default" | "new" => self.default_of(written),
                name @ (SOME | NONE) => Some(name.to_owned()),
                name => {
                    let (owner, _) = self.variant(self.type_of(written, None).as_ref(), name)?;
                    Some(format!("{owner}::{name}"))
                }
            }
        };
        let given = self.given.get(&(owner.to_string(), name.clone()));
        let is_derived = self.types[owner].derives.iter().any(|it| it == "Default");
        let derived = self.default_of(written).filter(|_| is_derived);
        let given = given.into_iter().flatten().filter_map(value);
        given.chain(derived).collect()
    }

    pub(crate) fn field_name(&self, field: FieldId) -> &str {
        &self.fields[field].name
    }

    /// The type of a method.
    pub(crate) fn owner(&self, function: usize) -> Option<&Name> {
        self.body(function)?.owner.as_ref()
    }

    fn add_field(&mut self, owner: Option<Name>, name: String, written: Option<&'a Type>) {
        let id = self.fields.len();
        let of_type = owner.iter().cloned();
        of_type.for_each(|owner| self.types.entry(owner).or_default().fields.push(id));
        (self.fields_by_name.entry(name.clone()).or_default()).push(id);
        self.fields.push(Field {
            owner,
            name,
            written,
        });
    }
}

fn channel_name(carried: &str) -> String {
    format!("the channel of {carried}")
}

struct Index<'p, 'a> {
    program: &'p mut Program<'a>,
    reading: &'a Reading<'a>,
    file: usize,
    owner: Option<Name>,
    of_trait: Option<Name>,
}

impl<'a> Index<'_, 'a> {
    fn function(&mut self, signature: &'a Signature, block: &'a Block) {
        let Some(index) = self.reading.function_at(self.file, signature.ident.span()) else {
            return;
        };
        let function = &self.reading.functions[index];
        let is_lent = |input: &FnArg| mentions(input.to_token_stream(), &["mut"]);
        let mut called = function.calls.iter().map(|call| &*call.name);
        self.program.bodies[index] = Some(Body {
            file: self.file,
            owner: self.owner.clone(),
            of_trait: self.of_trait.clone(),
            signature,
            block,
            draws: self.reading.sites_of(index).next().is_some(),
            may_write: signature.inputs.iter().any(is_lent)
                || called.any(|name| SHARED_WRITES.contains(&name)),
            size: function.calls.len(),
        });
        (self
            .program
            .by_name
            .entry(function.name.clone())
            .or_default())
        .push(index);
    }

    fn functions_in(&mut self, tokens: TokenStream) {
        let (mut name, mut follows_fn) = (None, false);
        for token in tokens {
            match &token {
                TokenTree::Ident(word) if follows_fn => name = Some(word.to_string()),
                TokenTree::Group(group) => {
                    match name.take_if(|_| group.delimiter() == Delimiter::Brace) {
                        Some(name) => (self.program.in_macros.entry(name).or_default())
                            .extend(words(group.stream())),
                        None => self.functions_in(group.stream()),
                    }
                }
                _ => {}
            }
            follows_fn = matches!(token, TokenTree::Ident(word) if word == "fn");
        }
    }

    fn constant(&mut self, owner: Option<Name>, name: &syn::Ident, value: &'a Expr) {
        let file = self.file;
        let named = self.program.constants.entry(name.to_string()).or_default();
        named.push(Constant { file, owner, value });
    }

    fn inside(
        &mut self,
        owner: Option<Name>,
        of_trait: Option<Name>,
        walk: impl FnOnce(&mut Self),
    ) {
        let outer = (
            std::mem::replace(&mut self.owner, owner),
            std::mem::replace(&mut self.of_trait, of_trait),
        );
        walk(self);
        (self.owner, self.of_trait) = outer;
    }

    fn own_type(&mut self, name: &syn::Ident, attributes: &[syn::Attribute]) -> Name {
        let name = Name::from(name.to_string());
        let own = self.program.types.entry(name.clone()).or_default();
        own.derives.extend(derives(attributes));
        name
    }
}

impl<'a> Visit<'a> for Index<'_, 'a> {
    fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
        self.inside(None, None, |index| {
            index.function(&item.sig, &item.block);
            index.visit_block(&item.block);
        });
    }

    fn visit_item_impl(&mut self, item: &'a syn::ItemImpl) {
        let of_trait = item.trait_.as_ref().map(|(path, _)| last_name(path).into());
        self.inside(Some(type_name(&item.self_ty).into()), of_trait, |index| {
            visit::visit_item_impl(index, item);
        });
    }

    fn visit_item_trait(&mut self, item: &'a syn::ItemTrait) {
        let name = self.own_type(&item.ident, &[]);
        self.inside(Some(name.clone()), Some(name), |index| {
            visit::visit_item_trait(index, item);
        });
    }

    fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
        self.function(&item.sig, &item.block);
        self.visit_block(&item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &'a syn::TraitItemFn) {
        if let Some(block) = &item.default {
            self.function(&item.sig, block);
        }
    }

    fn visit_item_struct(&mut self, item: &'a syn::ItemStruct) {
        let owner = self.own_type(&item.ident, &item.attrs);
        for (member, field) in item.fields.members().zip(&item.fields) {
            let name = member.to_token_stream().to_string();
            (self.program).add_field(Some(owner.clone()), name, Some(&field.ty));
        }
    }

    fn visit_item_enum(&mut self, item: &'a syn::ItemEnum) {
        let name = self.own_type(&item.ident, &item.attrs);
        self.program.add_field(None, channel_name(&name), None);
        let own = self.program.types.entry(name).or_default();
        own.variants.extend(&item.variants);
    }

    fn visit_item_const(&mut self, item: &'a syn::ItemConst) {
        self.constant(None, &item.ident, &item.expr);
    }

    fn visit_impl_item_const(&mut self, item: &'a syn::ImplItemConst) {
        self.constant(self.owner.clone(), &item.ident, &item.expr);
    }

    fn visit_item_static(&mut self, item: &'a syn::ItemStatic) {
        match &*item.expr {
            Expr::Array(_) | Expr::Reference(_) => self.constant(None, &item.ident, &item.expr),
            _ => (self.program).add_field(None, item.ident.to_string(), Some(&item.ty)),
        }
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        self.functions_in(call.tokens.clone());
    }

    fn visit_expr_struct(&mut self, literal: &'a syn::ExprStruct) {
        let owner = match (last_name(&literal.path), &self.owner) {
            (name, Some(own)) if name == "Self" => own.to_string(),
            (name, _) => name,
        };
        for field in &literal.fields {
            let key = (owner.clone(), field.member.to_token_stream().to_string());
            self.program.given.entry(key).or_default().push(&field.expr);
        }
        visit::visit_expr_struct(self, literal);
    }
}
