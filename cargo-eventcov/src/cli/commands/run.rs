//! `cargo eventcov run`.

use std::ffi::OsString;

use cargo_metadata::{Package, Target, TargetKind};
use eventcov_protocol::variables;

use crate::cli::recording::{RecordArgs, Recorder};
use crate::project::Context;
use crate::project::cargo::{CargoArgs, Warnings, Workspace};
use crate::record::runs::{Binary, Harness, Keep, Process, RunSelection};
use crate::support::error::{Error, Exit, Result};
use crate::support::{process, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Arguments for the application
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<OsString>,
    /// The binary to run
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The example to run
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    example: Option<String>,
    #[command(flatten)]
    record: RecordArgs,
    #[command(flatten)]
    cargo: CargoArgs,
}

/// Starts the very binary that the model was read from. `cargo run` would build another, without
/// the features that dev-dependencies add.
pub(crate) fn run(args: &Args) -> Result<Exit> {
    let context = Context::in_workspace(Workspace::load(&args.cargo)?, &args.record.criteria)?;
    let workspace = context.workspace()?;
    let (package, target) = choose(workspace, args)?;
    let also: Vec<_> = args
        .example
        .iter()
        .map(|name| format!("--example={name}"))
        .collect();
    let recorder = Recorder::prepare(&context, &args.record, &also, Warnings::Show)?;
    let build = &recorder.build;
    let mut executables = build.executables.iter().map(|(executable, _)| executable);
    let executable = executables
        .find(|file| {
            !file.is_test
                && file.package == *package.name
                && file.name == target.name
                && target.kind.contains(&file.kind)
        })
        .ok_or_else(|| match target.required_features.as_slice() {
            [] => Error::input(format!("`{}` is not a program", target.name))
                .help("choose one that has a `main`"),
            features => Error::input(format!("`{}` needs features that are off", target.name))
                .help(format!("add `--features {}`", features.join(","))),
        })?;

    let draft = recorder.draft(RunSelection::new(
        workspace,
        [RunSelection::SESSION.to_owned()],
    ))?;
    let mut session = Process::new(Binary::of(executable), Harness::Person);
    let folder = session.begin(&draft.processes())?;
    let mut command = build.launcher.command(workspace, executable);
    recorder.give_way(command.args(&args.args).env(variables::TRACES, &folder));
    terminal::status("Recording", format!("`{}`, until you quit it", target.name));
    let failure = process::attend(&mut command)?.filter(|status| !status.success());
    if let Some(status) = failure {
        terminal::warning(format!(
            "`{}` failed ({status}), so this session earns no coverage",
            target.name
        ));
    }
    session.succeeded = failure.is_none();
    session.end(&folder)?;
    recorder.finish(&draft, session.succeeded, Keep::Everything)
}

/// The target that `cargo run` would choose.
fn choose<'a>(workspace: &'a Workspace, args: &Args) -> Result<(&'a Package, &'a Target)> {
    let kind = if args.example.is_some() {
        TargetKind::Example
    } else {
        TargetKind::Bin
    };
    let all: Vec<_> = (workspace.selected())
        .flat_map(|package| package.targets.iter().map(move |target| (package, target)))
        .filter(|(_, target)| target.kind.contains(&kind))
        .collect();
    let names = || all.iter().map(|(_, target)| target.name.as_str());
    let named = args.bin.as_ref().or(args.example.as_ref());
    let mut chosen = all.clone();
    chosen.retain(|(package, target)| {
        named
            .or(package.default_run.as_ref())
            .is_none_or(|name| *name == target.name)
    });
    match (chosen.as_slice(), named) {
        ([one], _) => Ok(*one),
        ([], Some(name)) => Err(Error::input(format!(
            "the selected packages have no {kind} target named `{name}`"
        ))
        .suggest(name, names())),
        ([], None) => Err(Error::input("the selected packages have no binary")
            .help("choose another with -p, or an example with --example")),
        _ => Err(Error::input(format!(
            "there are several to run: {}",
            names().collect::<Vec<_>>().join(", ")
        ))
        .help("choose one with --bin or -p")),
    }
}
