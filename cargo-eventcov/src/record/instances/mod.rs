//! Reads the source of each test for where it makes instances of the application.
//!
//! The source is read by spelling. What it does not settle is left to the states that the recorder
//! compared, in [`eventcov_model::annotations::split_by_instance`].

mod calls;
mod index;
mod summary;
#[cfg(test)]
mod tests;
mod variables;
mod walk;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use cargo_metadata::DependencyKind;
use eventcov_model::annotations::InstanceCount;
use serde::{Deserialize, Serialize};

use self::calls::Summaries;
use self::index::Index;
use crate::project::audit::{Module, Reader};
use crate::project::cargo::{Build, Executable, library};

/// By test binary, and then by the path of the test's function. It is stored with each run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Instances(BTreeMap<String, BTreeMap<String, InstanceCount>>);

impl Instances {
    pub(crate) fn of(build: &Build<'_>) -> Self {
        let workspace = build.workspace;
        let mut crates: HashMap<&Path, Vec<Module>> = HashMap::new();
        let mut binaries = BTreeMap::new();
        for (executable, _) in build.executables.iter().filter(|(it, _)| it.is_test) {
            let roots = roots(executable, build);
            for &root in &roots {
                // The audit reports the files that cannot be read.
                let read = || Reader::with_tests().read(root).into_iter().flatten();
                crates.entry(root).or_insert_with(|| read().collect());
            }
            let crates = Vec::from_iter(roots.iter().map(|root| crates[root].as_slice()));
            let tests = of_tests(&Index::new(&crates, &workspace.root));
            binaries.insert(executable.id(), tests);
        }
        binaries.retain(|_, tests| !tests.is_empty());
        Self(binaries)
    }

    /// The cases of a parameterised test have its function's path in front of their names.
    pub(crate) fn of_test(&self, binary: &str, test: &str) -> Option<&InstanceCount> {
        let tests = self.0.get(binary)?;
        std::iter::successors(Some(test), |path| Some(path.rsplit_once("::")?.0))
            .find_map(|path| tests.get(path))
    }
}

/// The first file of a test's crate, and then those of the workspace's libraries that it can call.
fn roots<'a>(executable: &Executable, build: &Build<'a>) -> Vec<&'a Path> {
    let Some(package) = build.workspace.package(&executable.package) else {
        return Vec::new();
    };
    let own = package.targets.iter().find(|it| executable.is_of(it));
    let used = build.workspace.closure([package], |user, dependency| {
        let is_linked = dependency.kind == DependencyKind::Normal
            || dependency.kind == DependencyKind::Development && user.id == package.id;
        is_linked && !dependency.name.starts_with("eventcov")
    });
    let libraries = used.into_iter().filter_map(library);
    let Some(own) = own else { return Vec::new() };
    let targets = [own].into_iter().chain(libraries.filter(|it| *it != own));
    targets.map(|it| it.src_path.as_std_path()).collect()
}

fn of_tests(index: &Index<'_>) -> BTreeMap<String, InstanceCount> {
    let mut by_type = Vec::from_iter(index.states().map(|name| Summaries::new(index, name)));
    let tests = index.tests().filter_map(|(test, path)| {
        let made = by_type.iter_mut().map(|it| (it.state, it.of_test(test)));
        let made = Vec::from_iter(made.filter(|(_, summary)| summary.made > 0));
        // A dialog, or a field of the application, may be made afresh within one instance.
        let is_part = |name| {
            let mut others = made
                .iter()
                .map(|&(other, _)| other)
                .filter(|&it| it != name);
            others.any(|other| {
                index.holders(name).contains(other) && !index.holders(other).contains(name)
                    || index.is_dialog(name) && !index.is_dialog(other)
            })
        };
        let wholes = made.iter().filter(|(name, _)| !is_part(name));
        let (several, once): (Vec<_>, Vec<_>) = wholes
            .map(|(_, summary)| summary)
            .partition(|summary| summary.is_several());
        let instance_count = match several.into_iter().min_by_key(|it| it.made_at.first()) {
            Some(summary) => summary.instance_count(once.is_empty()),
            None if once.is_empty() => return None,
            None => InstanceCount::One,
        };
        Some((path.to_owned(), instance_count))
    });
    tests.collect()
}
