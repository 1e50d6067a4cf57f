//! Reads the files of `--model` and `--sequences`.

use std::path::Path;

use eventcov_model::{Diagnostic, Model, Recording, SequencesReader};

use crate::error::Result;
use crate::files;

/// The outer error is that of a file that cannot be read, and the inner those of its model.
pub(super) fn read_model(path: &Path) -> Result<Result<Model, Vec<Diagnostic>>> {
    Ok(Model::from_json(
        &path.to_string_lossy(),
        &files::read_text(path)?,
    ))
}

pub(super) fn read_sequences(path: &Path, model: &Model) -> Result<Vec<Recording>> {
    let text = files::read_text(path)?;
    Ok(SequencesReader::new(model, &path.to_string_lossy()).read(&text)?)
}
