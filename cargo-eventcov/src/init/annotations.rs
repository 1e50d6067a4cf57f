//! Proposes `#[component]` lines.

use std::collections::BTreeMap;

use cargo_metadata::{Dependency, DependencyKind, Package};
use proc_macro2::LineColumn;

use super::{Change, Proposal};
use crate::audit::{Function, Scope};
use crate::cargo::Workspace;
use crate::error::{Error, Result};
use crate::files;

/// How one package writes the attribute.
#[derive(Debug)]
pub(super) struct Spelling {
    runtime: String,
    /// The path to egui, where the macro would not find it.
    egui: Option<String>,
}

impl Spelling {
    pub(super) fn of(workspace: &Workspace, package: &Package) -> Self {
        Self {
            runtime: runtime(package).map_or("eventcov".to_owned(), crate_name),
            egui: egui_path(workspace, package),
        }
    }

    fn attribute(&self, arguments: &str) -> String {
        let egui = self.egui.as_ref().map(|path| format!(", egui = {path}"));
        format!(
            "#[{}::component({arguments}{})]",
            self.runtime,
            egui.unwrap_or_default()
        )
    }
}

pub(super) fn runtime(package: &Package) -> Option<&Dependency> {
    dependencies(package).find(|dependency| dependency.name == "eventcov")
}

fn dependencies(package: &Package) -> impl Iterator<Item = &Dependency> {
    let all = package.dependencies.iter();
    all.filter(|dependency| dependency.kind == DependencyKind::Normal)
}

fn crate_name(dependency: &Dependency) -> String {
    let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
    name.replace('-', "_")
}

fn egui_path(workspace: &Workspace, package: &Package) -> Option<String> {
    let provides = |name: &str| eventcov_syntax::EGUI_PROVIDERS.contains(&&*name.replace('-', "_"));
    if dependencies(package).any(|dependency| provides(&crate_name(dependency))) {
        return None;
    }
    if let Some(egui) = dependencies(package).find(|dependency| dependency.name == "egui") {
        return Some(format!("::{}", crate_name(egui)));
    }
    let uses_egui = |dependency: &&Dependency| match workspace.member(dependency) {
        Some(member) => crate::audit::uses_egui(workspace, member),
        None => dependency.name.contains("egui"),
    };
    let provider = dependencies(package).find(|dependency| provides(&dependency.name));
    let provider = provider.or_else(|| dependencies(package).find(uses_egui))?;
    Some(format!("::{}::egui", crate_name(provider)))
}

/// `scopes` has the scope of each of the functions.
pub(super) fn propose(
    functions: &[Function],
    scopes: &[Scope],
    spelling: &Spelling,
    proposal: &mut Proposal,
) -> Result<Vec<Change>> {
    let functions = Vec::from_iter(functions.iter().zip(scopes));
    let mut changes = Vec::new();
    for of_file in functions.chunk_by(|(a, _), (b, _)| a.file == b.file) {
        let attributes = places(of_file);
        if attributes.is_empty() {
            continue;
        }
        proposal.attributes += attributes.len();
        for (function, _) in of_file.iter().filter(|(function, _)| wants_one(function)) {
            let sites = function.sites.iter();
            proposal.sites += sites.filter(|site| site.obstacle.is_none()).count();
        }
        let file = &of_file[0].0.file;
        let attributes = attributes
            .into_iter()
            .map(|(at, arguments)| (at, spelling.attribute(&arguments)));
        let text = insert(&files::read_text(file)?, attributes).ok_or_else(|| {
            Error::input("the file changed while it was read")
                .in_file(file)
                .help("try again")
        })?;
        changes.push(Change::to(file, &text)?);
    }
    Ok(changes)
}

fn wants_one(function: &Function) -> bool {
    let has_sites = function.sites.iter().any(|site| site.obstacle.is_none());
    has_sites && !function.is_component && function.position.start.is_some()
}

/// One attribute serves a whole impl, if most of its functions that draw would have the same.
/// Those of the others override it.
fn places(functions: &[(&Function, &Scope)]) -> BTreeMap<LineColumn, String> {
    let mut places = BTreeMap::new();
    for &(function, scope) in functions.iter().filter(|(function, _)| wants_one(function)) {
        let arguments = function.arguments(scope);
        let impl_start = function.position.impl_start;
        let siblings = || {
            functions
                .iter()
                .filter(|(it, _)| it.position.impl_start == impl_start)
        };
        let drawing = siblings().filter(|(sibling, _)| wants_one(sibling));
        let alike = drawing
            .clone()
            .filter(|(sibling, scope)| sibling.arguments(scope) == arguments)
            .count();
        // An attribute that names no component would inherit the impl's scope.
        let can_override = |(sibling, scope): &(&Function, &Scope)| {
            let own = sibling.arguments(scope);
            own == arguments || own.starts_with('"')
        };
        let is_shared = alike > 1
            && 2 * alike > drawing.clone().count()
            && drawing.clone().all(can_override)
            && siblings().all(|(sibling, _)| {
                !sibling.is_component && !sibling.is_handler && sibling.events == 0
            });
        let place = impl_start.filter(|_| is_shared).or(function.position.start);
        places.extend(place.map(|place| (place, arguments)));
    }
    places
}

/// Puts each attribute before the item at its place, on a line of its own if the item has one.
fn insert(
    text: &str,
    attributes: impl DoubleEndedIterator<Item = (LineColumn, String)>,
) -> Option<String> {
    let mut lines = Vec::from_iter(text.split_inclusive('\n').map(str::to_owned));
    for (place, attribute) in attributes.rev() {
        let line = lines.get_mut(place.line.checked_sub(1)?)?;
        let (offset, _) = line.char_indices().nth(place.column)?;
        let before = &line[..offset];
        let addition = if before.trim().is_empty() {
            format!("{attribute}\n{before}")
        } else {
            format!("{attribute} ")
        };
        line.insert_str(offset, &addition);
    }
    Some(lines.concat())
}
