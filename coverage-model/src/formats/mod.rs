//! The files that other tools exchange with us.

mod guitar;
mod json;
mod model_file;
mod model_json;
mod sequences;
mod xml;

pub use model_file::{ComponentEntry, EventEntry, GraphEntry, Kind, ModelFile, WindowEntry};
pub use sequences::{SequencesLine, SequencesReader, sequences_line};

/// For `skip_serializing_if`: a field at its default is left out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Refuses a version of a format that this release cannot read.
pub(crate) fn check_version(
    format: &str,
    found: u64,
    newest: u32,
) -> Result<(), crate::Diagnostic> {
    let (age, fix) = match found {
        0 => (
            "old",
            "write it again as version 1, the first that was released",
        ),
        found if found > newest.into() => (
            "new",
            "update the command with `cargo install cargo-eventcov`",
        ),
        _ => return Ok(()),
    };
    let message = format!(
        "version {found} of the {format} format is too {age}: this release reads version {newest}"
    );
    Err(crate::Diagnostic::error(message, fix))
}
