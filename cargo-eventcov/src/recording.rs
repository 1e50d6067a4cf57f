//! What `test`, `nextest`, `run` and `show-env` share: build, record into a draft, store, report.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use eventcov_model::exploration::Briefing;

use crate::analysis::{self, Context, CriteriaArgs};
use crate::applications::{self, Application};
use crate::cargo::{
    Build, CargoArgs, RunnerSetting, Selection, TargetArgs, Warnings, Workspace, build_failed,
};
use crate::error::{Error, Exit, Result};
use crate::lines::{LineArgs, Measurement};
use crate::reporting::{ReportArgs, Reporter};
use crate::runner::{self, Orders};
use crate::runs::{Draft, Keep, Scope, Store, TRACES_VARIABLE};
use crate::settings::ExploreArgs;
use crate::{exploring, files, html, process, terminal};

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

/// `cargo test` or nextest, with its own flags.
pub(crate) struct TestTool<'a> {
    pub(crate) name: &'static str,
    pub(crate) command: Command,
    /// What goes after `--`.
    pub(crate) args: &'a [String],
    pub(crate) filters: Vec<String>,
    pub(crate) lines: LineArgs,
    /// Adds the flags that depend on the build.
    pub(crate) complete: fn(&mut Command, &Build<'_>, &Draft) -> Result<()>,
    /// What an exit code means, given whether any test binary was started.
    pub(crate) ending: &'a dyn Fn(i32, bool) -> Ending,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    Passed,
    TestsFailed,
    BuildFailed,
    /// The tool did not get to the tests, and has said why.
    Refused,
}

pub(crate) fn run_tests(
    mut tool: TestTool<'_>,
    args: &RecordArgs,
    cargo: &CargoArgs,
    targets: &TargetArgs,
) -> Result<Exit> {
    let mut workspace = Workspace::load(cargo)?;
    workspace.check_targets(targets)?;
    let lines = tool.lines.prepare(&mut workspace)?;
    let context = Context::in_workspace(workspace, &args.criteria)?;
    let recorder = Recorder::prepare(&context, args, &[], Warnings::Hide)?;
    let build = &recorder.build;
    let draft = recorder.draft(Scope::new(build.workspace, tool.filters))?;

    let command = &mut tool.command;
    (tool.complete)(command, build, &draft)?;
    let briefing = exploring::briefing(&context, &args.explore, &recorder.applications)?;
    let environment = Environment::write(build, &draft, &briefing)?;
    // Of two runners in `--config`, nextest takes the first and cargo the last.
    command.envs(environment.variables).args(&environment.flag);
    build.workspace.add_flags(command, &build.selection);
    command.args(&environment.flag);
    let bypassed = draft.folder.join("bypassed");
    files::create_folder(&bypassed)?;
    command.env(TRACES_VARIABLE, &bypassed);
    command.envs(lines.iter().flat_map(Measurement::variables));
    if !tool.args.is_empty() {
        command.arg("--").args(tool.args);
    }
    recorder.give_way(command);
    let pointers = Pointers::write(build, &draft);
    let code = process::exit_code(tool.name, process::wait(&mut process::spawn(command)?)?)?;
    drop(pointers);

    let passed = match (tool.ending)(code, draft.has_begun()?) {
        Ending::Passed => true,
        Ending::TestsFailed => false,
        Ending::BuildFailed => return Err(build_failed(build.workspace)),
        Ending::Refused => {
            return Err(
                Error::input(format!("{} stopped with exit code {code}", tool.name))
                    .help("see its message above; the last run was kept"),
            );
        }
    };
    if !files::entries(&bypassed)?.is_empty() {
        return Err(Error::input("some tests were started without cargo's target runner, through which their verdicts are read")
            .help("give each wrapper script of nextest `target-runner = \"within-wrapper\"`"));
    }
    build.check_unchanged()?;
    if let Some(lines) = &lines {
        lines.store(build, &recorder.applications, &draft.processes())?;
    }
    recorder.finish(&draft, passed, Keep::DeferredSessions)
}

/// A build that is ready to record, with a sound model.
pub(crate) struct Recorder<'a> {
    pub(crate) build: Build<'a>,
    pub(crate) applications: Vec<Application>,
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
        let build = Build::of(workspace, selection, also, warnings)?;
        let applications = applications::find(&build, &context.settings)?;
        analysis::check_models(context, &applications)?;
        Ok(Self {
            build,
            applications,
            context,
            store,
            reporter,
        })
    }

    pub(crate) fn draft(&self, scope: Scope) -> Result<Draft> {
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
    pub(crate) fn finish(&self, draft: &Draft, passed: bool, deferred: Keep) -> Result<Exit> {
        let Some(reporter) = &self.reporter else {
            let passed = self.store.commit(draft, passed, deferred)?;
            terminal::status("Recorded", self.store.current_folder().display());
            return Ok(if passed {
                Exit::Passed
            } else {
                Exit::TestsFailed
            });
        };
        self.store.commit(draft, passed, Keep::Nothing)?;
        reporter.report(analysis::of_runs(
            self.context,
            self.store.current()?,
            &self.applications,
        )?)
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.store.discard_draft();
    }
}

/// What cargo or nextest must be given, so that the tests record into a draft.
#[derive(Debug)]
pub(crate) struct Environment {
    pub(crate) variables: Vec<(String, OsString)>,
    pub(crate) flag: Option<String>,
}

impl Environment {
    /// Writes the files that the variables name.
    pub(crate) fn write(build: &Build<'_>, draft: &Draft, briefing: &Briefing) -> Result<Self> {
        let model = draft.folder.join("briefing.json");
        files::write_json(&model, briefing)?;
        let orders = draft.folder.join("orders.json");
        files::write_json(&orders, &Orders::new(build, &draft.processes()))?;
        let mut variables = vec![
            (runner::ORDERS_VARIABLE.to_owned(), orders.into()),
            (Briefing::VARIABLE.to_owned(), model.into()),
            (TRACES_VARIABLE.to_owned(), draft.unknown_processes().into()),
            (
                html::PICTURES_VARIABLE.to_owned(),
                draft.processes().join(html::PICTURES_FOLDER).into(),
            ),
        ];
        let own = std::env::current_exe()
            .map_err(|error| Error::io("find", "cargo-eventcov".as_ref(), &error))?;
        let platform = &build.launcher.platform;
        let mut flag = None;
        match platform.set_runner(&own, runner::ARGUMENT) {
            RunnerSetting::Variable(value) => {
                variables.push((platform.runner_variable(), value.into()))
            }
            RunnerSetting::Flag(setting) => flag = Some(setting),
        }
        Ok(Self { variables, flag })
    }
}

/// Files beside the executables that say where to record, for a child process whose environment
/// was cleared. They are there only while the tests run.
struct Pointers(Vec<PathBuf>);

impl Pointers {
    fn write(build: &Build<'_>, draft: &Draft) -> Self {
        let recording = build
            .executables
            .iter()
            .filter(|(_, contents)| contents.records);
        let paths: Vec<_> = recording
            .map(|(file, _)| file.path.with_added_extension("eventcov"))
            .collect();
        for path in &paths {
            process::remove_on_interruption(path);
            if let Err(error) = fs::write(path, &*draft.unknown_processes().to_string_lossy()) {
                terminal::warning_at(&Error::io("write", path, &error));
            }
        }
        Self(paths)
    }
}

impl Drop for Pointers {
    fn drop(&mut self) {
        for path in &self.0 {
            let _ = fs::remove_file(path);
        }
    }
}
