//! What registries and traces share: JSON Lines under a header with a version.

use std::collections::BTreeMap;

use eventcov_protocol::version::{Format, UnknownVersion};
use serde::de::DeserializeOwned;
use thiserror::Error;

/// A registry or trace that cannot be read.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{message}")]
pub struct TraceError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
}

impl TraceError {
    pub(super) fn new(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }
}

/// Checks the header, and gives each line after it with its number.
pub(super) fn records<'a, T: DeserializeOwned>(
    format: Format,
    bytes: &'a [u8],
) -> Result<impl Iterator<Item = Result<(usize, T), TraceError>> + use<'a, T>, TraceError> {
    let name = format.name;
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').zip(1..);
    let Some((header, _)) = lines.next() else {
        return Err(TraceError::new(
            1,
            format!("the {name} is empty; was the disk full?"),
        ));
    };
    let header: BTreeMap<String, u32> = serde_json::from_slice(header).unwrap_or_default();
    let Some(&version) = header.get(name) else {
        return Err(TraceError::new(
            1,
            format!("this is not an eventcov {name}"),
        ));
    };
    let unknown = |error| TraceError::new(1, format!("{error}; {}", UnknownVersion::HELP));
    format.check(version).map_err(unknown)?;
    Ok(
        lines.map(move |(line, number)| match serde_json::from_slice(line) {
            Ok(record) => Ok((number, record)),
            Err(error) => {
                let full = error.to_string();
                let cause = full
                    .rsplit_once(" at line ")
                    .map_or(&*full, |(cause, _)| cause);
                Err(TraceError::new(
                    number,
                    format!("the {name} is damaged: {cause}"),
                ))
            }
        }),
    )
}
