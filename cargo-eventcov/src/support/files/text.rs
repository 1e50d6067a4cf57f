//! Reads text files as people save them.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::support::error::{Error, Result};

/// The largest text file that is read, in bytes.
const MAX_SIZE: u64 = 1 << 30;

/// The longest line of a file that is read line by line, in bytes.
const MAX_LINE: u64 = 256 << 20;

/// Reads UTF-8 or UTF-16 text, without its byte-order mark and with `\n` ending every line.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_SIZE)
}

/// Like [`read_text`], with a lower limit in bytes.
pub(crate) fn read_text_up_to(path: &Path, limit: u64) -> Result<String> {
    text_of(read_bytes(path, limit)?, path, limit)
}

/// Like [`read_text_up_to`], for a file that may mix encodings: what is not text is replaced.
pub(crate) fn read_lossy(path: &Path, limit: u64) -> Result<String> {
    read_bytes(path, limit).map(decode_lossy)
}

/// Like [`read_lossy`], for standard input. `name` stands for that in errors.
pub(crate) fn read_standard_input(name: &Path, limit: u64) -> Result<String> {
    read_stream(std::io::stdin(), name, limit).map(decode_lossy)
}

fn decode_lossy(bytes: Vec<u8>) -> String {
    let lossy = |_| String::from_utf8_lossy(&bytes).replacen('\u{feff}', "", 1);
    decode(bytes.clone()).unwrap_or_else(lossy)
}

/// Like [`read_text_up_to`], for the contents of `path` that came another way.
pub(crate) fn text_of(bytes: Vec<u8>, path: &Path, limit: u64) -> Result<String> {
    check_size(bytes.len() as u64, path, limit)?;
    decode(bytes).map_err(|line| not_text(path, line))
}

/// Hands `visit` each line of a text file, with its ending, and holds only one line of UTF-8 at a
/// time.
pub(crate) fn for_each_line(path: &Path, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let failed = |error| Error::io("read", path, &error);
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path).map_err(failed)?);
    let mut bytes = Vec::new();
    if let [0xfe | 0xff, ..] | [1..=0x7f, 0, ..] | [0, 1..=0x7f, ..] =
        reader.fill_buf().map_err(failed)?
    {
        reader
            .take(MAX_SIZE + 1)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        return text_of(bytes, path, MAX_SIZE)?.lines().try_for_each(visit);
    }
    for number in 1.. {
        bytes.clear();
        match (&mut reader)
            .take(MAX_LINE + 1)
            .read_until(b'\n', &mut bytes)
            .map_err(failed)? as u64
        {
            0 => break,
            1..=MAX_LINE => {}
            _ => {
                let message = format!(
                    "this line is longer than the limit of {} MiB",
                    MAX_LINE >> 20
                );
                return Err(Error::input(message)
                    .at(path, number)
                    .help("check the path, or split the line"));
            }
        }
        let line = str::from_utf8(&bytes)
            .ok()
            .filter(|_| memchr::memchr(0, &bytes).is_none());
        visit(line.ok_or_else(|| not_text(path, number))?)?;
    }
    Ok(())
}

fn not_text(path: &Path, line: usize) -> Error {
    Error::input("this is not a text file")
        .at(path, line)
        .help("check the path, or save the file as UTF-8")
}

fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error| Error::io("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    check_size(size, path, limit)?;
    read_stream(file, path, limit)
}

/// A pipe has no size to check beforehand.
fn read_stream(stream: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = stream.take(limit + 1).read_to_end(&mut bytes);
    let size = size.map_err(|error| Error::io("read", path, &error))?;
    check_size(size as u64, path, limit)?;
    Ok(bytes)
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

/// Fails with the number of the first line that is not text.
fn decode(bytes: Vec<u8>) -> Result<String, usize> {
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => {
            decode_utf16(&bytes, u16::from_le_bytes)?
        }
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            decode_utf16(&bytes, u16::from_be_bytes)?
        }
        _ => String::from_utf8(bytes)
            .map_err(|error| line_at(error.as_bytes(), error.utf8_error().valid_up_to()))?,
    };
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        return Err(line_at(text.as_bytes(), offset));
    }
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n");
    }
    Ok(text)
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, usize> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| line_at(text.as_bytes(), text.len()))?);
    }
    if odd_byte.is_empty() {
        Ok(text)
    } else {
        Err(line_at(text.as_bytes(), text.len()))
    }
}

/// The line, from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let saved = "\u{feff}a = \"é🦀\"\r\n\r\nb";
        let unmarked = &saved[3..];
        for bytes in [
            saved.as_bytes().to_vec(),
            saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            saved.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            unmarked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ] {
            assert_eq!(decode(bytes).as_deref(), Ok("a = \"é🦀\"\n\nb"));
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_line() {
        assert_eq!(decode(b"one\ntwo\0".to_vec()), Err(2));
        assert_eq!(decode(b"one\n\ncaf\xe9".to_vec()), Err(3));
        assert_eq!(decode(b"\xff\xfea\0\n\0b".to_vec()), Err(2));
        assert_eq!(decode(b"\xff\xfe\x00\xd8a\0".to_vec()), Err(1));
    }
}
