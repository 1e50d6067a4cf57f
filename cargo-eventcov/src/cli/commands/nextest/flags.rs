//! The flags that are handed on to nextest.

use clap::{Arg, ArgAction, ArgMatches};

use crate::project::cargo::{switches, valued};

pub(super) const HEADING: &str = "Nextest options";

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
pub(super) struct PassedOn {
    pub(super) filters: Vec<String>,
    pub(super) others: Vec<String>,
}

impl PassedOn {
    /// The values that were given for a flag that is no filter.
    pub(super) fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        (self.others.iter()).filter_map(move |given| given.strip_prefix(flag)?.strip_prefix('='))
    }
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
