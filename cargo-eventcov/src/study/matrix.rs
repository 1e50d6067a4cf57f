//! The fault matrix: which test finds which fault.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::sheet::{self, Row};
use crate::error::{Error, Result};

/// How far down the header may stand, below titles and notes.
const HEADER_ROWS: usize = 30;

/// What became of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// Some test fails.
    Found,
    /// No test fails.
    Survived,
    /// It does not compile.
    Unviable,
    /// The tests did not end in time, so it is unknown which of them find it.
    Timeout,
}

impl Status {
    const ALL: [Self; 4] = [Self::Found, Self::Survived, Self::Unviable, Self::Timeout];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Survived => "survived",
            Self::Unviable => "unviable",
            Self::Timeout => "timeout",
        }
    }

    pub(super) fn of(found_by: &[usize]) -> Self {
        if found_by.is_empty() {
            Self::Survived
        } else {
            Self::Found
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) name: String,
    pub(super) status: Status,
    /// Indices into the matrix's tests.
    pub(super) found_by: Vec<usize>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Matrix {
    /// Tells apart matrices of different code or tests.
    pub(super) run: Option<String>,
    pub(super) tests: Vec<String>,
    pub(super) faults: Vec<Fault>,
}

impl Matrix {
    /// For each test, the faults that it finds, numbered among those that some test finds.
    pub(super) fn by_test(&self) -> Vec<Vec<usize>> {
        let mut finds = vec![Vec::new(); self.tests.len()];
        let found = self
            .faults
            .iter()
            .filter(|fault| fault.status == Status::Found);
        for (number, fault) in found.enumerate() {
            fault
                .found_by
                .iter()
                .for_each(|&test| finds[test].push(number));
        }
        finds
    }

    /// One row for each fault.
    pub(super) fn to_csv(&self) -> String {
        let header = ["fault", "status", "run"].map(Cow::from).into_iter();
        let header = header
            .chain(self.tests.iter().map(|test| sheet::text(test)))
            .collect();
        let rows = self.faults.iter().map(|fault| {
            let mut ticks = vec![Cow::from("0"); self.tests.len()];
            fault
                .found_by
                .iter()
                .for_each(|&test| ticks[test] = "1".into());
            let run = sheet::text(self.run.as_deref().unwrap_or_default());
            [
                vec![sheet::text(&fault.name), fault.status.name().into(), run],
                ticks,
            ]
            .concat()
        });
        sheet::write(std::iter::once(header).chain(rows))
    }

    /// Reads a matrix with a row for each test, or a row for each fault.
    pub(super) fn from_csv(text: &str, path: &Path, known_tests: &BTreeSet<&str>) -> Result<Self> {
        let layout = sheet::DELIMITERS.into_iter().find_map(|delimiter| {
            let mut first: Vec<Row> = sheet::rows(text, delimiter).take(HEADER_ROWS).collect();
            let (index, tests_in_rows) = find_header(&first, known_tests)?;
            Some((
                first.swap_remove(index),
                tests_in_rows,
                sheet::rows(text, delimiter).skip(index + 1),
            ))
        });
        let Some((header, tests_in_rows, rows)) = layout else {
            return Err(Error::input("found no header row")
                .at(path, 1)
                .help("begin with `test` and the names of the faults, or `fault` and the names of the tests"));
        };
        let mut reader = Reader::new(&header, tests_in_rows, known_tests)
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

/// The header's index, and whether the rows below it are tests.
fn find_header(rows: &[Row], known_tests: &BTreeSet<&str>) -> Option<(usize, bool)> {
    let filled = |row: &Row| row.cells().filter(|cell| !cell.is_empty()).count();
    let by_corner = rows
        .iter()
        .enumerate()
        .filter(|(_, row)| filled(row) > 1)
        .find_map(|(index, row)| {
            let corner = row.cell(first_column(row));
            match corner.to_lowercase().trim_end_matches('s') {
                _ if known_tests.contains(corner) => None,
                "test" | "test name" | "test case" => Some((index, true)),
                "fault" | "mutant" | "line" => Some((index, false)),
                _ => None,
            }
        });
    by_corner.or_else(|| {
        rows.iter()
            .enumerate()
            .filter(|(_, row)| row.len() > 1)
            .find_map(|(index, row)| {
                match row.cells().position(|cell| known_tests.contains(cell))? {
                    0 => Some((index.checked_sub(1)?, true)),
                    _ => Some((index, false)),
                }
            })
    })
}

fn first_column(row: &Row) -> usize {
    row.cells().position(|cell| !cell.is_empty()).unwrap_or(0)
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
    fn new(
        header: &'a Row,
        tests_in_rows: bool,
        known_tests: &'a BTreeSet<&'a str>,
    ) -> Result<Self> {
        // Empty columns may stand to the left of the table, but its corner may be empty too.
        let first = first_column(header);
        let is_corner = |cell: &str| {
            ["test", "fault", "mutant", "line"]
                .iter()
                .any(|word| cell.to_lowercase().trim_end_matches('s') == *word)
        };
        let name_column = if is_corner(header.cell(first)) {
            first
        } else {
            first.saturating_sub(1)
        };
        let titled = |title: &str| {
            header
                .cells()
                .position(|cell| cell.eq_ignore_ascii_case(title) && !known_tests.contains(cell))
        };
        let (run_column, status_column) =
            (titled("run"), titled("status").filter(|_| !tests_in_rows));
        let tick_columns: Vec<usize> = (name_column + 1..header.len())
            .filter(|&column| {
                !header.cell(column).is_empty()
                    && ![run_column, status_column].contains(&Some(column))
            })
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
        let cause = if name == self.header.cell(self.name_column)
            && row
                .cells()
                .skip(self.name_column + 1)
                .any(|cell| sheet::is_ticked(cell).is_none())
        {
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
                    .help("write 1, x or TRUE; or 0, FALSE or nothing")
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Matrix> {
        Matrix::from_csv(text, Path::new("m.csv"), &BTreeSet::from(["a", "b", "=c"]))
    }

    #[test]
    fn spreadsheet_habits_read_like_clean_csv() {
        let clean = read("test,f1,f2\na,1,0\nb,1,0\n").unwrap();
        let found_by: Vec<_> = clean
            .faults
            .iter()
            .map(|fault| (fault.status, fault.found_by.clone()))
            .collect();
        assert_eq!(
            found_by,
            [(Status::Found, vec![0, 1]), (Status::Survived, vec![])]
        );
        for saved in [
            "Faults, by test;;\n;;\nTest;f1;f2\na;TRUE;FALSE\n\nb; x ;",
            "sep=;\ntest;f1;f2;;\na;1,0;0,0;;\nb;WAHR;FALSCH",
            "\tf1\tf2\na\t1\t0\nb\t1\t0",
            ",test,f1,f2\n,a,1,0\n,b,1,0",
            "name,f1,f2\na,1,0\nb,1,0",
            "fault,a,b\nf1,1,1\nf2,0,0",
            "Results\n,a,b\nf1,X,yes\nf2,,",
        ] {
            assert_eq!(read(saved).unwrap(), clean, "{saved}");
        }
    }

    #[test]
    fn what_is_written_reads_back() {
        let fault = |name: &str, status, found_by: &[usize]| Fault {
            name: name.into(),
            status,
            found_by: found_by.into(),
        };
        let matrix = Matrix {
            run: Some("12e4".into()),
            tests: vec!["a".into(), "=c".into()],
            faults: vec![
                fault("+ with -, \"x\"", Status::Found, &[1]),
                fault("loop", Status::Timeout, &[]),
                fault("type", Status::Unviable, &[]),
            ],
        };
        assert_eq!(read(&matrix.to_csv()).unwrap(), matrix);
    }

    #[test]
    fn a_bad_matrix_is_refused_with_its_row() {
        for (text, message) in [
            ("test,f\na,1\n\nz,1", "m.csv:4: unknown test `z`"),
            ("Title\nfault,a,z\nf,1,1", "m.csv:2: unknown test `z`"),
            (
                "test,f,g\na,1",
                "m.csv:2: this row has 2 cells, and the header has 3",
            ),
            (
                "test,f\na,1,1",
                "m.csv:2: this row has 3 cells, and the header has 2",
            ),
            (
                "test,,f\na,1,1",
                "m.csv:2: cell 2 of this row has no heading",
            ),
            ("test,f\n,1", "m.csv:2: this row has no name"),
            (
                "test,f\na,2",
                "m.csv:2: `2` under `f` is neither yes nor no",
            ),
            ("test,f,f\na,1,1", "m.csv:1: two columns are named `f`"),
            (
                "test,run,f\na,r1,1\nb,r2,1",
                "m.csv:3: the matrix mixes runs: this row is of run `r2`",
            ),
            (
                "test,f\na,1\ntest,g,h\nb,1,1",
                "m.csv:3: the matrix mixes runs: this row is a second header",
            ),
            (
                "test,f\na,1\na,0",
                "m.csv:3: the matrix mixes runs: `a` already has a row on line 2",
            ),
            (
                "fault,status,a\nf,survived,1",
                "m.csv:2: the status is `survived`",
            ),
            ("fault,status,a\nf,dead,1", "m.csv:2: unknown status `dead`"),
            ("test,f\n", "m.csv:1: the matrix is empty"),
            ("", "m.csv:1: found no header row"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
