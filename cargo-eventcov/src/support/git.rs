//! The little that is asked of git.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::error::{Error, Result};

/// The root of the repository that holds `folder`, if one does.
pub(crate) fn repository_of(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.join(".git").exists())
}

/// What `file` held in another revision.
pub(crate) fn show(revision: &str, file: &Path) -> Result<Vec<u8>> {
    let file = std::path::absolute(file).map_err(|error| Error::io("read", file, &error))?;
    // The change under test may have deleted the file's folder.
    let mut folders = file.ancestors().skip(1);
    let folder = folders.find(|folder| folder.is_dir()).unwrap_or(&file);
    let object = format!(
        "{revision}:./{}",
        crate::support::files::portable(&file, folder)
    );
    run(folder, &["cat-file", "blob", "--end-of-options", &object])
}

/// The canonical paths of the files and folders that are neither in git nor ignored by it.
pub(crate) fn untracked(folder: &Path) -> Result<Vec<PathBuf>> {
    let Some(root) = repository_of(folder) else {
        return Ok(Vec::new());
    };
    let args = ["ls-files", "-z", "--others", "--exclude-standard"];
    let listed = run(root, &args)?;
    let listed = String::from_utf8_lossy(&listed);
    let canonical = |name| root.join(name).canonicalize().ok();
    Ok(listed
        .split_terminator('\0')
        .filter_map(canonical)
        .collect())
}

/// Runs git in `folder`, and returns its output.
pub(crate) fn run(folder: &Path, args: &[&str]) -> Result<Vec<u8>> {
    tracing::debug!(?args, ?folder, "running git");
    let mut git = Command::new("git");
    git.args(args).current_dir(folder).stdin(Stdio::null());
    // These would change what a pattern of files means.
    for kind in ["LITERAL", "GLOB", "NOGLOB", "ICASE"] {
        git.env_remove(format!("GIT_{kind}_PATHSPECS"));
    }
    let output = git
        .env("GIT_TERMINAL_PROMPT", "0")
        .output()
        .map_err(|error| {
            Error::input(format!("cannot run git: {error}"))
                .help("install git, or put it on the PATH")
        })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Error::input(format!("git said: {}", said.trim())))
}
