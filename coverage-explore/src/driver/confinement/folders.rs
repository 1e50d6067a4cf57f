//! The folders that stand in for the user's own.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// Each folder, with the variables that name it on some system.
const FOLDERS: [(&str, &[&str]); 8] = [
    ("home", &["HOME", "USERPROFILE"]),
    ("home/.cache", &["XDG_CACHE_HOME"]),
    ("home/.config", &["XDG_CONFIG_HOME", "APPDATA"]),
    ("home/.local", &[]),
    ("home/.local/share", &["XDG_DATA_HOME", "LOCALAPPDATA"]),
    ("home/.local/state", &["XDG_STATE_HOME"]),
    ("run", &["XDG_RUNTIME_DIR"]),
    ("tmp", &["TMPDIR", "TMP", "TEMP"]),
];

/// The folders of one worker. The test holds them, since a worker that dies cannot remove them.
pub(crate) struct Folders(TempDir);

impl Folders {
    pub(crate) fn create(scratch: &Path) -> io::Result<Self> {
        // A runner may start the tests on a machine that lacks the command's folder.
        let root = match scratch.is_dir() {
            true => TempDir::with_prefix_in("", scratch)?,
            false => TempDir::with_prefix("eventcov-")?,
        };
        for (name, _) in FOLDERS {
            fs::create_dir(root.path().join(name))?;
        }
        Ok(Self(root))
    }

    /// Holds all the others, and the folder that `start` is given.
    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        FOLDERS.iter().flat_map(move |(name, variables)| {
            (variables.iter()).map(move |&variable| (variable, self.path().join(name)))
        })
    }

    /// Whether the application has left nothing here that its next start could find.
    pub(crate) fn are_fresh(&self) -> bool {
        FOLDERS.iter().all(|(name, _)| {
            let is_inside = |other: &&str| Path::new(other).parent() == Some(Path::new(name));
            let made = FOLDERS.iter().map(|(other, _)| *other).filter(is_inside);
            fs::read_dir(self.path().join(name)).is_ok_and(|held| held.count() == made.count())
        })
    }
}
