//! Compares and spells paths.

use std::fs;
use std::path::{Path, PathBuf};

/// Takes out each `.` and `folder/..`, without asking the file system.
pub(crate) use path_clean::clean as normalize;

/// One spelling for all the ways to name a file, which need not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = whole.ancestors().find_map(|existing| {
        let rest = whole.strip_prefix(existing).ok()?;
        Some(fs::canonicalize(existing).ok()?.join(rest))
    });
    normalize(real.unwrap_or(whole))
}

pub(crate) fn are_same(one: &Path, other: &Path) -> bool {
    resolve(one) == resolve(other)
}

/// Spells a path the same on every machine: relative to `root` if it is inside, and with `/`.
pub(crate) fn portable(path: &Path, root: &Path) -> String {
    let path = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}
