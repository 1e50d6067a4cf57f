//! What cargo's configuration says about running the executables that it builds.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_config2::Config;

use super::CargoArgs;
use crate::error::{Error, Result};
use crate::files;

/// The target that is built for, and how its executables are started.
#[derive(Debug)]
pub(crate) struct Platform {
    pub(super) triple: String,
    /// The user's own runner with its arguments, such as an emulator. Often empty.
    pub(crate) runner: Vec<String>,
    /// A runner that was given with `--config`, which only another `--config` overrides.
    runner_flag: Option<toml::Value>,
    config: Config,
}

/// How to make cargo and nextest start executables through another runner.
#[derive(Debug)]
pub(crate) enum RunnerSetting {
    Variable(String),
    Flag(String),
}

impl Platform {
    pub(crate) fn load(args: &CargoArgs) -> Result<Self> {
        let config = Config::load().map_err(unreadable)?;
        let overrides = overrides(&args.config)?;
        let overridden = |keys: &[&str]| {
            overrides
                .iter()
                .rev()
                .find_map(|table| keys.iter().try_fold(table, |value, key| value.get(key)))
        };
        let mut named = match &args.target {
            Some(target) => vec![target.clone()],
            None => overridden(&["build", "target"])
                .map(words)
                .unwrap_or_default(),
        };
        for name in named.iter_mut().filter(|name| *name == "host-tuple") {
            *name = config.host_triple().map_err(unreadable)?.to_owned();
        }
        let targets = config.build_target_for_config(&named).map_err(unreadable)?;
        let [target] = targets.as_slice() else {
            return Err(Error::input("cargo is set to build for several targets")
                .help("choose one with --target: each may have other events"));
        };
        let runner_flag = overridden(&["target", target.triple(), "runner"]).cloned();
        let mut runner = match &runner_flag {
            Some(flag) => words(flag),
            None => (config.runner(target).map_err(unreadable)?.into_iter())
                .flat_map(|runner| [runner.path.into()].into_iter().chain(runner.args))
                .map(|word: OsString| word.to_string_lossy().into_owned())
                .collect(),
        };
        if runner
            .last()
            .is_some_and(|word| word == crate::runner::ARGUMENT)
        {
            // It is ours, from `show-env`.
            runner = crate::runner::users_runner();
        }
        Ok(Self {
            triple: target.triple().to_owned(),
            runner,
            runner_flag,
            config,
        })
    }

    /// The variable that names this target's runner.
    pub(crate) fn runner_variable(&self) -> String {
        let triple = self.triple.replace(['-', '.'], "_").to_uppercase();
        format!("CARGO_TARGET_{triple}_RUNNER")
    }

    /// Cargo splits a variable at spaces, and refuses a flag whose type differs from that of the
    /// value that it overrides. So neither serves every case.
    pub(crate) fn set_runner(&self, program: &Path, argument: &str) -> RunnerSetting {
        let program = without_spaces(program);
        let line = format!("{program} {argument}");
        let value = match &self.runner_flag {
            None if !program.contains(char::is_whitespace) => return RunnerSetting::Variable(line),
            Some(toml::Value::String(_)) => toml::Value::from(line),
            _ => toml::Value::from(vec![program, argument.to_owned()]),
        };
        RunnerSetting::Flag(format!("--config=target.'{}'.runner={value}", self.triple))
    }

    /// Starts an executable as cargo would: with its runner, variables and dynamic libraries.
    pub(super) fn command(&self, executable: &Path, libraries: &[PathBuf]) -> Command {
        let mut command = through(&self.runner, executable);
        for (name, setting) in &self.config.env {
            if setting.force || std::env::var_os(name).is_none() {
                command.env(name, &setting.value);
            }
        }
        let variable = match std::env::consts::OS {
            "windows" => "PATH",
            "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
            _ => "LD_LIBRARY_PATH",
        };
        let inherited = std::env::var_os(variable).filter(|paths| !paths.is_empty());
        let mut inherited = Vec::from_iter(inherited.iter().flat_map(std::env::split_paths));
        if cfg!(target_os = "macos") && inherited.is_empty() {
            // Setting the variable turns off the places that the loader would search without it.
            inherited.extend(std::env::home_dir().map(|home| home.join("lib")));
            inherited.extend(["/usr/local/lib", "/usr/lib"].map(PathBuf::from));
        }
        if let Ok(joined) = std::env::join_paths(libraries.iter().cloned().chain(inherited)) {
            command.env(variable, joined);
        }
        command
    }

    /// Where the standard library is, for executables that link it dynamically.
    pub(super) fn standard_library(&self) -> Option<PathBuf> {
        let mut rustc = Command::from(self.config.rustc());
        let output = rustc
            .args(["--print=target-libdir", "--target", &self.triple])
            .output()
            .ok()?;
        let folder = String::from_utf8(output.stdout).ok()?;
        output.status.success().then(|| folder.trim_end().into())
    }
}

/// Starts an executable through a runner, or by itself if that is empty.
pub(crate) fn through(runner: &[String], executable: &Path) -> Command {
    let Some((program, args)) = runner.split_first() else {
        return Command::new(executable);
    };
    let mut command = Command::new(program);
    command.args(args).arg(executable);
    command
}

/// A program's bare name, if its path has spaces and `PATH` leads to it.
fn without_spaces(program: &Path) -> String {
    let spelled = program.to_string_lossy();
    if spelled.contains(char::is_whitespace)
        && let Some(name) = program.file_name()
        && let Some(search) = std::env::var_os("PATH")
        && let Some(found) =
            std::env::split_paths(&search).find_map(|folder| folder.join(name).canonicalize().ok())
        && program.canonicalize().is_ok_and(|own| own == found)
    {
        return name.to_string_lossy().into_owned();
    }
    spelled.into_owned()
}

/// The values of `--config`, each a line of TOML or the path of a file.
fn overrides(flags: &[String]) -> Result<Vec<toml::Value>> {
    let mut tables = Vec::new();
    for flag in flags {
        let path = Path::new(flag);
        let text = if path.is_file() {
            &files::read_text(path)?
        } else {
            flag
        };
        // Cargo itself explains one that is not TOML.
        tables.extend(toml::from_str(text).ok());
    }
    Ok(tables)
}

/// Cargo takes a list as an array, or as a string with spaces.
fn words(value: &toml::Value) -> Vec<String> {
    match value {
        toml::Value::String(line) => line.split_whitespace().map(str::to_owned).collect(),
        other => other.clone().try_into().unwrap_or_default(),
    }
}

fn unreadable(error: cargo_config2::Error) -> Error {
    let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
    Error::input(format!("{error}{}", cause.unwrap_or_default()))
        .help("check cargo's configuration and --target")
}
