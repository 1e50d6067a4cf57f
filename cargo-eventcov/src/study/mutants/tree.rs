//! A scratch copy of the workspace. Mutants are made there, so the user's files are never touched.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use toml_edit::visit_mut::{self, VisitMut};

use crate::support::error::{Error, Result};
use crate::support::{checksum, files};

const LEFT_OUT: [&str; 6] = [".git", ".hg", ".jj", ".svn", "node_modules", "mutants.out"];

/// Makes `copy` equal to the workspace at `root`, without touching the files that already are, so
/// that its builds stay incremental. Returns a checksum of the code.
pub(super) fn synchronise(root: &Path, copy: &Path, target: &Path) -> Result<String> {
    let real = |path: &Path| {
        path.canonicalize()
            .map_err(|error| Error::io("read", path, &error))
    };
    let mut copier = Copier {
        root,
        barred: vec![real(target)?, real(root)?],
        checksums: String::new(),
    };
    copier.copy_folder(root, copy)?;
    Ok(checksum(copier.checksums.as_bytes()))
}

struct Copier<'a> {
    root: &'a Path,
    /// The target folder, and the folders above the present one, to which a link may lead back.
    barred: Vec<PathBuf>,
    checksums: String,
}

impl Copier<'_> {
    /// Links are followed: a mutant written through a link would land in the original.
    fn copy_folder(&mut self, from: &Path, to: &Path) -> Result<()> {
        files::create_folder(to)?;
        let mut copied = BTreeSet::new();
        for source in files::entries(from)? {
            let name = source.file_name().unwrap_or_default();
            let Ok(real) = source.canonicalize() else {
                continue;
            };
            if LEFT_OUT.iter().any(|left_out| name == *left_out)
                || self.barred.contains(&real)
                || source.join("CACHEDIR.TAG").exists()
            {
                continue;
            }
            let copy = to.join(name);
            if source.is_dir() != copy.is_dir() {
                remove(&copy)?;
            }
            if source.is_dir() {
                self.barred.push(real);
                self.copy_folder(&source, &copy)?;
                self.barred.pop();
            } else if source.is_file() {
                self.copy_file(&source, &copy)?;
            }
            copied.insert(copy);
        }
        files::entries(to)?
            .iter()
            .filter(|old| !copied.contains(*old))
            .try_for_each(|old| remove(old))
    }

    fn copy_file(&mut self, from: &Path, to: &Path) -> Result<()> {
        let read = |error| Error::io("read", from, &error);
        let mut bytes = fs::read(from).map_err(read)?;
        if matches!(
            from.extension().and_then(OsStr::to_str),
            Some("rs" | "toml" | "lock")
        ) {
            self.checksums += &(files::portable(from, self.root) + &checksum(&bytes));
        }
        if from.ends_with("Cargo.toml")
            && let Ok(mut manifest) =
                String::from_utf8_lossy(&bytes).parse::<toml_edit::DocumentMut>()
        {
            OutsidePaths {
                root: self.root,
                folder: from.parent().unwrap_or(self.root),
            }
            .visit_document_mut(&mut manifest);
            bytes = manifest.to_string().into_bytes();
        }
        if fs::read(to).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let permissions = fs::metadata(from).map_err(read)?.permissions();
        remove(to)?;
        let written = fs::write(to, bytes).and_then(|()| fs::set_permissions(to, permissions));
        written.map_err(|error| Error::io("write", to, &error))
    }
}

fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => files::remove_folder(path),
        Ok(_) => fs::remove_file(path).map_err(|error| Error::io("remove", path, &error)),
        Err(_) => Ok(()),
    }
}

/// Makes the paths in a manifest absolute where they lead out of the workspace.
struct OutsidePaths<'a> {
    root: &'a Path,
    folder: &'a Path,
}

impl VisitMut for OutsidePaths<'_> {
    fn visit_table_like_kv_mut(&mut self, key: toml_edit::KeyMut<'_>, item: &mut toml_edit::Item) {
        let Some(path) = item.as_str().filter(|_| key.get() == "path") else {
            return visit_mut::visit_table_like_kv_mut(self, key, item);
        };
        let mut resolved = self.folder.to_owned();
        for part in Path::new(path).components() {
            match part {
                Component::ParentDir => drop(resolved.pop()),
                _ => resolved.push(part),
            }
        }
        if !resolved.starts_with(self.root) {
            *item = toml_edit::value(resolved.to_string_lossy().as_ref());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_copy_follows_the_workspace_and_still_finds_outside_packages() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("app");
        let (target, copy) = (root.join("target"), root.join("target/copy"));
        let write = |file: &str, text: &str| files::write_atomic(&root.join(file), text).unwrap();
        write(
            "Cargo.toml",
            "[dependencies]\na = { path = '../a' }\nb.path = 'b'\n",
        );
        write("src/lib.rs", "fn f() {}");
        write("target/copy/src/stale.rs", "");
        let first = synchronise(&root, &copy, &target).unwrap();

        let manifest: toml::Value =
            toml::from_str(&files::read_text(&copy.join("Cargo.toml")).unwrap()).unwrap();
        let path =
            |name: &str| PathBuf::from(manifest["dependencies"][name]["path"].as_str().unwrap());
        assert_eq!(
            [path("a"), path("b")],
            [scratch.path().join("a"), "b".into()]
        );
        assert_eq!(
            files::entries(&copy.join("src")).unwrap(),
            [copy.join("src/lib.rs")]
        );
        assert!(!copy.join("target").exists());

        write(
            "target/copy/src/lib.rs",
            "a mutant that an interruption left",
        );
        write("notes.md", "not code");
        assert_eq!(synchronise(&root, &copy, &target).unwrap(), first);
        assert_eq!(
            files::read_text(&copy.join("src/lib.rs")).unwrap(),
            "fn f() {}"
        );
        write("src/lib.rs", "fn g() {}");
        assert_ne!(synchronise(&root, &copy, &target).unwrap(), first);
    }
}
