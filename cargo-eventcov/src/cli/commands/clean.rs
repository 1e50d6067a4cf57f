//! `cargo eventcov clean`.

use crate::project::cargo::{CargoArgs, Workspace};
use crate::record::runs::Store;
use crate::support::error::{Exit, Result};
use crate::support::terminal;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cargo: CargoArgs,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::load(&args.cargo)?;
    if workspace.output.exists() {
        Store::open(&workspace)?.clean()?;
    }
    terminal::status("Cleaned", workspace.output.display());
    Ok(Exit::Passed)
}
