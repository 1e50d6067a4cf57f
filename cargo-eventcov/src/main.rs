//! The `cargo eventcov` command.

mod audit;
mod cargo;
mod cli;
mod commands;
mod error;
mod files;
mod gate;
mod git;
mod graph;
mod init;
mod process;
mod render;
mod settings;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    process::handle_interruptions(|| terminal::note("interrupted"));
    let outcome = cli::Cli::from_env().run();
    process::yield_to_interruption();
    outcome
        .inspect_err(terminal::error)
        .unwrap_or_else(|error| error.exit)
        .into()
}
