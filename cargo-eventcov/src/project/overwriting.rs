//! Keeps a result from replacing anything but an earlier result.
//!
//! A report is known by how it begins, so it can be made again in any checkout. What people go on
//! to edit, such as a skeleton, is known by a receipt: the checksum of the bytes that were written.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::project::Context;
use crate::project::baseline_file::is_baseline;
use crate::support::error::{Error, Result};
use crate::support::{checksum, files};

/// A larger file is no baseline.
const MAX_SIZE: u64 = 256 << 20;
/// How much of a file is searched for the marks below.
const HEAD: u64 = 1024;

/// Results for programs: how each begins, and what comes soon after. White space is left out.
const FOR_PROGRAMS: [(&str, &str); 14] = [
    (r#"{"version":"#, r#","applications":["#),
    (r#"{"version":"#, r#","view":""#),
    (r#"{"unstable":true,"application":"#, ""),
    ("<!doctypehtml>", "<title>eventcov"),
    ("<!doctypehtml>", "<title>Adequacycriteriacomparedon"),
    ("<?xml", r#"<testsuitesname="eventcov""#),
    (
        "<svgxmlns=",
        r#"font-family="system-ui,sans-serif"><title>"#,
    ),
    (
        "<svgxmlns=",
        r#"font-family="system-ui,sans-serif"font-size="12">"#,
    ),
    ("TN:", "SF:"),
    ("::error", "::"),
    ("::warning", "::"),
    ("::notice", "::"),
    ("criterion,level,measure,mean,", ""),
    ("Adequacycriteriacomparedon", ""),
];
/// Results to which a person may add. Where there is a receipt, it decides.
const FOR_PEOPLE: [(&str, &str); 6] = [
    ("Eventcoverageof", "Events"),
    ("##Eventcoverage", "|Application|Events|"),
    ("##✅Eventcoverage:", ""),
    ("##❌Eventcoverage:", ""),
    (
        "digraph",
        r#"node[shape=box,style="rounded,filled",fontname=sans]"#,
    ),
    ("flowchartLRn0", ""),
];

/// A file that a result is to be written to.
#[derive(Clone, Debug)]
pub(crate) struct ResultFile {
    path: PathBuf,
    /// The command's own folder.
    output: PathBuf,
}

impl ResultFile {
    /// Refuses a folder, and a file that the command reads.
    pub(crate) fn new(path: &Path, context: &Context) -> Result<Self> {
        check_not_input(path, &context.inputs)?;
        Ok(Self {
            path: path.to_owned(),
            output: context.output_folder(),
        })
    }

    /// Refuses a file that may hold a person's work. Call it before work that takes long.
    pub(crate) fn check(&self) -> Result<()> {
        if !holds_something(&self.path) {
            return Ok(());
        }
        let mut head = Vec::new();
        File::open(&self.path)
            .and_then(|file| file.take(HEAD).read_to_end(&mut head))
            .map_err(|error| Error::io("read", &self.path, &error))?;
        if is_one_of(&FOR_PROGRAMS, &head) {
            return Ok(());
        }
        match fs::read_to_string(self.receipt()) {
            Ok(receipt) if fs::read(&self.path).is_ok_and(|it| checksum(&it) == receipt) => Ok(()),
            Ok(_) => Err(refusal(
                &self.path,
                "which has changed since it was written",
            )),
            Err(_) if is_one_of(&FOR_PEOPLE, &head) => Ok(()),
            Err(_) => Err(refusal(&self.path, "which may hold your own work")),
        }
    }

    pub(crate) fn write(&self, result: &str) -> Result<()> {
        let result = result.as_bytes();
        if files::is_stream(&self.path) {
            return files::write_atomic(&self.path, result);
        }
        let has_its_size = (self.path.metadata()).is_ok_and(|it| it.len() == result.len() as u64);
        if !(has_its_size && fs::read(&self.path).is_ok_and(|old| old == result)) {
            self.check()?;
        }
        files::write_atomic(&self.path, result)?;
        // A report from files is no reason to make a target folder.
        let needs_none = is_one_of(&FOR_PROGRAMS, result)
            || is_one_of(&FOR_PEOPLE, result) && !self.output.exists();
        // Without a receipt the file is only kept.
        if needs_none || files::write_atomic(&self.receipt(), checksum(result)).is_err() {
            let _ = fs::remove_file(self.receipt());
        }
        Ok(())
    }

    fn receipt(&self) -> PathBuf {
        let name = checksum(files::resolve(&self.path).as_os_str().as_encoded_bytes());
        self.output.join(".written").join(name)
    }
}

fn is_one_of(kinds: &[(&str, &str)], contents: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&contents[..contents.len().min(HEAD as usize)]);
    let head = String::from_iter(head.split_whitespace());
    (kinds.iter()).any(|(start, later)| {
        head.strip_prefix(start)
            .is_some_and(|it| it.contains(later))
    })
}

/// Refuses a path for a baseline, unless it is free or holds one.
pub(crate) fn check_baseline(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    check_not_input(path, inputs)?;
    if !holds_something(path) {
        return Ok(());
    }
    match files::read_lossy(path, MAX_SIZE)? {
        text if text.trim().is_empty() || is_baseline(&text) => Ok(()),
        _ => Err(refusal(path, "which is no baseline")),
    }
}

/// An input that is a folder stands for all that it holds.
pub(crate) fn check_not_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if path.is_dir() {
        return Err(Error::input("this is a folder")
            .in_file(path)
            .help("name a file"));
    }
    let resolved = files::resolve(path);
    let holds_it = |input: &PathBuf| resolved.starts_with(files::resolve(input));
    if !files::is_stream(path) && inputs.iter().any(holds_it) {
        return Err(
            Error::input("that would replace this file, which the command needs")
                .in_file(path)
                .help("name another file"),
        );
    }
    Ok(())
}

fn holds_something(path: &Path) -> bool {
    !files::is_stream(path) && path.metadata().is_ok_and(|file| file.len() > 0)
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::input(format!("that would replace this file, {why}"))
        .in_file(path)
        .help("name another file, or delete this one first")
}
