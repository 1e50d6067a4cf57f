//! Adds dependencies to manifests, in the style that they already have.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use cargo_metadata::Package;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::origin::DependencySource;
use crate::project::source::Change;
use crate::support::error::{Error, Result};

/// The manifests that are being edited.
pub(super) struct Manifests<'a> {
    root: &'a Path,
    origin: &'a DependencySource,
    documents: BTreeMap<PathBuf, (Change, DocumentMut)>,
}

impl<'a> Manifests<'a> {
    pub(super) fn new(root: &'a Path, origin: &'a DependencySource) -> Self {
        let documents = BTreeMap::new();
        Self {
            root,
            origin,
            documents,
        }
    }

    pub(super) fn document(&mut self, manifest: &Path) -> Result<&mut DocumentMut> {
        let (_, document) = match self.documents.entry(manifest.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let old = Change::none(manifest)?;
                let parsed = old.text().parse();
                new.insert((
                    old,
                    parsed.map_err(|error| Error::input(error).in_file(manifest))?,
                ))
            }
        };
        Ok(document)
    }

    pub(super) fn of_workspace(&mut self) -> Result<&mut DocumentMut> {
        self.document(&self.root.join("Cargo.toml"))
    }

    /// Adds one of eventcov's own packages.
    pub(super) fn add_ours(&mut self, package: &Package, table: &str, name: &str) -> Result<()> {
        let origin = self.origin;
        self.add(package.manifest_path.as_std_path(), table, name, |folder| {
            origin.dependency(name, folder)
        })
    }

    /// Where the workspace shares dependencies, the package inherits this one too. `spelled` gives
    /// it as the manifest in a folder has it.
    pub(super) fn add(
        &mut self,
        manifest: &Path,
        table: &str,
        name: &str,
        spelled: impl Fn(&Path) -> Value,
    ) -> Result<()> {
        let root = self.root;
        let shared = shared_dependencies(self.of_workspace()?);
        let is_shared = shared.is_some();
        if let Some(shared) = shared.filter(|shared| !shared.contains_key(name)) {
            insert(shared, name, spelled(root));
        }
        let dependencies = self
            .document(manifest)?
            .entry(table)
            .or_insert(toml_edit::table());
        let Some(dependencies) = dependencies.as_table_like_mut() else {
            return Err(Error::input(format!("`{table}` is not a table")).in_file(manifest));
        };
        let dependency = match is_shared {
            true => inherited(dependencies),
            false => spelled(manifest.parent().unwrap_or(root)),
        };
        insert(dependencies, name, dependency);
        Ok(())
    }

    pub(super) fn changes(&self) -> Vec<Change> {
        let texts = self
            .documents
            .values()
            .map(|(old, new)| (old, new.to_string()));
        let changed = texts.filter(|(old, new)| old.text().trim_end() != new.trim_end());
        changed.map(|(old, new)| old.then(&new)).collect()
    }
}

fn shared_dependencies(manifest: &mut DocumentMut) -> Option<&mut dyn TableLike> {
    let workspace = manifest.get_mut("workspace")?.as_table_like_mut()?;
    workspace.get_mut("dependencies")?.as_table_like_mut()
}

/// `.workspace = true`, unless the others are written `= { workspace = true }`.
fn inherited(others: &dyn TableLike) -> Value {
    let mut tables = others.iter().filter_map(|(_, item)| item.as_inline_table());
    let in_braces = tables.any(|table| table.len() == 1 && table.contains_key("workspace"));
    let mut table = InlineTable::from_iter([("workspace", true)]);
    table.set_dotted(!in_braces);
    table.into()
}

/// A sorted list stays sorted. Any other gets the dependency at its end.
fn insert(dependencies: &mut dyn TableLike, name: &str, dependency: Value) {
    let is_listed = |item: &Item| item.as_table().is_none_or(toml_edit::Table::is_dotted);
    let listed = dependencies.iter().filter(|(_, item)| is_listed(item));
    let was_sorted = listed.map(|(name, _)| name).is_sorted();
    dependencies.insert(name, Item::Value(dependency));
    if was_sorted {
        dependencies.sort_values();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::support::files;

    /// The manifests, of which the first is the workspace's and the last the package's.
    fn edited<const N: usize>(manifests: [&str; N]) -> [String; N] {
        let root = tempfile::tempdir().unwrap();
        let path = |index: usize| root.path().join("member/".repeat(index) + "Cargo.toml");
        for (index, text) in manifests.iter().enumerate() {
            files::write_atomic(&path(index), text).unwrap();
        }
        let origin = DependencySource::Git {
            url: "u".into(),
            rev: None,
        };
        let mut manifests = Manifests::new(root.path(), &origin);
        let spelled = |folder: &Path| origin.dependency("eventcov", folder);
        (manifests.add(&path(N - 1), "dependencies", "eventcov", spelled)).unwrap();
        Change::apply_all(&manifests.changes()).unwrap();
        std::array::from_fn(|index| fs::read_to_string(path(index)).unwrap())
    }

    #[test]
    fn a_package_keeps_its_order_comments_and_line_endings() {
        for expected in [
            "[dependencies]\r\negui  =  '1' # gui\r\n@\r\n# why\r\nlog = '1'\r\n\r\n[lib]\r\n",
            "[dependencies]\nlog = '1'\negui = '1'\n@\n\n[dependencies.a]\nversion = '1'\n",
        ] {
            let before = expected.replace("@\r\n", "").replace("@\n", "");
            let after = expected.replace('@', r#"eventcov = { git = "u" }"#);
            assert_eq!(edited([&before]), [after]);
        }
        assert_eq!(
            edited(["[package]\nname = 'a'"]),
            ["[package]\nname = 'a'\n\n[dependencies]\neventcov = { git = \"u\" }\n"]
        );
    }

    #[test]
    fn a_workspace_that_shares_dependencies_shares_this_one() {
        let root = "[workspace.dependencies]\negui = '1'\n";
        let with_ours = format!("{root}eventcov = {{ git = \"u\" }}\n");
        for style in [".workspace = true\n", " = { workspace = true }\n"] {
            let member = format!("[dependencies]\negui{style}");
            let expected = [with_ours.clone(), format!("{member}eventcov{style}")];
            assert_eq!(edited([root, &member]), expected);
            assert_eq!(edited([&with_ours, &member]), expected);
        }
    }
}
