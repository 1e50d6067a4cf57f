//! Places in files.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A place in a file. Lines and columns count from 1.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Location {
    /// The file's path. Source files are relative to the workspace's root, with forward slashes.
    pub file: String,
    /// The line.
    pub line: u32,
    /// The column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The first and last line of the code that belongs to this place, such as a handler's body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<(u32, u32)>,
    /// The same of further code that runs because of it, such as the `if` on a click's variable.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub triggers: Box<[(u32, u32)]>,
}

impl Location {
    /// One line of a file.
    pub fn new(file: impl Into<String>, line: u32) -> Self {
        Self {
            file: file.into(),
            line,
            column: None,
            lines: None,
            triggers: Box::default(),
        }
    }

    /// The lines of the code that belongs to this place.
    pub fn span(&self) -> std::ops::RangeInclusive<u32> {
        let (first, last) = self.lines.unwrap_or((self.line, self.line));
        first..=last
    }
}

/// Writes `file:line`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
