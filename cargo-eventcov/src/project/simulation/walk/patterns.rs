//! Patterns, and the paths that name variants and constants.

use quote::ToTokens;
use syn::{Lit, Pat};

use super::super::graph::{FALSE, NONE, Name, Node, SOME, TRUE, TUPLE};
use super::{Kind, Operand, Walk};

/// A variant, as the graph names it.
pub(super) struct Variant<'a> {
    pub(super) name: String,
    /// Its enum and its definition, if it is the application's.
    pub(super) own: Option<(Name, &'a syn::Variant)>,
}

impl<'a> Walk<'a> {
    /// Binds the variables of a pattern, and says whether it matches.
    pub(super) fn pattern(&mut self, pattern: &'a Pat, value: Operand<'a>) -> Node {
        match pattern {
            Pat::Ident(name) if name.ident.to_string().starts_with(char::is_uppercase) => {
                self.equals_path(&name.ident.clone().into(), &value)
            }
            Pat::Ident(name) => {
                let matches = (name.subpat.as_ref())
                    .map_or(Node::TRUE, |(_, inner)| self.pattern(inner, value.clone()));
                let is_reference = value.is_reference || name.by_ref.is_some();
                let value = Operand {
                    is_reference,
                    ..value
                };
                self.bind(name.ident.to_string(), value, name.mutability.is_some());
                matches
            }
            Pat::Path(path) => self.equals_path(&path.path, &value),
            Pat::Lit(literal) => {
                let wanted = self.literal(&literal.lit);
                self.graph().equal(value.node, wanted)
            }
            Pat::Type(typed) => {
                let value = self.typed(&typed.ty, self.at.activation.own.as_ref(), value);
                self.pattern(&typed.pat, value)
            }
            Pat::Guard(guarded) => {
                let matches = self.pattern(&guarded.pat, value);
                self.conjunction(matches, &guarded.guard)
            }
            Pat::Or(cases) => cases.cases.iter().rfold(Node::FALSE, |others, case| {
                let matches = self.pattern(case, value.clone());
                self.graph().or(matches, others)
            }),
            Pat::Paren(inner) => self.pattern(&inner.pat, value),
            Pat::Reference(inner) => self.pattern(&inner.pat, value.copied()),
            Pat::Tuple(tuple) => self.all(tuple.elems.iter().enumerate(), |walk, index| {
                walk.element(&value, index)
            }),
            Pat::TupleStruct(made) => {
                let members = made.elems.iter().enumerate();
                self.constructor(
                    &made.path,
                    members.map(|(at, it)| (at.to_string(), it)),
                    &value,
                )
            }
            Pat::Struct(made) => {
                let members = made.fields.iter();
                let members = members.map(|it| (it.member.to_token_stream().to_string(), &*it.pat));
                self.constructor(&made.path, members, &value)
            }
            Pat::Slice(slice) => {
                let elements = slice.elems.iter().enumerate();
                self.all(elements, |walk, _| value.derived(walk.graph().unknown()));
                self.graph().unknown()
            }
            Pat::Wild(_) | Pat::Rest(_) => Node::TRUE,
            _ => self.graph().unknown(),
        }
    }

    fn all<K>(
        &mut self,
        patterns: impl Iterator<Item = (K, &'a Pat)>,
        mut part: impl FnMut(&mut Self, K) -> Operand<'a>,
    ) -> Node {
        patterns.fold(Node::TRUE, |all, (key, pattern)| {
            let part = part(self, key);
            let matches = self.pattern(pattern, part);
            self.graph().and(all, matches)
        })
    }

    pub(super) fn element(&mut self, tuple: &Operand<'a>, index: usize) -> Operand<'a> {
        match &tuple.kind {
            Kind::Tuple(elements) if index < elements.len() => elements[index].clone(),
            _ => tuple.derived(self.graph().part(tuple.node, TUPLE, index)),
        }
    }

    fn constructor(
        &mut self,
        path: &syn::Path,
        members: impl Iterator<Item = (String, &'a Pat)>,
        value: &Operand<'a>,
    ) -> Node {
        let Some(variant) = self.variant(path) else {
            let mut whole = value.clone();
            whole.of_type = self.own_type(path).or(whole.of_type);
            return self.all(members, |walk, name| Operand {
                is_reference: value.is_reference,
                ..walk.field(&whole, &name)
            });
        };
        if let Kind::Guard = value.kind {
            return self.all(members, |_, _| value.clone().with(Kind::Plain));
        }
        let is_it = self.graph().is(value.node, &variant.name);
        let parts_match = self.all(members, |walk, member| {
            let index = variant.position(&member);
            let node = match index {
                Some(index) => walk.graph().part(value.node, &variant.name, index),
                None => walk.graph().unknown(),
            };
            let Some((owner, own)) = &variant.own else {
                return value.derived(node).with(value.kind.clone().inside());
            };
            match index.and_then(|index| own.fields.iter().nth(index)) {
                Some(field) => walk.typed(&field.ty, Some(owner), Operand::of(node)),
                None => Operand::of(node),
            }
        });
        self.graph().and(is_it, parts_match)
    }

    fn equals_path(&mut self, path: &syn::Path, value: &Operand<'a>) -> Node {
        let wanted = self.item(path).node;
        self.graph().equal(value.node, wanted)
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> Node {
        let name = match literal {
            Lit::Bool(flag) => if flag.value { TRUE } else { FALSE }.to_owned(),
            Lit::Str(text) => format!("\"{}", text.value()),
            Lit::Char(letter) => format!("\"{}", letter.value()),
            Lit::Int(number) => number.base10_digits().to_owned(),
            Lit::Float(number) => number.base10_digits().to_owned(),
            _ => return self.graph().unknown(),
        };
        self.graph().make(&name, &[])
    }

    /// The application's type that a path ends in.
    pub(super) fn own_type(&self, path: &syn::Path) -> Option<Name> {
        let (_, name) = path_end(path);
        (self.frame.program).named(&name, self.at.activation.own.as_ref())
    }

    pub(super) fn variant(&self, path: &syn::Path) -> Option<Variant<'a>> {
        let (program, (owner, name)) = (&self.frame.program, path_end(path));
        let foreign = |name: &str| {
            Some(Variant {
                name: name.to_owned(),
                own: None,
            })
        };
        let own = program.named(&owner, self.at.activation.own.as_ref());
        let is_in_type = owner.starts_with(char::is_uppercase);
        match name.as_str() {
            "Some" | "Ok" if own.is_none() => foreign(SOME),
            "None" | "Err" if own.is_none() => foreign(NONE),
            _ if !is_camel_case(&name) && own.is_none() => None,
            _ if own.is_none() && is_in_type => foreign(&format!("{owner}::{name}")),
            _ if own.is_none() && self.own_type(path).is_some() => None,
            _ => program.variant(own.as_ref(), &name).map(|own| Variant {
                name: format!("{}::{name}", own.0),
                own: Some(own),
            }),
        }
    }
}

impl Variant<'_> {
    pub(super) fn position(&self, member: &str) -> Option<usize> {
        let mut named = self.own.iter().flat_map(|(_, own)| &own.fields);
        let named = named.position(|field| field.ident.as_ref().is_some_and(|it| it == member));
        named.or(member.parse().ok())
    }
}

impl<'a> Kind<'a> {
    /// The kind of what an `Option` of this kind holds.
    pub(super) fn inside(self) -> Self {
        match self {
            Self::Closure(..) | Self::Builder(_) | Self::Shown(_) => self,
            _ => Self::Plain,
        }
    }
}

/// The last two segments of a path. The first is empty if there is only one.
pub(super) fn path_end(path: &syn::Path) -> (String, String) {
    let mut names = path.segments.iter().rev().map(|it| it.ident.to_string());
    let last = names.next().unwrap_or_default();
    (names.next().unwrap_or_default(), last)
}

fn is_camel_case(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && (name.len() < 3 || name.contains(char::is_lowercase))
}
