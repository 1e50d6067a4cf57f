//! `cargo eventcov nextest`.

use std::process::Stdio;

use clap::{Arg, ArgAction, ArgMatches};

use crate::cargo::{self, CargoArgs, TargetArgs, switches, valued};
use crate::error::{Error, Exit, Result};
use crate::lines::LineArgs;
use crate::recording::{self, Ending, RecordArgs, TestTool};
use crate::runner::libtest_filters;
use crate::{files, process};

/// From `NextestExitCode` in the crate nextest-metadata.
const TEST_RUN_FAILED: i32 = 100;
const BUILD_FAILED: i32 = 101;
const HEADING: &str = "Nextest options";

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
    check_installed()?;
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

/// Before the build, which may be long.
fn check_installed() -> Result<()> {
    let mut command = cargo::command();
    command
        .args(["nextest", "--version"])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    if process::output(&mut command)?.status.success() {
        return Ok(());
    }
    Err(Error::input("nextest is not installed")
        .help("run `cargo install cargo-nextest --locked`, or use `cargo eventcov test`"))
}

/// A flag of `cargo nextest run` that is handed on as it is.
struct Flag {
    name: &'static str,
    value: Option<&'static str>,
    /// It decides which tests run.
    filters: bool,
}

impl Flag {
    const fn filter(name: &'static str, value: Option<&'static str>) -> Self {
        Self {
            name,
            value,
            filters: true,
        }
    }

    const fn other(name: &'static str, value: Option<&'static str>) -> Self {
        Self {
            name,
            value,
            filters: false,
        }
    }
}

const FLAGS: &[Flag] = &[
    Flag::filter("filterset", Some("EXPR")),
    Flag::filter("partition", Some("PARTITION")),
    Flag::filter("run-ignored", Some("WHICH")),
    Flag::filter("ignore-default-filter", None),
    Flag::other("retries", Some("N")),
    Flag::other("flaky-result", Some("RESULT")),
    Flag::other("fail-fast", None),
    Flag::other("no-fail-fast", None),
    Flag::other("max-fail", Some("N")),
    Flag::other("no-tests", Some("ACTION")),
    Flag::other("no-capture", None),
    Flag::other("failure-output", Some("WHEN")),
    Flag::other("success-output", Some("WHEN")),
    Flag::other("status-level", Some("LEVEL")),
    Flag::other("final-status-level", Some("LEVEL")),
    Flag::other("show-progress", Some("WHAT")),
    Flag::other("hide-progress-bar", None),
    Flag::other("no-output-indent", None),
    Flag::other("no-input-handler", None),
    Flag::other("config-file", Some("PATH")),
    Flag::other("tool-config-file", Some("TOOL:PATH")),
];

#[derive(Debug, Default)]
struct PassedOn {
    filters: Vec<String>,
    others: Vec<String>,
}

impl clap::Args for PassedOn {
    fn augment_args(command: clap::Command) -> clap::Command {
        let args = FLAGS.iter().map(|flag| {
            let arg = Arg::new(flag.name)
                .long(flag.name)
                .help_heading(HEADING)
                .help("As in nextest");
            match flag.value {
                Some(value) => arg.value_name(value).action(ArgAction::Append),
                None => arg.action(ArgAction::SetTrue),
            }
        });
        command
            .args(args)
            .mut_arg("filterset", |arg| arg.short('E').alias("filter-expr"))
            .mut_arg("no-capture", |arg| arg.alias("nocapture"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PassedOn {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut passed_on = Self::default();
        passed_on
            .update_from_arg_matches(matches)
            .map(|()| passed_on)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for flag in FLAGS {
            let spelled = format!("--{}", flag.name);
            let list = if flag.filters {
                &mut self.filters
            } else {
                &mut self.others
            };
            list.extend(match flag.value {
                Some(_) => valued(&spelled, matches.get_many(flag.name).into_iter().flatten()),
                None => switches([(&spelled, matches.get_flag(flag.name))]),
            });
        }
        Ok(())
    }
}
