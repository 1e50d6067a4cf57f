//! cargo-llvm-cov, which instruments the build, and LLVM's tools, which read the profiles.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Counts;
use crate::project::cargo::{self, Build, Workspace};
use crate::support::error::{Error, Result};
use crate::support::{files, process};

/// Names the file in which an instrumented process counts.
const PROFILE_VARIABLE: &str = "LLVM_PROFILE_FILE";

#[derive(Debug)]
pub(crate) struct Tools {
    cov: PathBuf,
    profdata: PathBuf,
    scratch: tempfile::TempDir,
}

impl Tools {
    /// From here on, the workspace's members are built with counters.
    pub(crate) fn instrument(workspace: &mut Workspace) -> Result<Self> {
        cargo::require_tool("llvm-cov")?;
        files::create_folder(&workspace.output)?;
        let scratch = tempfile::Builder::new()
            .prefix(".lines")
            .tempdir_in(&workspace.output);
        let tools = Self {
            cov: llvm_tool("LLVM_COV", "llvm-cov")?,
            profdata: llvm_tool("LLVM_PROFDATA", "llvm-profdata")?,
            scratch: scratch.map_err(|error| Error::io("write", &workspace.output, &error))?,
        };
        process::remove_on_interruption(tools.scratch.path());
        let variables = wrapper_variables(workspace)?;
        // Build scripts and macros count too, and would leave their profiles among the sources.
        let unwanted = profile_in(&tools.folder("unwanted"));
        workspace
            .args
            .env
            .extend(variables.into_iter().chain([unwanted]));
        Ok(tools)
    }

    /// A place for temporary files.
    pub(crate) fn folder(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Adds up the profiles in some folders, each so many times: those of one test binary, or of all.
    pub(crate) fn read(
        &self,
        build: &Build<'_>,
        folders: &[(PathBuf, usize)],
        binary: Option<&str>,
    ) -> Result<Counts> {
        let mut names = String::new();
        for (folder, times) in folders.iter().filter(|(folder, _)| folder.exists()) {
            let mut profiles = files::entries(folder)?;
            profiles.retain(|path| path.extension() == Some("profraw".as_ref()));
            names.extend((profiles.iter()).map(|path| format!("{times},{}\n", path.display())));
        }
        if names.is_empty() {
            return Ok(Counts::default());
        }
        let (list, merged) = (self.folder("profiles.list"), self.folder("merged.profdata"));
        std::fs::write(&list, names).map_err(|error| Error::io("write", &list, &error))?;
        run(Command::new(&self.profdata)
            .args(["merge", "-sparse", "-f"])
            .arg(list)
            .arg("-o")
            .arg(&merged))?;

        let mut export = Command::new(&self.cov);
        export
            .args([
                "export",
                "-format=lcov",
                "-skip-functions",
                "-skip-branches",
                "-instr-profile",
            ])
            .arg(merged);
        for (executable, _) in build.all_executables() {
            // A test may start the application's own binary.
            if !executable.is_test || binary.is_none_or(|binary| binary == executable.id()) {
                export.arg("-object").arg(&executable.path);
            }
        }
        let tests = Counts::from_lcov(&run(&mut export)?, |file| {
            source_name(build, Path::new(file))
        });
        let tests = tests.map_err(|line| {
            Error::input(format!(
                "cannot understand line {line} of llvm-cov's report"
            ))
            .help(SAME_VERSION)
        })?;
        Ok(tests.into_values().next().unwrap_or_default())
    }
}

const SAME_VERSION: &str =
    "llvm-cov and llvm-profdata must be of the LLVM version that `rustc -vV` names";

/// The variable that makes a process count in a folder. LLVM merges the counts of one executable.
pub(crate) fn profile_in(folder: &Path) -> (String, String) {
    (
        PROFILE_VARIABLE.to_owned(),
        folder.join("%4m.profraw").to_string_lossy().into_owned(),
    )
}

/// A file's name in the workspace, unless a build script wrote it.
fn source_name(build: &Build<'_>, file: &Path) -> Option<String> {
    let (workspace, platform) = (build.workspace, &build.launcher.platform);
    let file = files::normalize(platform.source_file(file, &workspace.root));
    (!file.starts_with(&workspace.build_folder)).then(|| files::portable(&file, &workspace.root))
}

/// cargo-llvm-cov wraps the compiler for every crate, which needs a target folder of its own. As
/// the wrapper of the workspace alone, it shares the dependencies with ordinary builds, and cargo
/// keeps both builds of each member.
fn wrapper_variables(workspace: &Workspace) -> Result<Vec<(String, String)>> {
    let mut command = cargo::command();
    command
        .args(["llvm-cov", "show-env"])
        .current_dir(&workspace.root);
    // Unasked, it would install a rustup component. Cargo itself chains the user's wrapper.
    command
        .env("CARGO_LLVM_COV_SETUP", "no")
        .env("RUSTC_WRAPPER", "");
    let printed = run(&mut command)?;
    let mut variables = Vec::new();
    for (name, value) in printed.lines().filter_map(|line| line.split_once('=')) {
        let unquoted = ['\'', '"']
            .iter()
            .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let value = unquoted.unwrap_or(value).replace(r"'\''", "'");
        match name {
            "RUSTC_WRAPPER" => variables.push(("RUSTC_WORKSPACE_WRAPPER".to_owned(), value)),
            _ if name.contains("LLVM_COV_RUSTC_WRAPPER") && !name.contains("PRE_EXISTING") => {
                variables.push((name.to_owned(), value))
            }
            _ => {}
        }
    }
    if variables.len() < 2 {
        return Err(
            Error::input("this cargo-llvm-cov is too old: it does not wrap the compiler")
                .help("upgrade with `cargo install --locked cargo-llvm-cov`"),
        );
    }
    Ok(variables)
}

/// Looks where cargo-llvm-cov does.
fn llvm_tool(variable: &str, name: &str) -> Result<PathBuf> {
    if let Some(path) = std::env::var_os(variable) {
        return Ok(path.into());
    }
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let libraries = run(Command::new(rustc).arg("--print=target-libdir"))?;
    let path = Path::new(libraries.trim_end())
        .with_file_name("bin")
        .join(name)
        .with_extension(std::env::consts::EXE_EXTENSION);
    if path.exists() {
        return Ok(path);
    }
    Err(Error::input(format!(
        "line coverage needs {name}, which is not installed"
    ))
    .help(format!(
        "run `rustup component add llvm-tools`, or set LLVM_COV and LLVM_PROFDATA\n{SAME_VERSION}"
    )))
}

fn run(command: &mut Command) -> Result<String> {
    let output = process::output(
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped()),
    )?;
    let tool = command.get_program().to_string_lossy();
    if process::exit_code(&tool, output.status)? != 0 {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::input(format!("{tool} failed: {}", complaint.trim())).help(SAME_VERSION));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
