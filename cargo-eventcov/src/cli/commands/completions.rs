//! `cargo eventcov completions`.

use clap::CommandFactory;

use crate::cli::Cli;
use crate::support::error::{Exit, Result};
use crate::support::terminal;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut Cli::command(),
        "cargo-eventcov",
        &mut script,
    );
    terminal::print_raw(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Passed)
}
