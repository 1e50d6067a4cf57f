//! Builds the selected packages with recording on, and gathers their annotations.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::{Dependency, DependencyKind, Package, TargetKind};
use eventcov_model::annotations::Site;

use super::artifacts::{Artifacts, Warnings};
use super::libraries::Libraries;
use super::registries::{Contents, Launcher};
use super::selection::{local_name, may_be_annotated, record_feature};
use super::{Executable, Platform, Selection, Workspace, library};
use crate::support::error::{Error, Result};
use crate::support::terminal;

/// Every executable that the model is read from.
#[derive(Debug)]
pub(crate) struct Build<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) selection: Selection,
    pub(crate) launcher: Launcher,
    pub(crate) executables: Vec<(Executable, Contents)>,
    pub(crate) dependency_files: Vec<std::path::PathBuf>,
    pub(crate) script_inputs: Vec<std::path::PathBuf>,
    /// Test binaries that only a flag selects. Their sites stay out of the model.
    further_tests: Vec<(Executable, Contents)>,
    /// Empty programs around the libraries that no other executable links.
    linked_libraries: Vec<(Executable, Contents)>,
    features: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Build<'a> {
    /// Builds every binary and test, whichever are to run: no filter may shrink the model. `also`
    /// holds cargo's flags for further targets.
    pub(crate) fn run(
        workspace: &'a Workspace,
        also: &[String],
        warnings: Warnings,
    ) -> Result<Self> {
        Self::of(workspace, Selection::of(workspace)?, also, warnings)
    }

    /// Like [`Self::run`], for a selection that has further features.
    pub(crate) fn of(
        workspace: &'a Workspace,
        selection: Selection,
        also: &[String],
        warnings: Warnings,
    ) -> Result<Self> {
        let mut args = vec!["build".to_owned(), "--tests".to_owned()];
        let mut targets = workspace.selected().flat_map(|package| &package.targets);
        if targets.any(|target| target.is_bin()) {
            args.push("--bins".to_owned());
        }
        if workspace.selected().any(is_lone_library) {
            args.push("--lib".to_owned());
        }
        args.extend_from_slice(also);
        Self::with_args(workspace, selection, &args, warnings)
    }

    /// Builds only these integration tests, with their binaries. The model may then lack events.
    pub(crate) fn of_tests(
        workspace: &'a Workspace,
        tests: &[String],
        warnings: Warnings,
    ) -> Result<Self> {
        let args = [vec!["build".to_owned()], super::valued("--test", tests)].concat();
        Self::with_args(workspace, Selection::of(workspace)?, &args, warnings)
    }

    fn with_args(
        workspace: &'a Workspace,
        selection: Selection,
        args: &[String],
        warnings: Warnings,
    ) -> Result<Self> {
        let (artifacts, platform) = std::thread::scope(|scope| {
            let artifacts = scope.spawn(|| Artifacts::build(workspace, &selection, args, warnings));
            let platform = Platform::load(&workspace.args);
            (
                artifacts.join().expect("the build does not panic"),
                platform,
            )
        });
        let artifacts = artifacts?;
        let mut build = Self {
            workspace,
            selection,
            launcher: Launcher::new(platform?, artifacts.link_paths),
            executables: Vec::new(),
            dependency_files: artifacts.dependency_files,
            script_inputs: artifacts.script_inputs,
            further_tests: Vec::new(),
            linked_libraries: Vec::new(),
            features: artifacts.features,
        };
        build.examine(artifacts.executables)?;
        build.link_libraries(&artifacts.libraries)?;
        build.add_unlinked_libraries()?;
        build.warn_of_unread_binaries();
        Ok(build)
    }

    /// Also builds what these flags select and `--tests` does not: examples, benchmarks, and
    /// targets with `test = false`.
    pub(crate) fn add_further_tests(&mut self, flags: &[String]) -> Result<()> {
        let targets = self.workspace.selected().flat_map(|it| &it.targets);
        let unbuilt = Vec::from_iter(targets.filter(|it| !it.test && !it.is_custom_build()));
        let may_select_one = |flag: &String| match flag.split_once('=') {
            // A name may be a pattern.
            Some((_, name)) if !name.contains(['*', '?', '[']) => {
                unbuilt.iter().any(|target| target.name == name)
            }
            _ => !unbuilt.is_empty(),
        };
        if !flags.iter().any(may_select_one) {
            return Ok(());
        }
        let args = [&["test".to_owned(), "--no-run".to_owned()], flags].concat();
        let built = Artifacts::build(self.workspace, &self.selection, &args, Warnings::Hide)?;
        self.launcher.link_paths.extend(built.link_paths);
        self.dependency_files.extend(built.dependency_files);
        for test in built.executables.into_iter().filter(|it| it.is_test) {
            if self.executables.iter().all(|(it, _)| it.path != test.path) {
                let contents = self.launcher.contents(self.workspace, &test)?;
                self.further_tests.push((test, contents));
            }
        }
        Ok(())
    }

    /// Those of the model, and the further tests.
    pub(crate) fn all_executables(&self) -> impl Iterator<Item = &(Executable, Contents)> {
        self.executables.iter().chain(&self.further_tests)
    }

    /// A package, and the members that it uses in this build.
    pub(crate) fn used_by(&self, start: impl IntoIterator<Item = &'a Package>) -> Vec<&'a Package> {
        self.workspace.closure(start, |package, dependency| {
            dependency.kind == DependencyKind::Normal
                && self.features.contains_key(&dependency.name)
                && (!dependency.optional || self.enables(package, dependency))
        })
    }

    /// Each site, with the executable that holds it. Most are in several.
    pub(crate) fn sites(&self) -> impl Iterator<Item = (&Executable, &Site)> {
        let holders = self.executables.iter().chain(&self.linked_libraries);
        holders.flat_map(|(executable, contents)| {
            contents.sites.iter().map(move |site| (executable, site))
        })
    }

    /// The workspace's metadata as nextest would ask for it, but with recording on. Without that,
    /// nextest warns of each package that only recording needs.
    pub(crate) fn metadata_for_nextest(&self) -> Result<Vec<u8>> {
        let platform = &self.launcher.platform.triple;
        let mut flags = vec!["--all-features", "--filter-platform", platform];
        let feature = self.workspace.packages.iter().find_map(record_feature);
        flags.extend(feature.iter().flat_map(|name| ["--features", name]));
        super::workspace::metadata_json(&self.workspace.args, flags)
    }

    /// Fails if the source changed between this build and the tests, whose traces would then name
    /// other sites. Warns of a program that was replaced by one that records nothing.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        for (executable, before) in self.all_executables() {
            let id = executable.id();
            let now = match self.launcher.contents(self.workspace, executable) {
                // A test may well move or remove a program.
                Err(_) if !executable.is_test => continue,
                now => now?,
            };
            if executable.is_test && now != *before {
                return Err(Error::input(format!(
                    "the annotations of `{id}` changed during the run"
                ))
                .help("run it again; the last run was kept"));
            }
            if before.records && !now.records {
                terminal::warning_at(
                    &Error::input(format!(
                        "a test or a setup script rebuilt `{id}` without recording, \
                         so the events that it performed afterwards are missing"
                    ))
                    .help(format!(
                        "start it through `env!(\"CARGO_BIN_EXE_{}\")` without building it, \
                         or give that cargo the flags in $EVENTCOV_CARGO_FLAGS",
                        executable.name
                    )),
                );
            }
        }
        Ok(())
    }

    fn examine(&mut self, executables: Vec<Executable>) -> Result<()> {
        let _progress = terminal::progress("reading the annotations");
        for executable in executables {
            let contents = self.launcher.contents(self.workspace, &executable)?;
            self.executables.push((executable, contents));
        }
        Ok(())
    }

    /// Reads the libraries that nothing but their own unit tests has linked.
    fn link_libraries(&mut self, libraries: &Libraries) -> Result<()> {
        for package in self.used_by(self.workspace.selected()) {
            let Some(library) = library(package).filter(|_| may_be_annotated(package)) else {
                continue;
            };
            let name = package.name.as_str();
            let is_linked = self.sites().any(|(holder, site)| {
                (site.package == name && site.krate == library.name)
                    && !(holder.package == name && holder.kind == TargetKind::Lib)
            });
            let platform = &self.launcher.platform;
            if !is_linked
                && let Some(program) = libraries.link(name, self.workspace, platform)?
                && let Ok(contents) = self.launcher.contents(self.workspace, &program)
            {
                self.linked_libraries.push((program, contents));
            }
        }
        Ok(())
    }

    /// A library that could not be linked, such as a `cdylib`, is read from its own unit tests.
    fn add_unlinked_libraries(&mut self) -> Result<()> {
        let mut unlinked = self.used_by(self.workspace.selected());
        unlinked.retain(|package| may_be_annotated(package) && !self.has_read_library(package));
        if unlinked.is_empty() {
            return Ok(());
        }
        // The selected packages keep the features of the dependencies as they were.
        let packages = self.workspace.selected().chain(unlinked.iter().copied());
        let selection = Selection::exactly(
            packages
                .filter_map(|package| Some((package, self.features.get(package.name.as_str())?))),
        );
        let args = ["test", "--no-run", "--lib"].map(str::to_owned);
        let mut built = Artifacts::build(self.workspace, &selection, &args, Warnings::Hide)?;
        built.executables.retain(|executable| {
            (unlinked.iter()).any(|package| package.name.as_str() == executable.package)
        });
        self.examine(built.executables)
    }

    fn has_read_library(&self, package: &Package) -> bool {
        let Some(library) = library(package) else {
            return true;
        };
        let name = package.name.as_str();
        let mut executables = self.executables.iter().map(|(executable, _)| executable);
        executables.any(|file| file.package == name && file.kind == TargetKind::Lib)
            || (self.linked_libraries.iter()).any(|(program, _)| program.package == name)
            || self.sites().any(|(holder, site)| {
                site.package == name && site.krate == library.name && !holder.may_own(site)
            })
    }

    fn warn_of_unread_binaries(&self) {
        for (binary, _) in self
            .executables
            .iter()
            .filter(|(_, contents)| contents.unasked)
        {
            let mut others = self.executables.iter().map(|(other, _)| other);
            if !others.any(|other| other.is_test && other.id() == binary.id()) {
                terminal::warning_at(
                    &Error::input(format!(
                        "the events in `{}` itself do not count",
                        binary.id()
                    ))
                    .help("with the `inventory` feature, a binary needs `test = true`"),
                );
            }
        }
    }

    fn enables(&self, package: &Package, optional: &Dependency) -> bool {
        let name = local_name(optional);
        let active = self
            .features
            .get(package.name.as_str())
            .into_iter()
            .flatten();
        let mut enabled = active
            .filter_map(|feature| package.features.get(feature))
            .flatten();
        enabled.any(|entry| {
            entry.strip_prefix("dep:") == Some(name)
                || entry.split_once('/').is_some_and(|(of, _)| of == name)
        })
    }
}

/// Whether the package has an annotated library that `--tests` builds only as its unit tests.
fn is_lone_library(package: &Package) -> bool {
    let mut targets = package.targets.iter();
    may_be_annotated(package)
        && library(package).is_some_and(|it| it.is_lib() || it.is_rlib())
        && !targets.any(|it| it.is_bin() || it.is_test() && it.test)
}
