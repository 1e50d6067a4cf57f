//! Line coverage of the same tests, through cargo-llvm-cov. A run folder keeps it as LCOV.

mod attribute;
pub(crate) mod beside;
mod counts;
mod each_test;
mod tools;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub(crate) use self::counts::Counts;
pub(crate) use self::each_test::run_each_test;
pub(crate) use self::tools::{Tools, profile_in};
use crate::analysis::TestId;
use crate::applications::Application;
use crate::cargo::{Build, Workspace, folder};
use crate::error::{Error, Result};
use crate::runs::Run;
use crate::{files, terminal};

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct LineArgs {
    /// Also measure lines, with cargo-llvm-cov
    #[arg(long, value_name = "DETAIL", num_args = 0..=1, require_equals = true, default_missing_value = "total", help_heading = "Criteria")]
    lines: Option<Detail>,
}

/// How finely lines are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Detail {
    /// For all the tests together
    Total,
    /// Also for each test, by running it once more alone
    PerTest,
}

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

/// The measuring of one run's lines.
#[derive(Debug)]
pub(crate) struct Measurement {
    tools: Tools,
    detail: Detail,
}

impl LineArgs {
    pub(crate) fn prepare(self, workspace: &mut Workspace) -> Result<Option<Measurement>> {
        let measurement = |detail| {
            Ok(Measurement {
                tools: Tools::instrument(workspace)?,
                detail,
            })
        };
        self.lines.map(measurement).transpose()
    }
}

impl Measurement {
    /// The variables under which the tests count their lines.
    pub(crate) fn variables(&self) -> Vec<(String, String)> {
        let mut variables = vec![profile_in(&self.tools.folder("total"))];
        if self.detail == Detail::PerTest {
            variables.push((
                each_test::VARIABLE.into(),
                self.tools.folder("tests").to_string_lossy().into(),
            ));
        }
        variables
    }

    /// Reads what the tests counted, and stores it in the run's folder.
    pub(crate) fn store(
        &self,
        build: &Build<'_>,
        applications: &[Application],
        run: &Path,
    ) -> Result<()> {
        let _progress = terminal::progress("reading the lines");
        let total = self
            .tools
            .read(build, &[(self.tools.folder("total"), 1)], None)?;
        let tests = each_test::read(&self.tools, build, &self.tools.folder("tests"))?;
        for (index, application) in applications.iter().enumerate() {
            let own = |counts: &Counts| own_lines(counts.clone(), build.workspace, application);
            let (total_file, tests_file) = files_in(run, index);
            files::write_atomic(&total_file, own(&total).to_lcov(""))?;
            if !tests.is_empty() {
                let records = tests.iter().map(|(test, counts)| own(counts).to_lcov(test));
                files::write_atomic(&tests_file, records.collect::<String>())?;
            }
        }
        Ok(())
    }
}

/// The lines in an application's packages, their tests and build scripts aside.
pub(crate) fn own_lines(
    mut counts: Counts,
    workspace: &Workspace,
    application: &Application,
) -> Counts {
    counts.keep_files(|file| {
        let file = workspace.root.join(file);
        let around = workspace
            .packages
            .iter()
            .filter_map(|package| Some((package, file.strip_prefix(folder(package)).ok()?)));
        around
            .min_by_key(|(_, inside)| inside.components().count())
            .is_some_and(|(package, inside)| {
                application.own_code().any(|name| *name == *package.name)
                    && !["tests", "benches", "build.rs"]
                        .iter()
                        .any(|name| inside.starts_with(name))
            })
    });
    counts
}

fn files_in(run: &Path, application: usize) -> (PathBuf, PathBuf) {
    let file = |kind: &str| run.join(format!("{kind}-{}.info", application + 1));
    (file("lines"), file("lines-by-test"))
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
            Some(source) => Err(crate::rerun::code_changed().in_file(source)),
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
