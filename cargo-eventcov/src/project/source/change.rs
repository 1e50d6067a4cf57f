//! A proposed change to one file.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use similar::{Algorithm, DiffTag, TextDiff};

use crate::support::error::{Error, Result};
use crate::support::files;

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub(crate) file: PathBuf,
    /// `None` for a new file.
    old: Option<String>,
    new: String,
}

impl Change {
    /// Leaves `file` as it is now.
    pub(crate) fn none(file: &Path) -> Result<Self> {
        let old = read(file)?;
        Ok(Self {
            file: file.to_owned(),
            new: old.clone().unwrap_or_default(),
            old,
        })
    }

    /// Makes the file read as `text`. Its line endings and byte-order mark stay as they are.
    pub(crate) fn then(&self, text: &str) -> Self {
        Self {
            file: self.file.clone(),
            old: self.old.clone(),
            new: in_style_of(self.old.as_deref().unwrap_or_default(), text),
        }
    }

    /// The new contents, with no byte-order mark and no carriage returns.
    pub(crate) fn text(&self) -> String {
        (self.new.trim_start_matches(BYTE_ORDER_MARK)).replace("\r\n", "\n")
    }

    /// Leaves the file as this change makes it.
    pub(super) fn made(self) -> Self {
        Self {
            old: Some(self.new.clone()),
            ..self
        }
    }

    /// This change and a later one of the same file, as one.
    pub(crate) fn absorb(&mut self, later: Self) {
        self.new = later.new;
    }

    /// The line of the new contents that a line of another text of the file is, or stands before.
    pub(super) fn line_of(&self, text: &str, line: u32) -> u32 {
        let (own, index) = (self.text(), line as usize - 1);
        let diff = TextDiff::from_lines(text, &*own);
        let step = diff
            .ops()
            .iter()
            .find(|step| step.old_range().contains(&index));
        step.map_or(line, |step| {
            let offset = (index - step.old_range().start).min(step.new_range().len());
            (step.new_range().start + offset + 1) as u32
        })
    }

    /// How many lines it adds or alters.
    pub(crate) fn new_lines(&self) -> usize {
        let diff = TextDiff::from_lines(self.old.as_deref().unwrap_or_default(), &*self.new);
        let changed = diff
            .ops()
            .iter()
            .filter(|step| step.tag() != DiffTag::Equal);
        changed.map(|step| step.new_range().len()).sum()
    }

    /// A unified diff that `git apply` and `patch -p1` take in `root`.
    pub(crate) fn diff(&self, root: &Path) -> String {
        let mut name = files::portable(&self.file, root);
        if name.contains(' ') {
            name.push('\t');
        }
        let (old_name, old) = match &self.old {
            Some(old) => (format!("a/{name}"), old.as_str()),
            None => ("/dev/null".to_owned(), ""),
        };
        let diff = TextDiff::from_lines(old, self.new.as_str());
        let mut unified = diff.unified_diff();
        unified.header(&old_name, &format!("b/{name}")).to_string()
    }

    /// Writes all of the changes, or none. A file that has changed since it was read is not written.
    pub(crate) fn apply_all(changes: &[Self]) -> Result<()> {
        let expect_old = |change: &Self| change.expect(change.old.as_deref());
        changes.iter().try_for_each(expect_old)?;
        for (done, change) in changes.iter().enumerate() {
            let write = |()| files::write_atomic(&change.file, &change.new);
            if let Err(error) = expect_old(change).and_then(write) {
                Self::undo_all(&changes[..done])?;
                return Err(error);
            }
        }
        Ok(())
    }

    /// Undoes every change whose file still holds it.
    pub(crate) fn undo_all(changes: &[Self]) -> Result<()> {
        let results = Vec::from_iter(changes.iter().map(Self::undo));
        results.into_iter().collect()
    }

    fn expect(&self, contents: Option<&str>) -> Result<()> {
        if read(&self.file)?.as_deref() == contents {
            return Ok(());
        }
        Err(
            Error::input("the file has changed since it was read, and was left as it is")
                .in_file(&self.file)
                .help("run the command again"),
        )
    }

    fn undo(&self) -> Result<()> {
        self.expect(Some(&self.new))?;
        match &self.old {
            Some(old) => files::write_atomic(&self.file, old),
            None => fs::remove_file(&self.file).map_err(|e| Error::io("remove", &self.file, &e)),
        }
    }
}

fn read(file: &Path) -> Result<Option<String>> {
    match fs::read_to_string(file) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", file, &error)),
    }
}

/// `new`, in which each line ends as it did in `old`, or else as the line before it.
fn in_style_of(old: &str, new: &str) -> String {
    let body = old.strip_prefix(BYTE_ORDER_MARK).unwrap_or(old);
    let ending = |line: &str| if line.ends_with("\r\n") { "\r\n" } else { "\n" };
    let old_endings: Vec<_> = body.split_inclusive('\n').map(ending).collect();
    let (old_lines, new_lines) = (Vec::from_iter(body.lines()), Vec::from_iter(new.lines()));

    let mut styled = old[..old.len() - body.len()].to_owned();
    let mut last_ending = old_endings.first().copied().unwrap_or("\n");
    for step in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        for (offset, line) in new_lines[step.new_range()].iter().enumerate() {
            let index = step.old_range().start + offset;
            let had_ending = index + 1 < old_lines.len() || body.ends_with('\n');
            if step.tag() == DiffTag::Equal && had_ending {
                last_ending = old_endings[index];
            }
            styled.extend([line, last_ending]);
        }
    }
    if !body.is_empty() && !body.ends_with('\n') && old_lines.last() == new_lines.last() {
        styled.truncate(styled.len() - last_ending.len());
    }
    styled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untouched_lines_keep_every_byte() {
        for (old, new, expected) in [
            ("a\r\nb\r\n", "x\na\ny\nb\n", "x\r\na\r\ny\r\nb\r\n"),
            ("a\nb\r\nc", "a\nx\nb\ny\nc", "a\nx\nb\r\ny\r\nc"),
            ("\u{feff}a", "x\na\n", "\u{feff}x\na"),
            ("a\r\nb", "a\nb\nx\n", "a\r\nb\r\nx\r\n"),
            ("", "x\n", "x\n"),
        ] {
            assert_eq!(in_style_of(old, new), expected);
        }
    }

    #[test]
    fn a_failed_write_undoes_the_earlier_ones() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "before\n").unwrap();
        let changes =
            [&old, &new, &blocked].map(|file| Change::none(file).unwrap().then("after\n"));
        fs::create_dir(&blocked).unwrap();
        assert!(Change::apply_all(&changes).is_err());
        assert_eq!(fs::read_to_string(&old).unwrap(), "before\n");
        assert!(!new.exists());
    }
}
