//! `cargo eventcov fix`.

use std::io;

use eventcov_model::annotations::Repair;
use eventcov_model::report::Mismatch;
use eventcov_model::report::{ReportOptions, UnannotatedKind, UnannotatedSite};

use super::test::cargo_test;
use crate::analysis::Analyses;
use crate::cli::recording::{self, RecordArgs};
use crate::project::CriteriaArgs;
use crate::project::annotate::{self, Question, Reason};
use crate::project::audit::with_large_stack;
use crate::project::cargo::{CargoArgs, TargetArgs, Workspace};
use crate::project::settings::ExploreArgs;
use crate::project::source::{self, Change, Sources};
use crate::render::text::edits;
use crate::support::error::{Error, Exit, Result};
use crate::support::wording::counted;
use crate::support::{diagnostics, files, terminal};

/// Each edit lets the tests show a little more, but not for ever.
const MOST_RUNS: usize = 8;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Change the files, and repeat until nothing changes, instead of printing a diff
    #[arg(long)]
    write: bool,
    /// Arguments for the test binaries
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,
    #[command(flatten)]
    criteria: CriteriaArgs,
    #[command(flatten)]
    explore: ExploreArgs,
    #[command(flatten)]
    cargo: CargoArgs,
    #[command(flatten)]
    targets: TargetArgs,
}

/// What the tests that passed showed.
#[derive(Default)]
struct Seen {
    repairs: Vec<Repair>,
    controls: Vec<UnannotatedSite>,
    mismatches: Vec<Mismatch>,
    some_failed: bool,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::load(&args.cargo)?;
    with_large_stack(|| {
        let mut fixer = Fixer {
            args,
            workspace: &workspace,
            written: Vec::new(),
            reasons: Vec::new(),
        };
        let outcome = fixer.run();
        if outcome
            .as_ref()
            .is_err_and(|it| it.exit == Exit::BuildFailed)
            && !fixer.written.is_empty()
        {
            Change::undo_all(&fixer.written)?;
            return Err(
                Error::new(Exit::BuildFailed, "the edited code does not compile")
                    .help("the files are as they were; without --write, `fix` prints the edits"),
            );
        }
        outcome
    })
}

struct Fixer<'a> {
    args: &'a Args,
    workspace: &'a Workspace,
    /// From each file as it was to what it holds now.
    written: Vec<Change>,
    reasons: Vec<Reason>,
}

impl Fixer<'_> {
    fn run(&mut self) -> Result<Exit> {
        let (mut sources, warnings) = Sources::read(self.workspace)?;
        terminal::eprint(&diagnostics::render(&warnings, &self.workspace.root));
        // What the source shows costs no build, and the tests may not run without it.
        let mut is_annotated = self.args.write;
        if is_annotated {
            self.reasons = annotate::annotate(&mut sources);
            self.write(&mut sources)?;
        }
        let mut seen = Seen::default();
        for run in 1..=MOST_RUNS {
            seen = match self.args.write || sources.can_be_tested() {
                true => self.test()?,
                false => Seen::default(),
            };
            if run == MOST_RUNS {
                terminal::warning(format!("the tests still called for edits in run {run}"));
                break;
            }
            let observed = annotate::observed(&mut sources, &seen.repairs, &seen.controls);
            is_annotated &= observed.is_empty();
            self.reasons.extend(observed);
            if !std::mem::replace(&mut is_annotated, true) {
                self.reasons.extend(annotate::annotate(&mut sources));
            }
            if !self.args.write || !self.write(&mut sources)? {
                break;
            }
        }
        self.tell(&sources, &seen)
    }

    /// Says whether there was anything to write.
    fn write(&mut self, sources: &mut Sources) -> Result<bool> {
        self.check_dependencies(sources)?;
        let changes = sources.changes();
        Change::apply_all(&changes)?;
        sources.settle();
        let is_any = !changes.is_empty();
        for change in changes {
            match self.written.iter_mut().find(|it| it.file == change.file) {
                Some(earlier) => earlier.absorb(change),
                None => self.written.push(change),
            }
        }
        Ok(is_any)
    }

    /// `fix` changes only annotations, and those need the dependency.
    fn check_dependencies(&self, sources: &Sources) -> Result<()> {
        let changed = sources.changed_packages();
        let mut packages = source::packages(self.workspace)?.into_iter();
        match packages
            .find(|it| changed.contains(it.name.as_str()) && source::runtime(it).is_none())
        {
            Some(package) => Err(Error::input(format!(
                "`{}` draws, and does not depend on eventcov",
                package.name
            ))
            .in_file(&package.manifest_path)
            .help("run `cargo eventcov init --write` first")),
            None => Ok(()),
        }
    }

    fn test(&self) -> Result<Seen> {
        let Args {
            args,
            criteria,
            explore,
            cargo,
            targets,
            ..
        } = self.args;
        let mut seen = Seen::default();
        let record = RecordArgs::without_report(criteria.clone(), explore.clone());
        let mut tool = cargo_test(cargo, targets.flags(), args, Default::default());
        // Standard output is the diff's.
        tool.command.stdout(io::stderr());
        recording::record_tests(tool, &record, cargo, targets, |recorder, draft, passed| {
            seen = Seen::of(&recorder.analyse(draft, passed)?);
            Ok(Exit::Passed)
        })?;
        Ok(seen)
    }

    fn tell(&mut self, sources: &Sources, seen: &Seen) -> Result<Exit> {
        let (root, proposed) = (&self.workspace.root, sources.changes());
        self.check_dependencies(sources)?;
        self.reasons
            .iter_mut()
            .for_each(|reason| reason.settle(sources));
        self.reasons.sort_by(|a, b| a.location.cmp(&b.location));
        terminal::eprint(&edits::reasons(&self.reasons));
        edits::print_diff(&proposed, root)?;
        let mut questions = annotate::questions(&sources.reading());
        questions
            .iter_mut()
            .for_each(|it| sources.move_to_disk(&mut it.location, None));
        // Edits that are only proposed may settle what the tests showed.
        if proposed.is_empty() {
            questions.extend(Vec::from_iter(seen.questions(&questions)));
        }
        terminal::eprint(&edits::questions(&questions));
        for change in &self.written {
            terminal::status("Wrote", files::portable(&change.file, root));
        }
        let (edits, asked) = (
            counted(self.reasons.len(), "edit"),
            counted(questions.len(), "question"),
        );
        match (
            self.args.write,
            proposed.is_empty() && self.written.is_empty(),
        ) {
            (_, true) => terminal::status("Unchanged", format!("there is nothing to add; {asked}")),
            (true, _) => terminal::status("Fixed", format!("{edits}; {asked}")),
            (false, _) => {
                terminal::status("Proposed", format!("{edits}; {asked}"));
                terminal::note("no file has changed; `cargo eventcov fix --write` applies this");
            }
        }
        if seen.some_failed {
            terminal::warning("some tests failed, so the edits rest only on those that passed");
            return Ok(Exit::TestsFailed);
        }
        Ok(Exit::Passed)
    }
}

impl Seen {
    fn of(analyses: &Analyses) -> Self {
        let mut seen = Self {
            some_failed: !analyses.tests_passed(),
            ..Self::default()
        };
        for analysis in &analyses.applications {
            let report = analysis.report(ReportOptions::default());
            let controls = report
                .unannotated
                .into_iter()
                .filter(|it| it.kind == UnannotatedKind::Control);
            seen.controls
                .extend(controls.filter(|it| analysis.is_of_a_passing_test(it)));
            seen.repairs.extend_from_slice(analysis.repairs());
            seen.mismatches.extend(report.mismatches);
        }
        seen
    }

    /// What no edit has settled.
    fn questions<'a>(&'a self, asked: &'a [Question]) -> impl Iterator<Item = Question> + 'a {
        let is_new = |it: &&UnannotatedSite| {
            asked
                .iter()
                .all(|question| question.location != it.location)
        };
        let controls = self.controls.iter().filter(is_new);
        let controls = controls
            .map(|it| Question::is_event(it.location.clone(), &format!("using this {}", it.name)));
        let mismatches = self.mismatches.iter().filter(|_| !self.some_failed);
        controls.chain(mismatches.filter_map(Question::of_mismatch))
    }
}
