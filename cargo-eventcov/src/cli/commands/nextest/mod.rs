//! `cargo eventcov nextest`.

mod default_filter;
mod flags;

use self::flags::{HEADING, PassedOn};
use crate::cli::recording::{self, Ending, RecordArgs, TestTool};
use crate::project::cargo::{self, CargoArgs, TargetArgs, switches, valued};
use crate::record::lines::LineArgs;
use crate::record::runner::libtest_filters;
use crate::support::error::{Exit, Result};
use crate::support::files;

/// From `NextestExitCode` in the crate nextest-metadata.
const TEST_RUN_FAILED: i32 = 100;
const BUILD_FAILED: i32 = 101;

#[derive(Debug, clap::Args)]
#[command(mut_arg("profile", |arg| arg.short('P').help("The nextest profile").help_heading(HEADING)))]
#[command(mut_arg("jobs", |arg| arg.long("test-threads").alias("jobs").help("Number of tests to run at once").help_heading(HEADING)))]
pub(crate) struct Args {
    /// Run only the tests whose names hold one of these texts
    #[arg(value_name = "FILTER")]
    names: Vec<String>,
    /// Test names and the libtest arguments that nextest emulates
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,
    #[command(flatten)]
    record: RecordArgs,
    #[command(flatten)]
    lines: LineArgs,
    #[command(flatten)]
    cargo: CargoArgs,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    cargo_profile: Option<String>,
    /// Number of parallel build jobs
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    build_jobs: Option<String>,
    #[command(flatten)]
    targets: TargetArgs,
    #[command(flatten)]
    passed_on: PassedOn,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    // Before the build, which may be long.
    cargo::require_tool("nextest")?;
    // To nextest, `--profile` and `-j` are about running and not about building.
    let build = CargoArgs {
        profile: args.cargo_profile.clone(),
        jobs: args.build_jobs.clone(),
        ..args.cargo.clone()
    };
    let mut filters = args.targets.flags();
    filters.extend(args.passed_on.filters.iter().cloned());
    // People will type `nextest run`, as they do without us.
    let skipped = args.names.first().is_some_and(|first| first == "run");
    filters.extend(args.names.iter().skip(usize::from(skipped)).cloned());

    let mut command = cargo::command();
    command
        .args(["nextest", "run", "--cargo-profile", build.test_profile()])
        .args(valued("--build-jobs", &build.jobs))
        .args(valued("--profile", &args.cargo.profile))
        .args(valued("--test-threads", &args.cargo.jobs))
        .args(switches([
            ("--cargo-quiet", build.quiet),
            ("--verbose", build.verbose > 0),
        ]))
        .args(&args.passed_on.others)
        .args(&filters);
    if !args
        .passed_on
        .others
        .iter()
        .any(|flag| flag.contains("fail-fast") || flag.starts_with("--max-fail"))
    {
        command.arg("--no-fail-fast");
    }
    filters.extend(libtest_filters(&args.args));
    let tool = TestTool {
        lines: args.lines,
        name: "nextest",
        command,
        args: &args.args,
        filters,
        configured_filter: &|workspace| {
            default_filter::of(workspace, args.cargo.profile.as_deref(), &args.passed_on)
        },
        complete: |command, build, draft| {
            let metadata = draft.folder.join("metadata.json");
            command.arg("--cargo-metadata").arg(&metadata);
            files::write_atomic(&metadata, build.metadata_for_nextest()?)
        },
        ending: &|code, _| match code {
            0 => Ending::Passed,
            TEST_RUN_FAILED => Ending::TestsFailed,
            BUILD_FAILED => Ending::BuildFailed,
            _ => Ending::Refused,
        },
    };
    recording::run_tests(tool, &args.record, &build, &args.targets)
}
