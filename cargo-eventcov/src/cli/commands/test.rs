//! `cargo eventcov test`, which is also what `cargo eventcov` does.

use crate::cli::recording::{self, Ending, RecordArgs, TestTool};
use crate::project::cargo::{self, CargoArgs, TargetArgs, switches};
use crate::record::lines::LineArgs;
use crate::record::runner::libtest_filters;
use crate::support::error::{Exit, Result};

#[derive(Debug, clap::Args)]
#[group(id = "named")]
pub(crate) struct Args {
    /// Run only the tests whose names hold this text
    #[arg(value_name = "TESTNAME")]
    name: Option<String>,
    #[command(flatten)]
    options: Options,
}

/// Without a subcommand there is no `TESTNAME`: a mistyped subcommand would pass for one.
#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Arguments for the test binaries
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,
    #[command(flatten)]
    record: RecordArgs,
    #[command(flatten)]
    lines: LineArgs,
    #[command(flatten)]
    cargo: CargoArgs,
    #[command(flatten)]
    targets: TargetArgs,
    /// Run only the doctests
    #[arg(long, conflicts_with = "TargetArgs")]
    doc: bool,
    /// Accepted as in `cargo test`; all test binaries always run
    #[arg(long, hide = true)]
    no_fail_fast: bool,
}

impl From<Options> for Args {
    fn from(options: Options) -> Self {
        Self {
            name: None,
            options,
        }
    }
}

pub(crate) fn run(Args { name, options }: &Args) -> Result<Exit> {
    let mut selection = options.targets.flags();
    selection.extend(switches([("--doc", options.doc)]));
    selection.extend(name.clone());

    let tool = cargo_test(&options.cargo, selection, &options.args, options.lines);
    recording::run_tests(tool, &options.record, &options.cargo, &options.targets)
}

/// `selection` has the flags and the name that choose the tests.
pub(super) fn cargo_test<'a>(
    cargo: &CargoArgs,
    mut selection: Vec<String>,
    args: &'a [String],
    lines: LineArgs,
) -> TestTool<'a> {
    let mut command = cargo::command();
    command
        .args(["test", "--no-fail-fast"])
        .args(cargo.cargo_only_flags())
        .args(&selection);
    // Our runner would take these tests for nextest's, if we were started by one of its tests.
    command.env_remove("NEXTEST_RUN_ID");
    // cargo has one exit code for both, and also builds examples that the model does not need.
    let ending: &dyn Fn(i32, bool) -> Ending = match selection.iter().any(|it| it == "--doc") {
        true => &|code, _| {
            if code == 0 {
                Ending::Passed
            } else {
                Ending::TestsFailed
            }
        },
        false => &|code, has_begun| match code {
            0 => Ending::Passed,
            _ if has_begun => Ending::TestsFailed,
            _ => Ending::BuildFailed,
        },
    };
    selection.extend(libtest_filters(args));
    TestTool {
        lines,
        name: "cargo",
        command,
        args,
        filters: selection,
        configured_filter: &|_| Ok(None),
        complete: |_, _, _| Ok(()),
        ending,
    }
}
