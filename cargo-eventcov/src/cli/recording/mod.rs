//! What `test`, `nextest`, `run` and `show-env` share: build, record into a draft, store, report.

mod test_tool;

use std::process::Command;
use std::{io, mem};

pub(crate) use self::test_tool::{Ending, TestTool, record_tests, run_tests};
use crate::analysis::{self, Analyses};
use crate::cli::reporting::{ReportArgs, Reporter};
use crate::project::applications::{self, Application};
use crate::project::cargo::{Build, Selection, Warnings};
use crate::project::settings::ExploreArgs;
use crate::project::{Context, CriteriaArgs, DeclaredApplication};
use crate::record::runs::{Draft, Keep, RunSelection, Store};
use crate::support::error::{Exit, Result};
use crate::support::terminal;

/// The flags of every command that records.
#[derive(Debug, clap::Args)]
pub(crate) struct RecordArgs {
    #[command(flatten)]
    pub(crate) criteria: CriteriaArgs,
    #[command(flatten)]
    explore: ExploreArgs,
    #[command(flatten)]
    report: ReportArgs,
    /// Only store the run, for a later `cargo eventcov report`
    #[arg(long, help_heading = "Output", conflicts_with_all = ReportArgs::ids())]
    pub(crate) no_report: bool,
}

impl RecordArgs {
    pub(crate) fn without_report(criteria: CriteriaArgs, explore: ExploreArgs) -> Self {
        Self {
            criteria,
            explore,
            report: ReportArgs::none(),
            no_report: true,
        }
    }
}

/// A build that is ready to record, with a sound model.
pub(crate) struct Recorder<'a> {
    pub(crate) build: Build<'a>,
    pub(crate) applications: Vec<Application>,
    /// The model of each application.
    declared: Vec<DeclaredApplication>,
    context: &'a Context,
    store: Store,
    /// There is none with `--no-report`.
    reporter: Option<Reporter<'a>>,
}

impl<'a> Recorder<'a> {
    /// Refuses bad input before the build, and a model with errors before the tests.
    pub(crate) fn prepare(
        context: &'a Context,
        args: &'a RecordArgs,
        also: &[String],
        warnings: Warnings,
    ) -> Result<Self> {
        let workspace = context.workspace()?;
        let reporter = (!args.no_report)
            .then(|| Reporter::prepare(context, &args.report))
            .transpose()?;
        let store = Store::open(workspace)?;
        let mut selection = Selection::of(workspace)?;
        if args.report.wants_pictures(&context.settings) {
            selection.add_pictures(workspace);
        }
        let build = Build::of(workspace, selection, also, warnings);
        let build = build.inspect_err(|error| store.note_failure(error))?;
        let applications = applications::find_with_explored(&build, &context.settings)?;
        let declared = DeclaredApplication::all_sound(context, &applications)?;
        Ok(Self {
            build,
            applications,
            declared,
            context,
            store,
            reporter,
        })
    }

    pub(crate) fn draft(&self, scope: RunSelection) -> Result<Draft> {
        self.store
            .draft(&self.build, self.applications.clone(), scope)
    }

    /// Keeps a child off standard output, if that is to hold a machine format.
    pub(crate) fn give_way(&self, command: &mut Command) {
        if self
            .reporter
            .as_ref()
            .is_some_and(Reporter::owns_standard_output)
        {
            command.stdout(io::stderr());
        }
    }

    /// Stores the run and reports on it. `deferred` says which runs stay with `--no-report`.
    pub(crate) fn finish(mut self, draft: &Draft, passed: bool, deferred: Keep) -> Result<Exit> {
        let Some(reporter) = self.reporter.take() else {
            let passed = self.store.commit(draft, passed, deferred)?;
            terminal::status("Recorded", self.store.current_folder().display());
            return Ok(if passed {
                Exit::Passed
            } else {
                Exit::TestsFailed
            });
        };
        reporter.report(self.analyse(draft, passed)?)
    }

    /// Stores the run in place of all others, and reads it.
    pub(crate) fn analyse(mut self, draft: &Draft, passed: bool) -> Result<Analyses> {
        self.store.commit(draft, passed, Keep::Nothing)?;
        analysis::of_runs(
            self.context,
            self.store.current()?,
            mem::take(&mut self.declared),
        )
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.store.discard_draft();
    }
}
