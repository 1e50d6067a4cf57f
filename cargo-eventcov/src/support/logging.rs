//! The log on standard error, which `-v` or `EVENTCOV_LOG` turns on.

use std::{env, io};

use eventcov_protocol::variables::LOG;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{self, time};
use tracing_subscriber::prelude::*;

use super::error::{Error, Result};
use super::terminal;

/// What to log: the variable decides, and else how often `-v` was given.
pub(crate) fn filter(verbose: u8) -> Option<String> {
    let chosen = env::var(LOG).ok().filter(|it| !it.is_empty());
    chosen.or_else(|| match verbose {
        0 => None,
        1 => Some("debug".to_owned()),
        _ => Some("trace".to_owned()),
    })
}

pub(crate) fn start(verbose: u8) -> Result<()> {
    let Some(filter) = filter(verbose) else {
        return Ok(());
    };
    let targets: Targets = filter.parse().map_err(|error| {
        Error::input(format!("cannot read {LOG}=`{filter}`: {error}")).help(
            "give a level such as `debug`, or a filter such as `cargo_eventcov::record=trace`",
        )
    })?;
    let lines = fmt::layer()
        .with_timer(time::uptime())
        .with_writer(|| StandardError);
    // The Action runs a second command line in the same process.
    let _ = tracing_subscriber::registry()
        .with(lines)
        .with(targets)
        .try_init();
    Ok(())
}

/// Takes one whole entry at a time. Entries hold users' text, which must not drive the terminal.
struct StandardError;

impl io::Write for StandardError {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        terminal::eprint(&terminal::escape(String::from_utf8_lossy(entry).trim_end()));
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Logs how long some work took, for the benchmarks too.
pub(crate) fn timed<T>(work: &str, run: impl FnOnce() -> T) -> T {
    let began = std::time::Instant::now();
    let value = run();
    tracing::trace!(microseconds = began.elapsed().as_micros(), "{work}");
    value
}
