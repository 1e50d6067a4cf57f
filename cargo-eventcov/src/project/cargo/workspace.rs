//! The workspace, and the packages that the user selected in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Dependency, Metadata, Package, Target, TargetKind};

use super::specs::{matches, names_package};
use super::{CargoArgs, Selection, TargetArgs};
use crate::project::settings::Settings;
use crate::support::error::{Error, Result};
use crate::support::{files, process, terminal};

#[derive(Debug)]
pub(crate) struct Workspace {
    pub(crate) root: PathBuf,
    /// Where the command keeps its files: `eventcov/` in cargo's target folder.
    pub(crate) output: PathBuf,
    /// Where cargo keeps what it builds on the way.
    pub(crate) build_folder: PathBuf,
    /// Every member, by name.
    pub(crate) packages: Vec<Package>,
    pub(crate) args: CargoArgs,
    selected: BTreeSet<String>,
}

impl Workspace {
    pub(crate) fn load(args: &CargoArgs) -> Result<Self> {
        let metadata = metadata(args)?;
        let build_folder = metadata
            .build_directory
            .as_ref()
            .unwrap_or(&metadata.target_directory);
        let mut workspace = Self {
            build_folder: build_folder.into(),
            root: metadata.workspace_root.clone().into(),
            output: metadata.target_directory.join("eventcov").into(),
            selected: select(&metadata, args)?,
            packages: metadata.packages,
            args: args.clone(),
        };
        workspace.packages.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(workspace)
    }

    pub(crate) fn selected(&self) -> impl Iterator<Item = &Package> + Clone {
        self.packages
            .iter()
            .filter(|package| self.is_selected(&package.name))
    }

    /// Selects the packages of an earlier run, unless flags have made a choice.
    pub(crate) fn default_to(&mut self, packages: &BTreeSet<String>) {
        let are_members = packages.iter().all(|name| self.package(name).is_some());
        if are_members && !self.args.selects_packages() {
            self.selected.clone_from(packages);
        }
    }

    pub(crate) fn is_selected(&self, package: &str) -> bool {
        self.selected.contains(package)
    }

    pub(crate) fn package(&self, name: &str) -> Option<&Package> {
        self.packages
            .iter()
            .find(|package| package.name.as_str() == name)
    }

    /// The member that a dependency stands for, by its path or through `[patch]`.
    pub(crate) fn member(&self, dependency: &Dependency) -> Option<&Package> {
        self.package(&dependency.name)
            .filter(|member| dependency.path.is_some() || dependency.req.matches(&member.version))
    }

    /// `start` and the members that it reaches through the dependencies that `follow` accepts.
    pub(crate) fn closure<'a>(
        &'a self,
        start: impl IntoIterator<Item = &'a Package>,
        follow: impl Fn(&Package, &Dependency) -> bool,
    ) -> Vec<&'a Package> {
        let mut reached: Vec<&Package> = start.into_iter().collect();
        let mut next = 0;
        while let Some(&package) = reached.get(next) {
            let followed = package
                .dependencies
                .iter()
                .filter(|dependency| follow(package, dependency));
            for member in followed.filter_map(|dependency| self.member(dependency)) {
                if library(member).is_some() && reached.iter().all(|known| known.id != member.id) {
                    reached.push(member);
                }
            }
            next += 1;
        }
        reached
    }

    /// The settings of the one selected package, or else of the workspace.
    pub(crate) fn settings(&self, named: Option<&Path>) -> Result<Settings> {
        let mut folders: Vec<&Path> = self
            .selected()
            .map(folder)
            .filter(|folder| *folder != self.root)
            .collect();
        let mut passed_over = Vec::new();
        if self.selected.len() > 1 {
            for folder in folders.drain(..).filter(|_| named.is_none()) {
                let settings = Settings::find(None, &[folder])?;
                if let Some(file) = &settings.path {
                    terminal::warning(format!(
                        "{} applies only when its package is selected alone",
                        file.display()
                    ));
                    passed_over.push(settings);
                }
            }
        }
        folders.push(&self.root);
        let mut settings = Settings::find(named, &folders)?;
        settings.passed_over = passed_over;
        Ok(settings)
    }

    /// Spells a source file's path the same on every machine. What a build script wrote is named
    /// as if cargo built in its usual place.
    pub(crate) fn source_name(&self, file: &Path) -> String {
        match file.strip_prefix(&self.build_folder) {
            Ok(_) if !file.starts_with(&self.root) => {
                format!("target/{}", files::portable(file, &self.build_folder))
            }
            _ => files::portable(file, &self.root),
        }
    }

    /// The manifest of the one selected package, or else of the workspace.
    pub(crate) fn manifest(&self) -> PathBuf {
        match self.selected().collect::<Vec<_>>().as_slice() {
            [package] => package.manifest_path.clone().into(),
            _ => self.root.join("Cargo.toml"),
        }
    }

    /// Adds the flags that say what to build, which cargo and nextest spell alike.
    pub(crate) fn add_flags(&self, command: &mut Command, selection: &Selection) {
        self.args.add_build_flags(command);
        command.args(selection.flags());
    }

    /// Cargo would refuse an unknown feature too, but with the exit code of a failed build.
    pub(super) fn check_features(&self) -> Result<()> {
        let known = || self.selected().flat_map(|package| package.features.keys());
        let mut plain = self.args.feature_names().filter(|name| !name.contains('/'));
        match plain.find(|name| *name != "default" && !known().any(|known| known == name)) {
            Some(name) => Err(
                Error::input(format!("no selected package has a feature `{name}`"))
                    .in_file(self.manifest())
                    .suggest(name, known().map(String::as_str)),
            ),
            None => Ok(()),
        }
    }

    /// Cargo would refuse an unknown target too, but with the exit code of a failed build.
    pub(crate) fn check_targets(&self, args: &TargetArgs) -> Result<()> {
        let mut targets = self.selected().flat_map(|package| &package.targets);
        if args.lib && !targets.any(|target| is_library(target) || target.is_proc_macro()) {
            return Err(Error::input("the selected packages have no library")
                .in_file(self.manifest())
                .help("use --bins for the unit tests of binaries"));
        }
        for (kind, patterns) in [
            (TargetKind::Bin, &args.bin),
            (TargetKind::Test, &args.test),
            (TargetKind::Example, &args.example),
            (TargetKind::Bench, &args.bench),
        ] {
            let targets = self.selected().flat_map(|package| &package.targets);
            let names: Vec<&str> = targets
                .filter(|target| target.kind.contains(&kind))
                .map(|target| &*target.name)
                .collect();
            if let Some(unknown) = patterns
                .iter()
                .find(|pattern| !names.iter().any(|name| matches(pattern, name)))
            {
                let cause =
                    format!("the selected packages have no {kind} target named `{unknown}`");
                return Err(Error::input(cause).suggest(unknown, names));
            }
        }
        Ok(())
    }
}

/// The folder that holds a package's manifest.
pub(crate) fn folder(package: &Package) -> &Path {
    package
        .manifest_path
        .parent()
        .unwrap_or(&package.manifest_path)
        .as_std_path()
}

/// The package's library, unless that is a procedural macro.
pub(crate) fn library(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| is_library(target))
}

pub(crate) fn is_library(target: &Target) -> bool {
    target.is_lib()
        || target.is_rlib()
        || target.is_dylib()
        || target.is_cdylib()
        || target.is_staticlib()
}

fn metadata(args: &CargoArgs) -> Result<Metadata> {
    serde_json::from_slice(&metadata_json(args, ["--no-deps"])?).map_err(|error| {
        Error::input(format!("cannot understand `cargo metadata`: {error}"))
            .help("upgrade cargo and cargo-eventcov")
    })
}

/// The output of `cargo metadata` with these further flags.
pub(super) fn metadata_json<'a>(
    args: &CargoArgs,
    flags: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<u8>> {
    let mut cargo = super::command();
    cargo
        .args(["metadata", "--format-version=1"])
        .args(flags)
        .args(args.general_flags());
    if let Some(manifest) = &args.manifest_path {
        cargo.arg("--manifest-path").arg(manifest);
    }
    if let Some(folder) = &args.target_dir {
        cargo.env("CARGO_TARGET_DIR", folder);
    }
    cargo
        .env("CARGO_TERM_COLOR", "never")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let output = process::output(&mut cargo)?;
    if process::exit_code("cargo", output.status)? != 0 {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::input(complaint.trim().trim_start_matches("error: "))
            .help("run this in a project that cargo can read, or name one with --manifest-path"));
    }
    Ok(output.stdout)
}

fn select(metadata: &Metadata, args: &CargoArgs) -> Result<BTreeSet<String>> {
    let members = &metadata.packages;
    let is_named = |package: &Package, spec: &String| names_package(spec, package);
    if let Some(unknown) = args
        .package
        .iter()
        .find(|spec| !members.iter().any(|member| is_named(member, spec)))
    {
        let names = members.iter().map(|member| member.name.as_str());
        return Err(
            Error::input(format!("the workspace has no package `{unknown}`"))
                .suggest(unknown, names),
        );
    }
    for unknown in args
        .exclude
        .iter()
        .filter(|spec| !members.iter().any(|member| is_named(member, spec)))
    {
        terminal::warning(format!(
            "the workspace has no package `{unknown}` to exclude"
        ));
    }
    let is_selected = |member: &&Package| {
        if args.workspace {
            !args.exclude.iter().any(|spec| is_named(member, spec))
        } else if args.package.is_empty() {
            metadata.workspace_default_members.contains(&member.id)
        } else {
            args.package.iter().any(|spec| is_named(member, spec))
        }
    };
    Ok(members
        .iter()
        .filter(is_selected)
        .map(|member| member.name.to_string())
        .collect())
}
