//! What registries and traces share: JSON Lines under a header with a version.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use thiserror::Error;

use super::Marker;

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
    format: &'static str,
    bytes: &'a [u8],
) -> Result<impl Iterator<Item = Result<(usize, T), TraceError>> + use<'a, T>, TraceError> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').zip(1..);
    let Some((header, _)) = lines.next() else {
        return Err(TraceError::new(
            1,
            format!("the {format} is empty; was the disk full?"),
        ));
    };
    let header: BTreeMap<String, u32> = serde_json::from_slice(header).unwrap_or_default();
    let refusal = match header.get(format) {
        Some(1..=Marker::PROTOCOL) => None,
        Some(&version) if version > Marker::PROTOCOL => Some(format!(
            "{format} version {version} is too new; update cargo-eventcov"
        )),
        Some(version) => Some(format!(
            "{format} version {version} is too old; update the eventcov dependency"
        )),
        None => Some(format!("this is not an eventcov {format}")),
    };
    if let Some(message) = refusal {
        return Err(TraceError::new(1, message));
    }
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
                    format!("the {format} is damaged: {cause}"),
                ))
            }
        }),
    )
}
