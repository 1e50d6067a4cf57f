//! The end of the pipeline: judges the analyses by the gates, and writes each format.

use eventcov_model::Report;
use eventcov_model::report::ReportOptions;

use crate::analysis::{Analyses, Context};
use crate::error::{Exit, Result};
use crate::output::{Format, Output, OutputArgs};
use crate::render::text;
use crate::terminal;

/// The flags of every command that reports.
#[derive(Debug, clap::Args)]
pub(crate) struct ReportArgs {
    #[command(flatten)]
    output: OutputArgs,
}

impl ReportArgs {
    /// The ids of these flags. With `--no-report` they are refused, so that no gate is passed over.
    pub(crate) fn ids() -> Vec<clap::Id> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("report"));
        command
            .get_arguments()
            .map(|arg| arg.get_id().clone())
            .collect()
    }
}

#[derive(Debug)]
pub(crate) struct Reporter<'a> {
    context: &'a Context,
    args: &'a ReportArgs,
    outputs: Vec<Output>,
}

impl<'a> Reporter<'a> {
    /// Checks all that can be checked before the tests run.
    pub(crate) fn prepare(context: &'a Context, args: &'a ReportArgs) -> Result<Self> {
        Ok(Self {
            context,
            args,
            outputs: args.output.outputs()?,
        })
    }

    pub(crate) fn owns_standard_output(&self) -> bool {
        self.outputs.iter().any(Output::owns_standard_output)
    }

    pub(crate) fn report(&self, analyses: Analyses) -> Result<Exit> {
        let report = analyses.report(ReportOptions {
            all_missing: self.args.output.show_missing,
            ..ReportOptions::default()
        });
        for output in &self.outputs {
            output.write(&self.render(output.format, &report))?;
        }
        if !analyses.tests_passed() {
            terminal::warning("tests failed, and the figures count only those that passed");
            return Ok(Exit::TestsFailed);
        }
        Ok(Exit::Passed)
    }

    fn render(&self, format: Format, report: &Report) -> String {
        match format {
            Format::Text => text::render(
                report,
                text::Options {
                    show_missing: self.args.output.show_missing,
                },
            ),
            Format::Json => serde_json::to_string_pretty(report).expect("a report is JSON") + "\n",
        }
    }
}
