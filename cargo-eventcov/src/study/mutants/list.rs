//! The mutants that cargo-mutants proposes.

use std::ops::RangeInclusive;
use std::process::Stdio;

use cargo_metadata::semver::Version;
use serde::Deserialize;

use crate::project::cargo::{self, Workspace, valued};
use crate::support::error::{Error, Result};
use crate::support::{checksum, process};

/// The first cargo-mutants whose list names each mutant.
const OLDEST: Version = Version::new(26, 1, 0);

/// One entry of `cargo mutants --list --json`.
#[derive(Debug, Deserialize)]
pub(super) struct Mutant {
    /// Such as `src/lib.rs:2:5: replace add -> u64 with 0`.
    pub(super) name: String,
    /// Relative to the workspace's root.
    pub(super) file: String,
    span: Span,
    replacement: String,
}

#[derive(Debug, Deserialize)]
struct Span {
    start: LineColumn,
    end: LineColumn,
}

/// Lines and characters count from 1.
#[derive(Clone, Copy, Debug, Deserialize)]
struct LineColumn {
    line: u32,
    column: usize,
}

/// The mutants of these packages, as `.cargo/mutants.toml` and `filters` narrow them.
pub(super) fn list(
    workspace: &Workspace,
    packages: &[String],
    filters: &[String],
) -> Result<Vec<Mutant>> {
    if let Some(version) = cargo::require_tool("mutants")?.filter(|it| *it < OLDEST) {
        return Err(Error::input(format!(
            "cargo-mutants {version} is too old: {OLDEST} or later is needed"
        ))
        .help("upgrade with `cargo install --locked cargo-mutants`"));
    }
    let mut command = cargo::command();
    command
        .args(["mutants", "--list", "--json", "--no-shuffle", "--dir"])
        .arg(&workspace.root);
    command.args(valued("--package", packages)).args(filters);
    let output = process::output(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
    if process::exit_code("cargo mutants", output.status)? != 0 {
        return Err(Error::input("`cargo mutants --list` failed")
            .help("fix the error above, and run this again"));
    }
    let mut mutants: Vec<Mutant> = serde_json::from_slice(&output.stdout).map_err(|error| {
        Error::input(format!("cannot understand `cargo mutants --list`: {error}"))
            .help("upgrade with `cargo install --locked cargo-mutants`")
    })?;
    // Two packages may share a file.
    mutants.sort_by(|a, b| a.order().cmp(&b.order()));
    mutants.dedup_by(|a, b| a.name == b.name);
    Ok(mutants)
}

/// Keeps a random sample in its order. A larger sample of the same seed holds every smaller one,
/// so it can go on from there.
pub(super) fn sample(mutants: &mut Vec<Mutant>, size: usize, seed: u64) {
    mutants.sort_by_cached_key(|mutant| {
        checksum(checksum(format!("{seed} {}", mutant.name).as_bytes()).as_bytes())
    });
    mutants.truncate(size);
    mutants.sort_by(|a, b| a.order().cmp(&b.order()));
}

impl Mutant {
    fn order(&self) -> (&str, u32, usize, &str) {
        (
            &self.file,
            self.span.start.line,
            self.span.start.column,
            &self.name,
        )
    }

    pub(super) fn lines(&self) -> RangeInclusive<u32> {
        self.span.start.line..=self.span.end.line
    }

    /// The file's mutated text, unless the file has changed beyond the span's reach.
    pub(super) fn apply(&self, source: &str) -> Option<String> {
        let offset = |place: LineColumn| {
            let before: usize = source
                .split_inclusive('\n')
                .take(place.line.checked_sub(1)? as usize)
                .map(str::len)
                .sum();
            let characters = source[before..]
                .char_indices()
                .map(|(offset, _)| before + offset);
            characters
                .chain([source.len()])
                .nth(place.column.checked_sub(1)?)
        };
        let (start, end) = (offset(self.span.start)?, offset(self.span.end)?);
        // Code that stays on its lines keeps its sites, and need not be compiled again.
        let breaks = "\n".repeat(source.get(start..end)?.matches('\n').count());
        let (before, after) = (&source[..start], &source[end..]);
        // The space keeps an operator from fusing with its operand, as `<` and `-1` would.
        Some(format!("{before}{}{breaks} {after}", self.replacement))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_later_lines_keep_their_numbers() {
        let place = |line, column| LineColumn { line, column };
        let mutant = |start, end| Mutant {
            name: String::new(),
            file: String::new(),
            span: Span { start, end },
            replacement: "<".into(),
        };
        let source = "// é\nf(\"é\")>-1";
        assert_eq!(
            mutant(place(2, 7), place(2, 8)).apply(source).unwrap(),
            "// é\nf(\"é\")< -1"
        );
        assert_eq!(
            mutant(place(1, 1), place(2, 10)).apply(source).unwrap(),
            "<\n "
        );
        assert_eq!(mutant(place(2, 1), place(9, 2)).apply(source), None);
    }
}
