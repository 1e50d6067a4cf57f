//! Reads the list of sites that a binary writes when it is asked.

use eventcov_protocol::declaration::REGISTRY;
use serde::{Deserialize, Serialize};

use super::lines::records;
use super::{Declaration, SiteKey, TraceError};
use crate::Location;

/// An annotated place in the source, as a binary's registry lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    /// The site's name in traces.
    pub key: SiteKey,
    /// The cargo package that holds it.
    pub package: String,
    /// The crate that holds it, with underscores.
    #[serde(rename = "crate")]
    pub krate: String,
    /// What the annotation says.
    pub declaration: Declaration,
}

impl Site {
    /// Where it is in the source.
    pub fn location(&self) -> Location {
        let Declaration {
            file,
            line,
            column,
            lines,
            triggers,
            ..
        } = &self.declaration;
        Location {
            file: file.clone(),
            line: *line,
            column: Some(*column),
            lines: Some(*lines),
            triggers: triggers.as_slice().into(),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    Site(Box<Site>),
    Count(usize),
}

/// Reads a registry, and refuses one that is not whole.
pub fn parse_registry(text: &str) -> Result<Vec<Site>, TraceError> {
    let mut sites = Vec::new();
    for record in records(REGISTRY, text.as_bytes())? {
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
