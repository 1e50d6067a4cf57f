//! Tells whether a run is still of the code and the tests in the workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};
use eventcov_model::{Diagnostic, Location};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::{MANIFEST, Run, checksum, source_checksum};
use crate::project::baseline_file;
use crate::project::cargo::{Build, Workspace, folder, is_library};
use crate::support::files;

/// A larger file is known by its size alone, since every run would have to read it.
const MAX_READ: u64 = 16 << 20;
const ANY_DEPTH: usize = usize::MAX;

/// The checksum of each file that the code or the tests of a run consist of, by its path from the
/// workspace's root.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Inputs(BTreeMap<String, String>);

impl Inputs {
    pub(super) fn of(build: &Build<'_>) -> Self {
        let workspace = build.workspace;
        let mut paths = expected(workspace);
        for listing in &build.dependency_files {
            let text = fs::read_to_string(listing).unwrap_or_default();
            paths.extend(
                prerequisites(&text)
                    .iter()
                    .map(|path| workspace.root.join(path)),
            );
        }
        let inputs = build.script_inputs.iter();
        // One that watches git's files only wants the commit's name.
        let inputs = inputs.filter(|path| !path.iter().any(|part| part == ".git"));
        paths.extend(inputs.flat_map(|path| files_below(path, ANY_DEPTH)));
        // What build scripts generate is made again from their own inputs.
        if !workspace.root.starts_with(&workspace.build_folder) {
            paths.retain(|path| !path.starts_with(&workspace.build_folder));
        }
        let entry = |path: &PathBuf| Some((relative(path, &workspace.root), contents(path)?));
        Self(paths.iter().filter_map(entry).collect())
    }

    /// Takes the tests' data as the tests left it, since they may write snapshots.
    pub(super) fn after_tests(&self, root: &Path) -> Self {
        let entry = |(file, before): (&String, &String)| {
            let is_data = !is_rust(file) && file.split('/').any(|part| part == "tests");
            let after = is_data.then(|| contents(&root.join(file)));
            Some((file.clone(), after.unwrap_or(Some(before.clone()))?))
        };
        Self(self.0.iter().filter_map(entry).collect())
    }

    fn changed(&self, workspace: &Workspace) -> Option<String> {
        let root = &workspace.root;
        let mut known = self.0.iter();
        let differs = known.find(|(file, old)| {
            let path = root.join(file);
            contents(&path).as_ref() != Some(old) && !is_baseline(&path)
        });
        // A new module changes its parent, but cargo finds a new target by itself.
        let targets = workspace.selected().flat_map(|package| &package.targets);
        let mut targets = (targets.filter(|target| is_built(target)))
            .map(|target| relative(target.src_path.as_std_path(), root));
        (differs.map(|(file, _)| file.clone()))
            .or_else(|| targets.find(|file| !self.0.contains_key(file)))
    }
}

impl Run {
    /// Why this run, which was made in the workspace, is no longer of its code.
    pub(crate) fn staleness(&self, workspace: &Workspace) -> Option<Diagnostic> {
        let changed = match &self.inputs {
            // A person's session does not depend on the tests.
            _ if self.is_session() => None,
            Some(inputs) => inputs.changed(workspace),
            None => self.newer_file(workspace),
        };
        (changed.as_deref().map(stale)).or_else(|| self.staleness_of_copy(workspace))
    }

    /// The same for a run of any checkout, which only the annotated files must agree with.
    pub(crate) fn staleness_of_copy(&self, workspace: &Workspace) -> Option<Diagnostic> {
        let mut sources = self.sources.iter();
        let (file, _) = sources.find(|(file, old)| {
            source_checksum(&workspace.root.join(file)).is_some_and(|new| new != **old)
        })?;
        Some(stale(file))
    }

    /// For a run that lists no inputs.
    fn newer_file(&self, workspace: &Workspace) -> Option<String> {
        let time = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
        let recorded = time(&self.folder.join(MANIFEST));
        let mut paths = expected(workspace).into_iter();
        let newer = paths.find(|path| time(path) > recorded && !is_baseline(path))?;
        Some(relative(&newer, &workspace.root))
    }
}

fn stale(file: &str) -> Diagnostic {
    Diagnostic::warning(
        "the source has changed since the run",
        "run the tests again for figures and lines that are up to date",
    )
    .at(Location::new(file, 1))
}

/// What the compiler does not list: manifests, modules that a `cfg` removes, and the tests' data.
fn expected(workspace: &Workspace) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::from(["Cargo.toml", "Cargo.lock"].map(|it| workspace.root.join(it)));
    for package in workspace.closure(workspace.selected(), |_, _| true) {
        paths.insert(package.manifest_path.clone().into());
        let is_selected = workspace.is_selected(&package.name);
        let targets = package.targets.iter();
        let targets = targets.filter(|it| is_library(it) || is_selected && is_built(it));
        paths.extend(targets.clone().map(|it| it.src_path.clone().into()));
        let folders = targets.filter_map(|it| it.src_path.parent().map(|it| it.as_std_path()));
        // Unit tests keep their snapshots there too.
        let data = is_selected.then(|| folder(package).join("tests"));
        for start in BTreeSet::from_iter(folders.chain(data.as_deref())) {
            paths.extend(files_in(start, package));
        }
    }
    paths
}

fn files_in(start: &Path, package: &Package) -> impl Iterator<Item = PathBuf> {
    // The package's own folder holds much that is no source.
    let depth = if start == folder(package) {
        1
    } else {
        ANY_DEPTH
    };
    let data = folder(package).join("tests");
    files_below(start, depth).filter(move |path| is_rust(path) || path.starts_with(&data))
}

/// Passes over hidden files and target folders.
fn files_below(start: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_foreign = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() > 0 && (is_hidden || entry.path().join("CACHEDIR.TAG").exists())
    };
    let entries = WalkDir::new(start).max_depth(depth).into_iter();
    (entries.filter_entry(move |entry| !is_foreign(entry)))
        .filter_map(|entry| Some(entry.ok()?.into_path()))
        .filter(|path| path.is_file())
}

/// The files in a list that rustc or cargo wrote for `make`.
fn prerequisites(listing: &str) -> Vec<String> {
    let rule = listing
        .lines()
        .next()
        .and_then(|line| line.split_once(": "));
    // No path holds a NUL.
    let files = rule.map_or("", |(_, files)| files).replace("\\ ", "\0");
    Vec::from_iter(files.split_terminator(' ').map(|it| it.replace('\0', " ")))
}

fn is_built(target: &Target) -> bool {
    target.test || !(target.is_example() || target.is_bench())
}

fn is_rust(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|it| it == "rs")
}

/// A baseline may be kept among the tests, and is saved after the run.
fn is_baseline(path: &Path) -> bool {
    files::read_text_up_to(path, MAX_READ).is_ok_and(|text| baseline_file::is_baseline(&text))
}

fn contents(path: &Path) -> Option<String> {
    let size = fs::metadata(path).ok().filter(|it| it.is_file())?.len();
    if size > MAX_READ {
        return Some(size.to_string());
    }
    source_checksum(path).or_else(|| Some(checksum(&fs::read(path).ok()?)))
}

/// The way from the folder `base` to `path`, which may lie outside it.
pub(super) fn relative(path: &Path, base: &Path) -> String {
    let path = files::normalize(path);
    let way = pathdiff::diff_paths(&path, base).unwrap_or(path);
    files::portable(&way, base)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compilers_list_gives_each_file_once() {
        let listing = "/t/a.d: src/lib.rs my\\ text.ftl\n\nsrc/lib.rs:\nmy\\ text.ftl:\n\n\
            # env-dep:DRIVE=C:\n";
        assert_eq!(prerequisites(listing), ["src/lib.rs", "my text.ftl"]);
    }
}
