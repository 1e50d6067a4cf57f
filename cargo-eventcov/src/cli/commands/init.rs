//! `cargo eventcov init`.

use std::io::IsTerminal;
use std::path::PathBuf;

use crate::project::cargo::{CargoArgs, Workspace};
use crate::project::init::{self, Change, DependencySource, Proposal};
use crate::render::text::style::{ACCENT, BAD, BOLD, GOOD};
use crate::support::error::{Exit, Result};
use crate::support::wording::counted;
use crate::support::{diagnostics, files, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Change the files, instead of printing a diff
    #[arg(long)]
    write: bool,
    /// Take eventcov from this checkout [default: where this command came from]
    #[arg(long, value_name = "DIR", help_heading = "Dependency")]
    path: Option<PathBuf>,
    /// Take eventcov from this git repository
    #[arg(
        long,
        value_name = "URL",
        conflicts_with = "path",
        help_heading = "Dependency"
    )]
    git: Option<String>,
    /// The commit or tag to take from --git
    #[arg(
        long,
        value_name = "REV",
        requires = "git",
        help_heading = "Dependency"
    )]
    rev: Option<String>,
    #[command(flatten)]
    cargo: CargoArgs,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let origin = match (&args.path, &args.git) {
        (Some(folder), _) => DependencySource::in_checkout(folder)?,
        (None, Some(url)) => DependencySource::Git {
            url: url.clone(),
            rev: args.rev.clone(),
        },
        (None, None) => DependencySource::of_this_command(),
    };
    let workspace = Workspace::load(&args.cargo)?;
    let root = &workspace.root;
    let proposal = init::propose(&workspace, &origin)?;
    terminal::eprint(&diagnostics::render(&proposal.warnings, root));

    if proposal.changes.is_empty() {
        terminal::status("Unchanged", "there is nothing to add");
    } else if args.write {
        Change::apply_all(&proposal.changes)?;
        for change in &proposal.changes {
            terminal::status("Wrote", files::portable(&change.file, root));
        }
        terminal::status("Added", summary(&proposal));
        terminal::note("next, `cargo eventcov check` shows what is left to declare");
    } else {
        let changes = proposal.changes.iter();
        print_diff(&String::from_iter(changes.map(|change| change.diff(root))))?;
        terminal::status("Proposed", summary(&proposal));
        terminal::note("no file has changed; `cargo eventcov init --write` applies this");
    }
    Ok(Exit::Passed)
}

fn summary(proposal: &Proposal) -> String {
    if proposal.attributes == 0 {
        return "no annotations, since every site that they can cover has one".to_owned();
    }
    let attributes = counted(proposal.attributes, "annotation");
    format!("{attributes} for {}", counted(proposal.sites, "site"))
}

/// A pipe or a file gets the exact bytes, which `git apply` needs.
fn print_diff(diff: &str) -> Result<()> {
    let is_forced = anstream::ColorChoice::global() == anstream::ColorChoice::Always;
    if !std::io::stdout().is_terminal() && !is_forced {
        return terminal::print_raw(diff);
    }
    let paint = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => BOLD,
            [b'+', ..] => GOOD,
            [b'-', ..] => BAD,
            [b'@', ..] => ACCENT,
            _ => anstyle::Style::new(),
        };
        let text = Vec::from_iter(line.split('\t').map(terminal::escape)).join("\t");
        format!("{style}{text}{style:#}\n")
    };
    terminal::print(&String::from_iter(diff.lines().map(paint)))
}
