//! Runs a cargo command that builds, and reads what it made from its messages.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Write as _};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, TargetKind};
use eventcov_model::annotations::Site;

use super::libraries::Libraries;
use super::workspace::is_library;
use super::{Selection, Workspace};
use crate::support::error::{Error, Exit, Result};
use crate::support::process;

/// What cargo built of the workspace's members.
#[derive(Debug, Default)]
pub(super) struct Artifacts {
    pub(super) executables: Vec<Executable>,
    /// The active features of each member that was built.
    pub(super) features: BTreeMap<String, BTreeSet<String>>,
    /// Where the dynamic libraries are, those of build scripts too.
    pub(super) link_paths: Vec<PathBuf>,
    pub(super) libraries: Libraries,
    /// Where the compiler may have listed the files that it read, for each crate with a local path.
    pub(super) dependency_files: Vec<PathBuf>,
    /// What the build scripts of the workspace say that they read.
    pub(super) script_inputs: Vec<PathBuf>,
}

/// A program or a test binary.
#[derive(Clone, Debug)]
pub(crate) struct Executable {
    pub(crate) path: PathBuf,
    pub(crate) package: String,
    /// The name of its target.
    pub(crate) name: String,
    pub(crate) kind: TargetKind,
    /// It runs the target's tests, and not its `main`.
    pub(crate) is_test: bool,
}

impl Executable {
    /// Names it in the workspace, as nextest does.
    pub(crate) fn id(&self) -> String {
        let Self { package, name, .. } = self;
        match &self.kind {
            TargetKind::Lib | TargetKind::ProcMacro => package.clone(),
            TargetKind::Test => format!("{package}::{name}"),
            kind => format!("{package}::{kind}/{name}"),
        }
    }

    /// Whether a site has the name of this executable's own crate. A package's library and its
    /// main binary share that name.
    pub(crate) fn may_own(&self, site: &Site) -> bool {
        site.package == self.package && site.krate == self.name.replace('-', "_")
    }

    pub(crate) fn is_of(&self, target: &cargo_metadata::Target) -> bool {
        let is_of_kind = match self.kind {
            TargetKind::Lib => is_library(target),
            _ => target.kind.contains(&self.kind),
        };
        is_of_kind && target.name == self.name
    }

    fn of(artifact: Artifact, package: &str) -> Option<Self> {
        let kind = if is_library(&artifact.target) {
            TargetKind::Lib
        } else {
            artifact.target.kind.first()?.clone()
        };
        Some(Self {
            path: artifact.executable?.into(),
            package: package.to_owned(),
            name: artifact.target.name,
            kind,
            is_test: artifact.profile.test,
        })
    }
}

/// Whether to show the compiler's warnings. A test command that follows repeats them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Warnings {
    Show,
    Hide,
    /// Errors too, where a failed build is no surprise.
    Silence,
}

impl Artifacts {
    /// Runs `cargo` with `args`, which name a subcommand and its targets.
    pub(super) fn build(
        workspace: &Workspace,
        selection: &Selection,
        args: &[String],
        warnings: Warnings,
    ) -> Result<Self> {
        let mut cargo = super::command();
        cargo.args(args).args(workspace.args.cargo_only_flags());
        workspace.add_flags(&mut cargo, selection);
        cargo.arg("--message-format=json-diagnostic-rendered-ansi");
        if warnings == Warnings::Silence {
            cargo.stderr(Stdio::null());
        }
        Self::read(&mut cargo, workspace, warnings)
    }

    fn read(cargo: &mut Command, workspace: &Workspace, warnings: Warnings) -> Result<Self> {
        let mut child = process::spawn(cargo.stdout(Stdio::piped()))?;
        let output = BufReader::new(child.stdout.take().expect("standard output is piped"));
        let mut artifacts = Self::default();
        let mut shown = BTreeSet::new();
        let mut lacks_component = false;
        for message in Message::parse_stream(output) {
            match message {
                Ok(Message::CompilerArtifact(artifact)) => artifacts.add(artifact, workspace),
                Ok(Message::BuildScriptExecuted(script)) => {
                    artifacts.libraries.add_script(&script);
                    (artifacts.script_inputs).extend(script_inputs(&script, workspace));
                    let paths = script.linked_paths.iter().map(|it| link_path(it.as_str()));
                    let built = paths.filter(|path| path.starts_with(&workspace.build_folder));
                    artifacts.link_paths.extend(built.map(Path::to_owned));
                }
                Ok(Message::CompilerMessage(message)) if warnings != Warnings::Silence => {
                    lacks_component |= is_stray_attribute(&message.message.message);
                    let is_warning = message.message.level == DiagnosticLevel::Warning;
                    // A target and its unit tests give the same messages.
                    if let Some(text) = message.message.rendered
                        && (!is_warning || warnings == Warnings::Show)
                        && shown.insert(text.clone())
                    {
                        let _ = write!(anstream::stderr(), "{text}");
                    }
                }
                // A macro may print anything, even what is not text.
                _ => {}
            }
        }
        if process::exit_code("cargo", process::wait(&mut child)?)? != 0 {
            let error = build_failed(workspace);
            return Err(match lacks_component {
                true => error.help(
                    "`#[event]` and `#[scope]` work only inside an item with `#[eventcov::component]`",
                ),
                false => error,
            });
        }
        artifacts.executables.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(artifacts)
    }

    fn add(&mut self, artifact: Artifact, workspace: &Workspace) {
        if artifact.package_id.repr.starts_with("path+") {
            let built = artifact.filenames.iter();
            (self.dependency_files).extend(built.flat_map(|it| dependency_files(it.as_ref())));
        }
        // In cargo's new layout each has a folder of its own.
        if artifact.target.is_dylib() || artifact.target.is_cdylib() {
            let folders = artifact.filenames.iter().filter_map(|file| file.parent());
            self.link_paths.extend(folders.map(PathBuf::from));
            self.link_paths.dedup();
        }
        let mut members = workspace.packages.iter();
        let member = members.find(|member| member.id == artifact.package_id);
        (self.libraries).add(&artifact, member.map(|it| it.name.as_str()));
        let Some(package) = member else {
            return;
        };
        let features = self.features.entry(package.name.to_string()).or_default();
        features.extend(artifact.features.iter().cloned());
        self.executables
            .extend(Executable::of(artifact, &package.name));
    }
}

/// Cargo keeps what a script printed beside its folder, under a name that depends on the layout.
fn script_inputs(script: &BuildScript, workspace: &Workspace) -> Vec<PathBuf> {
    let mut members = workspace.packages.iter();
    let Some(package) = members.find(|member| member.id == script.package_id) else {
        return Vec::new();
    };
    let read = |name| std::fs::read_to_string(script.out_dir.with_file_name(name)).ok();
    let printed = ["output", "run/stdout"].into_iter().find_map(read);
    let input = |line: &str| {
        let instruction = line.strip_prefix("cargo:")?.trim_start_matches(':');
        let path = instruction.strip_prefix("rerun-if-changed=")?;
        Some(super::folder(package).join(path.trim_end()))
    };
    printed
        .unwrap_or_default()
        .lines()
        .filter_map(input)
        .collect()
}

/// The list for `libnotes-1f.rlib` is `notes-1f.d`, and that for a test `library-2e` keeps its name.
fn dependency_files(built: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let list = built.with_extension("d");
    let name = list
        .file_name()
        .and_then(|it| it.to_str()?.strip_prefix("lib"));
    let of_library = name.map(|name| list.with_file_name(name));
    of_library.into_iter().chain([list])
}

/// The folder in a build script's `rustc-link-search`, which may have a kind in front.
fn link_path(search: &str) -> &Path {
    Path::new(match search.split_once('=') {
        Some(("native" | "crate" | "dependency" | "framework" | "all", path)) => path,
        _ => search,
    })
}

fn is_stray_attribute(message: &str) -> bool {
    let name = message.strip_prefix("cannot find attribute `");
    name.is_some_and(|name| name.starts_with("event`") || name.starts_with("scope`"))
}

pub(crate) fn build_failed(workspace: &Workspace) -> Error {
    Error::new(Exit::BuildFailed, "the build failed")
        .in_file(workspace.manifest())
        .help("fix the errors above, and run this again")
}
