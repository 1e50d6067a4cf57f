//! Reads unified diffs, as `git diff`, `git show`, `git format-patch` and `diff -u` write them.
//!
//! diffy and flickzeug pass over a damaged hunk, and accept a diff that is cut short. A gate would
//! then hold fewer events against its thresholds, so this parser refuses what it does not know.

use std::iter::Peekable;
use std::path::Path;

use super::quoting::{header_path, last_path, unquote};
use crate::support::error::{Error, Result};
use crate::support::files;

const MAX_MILLION_LINES: usize = 5;

/// What a diff does to one file.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct FileDiff<'a> {
    /// Its path after the change, or its last one if it is deleted, with the diff's prefix (`b/`).
    pub(super) path: String,
    /// The line of the diff that names it.
    pub(super) named_at: usize,
    pub(super) deleted: bool,
    /// A symbolic link or a submodule, whose lines in the diff are not those of a file.
    pub(super) special: bool,
    /// It changed, and the diff does not say where.
    pub(super) binary: bool,
    /// The added and the unchanged lines that the diff shows.
    pub(super) lines: Vec<NewLine<'a>>,
    /// For each run of removed lines, the number of the line that now follows it.
    pub(super) cuts: Vec<u32>,
}

/// A line of a file after the change.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct NewLine<'a> {
    pub(super) number: u32,
    pub(super) text: &'a str,
    pub(super) added: bool,
    /// The line of the diff that shows it.
    pub(super) shown_at: usize,
}

/// Git's lines between `diff --git` and the hunks, and the lines that other tools put between files.
const HEADERS: [&str; 18] = [
    "index ",
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "similarity index ",
    "dissimilarity index ",
    "rename from ",
    "rename to ",
    "copy from ",
    "copy to ",
    "Binary files ",
    "Only in ",
    "Common subdirectories: ",
    "Index: ",
    "========",
    "diff ",
    "\\ ",
];

/// Lines that begin free text: a commit's message, a binary patch or a mail's signature.
const PROSE: [&str; 4] = ["commit ", "From ", "GIT binary patch", "Submodule "];

/// Returns the files whose contents changed, so not those that only got a new name or mode.
pub(super) fn parse<'a>(text: &'a str, file: &Path) -> Result<Vec<FileDiff<'a>>> {
    files::check_lines(text, file, MAX_MILLION_LINES)?;
    let lines = (1..).zip(text.lines()).peekable();
    Parser { lines, file }.files()
}

struct Parser<'p, I: Iterator> {
    lines: Peekable<I>,
    file: &'p Path,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Parser<'_, I> {
    fn files(mut self) -> Result<Vec<FileDiff<'a>>> {
        let mut files = Vec::new();
        let (mut in_prose, mut special, mut is_diff) = (true, false, false);
        let mut first_text = None;
        // A `diff --git` line whose file must still show a change of some kind.
        let mut unfinished = None;
        // The two paths on that line, and the file's new name if it has one.
        let (mut paths, mut new_name) = (None, None);
        while let Some((at, line)) = self.lines.next() {
            if line.trim().is_empty() {
                continue;
            }
            first_text.get_or_insert(at);
            if let Some(both) = line.strip_prefix("diff --git ") {
                (paths, new_name) = (Some(both), None);
            } else if let Some(("rename" | "copy", name)) = line.split_once(" to ") {
                new_name = Some(name);
            } else if line.starts_with("Binary files ") || line.starts_with("GIT binary patch") {
                files.extend(binary_file(line, at, paths.take(), new_name));
            }
            if let Some(old) = line.strip_prefix("--- ")
                && let Some((at, new)) = self.lines.next_if(|(_, next)| next.starts_with("+++ "))
            {
                files.push(self.file(old, &new[4..], at, special)?);
                (in_prose, special, is_diff, unfinished) = (false, false, true, None);
            } else if line.starts_with("diff --git ") {
                self.check_finished(unfinished.replace(at))?;
                (in_prose, special, is_diff) = (false, false, true);
            } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
                return Err(self
                    .error(at, "this is the combined diff of a merge")
                    .help("compare two revisions, as in `git diff main...HEAD`"));
            } else if line.starts_with("\u{1b}[") {
                return Err(self
                    .error(at, "this diff holds colour codes")
                    .help("make it again with `git diff --no-color`"));
            } else if line.starts_with("@@ ") {
                return Err(self.error(at, "this hunk has no `---` and `+++` lines before it"));
            } else if line.trim_end() == "--" || PROSE.iter().any(|start| line.starts_with(start)) {
                is_diff |= line.starts_with("Submodule ");
                self.check_finished(unfinished.take().filter(|_| !is_whole_change(line)))?;
                in_prose = true;
            } else if HEADERS.iter().any(|start| line.starts_with(start)) {
                special |= line.ends_with(" 120000") || line.ends_with(" 160000");
                is_diff |= line.starts_with("Binary files ") || line.starts_with("Only in ");
                if is_whole_change(line) {
                    unfinished = None;
                }
            } else if !in_prose {
                return Err(self.error(at, "this line is no part of a diff"));
            }
        }
        self.check_finished(unfinished)?;
        match first_text {
            Some(at) if !is_diff => Err(self.error(at, "this is not a unified diff")),
            _ => Ok(files),
        }
    }

    fn check_finished(&self, unfinished: Option<usize>) -> Result<()> {
        unfinished.map_or(Ok(()), |at| {
            Err(self.error(at, "the changes to this file are missing"))
        })
    }

    fn file(&mut self, old: &str, new: &str, at: usize, special: bool) -> Result<FileDiff<'a>> {
        let deleted = header_path(new) == "/dev/null";
        let path = unquote(header_path(if deleted { old } else { new }))
            .ok_or_else(|| self.error(at, "this path is badly quoted"))?;
        let mut file = FileDiff {
            path,
            named_at: at,
            deleted,
            special,
            ..FileDiff::default()
        };
        let mut hunks = 0;
        loop {
            let is_filler = |line: &str| line.trim().is_empty() || line.starts_with("\\ ");
            while self.lines.next_if(|(_, line)| is_filler(line)).is_some() {}
            match self.lines.next_if(|(_, line)| line.starts_with("@@")) {
                Some((at, header)) => self.hunk(at, header, &mut file)?,
                None if hunks == 0 => return Err(self.error(at, "no hunk follows this line")),
                None => return Ok(file),
            }
            hunks += 1;
        }
    }

    fn hunk(&mut self, header_at: usize, header: &str, file: &mut FileDiff<'a>) -> Result<()> {
        let Hunk {
            mut old_left,
            mut new_left,
            mut number,
        } = Hunk::parse(header)
            .ok_or_else(|| self.error(header_at, "this hunk header is damaged"))?;
        while old_left > 0 || new_left > 0 {
            let Some((at, line)) = self.lines.next() else {
                return Err(self.error(header_at, "the diff ends in the middle of this hunk"));
            };
            // Editors and mail strip the space that marks an unchanged empty line.
            let (in_old, in_new) = match line.bytes().next().unwrap_or(b' ') {
                b' ' => (true, true),
                b'-' => (true, false),
                b'+' => (false, true),
                b'\\' => continue,
                _ => return Err(self.error(at, "this line is no part of the hunk around it")),
            };
            if (in_old && old_left == 0) || (in_new && new_left == 0) {
                return Err(self.error(at, "the hunk has other lines than its header says"));
            }
            old_left -= u32::from(in_old);
            if in_new {
                file.lines.push(NewLine {
                    number,
                    text: line.get(1..).unwrap_or_default(),
                    added: !in_old,
                    shown_at: at,
                });
                new_left -= 1;
                number += 1;
            } else if file.cuts.last() != Some(&number) {
                file.cuts.push(number);
            }
        }
        Ok(())
    }

    fn error(&self, line: usize, cause: &str) -> Error {
        Error::input(cause)
            .at(self.file, line)
            .help("make the diff again, as in `git diff main... > changes.diff`")
    }
}

/// The file that `line` calls binary. Without git's header, only the line itself names it.
fn binary_file<'a>(
    line: &str,
    at: usize,
    paths: Option<&str>,
    new_name: Option<&str>,
) -> Option<FileDiff<'a>> {
    let path = match paths {
        Some(paths) => last_path(paths.trim_end(), new_name.map(str::trim_end))?,
        None => {
            line.trim_end()
                .strip_suffix(" differ")?
                .rsplit_once(" and ")?
                .1
        }
    };
    Some(FileDiff {
        path: unquote(path)?,
        named_at: at,
        binary: true,
        ..FileDiff::default()
    })
}

/// Whether this header may be all that git says of a file.
fn is_whole_change(header: &str) -> bool {
    // The hashes of the empty file, under SHA-1 and SHA-256.
    let is_empty_file = header.contains("e69de29") || header.contains("473a0f4");
    let starts = [
        "new mode ",
        "similarity index 100%",
        "Binary files ",
        "GIT binary",
    ];
    is_empty_file || starts.iter().any(|start| header.starts_with(start))
}

/// The numbers in `@@ -1,5 +1,6 @@`.
struct Hunk {
    old_left: u32,
    new_left: u32,
    /// The line of the new file that the hunk begins at.
    number: u32,
}

impl Hunk {
    fn parse(header: &str) -> Option<Self> {
        let range = |text: &str| {
            let (start, count) = text.split_once(',').unwrap_or((text, "1"));
            Some((start.parse::<u32>().ok()?, count.parse::<u32>().ok()?))
        };
        let (ranges, _) = header.strip_prefix("@@ -")?.split_once(" @@")?;
        let (old, new) = ranges.split_once(" +")?;
        let ((_, old_left), (start, new_left)) = (range(old)?, range(new)?);
        // An empty range names the line before it.
        let number = start.checked_add(u32::from(new_left == 0))?;
        (number > 0 && number.checked_add(new_left).is_some()).then_some(Self {
            old_left,
            new_left,
            number,
        })
    }
}
