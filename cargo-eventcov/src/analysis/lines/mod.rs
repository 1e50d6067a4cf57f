//! The line coverage that runs have stored.

mod attribute;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::TestId;
use crate::project::applications::Application;
use crate::record::lines::{Counts, files_in};
use crate::record::runs::{Run, code_changed};
use crate::support::error::{Error, Result};
use crate::support::files;

/// The lines of one application.
#[derive(Debug, Default)]
pub(crate) struct Lines {
    /// Every executable line.
    total: Counts,
    /// The lines that each test ran, by its binary and name. Often not measured.
    tests: BTreeMap<String, Counts>,
    /// The file that they were first read from.
    source: PathBuf,
}

impl Lines {
    /// Adds up the lines of runs. Where that would mislead, `notes` says why there are none.
    pub(crate) fn of_runs(
        runs: &[(&Run, &Application)],
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let stored = runs.iter().filter_map(|(run, application)| {
            let index = run
                .applications
                .iter()
                .position(|it| it.name == application.name)?;
            Some(files_in(&run.folder, index)).filter(|(total, _)| total.exists())
        });
        let stored: Vec<_> = stored.collect();
        let Some((source, _)) = stored.first() else {
            return Ok(None);
        };
        if stored.len() < runs.len()
            || runs
                .iter()
                .any(|(_, application)| *application != runs[0].1)
        {
            notes.push(
                "lines are left out: not all the runs measured them, on the same source".into(),
            );
            return Ok(None);
        }
        if runs.iter().any(|(run, _)| !run.passed) {
            notes.push("unlike the events, the lines include what failed tests ran".into());
        }
        let mut lines = Self {
            source: source.clone(),
            ..Self::default()
        };
        for (total, tests) in &stored {
            read(total)?
                .into_values()
                .for_each(|counts| lines.total.add(counts));
            for (test, counts) in if tests.exists() {
                read(tests)?
            } else {
                BTreeMap::new()
            } {
                lines.tests.entry(test).or_default().add(counts);
            }
        }
        Ok(Some(lines))
    }

    pub(crate) fn of_test(&self, test: &TestId) -> Option<&Counts> {
        self.tests.get(&format!("{} {}", test.binary, test.name))
    }

    /// Whether a test runs any of these lines. That is not known of constants, for one.
    pub(crate) fn test_reaches(
        &self,
        test: &TestId,
        file: &str,
        lines: RangeInclusive<u32>,
    ) -> Option<bool> {
        self.total.within(file, lines.clone()).next()?;
        Some(
            self.of_test(test)?
                .within(file, lines)
                .any(|count| count > 0),
        )
    }

    /// Fails if a source file under `root` has changed since its lines were measured.
    pub(crate) fn check_current(&self, root: &Path) -> Result<()> {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let measured = modified(&self.source);
        let mut sources = self.total.files().map(|file| root.join(file));
        match sources.find(|source| modified(source) > measured) {
            Some(source) => Err(code_changed().in_file(source)),
            None => Ok(()),
        }
    }
}

fn read(path: &Path) -> Result<BTreeMap<String, Counts>> {
    Counts::from_lcov(&files::read_text(path)?, |file| Some(file.to_owned())).map_err(|line| {
        Error::input("the file is damaged")
            .at(path, line)
            .help("run the tests again")
    })
}
