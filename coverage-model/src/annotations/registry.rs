//! Reads the list of sites that a binary writes when it is asked.

use serde::Deserialize;

use super::lines::records;
use super::{Site, TraceError};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    Site(Box<Site>),
    Count(usize),
}

/// Reads a registry, and refuses one that is not whole.
pub fn parse_registry(text: &str) -> Result<Vec<Site>, TraceError> {
    let mut sites = Vec::new();
    for record in records("registry", text.as_bytes())? {
        match record?.1 {
            Record::Site(site) => sites.push(*site),
            Record::Count(count) if count == sites.len() => return Ok(sites),
            Record::Count(_) => break,
        }
    }
    Err(TraceError::new(
        sites.len() + 1,
        "the registry is cut short",
    ))
}
