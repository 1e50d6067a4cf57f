//! Text for a terminal of 100 columns.

use std::fmt::{self, Display};

use super::line::Line;
use super::style::BOLD;
use super::table::{self, Align, Column};

const WIDTH: usize = 100;
const INDENT: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Page {
    lines: Vec<Line>,
}

impl Page {
    /// Leaves one empty line, unless this is the top.
    pub(crate) fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| line.width() > 0) {
            self.lines.push(Line::default());
        }
    }

    pub(crate) fn heading(&mut self, title: impl Display) {
        self.gap();
        self.text(0, &Line::styled(BOLD, title));
    }

    /// A paragraph, `level` steps from the margin.
    pub(crate) fn text(&mut self, level: usize, text: &Line) {
        self.indented(level, text.wrap(room(level)));
    }

    /// A paragraph whose later lines begin under its first word, not under its label.
    pub(crate) fn labelled(&mut self, level: usize, label: &Line, text: &Line) {
        let mut lead = label.clone().then_plain(" ");
        let lines = text.wrap(room(level).saturating_sub(lead.width()));
        for line in lines {
            let blank = Line::spaces(lead.width());
            self.indented(level, [std::mem::replace(&mut lead, blank).join(&line)]);
        }
    }

    /// Text to be pasted, which wrapping would break.
    pub(super) fn verbatim(&mut self, text: &str) {
        self.lines.extend(text.lines().map(Line::plain));
    }

    /// Rows of text, in columns.
    pub(crate) fn list<const N: usize>(
        &mut self,
        level: usize,
        rows: impl IntoIterator<Item = [Line; N]>,
    ) {
        self.indented(level, table::list(&Vec::from_iter(rows), room(level)));
    }

    /// A header, then rows of a name and figures.
    pub(crate) fn table(&mut self, level: usize, rows: &[Vec<String>]) {
        let column = |index: usize, align| {
            let header = Line::styled(BOLD, &rows[0][index]);
            let cells = rows[1..].iter().map(|row| Line::plain(&row[index]));
            Column::new(align, [header].into_iter().chain(cells))
        };
        let figures = (1..rows[0].len()).map(|index| column(index, Align::Right));
        self.figures(level, column(0, Align::Left), figures.collect());
    }

    pub(super) fn figures(&mut self, level: usize, names: Column, columns: Vec<Column>) {
        self.indented(level, table::figures(names, columns, room(level)));
    }

    fn indented(&mut self, level: usize, lines: impl IntoIterator<Item = Line>) {
        let indent = |line| Line::spaces(level * INDENT).join(&line);
        self.lines.extend(lines.into_iter().map(indent));
    }
}

fn room(level: usize) -> usize {
    WIDTH - level * INDENT
}

impl Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
