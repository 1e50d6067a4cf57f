//! The subcommands. Each has its own `Args` and a `run` function.

pub(crate) mod completions;
