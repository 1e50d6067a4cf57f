//! CSV as spreadsheets write it, and as they read it without harm.

use std::borrow::Cow;

use crate::support::files::line_at;

/// What spreadsheets put between cells, most usual first.
pub(super) const DELIMITERS: [u8; 4] = *b",;\t|";

/// A row that is not blank.
#[derive(Debug)]
pub(super) struct Row {
    /// Where it begins in the file, from 1.
    pub(super) line: usize,
    cells: csv::StringRecord,
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// A cell without its padding; empty beyond the end of the row.
    pub(super) fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default().trim();
        let unguarded = cell.strip_prefix('\'');
        unguarded.filter(|name| needs_guard(name)).unwrap_or(cell)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.cell(column))
    }
}

pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut offset, mut line) = (0, 1);
    // Text in memory cannot fail to be read, and any width is allowed.
    let rows = reader.into_records().flatten().map(move |cells| {
        // The reader's own position is that of the blank lines before the row.
        let start = cells
            .position()
            .map_or(offset, |position| position.byte() as usize);
        let start = start
            + text.as_bytes()[start..]
                .iter()
                .take_while(|&&byte| byte == b'\n')
                .count();
        line += line_at(&text.as_bytes()[offset..], start - offset) - 1;
        offset = start;
        Row { line, cells }
    });
    rows.filter(|row| row.cells().any(|cell| !cell.is_empty()))
}

/// Reads a tick, in the spellings of people and of spreadsheets in several languages.
pub(super) fn is_ticked(cell: &str) -> Option<bool> {
    const YES: &[&str] = &[
        "1",
        "x",
        "true",
        "yes",
        "y",
        "✓",
        "✔",
        "wahr",
        "vrai",
        "verdadero",
    ];
    const NO: &[&str] = &["0", "", "false", "no", "n", "-", "falsch", "faux", "falso"];
    // A cell may be formatted as any kind of number: 1,0 or 1.00E+00.
    let number = cell.replace(',', ".").parse::<f64>();
    let word = match number {
        Ok(0.0) => "0",
        Ok(1.0) => "1",
        _ => cell,
    };
    let among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    if among(NO) {
        Some(false)
    } else {
        among(YES).then_some(true)
    }
}

/// Whether a spreadsheet might take a name for a formula, a number, a date or a truth value.
fn needs_guard(name: &str) -> bool {
    name.starts_with(|c: char| {
        "=+-@'.＝＋－＠".contains(c) || c.is_ascii_digit() || c.is_whitespace()
    }) || ["true", "false"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(name))
}

/// A cell that stays text: where in doubt, behind the apostrophe that spreadsheets use for that.
pub(super) fn text(name: &str) -> Cow<'_, str> {
    if needs_guard(name) {
        format!("'{name}").into()
    } else {
        name.into()
    }
}

/// Every cell but plain words and numbers is quoted, for spreadsheets that split at other characters too.
pub(super) fn write<Cell: AsRef<str>>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
) -> String {
    let mut csv = String::new();
    for row in rows {
        for (column, cell) in row.into_iter().enumerate() {
            let cell = cell.as_ref();
            if column > 0 {
                csv.push(',');
            }
            if cell
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
            {
                csv.push_str(cell);
            } else {
                csv.push_str(&format!("\"{}\"", cell.replace('"', "\"\"")));
            }
        }
        csv.push('\n');
    }
    csv
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_come_back_unchanged() {
        let names = [
            "=SUM(A1)",
            "-1",
            "@a",
            "3/4",
            "TRUE",
            "'a",
            "a;=b",
            "say \"hi\",\nbye",
            "plain",
        ];
        let csv = write([names.map(text)]);
        assert!(
            csv.starts_with(r#""'=SUM(A1)","'-1","'@a","'3/4","'TRUE","''a","a;=b","#),
            "{csv}"
        );
        assert_eq!(
            rows(&csv, b',').next().unwrap().cells().collect::<Vec<_>>(),
            names
        );
    }

    #[test]
    fn rows_know_their_lines() {
        let lines: Vec<_> = rows("\na\n\n\n\"b\nb\"\n,,\nc", b',')
            .map(|row| row.line)
            .collect();
        assert_eq!(lines, [2, 5, 8]);
    }
}
