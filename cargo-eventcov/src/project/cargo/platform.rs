//! What cargo's configuration says about running the executables that it builds.

use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::cargo_platform::Cfg;

use super::CargoArgs;
use super::config::{self, Config};
use crate::support::error::{Error, Result};
use crate::support::files;

/// The first argument that makes the command a runner.
pub(crate) const RUNNER_ARGUMENT: &str = "__runner";
/// Names the file that holds what the command tells its runners.
pub(crate) const RUNNER_VARIABLE: &str = "EVENTCOV_RUNNER";

/// The target that is built for, and how its executables are started.
#[derive(Debug)]
pub(crate) struct Platform {
    pub(super) triple: String,
    /// The user's own runner with its arguments, such as an emulator. Often empty.
    pub(crate) runner: Vec<String>,
    linker: Vec<String>,
    rustflags: Vec<String>,
    rustc: cargo_config2::PathAndArgs,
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
        let tools = cargo_config2::Config::load().map_err(unreadable)?;
        let config = Config::load(&args.config)?;
        let mut named = match &args.target {
            Some(target) => vec![target.clone()],
            None => (config.get(&["build", "target"])).map_or_else(Vec::new, |it| it.words()),
        };
        for name in named.iter_mut().filter(|name| *name == "host-tuple") {
            *name = tools.host_triple().map_err(unreadable)?.to_owned();
        }
        let targets = tools.build_target_for_config(&named).map_err(unreadable)?;
        let [target] = targets.as_slice() else {
            return Err(Error::input("cargo is set to build for several targets")
                .help("choose one with --target: each may have other events"));
        };
        let mut platform = Self {
            triple: target.triple().to_owned(),
            runner: Vec::new(),
            linker: Vec::new(),
            rustflags: config.rustflags(target.triple(), &[]),
            rustc: tools.rustc().clone(),
            config,
        };
        let mut cfg = Vec::<Cfg>::new();
        // Twice, as cargo does: flags may set a `cfg`, and a `cfg` may choose flags.
        let rounds = if platform.config.depends_on_cfg() {
            2
        } else {
            0
        };
        for _ in 0..rounds {
            let printed = platform.ask_rustc("cfg", &platform.rustflags);
            let lines = printed.iter().flat_map(|text| text.lines());
            cfg = lines.filter_map(|line| line.parse().ok()).collect();
            let flags = platform.config.rustflags(&platform.triple, &cfg);
            if std::mem::replace(&mut platform.rustflags, flags) == platform.rustflags {
                break;
            }
        }
        platform.linker = platform.config.program("linker", &platform.triple, &cfg);
        platform.runner = platform.config.program("runner", &platform.triple, &cfg);
        if (platform.runner.last()).is_some_and(|word| word == RUNNER_ARGUMENT) {
            // It is ours, from `show-env`.
            platform.runner = users_runner().unwrap_or_default();
        }
        Ok(platform)
    }

    /// The variable that names this target's runner.
    pub(crate) fn runner_variable(&self) -> String {
        config::variable(&["target", &self.triple, "runner"])
    }

    /// Cargo splits a variable at spaces, and refuses a flag whose type differs from that of the
    /// value that it overrides. So neither serves every case.
    pub(crate) fn set_runner(&self, program: &Path, argument: &str) -> RunnerSetting {
        let program = without_spaces(program);
        let line = format!("{program} {argument}");
        let has_spaces = program.contains(char::is_whitespace);
        if !has_spaces && !self.config.has_runner_flag() {
            return RunnerSetting::Variable(line);
        }
        let value = match self.config.get(&["target", &self.triple, "runner"]) {
            Some(old) if old.value.is_str() && !has_spaces => toml::Value::from(line),
            _ => toml::Value::from(vec![program, argument.to_owned()]),
        };
        RunnerSetting::Flag(format!("--config=target.'{}'.runner={value}", self.triple))
    }

    /// The path of a source file that rustc names, before any `--remap-path-prefix`.
    pub(crate) fn source_file(&self, named: &Path, root: &Path) -> PathBuf {
        let flags = self.rustflags.iter().enumerate();
        let mappings =
            flags.filter_map(
                |(index, flag)| match flag.strip_prefix("--remap-path-prefix")? {
                    "" => self.rustflags.get(index + 1)?.rsplit_once('='),
                    joined => joined.strip_prefix('=')?.rsplit_once('='),
                },
            );
        let mut originals = (mappings.rev())
            .filter_map(|(from, to)| Some(root.join(from).join(named.strip_prefix(to).ok()?)));
        (originals.find(|file| file.is_file())).unwrap_or_else(|| root.join(named))
    }

    /// Starts an executable as cargo would: with its runner, variables and dynamic libraries.
    pub(super) fn command(&self, executable: &Path, libraries: &[PathBuf]) -> Command {
        let mut command = through(&self.runner, executable);
        command.envs(self.config.variables());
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
        Some(self.ask_rustc("target-libdir", &[])?.trim_end().into())
    }

    /// rustc, with the target, the linker and the flags that cargo gives it.
    pub(super) fn rustc_to_link(&self) -> Command {
        let mut rustc = Command::from(&self.rustc);
        rustc.args(["--target", &self.triple]);
        if !self.linker.is_empty() {
            rustc.arg(format!("-Clinker={}", self.linker.join(" ")));
        }
        rustc.args(&self.rustflags);
        rustc
    }

    fn ask_rustc(&self, what: &str, flags: &[String]) -> Option<String> {
        let mut rustc = Command::from(&self.rustc);
        rustc.args(["--print", what, "--target", &self.triple]);
        let output = rustc.args(flags).output().ok()?;
        let printed = String::from_utf8(output.stdout).ok()?;
        output.status.success().then_some(printed)
    }
}

/// The runner that ours stands in for, in a shell that has the variables of `show-env`.
fn users_runner() -> Option<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct RunnerInput {
        runner: Vec<String>,
    }
    let path = std::env::var_os(RUNNER_VARIABLE)?;
    Some(files::read_json::<RunnerInput>(path.as_ref()).ok()?.runner)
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

fn unreadable(error: cargo_config2::Error) -> Error {
    let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
    Error::input(format!("{error}{}", cause.unwrap_or_default()))
        .help("check cargo's configuration and --target")
}
