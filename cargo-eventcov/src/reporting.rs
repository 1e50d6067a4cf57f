//! The end of the pipeline: judges the analyses by the gates, and writes each format.

use eventcov_model::Report;
use eventcov_model::report::ReportOptions;

use crate::analysis::{Analyses, Context};
use crate::error::{Exit, Result};
use crate::html::{self, HtmlArgs};
use crate::output::{Format, Output, OutputArgs};
use crate::render::text;
use crate::settings::Settings;
use crate::terminal;

/// The flags of every command that reports.
#[derive(Debug, clap::Args)]
pub(crate) struct ReportArgs {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    html: HtmlArgs,
}

impl ReportArgs {
    /// The ids of these flags. With `--no-report` they are refused, so that no gate is passed over.
    pub(crate) fn ids() -> Vec<clap::Id> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("report"));
        command
            .get_arguments()
            .map(|arg| arg.get_id().clone())
            .filter(|id| !HtmlArgs::FOR_RECORDING.contains(&id.as_str()))
            .collect()
    }

    pub(crate) fn wants_pictures(&self, settings: &Settings) -> bool {
        let writes_html = self.html.wants_file() || self.output.has_format(Format::Html);
        self.html.wants_pictures(settings, writes_html)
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
            output.write(&self.render(output.format, &analyses, &report))?;
        }
        if self.args.html.wants_file() {
            let page = self.render(Format::Html, &analyses, &report);
            self.args.html.deliver(&page, self.context)?;
        }
        if !analyses.tests_passed() {
            terminal::warning("tests failed, and the figures count only those that passed");
            return Ok(Exit::TestsFailed);
        }
        Ok(Exit::Passed)
    }

    fn render(&self, format: Format, analyses: &Analyses, report: &Report) -> String {
        match format {
            Format::Text => text::render(
                report,
                text::Options {
                    show_missing: self.args.output.show_missing,
                },
            ),
            Format::Html => {
                let pictures = self.args.wants_pictures(&self.context.settings);
                html::render(analyses, report, None, self.context, pictures)
            }
            Format::Json => serde_json::to_string_pretty(report).expect("a report is JSON") + "\n",
        }
    }
}
