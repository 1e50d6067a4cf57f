//! Walks an XML document element by element, with errors that name their line.
//!
//! It builds no tree: a graph has a cell for every pair of events, and roxmltree's tree of that
//! takes 16 times the file's size.

use std::cell::Cell;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::json::saturate;
use crate::diagnostic::brief;
use crate::{Diagnostic, Location};

const REWRITE: &str = "let GUITAR write the file again";

pub(super) struct Xml<'a> {
    file: &'a str,
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// An offset and its line, so that each newline is counted once.
    counted: Cell<(usize, usize)>,
}

impl<'a> Xml<'a> {
    /// Enters the document's root, which must be named `root`.
    pub(super) fn open(
        file: &'a str,
        text: &'a str,
        root: &str,
        fix: &str,
    ) -> Result<Self, Diagnostic> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut xml = Self {
            file,
            text,
            reader,
            counted: Cell::new((0, 1)),
        };
        match xml.next_element()? {
            Event::Start(start) if start.local_name().into_inner() == root => Ok(xml),
            _ => Err(xml.error(format!("the file does not begin with `<{root}>`"), fix)),
        }
    }

    /// Checks that nothing follows the root, as it would in files that were joined.
    pub(super) fn close(mut self) -> Result<(), Diagnostic> {
        match self.next_element()? {
            Event::Eof => Ok(()),
            _ => Err(self.error(
                "the file goes on after its last element",
                "keep each graph and each test in a file of its own",
            )),
        }
    }

    /// Hands `visit` the name of each child of the current element, and leaves that element.
    /// `visit` must leave the child: by [`children`](Self::children), [`text`](Self::text) or
    /// [`skip`](Self::skip).
    pub(super) fn children(
        &mut self,
        mut visit: impl FnMut(&mut Self, &str) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        loop {
            match self.next_element()? {
                Event::Start(start) => visit(self, start.local_name().into_inner())?,
                Event::End(_) => return Ok(()),
                _ => return Err(self.cut_short()),
            }
        }
    }

    /// Leaves the current element, and gives its trimmed text.
    pub(super) fn text(&mut self) -> Result<String, Diagnostic> {
        let mut text = String::new();
        loop {
            match self.next()? {
                Event::Text(part) => text.push_str(&part),
                Event::CData(part) => text.push_str(&part),
                Event::GeneralRef(name) => text.push_str(
                    &unescape(&format!("&{};", &*name)).map_err(|error| self.damaged(&error))?,
                ),
                Event::Start(start) => {
                    return Err(self.error(
                        format!("`<{}>` stands where text belongs", brief(&start)),
                        REWRITE,
                    ));
                }
                Event::End(_) => return Ok(text.trim().to_owned()),
                Event::Eof => return Err(self.cut_short()),
                _ => {}
            }
        }
    }

    /// Leaves the current element unread.
    pub(super) fn skip(&mut self) -> Result<(), Diagnostic> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next()? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Eof => return Err(self.cut_short()),
                _ => {}
            }
        }
        Ok(())
    }

    /// The line that has been reached.
    pub(super) fn location(&self) -> Location {
        let offset = usize::try_from(self.reader.buffer_position())
            .unwrap_or(usize::MAX)
            .min(self.text.len());
        let (from, line) = self.counted.get();
        let line = line
            + self.text.as_bytes()[from.min(offset)..offset]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
        self.counted.set((offset, line));
        Location::new(self.file, saturate(line))
    }

    pub(super) fn error(&self, message: impl Into<String>, fix: &str) -> Diagnostic {
        Diagnostic::error(message, fix).at(self.location())
    }

    /// The error for a file that GUITAR cannot have written.
    pub(super) fn malformed(&self, message: impl Into<String>) -> Diagnostic {
        self.error(message, REWRITE)
    }

    /// The next start, end or end of file. Text between elements is what is left of a damaged one.
    fn next_element(&mut self) -> Result<Event<'a>, Diagnostic> {
        loop {
            match self.next()? {
                event @ (Event::Start(_) | Event::End(_) | Event::Eof) => return Ok(event),
                Event::Text(text) if !text.trim().is_empty() => {
                    return Err(self.malformed(format!(
                        "`{}` stands where an XML element belongs",
                        brief(text.trim())
                    )));
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, Diagnostic> {
        self.reader
            .read_event()
            .map_err(|error| self.damaged(&error))
    }

    fn damaged(&self, cause: &dyn std::error::Error) -> Diagnostic {
        self.malformed(format!("the XML is damaged: {}", brief(&cause.to_string())))
    }

    fn cut_short(&self) -> Diagnostic {
        self.malformed("the file ends in the middle of an element")
    }
}
