//! The settings that an application starts with.

use std::collections::BTreeSet;

use cargo_metadata::{DependencyKind, Package};
use toml_edit::{Array, Key};

use crate::project::cargo::{Workspace, folder};
use crate::project::settings::FILE_NAME;
use crate::project::source::{Change, Reading};
use crate::support::error::Result;

const STARTER: &str = include_str!("starter.toml");

/// The starter, unless there are settings, and an entry for each application whose libraries draw
/// too. Without one, the `Main` of each library would be a component of its own.
pub(super) fn propose(workspace: &Workspace, reading: &Reading<'_>) -> Result<Option<Change>> {
    let settings = workspace.settings(None)?;
    let mut folders = workspace.selected().map(folder);
    if settings.path.is_none() && folders.any(|folder| folder.join(FILE_NAME).exists()) {
        return Ok(None);
    }
    let file = settings
        .path
        .clone()
        .unwrap_or(workspace.root.join(FILE_NAME));
    let old = Change::none(&file)?;
    let mut text = if settings.path.is_some() {
        old.text()
    } else {
        STARTER.to_owned()
    };

    let sites = reading.sites.iter().filter(|site| site.takes_input());
    let drawing = BTreeSet::from_iter(sites.map(|site| &*reading.sources.files[site.file].package));
    let changed = reading.sources.changed_packages();
    for (name, own, mut packages) in applications(workspace) {
        packages.retain(|it| it.id != own.id && drawing.contains(it.name.as_str()));
        let is_new = packages
            .iter()
            .chain([&own])
            .any(|it| changed.contains(it.name.as_str()));
        let is_alone = packages.len() + usize::from(drawing.contains(own.name.as_str())) < 2;
        if is_new && !is_alone && !settings.applications.contains_key(name) {
            let list =
                Array::from_iter([own].into_iter().chain(packages).map(|it| it.name.as_str()));
            text += &format!(
                "\n# These packages draw one interface, and share the names of its components.\n\
                 [applications.{}]\npackages = {list}\n",
                Key::new(name)
            );
        }
    }
    Ok((text != old.text()).then(|| old.then(&text)))
}

/// Each binary, and each library that no other selected package uses, with the packages that it uses.
fn applications(workspace: &Workspace) -> Vec<(&str, &Package, Vec<&Package>)> {
    let used = |package| workspace.closure([package], |_, it| it.kind == DependencyKind::Normal);
    let mut all = Vec::new();
    for package in workspace.selected() {
        let binaries = package.targets.iter().filter(|target| target.is_bin());
        let mut names = Vec::from_iter(binaries.map(|target| target.name.as_str()));
        let mut others = workspace.selected().filter(|other| other.id != package.id);
        if names.is_empty() && !others.any(|it| used(it).iter().any(|it| it.id == package.id)) {
            names.push(&package.name);
        }
        all.extend(names.into_iter().map(|name| (name, package, used(package))));
    }
    all
}
