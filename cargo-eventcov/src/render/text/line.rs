//! A line of styled text that knows its width on a terminal.

use std::fmt::{self, Display};

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::support::terminal;

/// Control characters are escaped on the way in, so a line is safe to print whatever it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line {
    spans: Vec<(Style, String)>,
}

impl Line {
    pub(crate) fn styled(style: Style, text: impl Display) -> Self {
        Self::default().then(style, text)
    }

    pub(crate) fn plain(text: impl Display) -> Self {
        Self::styled(Style::new(), text)
    }

    pub(crate) fn then(mut self, style: Style, text: impl Display) -> Self {
        self.push(style, &terminal::escape(&text.to_string()));
        self
    }

    pub(crate) fn then_plain(self, text: impl Display) -> Self {
        self.then(Style::new(), text)
    }

    pub(crate) fn join(mut self, other: &Self) -> Self {
        for (style, text) in &other.spans {
            self.push(*style, text);
        }
        self
    }

    pub(crate) fn spaces(count: usize) -> Self {
        Self::plain(" ".repeat(count))
    }

    pub(crate) fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    /// Breaks the line after a space, else after a comma, dot or slash, else anywhere.
    pub(crate) fn wrap(&self, width: usize) -> Vec<Self> {
        if self.width() <= width {
            return vec![self.clone()];
        }
        let spans = self.spans.iter();
        let characters: Vec<(Style, char)> = spans
            .flat_map(|(style, text)| text.chars().map(|c| (*style, c)))
            .collect();
        let mut rest = characters.as_slice();
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let (head, tail) = rest.split_at(break_point(rest, width));
            let mut line = Self::default();
            for (style, c) in head {
                line.push(*style, c.encode_utf8(&mut [0; 4]));
            }
            lines.push(line);
            rest = &tail[tail.iter().take_while(|(_, c)| *c == ' ').count()..];
        }
        lines
    }

    fn push(&mut self, style: Style, text: &str) {
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some((last_style, last)) if *last_style == style => last.push_str(text),
            _ => self.spans.push((style, text.to_owned())),
        }
    }
}

/// How many characters go on a line of `width` columns: at least one.
fn break_point(characters: &[(Style, char)], width: usize) -> usize {
    const EMOJI_FORM: char = '\u{fe0f}';
    let mut used = 0;
    let fits = characters.iter().take_while(|&&(_, c)| {
        // The selector has no width of its own, but doubles that of the symbol before it.
        used += c.width().unwrap_or(0) + usize::from(c == EMOJI_FORM);
        used <= width
    });
    let fits = fits.count().max(1);
    let after_last = |marks: &[char]| {
        let mark = characters[..fits]
            .iter()
            .rposition(|(_, c)| marks.contains(c));
        mark.map(|index| index + 1).filter(|end| *end > fits / 3)
    };
    match characters.get(fits) {
        None | Some((_, ' ')) => fits,
        Some(_) => after_last(&[' '])
            .or_else(|| after_last(&[',', '.', '/', '_']))
            .unwrap_or(fits),
    }
}

/// Writes the line with its styles, and without spaces at its end.
impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_visible = |(_, text): &(Style, String)| !text.trim_end().is_empty();
        let Some(last) = self.spans.iter().rposition(is_visible) else {
            return Ok(());
        };
        for (index, (style, text)) in self.spans[..=last].iter().enumerate() {
            let text = if index == last { text.trim_end() } else { text };
            write!(f, "{style}{text}{style:#}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str, width: usize) -> Vec<String> {
        let lines = Line::plain(text).wrap(width);
        lines.iter().map(Line::to_string).collect()
    }

    #[test]
    fn lines_break_at_the_best_place_and_lose_nothing() {
        assert_eq!(wrapped("one two three", 7), ["one two", "three"]);
        assert_eq!(wrapped("12,345,678,901", 9), ["12,345,", "678,901"]);
        assert_eq!(wrapped("設定を保存", 5), ["設定", "を保", "存"]);
        assert_eq!(wrapped("設定", 1), ["設", "定"]);
    }

    #[test]
    fn control_characters_never_reach_the_terminal() {
        let line = Line::plain("a\u{1b}[2J\nb");
        assert_eq!(line.to_string(), r"a\u{1b}[2J\nb");
        assert_eq!(line.width(), 13);
    }
}
