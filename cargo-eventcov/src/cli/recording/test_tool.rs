//! Runs `cargo test` or nextest so that the tests record.

use std::process::Command;

use eventcov_protocol::variables;

use super::{RecordArgs, Recorder};
use crate::project::Context;
use crate::project::cargo::{Build, CargoArgs, TargetArgs, Warnings, Workspace, build_failed};
use crate::record::lines::{LineArgs, Measurement};
use crate::record::runs::{Draft, Keep, RunSelection};
use crate::record::{Bypassed, Environment, Pointers, explorer_input};
use crate::support::error::{Error, Exit, Result};
use crate::support::{process, terminal};

/// `cargo test` or nextest, with its own flags.
pub(crate) struct TestTool<'a> {
    pub(crate) name: &'static str,
    pub(crate) command: Command,
    /// What goes after `--`.
    pub(crate) args: &'a [String],
    pub(crate) filters: Vec<String>,
    /// A filter that the tool takes from its configuration.
    pub(crate) configured_filter: &'a dyn Fn(&Workspace) -> Result<Option<String>>,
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
    tool: TestTool<'_>,
    args: &RecordArgs,
    cargo: &CargoArgs,
    targets: &TargetArgs,
) -> Result<Exit> {
    record_tests(tool, args, cargo, targets, |recorder, draft, passed| {
        recorder.finish(draft, passed, Keep::DeferredSessions)
    })
}

/// `finish` gets the draft of the run, and whether the tests passed.
pub(crate) fn record_tests(
    mut tool: TestTool<'_>,
    args: &RecordArgs,
    cargo: &CargoArgs,
    targets: &TargetArgs,
    finish: impl FnOnce(Recorder<'_>, &Draft, bool) -> Result<Exit>,
) -> Result<Exit> {
    let mut workspace = Workspace::load(cargo)?;
    workspace.check_targets(targets)?;
    let lines = tool.lines.prepare(&mut workspace)?;
    let context = Context::in_workspace(workspace, &args.criteria)?;
    let only_lists =
        (tool.args.iter()).find(|arg| ["--list", "--help", "-h"].contains(&arg.as_str()));
    let mut recorder = Recorder::prepare(&context, args, &[], Warnings::Hide)?;
    recorder.build.add_further_tests(&targets.flags())?;
    let build = &recorder.build;
    let mut filters = tool.filters;
    filters.extend((tool.configured_filter)(build.workspace)?);
    let draft = recorder.draft(RunSelection::new(build.workspace, filters))?;

    let command = &mut tool.command;
    (tool.complete)(command, build, &draft)?;
    let scratch = process::temporary_folder()?;
    let applications = &recorder.applications;
    let mut input =
        explorer_input::prepare(&context, &args.explore, &recorder.declared, scratch.path())?;
    if let Some((name, wanted)) = &args.wanted {
        input.applications.retain(|it| it.name == *name);
        (input.applications.iter_mut()).for_each(|it| it.wanted = Some(wanted.clone()));
    }
    let environment = Environment::write(build, &draft, &input)?;
    // Of two runners in `--config`, nextest takes the first and cargo the last.
    command.envs(environment.variables).args(&environment.flag);
    build.workspace.add_flags(command, &build.selection);
    command.args(&environment.flag);
    let bypassed = Bypassed::create(&draft)?;
    command.env(variables::TRACES, bypassed.folder());
    command.envs(lines.iter().flat_map(Measurement::variables));
    if !tool.args.is_empty() {
        command.arg("--").args(tool.args);
    }
    recorder.give_way(command);
    let pointers = Pointers::write(build, &draft);
    let code = process::exit_code(tool.name, process::wait(&mut process::spawn(command)?)?)?;
    drop(pointers);

    let passed = match (tool.ending)(code, only_lists.is_some() || draft.has_begun()?) {
        Ending::Passed => true,
        Ending::TestsFailed => false,
        Ending::BuildFailed => {
            let error = build_failed(build.workspace);
            recorder.store.note_failure(&error);
            return Err(error);
        }
        Ending::Refused => {
            return Err(
                Error::input(format!("{} stopped with exit code {code}", tool.name))
                    .help("see its message above; the last run was kept"),
            );
        }
    };
    if let Some(flag) = only_lists {
        let cause = format!("with `{flag}` no test runs, so there is no report");
        if recorder.reporter.as_ref().is_some_and(|it| it.has_gates()) {
            return Err(Error::input(cause).help("no gate was judged; the last run was kept"));
        }
        terminal::note(format!("{cause}; the last run was kept"));
        return Ok(if passed {
            Exit::Passed
        } else {
            Exit::TestsFailed
        });
    }
    bypassed.adopt(build, &draft)?;
    build.check_unchanged()?;
    if let Some(lines) = &lines {
        lines.store(build, applications, &draft.processes())?;
    }
    finish(recorder, &draft, passed)
}
