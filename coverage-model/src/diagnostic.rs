//! Errors and warnings, each with its cause, its place and the next step.

use std::borrow::Cow;
use std::fmt;

use eventcov_protocol::version::UnknownVersion;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Location;

/// Ends the advice that a machine can follow.
pub const FIXED: &str = "; `cargo eventcov fix` does this";
const PERHAPS_FIXED: &str = "; `cargo eventcov fix` does this where the code or a test shows how";

/// How serious a [`Diagnostic`] is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// No figure can be trusted until it is fixed.
    Error,
    /// The figures are right, but perhaps not what the author meant.
    Warning,
}

/// Something wrong with a model or an input file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// What to do about it.
    pub fix: String,
}

impl From<UnknownVersion> for Diagnostic {
    fn from(error: UnknownVersion) -> Self {
        Self::error(error.to_string(), UnknownVersion::HELP)
    }
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            location: None,
            fix: fix.into(),
        }
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message, fix)
        }
    }

    /// Gives it a place.
    #[must_use]
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self {
            location: location.into(),
            ..self
        }
    }

    /// Says that `cargo eventcov fix` applies its fix.
    #[must_use]
    pub fn fixed(mut self) -> Self {
        self.fix += FIXED;
        self
    }

    /// Says that `cargo eventcov fix` applies it if it can, provided that it is about an annotation.
    #[must_use]
    pub fn perhaps_fixed(mut self) -> Self {
        if self.location.as_ref().is_some_and(|it| it.column.is_some()) {
            self.fix += PERHAPS_FIXED;
        }
        self
    }

    /// Whether it is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Writes `file:line: message`, without the fix.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// The candidate that `given` is most likely a misspelling of, if any is close.
///
/// ```
/// use eventcov_model::did_you_mean;
///
/// assert_eq!(did_you_mean("fileopne", ["FileOpen", "FileSave"]), Some("FileOpen"));
/// assert_eq!(did_you_mean("Print", ["FileOpen", "FileSave"]), None);
/// ```
pub fn did_you_mean<'a>(
    given: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 200;

    let given = given.to_lowercase();
    let length = given.chars().count();
    if length > LONGEST {
        return None;
    }
    let tolerance = (length / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= tolerance)
        .map(|candidate| {
            (
                strsim::osa_distance(&given, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= tolerance && distance < length)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The fix for an unknown name: the likely spelling, or else `otherwise`.
pub(crate) fn spelling_or<'a>(
    given: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    did_you_mean(given, candidates).map_or_else(
        || otherwise.to_owned(),
        |known| format!("did you mean `{known}`?"),
    )
}

/// Cuts text from a file that may be damaged down to what a message can hold.
pub(crate) fn brief(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Makes control characters visible, so that users' text cannot drive the terminal.
pub fn escape(text: &str) -> Cow<'_, str> {
    let is_control =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_control) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_control(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}
