//! Reads the files of `--sequences`: our own JSON, or GUITAR's XML.

use std::path::{Path, PathBuf};

use eventcov_model::{Model, Recording, SequencesReader};

use crate::support::error::{Error, Result};
use crate::support::files;

/// Reads a sequences file, a GUITAR test, or a folder of GUITAR tests.
pub(super) fn read(path: &Path, model: &Model) -> Result<Vec<Recording>> {
    if path.is_dir() {
        let tests = guitar_tests_in(path)?;
        if tests.is_empty() {
            return Err(Error::input("the folder holds no `.tst` file")
                .in_file(path)
                .help("name a sequences file, or a folder of GUITAR tests"));
        }
        return tests
            .iter()
            .map(|test| read_guitar_test(test, path, model))
            .collect();
    }
    if is_guitar_test(path) {
        return Ok(vec![read_guitar_test(
            path,
            path.parent().unwrap_or(path),
            model,
        )?]);
    }
    let file = path.to_string_lossy();
    let mut reader = SequencesReader::new(model, &file);
    let mut recordings = Vec::new();
    files::for_each_line(path, |line| {
        recordings.extend(reader.line(line)?);
        Ok(())
    })?;
    Ok(recordings)
}

/// The files that [`read`] reads.
pub(super) fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    match path.is_dir() {
        true => guitar_tests_in(path),
        false => Ok(vec![path.to_owned()]),
    }
}

fn is_guitar_test(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("tst"))
}

fn guitar_tests_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut tests = Vec::new();
    for entry in files::entries(folder)? {
        // macOS leaves a binary `._name.tst` beside each file of an archive.
        let hidden = entry
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        match entry.is_dir() {
            _ if hidden => {}
            // A link may lead back to where it is.
            true if !entry.is_symlink() => tests.extend(guitar_tests_in(&entry)?),
            false if is_guitar_test(&entry) => tests.push(entry),
            _ => {}
        }
    }
    Ok(tests)
}

/// The test is named by its path from `folder`.
fn read_guitar_test(path: &Path, folder: &Path, model: &Model) -> Result<Recording> {
    let name = files::portable(&path.with_extension(""), folder);
    Ok(Recording::from_tst(
        model,
        &name,
        &path.to_string_lossy(),
        &files::read_text(path)?,
    )?)
}
