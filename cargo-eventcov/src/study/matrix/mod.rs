//! The fault matrix: which test finds which fault.

mod read;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use super::sheet;

/// What became of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// Some test fails.
    Found,
    /// No test fails.
    Survived,
    /// It does not compile, or it takes away tests.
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
    /// Orders the tests and the faults by name, so that a seed draws the same suites however the
    /// rows and columns were arranged.
    pub(super) fn sorted(mut self) -> Self {
        let unsorted = self.tests.clone();
        self.tests.sort();
        let position = |name| self.tests.partition_point(|other| other < name);
        let positions = Vec::from_iter(unsorted.iter().map(position));
        for test in self.faults.iter_mut().flat_map(|fault| &mut fault.found_by) {
            *test = positions[*test];
        }
        self.faults.sort_by(|a, b| a.name.cmp(&b.name));
        self
    }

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
}
