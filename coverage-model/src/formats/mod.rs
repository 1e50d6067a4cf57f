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
