//! Drives cargo: finds the workspace, and builds it with recording on.

mod args;
mod artifacts;
mod build;
mod config;
mod explorer;
mod libraries;
mod platform;
mod registries;
mod selection;
mod specs;
mod workspace;

use std::process::{Command, Stdio};

use cargo_metadata::semver::Version;

pub(crate) use self::args::{CargoArgs, TargetArgs, switches, valued};
pub(crate) use self::artifacts::{Executable, Warnings, build_failed};
pub(crate) use self::build::Build;
pub(crate) use self::explorer::explorer;
pub(crate) use self::platform::{
    Platform, RUNNER_ARGUMENT, RUNNER_VARIABLE, RunnerSetting, through,
};
pub(crate) use self::registries::{Answer, Stamp, holds_recording_tests};
pub(crate) use self::selection::Selection;
pub(crate) use self::workspace::{Workspace, folder, is_library, library};
use crate::support::error::{Error, Result};
use crate::support::process;

/// The cargo that started this command, with its choice of colour.
pub(crate) fn command() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    match anstream::ColorChoice::global() {
        anstream::ColorChoice::Auto => &mut cargo,
        anstream::ColorChoice::Never => cargo.env("CARGO_TERM_COLOR", "never"),
        _ => cargo.env("CARGO_TERM_COLOR", "always"),
    };
    cargo
}

/// Fails unless a subcommand such as `llvm-cov` is installed. Gives its version, if it tells.
pub(crate) fn require_tool(name: &str) -> Result<Option<Version>> {
    let mut version = command();
    version
        .args([name, "--version"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let output = process::output(&mut version)?;
    if output.status.success() {
        let printed = String::from_utf8_lossy(&output.stdout);
        return Ok(printed.split_whitespace().find_map(|it| it.parse().ok()));
    }
    Err(Error::input(format!("cargo-{name} is not installed"))
        .help(format!("run `cargo install cargo-{name} --locked`")))
}
