//! The documents folder. All file access goes through here, with paths relative to it.

use std::path::{Path, PathBuf};
use std::{fs, io};

const SAMPLES: [(&str, &str); 2] = [
    ("Welcome.txt", include_str!("../samples/Welcome.txt")),
    (
        "Letters/Invitation.txt",
        include_str!("../samples/Invitation.txt"),
    ),
];

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    root: PathBuf,
}

/// Sorts folders first, then by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub(crate) is_file: bool,
    pub(crate) name: String,
    pub(crate) bytes: u64,
}

impl Folder {
    pub(crate) fn new(root: PathBuf) -> Self {
        Self { root }
    }

    /// Writes the samples that are missing, and returns the first one's path.
    pub(crate) fn add_samples(&self) -> io::Result<PathBuf> {
        for (path, text) in SAMPLES {
            if !self.root.join(path).exists() {
                self.write(Path::new(path), text)?;
            }
        }
        Ok(SAMPLES[0].0.into())
    }

    /// Lists files and folders. Links are left out, since they may lead outside.
    pub(crate) fn list(&self, path: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.root.join(path))? {
            let entry = entry?;
            let metadata = entry.metadata()?;
            if let (Ok(name), false) = (entry.file_name().into_string(), metadata.is_symlink()) {
                entries.push(Entry {
                    is_file: !metadata.is_dir(),
                    name,
                    bytes: metadata.len(),
                });
            }
        }
        entries.sort();
        Ok(entries)
    }

    pub(crate) fn read(&self, path: &Path) -> io::Result<String> {
        fs::read_to_string(self.root.join(path))
    }

    pub(crate) fn write(&self, path: &Path, text: &str) -> io::Result<()> {
        self.create_folder(path.parent().unwrap_or(Path::new("")))?;
        let path = self.root.join(path);
        if path.is_symlink() {
            return Err(io::Error::other("it is a link"));
        }
        fs::write(path, text)
    }

    pub(crate) fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(self.root.join(path))
    }

    /// `name` if nothing in `folder` has it, or else the first free one of "name 2", "name 3"…
    pub(crate) fn unused(&self, folder: &Path, name: &str, extension: &str) -> PathBuf {
        let mut path = folder.join(format!("{name}{extension}"));
        let mut number = 1;
        while self.root.join(&path).symlink_metadata().is_ok() {
            number += 1;
            path = folder.join(format!("{name} {number}{extension}"));
        }
        path
    }
}

/// Whether `name` names a file on every system, and no path to another folder.
pub(crate) fn is_file_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && !name.ends_with(['.', ' '])
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
}
