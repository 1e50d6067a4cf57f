//! Sorts a build's annotations into applications.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::{Package, Target, TargetKind};
use eventcov_model::annotations::{AssemblyOptions, Role, Site};
use serde::{Deserialize, Serialize};

use crate::project::audit::{Audit, Auditor, Definition};
use crate::project::cargo::{Build, Executable, explorer, library};
use crate::project::fingerprints::Fingerprints;
use crate::project::settings::Settings;
use crate::support::error::{Error, Exit, Result};
use crate::support::terminal;

/// A binary with the workspace's packages that it uses, or a library that no binary uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Application {
    pub(crate) name: String,
    /// Its packages, its own first.
    pub(crate) packages: Vec<String>,
    /// The binary that it is, if it is one.
    pub(crate) binary: Option<String>,
    pub(crate) options: AssemblyOptions,
    pub(crate) sites: Vec<Site>,
    /// There is none of an application that does not use egui.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) audit: Option<Audit>,
    #[serde(default)]
    pub(crate) definitions: Vec<Definition>,
    #[serde(default)]
    pub(crate) fingerprints: Fingerprints,
}

/// The build's applications, by name. There is at least one.
pub(crate) fn find(build: &Build<'_>, settings: &Settings) -> Result<Vec<Application>> {
    gather(build, settings, BTreeSet::new())
}

/// The same, and the packages that the explorer walks though they have no annotations.
pub(crate) fn find_with_explored(
    build: &Build<'_>,
    settings: &Settings,
) -> Result<Vec<Application>> {
    let is_unannotated = |package: &&Package| {
        let reached = build.workspace.closure([*package], |_, _| true);
        let mut events = build.sites().filter(|(_, site)| is_event(site));
        !events.any(|(_, site)| reached.iter().any(|it| *it.name == site.package))
    };
    let explored = build
        .workspace
        .selected()
        .filter(|it| explorer(it).is_some());
    let names = explored
        .filter(is_unannotated)
        .map(|it| it.name.to_string());
    gather(build, settings, names.collect())
}

/// Each of the `unannotated` packages is one application.
fn gather(
    build: &Build<'_>,
    settings: &Settings,
    unannotated: BTreeSet<String>,
) -> Result<Vec<Application>> {
    warn_of_outsiders(build);
    let mut specs = defaults(build);
    configure(&mut specs, build, settings)?;
    let mut auditor = Auditor::new(build.workspace);
    let mut applications: Vec<_> = specs
        .iter()
        .map(|spec| spec.fill(build, &mut auditor))
        .collect();
    for it in &applications {
        tracing::debug!(application = it.name, packages = ?it.packages, sites = it.sites.len(), "gathered the annotations");
    }
    let first_of = |name: &String| {
        applications
            .iter()
            .find(|it| it.options.own_package == *name)
    };
    let unannotated = Vec::from_iter(unannotated.iter().filter_map(first_of).cloned());
    applications.retain(|application| application.sites.iter().any(is_event));
    // A package that only tests an application is not a second one.
    let covered: BTreeSet<_> = (applications.iter())
        .filter(|application| application.is_its_own())
        .flat_map(|application| application.sites.iter().map(|site| site.key))
        .collect();
    applications.retain(|application| {
        application.is_its_own()
            || application
                .sites
                .iter()
                .any(|site| !covered.contains(&site.key))
    });
    applications.extend(unannotated);
    if applications.is_empty() {
        return Err(no_annotations(build));
    }
    applications.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(applications)
}

impl Application {
    /// Whether the tests of a package, or of one of its binaries, test this application. Those of
    /// another application do not, even where they perform an event that the two share.
    pub(crate) fn is_tested_by(&self, package: &str, binary: Option<&str>, all: &[Self]) -> bool {
        let is_own = |application: &Self| application.options.own_package == package;
        if is_own(self) && self.binary.is_some() && binary.is_some() {
            return self.binary.as_deref() == binary;
        }
        self.packages.iter().any(|used| used == package) || !all.iter().any(is_own)
    }

    /// Its packages, less ours: a workspace may hold those too.
    pub(crate) fn own_code(&self) -> impl Iterator<Item = &String> {
        const OURS: [&str; 4] = [
            "eventcov",
            "eventcov-macros",
            "eventcov-protocol",
            "eventcov-syntax",
        ];
        self.packages
            .iter()
            .filter(|name| !OURS.contains(&name.as_str()))
    }

    fn is_its_own(&self) -> bool {
        let own = &self.options.own_package;
        self.binary.is_some() || self.sites.iter().any(|site| site.package == *own)
    }
}

/// An application, before its sites are gathered.
struct ApplicationSpec<'a> {
    name: String,
    /// Its own package, and those that the settings list with it.
    listed: Vec<&'a Package>,
    binary: Option<String>,
    root: Option<String>,
}

fn defaults<'a>(build: &Build<'a>) -> Vec<ApplicationSpec<'a>> {
    let spec = |package: &'a Package, binary: Option<&String>| ApplicationSpec {
        name: binary.cloned().unwrap_or_else(|| package.name.to_string()),
        listed: vec![package],
        binary: binary.cloned(),
        root: None,
    };
    let mut specs = Vec::new();
    for package in build.workspace.selected() {
        let executables = build.executables.iter().map(|(executable, _)| executable);
        let binaries = executables.filter(|file| {
            file.package == *package.name && file.kind == TargetKind::Bin && !file.is_test
        });
        specs.extend(binaries.map(|binary| spec(package, Some(&binary.name))));
    }
    let used = build.used_by(specs.iter().map(|spec| spec.listed[0]));
    let unused = build
        .workspace
        .selected()
        .filter(|package| used.iter().all(|it| it.id != package.id));
    specs.extend(unused.map(|package| spec(package, None)));

    let names: Vec<String> = specs.iter().map(|spec| spec.name.clone()).collect();
    for spec in specs.iter_mut().filter(|spec| spec.binary.is_some()) {
        if names.iter().filter(|name| **name == spec.name).count() > 1 {
            spec.name = format!("{}/{}", spec.listed[0].name, spec.name);
        }
    }
    specs
}

/// Applies `[applications]`. An entry whose own package is not selected is only checked.
fn configure<'a>(
    specs: &mut Vec<ApplicationSpec<'a>>,
    build: &Build<'a>,
    settings: &Settings,
) -> Result<()> {
    let workspace = build.workspace;
    let package_names = || {
        workspace
            .packages
            .iter()
            .map(|package| package.name.as_str())
    };
    for (key, entry) in &settings.applications {
        let name = key.get_ref();
        let mut listed = Vec::new();
        for package in &entry.packages {
            listed.push(workspace.package(package.get_ref()).ok_or_else(|| {
                let cause = format!("the workspace has no package `{package}`");
                settings
                    .error(package, cause)
                    .suggest(package.get_ref(), package_names())
            })?);
        }
        let Some(own) = listed.first() else {
            let targets = workspace
                .packages
                .iter()
                .flat_map(|package| &package.targets);
            let binaries = targets
                .filter(|target| target.is_bin())
                .map(|target| &*target.name);
            let known: BTreeSet<&str> = package_names().chain(binaries).collect();
            match specs.iter_mut().find(|spec| spec.name == *name) {
                Some(spec) => spec.root = entry.root.clone(),
                None if known.contains(name.as_str()) => {}
                None => {
                    let cause =
                        format!("`{name}` is no binary or package, and lists no `packages`");
                    return Err(settings.error(key, cause).suggest(name, known));
                }
            }
            continue;
        };
        if !workspace.is_selected(&own.name) {
            continue;
        }
        let is_binary = own
            .targets
            .iter()
            .any(|target| target.is_bin() && target.name == *name);
        specs.retain(|spec| {
            let is_listed = listed.iter().any(|package| package.id == spec.listed[0].id);
            let is_another = is_binary && spec.binary.is_some()
                || settings.applications.contains_key(spec.name.as_str());
            spec.name != *name && (!is_listed || is_another)
        });
        specs.push(ApplicationSpec {
            name: name.clone(),
            listed,
            binary: is_binary.then(|| name.clone()),
            root: entry.root.clone(),
        });
    }
    Ok(())
}

impl<'a> ApplicationSpec<'a> {
    fn fill(&self, build: &Build<'a>, auditor: &mut Auditor<'a>) -> Application {
        let packages = build.used_by(self.listed.iter().copied());
        let mut sites = BTreeMap::new();
        for (index, package) in packages.iter().enumerate() {
            let held = build
                .sites()
                .filter(|(_, site)| site.package == *package.name);
            let mut held: Vec<_> = held.collect();
            if index >= self.listed.len() {
                keep_library_sites(&mut held, package);
            } else if let Some(binary) = &self.binary {
                held.retain(|(holder, site)| {
                    holder.kind != TargetKind::Bin
                        || holder.name == *binary
                        || !holder.may_own(site)
                });
            }
            for (_, site) in held {
                sites.entry(site.key).or_insert(site);
            }
        }
        let names = |packages: &[&Package]| packages.iter().map(|it| it.name.to_string()).collect();
        let sites = Vec::from_iter(sites.into_values().cloned());
        let is_built = |target: &Target| {
            let mut built = build.executables.iter().map(|(executable, _)| executable);
            built.any(|it| it.name == target.name && target.kind.contains(&it.kind))
        };
        let binary = self.binary.as_deref();
        let audit = auditor.audit_build(&packages, &self.listed, binary, is_built, &sites);
        Application {
            name: self.name.clone(),
            packages: names(&packages),
            binary: self.binary.clone(),
            options: AssemblyOptions {
                root: self.root.clone(),
                own_package: self.listed[0].name.to_string(),
                listed_packages: names(&self.listed[1..]),
            },
            fingerprints: Fingerprints::new(&build.workspace.root, &sites, audit.as_ref()),
            sites,
            audit,
            definitions: auditor.definitions(&packages, &self.listed, binary),
        }
    }
}

/// Of a package that is only used, the application holds the library as its users link it. What
/// else was built of it depends on the selection, and must not change the model.
fn keep_library_sites(held: &mut Vec<(&Executable, &Site)>, package: &Package) {
    held.retain(|(_, site)| library(package).is_some_and(|library| library.name == site.krate));
    if held.iter().any(|(holder, site)| !holder.may_own(site)) {
        held.retain(|(holder, site)| !holder.may_own(site));
    } else {
        held.retain(|(holder, _)| holder.kind == TargetKind::Lib);
    }
}

fn warn_of_outsiders(build: &Build<'_>) {
    let packages: BTreeSet<_> = build.sites().map(|(_, site)| &site.package).collect();
    for outsider in packages
        .iter()
        .filter(|name| build.workspace.package(name).is_none())
    {
        terminal::note(format!(
            "the events of `{outsider}` do not count: it is not a member of the workspace"
        ));
    }
}

fn is_event(site: &Site) -> bool {
    matches!(site.declaration.role, Role::Event(_) | Role::Dismiss)
}

fn no_annotations(build: &Build<'_>) -> Error {
    let mut targets = build
        .workspace
        .selected()
        .flat_map(|package| &package.targets);
    let mut help = "mark a function that draws UI with `#[eventcov::component(\"Main\")]`, or let \
                    `cargo eventcov init` propose the places"
        .to_owned();
    if targets.any(|target| target.is_example() && !target.test) {
        help += "\nan example counts only if it has `test = true`";
    }
    Error::new(
        Exit::NoAnnotations,
        "no annotations found in the selected packages",
    )
    .in_file(build.workspace.manifest())
    .help(help)
}
