//! Which packages are explored, and whether their egui can be.

use cargo_metadata::semver::Version;
use cargo_metadata::{Dependency, Package};
use eventcov_protocol::version::{EXPLORED_EGUI, unexplored_egui};

use crate::support::error::{Error, Result};

/// The crates that are released with egui, under its version.
const FAMILY: [&str; 3] = ["egui", "eframe", "egui_kittest"];
/// No release of egui has had this many patches.
const MOST_PATCHES: u64 = 20;

/// The package's dependency on the explorer.
pub(crate) fn explorer(package: &Package) -> Option<&Dependency> {
    (package.dependencies.iter()).find(|it| it.name == "eventcov-explore")
}

/// Refuses what would end in an error of the compiler, minutes later. The explorer's macro refuses
/// a version that the manifest leaves open.
pub(super) fn check_egui(package: &Package) -> Result<()> {
    let mut family = Vec::from_iter(&package.dependencies);
    family.retain(|it| FAMILY.contains(&&*it.name) && !it.optional && explorer(package).is_some());
    let admits = |dependency: &Dependency, minor| {
        (0..MOST_PATCHES).any(|patch| dependency.req.matches(&Version::new(0, minor, patch)))
    };
    let spelled = |it: &Dependency| format!("{} {}", it.name, it.req).replace('^', "");
    let refuse = |cause: String| Err(Error::input(cause).in_file(&package.manifest_path));
    if let Some(other) =
        (family.iter()).find(|it| !EXPLORED_EGUI.into_iter().any(|n| admits(it, n)))
    {
        return refuse(unexplored_egui(&spelled(other)));
    }
    if !EXPLORED_EGUI
        .into_iter()
        .any(|minor| family.iter().all(|it| admits(it, minor)))
    {
        let all = Vec::from_iter(family.into_iter().map(spelled)).join(" and ");
        return refuse(format!(
            "eventcov-explore needs one version of egui, and not {all}"
        ));
    }
    Ok(())
}
