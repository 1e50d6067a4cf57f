//! `cargo eventcov report`.

use crate::analysis::InputArgs;
use crate::cli::reporting::{ReportArgs, Reporter};
use crate::support::error::{Error, Exit, Result};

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
    let staleness = source.staleness().cloned();
    if let Some(stale) = &staleness
        && source.is_last_run()
        && reporter.has_gates()
    {
        let cause = format!(
            "no gate can judge the last run, and no baseline is saved from it\n{}",
            stale.message
        );
        return Err(Error {
            cause,
            ..stale.clone().into()
        });
    }
    reporter.noting(staleness).report(source.analyse(&context)?)
}
