//! The kinds of value that hold egui's input, as far as spelling tells them.

use std::collections::HashMap;

use syn::visit::{self, Visit};
use syn::{GenericArgument, Ident, PathArguments, Type, UseTree};

use crate::EGUI_PROVIDERS;
use crate::tree::path_end;

#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    /// An `InputState`.
    State,
    /// A `RawInput`.
    Raw,
    /// A `PointerState`.
    Pointer,
    Response,
    /// One `Event`, or a list, an iterator or an option of them.
    Events,
    /// A parameter that is a `Key`. It may be one that was pressed, or one to ask for.
    Key,
    /// The key of an `Event::Key`.
    PressedKey,
    /// Whether the key of this site was pressed.
    Fired(usize),
    Tuple(Vec<Option<Source>>),
}

impl Source {
    pub(crate) fn of_type(written: &Type) -> Option<Self> {
        const LISTS: [&str; 4] = ["Vec", "VecDeque", "Iter", "Option"];
        match written {
            Type::Reference(reference) => Self::of_type(&reference.elem),
            Type::Slice(slice) => Self::of_type(&slice.elem).filter(|it| *it == Self::Events),
            Type::Path(syn::TypePath { path, .. }) => match &path.segments.last()?.arguments {
                PathArguments::AngleBracketed(generics) if LISTS.contains(&&*path_end(path).1) => {
                    let GenericArgument::Type(element) = generics.args.last()? else {
                        return None;
                    };
                    Self::of_type(element).filter(|it| *it == Self::Events)
                }
                _ => Self::of_path(path),
            },
            _ => None,
        }
    }

    /// Many crates have an `Event` or a `Response`, so those count only with egui's name in front.
    fn of_path(path: &syn::Path) -> Option<Self> {
        let is_egui = is_egui(path);
        match path_end(path).1.as_str() {
            _ if !is_egui && path.segments.len() > 1 => None,
            "Event" => is_egui.then_some(Self::Events),
            "Response" => is_egui.then_some(Self::Response),
            name => Self::named(name),
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "InputState" => Self::State,
            "RawInput" => Self::Raw,
            "PointerState" => Self::Pointer,
            "Response" => Self::Response,
            "Key" => Self::Key,
            _ => return None,
        })
    }

    pub(crate) fn is_key(&self) -> bool {
        matches!(self, Self::Key | Self::PressedKey)
    }

    /// The source of a tuple's element.
    pub(crate) fn element(&self, index: usize) -> Option<&Self> {
        match self {
            Self::Tuple(elements) => elements.get(index)?.as_ref(),
            _ => None,
        }
    }
}

/// Whether a path leads through egui.
pub(crate) fn is_egui(path: &syn::Path) -> bool {
    path.segments.iter().any(|it| is_provider(&it.ident))
}

fn is_provider(name: &Ident) -> bool {
    EGUI_PROVIDERS.iter().any(|provider| name == provider)
}

/// Where the names of a file come from. A macro sees one item, so only the audit knows this.
#[derive(Default)]
pub(crate) struct Imports {
    /// Whether each name that the file imports or defines is egui's.
    names: HashMap<String, bool>,
    /// A `*` may bring in egui's names.
    has_glob: bool,
}

impl Imports {
    pub(crate) fn of(file: &syn::File) -> Self {
        let mut imports = Self::default();
        imports.visit_file(file);
        imports
    }

    pub(crate) fn may_be_egui(&self, name: &str) -> bool {
        self.names.get(name).copied().unwrap_or(self.has_glob)
    }

    pub(crate) fn is_foreign(&self, name: &str) -> bool {
        self.names.get(name) == Some(&false)
    }

    fn add(&mut self, name: &Ident, is_egui: bool) {
        *self.names.entry(name.to_string()).or_default() |= is_egui;
    }

    fn add_tree(&mut self, tree: &UseTree, is_egui: bool, is_local: bool) {
        match tree {
            UseTree::Path(step) => {
                let is_local = is_local || step.ident == "crate" || step.ident == "super";
                self.add_tree(&step.tree, is_egui || is_provider(&step.ident), is_local);
            }
            UseTree::Name(name) => self.add(&name.ident, is_egui),
            UseTree::Rename(alias) => self.add(&alias.rename, is_egui),
            UseTree::Glob(_) => self.has_glob |= is_egui || is_local,
            UseTree::Group(group) => {
                (group.items.iter()).for_each(|tree| self.add_tree(tree, is_egui, is_local));
            }
        }
    }
}

impl Visit<'_> for Imports {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Use(import) => self.add_tree(&import.tree, false, false),
            syn::Item::Enum(own) => self.add(&own.ident, false),
            syn::Item::Struct(own) => self.add(&own.ident, false),
            _ => visit::visit_item(self, item),
        }
    }
}
