//! Files and folders, with errors that name them. A file is written whole or not at all.

mod paths;
mod text;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::paths::{are_same, normalize, portable, resolve};
pub(crate) use self::text::{
    check_lines, for_each_line, line_at, lossy_text_of, read_lossy, read_text, read_text_up_to,
    text_of,
};
use crate::support::error::{Error, Result};

/// Replaces a file in one step, so that a failure leaves the old one. Creates missing folders.
pub(crate) fn write_atomic(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    tracing::trace!(?path, "writing");
    replace(path, contents.as_ref()).map_err(|error| Error::io("write", path, &error))
}

/// Whether a path names a device or a pipe, which is written to and never replaced. `/dev/stdout`
/// is one even where the shell has led it to a file.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_standard = ["/dev/stdout", "/dev/stderr", "/dev/fd"]
        .iter()
        .any(|it| path.starts_with(it));
    is_standard || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return File::options().append(true).open(path)?.write_all(contents);
    }
    let old = fs::metadata(path).ok();
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Unlike tempfile's own files, this one gets the usual permissions.
    let mut file = tempfile::Builder::new()
        .prefix(".eventcov")
        .make_in(folder, |path| File::create_new(path))?;
    file.write_all(contents)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_data()?;
    file.persist(&path)?;
    Ok(())
}

/// Reads JSON that this command wrote.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_json(&read_text(path)?, path)
}

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::input(format!("the file is damaged: {error}"))
            .at(path, error.line().max(1))
            .help("run the tests again")
    })
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    // Only a path that is not Unicode could fail, and cargo refuses those.
    serde_json::to_string(value).expect("the value is JSON") + "\n"
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomic(path, to_json(value))
}

/// What a folder holds, sorted.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(|error| Error::io("read", folder, &error))?;
    paths.sort();
    Ok(paths)
}

pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))
}

/// Removes a folder with all that it holds, if it is there.
pub(crate) fn remove_folder(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("remove", folder, &error))
        }
        _ => Ok(()),
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    match fs::rename(from, to) {
        // Windows moves no folder in which a file is open, as a trace is while a child lives on.
        Err(_) if cfg!(windows) && from.is_dir() && !to.exists() => move_by_copying(from, to),
        moved => moved.map_err(|error| Error::io("move", from, &error)),
    }
}

fn move_by_copying(from: &Path, to: &Path) -> Result<()> {
    fn copy(from: &Path, to: &Path) -> Result<()> {
        if !from.is_dir() {
            let copied = fs::copy(from, to).map(drop);
            return copied.map_err(|error| Error::io("copy", from, &error));
        }
        create_folder(to)?;
        (entries(from)?.iter())
            .try_for_each(|entry| copy(entry, &to.join(entry.file_name().unwrap_or_default())))
    }
    copy(from, to).inspect_err(|_| _ = fs::remove_dir_all(to))?;
    // Rust opens files so that they can be removed meanwhile.
    remove_folder(from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_moved_while_a_file_in_it_is_open() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, third] = ["1", "2", "3"].map(|name| folder.path().join(name));
        write_atomic(&first.join("child/trace"), "events").unwrap();
        let _open = File::open(first.join("child/trace")).unwrap();
        rename(&first, &second).unwrap();
        move_by_copying(&second, &third).unwrap();
        assert_eq!(read_text(&third.join("child/trace")).unwrap(), "events");
        assert_eq!(entries(folder.path()).unwrap(), [third]);
    }

    #[test]
    fn writing_creates_folders_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        write_atomic(&path, "old").unwrap();
        write_atomic(&path, "new").unwrap();
        assert_eq!(read_text(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }
}
