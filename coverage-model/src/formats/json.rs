//! What the JSON formats share: errors that name their place, and notice of misspelt fields.

use eventcov_protocol::version::Format;
use serde::Deserialize;

use crate::diagnostic::brief;
use crate::{Diagnostic, Location, did_you_mean};

/// A JSON format that people and other tools write.
pub(super) struct JsonFormat {
    pub(super) format: Format,
    /// What to do about text that is not in this format.
    pub(super) fix: &'static str,
}

impl JsonFormat {
    /// Parses `text`, which begins at line `first_line` of `file`.
    pub(super) fn parse<'a, T: Deserialize<'a>>(
        &self,
        file: &str,
        first_line: u32,
        text: &'a str,
    ) -> Result<T, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        serde_json::from_str(text).map_err(|error| {
            // A later version may look quite different, and should be refused for its version.
            if let Ok(Versioned { version }) = serde_json::from_str(text)
                && let Err(error) = self.format.check(version)
            {
                return Diagnostic::from(error).at(Location::new(file, first_line));
            }
            let line = first_line.saturating_add(saturate(error.line().saturating_sub(1)));
            let message = error.to_string();
            let cause = message
                .rsplit_once(" at line ")
                .map_or(message.as_str(), |(cause, _)| cause);
            let cause = match cause {
                _ if text.trim().is_empty() => "the file is empty",
                _ if error.is_eof() => "the JSON is cut short",
                "expected value" => "this is not JSON",
                cause => cause,
            };
            let fix = misspelt_variant(cause).map_or_else(
                || self.fix.to_owned(),
                |known| format!("did you mean `{known}`?"),
            );
            let cause = if cause.len() > 300 {
                brief(cause)
            } else {
                cause.to_owned()
            };
            Diagnostic::error(
                format!("cannot read the {}: {cause}", self.format.name),
                fix,
            )
            .at(Location {
                column: Some(saturate(error.column().max(1))),
                ..Location::new(file, line)
            })
        })
    }
}

pub(super) fn saturate(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

/// Reads serde's "unknown variant `a`, expected one of `b`, `c`".
fn misspelt_variant(cause: &str) -> Option<&str> {
    let mut quoted = cause
        .strip_prefix("unknown variant ")?
        .split('`')
        .skip(1)
        .step_by(2);
    did_you_mean(quoted.next()?, quoted)
}

/// Other tools and later releases may add fields, so an unknown one is passed over. One that is
/// nearly a known field would quietly change the figures, though, and is refused.
pub(super) fn check_field(field: &str, known: &[&str]) -> Result<(), Diagnostic> {
    if known.contains(&field) {
        return Ok(());
    }
    match did_you_mean(field, known.iter().copied()) {
        Some(meant) => Err(Diagnostic::error(
            format!("the format has no field `{field}`"),
            format!(
                "did you mean `{meant}`? A field of your own needs a name that is less like it"
            ),
        )),
        None => Ok(()),
    }
}
