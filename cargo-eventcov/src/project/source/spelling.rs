//! How a package reaches eventcov and egui.

use std::collections::BTreeSet;

use cargo_metadata::{Dependency, DependencyKind, Package};
use eventcov_model::Diagnostic;

use crate::project::cargo::Workspace;

/// How one package writes the attributes.
#[derive(Debug)]
pub(crate) struct Spelling {
    runtime: String,
    /// The path to egui, where the macro would not find it.
    egui: Option<String>,
}

impl Spelling {
    pub(crate) fn of(workspace: &Workspace, package: &Package) -> Self {
        Self {
            runtime: runtime(package).map_or("eventcov".to_owned(), crate_name),
            egui: egui_path(workspace, package),
        }
    }

    /// The path of one of the macros.
    pub(crate) fn path(&self, name: &str) -> String {
        format!("{}::{name}", self.runtime)
    }

    pub(crate) fn egui_option(&self) -> Option<String> {
        self.egui.as_ref().map(|path| format!("egui = {path}"))
    }
}

pub(crate) fn runtime(package: &Package) -> Option<&Dependency> {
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

fn provides(name: &str) -> bool {
    eventcov_syntax::EGUI_PROVIDERS.contains(&&*name.replace('-', "_"))
}

/// Says which feature to build with, if the package has no egui by default.
pub(crate) fn feature_needed(package: &Package) -> Option<Diagnostic> {
    let providers = Vec::from_iter(dependencies(package).filter(|it| provides(&it.name)));
    let enables_egui = |feature: &str| {
        let enabled = enabled_by(feature, package);
        let mut keys = providers
            .iter()
            .map(|it| it.rename.as_ref().unwrap_or(&it.name));
        keys.any(|key| enabled.contains(&format!("dep:{key}")))
    };
    if providers.iter().any(|it| !it.optional) || enables_egui("default") {
        return None;
    }
    let features = package.features.keys().filter(|it| enables_egui(it));
    let least = features.min_by_key(|it| enabled_by(it, package).len())?;
    let name = &package.name;
    let message = format!("`{name}` uses egui only with a feature, and has no events without it");
    let fix = format!("give every `cargo eventcov` command `--features {name}/{least}`");
    Some(Diagnostic::warning(message, fix))
}

/// A feature and all that it turns on, with each optional dependency as `dep:name`.
fn enabled_by(feature: &str, package: &Package) -> BTreeSet<String> {
    let (mut enabled, mut pending) = (BTreeSet::new(), vec![feature.to_owned()]);
    while let Some(entry) = pending.pop() {
        let implied = package.features.get(&entry).into_iter().flatten().cloned();
        let owner = entry
            .split_once('/')
            .map(|(owner, _)| format!("dep:{owner}"));
        if enabled.insert(entry) {
            pending.extend(implied.chain(owner));
        }
    }
    enabled
}

fn egui_path(workspace: &Workspace, package: &Package) -> Option<String> {
    // An attribute on an impl also expands in a build that leaves out egui and the methods that draw.
    let is_found = |it: &Dependency| provides(&crate_name(it)) && !it.optional;
    if dependencies(package).any(is_found) {
        return None;
    }
    if let Some(egui) = dependencies(package).find(|dependency| dependency.name == "egui") {
        return Some(format!("::{}", crate_name(egui)));
    }
    let uses_egui = |dependency: &&Dependency| match workspace.member(dependency) {
        Some(member) => crate::project::audit::uses_egui(workspace, member),
        None => dependency.name.contains("egui"),
    };
    let provider = dependencies(package).find(|dependency| provides(&dependency.name));
    let provider = provider.or_else(|| dependencies(package).find(uses_egui))?;
    Some(format!("::{}::egui", crate_name(provider)))
}
