//! `cargo eventcov init`.

use std::path::PathBuf;

use crate::project::cargo::{CargoArgs, Workspace};
use crate::project::init::{self, DependencySource, Proposal};
use crate::project::source::Change;
use crate::render::text::edits;
use crate::support::error::{Exit, Result};
use crate::support::wording::counted;
use crate::support::{diagnostics, files, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Change the files, instead of printing a diff
    #[arg(long)]
    write: bool,
    /// Also set up the explorer: its test, its dependencies and its profile
    #[arg(long)]
    explore: bool,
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
    let proposal = init::propose(&workspace, &origin, args.explore)?;
    terminal::eprint(&diagnostics::render(&proposal.warnings, root));

    if proposal.changes.is_empty() {
        terminal::status("Unchanged", "there is nothing to add");
    } else if args.write {
        Change::apply_all(&proposal.changes)?;
        for change in &proposal.changes {
            terminal::status("Wrote", files::portable(&change.file, root));
        }
        terminal::status("Added", summary(&proposal));
        let left = match proposal.questions.len() {
            0 => String::new(),
            count => format!(", and asks {}", counted(count, "question")),
        };
        terminal::note(format!(
            "next, `cargo eventcov fix --write` adds what the tests show{left}"
        ));
    } else {
        edits::print_diff(&proposal.changes, root)?;
        terminal::status("Proposed", summary(&proposal));
        terminal::note("no file has changed; `cargo eventcov init --write` applies this");
    }
    Ok(Exit::Passed)
}

fn summary(proposal: &Proposal) -> String {
    let (lines, events) = (
        counted(proposal.lines, "line"),
        counted(proposal.events, "event"),
    );
    format!("{lines} of annotations; the model has {events}")
}
