//! Reads the public members of egui's types from the source of each supported version.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use eventcov_tests::{Outcome, Project, cargo, files_in, repository};
use quote::ToTokens;
use syn::{FnArg, ImplItem, Item, Visibility};

/// The latest release of each supported version, beside the one that the workspace uses.
const OLDER: [&str; 7] = [
    "0.31.1", "0.32.3", "0.33.3", "0.34.3", "0.35.0", "0.36.2", "0.37.0",
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member {
    pub(crate) owner: String,
    pub(crate) name: String,
    pub(crate) is_public: bool,
    /// Those of a method, without `self`.
    pub(crate) parameters: Option<Vec<Parameter>>,
    /// The tokens of a method's body.
    pub(crate) body: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) is_closure: bool,
}

/// The methods, fields and variants of all versions.
pub(crate) static MEMBERS: LazyLock<BTreeSet<Member>> = LazyLock::new(|| {
    let mut members = BTreeSet::new();
    for manifest in manifests() {
        let files = files_in(&Path::new(&manifest).with_file_name("src"));
        for file in files
            .iter()
            .filter(|it| it.extension() == Some("rs".as_ref()))
        {
            let text = fs::read_to_string(file).unwrap();
            if OWNERS.iter().any(|owner| declares(&text, owner)) {
                members.extend(
                    syn::parse_file(&text)
                        .unwrap()
                        .items
                        .iter()
                        .flat_map(of_item),
                );
            }
        }
    }
    members.retain(|member| OWNERS.contains(&member.owner.as_str()));
    members
});

const OWNERS: [&str; 8] = [
    "Context",
    "Event",
    "InputState",
    "Painter",
    "PointerState",
    "RawInput",
    "Response",
    "Ui",
];

/// Parsing all of eight versions would take most of a minute.
fn declares(text: &str, owner: &str) -> bool {
    let heads = ["impl ", "impl crate::", "pub struct ", "pub enum "];
    heads
        .iter()
        .any(|head| text.contains(&format!("{head}{owner} {{")))
}

/// Has cargo download the sources, and builds nothing.
fn manifests() -> Vec<String> {
    let lock: toml::Table = fs::read_to_string(repository().join("Cargo.lock"))
        .unwrap()
        .parse()
        .unwrap();
    let mut locked = lock["package"].as_array().unwrap().iter();
    let current = locked.find(|package| package["name"].as_str() == Some("egui"));
    let versions = OLDER
        .into_iter()
        .chain(current.unwrap()["version"].as_str());

    let project = Project::empty("eguis");
    let mut manifest = "[workspace]\n[package]\nname = 'eguis'\n[dependencies]\n".to_owned();
    for (index, version) in versions.enumerate() {
        manifest += &format!(
            "v{index} = {{ package = 'egui', version = '={version}', default-features = false }}\n"
        );
    }
    project.write("Cargo.toml", manifest);
    project.write("src/lib.rs", "");
    let mut command = cargo();
    command.current_dir(project.root());
    command.args([
        "metadata",
        "--format-version=1",
        "--filter-platform=host-tuple",
    ]);
    let metadata = Outcome::of(&mut command).exits(0).json();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let eguis = packages.filter(|package| package["name"] == "egui");
    let manifests =
        Vec::from_iter(eguis.map(|it| it["manifest_path"].as_str().unwrap().to_owned()));
    assert_eq!(manifests.len(), OLDER.len() + 1);
    manifests
}

fn of_item(item: &Item) -> Vec<Member> {
    let member = |owner: &syn::Ident, name: &syn::Ident, is_public| Member {
        owner: owner.to_string(),
        name: name.to_string(),
        is_public,
        parameters: None,
        body: String::new(),
    };
    let is_public = |visibility: &Visibility| matches!(visibility, Visibility::Public(_));
    match item {
        Item::Struct(item) => (item.fields.iter())
            .filter_map(|it| Some(member(&item.ident, it.ident.as_ref()?, is_public(&it.vis))))
            .collect(),
        Item::Enum(item) => (item.variants.iter())
            .map(|variant| member(&item.ident, &variant.ident, true))
            .collect(),
        Item::Impl(item) if item.trait_.is_none() => {
            let syn::Type::Path(owner) = &*item.self_ty else {
                return Vec::new();
            };
            let owner = &owner.path.segments.last().unwrap().ident;
            let methods = item.items.iter().filter_map(|item| match item {
                ImplItem::Fn(method) if method.sig.receiver().is_some() => Some(Member {
                    parameters: Some(parameters(&method.sig)),
                    body: method.block.to_token_stream().to_string(),
                    ..member(owner, &method.sig.ident, is_public(&method.vis))
                }),
                _ => None,
            });
            methods.collect()
        }
        _ => Vec::new(),
    }
}

fn parameters(signature: &syn::Signature) -> Vec<Parameter> {
    let generics = &signature.generics;
    let bounds =
        quote::quote!(#generics).to_string() + &generics.where_clause.to_token_stream().to_string();
    let typed = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(typed),
        FnArg::Receiver(_) => None,
    });
    let parameter = |typed: &syn::PatType| {
        let written = typed.ty.to_token_stream().to_string();
        let pattern = typed.pat.to_token_stream().to_string();
        Parameter {
            name: pattern.trim_start_matches("mut ").to_owned(),
            is_closure: written.contains("Fn") || bounds.contains(&format!("{written} : Fn")),
        }
    };
    typed.map(parameter).collect()
}
