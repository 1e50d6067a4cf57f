//! The keys and the variants of `egui::Event` that a pattern matches.

use eventcov_protocol::Gesture;
use syn::parse::{Parse, ParseStream};
use syn::{BinOp, Expr, Ident, Member, Pat, Token};

use crate::keys::{self, KeyRead};
use crate::members::{self, Use};
use crate::names::string;
use crate::sources::{Source, is_egui};
use crate::tree::{conjuncts, path_end, referent, variable};

/// The input that one pattern asks for.
#[derive(Default)]
pub(crate) struct Matched<'a> {
    /// One for each gesture, each with the token that names it.
    pub(crate) reads: Vec<(&'a Ident, KeyRead)>,
    /// The variants that are neither events nor harmless, and whether each is evidently egui's.
    pub(crate) unknown: Vec<(&'a Ident, bool)>,
    /// The variables that it binds to input.
    pub(crate) variables: Vec<(&'a Ident, Source)>,
    /// It has an `Event::Key { .. }` or an `egui::Event`, so the value is one of egui's events.
    pub(crate) proves_events: bool,
    /// The variable of `Event::Text(text)`.
    text: Option<&'a Ident>,
    /// How many keys it names or binds.
    keys: usize,
}

impl<'a> Matched<'a> {
    /// `source` is what is known of the value.
    pub(crate) fn of(pattern: &'a Pat, source: Option<&Source>) -> Self {
        let mut matched = Self::default();
        matched.pattern(pattern, source);
        matched
    }

    /// Takes in the `if text == "+"` of `Event::Text(text)`.
    pub(crate) fn guard(&mut self, guard: &Expr) {
        let typed = conjuncts(guard)
            .into_iter()
            .find_map(|operand| match operand {
                Expr::Binary(binary) if matches!(binary.op, BinOp::Eq(_)) => {
                    let text = match referent(&binary.left) {
                        Expr::MethodCall(call) if call.method == "as_str" => &*call.receiver,
                        other => other,
                    };
                    string(&binary.right)
                        .filter(|_| self.text.is_some() && variable(text) == self.text)
                }
                _ => None,
            });
        let mut reads = self.reads.iter_mut().map(|(_, read)| read);
        if let Some(read) = reads.find(|read| read.gesture == Gesture::Text && typed.is_some()) {
            (read.identifier, read.shortcut) = (None, typed);
        }
    }

    fn pattern(&mut self, pattern: &'a Pat, source: Option<&Source>) {
        match pattern {
            Pat::Guard(guarded) => {
                self.pattern(&guarded.pat, source);
                self.guard(&guarded.guard);
            }
            Pat::Paren(inner) => self.pattern(&inner.pat, source),
            Pat::Reference(inner) => self.pattern(&inner.pat, source),
            Pat::Type(typed) => {
                self.pattern(&typed.pat, Source::of_type(&typed.ty).as_ref().or(source));
            }
            Pat::Or(any) => any.cases.iter().for_each(|it| self.pattern(it, source)),
            Pat::Slice(slice) => slice.elems.iter().for_each(|it| self.pattern(it, source)),
            Pat::Tuple(tuple) => {
                let elements = tuple.elems.iter().enumerate();
                let mut is_aligned = true;
                for (index, element) in elements {
                    is_aligned &= !matches!(element, Pat::Rest(_));
                    let source = source.and_then(|it| it.element(index));
                    self.pattern(element, source.filter(|_| is_aligned));
                }
            }
            Pat::Ident(name) if is_variant(&name.ident) && name.subpat.is_none() => {
                self.path(&name.ident.clone().into(), &name.ident, source);
            }
            Pat::Ident(name) => {
                self.keys += usize::from(source.is_some_and(Source::is_key));
                (self.variables).extend(source.map(|source| (&name.ident, source.clone())));
                (name.subpat.iter()).for_each(|(_, inner)| self.pattern(inner, source));
            }
            Pat::Path(constant) => self.whole_path(&constant.path, source),
            Pat::TupleStruct(variant) => {
                let is_option = variant.path.is_ident("Some");
                if !is_option {
                    self.whole_path(&variant.path, source);
                }
                if let ("Text", Some(Pat::Ident(text))) =
                    (&*path_end(&variant.path).1, variant.elems.first())
                {
                    self.text = Some(&text.ident);
                }
                (variant.elems.iter())
                    .for_each(|it| self.pattern(it, source.filter(|_| is_option)));
            }
            Pat::Struct(variant) => self.structure(variant, source),
            _ => {}
        }
    }

    fn structure(&mut self, variant: &'a syn::PatStruct, source: Option<&Source>) {
        let (owner, name) = path_end(&variant.path);
        let is_key = name == "Key" && (owner == "Event" || source == Some(&Source::Events));
        let keys = self.keys;
        for field in &variant.fields {
            let holds_key = matches!(&field.member, Member::Named(it)
                if is_key && (it == "key" || it == "physical_key"));
            self.pattern(&field.pat, holds_key.then_some(&Source::PressedKey));
        }
        self.proves_events |= is_key && self.keys > keys;
        if !is_key || self.keys == keys {
            self.whole_path(&variant.path, source);
        }
    }

    fn whole_path(&mut self, path: &'a syn::Path, source: Option<&Source>) {
        if let Some(last) = path.segments.last() {
            self.path(path, &last.ident, source);
        }
    }

    fn path(&mut self, path: &syn::Path, name: &'a Ident, source: Option<&Source>) {
        let is_event = path_end(path).0 == "Event";
        let is_evident = is_event && is_egui(path) || source == Some(&Source::Events);
        self.proves_events |= is_evident;
        let read = if let Some(key) = keys::named(path, "Key", source.is_some_and(Source::is_key)) {
            self.keys += 1;
            key
        } else {
            match members::of_event(&name.to_string()) {
                _ if !is_event && !is_evident => return,
                Use::Harmless => return,
                Use::Measures(gesture) => KeyRead {
                    is_evident,
                    ..KeyRead::of(gesture, name.to_string())
                },
                _ => return self.unknown.push((name, is_evident)),
            }
        };
        // Alternative keys run the same code. One that starts with `Key::` stands for them all.
        match (self.reads.iter_mut()).find(|(_, other)| other.gesture == read.gesture) {
            Some(other) if other.1.is_indirect && !read.is_indirect => *other = (name, read),
            Some(_) => {}
            None => self.reads.push((name, read)),
        }
    }
}

fn is_variant(name: &Ident) -> bool {
    name != "None" && name.to_string().starts_with(char::is_uppercase)
}

/// The arguments of `matches!`.
pub(crate) struct Matches {
    pub(crate) value: Expr,
    pub(crate) pattern: Pat,
    pub(crate) guard: Option<Expr>,
}

impl Parse for Matches {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let value = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse());
        let guard = guard.transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self {
            value,
            pattern,
            guard,
        })
    }
}
