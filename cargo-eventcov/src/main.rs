//! The `cargo eventcov` command.
//!
//! The modules are layers. Each imports only from those below it, which `tests/layers.rs` checks.
//!
//! | Layer | Job |
//! |---|---|
//! | [`cli`] | arguments, subcommands and the GitHub Action |
//! | [`study`] | chooses among tests: minimising, and the study of criteria |
//! | [`render`] | text, Markdown, HTML, graphs, CI formats and test skeletons |
//! | [`gate`] | decides whether a run passes |
//! | [`analysis`] | turns runs or files into coverage |
//! | [`record`] | makes tests record, and stores runs |
//! | [`project`] | cargo, settings, applications and their source |
//! | [`support`] | errors, files, processes, git and the terminal |

mod analysis;
mod cli;
mod gate;
mod project;
mod record;
mod render;
mod study;
mod support;

use std::process::ExitCode;

use crate::project::cargo::RUNNER_ARGUMENT;
use crate::record::runner;
use crate::support::{process, terminal};

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    if args.get(1).is_some_and(|arg| arg == RUNNER_ARGUMENT) {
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
