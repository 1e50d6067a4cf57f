//! Line coverage by the length of the sequences, as in section 5.2 of Memon et al. (2001).
//!
//! The explorer performs each sequence after the prefix that reaches it, and then the prefixes
//! alone. A line belongs to the sequences if it ran more often the first time.

use std::time::Duration;

use eventcov_model::report::ReportOptions;
use eventcov_model::{EventId, Flow, Recording, sequences_line};

use super::findings::CurvePoint;
use crate::analysis::{Analyses, Context};
use crate::cargo::{Build, Executable, Warnings, Workspace};
use crate::error::{Error, Result};
use crate::lines::{Counts, Tools, own_lines, profile_in};
use crate::render::text::style::counted;
use crate::rerun::{self, Rerun};
use crate::{files, terminal};

/// Makes the explorer perform the sequences of a file, each as a test.
const REPLAY_VARIABLE: &str = "EVENTCOV_REPLAY";
/// The most sequences of one length that a sample is drawn from.
const MAX_SEQUENCES: u64 = 100_000_000;

/// Tries at most `sample` sequences of each length.
pub(super) fn measure(
    context: &Context,
    analyses: &Analyses,
    sample: usize,
    seed: u64,
) -> Result<Vec<CurvePoint>> {
    let analysis = analyses.only_application()?;
    let application = analysis.subject.application()?;
    let totals = analysis.report(ReportOptions::default()).lengths;
    if let Some(cell) = totals.iter().find(|cell| {
        cell.figure
            .total
            .to_u64()
            .is_none_or(|total| total > MAX_SEQUENCES)
    }) {
        return Err(Error::input(format!(
            "there are too many sequences of length {} to draw from",
            cell.n
        ))
        .help(format!("use --length {}", cell.n - 1)));
    }
    let mut workspace = Workspace::load(&rerun::cargo_args(context, analyses)?)?;
    let tools = Tools::instrument(&mut workspace)?;
    let build = Build::run(&workspace, &[], Warnings::Hide)?;
    let rerun = Rerun::new(context, analyses, &build, &tools.folder("traces"))?;
    rerun.check_same(application)?;
    let flow = analysis.coverage.flow();
    let mut replay = Replay {
        rerun,
        tools: &tools,
        flow,
        rounds: 0,
    };
    let explorer =
        replay.find_explorer(|executable| application.packages.contains(&executable.package))?;

    let mut random = fastrand::Rng::with_seed(seed);
    let (mut so_far, mut curve) = (Counts::default(), Vec::new());
    for cell in totals {
        let sequences =
            random.choose_multiple(flow.sequences(cell.n), sample.min(MAX_SEQUENCES as usize));
        let tests: Vec<_> = sequences
            .iter()
            .filter_map(|sequence| Some((flow.route(sequence)?, sequence)))
            .collect();
        // The menus that lead to its first event belong to the prefix.
        let prefixes = tests.iter().map(|(route, sequence)| {
            let counted = (0..route.len())
                .rev()
                .filter(|&step| !flow.skips(route[step]));
            &route[..counted.take(sequence.len()).last().unwrap_or(0)]
        });
        terminal::status(
            "Performing",
            format!("{} of length {}", counted(tests.len(), "sequence"), cell.n),
        );
        let (mut counts, passed) =
            replay.perform(explorer, tests.iter().map(|(route, _)| &route[..]))?;
        counts.subtract(&replay.perform(explorer, prefixes)?.0);
        so_far.add(own_lines(counts, &workspace, application));
        curve.push(CurvePoint {
            length: cell.n,
            total: cell.figure.total.to_string(),
            tried: sequences.len(),
            infeasible: sequences.len() - passed,
            lines: so_far.lines_run().count(),
            of_lines: so_far.lines().count(),
        });
    }
    Ok(curve)
}

struct Replay<'a> {
    rerun: Rerun<'a>,
    tools: &'a Tools,
    flow: &'a Flow,
    rounds: usize,
}

impl<'a> Replay<'a> {
    /// The test binary that takes its tests from our file.
    fn find_explorer(&mut self, is_wanted: impl Fn(&Executable) -> bool) -> Result<&'a Executable> {
        let names = self.script([&[][..]])?;
        for (executable, contents) in &self.rerun.build.executables {
            if executable.is_test
                && contents.records
                && !contents.libtest
                && is_wanted(executable)
                && self.rerun.list(executable)?.contains(&names[0])
            {
                return Ok(executable);
            }
        }
        Err(
            Error::input("the curve needs a test that performs sequences, and there is none")
                .help("add one with the crate `eventcov-explore`"),
        )
    }

    /// The lines that the tests ran, and how many passed.
    fn perform<'t>(
        &mut self,
        explorer: &Executable,
        tests: impl Iterator<Item = &'t [EventId]>,
    ) -> Result<(Counts, usize)> {
        let names = self.script(tests)?;
        self.rounds += 1;
        let profiles = self.tools.folder(&format!("round-{}", self.rounds));
        self.rerun.variables.push(profile_in(&profiles));
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let passed = self
            .rerun
            .run(explorer, &names, Duration::MAX)?
            .unwrap_or_default();
        let counts = self
            .tools
            .read(self.rerun.build, &profiles, Some(&explorer.id()))?;
        Ok((counts, passed.into_iter().filter(|&passed| passed).count()))
    }

    /// Gives the explorer these tests, and returns their names.
    fn script<'t>(
        &mut self,
        tests: impl IntoIterator<Item = &'t [EventId]>,
    ) -> Result<Vec<String>> {
        let recording = |(number, steps): (usize, &[EventId])| {
            Recording::new(format!("s{number}"), steps.to_vec())
        };
        let recordings: Vec<_> = tests.into_iter().enumerate().map(recording).collect();
        let lines = recordings
            .iter()
            .map(|recording| sequences_line(self.flow.model(), recording));
        let path = self.tools.folder("sequences.jsonl");
        files::write_atomic(&path, lines.collect::<String>())?;
        self.rerun
            .variables
            .push((REPLAY_VARIABLE.into(), path.to_string_lossy().into()));
        Ok(recordings
            .into_iter()
            .map(|recording| recording.test)
            .collect())
    }
}
