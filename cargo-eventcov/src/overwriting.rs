//! Keeps a slip in a path from destroying a file.

use std::path::{Path, PathBuf};

use eventcov_model::script::NEW_HARNESS;

use crate::error::{Error, Result};
use crate::{files, gate, settings};

/// A larger file is neither a baseline nor a test skeleton.
const MAX_SIZE: u64 = 256 << 20;

/// Refuses a path for a report, a plan or another result. Only earlier results should be replaced,
/// but most formats cannot be told from a file of the user's, so this refuses what is known to be
/// something else.
pub(crate) fn check_result(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    check_not_input(path, inputs)?;
    if !holds_something(path) {
        return Ok(());
    }
    let text = || files::read_text_up_to(path, MAX_SIZE).unwrap_or_default();
    let is_named = |name: &&str| path.ends_with(name);
    let is_rust = path.extension().is_some_and(|extension| extension == "rs");
    if ["Cargo.toml", "Cargo.lock", settings::FILE_NAME]
        .iter()
        .any(is_named)
    {
        Err(refusal(path, "which configures the project"))
    } else if is_rust && !text().contains(NEW_HARNESS) {
        Err(refusal(path, "which holds your own code"))
    } else if gate::is_baseline(&text()) {
        Err(refusal(path, "which is a baseline"))
    } else {
        Ok(())
    }
}

/// Refuses a path for a baseline, unless it is free or holds one.
pub(crate) fn check_baseline(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    check_not_input(path, inputs)?;
    if !holds_something(path) {
        return Ok(());
    }
    match files::read_lossy(path, MAX_SIZE)? {
        text if text.trim().is_empty() || gate::is_baseline(&text) => Ok(()),
        _ => Err(refusal(path, "which is no baseline")),
    }
}

/// An input that is a folder stands for all that it holds.
fn check_not_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if path.is_dir() {
        return Err(Error::input("this is a folder")
            .in_file(path)
            .help("name a file"));
    }
    let resolved = files::resolve(path);
    let holds_it = |input: &PathBuf| resolved.starts_with(files::resolve(input));
    if !files::is_stream(path) && inputs.iter().any(holds_it) {
        return Err(
            Error::input("that would replace this file, which the command needs")
                .in_file(path)
                .help("name another file"),
        );
    }
    Ok(())
}

fn holds_something(path: &Path) -> bool {
    !files::is_stream(path) && path.metadata().is_ok_and(|file| file.len() > 0)
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::input(format!("that would replace this file, {why}"))
        .in_file(path)
        .help("name another file, or delete this one first")
}
