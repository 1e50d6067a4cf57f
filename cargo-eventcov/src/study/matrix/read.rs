//! Reads a matrix from CSV, as people and spreadsheets lay it out.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::{Fault, Matrix, Status};
use crate::study::sheet::{self, Row};
use crate::support::error::{Error, Result};

/// How far down the header may stand, below titles and notes.
const HEADER_ROWS: usize = 30;

impl Matrix {
    /// Reads a matrix with a row for each test, or a row for each fault.
    pub(in crate::study) fn from_csv(
        text: &str,
        path: &Path,
        known_tests: &BTreeSet<&str>,
    ) -> Result<Self> {
        let layouts = sheet::DELIMITERS.into_iter().filter_map(|delimiter| {
            let mut first: Vec<Row> = sheet::rows(text, delimiter).take(HEADER_ROWS).collect();
            let (index, corner) = find_header(&first, known_tests)?;
            Some((
                first.swap_remove(index),
                corner,
                sheet::rows(text, delimiter).skip(index + 1),
            ))
        });
        // Under the wrong delimiter, a title with a comma in it may pass for a narrow header.
        let widest = layouts.rev().max_by_key(|(header, ..)| header.len());
        let Some((header, corner, rows)) = widest else {
            return Err(Error::input("found no header row")
                .at(path, 1)
                .help("begin with `test` and the names of the faults, or `fault` and the names of the tests"));
        };
        let mut reader = Reader::new(&header, corner, known_tests)
            .map_err(|error| error.at(path, header.line))?;
        for row in rows {
            reader
                .read(&row)
                .map_err(|error| error.at(path, row.line))?;
        }
        let matrix = reader.matrix;
        if matrix.tests.is_empty() || matrix.faults.is_empty() {
            return Err(Error::input("the matrix is empty")
                .at(path, header.line)
                .help("it needs at least one test and one fault"));
        }
        Ok(matrix)
    }
}

/// The cell of the header above the names of the rows.
struct Corner {
    column: usize,
    tests_in_rows: bool,
}

/// The header's index and its corner: a word such as `test`, or else where the known tests begin.
fn find_header(rows: &[Row], known_tests: &BTreeSet<&str>) -> Option<(usize, Corner)> {
    let corner = |column, tests_in_rows| Corner {
        column,
        tests_in_rows,
    };
    let by_word = |(column, cell): (usize, &str)| match cell.to_lowercase().trim_end_matches('s') {
        _ if known_tests.contains(cell) => None,
        "test" | "test name" | "test case" => Some(corner(column, true)),
        "fault" | "mutant" | "line" => Some(corner(column, false)),
        _ => None,
    };
    let wide = || rows.iter().enumerate().filter(|(_, row)| row.len() > 1);
    let mut filled =
        wide().filter(|(_, row)| row.cells().filter(|cell| !cell.is_empty()).count() > 1);
    let named =
        filled.find_map(|(index, row)| Some((index, row.cells().enumerate().find_map(by_word)?)));
    named.or_else(|| {
        wide().find_map(|(index, row)| {
            match row.cells().position(|cell| known_tests.contains(cell))? {
                0 => Some((index.checked_sub(1)?, corner(0, true))),
                _ => Some((index, corner(0, false))),
            }
        })
    })
}

struct Reader<'a> {
    header: &'a Row,
    tests_in_rows: bool,
    known_tests: &'a BTreeSet<&'a str>,
    name_column: usize,
    run_column: Option<usize>,
    status_column: Option<usize>,
    tick_columns: Vec<usize>,
    /// The line of each row so far, by name.
    seen: HashMap<String, usize>,
    matrix: Matrix,
}

impl<'a> Reader<'a> {
    fn new(header: &'a Row, corner: Corner, known_tests: &'a BTreeSet<&'a str>) -> Result<Self> {
        let Corner {
            column: name_column,
            tests_in_rows,
        } = corner;
        let titled = |title: &str| {
            header
                .cells()
                .position(|cell| cell.eq_ignore_ascii_case(title) && !known_tests.contains(cell))
        };
        let (run_column, status_column) =
            (titled("run"), titled("status").filter(|_| !tests_in_rows));
        let mut others = vec![Some(name_column), run_column, status_column];
        others.extend(["note", "notes", "comment", "comments", "description"].map(titled));
        let tick_columns: Vec<usize> = (0..header.len())
            .filter(|&column| !header.cell(column).is_empty() && !others.contains(&Some(column)))
            .collect();

        let mut matrix = Matrix::default();
        let mut names = BTreeSet::new();
        for name in tick_columns.iter().map(|&column| header.cell(column)) {
            if !names.insert(name) {
                return Err(Error::input(format!("two columns are named `{name}`"))
                    .help("give each its own name"));
            } else if tests_in_rows {
                matrix.faults.push(Fault {
                    name: name.into(),
                    status: Status::Survived,
                    found_by: Vec::new(),
                });
            } else {
                matrix.tests.push(known_test(name, known_tests)?);
            }
        }
        Ok(Self {
            header,
            tests_in_rows,
            known_tests,
            name_column,
            run_column,
            status_column,
            tick_columns,
            seen: HashMap::new(),
            matrix,
        })
    }

    fn read(&mut self, row: &Row) -> Result<()> {
        let name = row.cell(self.name_column);
        self.check_same_run(row, name)?;
        self.check_shape(row, name)?;
        let ticked = self.ticked(row)?;
        if self.tests_in_rows {
            for fault in ticked {
                self.matrix.faults[fault]
                    .found_by
                    .push(self.matrix.tests.len());
                self.matrix.faults[fault].status = Status::Found;
            }
            self.matrix.tests.push(known_test(name, self.known_tests)?);
        } else {
            let status = self.status(row, &ticked)?;
            self.matrix.faults.push(Fault {
                name: name.into(),
                status,
                found_by: ticked,
            });
        }
        Ok(())
    }

    fn check_shape(&self, row: &Row, name: &str) -> Result<()> {
        let width = (0..self.header.len())
            .rfind(|&column| !self.header.cell(column).is_empty())
            .map_or(0, |last| last + 1);
        let is_stray = |column| {
            column != self.name_column
                && self.header.cell(column).is_empty()
                && !row.cell(column).is_empty()
        };
        let cause = match (0..row.len()).find(|&column| is_stray(column)) {
            Some(column) if column < width => {
                format!("cell {} of this row has no heading", column + 1)
            }
            stray if stray.is_some() || row.len() < width => format!(
                "this row has {} cells, and the header has {width}",
                row.len()
            ),
            _ if name.is_empty() => "this row has no name".to_owned(),
            _ => return Ok(()),
        };
        Err(Error::input(cause).help("give every row a name and one cell for each heading"))
    }

    fn check_same_run(&mut self, row: &Row, name: &str) -> Result<()> {
        let run = self
            .run_column
            .and_then(|column| (column < row.len()).then(|| row.cell(column)));
        let cause = if name == self.header.cell(self.name_column) && self.ticked(row).is_err() {
            "this row is a second header".to_owned()
        } else if let Some(run) = run
            && let first = self.matrix.run.get_or_insert_with(|| run.into())
            && first != run
        {
            format!("this row is of run `{run}`, and those above are of run `{first}`")
        } else if let Some(line) = self.seen.insert(name.into(), row.line) {
            format!("`{name}` already has a row on line {line}")
        } else {
            return Ok(());
        };
        Err(Error::input(format!("the matrix mixes runs: {cause}"))
            .help("keep the rows of one run of the same code and tests"))
    }

    fn ticked(&self, row: &Row) -> Result<Vec<usize>> {
        let mut ticked = Vec::new();
        for (index, &column) in self.tick_columns.iter().enumerate() {
            let (cell, heading) = (row.cell(column), self.header.cell(column));
            let unclear = || {
                Error::input(format!("`{cell}` under `{heading}` is neither yes nor no"))
                    .help("write 1, x or TRUE; or 0, FALSE or nothing\na column of other things must be named `notes`")
            };
            if sheet::is_ticked(cell).ok_or_else(unclear)? {
                ticked.push(index);
            }
        }
        Ok(ticked)
    }

    fn status(&self, row: &Row, found_by: &[usize]) -> Result<Status> {
        let implied = Status::of(found_by);
        let Some(cell) = self
            .status_column
            .map(|column| row.cell(column))
            .filter(|cell| !cell.is_empty())
        else {
            return Ok(implied);
        };
        match Status::ALL
            .into_iter()
            .find(|status| status.name().eq_ignore_ascii_case(cell))
        {
            Some(status)
                if status == implied
                    || status == Status::Timeout
                    || status == Status::Unviable && found_by.is_empty() =>
            {
                Ok(status)
            }
            Some(_) => Err(Error::input(format!(
                "the status is `{cell}`, but {} tests are ticked",
                found_by.len()
            ))
            .help("correct the status, or leave it empty")),
            None => Err(Error::input(format!("unknown status `{cell}`"))
                .suggest(cell, Status::ALL.map(Status::name))),
        }
    }
}

fn known_test(name: &str, known: &BTreeSet<&str>) -> Result<String> {
    if known.contains(name) {
        return Ok(name.into());
    }
    Err(Error::input(format!(
        "unknown test `{name}`: no test of that name passed"
    ))
    .suggest(name, known.iter().copied()))
}
