//! Finds the types and functions of a file.

use syn::visit::{self, Visit};

use super::facts::{Body, Facts, TypeFacts, TypeWords, Use, UseKind};
use super::walk;
use crate::project::audit::type_name;

impl Facts {
    pub(in crate::project::audit) fn read(&mut self, syntax: &syn::File, file: &str) {
        let mut items = Items {
            facts: self,
            file,
            owner: None,
        };
        items.visit_file(syntax);
    }
}

struct Items<'a> {
    facts: &'a mut Facts,
    file: &'a str,
    owner: Option<String>,
}

impl Items<'_> {
    fn body(&self, name: &syn::Ident) -> Body {
        Body {
            file: self.file.to_owned(),
            line: name.span().start().line as u32,
            owner: self.owner.clone(),
            name: name.to_string(),
            ..Body::default()
        }
    }

    fn function(&mut self, signature: &syn::Signature, block: &syn::Block) {
        let mut body = self.body(&signature.ident);
        if let syn::ReturnType::Type(_, ty) = &signature.output {
            body.returns = type_words(ty, self.owner.as_deref());
        }
        self.facts.bodies.push(walk::walk(body, signature, block));
    }
}

impl Visit<'_> for Items<'_> {
    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        let name = |(index, field): (usize, &syn::Field)| {
            let name = field.ident.as_ref().map(ToString::to_string);
            let words = type_words(&field.ty, None);
            (name.unwrap_or_else(|| index.to_string()), words)
        };
        self.facts.types.push(TypeFacts {
            name: item.ident.to_string(),
            is_enum: false,
            fields: item.fields.iter().enumerate().map(name).collect(),
        });
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let (name, mut fields) = (item.ident.to_string(), Vec::new());
        let mut body = self.body(&item.ident);
        for variant in &item.variants {
            let held = variant.fields.iter();
            let held = held.flat_map(|it| type_words(&it.ty, None));
            fields.push((variant.ident.to_string(), held.collect()));
            let named = variant.fields.iter();
            fields.extend(
                named.filter_map(|it| {
                    Some((it.ident.as_ref()?.to_string(), type_words(&it.ty, None)))
                }),
            );
            body.uses.push(Use {
                line: variant.ident.span().start().line as u32,
                kind: UseKind::Construct(name.clone(), variant.ident.to_string()),
                branch: None,
            });
        }
        self.facts.bodies.push(body);
        self.facts.types.push(TypeFacts {
            name,
            is_enum: true,
            fields,
        });
    }

    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        self.facts.statics.push(item.ident.to_string());
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let outer = self.owner.replace(type_name(&item.self_ty));
        visit::visit_item_impl(self, item);
        self.owner = outer;
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(&item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.sig, &item.block);
    }
}

pub(super) fn type_words(ty: &syn::Type, owner: Option<&str>) -> TypeWords {
    struct Words(TypeWords);
    impl Visit<'_> for Words {
        fn visit_path(&mut self, path: &syn::Path) {
            if let Some(last) = path.segments.last() {
                self.0.push(last.ident.to_string());
                self.visit_path_arguments(&last.arguments);
            }
        }
    }
    let mut words = Words(Vec::new());
    words.visit_type(ty);
    let named = |word: String| owner.filter(|_| word == "Self").map_or(word, str::to_owned);
    words.0.into_iter().map(named).collect()
}
