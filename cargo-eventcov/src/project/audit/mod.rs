//! Reads the source for interactive sites that no annotation covers.

mod advice;
mod attributes;
mod callees;
mod callers;
mod commands;
mod definitions;
mod functions;
mod helpers;
mod merged;
mod modules;
mod not_built;
mod outline;
mod pieces;
mod scope;
mod state;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use cargo_metadata::{Dependency, DependencyKind, Package, Target};
use eventcov_model::Diagnostic;
use eventcov_model::annotations::{Piece, Site};
use eventcov_model::ranking::StateUses;
use eventcov_model::report::{MergedSite, UnannotatedSite};
use serde::{Deserialize, Serialize};

pub(crate) use self::attributes::{derives, last_name, mentions, words};
pub(crate) use self::definitions::Definition;
pub(crate) use self::functions::{
    AuditedSite, Call, Code, Function, helpers_option, locate, sketch, unread_warning,
    with_large_stack,
};
use self::merged::Merged;
pub(crate) use self::merged::fixed as fixed_choices;
pub(crate) use self::modules::{Module, Reader};
pub(crate) use self::outline::type_name;
pub(crate) use self::scope::DeclaredScope;
use crate::project::cargo::{Workspace, is_library};
use crate::support::logging;

/// What an application's source holds beside its events. It is stored with each run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Audit {
    /// In the order of their places. A site's `function` and `name` survive moved lines.
    pub(crate) unannotated: Vec<UnannotatedSite>,
    /// The events that stand for several buttons.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) merged: Vec<MergedSite>,
    /// Files that could not be searched, and annotations that seem to give a wrong total.
    pub(crate) warnings: Vec<Diagnostic>,
    /// Those of the warnings that are about code that could not be searched.
    #[serde(default)]
    pub(crate) unsearched: Vec<Diagnostic>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pieces: Vec<Piece>,
    #[serde(default)]
    pub(crate) state: StateUses,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) toolkit: Option<Toolkit>,
}

/// How an application's manifest names egui.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Toolkit {
    /// The 38 of 0.38.
    pub(crate) version: u64,
    pub(crate) is_only_eframe: bool,
}

impl Toolkit {
    fn of(package: &Package) -> Option<Self> {
        let named = |name| package.dependencies.iter().find(|it| it.name == name);
        let (egui, eframe) = (named("egui"), named("eframe"));
        Some(Self {
            version: egui.or(eframe)?.req.comparators.first()?.minor?,
            is_only_eframe: egui.is_none(),
        })
    }
}

/// Reads each crate once, however many applications use it.
#[derive(Debug)]
pub(crate) struct Auditor<'a> {
    workspace: &'a Workspace,
    crates: HashMap<&'a Path, Code>,
}

impl<'a> Auditor<'a> {
    pub(crate) fn new(workspace: &'a Workspace) -> Self {
        for package in &workspace.packages {
            for runtime in package
                .dependencies
                .iter()
                .filter(|it| it.name == "eventcov")
            {
                eventcov_syntax::add_crate_name(runtime.rename.as_ref().unwrap_or(&runtime.name));
                // It may re-export the annotations.
                eventcov_syntax::add_crate_name(&package.name);
            }
        }
        Self {
            workspace,
            crates: HashMap::new(),
        }
    }

    /// Audits the libraries of `packages`, and the programs of those that are `own`. There is no
    /// audit of an application that does not use egui.
    pub(crate) fn audit(
        &mut self,
        packages: &[&'a Package],
        own: &[&Package],
        binary: Option<&str>,
    ) -> Option<Audit> {
        let workspace = self.workspace;
        let packages = packages
            .iter()
            .filter(|package| uses_egui(workspace, package));
        let targets = targets(packages.copied(), own, binary);
        (!targets.is_empty()).then(|| Audit::of(self.code(targets)))
    }

    /// The same, with the events that a build lacks. `is_built` says which programs it holds.
    pub(crate) fn audit_build(
        &mut self,
        packages: &[&'a Package],
        own: &[&Package],
        binary: Option<&str>,
        is_built: impl Fn(&Target) -> bool,
        sites: &[Site],
    ) -> Option<Audit> {
        let mut audit = self.audit(packages, own, binary)?;
        let mut targets = targets(self.annotated(packages), own, binary);
        targets.retain(|target| is_library(target) || is_built(target));
        let code = self.code(targets);
        (audit.unannotated).extend(not_built::sites(&code, sites));
        audit.toolkit = own.iter().chain(packages).find_map(|it| Toolkit::of(it));
        audit.state = logging::timed("followed the uses of state", || {
            state::uses(&code.facts, &state::places(sites))
        });
        audit
            .unannotated
            .sort_by(|a, b| a.location.cmp(&b.location));
        Some(audit)
    }

    /// The same crates' definitions, and those of any other that may hold annotations.
    pub(crate) fn definitions(
        &mut self,
        packages: &[&'a Package],
        own: &[&Package],
        binary: Option<&str>,
    ) -> Vec<Definition> {
        let targets = targets(self.annotated(packages), own, binary);
        self.code(targets).definitions
    }

    /// The packages that may hold annotations.
    fn annotated(&self, packages: &[&'a Package]) -> impl Iterator<Item = &'a Package> {
        packages.iter().copied().filter(|package| {
            let mut dependencies = package.dependencies.iter();
            dependencies.any(|it| it.name == "eventcov") || uses_egui(self.workspace, package)
        })
    }

    /// A file that several of the targets share is there once.
    fn code(&mut self, targets: impl IntoIterator<Item = &'a Target>) -> Code {
        let mut all = Code::default();
        let mut seen = HashSet::new();
        for target in targets {
            let first_file = target.src_path.as_std_path();
            let read = || Code::read(&target.name, first_file, &self.workspace.root);
            let code = self.crates.entry(first_file).or_insert_with(read);
            let functions = code.functions.iter();
            let unseen = functions.filter(|function| seen.insert(function.location.clone()));
            all.functions.extend(unseen.cloned());
            all.definitions.extend_from_slice(&code.definitions);
            all.commands.extend(&code.commands);
            all.facts.extend(&code.facts);
            all.sure_calls.extend_from_slice(&code.sure_calls);
            all.warnings.extend_from_slice(&code.warnings);
        }
        all
    }
}

fn targets<'a>(
    packages: impl Iterator<Item = &'a Package>,
    own: &[&Package],
    binary: Option<&str>,
) -> Vec<&'a Target> {
    let mut targets = Vec::new();
    for package in packages {
        let is_own = own.iter().any(|own| own.id == package.id);
        let is_included = |target: &&Target| {
            let is_another = target.is_bin() && binary.is_some_and(|name| name != target.name);
            is_library(target) || is_own && is_program(target) && !is_another
        };
        targets.extend(package.targets.iter().filter(is_included));
    }
    targets
}

/// An example is part of a model only if cargo tests it.
pub(crate) fn is_program(target: &Target) -> bool {
    target.is_bin() || target.is_example() && target.test
}

/// Elsewhere, a method named `changed` or `clicked` is no sign of a widget.
pub(crate) fn uses_egui(workspace: &Workspace, package: &Package) -> bool {
    let is_normal = |dependency: &Dependency| dependency.kind == DependencyKind::Normal;
    let reached = workspace.closure([package], |_, dependency| is_normal(dependency));
    let mut dependencies = reached.iter().flat_map(|package| &package.dependencies);
    dependencies.any(|it| is_normal(it) && (it.name.contains("egui") || it.name == "eframe"))
}

/// Settles the sites that depend on other functions: input that is handed on, and helpers.
pub(crate) fn follow_calls(functions: &mut [Function]) {
    callees::drop_followed(functions);
    helpers::find_helpers(functions);
}

impl Audit {
    fn of(mut code: Code) -> Self {
        follow_calls(&mut code.functions);
        let scopes = callers::scopes(&code.functions);
        let functions = code.functions.iter().zip(&scopes);
        let mut unannotated =
            Vec::from_iter(functions.flat_map(|(function, scope)| advice::sites(function, scope)));
        unannotated.sort_by(|a, b| a.location.cmp(&b.location));
        let mut warnings = code.warnings.clone();
        warnings.extend(advice::warnings(&code.functions, &scopes));
        let merged = Merged::find(&code.functions);
        warnings.extend(merged.warnings);
        warnings.extend(commands::misplaced(&code, &scopes));
        Self {
            unannotated,
            merged: merged.sites,
            warnings,
            pieces: pieces::pieces(&code.functions, &code.sure_calls),
            unsearched: code.warnings,
            state: StateUses::default(),
            toolkit: None,
        }
    }
}
