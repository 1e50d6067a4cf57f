//! Reads the source for interactive sites that no annotation covers.

mod attributes;
mod callers;
mod definitions;
mod functions;
mod modules;
mod outline;
mod scope;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use cargo_metadata::{Dependency, DependencyKind, Package, Target};
use eventcov_model::Diagnostic;
use eventcov_model::report::UnannotatedSite;
use serde::{Deserialize, Serialize};

use self::callers::Delegation;
pub(crate) use self::callers::scopes;
pub(crate) use self::definitions::Definition;
pub(crate) use self::functions::{Code, Function};
pub(crate) use self::scope::Scope;
use crate::cargo::{Workspace, is_library};

/// What an application's source holds beside its events. It is stored with each run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Audit {
    /// In the order of their places. A site's `function` and `name` survive moved lines.
    pub(crate) unannotated: Vec<UnannotatedSite>,
    /// Files that could not be searched, and helpers that seem to lack a scope.
    pub(crate) warnings: Vec<Diagnostic>,
    /// Those of the warnings that are about code that could not be searched.
    #[serde(default)]
    pub(crate) unsearched: Vec<Diagnostic>,
}

/// Reads each crate once, however many applications use it.
#[derive(Debug)]
pub(crate) struct Auditor<'a> {
    workspace: &'a Workspace,
    crates: HashMap<&'a Path, Code>,
}

impl<'a> Auditor<'a> {
    pub(crate) fn new(workspace: &'a Workspace) -> Self {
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

    /// The same crates' definitions, and those of any other that may hold annotations.
    pub(crate) fn definitions(
        &mut self,
        packages: &[&'a Package],
        own: &[&Package],
        binary: Option<&str>,
    ) -> Vec<Definition> {
        let workspace = self.workspace;
        let packages = packages.iter().filter(|package| {
            let mut dependencies = package.dependencies.iter();
            dependencies.any(|it| it.name == "eventcov") || uses_egui(workspace, package)
        });
        self.code(targets(packages.copied(), own, binary))
            .definitions
    }

    /// A file that several of the targets share is there once.
    pub(crate) fn code(&mut self, targets: impl IntoIterator<Item = &'a Target>) -> Code {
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

impl Audit {
    fn of(code: Code) -> Self {
        let Code {
            functions,
            mut warnings,
            ..
        } = code;
        let unsearched = warnings.clone();
        let scopes = scopes(&functions);
        let mut unannotated = Vec::new();
        for (function, scope) in functions.iter().zip(&scopes) {
            unannotated.extend(sites(function, scope));
            warnings.extend(missing_scope(function, scope));
        }
        let delegations = callers::delegations(&functions);
        warnings.extend(delegations.iter().filter_map(undeclared_container));
        warnings.extend(callers::shared_widgets(&functions).map(shared_widget));
        unannotated.sort_by(|a, b| a.location.cmp(&b.location));
        Self {
            unannotated,
            warnings,
            unsearched,
        }
    }
}

fn sites(function: &Function, scope: &Scope) -> impl Iterator<Item = UnannotatedSite> {
    function.sites.iter().map(move |site| UnannotatedSite {
        location: site.location.clone(),
        function: Some(function.position.path.clone()),
        name: site.name.clone(),
        fix: match site.obstacle {
            Some(obstacle) => format!(
                "`#[component]` passes this over, since {obstacle}: mark it with \
                 `eventcov::event!`, or its statement with `#[event(skip = \"why\")]`"
            ),
            None => format!(
                "put `#[eventcov::component({})]` on `{}`",
                function.arguments(scope),
                function.name
            ),
        },
    })
}

/// A helper inherits nothing from its callers, so its events are in the wrong place.
fn missing_scope(function: &Function, scope: &Scope) -> Option<Diagnostic> {
    if function.events == 0 || *scope == function.scope {
        return None;
    }
    let fix = if function.position.is_unplaced_handler {
        format!("add `{}` to its `#[handler]`", scope.as_handler()?)
    } else if function.is_component {
        format!(
            "annotate it `#[eventcov::component({})]`",
            scope.as_component()
        )
    } else {
        return None;
    };
    let message = format!(
        "`{}` is only called from inside {}, but its events are directly in {}",
        function.name,
        scope.describe(),
        function.scope.describe()
    );
    Some(Diagnostic::warning(message, fix).at(function.location.clone()))
}

/// A test of any one of these widgets would cover them all.
fn shared_widget((function, labels): (&Function, BTreeSet<&str>)) -> Diagnostic {
    let examples = Vec::from_iter(labels.iter().take(2).map(|label| format!("{label:?}")));
    let message = format!(
        "`{}` is called with {} labels, such as {}, but all its calls share their events",
        function.name,
        labels.len(),
        examples.join(" and ")
    );
    let fix = "annotate it `#[eventcov::handler(forwards)]` instead, and put `#[event]` on each \
               call; if they are one event, give its widget a `name`";
    Diagnostic::warning(message, fix).at(function.location.clone())
}

/// The macro sees no site in a container whose contents a helper draws, and so asks for no scope.
fn undeclared_container(delegation: &Delegation<'_>) -> Option<Diagnostic> {
    let Delegation {
        caller,
        container,
        helper: function,
    } = delegation;
    if caller.is_component && container.holds_sites {
        // That is an error of the model already.
        return None;
    }
    let name = callers::dialog_name(container, caller);
    let mut fix = format!(
        "annotate both `{}` and `{}` with `#[eventcov::component({name:?})]`",
        caller.name, function.name
    );
    if container.kind != "Modal" {
        let window = eventcov_syntax::slug(container.title.as_deref().unwrap_or(&name));
        fix += &format!(
            " if it is used modally, or else with `#[eventcov::component(\"Main\", window = {window:?})]`"
        );
    }
    let message = format!(
        "`{}` draws events inside this {}, which has no scope",
        function.name, container.kind
    );
    Some(Diagnostic::warning(message, fix).at(container.location.clone()))
}
