//! A table that fits the page and loses nothing: long cells wrap, and the columns that do not fit
//! continue below.

use super::line::Line;

const GAP: usize = 3;
const NARROW_GAP: usize = 2;
const HANGING_INDENT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

#[derive(Debug)]
pub(crate) struct Column {
    align: Align,
    cells: Vec<Line>,
    width: usize,
}

impl Column {
    pub(crate) fn new(align: Align, cells: impl IntoIterator<Item = Line>) -> Self {
        let cells: Vec<Line> = cells.into_iter().collect();
        let width = cells.iter().map(Line::width).max().unwrap_or(0);
        Self {
            align,
            cells,
            width,
        }
    }

    /// The lines of one cell, each as wide as the column.
    fn lines(&self, row: usize) -> Vec<Line> {
        let pad = |line: Line| {
            let padding = Line::spaces(self.width.saturating_sub(line.width()));
            match self.align {
                Align::Left => line.join(&padding),
                Align::Right => padding.join(&line),
            }
        };
        let lines = self.cells[row].wrap(self.width);
        lines.into_iter().map(pad).collect()
    }
}

/// Figures beside names. Where the figures take several blocks, each block repeats the names.
pub(crate) fn figures(mut names: Column, mut columns: Vec<Column>, width: usize) -> Vec<Line> {
    let others: usize = columns.iter().map(|column| column.width + NARROW_GAP).sum();
    names.width = names
        .width
        .min(width.saturating_sub(others).max(width * 2 / 5));
    let room = width - names.width;
    for column in &mut columns {
        column.width = column.width.min(room - NARROW_GAP);
    }
    let mut lines = Vec::new();
    let mut rest = columns.as_slice();
    loop {
        let mut used = 0;
        let fitting = rest.iter().take_while(|column| {
            used += column.width + NARROW_GAP;
            used <= room
        });
        let (block, later) = rest.split_at(fitting.count());
        lines.extend(rows(
            &Vec::from_iter([&names].into_iter().chain(block)),
            width,
        ));
        if later.is_empty() {
            return lines;
        }
        lines.push(Line::default());
        rest = later;
    }
}

/// Rows of text in columns. A long cell pushes the next along or down, so that ids and places stay
/// in one piece, to be copied and clicked.
pub(crate) fn list<const N: usize>(rows: &[[Line; N]], width: usize) -> Vec<Line> {
    let widest = |index: usize| rows.iter().map(|row| row[index].width()).max();
    let widths: [usize; N] = std::array::from_fn(|index| widest(index).unwrap_or(0));
    let starts = starts(widths, width);
    let mut lines = Vec::new();
    for row in rows {
        let mut line = Line::default();
        for (cell, start) in row.iter().zip(starts).filter(|(cell, _)| cell.width() > 0) {
            let latest = width.saturating_sub(cell.width());
            let mut earliest = line.width() + if line.width() > 0 { NARROW_GAP } else { 0 };
            if earliest > latest && line.width() > 0 {
                lines.push(std::mem::take(&mut line));
                earliest = HANGING_INDENT;
            }
            let start = start.min(latest).max(earliest);
            let padding = Line::spaces(start - line.width());
            line = line.join(&padding).join(cell);
            if line.width() > width {
                let mut parts = cell.wrap(width - start - HANGING_INDENT).into_iter();
                line = padding.join(&parts.next().unwrap_or_default());
                for part in parts {
                    let next = Line::spaces(start + HANGING_INDENT).join(&part);
                    lines.push(std::mem::replace(&mut line, next));
                }
            }
        }
        lines.push(line);
    }
    lines
}

/// Where each column begins. The widest of those before the last give way until all fit.
fn starts<const N: usize>(widths: [usize; N], width: usize) -> [usize; N] {
    let with_limit = |limit: usize| {
        let mut next = 0;
        widths.map(|own| {
            let start = next;
            next += if own > 0 { own.min(limit) + GAP } else { 0 };
            start
        })
    };
    let fits = |starts: &[usize; N]| starts[N - 1] + widths[N - 1].min(width / 2) <= width;
    let mut candidates = (0..=width).rev().map(with_limit);
    candidates.find(fits).unwrap_or([0; N])
}

fn rows(columns: &[&Column], width: usize) -> Vec<Line> {
    let spacious: usize = columns.iter().map(|column| column.width + GAP).sum();
    let gap = Line::spaces(if spacious <= width + GAP {
        GAP
    } else {
        NARROW_GAP
    });
    let mut lines = Vec::new();
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        let cells: Vec<_> = columns.iter().map(|column| column.lines(row)).collect();
        for level in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = columns.iter().zip(&cells).map(|(column, cell)| {
                let part = cell.get(level).cloned();
                part.unwrap_or_else(|| Line::spaces(column.width))
            });
            lines.extend(parts.reduce(|line, part| line.join(&gap).join(&part)));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(align: Align, cells: [&str; 2]) -> Column {
        Column::new(align, cells.map(Line::plain))
    }

    fn text(lines: &[Line]) -> Vec<String> {
        lines.iter().map(Line::to_string).collect()
    }

    #[test]
    fn figures_that_do_not_fit_continue_below_with_every_digit() {
        let columns = vec![
            column(Align::Right, ["One", "12"]),
            column(Align::Right, ["Two", "1,234"]),
            column(Align::Right, ["Three", "111,222,333,444,555,666"]),
        ];
        let lines = figures(column(Align::Left, ["Name", "設定"]), columns, 20);
        let expected = [
            "Name   One     Two",
            "設定    12   1,234",
            "",
            "Name           Three",
            "設定    111,222,333,",
            "         444,555,666",
        ];
        assert_eq!(text(&lines), expected);
    }

    #[test]
    fn a_list_breaks_only_what_is_wider_than_the_page() {
        let rows = [
            ["a", "", "lib.rs:1"],
            ["a_longer_name", "", "lib.rs:2"],
            ["a_much_longer_name", "", "lib.rs:33"],
            ["more words than fit on one line", "", ""],
        ];
        let expected = [
            "a             lib.rs:1",
            "a_longer_name  lib.rs:2",
            "a_much_longer_name",
            "              lib.rs:33",
            "more words than fit",
            "  on one line",
        ];
        assert_eq!(
            text(&list(&rows.map(|row| row.map(Line::plain)), 23)),
            expected
        );
    }
}
