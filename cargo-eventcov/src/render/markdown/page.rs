//! Markdown that stays under a size, and in which users' text stays text.

use std::fmt::{Display, Write};

use crate::render::clip;
use crate::support::terminal;

/// GitHub refuses a comment of more than 65,536 characters, and a job summary above 1 MiB. The
/// rest is room for the closing lines, and for whatever a bot adds.
const MAX_BYTES: usize = 64_000;
const MAX_TEXT_CHARS: usize = 1_000;

/// Takes lines until it is full, and then drops all that come.
#[derive(Default)]
pub(super) struct Page {
    text: String,
    full: bool,
}

impl Page {
    pub(super) fn line(&mut self, line: impl Display) {
        let line = format!("{line}\n");
        self.full |= self.text.len() + line.len() > MAX_BYTES;
        if !self.full {
            self.text.push_str(&line);
        }
    }

    pub(super) fn paragraph(&mut self, text: impl Display) {
        self.line(format_args!("{text}\n"));
    }

    /// A list of at most `most` entries, and a count of the others.
    pub(super) fn list(&mut self, most: usize, entries: impl ExactSizeIterator<Item = String>) {
        let others = entries.len().saturating_sub(most);
        for entry in entries.take(most) {
            self.line(format_args!("- {entry}"));
        }
        if others > 0 {
            self.line(format_args!("- … and {others} more"));
        }
        self.line("");
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let cells: Vec<String> = cells.into_iter().collect();
        self.line(format_args!("| {} |", cells.join(" | ")));
    }

    /// Folds what `fill` writes under a summary, which is HTML.
    pub(super) fn folded(&mut self, summary: impl Display, fill: impl FnOnce(&mut Self)) {
        self.paragraph(format_args!("<details><summary>{summary}</summary>"));
        if !self.full {
            fill(self);
            if !self.text.ends_with("\n\n") {
                self.text.push('\n');
            }
            self.text.push_str("</details>\n\n");
        }
    }

    pub(super) fn finish(mut self) -> String {
        if self.full {
            let note = "\nThis is cut short to fit into a comment. `--format json` has more.";
            self.text.push_str(note);
        }
        format!("{}\n", self.text.trim_end())
    }
}

/// Shows any text as it is, also in a table. GitHub finds no mentions or links in code.
pub(super) fn code(text: impl Display) -> String {
    let text = text.to_string();
    let text = clip(&terminal::escape(&text), MAX_TEXT_CHARS);
    if !text.trim().is_empty() && !text.contains(['`', '|', '\\', '<', '>', '&']) {
        return format!("`{text}`");
    }
    format!(
        "<code>{}</code>",
        entities(&text, |c| c.is_ascii_punctuation())
    )
}

/// Shows a message in which backticks mark names. A name that holds one only changes the font.
pub(super) fn prose(message: &str) -> String {
    let mut shown = String::new();
    for (index, part) in clip(message, MAX_TEXT_CHARS).split('`').enumerate() {
        // An empty part would join the backticks of its neighbours.
        if index % 2 == 1 && !part.is_empty() && !shown.ends_with('`') {
            shown.push_str(&code(part));
        } else {
            shown.push_str(&words(part));
        }
    }
    shown
}

fn words(text: &str) -> String {
    // Mentions and links are found after entities are resolved. A word joiner breaks them.
    let text = (terminal::escape(text).replace('@', "@\u{2060}"))
        .replace("://", ":\u{2060}//")
        .replace("www.", "www\u{2060}.");
    entities(&text, |c| r"\*_[]<>&|~#$!".contains(c))
}

fn entities(text: &str, needs_one: impl Fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if needs_one(c) {
            let _ = write!(escaped, "&#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_leave_their_code() {
        assert_eq!(code("Main.save_as"), "`Main.save_as`");
        assert_eq!(code("a`|<b>"), "<code>a&#96;&#124;&#60;b&#62;</code>");
        assert_eq!(code("a\n# b"), "<code>a&#92;n&#35; b</code>");
    }

    #[test]
    fn messages_make_no_markup_and_mention_nobody() {
        assert_eq!(prose("`a_b` is *new*"), "`a_b` is &#42;new&#42;");
        assert_eq!(prose("`x` [a](b) @c`"), "`x` &#91;a&#93;(b) @\u{2060}c");
        assert_eq!(prose("`a``<b>`"), "`a`&#60;b&#62;");
    }

    #[test]
    fn a_full_page_is_under_the_limit_and_closes_its_fold() {
        let mut page = Page::default();
        for _ in 0..2 {
            page.folded("All", |page| {
                (0..10_000).for_each(|_| page.line("→ a line"))
            });
        }
        let text = page.finish();
        assert!(text.len() < 65_536 && text.ends_with("has more.\n"));
        assert_eq!(text.matches("<details>").count(), 1);
        assert_eq!(text.matches("</details>").count(), 1);
    }
}
