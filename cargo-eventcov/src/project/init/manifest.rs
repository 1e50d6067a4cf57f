//! Adds the dependency to manifests, in the style that they already have.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::change::Change;
use super::origin::DependencySource;
use crate::support::error::{Error, Result};
use crate::support::files;

const NAME: &str = "eventcov";

/// Where the workspace shares dependencies, the packages inherit this one too.
pub(super) fn add_dependency(
    root: &Path,
    manifests: &[&Path],
    origin: &DependencySource,
) -> Result<Vec<Change>> {
    if manifests.is_empty() {
        return Ok(Vec::new());
    }
    let root_manifest = root.join("Cargo.toml");
    let mut root_document = read(&root_manifest)?;
    let shared = shared_dependencies(&mut root_document).map(|shared| shared.contains_key(NAME));
    let mut edited: BTreeMap<PathBuf, DocumentMut> = BTreeMap::new();
    if shared == Some(false) {
        if let Some(table) = shared_dependencies(&mut root_document) {
            insert(table, origin.dependency(root));
        }
        edited.insert(root_manifest, root_document);
    }
    for &manifest in manifests {
        let mut document = edited.remove(manifest).map_or_else(|| read(manifest), Ok)?;
        let dependencies = document.entry("dependencies").or_insert(toml_edit::table());
        let Some(dependencies) = dependencies.as_table_like_mut() else {
            return Err(Error::input("`dependencies` is not a table").in_file(manifest));
        };
        let dependency = match shared {
            Some(_) => inherited(dependencies),
            None => origin.dependency(manifest.parent().unwrap_or(root)),
        };
        insert(dependencies, dependency);
        edited.insert(manifest.to_owned(), document);
    }
    let change =
        |(file, document): (&PathBuf, &DocumentMut)| Change::to(file, &document.to_string());
    edited.iter().map(change).collect()
}

fn read(manifest: &Path) -> Result<DocumentMut> {
    let parsed = files::read_text(manifest)?.parse();
    parsed.map_err(|error| Error::input(error).in_file(manifest))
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
fn insert(dependencies: &mut dyn TableLike, dependency: Value) {
    let is_listed = |item: &Item| item.as_table().is_none_or(toml_edit::Table::is_dotted);
    let listed = dependencies.iter().filter(|(_, item)| is_listed(item));
    let was_sorted = listed.map(|(name, _)| name).is_sorted();
    dependencies.insert(NAME, Item::Value(dependency));
    if was_sorted {
        dependencies.sort_values();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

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
        let changes = add_dependency(root.path(), &[&path(N - 1)], &origin).unwrap();
        Change::apply_all(&changes).unwrap();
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
