//! Failures on disk, which later runs replay first.

use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use eventcov_protocol::version::Format;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::input::Action;
use crate::search::Group;

const FORMAT: Format = Format {
    name: "saved failure",
    version: 2,
};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Saved {
    version: u64,
    /// How it failed. Only people read this.
    #[serde(default)]
    message: String,
    pub(super) steps: Vec<Action>,
}

impl Saved {
    /// The files of the saved failures in a folder, in order.
    pub(super) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut files = entries
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()?;
        files.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        });
        files.sort();
        Ok(files)
    }

    pub(super) fn read(path: &Path) -> Result<Self, String> {
        let text = fs::read_to_string(path)
            .map_err(|error| format!("{error}\nhelp: delete the file, and explore again"));
        text.and_then(|text| Self::parse(&text))
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let damaged = |error| {
            format!("this saved failure is damaged: {error}\nhelp: correct or delete the file")
        };
        let Header { version } = serde_json::from_str(text).map_err(damaged)?;
        FORMAT.check(version).map_err(|error| {
            format!("{error}\nhelp: if a later release wrote it, upgrade eventcov-explore")
        })?;
        serde_json::from_str(text).map_err(damaged)
    }

    /// Saves a failure. A file of the same failure is replaced unless it is known to fail still,
    /// which `is_stale` tells, and is no longer.
    pub(super) fn write(
        folder: &Path,
        group: &Group,
        is_stale: impl FnOnce(&Self) -> io::Result<bool>,
    ) -> io::Result<PathBuf> {
        let path = folder.join(format!("{}.json", group.failure.id));
        if path.exists() {
            // One that cannot be read is reported by its own test, and is the user's to remove.
            let Ok(old) = Self::read(&path) else {
                return Ok(path);
            };
            if old.steps.len() <= group.actions.len() && !is_stale(&old)? {
                return Ok(path);
            }
        }
        let saved = Self {
            version: FORMAT.version.into(),
            message: group.failure.message.clone(),
            steps: group.actions.clone(),
        };
        fs::create_dir_all(folder)?;
        // Other tests may be reading it, or saving the same failure.
        let mut file = NamedTempFile::new_in(folder)?;
        writeln!(file, "{}", serde_json::to_string_pretty(&saved)?)?;
        file.persist(&path)?;
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_input_of_each_version_is_read_whole() {
        for version in 1..=FORMAT.version {
            let frozen = format!("../tests/frozen/v{version}/failures/every_input.json");
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(frozen);
            let written: serde_json::Value =
                serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            let read = Saved::read(&path).unwrap();
            assert_eq!(serde_json::to_value(read).unwrap(), written);
        }
    }

    #[test]
    fn other_versions_and_damage_are_refused() {
        for (text, expected) in [
            (r#"{"version": 3, "steps": 7}"#, "has version 3, and"),
            (r#"{"version": 0, "steps": []}"#, "has version 0, and"),
            (
                r#"{"version": 1, "steps": [{"input": "kick"}]}"#,
                "unknown variant `kick`",
            ),
            (r#"{"version": 1, "steps": ["#, "at line 1"),
        ] {
            let error = Saved::parse(text).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
