//! What the attributes of an item say, seen through `cfg_attr`.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, Meta, MetaList, Token};

/// Whether the item is a test, or is compiled only for tests.
pub(super) fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg") => {
            arguments(list).first().and_then(outside_tests) == Some(false)
        }
        meta => last_name(meta.path()) == "test",
    })
}

/// Every file that a `#[path]` may give a module.
pub(super) fn paths(attributes: &[Attribute]) -> Vec<String> {
    let path = |meta: Meta| match meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match pair.value {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(path),
                ..
            }) => Some(path.value()),
            _ => None,
        },
        _ => None,
    };
    possible(attributes).into_iter().filter_map(path).collect()
}

/// Replaces each `cfg_attr` by the attributes that it may apply.
pub(super) fn unfold(attributes: &mut Vec<Attribute>) {
    let with_meta = |attribute: Attribute| {
        let metas = possible(std::slice::from_ref(&attribute)).into_iter();
        metas.map(move |meta| Attribute {
            meta,
            ..attribute.clone()
        })
    };
    *attributes = attributes.drain(..).flat_map(with_meta).collect();
}

/// The attributes that apply in some build.
fn possible(attributes: &[Attribute]) -> Vec<Meta> {
    fn unfold(meta: Meta) -> Vec<Meta> {
        match meta {
            Meta::List(list) if list.path.is_ident("cfg_attr") => {
                let applied = arguments(&list).into_iter().skip(1);
                applied.flat_map(unfold).collect()
            }
            meta => vec![meta],
        }
    }
    let metas = attributes.iter().map(|attribute| attribute.meta.clone());
    metas.flat_map(unfold).collect()
}

/// The last name of each trait that an item may derive.
pub(crate) fn derives(attributes: &[Attribute]) -> Vec<String> {
    let lists = possible(attributes)
        .into_iter()
        .flat_map(|meta| match meta {
            Meta::List(list) if list.path.is_ident("derive") => arguments(&list),
            _ => Vec::new(),
        });
    lists.map(|derived| last_name(derived.path())).collect()
}

/// Whether the options of an event say where it stands, or that it stands nowhere.
pub(super) fn places_event(attribute: &Attribute) -> bool {
    const PLACING: [&str; 5] = ["component", "within", "global", "forwards", "skip"];
    matches!(&attribute.meta, Meta::List(list) if mentions(list.tokens.clone(), &PLACING))
}

/// Whether an attribute says that what it stands on is no event.
pub(super) fn excuses_event(attribute: &Attribute) -> bool {
    matches!(&attribute.meta, Meta::List(list)
        if list.path.is_ident("event") && mentions(list.tokens.clone(), &["forwards", "skip"]))
}

pub(crate) fn mentions(tokens: TokenStream, words: &[&str]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => words.iter().any(|word| ident == word),
        TokenTree::Group(group) => mentions(group.stream(), words),
        _ => false,
    })
}

pub(crate) fn words(tokens: TokenStream) -> BTreeSet<String> {
    let of_token = |token| match token {
        TokenTree::Ident(word) => BTreeSet::from([word.to_string()]),
        TokenTree::Group(group) => words(group.stream()),
        _ => BTreeSet::new(),
    };
    tokens.into_iter().flat_map(of_token).collect()
}

pub(crate) fn last_name(path: &syn::Path) -> String {
    let last = path.segments.last();
    last.map(|last| last.ident.to_string()).unwrap_or_default()
}

/// The value of a condition in every build that is not a test, if they all agree.
fn outside_tests(condition: &Meta) -> Option<bool> {
    let Meta::List(list) = condition else {
        return condition.path().is_ident("test").then_some(false);
    };
    let values: Vec<_> = arguments(list).iter().map(outside_tests).collect();
    let decided_by = |decisive: bool| {
        if values.contains(&Some(decisive)) {
            Some(decisive)
        } else {
            values.iter().all(Option::is_some).then_some(!decisive)
        }
    };
    match last_name(&list.path).as_str() {
        "not" => values.first().copied().flatten().map(|value| !value),
        "all" => decided_by(false),
        "any" if !values.is_empty() => decided_by(true),
        _ => None,
    }
}

fn arguments(list: &MetaList) -> Vec<Meta> {
    let parsed = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    parsed.map(Vec::from_iter).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use syn::parse::Parser;

    use super::*;

    #[test]
    fn only_what_no_other_build_holds_is_test_code() {
        for (source, expected) in [
            ("#[cfg(test)]", true),
            ("#[tokio::test]", true),
            ("#[cfg(all(unix, test))]", true),
            ("#[cfg(not(not(test)))]", true),
            ("#[cfg(not(test))]", false),
            (r#"#[cfg(any(test, feature = "test"))]"#, false),
            ("#[cfg_attr(test, derive(Debug))]", false),
        ] {
            let attributes = Attribute::parse_outer.parse_str(source).unwrap();
            assert_eq!(is_test_only(&attributes), expected, "{source}");
        }
    }
}
