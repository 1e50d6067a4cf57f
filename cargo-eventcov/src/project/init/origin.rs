//! Where the `eventcov` dependency comes from.

use std::fs;
use std::path::{Component, Path, PathBuf};

use toml_edit::{InlineTable, Value};

use crate::support::error::{Error, Result};
use crate::support::files;

/// The folder of the `eventcov` package in a checkout of the repository.
const RUNTIME_FOLDER: &str = "coverage-runtime";
const EXPLORER_FOLDER: &str = "coverage-explore";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DependencySource {
    Registry,
    Path(PathBuf),
    Git { url: String, rev: Option<String> },
}

impl DependencySource {
    /// The place that this command came from, so that the two are of one release.
    pub(crate) fn of_this_command() -> Self {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
        installed_from()
            .and_then(|source| Self::of_source(&source))
            .or_else(|| Self::in_checkout(checkout.parent()?).ok())
            .unwrap_or(Self::Registry)
    }

    /// Takes a checkout of the repository, or the package's own folder.
    pub(crate) fn in_checkout(folder: &Path) -> Result<Self> {
        let holds_runtime = |folder: &PathBuf| {
            let manifest = read_toml(&folder.join("Cargo.toml")).unwrap_or_default();
            let name = manifest.get("package").and_then(|table| table.get("name"));
            name.and_then(toml::Value::as_str) == Some("eventcov")
        };
        let folder = std::path::absolute(folder).map_err(|e| Error::io("find", folder, &e))?;
        let candidates = [folder.join(RUNTIME_FOLDER), folder.clone()];
        match candidates.into_iter().find(holds_runtime) {
            Some(folder) => Ok(Self::Path(files::normalize(&folder))),
            None => Err(Error::input("the `eventcov` package is not in this folder")
                .in_file(folder)
                .help("give --path a checkout of eventcov")),
        }
    }

    /// Reads cargo's name for a source. That of a path says no more than the build did.
    fn of_source(source: &str) -> Option<Self> {
        match source.split_once('+')? {
            ("git", location) => Some(Self::Git {
                url: location.split(['?', '#']).next()?.to_owned(),
                rev: location.split_once('#').map(|(_, rev)| rev.to_owned()),
            }),
            ("path", _) => None,
            _ => Some(Self::Registry),
        }
    }

    /// `eventcov` or `eventcov-explore`, as the manifest in `folder` spells it.
    pub(crate) fn dependency(&self, name: &str, folder: &Path) -> Value {
        let mut table = InlineTable::new();
        match self {
            Self::Registry => return env!("CARGO_PKG_VERSION").into(),
            Self::Path(runtime) => {
                let explorer = runtime.with_file_name(EXPLORER_FOLDER);
                let path = if name == "eventcov" {
                    runtime
                } else {
                    &explorer
                };
                table.insert("path", seen_from(folder, path).into());
            }
            Self::Git { url, rev } => {
                table.insert("git", url.into());
                table.extend(rev.iter().map(|rev| ("rev", rev)));
            }
        }
        table.into()
    }
}

/// `cargo install` lists each `name version (source)` in a file beside its `bin` folder.
fn installed_from() -> Option<String> {
    let executable = fs::canonicalize(std::env::current_exe().ok()?).ok()?;
    let list = read_toml(&executable.parent()?.with_file_name(".crates.toml"))?;
    let prefix = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
    let mut packages = list.get("v1")?.as_table()?.keys();
    packages.find_map(|key| Some(key.strip_prefix(prefix)?.strip_suffix(')')?.to_owned()))
}

fn read_toml(file: &Path) -> Option<toml::Table> {
    files::read_text(file).ok()?.parse().ok()
}

/// A relative path, unless the two have nothing in common but the root.
fn seen_from(folder: &Path, target: &Path) -> String {
    let is_named =
        |shared: &&Path| matches!(shared.components().next_back(), Some(Component::Normal(_)));
    let mut ancestors = folder.ancestors().take_while(is_named).enumerate();
    match ancestors.find(|(_, shared)| target.starts_with(shared)) {
        Some((levels, shared)) => "../".repeat(levels) + &files::portable(target, shared),
        None => files::portable(target, Path::new("")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dependency_follows_the_command() {
        let spelled = |origin: DependencySource| {
            origin
                .dependency("eventcov", Path::new("/home/me/app"))
                .to_string()
        };
        let installed = |source| spelled(DependencySource::of_source(source).unwrap());
        assert_eq!(
            installed("git+https://example.org/eventcov?branch=next#0a1b"),
            r#"{ git = "https://example.org/eventcov", rev = "0a1b" }"#
        );
        assert_eq!(
            installed("registry+https://example.org/index"),
            concat!('"', env!("CARGO_PKG_VERSION"), '"')
        );
        let path = |path: &str| spelled(DependencySource::Path(path.into()));
        assert_eq!(path("/home/me/ec/rt"), r#"{ path = "../ec/rt" }"#);
        assert_eq!(path("/opt/ec/rt"), r#"{ path = "/opt/ec/rt" }"#);
    }
}
