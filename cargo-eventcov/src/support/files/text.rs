//! Reads text files as people save them: UTF-8, or UTF-16 with a byte-order mark.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::support::error::{Error, Result};

/// The largest text file that is read, in bytes.
const MAX_SIZE: u64 = 1 << 30;

/// The longest line of a file that is read line by line, in bytes.
const MAX_LINE: u64 = 256 << 20;

/// Reads a text file, without its byte-order mark and with `\n` ending every line.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_SIZE)
}

/// Like [`read_text`], with a lower limit in bytes.
pub(crate) fn read_text_up_to(path: &Path, limit: u64) -> Result<String> {
    text_of(open(path, limit)?, path, limit)
}

/// Like [`read_text_up_to`], for the contents of `path` that come another way.
pub(crate) fn text_of(source: impl Read, path: &Path, limit: u64) -> Result<String> {
    let bytes = read_decoded(source, path, limit)?;
    Ok(check_text(&bytes, path, 1)?.replace("\r\n", "\n"))
}

/// Reads a file that may mix encodings, as a diff does. What is not UTF-8 is replaced.
pub(crate) fn read_lossy(path: &Path, limit: u64) -> Result<String> {
    lossy_text_of(open(path, limit)?, path, limit)
}

/// Like [`read_lossy`], for the contents of `path` that come another way.
pub(crate) fn lossy_text_of(source: impl Read, path: &Path, limit: u64) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_decoded(source, path, limit)?).into_owned())
}

/// Hands `visit` each line of a text file, with its ending, and holds only one at a time.
pub(crate) fn for_each_line(path: &Path, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, decoded(open(path, u64::MAX)?));
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        let size = (&mut reader)
            .take(MAX_LINE + 1)
            .read_until(b'\n', &mut line);
        match size.map_err(|error| Error::io("read", path, &error))? as u64 {
            0 => break,
            1..=MAX_LINE => visit(check_text(&line, path, number)?)?,
            _ => {
                let limit = MAX_LINE >> 20;
                let cause = format!("this line is longer than the limit of {limit} MiB");
                return Err(Error::input(cause)
                    .at(path, number)
                    .help("check the path, or split the line"));
            }
        }
    }
    Ok(())
}

fn open(path: &Path, limit: u64) -> Result<File> {
    tracing::trace!(?path, "reading");
    let failed = |error| Error::io("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    check_size(file.metadata().map_err(failed)?.len(), path, limit)?;
    Ok(file)
}

/// Takes off a byte-order mark, and turns the UTF-16 that one announces into UTF-8.
fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

/// A pipe has no size to check beforehand.
fn read_decoded(source: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = decoded(source).take(limit + 1).read_to_end(&mut bytes);
    let size = size.map_err(|error| Error::io("read", path, &error))?;
    check_size(size as u64, path, limit)?;
    Ok(bytes)
}

/// `bytes` begin at `first_line` of the file.
fn check_text<'a>(bytes: &'a [u8], path: &Path, first_line: usize) -> Result<&'a str> {
    let (cause, offset) = match (memchr::memchr(0, bytes), str::from_utf8(bytes)) {
        (None, Ok(text)) => return Ok(text),
        (None, Err(error)) => ("the file's encoding is not UTF-8", error.valid_up_to()),
        (Some(offset), _) => (
            "this is not a text file, or its encoding is not UTF-8",
            offset,
        ),
    };
    Err(Error::input(cause)
        .at(path, first_line - 1 + line_at(bytes, offset))
        .help("save the file as UTF-8, or as UTF-16 with a byte-order mark"))
}

fn check_size(size: u64, path: &Path, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let limit = match limit >> 20 {
        mebibytes @ ..1024 => format!("{mebibytes} MiB"),
        mebibytes => format!("{} GiB", mebibytes >> 10),
    };
    Err(
        Error::input(format!("the file is larger than the limit of {limit}"))
            .in_file(path)
            .help("check the path, or split the file"),
    )
}

/// Refuses more lines than a parser should keep in memory.
pub(crate) fn check_lines(text: &str, path: &Path, millions: usize) -> Result<()> {
    let limit = millions * 1_000_000;
    if text.lines().nth(limit).is_none() {
        return Ok(());
    }
    let cause = format!("the file is longer than the limit of {millions} million lines");
    Err(Error::input(cause)
        .at(path, limit + 1)
        .help("check the path"))
}

/// The line, from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<String> {
        text_of(bytes, Path::new("f"), MAX_SIZE)
    }

    #[test]
    fn every_marked_encoding_gives_the_same_text() {
        let saved = "\u{feff}a = \"é🦀\"\r\n\r\nb";
        for bytes in [
            saved.as_bytes().to_vec(),
            saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            saved.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "a = \"é🦀\"\n\nb");
        }
    }

    #[test]
    fn another_encoding_is_named_as_the_cause_with_its_line() {
        for (bytes, expected) in [
            (
                &b"one\n\ncaf\xe9"[..],
                "f:3: the file's encoding is not UTF-8",
            ),
            (b"one\ntwo\0", "f:2: this is not a text file"),
            (
                b"a\0b\0",
                "f:1: this is not a text file, or its encoding is not UTF-8",
            ),
        ] {
            let error = decode(bytes).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
