//! Tells on standard error what the search does, if a variable asks for it.

use std::io;

use eventcov_protocol::variables::{self, LOG};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt as _;

/// Workers do not call this, so the application may set a subscriber of its own.
pub(super) fn start() -> Result<(), String> {
    let Some(filter) = variables::value(LOG) else {
        return Ok(());
    };
    let filter: Targets = filter.to_string_lossy().parse().map_err(|error| {
        format!("cannot read {LOG}: {error}\nhelp: set it to `info`, `debug` or `trace`")
    })?;
    let lines = tracing_subscriber::fmt::layer().with_writer(|| StandardError);
    let lines = lines.without_time().with_target(false);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(filter))
        .map_err(|error| format!("cannot log: {error}"))
}

/// Takes one whole entry at a time. Entries hold ids, which must not drive the terminal.
struct StandardError;

impl io::Write for StandardError {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(entry);
        writeln!(io::stderr(), "{}", eventcov_model::escape(text.trim_end()))?;
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
