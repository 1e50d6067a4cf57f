//! The lines of source around each event.

use std::collections::HashMap;
use std::path::Path;

use eventcov_model::Location;

use super::data::Source;
use crate::support::files;

const CONTEXT_LINES: u32 = 2;
const MOST_LINES: u32 = 16;
const LONGEST_LINE: usize = 160;

/// Reads each file once.
pub(super) struct Sources<'a> {
    /// None for a model from a file, which has no source.
    root: Option<&'a Path>,
    /// A file's lines, or why there are none.
    files: HashMap<String, Result<Vec<String>, String>>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(root: Option<&'a Path>) -> Self {
        Self {
            root,
            files: HashMap::new(),
        }
    }

    pub(super) fn around(&mut self, location: &Location) -> Source {
        let file = self.files.entry(location.file.clone());
        let file = file.or_insert_with(|| read_lines(self.root, &location.file));
        let excerpt = file.as_deref().map_err(String::clone);
        let (first, lines, note) = match excerpt.and_then(|lines| excerpt_of(lines, location)) {
            Ok((first, lines)) => (first, lines, None),
            Err(note) => (0, Vec::new(), Some(note)),
        };
        Source {
            place: location.to_string(),
            line: location.line,
            first,
            lines,
            note,
        }
    }
}

fn read_lines(root: Option<&Path>, file: &str) -> Result<Vec<String>, String> {
    let path = root
        .ok_or("This report was made without the source.")?
        .join(file);
    // A run folder may come from elsewhere, and a report is passed on.
    if path.extension().is_none_or(|extension| extension != "rs") {
        return Err("Only Rust source is shown.".to_owned());
    }
    if !path.is_file() {
        return Err("The source file was not found when this report was made.".to_owned());
    }
    match files::read_text(&path) {
        Ok(text) => Ok(text.lines().map(str::to_owned).collect()),
        Err(_) => Err("The source file could not be read when this report was made.".to_owned()),
    }
}

/// Gives the number of the first line, and the lines without their common indentation.
fn excerpt_of(lines: &[String], location: &Location) -> Result<(u32, Vec<String>), String> {
    let line = location.line;
    if !(1..=lines.len()).contains(&(line as usize)) {
        return Err("The source file has changed since the run, and has no such line.".to_owned());
    }
    let span = location.span();
    let first = line.min(*span.start()).saturating_sub(CONTEXT_LINES);
    let first = first.max(line.saturating_sub(MOST_LINES / 2)).max(1);
    let last = line.max(*span.end()).saturating_add(CONTEXT_LINES);
    let count = (last - first + 1).min(MOST_LINES);
    let shown = lines[first as usize - 1..].iter().take(count as usize);

    let indentation = |line: &String| line.find(|letter| letter != ' ' && letter != '\t');
    let common = shown.clone().filter_map(indentation).min().unwrap_or(0);
    let trimmed = shown.map(|line| {
        let line = line.get(common..).unwrap_or_default();
        match line.char_indices().nth(LONGEST_LINE) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.to_owned(),
        }
    });
    Ok((first, trimmed.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excerpt(text: &str, line: u32, span: (u32, u32)) -> Result<(u32, Vec<String>), String> {
        let lines: Vec<_> = text.lines().map(str::to_owned).collect();
        let mut location = Location::new("lib.rs", line);
        location.lines = Some(span);
        excerpt_of(&lines, &location)
    }

    #[test]
    fn an_excerpt_loses_its_indentation_and_stops_at_the_ends_of_the_file() {
        let (first, lines) = excerpt("    a\n\n      é", 1, (1, 3)).unwrap();
        assert_eq!((first, lines.join("|")), (1, "a||  é".to_owned()));
    }

    #[test]
    fn a_long_span_is_cut_around_the_line_of_the_event() {
        let text: String = (1..=100).map(|number| format!("{number}\n")).collect();
        let (first, lines) = excerpt(&text, 50, (3, 99)).unwrap();
        assert_eq!((first, &*lines[0], &*lines[15]), (42, "42", "57"));
        assert_eq!(lines.len(), 16);
    }

    #[test]
    fn a_line_that_is_gone_leaves_a_note() {
        for line in [0, 2] {
            assert!(
                excerpt("a", line, (1, 1))
                    .unwrap_err()
                    .contains("has changed")
            );
        }
    }
}
