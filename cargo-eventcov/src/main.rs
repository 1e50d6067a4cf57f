//! The `cargo eventcov` command.

mod analysis;
mod applications;
mod audit;
mod cargo;
mod cli;
mod commands;
mod error;
mod exploring;
mod files;
mod fingerprints;
mod gate;
mod git;
mod graph;
mod html;
mod init;
mod instances;
mod lines;
mod output;
mod overwriting;
mod pool;
mod process;
mod recording;
mod render;
mod reporting;
mod rerun;
mod runner;
mod runs;
mod settings;
mod study;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    if args.get(1).is_some_and(|arg| arg == runner::ARGUMENT) {
        runner::main(&args[2..]);
    }
    process::handle_interruptions(|| terminal::note("interrupted"));
    let outcome = cli::Cli::from_env().and_then(cli::Cli::run);
    process::yield_to_interruption();
    outcome
        .inspect_err(terminal::error)
        .unwrap_or_else(|error| error.exit)
        .into()
}
