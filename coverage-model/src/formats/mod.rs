//! The files that other tools exchange with us.

mod model_file;

pub use model_file::{ComponentEntry, EventEntry, GraphEntry, Kind, ModelFile, WindowEntry};

/// For `skip_serializing_if`: a field at its default is left out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
