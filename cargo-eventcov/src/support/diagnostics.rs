//! Errors and warnings as the compiler shows its own: with the source line and a fix.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use eventcov_model::{Diagnostic, Location};

use crate::support::{files, terminal};

/// A longer line, such as a whole model's JSON, is slow to lay out and shows nothing by itself.
const MAX_LINE_BYTES: usize = 2_000;

/// The text holds styles. Places are relative to `root`.
pub(crate) fn render(diagnostics: &[Diagnostic], root: &Path) -> String {
    let mut sources = Sources::new(root);
    let render =
        |diagnostic: &Diagnostic| sources.render(diagnostic, diagnostic.location.as_slice());
    diagnostics.iter().map(render).collect()
}

/// Reads each file once.
pub(crate) struct Sources {
    root: PathBuf,
    lines: HashMap<String, Vec<String>>,
}

impl Sources {
    pub(crate) fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            lines: HashMap::new(),
        }
    }

    /// Shows one diagnostic at several places of one file.
    pub(crate) fn render(&mut self, diagnostic: &Diagnostic, places: &[Location]) -> String {
        let level = if diagnostic.is_error() {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let title = level.primary_title(terminal::escape(&diagnostic.message));
        let mut group = Group::with_title(title);
        if let Some(first) = places.first() {
            let path = terminal::escape(&first.file);
            group = match self.snippet(places) {
                Some(snippet) => group.element(snippet.path(path)),
                None => group.element(Origin::path(path).line(first.line as usize)),
            };
        }
        let fix = Vec::from_iter(diagnostic.fix.lines().map(terminal::escape)).join("\n");
        let group = group.element(Level::HELP.message(fix));
        Renderer::styled().term_width(100).render(&[group]) + "\n\n"
    }

    /// `None` if the file is not here or has become too short, or if a place is too vague.
    fn snippet(
        &mut self,
        places: &[Location],
    ) -> Option<Snippet<'static, annotate_snippets::Annotation<'static>>> {
        let file = &places.first()?.file;
        let lines = self.lines.entry(file.clone()).or_insert_with(|| {
            // A model file can name anything as a place, and a pipe would never end.
            let path = Some(self.root.join(file)).filter(|path| path.is_file());
            let text = path.and_then(|path| files::read_text(&path).ok());
            Vec::from_iter(text.unwrap_or_default().lines().map(str::to_owned))
        });
        let numbers = || places.iter().map(|place| place.line as usize);
        let (first, last) = (numbers().min()?, numbers().max()?);
        let shown = lines.get(first.checked_sub(1)?..last)?;
        let is_vague = |place: &Location| {
            place.column.is_none() && shown[place.line as usize - first].len() > MAX_LINE_BYTES
        };
        if places.iter().any(is_vague) {
            return None;
        }
        let annotations = places.iter().map(|place| {
            let index = place.line as usize - first;
            let start: usize = shown[..index].iter().map(|line| line.len() + 1).sum();
            let token = token_at(&shown[index], place.column);
            AnnotationKind::Primary.span(start + token.start..start + token.end)
        });
        let snippet = Snippet::source(shown.join("\n")).line_start(first);
        Some(snippet.annotations(annotations))
    }
}

/// The bytes of the word or string at a column, or else of the whole line.
fn token_at(line: &str, column: Option<u32>) -> Range<usize> {
    let start = column.and_then(|column| line.char_indices().nth(column.checked_sub(1)? as usize));
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let Some((start, first)) = start else {
        let end = line.trim_end().len();
        return end - line.trim().len()..end;
    };
    let rest = &line[start..];
    let length = match first {
        '"' => rest[1..].find('"').map(|end| end + 2),
        _ if is_word(first) => rest.find(|c| !is_word(c)),
        _ => None,
    };
    start..start + length.unwrap_or(rest.trim_end().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: u32, column: Option<u32>) -> String {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("a.rs"), "\r\n  é(\"x y\").clicked();\r\n").unwrap();
        let place = Location {
            column,
            ..Location::new("a.rs", line)
        };
        let error = Diagnostic::error("bad\u{1b}c", "mend it").at(place);
        anstream::adapter::strip_str(&render(&[error], root.path())).to_string()
    }

    #[test]
    fn the_token_is_underlined_and_the_fix_follows() {
        let expected = "\
error: bad\\u{1b}c
 --> a.rs:2:12
  |
2 |   é(\"x y\").clicked();
  |            ^^^^^^^
  |
  = help: mend it

";
        assert_eq!(shown(2, Some(12)), expected);
        assert!(shown(2, Some(5)).contains("|     ^^^^^\n"));
    }

    #[test]
    fn a_whole_file_on_one_line_is_named_and_not_quoted() {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("m.json"), "{},".repeat(1_000)).unwrap();
        let error = Diagnostic::error("bad", "mend it").at(Location::new("m.json", 1));
        let shown = render(&[error], root.path());
        assert!(
            shown.contains("m.json:1") && !shown.contains("{}"),
            "{shown}"
        );
    }

    #[test]
    fn a_place_that_has_gone_is_still_named() {
        assert!(shown(2, Some(400)).contains("|   ^^^^^^^^^^^^^^^^^^^\n"));
        for line in [0, 1, 99] {
            assert!(shown(line, Some(0)).contains(&format!("--> a.rs:{line}")));
        }
    }
}
