//! The command line.

use clap::{Parser, Subcommand};

use crate::commands;
use crate::error::{Exit, Result};
use crate::terminal::Color;

const EXIT_CODES: &str = "\
Exit codes:
  0  passed                                 3  tests failed
  1  a gate failed                          4  the build failed
  2  bad usage, settings, model or input    5  no annotations found";

/// Measures which events, and sequences of events, the tests of a GUI application perform
#[derive(Debug, Parser)]
#[command(
    name = "cargo-eventcov",
    bin_name = "cargo eventcov",
    version,
    max_term_width = 100
)]
#[command(after_help = EXIT_CODES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Options"
    )]
    color: Color,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Print a completion script for a shell
    Completions(commands::completions::Args),
}

impl Cli {
    /// Accepts both `cargo eventcov …` and `cargo-eventcov …`.
    pub(crate) fn from_env() -> Self {
        let mut args: Vec<_> = std::env::args_os().collect();
        if args.get(1).is_some_and(|arg| arg == "eventcov") {
            args.remove(1);
        }
        Self::parse_from(args)
    }

    pub(crate) fn run(self) -> Result<Exit> {
        self.color.apply();
        match self.command {
            Command::Completions(args) => commands::completions::run(&args),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
