//! The command line.

mod action;
mod commands;
mod recording;
mod reporting;

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::support::error::{Error, Exit, Result};
use crate::support::logging;
use crate::support::terminal::Color;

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
#[command(after_help = EXIT_CODES, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    test: commands::test::Options,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Options"
    )]
    color: Color,
    /// How often `-v` was given. It is one of cargo's flags, which not every subcommand has.
    #[arg(skip)]
    verbose: u8,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Run the tests with `cargo test`, and report (the default)
    Test(commands::test::Args),
    /// Run the tests with nextest, and report
    Nextest(commands::nextest::Args),
    /// Record a person using the application, and report when it quits
    Run(commands::run::Args),
    /// Report on the last run, on run folders, or on a model and sequences
    Report(commands::report::Args),
    /// List the events
    List(commands::list::Args),
    /// Draw the menus, windows and dialogs, or the pairs of events
    Graph(commands::graph::Args),
    /// Find mistakes in the annotations, and the sites that have none
    Check(commands::check::Args),
    /// Propose the dependency, settings and annotations for an application
    Init(commands::init::Args),
    /// Add the annotations that the source and the tests call for
    Fix(commands::fix::Args),
    /// Print the tests to write next, or tests that close all gaps
    Plan(commands::plan::Args),
    /// Print the fewest tests that keep the coverage
    Minimize(commands::minimize::Args),
    /// Compare adequacy criteria by the size of their suites and the faults that those find
    Study(commands::study::Args),
    /// Print the variables with which your own `cargo test` records
    ShowEnv(commands::show_env::Args),
    /// Remove the stored runs, reports and saved failures
    Clean(commands::clean::Args),
    /// Print the JSON Schema of a format
    Schema(commands::schema::Args),
    /// Print a completion script for a shell
    Completions(commands::completions::Args),
    /// Do the work of the GitHub Action, with the inputs in the environment
    #[command(hide = true)]
    GithubAction,
}

impl Cli {
    /// Accepts both `cargo eventcov …` and `cargo-eventcov …`.
    pub(crate) fn from_env() -> Result<Self> {
        let mut args: Vec<_> = std::env::args_os().collect();
        if args.get(1).is_some_and(|arg| arg == "eventcov") {
            args.remove(1);
        }
        // Like cargo, take `--color` before the subcommand too. Any other flag there means `test`.
        let color = match args.get(1).and_then(|arg| arg.to_str()) {
            Some("--color") => 2,
            Some(flag) if flag.starts_with("--color=") => 1,
            _ => 0,
        };
        let has_subcommand = args
            .get(1 + color)
            .is_some_and(|arg| is_word(&arg.to_string_lossy()));
        if has_subcommand {
            args[1..=1 + color].rotate_right(1);
        }
        Self::from_words(&args).map_err(|error| {
            let stray = error
                .get(ContextKind::InvalidArg)
                .or(error.get(ContextKind::InvalidSubcommand));
            let is_stray = matches!(
                error.kind(),
                ErrorKind::UnknownArgument
                    | ErrorKind::ArgumentConflict
                    | ErrorKind::InvalidSubcommand
            );
            match stray
                .map(ToString::to_string)
                .filter(|word| is_stray && is_word(word))
            {
                Some(word) if !has_subcommand || args[1] == *word => stray_word(&word),
                _ => error.exit(),
            }
        })
    }

    fn from_words(words: &[OsString]) -> Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches_from(words)?;
        let flags = matches.subcommand().map_or(&matches, |(_, flags)| flags);
        let verbose = flags.try_get_one("verbose").ok().flatten();
        Ok(Self {
            verbose: verbose.copied().unwrap_or(0),
            ..Self::from_arg_matches(&matches)?
        })
    }

    pub(crate) fn run(self) -> Result<Exit> {
        self.color.apply();
        logging::start(self.verbose)?;
        match self
            .command
            .unwrap_or_else(|| Command::Test(self.test.into()))
        {
            Command::Test(args) => commands::test::run(&args),
            Command::Nextest(args) => commands::nextest::run(&args),
            Command::Run(args) => commands::run::run(&args),
            Command::Report(args) => commands::report::run(&args),
            Command::List(args) => commands::list::run(&args),
            Command::Graph(args) => commands::graph::run(&args),
            Command::Check(args) => commands::check::run(&args),
            Command::Init(args) => commands::init::run(&args),
            Command::Fix(args) => commands::fix::run(&args),
            Command::Plan(args) => commands::plan::run(&args),
            Command::Minimize(args) => commands::minimize::run(&args),
            Command::Study(args) => commands::study::run(&args),
            Command::ShowEnv(args) => commands::show_env::run(&args),
            Command::Clean(args) => commands::clean::run(&args),
            Command::Schema(args) => commands::schema::run(&args),
            Command::Completions(args) => commands::completions::run(&args),
            Command::GithubAction => action::run(),
        }
    }
}

fn is_word(arg: &str) -> bool {
    !arg.starts_with(['-', '[', '<'])
}

/// Explains a word where no subcommand has taken it. clap would only call it unexpected.
fn stray_word(word: &str) -> Error {
    let cli = Cli::command();
    let names = cli
        .get_subcommands()
        .filter(|it| !it.is_hide_set())
        .map(clap::Command::get_name);
    let unknown = Error::input(format!("there is no command `{word}`"));
    match eventcov_model::did_you_mean(word, names) {
        Some(name) if name == word => Error::input(format!("`{word}` must come before the flags"))
            .help(format!("write `cargo eventcov {word} …`")),
        Some(name) => unknown.help(format!("did you mean `{name}`?")),
        None => unknown.help(format!(
            "`cargo eventcov test {word}` runs the tests of that name, and --help lists the commands"
        )),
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
