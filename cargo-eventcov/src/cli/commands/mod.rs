//! The subcommands. Each has its own `Args` and a `run` function.

pub(crate) mod check;
pub(crate) mod clean;
pub(crate) mod completions;
pub(crate) mod fix;
pub(crate) mod graph;
pub(crate) mod init;
pub(crate) mod list;
pub(crate) mod minimize;
pub(crate) mod nextest;
pub(crate) mod plan;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod show_env;
pub(crate) mod study;
pub(crate) mod test;
