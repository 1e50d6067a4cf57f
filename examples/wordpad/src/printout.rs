//! Lays text out in pages, as a line printer would.

use crate::page::Grid;

/// A line that holds only this starts a new page.
pub(crate) const PAGE_BREAK: &str = "[page break]";

/// What there is to print.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) title: String,
    pub(crate) text: String,
    pub(crate) selection: String,
    pub(crate) grid: Grid,
}

#[derive(Clone, Debug)]
pub(crate) struct Job {
    /// The name of the file to write, without its extension.
    pub(crate) output: String,
    pub(crate) extent: Extent,
    pub(crate) first_page: usize,
    pub(crate) last_page: usize,
    pub(crate) copies: usize,
    pub(crate) collate: bool,
    pub(crate) page_numbers: bool,
    pub(crate) finish: Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    All,
    Selection,
    Pages,
}

/// The printer's own settings.
#[derive(Clone, Debug)]
pub(crate) struct Finish {
    pub(crate) double_spaced: bool,
    pub(crate) tab_width: usize,
    pub(crate) line_numbers: bool,
    pub(crate) title: bool,
    pub(crate) border: bool,
    pub(crate) reverse: bool,
    pub(crate) form_feed: bool,
    pub(crate) stamp: String,
}

impl Default for Job {
    fn default() -> Self {
        Self {
            output: "Printout".to_owned(),
            extent: Extent::All,
            first_page: 1,
            last_page: 1,
            copies: 1,
            collate: true,
            page_numbers: false,
            finish: Finish::default(),
        }
    }
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            double_spaced: false,
            tab_width: 4,
            line_numbers: false,
            title: false,
            border: false,
            reverse: false,
            form_feed: true,
            stamp: String::new(),
        }
    }
}

impl Job {
    /// The pages of the selection or of the whole text, before a range is taken from them.
    pub(crate) fn pages(&self, source: &Source) -> Vec<Vec<String>> {
        let text = match self.extent {
            Extent::Selection => &source.selection,
            Extent::All | Extent::Pages => &source.text,
        };
        let mut grid = source.grid;
        if self.finish.double_spaced {
            grid.rows /= 2;
        }
        paginate(
            &text.replace('\t', &" ".repeat(self.finish.tab_width)),
            grid,
        )
    }

    pub(crate) fn render(&self, source: &Source) -> String {
        let range = self.first_page..=self.last_page;
        let mut sheets: Vec<String> = (1..)
            .zip(self.pages(source))
            .filter(|(number, _)| self.extent != Extent::Pages || range.contains(number))
            .map(|(number, lines)| self.sheet(number, lines, source))
            .collect();
        if self.finish.reverse {
            sheets.reverse();
        }
        let order = (0..sheets.len() * self.copies).map(|n| {
            if self.collate {
                n % sheets.len()
            } else {
                n / self.copies
            }
        });
        let separator = if self.finish.form_feed {
            "\u{c}".to_owned()
        } else {
            "-".repeat(source.grid.columns) + "\n"
        };
        let copies: Vec<&str> = order.map(|n| sheets[n].as_str()).collect();
        copies.join(&separator)
    }

    /// One page with what is printed in its margins.
    fn sheet(&self, number: usize, body: Vec<String>, source: &Source) -> String {
        let finish = &self.finish;
        let mut lines = Vec::new();
        lines.extend((!finish.stamp.is_empty()).then(|| format!("*** {} ***", finish.stamp)));
        lines.extend(finish.title.then(|| source.title.clone()));
        for (row, line) in (1..).zip(body) {
            lines.push(if finish.line_numbers {
                format!("{row:>2} {line}")
            } else {
                line
            });
            lines.extend(finish.double_spaced.then(String::new));
        }
        lines.extend(self.page_numbers.then(|| format!("Page {number}")));
        if finish.border {
            let widths = lines.iter().map(|line| line.chars().count());
            let width = widths.fold(source.grid.columns, usize::max);
            let edge = format!("+{}+", "-".repeat(width));
            for line in &mut lines {
                *line = format!("|{line:width$}|");
            }
            lines.insert(0, edge.clone());
            lines.push(edge);
        }
        lines.join("\n") + "\n"
    }
}

/// Wraps `text` at spaces and splits it into pages of lines. There is always one page.
pub(crate) fn paginate(text: &str, grid: Grid) -> Vec<Vec<String>> {
    let mut pages = Vec::new();
    let mut page = Vec::new();
    for paragraph in text.lines() {
        if paragraph == PAGE_BREAK {
            pages.push(std::mem::take(&mut page));
            continue;
        }
        for line in wrap(paragraph, grid.columns) {
            if page.len() == grid.rows {
                pages.push(std::mem::take(&mut page));
            }
            page.push(line.to_owned());
        }
    }
    pages.push(page);
    pages
}

fn wrap(mut rest: &str, columns: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    while let Some((limit, next)) = rest.char_indices().nth(columns) {
        let space = rest[..limit + next.len_utf8()].rfind(' ');
        let (end, resume) = space.map_or((limit, limit), |space| (space, space + 1));
        lines.push(&rest[..end]);
        rest = &rest[resume..];
    }
    lines.push(rest);
    lines
}
