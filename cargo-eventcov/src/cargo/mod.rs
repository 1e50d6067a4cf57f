//! Drives cargo: finds the workspace, and builds it with recording on.

mod args;
mod workspace;

use std::process::Command;

pub(crate) use self::args::{CargoArgs, TargetArgs, switches, valued};
pub(crate) use self::workspace::Workspace;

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
