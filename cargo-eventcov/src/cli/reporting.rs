//! The end of the pipeline: judges the analyses by the gates, and writes each format.

use eventcov_model::report::ReportOptions;
use eventcov_model::{Diagnostic, Report};

use crate::analysis::Analyses;
use crate::gate::{GateArgs, Gates, Verdict};
use crate::project::Context;
use crate::project::settings::Settings;
use crate::render::html::{self, HtmlArgs};
use crate::render::output::{Format, Output, OutputArgs};
use crate::render::{github, json, junit, lcov, markdown, text};
use crate::support::error::{Error, Exit, Result};
use crate::support::terminal;

const MAX_MILLION_LISTED_PAIRS: usize = 5;

/// The flags of every command that reports.
#[derive(Debug, clap::Args)]
pub(crate) struct ReportArgs {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    html: HtmlArgs,
    #[command(flatten)]
    gates: GateArgs,
}

impl ReportArgs {
    /// As if none of these flags were given.
    pub(crate) fn none() -> Self {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("report"));
        <Self as clap::FromArgMatches>::from_arg_matches(&command.get_matches_from([""]))
            .expect("no flag is required")
    }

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
    gates: Gates<'a>,
    staleness: Option<Diagnostic>,
}

impl<'a> Reporter<'a> {
    /// Checks all that can be checked before the tests run.
    pub(crate) fn prepare(context: &'a Context, args: &'a ReportArgs) -> Result<Self> {
        context.settings.check_no_gate_is_passed_over()?;
        let taken = Vec::from_iter(args.gates.files());
        Ok(Self {
            context,
            args,
            outputs: args.output.outputs(context, &taken)?,
            gates: Gates::prepare(context, &args.gates)?,
            staleness: None,
        })
    }

    /// Makes every format say why the run is not of the workspace's code.
    pub(crate) fn noting(self, staleness: Option<Diagnostic>) -> Self {
        Self { staleness, ..self }
    }

    /// Whether a gate will judge the run, or a baseline be saved from it.
    pub(crate) fn has_gates(&self) -> bool {
        self.gates.are_asked_for()
    }

    pub(crate) fn owns_standard_output(&self) -> bool {
        self.outputs.iter().any(Output::owns_standard_output)
    }

    pub(crate) fn report(&self, mut analyses: Analyses) -> Result<Exit> {
        self.gates.mark_touched(&mut analyses)?;
        let mut models = analyses.applications.iter().map(|it| it.coverage.model());
        if self.has_gates()
            && models.all(|model| model.events().len() == 0)
            && !analyses.runs.is_empty()
        {
            let cause = "no annotations found, so there is no coverage to gate on";
            return Err(Error::new(Exit::NoAnnotations, cause).help("run `cargo eventcov init`"));
        }
        if self.args.output.show_missing && self.context.criteria.length > 1 {
            check_listable(&analyses)?;
        }
        let mut report = analyses.report(ReportOptions {
            all_missing: self.args.output.show_missing,
            ..ReportOptions::default()
        });
        report.stale.clone_from(&self.staleness);
        for application in &mut report.applications {
            application.warnings.splice(..0, self.staleness.clone());
        }
        let verdict = self.gates.judge(&analyses, &report)?;
        let verdict = verdict.as_ref();
        for output in &self.outputs {
            output.write(&self.render(output.format, &analyses, &report, verdict)?)?;
        }
        if self.args.html.wants_file() {
            let page = self.render(Format::Html, &analyses, &report, verdict)?;
            self.args.html.deliver(&page, self.context)?;
        }
        if !self.outputs.iter().any(Output::is_for_people) {
            tell_in_brief(&report, verdict);
        }
        self.gates.save_baseline(&analyses, &report, verdict)?;
        if !analyses.tests_passed() {
            terminal::warning("the run failed, and the figures count only what passed");
            return Ok(Exit::TestsFailed);
        }
        Ok(match verdict {
            Some(verdict) if !verdict.passed => Exit::GateFailed,
            _ => Exit::Passed,
        })
    }

    fn render(
        &self,
        format: Format,
        analyses: &Analyses,
        report: &Report,
        verdict: Option<&Verdict>,
    ) -> Result<String> {
        Ok(match format {
            Format::Text => {
                let options = text::Options {
                    show_missing: self.args.output.show_missing,
                };
                text::render(report, verdict, options)
            }
            Format::Json => json::render(report, verdict),
            Format::Markdown => markdown::render(report, verdict),
            Format::Github => github::render(report, verdict, &self.context.root),
            Format::Junit => junit::render(report, verdict),
            Format::Lcov => lcov::render(report),
            Format::Html => {
                let pictures = self.args.wants_pictures(&self.context.settings);
                html::render(analyses, report, verdict, self.context, pictures)?
            }
        })
    }
}

/// Refuses to name more pairs than memory should hold.
fn check_listable(analyses: &Analyses) -> Result<()> {
    let mut pairs = (analyses.applications.iter()).flat_map(|it| it.coverage.flow().pairs());
    if pairs.nth(MAX_MILLION_LISTED_PAIRS * 1_000_000).is_none() {
        return Ok(());
    }
    Err(Error::input(format!(
        "there are more than {MAX_MILLION_LISTED_PAIRS} million pairs, too many to list"
    ))
    .help("leave out `--show-missing`, or add `--length 1` to list the events"))
}

/// What a person at the terminal should not miss when the report goes elsewhere.
fn tell_in_brief(report: &Report, verdict: Option<&Verdict>) {
    let warnings = report.applications.iter().flat_map(|it| &it.warnings);
    // That a run is stale was said when it was read.
    for warning in warnings.filter(|&it| Some(it) != report.stale.as_ref()) {
        terminal::warning_at(&warning.clone().into());
    }
    if let Some(verdict) = verdict.filter(|verdict| !verdict.passed) {
        terminal::note(verdict.headline());
    }
}
