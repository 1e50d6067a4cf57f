//! Line coverage of the same tests, through cargo-llvm-cov. A run folder keeps it as LCOV.

mod counts;
mod each_test;
mod tools;

use std::path::{Path, PathBuf};

pub(crate) use self::counts::Counts;
pub(crate) use self::each_test::run_each_test;
pub(crate) use self::tools::{Tools, profile_in};
use crate::project::applications::Application;
use crate::project::cargo::{Build, Workspace, folder};
use crate::support::error::Result;
use crate::support::{files, terminal};

#[derive(Clone, Copy, Debug, Default, clap::Args)]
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

/// Where a run keeps an application's lines: in all, and by test.
pub(crate) fn files_in(run: &Path, application: usize) -> (PathBuf, PathBuf) {
    let file = |kind: &str| run.join(format!("{kind}-{}.info", application + 1));
    (file("lines"), file("lines-by-test"))
}
