//! The packages and features that cargo is asked for, so that recording is on.

use std::collections::BTreeSet;

use cargo_metadata::{Dependency, DependencyKind, Edition, Package};

use super::explorer::{check_egui, explorer};
use super::{Workspace, folder, switches};
use crate::support::error::{Error, Exit, Result};
use crate::support::{files, terminal};

const RUNTIME: &str = "eventcov";

/// What to build, as every cargo command and nextest spell it.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    packages: BTreeSet<String>,
    features: BTreeSet<String>,
    all_features: bool,
    no_default_features: bool,
    /// A package that is selected only because the others reach eventcov through it. Cargo turns
    /// on a feature of a dependency only where a selected package names that dependency itself.
    pub(crate) carrier: Option<String>,
}

impl Selection {
    pub(crate) fn of(workspace: &Workspace) -> Result<Self> {
        let args = &workspace.args;
        workspace.check_features()?;
        workspace.selected().try_for_each(check_egui)?;
        warn_if_always_recording(workspace);
        let mut selection = Self {
            packages: workspace.selected().map(spec).collect(),
            features: args.feature_names().map(str::to_owned).collect(),
            all_features: args.all_features,
            no_default_features: args.no_default_features,
            carrier: None,
        };
        if let Some(feature) = workspace.selected().find_map(record_feature) {
            check_resolver(workspace)?;
            selection.features.insert(feature);
            return Ok(selection);
        }
        let reached = workspace.closure(workspace.selected(), |package, dependency| {
            dependency.kind == DependencyKind::Normal
                || dependency.kind == DependencyKind::Development
                    && workspace.is_selected(&package.name)
        });
        let (carrier, feature) = reached
            .into_iter()
            .find_map(|package| Some((package, record_feature(package)?)))
            .ok_or_else(|| no_runtime(workspace))?;
        check_resolver(workspace)?;
        selection.keep_features_to(workspace);
        selection.packages.insert(spec(carrier));
        selection.features.insert(feature);
        selection.carrier = Some(carrier.name.to_string());
        Ok(selection)
    }

    /// Selects these packages with exactly the features that an earlier build gave them.
    pub(super) fn exactly<'a>(
        packages: impl IntoIterator<Item = (&'a Package, &'a BTreeSet<String>)>,
    ) -> Self {
        let mut selection = Self {
            packages: BTreeSet::new(),
            features: BTreeSet::new(),
            all_features: false,
            no_default_features: true,
            carrier: None,
        };
        for (package, features) in packages {
            let features = features.iter().map(|name| qualified(package, name));
            selection.features.extend(features);
            selection.features.extend(record_feature(package));
            selection.packages.insert(spec(package));
        }
        selection
    }

    /// Also compiles the code that takes pictures for the HTML report.
    pub(crate) fn add_pictures(&mut self, workspace: &Workspace) {
        let carrier = self.carrier.as_ref().and_then(|it| workspace.package(it));
        let dependency = workspace.selected().chain(carrier).flat_map(runtime).next();
        let feature = dependency.map(|it| format!("{}/pictures", local_name(it)));
        self.features.extend(feature);
    }

    pub(crate) fn flags(&self) -> Vec<String> {
        let mut flags = switches([
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
        ]);
        flags.extend(super::valued("--package", &self.packages));
        flags.extend(super::valued("--features", &self.features));
        flags
    }

    /// Names each feature with its package, so that a carrier gets none that its users do not ask
    /// for: they could add events.
    fn keep_features_to(&mut self, workspace: &Workspace) {
        let asked = std::mem::take(&mut self.features);
        for package in workspace.selected() {
            let wanted = package.features.keys().filter(|&name| {
                self.all_features
                    || asked.contains(name)
                    || name == "default" && !self.no_default_features
            });
            self.features
                .extend(wanted.map(|name| qualified(package, name)));
        }
        self.features
            .extend(asked.into_iter().filter(|name| name.contains('/')));
        self.all_features = false;
        self.no_default_features = true;
    }
}

/// Whether the package's own code, tests aside, may hold annotations.
pub(super) fn may_be_annotated(package: &Package) -> bool {
    runtime(package).any(|dependency| dependency.kind == DependencyKind::Normal)
}

/// What a package calls a dependency in its features.
pub(super) fn local_name(dependency: &Dependency) -> &str {
    dependency.rename.as_deref().unwrap_or(&dependency.name)
}

fn runtime(package: &Package) -> impl Iterator<Item = &Dependency> {
    package
        .dependencies
        .iter()
        .filter(|dependency| dependency.name == RUNTIME && dependency.kind != DependencyKind::Build)
}

/// Cargo's first resolver gives `--features` to the package of the current folder alone, unless the
/// workspace's root is no package.
fn check_resolver(workspace: &Workspace) -> Result<()> {
    let Some(root) = (workspace.packages.iter()).find(|package| folder(package) == workspace.root)
    else {
        return Ok(());
    };
    let manifest = files::read_text(root.manifest_path.as_ref())?;
    let manifest: toml::Table = toml::from_str(&manifest).unwrap_or_default();
    let stated = ["workspace", "package"]
        .iter()
        .find_map(|table| manifest.get(*table)?.get("resolver")?.as_str());
    let is_first = stated.map_or(root.edition < Edition::E2021, |resolver| resolver == "1");
    let args = &workspace.args;
    let is_alone = workspace.packages.len() == 1;
    if !is_first
        || is_alone
        || !args.selects_packages() && workspace.selected().all(may_be_annotated)
    {
        return Ok(());
    }
    Err(Error::input(
        "with cargo's resolver 1, recording can be turned on only in the current package",
    )
    .in_file(&root.manifest_path)
    .help("set `resolver = \"2\"`, or run this without -p in a package that depends on eventcov"))
}

fn warn_if_always_recording(workspace: &Workspace) {
    for package in &workspace.packages {
        let mut shipped = runtime(package).filter(|it| it.kind == DependencyKind::Normal);
        if shipped.any(|dependency| dependency.features.iter().any(|name| name == "record")) {
            terminal::warning_at(
                &Error::input(
                    "the feature `record` of eventcov is always on, so it reaches your releases",
                )
                .in_file(&package.manifest_path)
                .help("remove it: `cargo eventcov` turns it on when it is needed"),
            );
        }
    }
}

pub(super) fn record_feature(package: &Package) -> Option<String> {
    let dependency = runtime(package).next().or_else(|| explorer(package))?;
    Some(format!("{}/record", local_name(dependency)))
}

/// With the version, since a dependency may have the same name.
fn spec(package: &Package) -> String {
    format!("{}@{}", package.name, package.version)
}

fn qualified(package: &Package, feature: &str) -> String {
    format!("{}/{feature}", package.name)
}

fn no_runtime(workspace: &Workspace) -> Error {
    let mut others = workspace.packages.iter();
    let help = match others.find(|other| may_be_annotated(other)) {
        Some(other) => format!("select a package that does, as with `-p {}`", other.name),
        None => "run `cargo eventcov init` to add it and to see where annotations go".to_owned(),
    };
    Error::new(
        Exit::NoAnnotations,
        "no annotations found: no selected package depends on `eventcov`",
    )
    .in_file(workspace.manifest())
    .help(help)
}
