//! The functions and enum variants that are events, or could be.
//!
//! A handler that loses its attribute leaves no unannotated widget behind. It shows only as a
//! definition that is still there.

use eventcov_model::Location;
use serde::{Deserialize, Serialize};
use syn::visit::{self, Visit};
use syn::{Attribute, Ident};

use super::attributes::{self, last_name};
use super::outline::type_name;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Definition {
    /// `Type::method`, `Enum::Variant` or `function`: no module, so that it may move.
    pub(crate) name: String,
    pub(crate) location: Location,
    /// It is a `#[handler]`, or its enum derives `Events`.
    pub(crate) annotated: bool,
}

pub(super) fn find(syntax: &syn::File, file: &str) -> Vec<Definition> {
    let mut finder = Finder {
        file,
        found: Vec::new(),
    };
    finder.visit_file(syntax);
    finder.found
}

struct Finder<'a> {
    file: &'a str,
    found: Vec<Definition>,
}

impl Finder<'_> {
    fn add(&mut self, owner: Option<&str>, name: &Ident, annotated: bool) {
        self.found.push(Definition {
            name: owner.map_or_else(|| name.to_string(), |owner| format!("{owner}::{name}")),
            location: Location::new(self.file, name.span().start().line as u32),
            annotated,
        });
    }

    fn function(&mut self, owner: Option<&str>, name: &Ident, attributes: &[Attribute]) {
        let has = |word| attributes.iter().any(|it| last_name(it.path()) == word);
        if !has("component") && !attributes::is_test_only(attributes) {
            self.add(owner, name, has("handler"));
        }
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(None, &item.sig.ident, &item.attrs);
        visit::visit_item_fn(self, item);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let owner = type_name(&item.self_ty);
        for member in &item.items {
            if let syn::ImplItem::Fn(method) = member {
                self.function(Some(&owner), &method.sig.ident, &method.attrs);
            }
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let annotated = attributes::derives(&item.attrs).contains(&"Events".to_owned());
        for variant in &item.variants {
            self.add(Some(&item.ident.to_string()), &variant.ident, annotated);
        }
    }
}
