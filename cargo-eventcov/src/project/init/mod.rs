//! Works out what an application needs for its first report.

mod annotations;
mod change;
mod manifest;
mod origin;
mod spelling;

use std::collections::HashSet;
use std::path::Path;

use cargo_metadata::{DependencyKind, Package};
use eventcov_model::Diagnostic;

pub(crate) use self::change::Change;
pub(crate) use self::origin::DependencySource;
use self::spelling::Spelling;
use crate::project::audit::{self, Auditor, Function};
use crate::project::cargo::{Workspace, folder, is_library};
use crate::project::settings;
use crate::support::error::{Error, Exit, Result};

const STARTER_SETTINGS: &str = include_str!("starter.toml");

#[derive(Debug, Default)]
pub(crate) struct Proposal {
    pub(crate) changes: Vec<Change>,
    /// How many attributes the changes add.
    pub(crate) attributes: usize,
    /// How many sites those cover.
    pub(crate) sites: usize,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// For the selected packages, and the workspace's packages that they use.
pub(crate) fn propose(workspace: &Workspace, origin: &DependencySource) -> Result<Proposal> {
    let mut packages = workspace.closure(workspace.selected(), |_, dependency| {
        dependency.kind == DependencyKind::Normal
    });
    packages.retain(|package| audit::uses_egui(workspace, package));
    if packages.is_empty() {
        return Err(Error::new(
            Exit::NoAnnotations,
            "no selected package depends on egui or eframe",
        )
        .in_file(workspace.manifest())
        .help("run this in an egui application, or select one with `-p NAME`"));
    }

    let mut proposal = Proposal::default();
    let (mut functions, owners) = read(workspace, &packages, &mut proposal.warnings);
    audit::find_helpers(&mut functions);
    let scopes = audit::scopes(&functions);
    let mut manifests = Vec::new();
    let mut sources = Vec::new();
    for (package, range) in packages.iter().zip(owners) {
        let (functions, scopes) = (&functions[range.clone()], &scopes[range]);
        let spelling = Spelling::of(workspace, package);
        let edits = annotations::propose(functions, scopes, &spelling, &mut proposal)?;
        if (!edits.is_empty() || packages.len() == 1) && spelling::runtime(package).is_none() {
            manifests.push(package.manifest_path.as_std_path());
        }
        if !edits.is_empty() {
            proposal.warnings.extend(spelling::feature_needed(package));
        }
        sources.extend(edits);
    }
    proposal.changes = manifest::add_dependency(&workspace.root, &manifests, origin)?;
    proposal.changes.extend(starter_settings(workspace)?);
    proposal.changes.extend(sources);
    Ok(proposal)
}

/// All functions, since calls cross packages, and the range of them that each package holds.
fn read<'a>(
    workspace: &'a Workspace,
    packages: &[&'a Package],
    warnings: &mut Vec<Diagnostic>,
) -> (Vec<Function>, Vec<std::ops::Range<usize>>) {
    let mut auditor = Auditor::new(workspace);
    let (mut functions, mut ranges, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for package in packages {
        let is_selected = workspace.is_selected(&package.name);
        let targets = package.targets.iter();
        let mut code = auditor
            .code(targets.filter(|it| is_library(it) || is_selected && audit::is_program(it)));
        code.functions
            .retain(|function| seen.insert(function.location.clone()));
        ranges.push(functions.len()..functions.len() + code.functions.len());
        functions.extend(code.functions);
        warnings.extend(code.warnings);
    }
    (functions, ranges)
}

fn starter_settings(workspace: &Workspace) -> Result<Option<Change>> {
    let has_settings = |folder: &Path| folder.join(settings::FILE_NAME).exists();
    if has_settings(&workspace.root) || workspace.selected().map(folder).any(has_settings) {
        return Ok(None);
    }
    Change::to(&workspace.root.join(settings::FILE_NAME), STARTER_SETTINGS).map(Some)
}
