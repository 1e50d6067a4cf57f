//! `cargo eventcov report`.

use crate::analysis::InputArgs;
use crate::error::{Exit, Result};
use crate::reporting::{ReportArgs, Reporter};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (context, source) = args.input.open()?;
    let reporter = Reporter::prepare(&context, &args.report)?;
    reporter.report(source.analyse(&context)?)
}
