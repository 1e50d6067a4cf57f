//! Which lines of the source tree a diff changes.

mod parse;
mod quoting;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use self::parse::{FileDiff, NewLine};
use crate::support::error::{Error, Result};
use crate::support::{files, git};

const MAX_SIZE: u64 = 256 << 20;

/// A diff that is known to match the tree.
#[derive(Debug)]
pub(super) struct Diff {
    /// By canonical path.
    files: HashMap<PathBuf, Edits>,
    /// The files and folders that git does not know of, and so leaves out of its diffs.
    untracked: Vec<PathBuf>,
}

#[derive(Debug, Default)]
struct Edits {
    added: BTreeSet<u32>,
    /// The lines that follow removed ones.
    cuts: BTreeSet<u32>,
    /// Why the diff cannot be trusted on this file, which matters only if it holds an event.
    mismatch: Option<Error>,
}

/// One way to read the diff's paths.
struct PathBase<'a> {
    folder: &'a Path,
    /// They begin with `b/` or the like.
    prefixed: bool,
}

impl Diff {
    /// Reads a diff whose new side is the tree around `workspace`.
    pub(super) fn read(file: &Path, workspace: &Path) -> Result<Self> {
        // Git copies the bytes of any text file into a diff, whatever its encoding.
        let (text, name) = if file == Path::new("-") {
            let name = Path::new("(standard input)");
            (
                files::lossy_text_of(std::io::stdin(), name, MAX_SIZE)?,
                name,
            )
        } else {
            (files::read_lossy(file, MAX_SIZE)?, file)
        };
        let diff = Self::parse(&text, name, workspace)?;
        let untracked = git::untracked(workspace).map_err(|error| {
            let cause = "cannot tell whether the diff leaves out new files";
            Error {
                cause: format!("{cause}\n{}", error.cause),
                ..error.in_file(name)
            }
        })?;
        Ok(Self { untracked, ..diff })
    }

    /// Whether a file is new, and the diff does not show it.
    pub(super) fn leaves_out(&self, canonical_path: &Path) -> bool {
        !self.files.contains_key(canonical_path)
            && (self.untracked.iter()).any(|it| canonical_path.starts_with(it))
    }

    fn parse(text: &str, file: &Path, workspace: &Path) -> Result<Self> {
        let changed = parse::parse(text, file)?;
        let (binary, changed): (Vec<_>, Vec<_>) = changed.into_iter().partition(|it| it.binary);
        let (deleted, present): (Vec<_>, Vec<_>) = (changed.iter())
            .filter(|change| !change.special)
            .partition(|change| change.deleted);
        let mut refusals = Vec::new();
        for base in path_bases(workspace) {
            match base.verify(&present, file) {
                Ok(mut diff) => {
                    base.verify_deleted(&deleted, file)?;
                    diff.add_binary(&binary, file, workspace);
                    return Ok(diff);
                }
                Err(refusal) => {
                    let exists = |change: &&&FileDiff| base.path(change).exists();
                    refusals.push((present.iter().filter(exists).count(), refusal));
                }
            }
        }
        // Where most of the files are is where the author meant them to be.
        let likeliest = refusals.into_iter().rev().max_by_key(|(found, _)| *found);
        Err(likeliest.expect("the workspace itself is a base").1)
    }

    /// Git calls source code binary too, if `.gitattributes` says so, and then hides its changes.
    fn add_binary(&mut self, changes: &[FileDiff<'_>], file: &Path, workspace: &Path) {
        // With no lines to compare, any reading of a path may be the right one.
        for base in path_bases(workspace) {
            for change in changes {
                let Ok(path) = fs::canonicalize(base.path(change)) else {
                    continue;
                };
                let name = base.name(change);
                let cause = format!("`{name}` holds events, and the diff calls it binary");
                let error = Error::input(cause)
                    .at(file, change.named_at)
                    .help("let `.gitattributes` treat it as text, or use `git diff --text`");
                self.files.entry(path).or_insert(Edits {
                    mismatch: Some(error),
                    ..Edits::default()
                });
            }
        }
    }

    /// Whether a line in this range was added or changed, or removed from between two of them.
    pub(super) fn touches(
        &self,
        canonical_path: &Path,
        lines: RangeInclusive<u32>,
    ) -> Result<bool> {
        let Some(edits) = self.files.get(canonical_path) else {
            return Ok(false);
        };
        edits.mismatch.clone().map_or(Ok(()), Err)?;
        let (first, last) = lines.into_inner();
        let added = edits.added.range(first..).next();
        let cut = edits.cuts.range(first.saturating_add(1)..).next();
        Ok(added.into_iter().chain(cut).any(|&line| line <= last))
    }

    /// Whether it changes no line of a file that is still there.
    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}

/// Paths are relative to the repository's root, or with `git diff --relative` to a folder in it.
fn path_bases(workspace: &Path) -> Vec<PathBase<'_>> {
    let mut folders: Vec<&Path> = workspace.ancestors().collect();
    if let Some(repository) = git::repository_of(workspace) {
        folders.retain(|folder| folder.starts_with(repository) && *folder != repository);
        folders.insert(0, repository);
    }
    let in_folder = |folder| [true, false].map(|prefixed| PathBase { folder, prefixed });
    folders.into_iter().flat_map(in_folder).collect()
}

impl PathBase<'_> {
    fn name<'a>(&self, change: &'a FileDiff<'_>) -> &'a str {
        match change.path.split_once('/') {
            Some((_, name)) if self.prefixed => name,
            _ => &change.path,
        }
    }

    fn path(&self, change: &FileDiff<'_>) -> PathBuf {
        self.folder.join(self.name(change))
    }

    fn verify(&self, changes: &[&FileDiff<'_>], file: &Path) -> Result<Diff> {
        let mut files = HashMap::new();
        for change in changes {
            let name = self.name(change);
            let refuse = |line, cause: &str| mismatch(&format!("`{name}` {cause}")).at(file, line);
            let path = fs::canonicalize(self.path(change)).ok();
            let Some(path) = path.filter(|path| path.is_file()) else {
                return Err(refuse(change.named_at, "does not exist"));
            };
            let mismatch = match files::read_lossy(&path, MAX_SIZE) {
                Ok(text) => first_difference(change, &text).map(|line| {
                    refuse(
                        line.shown_at,
                        &format!("differs at its line {}", line.number),
                    )
                }),
                Err(error) => Some(error),
            };
            // Other files may differ for good reasons: Git LFS, `textconv`, a refreshed lock file.
            let mismatch = match mismatch {
                Some(error) if is_source(name) => return Err(error),
                other => other,
            };
            let added = change.lines.iter().filter(|line| line.added);
            let edits = Edits {
                added: added.map(|line| line.number).collect(),
                cuts: change.cuts.iter().copied().collect(),
                mismatch,
            };
            if files.insert(path, edits).is_some() {
                return Err(refuse(
                    change.named_at,
                    "is changed twice, as by several commits",
                ));
            }
        }
        Ok(Diff {
            files,
            untracked: Vec::new(),
        })
    }

    fn verify_deleted(&self, changes: &[&FileDiff<'_>], file: &Path) -> Result<()> {
        for change in changes {
            let name = self.name(change);
            let is_there = fs::symlink_metadata(self.path(change)).is_ok_and(|meta| meta.is_file());
            if is_source(name) && is_there {
                let cause = format!("`{name}` is deleted, but still exists");
                return Err(mismatch(&cause).at(file, change.named_at));
            }
        }
        Ok(())
    }
}

fn is_source(name: &str) -> bool {
    name.ends_with(".rs")
}

fn first_difference<'a>(change: &'a FileDiff<'_>, text: &str) -> Option<&'a NewLine<'a>> {
    let actual: Vec<&str> = text.lines().collect();
    change.lines.iter().find(|line| {
        let actual = actual.get(line.number as usize - 1);
        !actual.is_some_and(|actual| same_text(actual, line.text))
    })
}

/// Compares ASCII only, and not trailing space, since shells and editors mangle the rest.
fn same_text(one: &str, other: &str) -> bool {
    let ascii = |text: &str| text.replace(|c: char| !c.is_ascii(), "");
    one == other || ascii(one).trim_end() == ascii(other).trim_end()
}

fn mismatch(cause: &str) -> Error {
    Error::input(format!("the diff does not match the source tree: {cause}"))
        .help("make one diff from the base to this tree, as in `git diff --merge-base main`")
}
