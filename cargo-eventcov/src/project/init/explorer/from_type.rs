//! Works out the way to start the application from its `eframe::App`, or from the type that draws it.

use cargo_metadata::{Package, Target};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{FnArg, ImplItem, ImplItemFn, Item, ItemImpl, ReturnType, Visibility};

use super::Start;
use crate::project::audit::{Module, Reader, derives, last_name, mentions, type_name};
use crate::project::cargo::{folder, is_library};
use crate::support::files;

/// What a method that draws a whole application is called, from the likeliest.
const DRAWING: [&str; 5] = ["ui", "update", "draw", "show", "render"];

pub(super) fn start(package: &Package) -> Option<Start> {
    let mut targets = Vec::from_iter(
        package
            .targets
            .iter()
            .filter(|it| is_library(it) || it.is_bin()),
    );
    targets.sort_by_key(|target| target.is_bin());
    let crates = Vec::from_iter(targets.into_iter().map(|target| {
        let modules = Reader::default().read(target.src_path.as_std_path());
        Crate {
            package,
            target,
            modules: modules.into_iter().flatten().collect(),
        }
    }));
    (crates.iter().find_map(Crate::of_app)).or_else(|| crates.iter().find_map(Crate::of_method))
}

struct Crate<'a> {
    package: &'a Package,
    target: &'a Target,
    /// The first is its root.
    modules: Vec<Module>,
}

impl Crate<'_> {
    fn items(&self) -> impl Iterator<Item = (&Module, &Item)> {
        (self.modules.iter())
            .flat_map(|module| module.syntax.items.iter().map(move |it| (module, it)))
    }

    fn impls(&self) -> impl Iterator<Item = &ItemImpl> {
        self.items().filter_map(|(_, item)| match item {
            Item::Impl(block) => Some(block),
            _ => None,
        })
    }

    /// The methods that a test can call, each with its type.
    fn methods(&self) -> impl Iterator<Item = (String, &ImplItemFn)> {
        let members = self
            .impls()
            .flat_map(|it| it.items.iter().map(|item| (type_name(&it.self_ty), item)));
        members.filter_map(|(owner, member)| match member {
            ImplItem::Fn(method) if self.is_visible(&method.vis) => Some((owner, method)),
            _ => None,
        })
    }

    /// A binary's modules become the test's own.
    fn is_visible(&self, visibility: &Visibility) -> bool {
        match visibility {
            Visibility::Public(_) => true,
            Visibility::Restricted(to) => self.target.is_bin() && to.path.is_ident("crate"),
            Visibility::Inherited => false,
        }
    }

    fn of_app(&self) -> Option<Start> {
        let mut apps = self.impls().filter(|it| implements(it, "App"));
        apps.find_map(|app| {
            let name = type_name(&app.self_ty);
            let made = self.constructor(&name, true)?;
            let context = if made.contains("(context") || made.contains(" context") {
                "context"
            } else {
                "_"
            };
            self.start(&name, format!("Harness::new_eframe(|{context}| {made})"))
        })
    }

    fn of_method(&self) -> Option<Start> {
        let draws = |(owner, method): (String, &ImplItemFn)| {
            let rank = DRAWING.iter().position(|it| method.sig.ident == it)?;
            let [FnArg::Receiver(_), FnArg::Typed(surface)] =
                &Vec::from_iter(&method.sig.inputs)[..]
            else {
                return None;
            };
            let given = match type_name(&surface.ty).as_str() {
                "Ui" => "ui",
                "Context" => "ui.ctx()",
                _ => return None,
            };
            let (name, made) = (&method.sig.ident, self.constructor(&owner, false)?);
            let start = self.start(
                &owner,
                format!("Harness::new_ui_state(|ui, app| app.{name}({given}), {made})"),
            )?;
            Some((self.is_held(&owner), rank, start))
        };
        let best = self
            .methods()
            .filter_map(draws)
            .min_by_key(|it| (it.0, it.1));
        best.map(|(.., start)| start)
    }

    /// A type that another holds is only a piece of the application.
    fn is_held(&self, name: &str) -> bool {
        self.items().any(|(_, item)| matches!(item, Item::Struct(it) if mentions(it.fields.to_token_stream(), &[name])))
    }

    /// `new`, if a test has something to give each of its parameters, and else `default`.
    fn constructor(&self, name: &str, has_context: bool) -> Option<String> {
        let argument = |input: &FnArg| {
            let FnArg::Typed(typed) = input else {
                return None;
            };
            let has = |words: &[&str]| mentions(typed.ty.to_token_stream(), words);
            Some(match type_name(&typed.ty).as_str() {
                "CreationContext" if has_context => "context",
                "Context"
                    if has_context
                        && has(&["Context"])
                        && matches!(*typed.ty, syn::Type::Reference(_)) =>
                {
                    "&context.egui_ctx"
                }
                "Context" if has_context => "context.egui_ctx.clone()",
                "Option" | "Vec" | "String" | "bool" => "Default::default()",
                "PathBuf" => "folder.into()",
                _ if has(&["Path", "PathBuf"]) => "folder",
                own if self.has_default(own) && !matches!(*typed.ty, syn::Type::Reference(_)) => {
                    "Default::default()"
                }
                _ => return None,
            })
        };
        let new = self
            .methods()
            .find(|(owner, method)| owner == name && method.sig.ident == "new");
        let called = new.and_then(|(_, new)| {
            let arguments = new
                .sig
                .inputs
                .iter()
                .map(argument)
                .collect::<Option<Vec<_>>>()?;
            let may_fail =
                matches!(&new.sig.output, ReturnType::Type(_, it) if type_name(it) == "Result");
            Some(format!(
                "{name}::new({}){}",
                arguments.join(", "),
                if may_fail { ".unwrap()" } else { "" }
            ))
        });
        called.or_else(|| self.has_default(name).then(|| format!("{name}::default()")))
    }

    fn has_default(&self, name: &str) -> bool {
        self.items().any(|(_, item)| match item {
            Item::Struct(it) => {
                it.ident == name && derives(&it.attrs).contains(&"Default".to_owned())
            }
            Item::Impl(it) => implements(it, "Default") && type_name(&it.self_ty) == name,
            _ => false,
        })
    }

    fn start(&self, name: &str, harness: String) -> Option<Start> {
        let krate = match self.target.is_bin() {
            true => "crate".to_owned(),
            false => self.target.name.replace('-', "_"),
        };
        let path = [krate]
            .into_iter()
            .chain(self.path_to(name)?.iter().cloned());
        let import = format!("use {}::{name};", Vec::from_iter(path).join("::"));
        Some(Start {
            outside: if self.target.is_bin() {
                self.own_modules(name)?
            } else {
                Vec::new()
            },
            items: vec!["use egui_kittest::Harness;".to_owned(), import],
            state: Some(name.to_owned()),
            body: vec![harness],
        })
    }

    /// The shortest path of modules on which a test can name a type.
    fn path_to(&self, name: &str) -> Option<&[String]> {
        let offers = |item: &Item| match item {
            Item::Struct(it) => it.ident == name && self.is_visible(&it.vis),
            Item::Use(it) => {
                self.is_visible(&it.vis) && mentions(it.tree.to_token_stream(), &[name])
            }
            _ => false,
        };
        let is_open = |path: &[String]| {
            (0..path.len()).all(|depth| self.items().any(|(module, item)| {
                matches!(item, Item::Mod(it) if module.path == path[..depth] && it.ident == path[depth]
                    && (self.is_visible(&it.vis) || depth == 0 && self.target.is_bin()))
            }))
        };
        let offering = self
            .items()
            .filter(|(module, item)| offers(item) && is_open(&module.path));
        offering
            .map(|(module, _)| &module.path[..])
            .min_by_key(|path| path.len())
    }

    /// A test cannot use a binary, but it can declare the same modules, if those are all there is.
    fn own_modules(&self, name: &str) -> Option<Vec<String>> {
        let mut lines = vec!["#![allow(unused)]\n\n".to_owned()];
        for item in &self.modules.first()?.syntax.items {
            match item {
                Item::Mod(declared) => {
                    let module = self
                        .modules
                        .iter()
                        .find(|it| it.path == [declared.ident.to_string()]);
                    let Some(module) = module else { continue };
                    // With `path`, the submodules of `app.rs` would be looked for beside it.
                    let has_submodules = self
                        .modules
                        .iter()
                        .any(|it| it.path.len() > 1 && it.path.starts_with(&module.path));
                    (!has_submodules || module.file.ends_with("mod.rs")).then_some(())?;
                    let file = files::portable(&module.file, folder(self.package));
                    lines.push(format!("#[path = \"../{file}\"]\nmod {};", declared.ident));
                }
                Item::Use(import)
                    if !mentions(import.tree.to_token_stream(), &[name])
                        && self.is_visible(&import.vis) =>
                {
                    lines.push(item.span().source_text()?)
                }
                Item::Use(_) | Item::Fn(_) => {}
                _ => return None,
            }
        }
        Some(lines)
    }
}

fn implements(block: &ItemImpl, name: &str) -> bool {
    block
        .trait_
        .as_ref()
        .is_some_and(|(path, _)| last_name(path) == name)
}
