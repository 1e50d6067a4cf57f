//! Line coverage by the length of the sequences, as in section 5.2 of Memon et al. (2001).
//!
//! The explorer performs each sequence after the prefix that reaches it, and then the prefixes
//! alone. A line belongs to the sequences if it ran more often the first time.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use eventcov_model::report::ReportOptions;
use eventcov_model::{EventId, Flow, Recording, sequences_line};
use eventcov_protocol::variables;

use super::results::CurvePoint;
use crate::analysis::Analyses;
use crate::project::Context;
use crate::project::cargo::{Build, Executable, Warnings, Workspace};
use crate::record::lines::{Counts, Tools, own_lines, profile_in};
use crate::study::rerun::{self, Rerun};
use crate::support::error::{Error, Result};
use crate::support::wording::counted;
use crate::support::{files, terminal};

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
    let application = analysis.declared.application()?;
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
        let sequences = random.choose_multiple(flow.sequences(cell.n), sample);
        let routes: Vec<_> = sequences.iter().filter_map(|it| flow.route(it)).collect();
        terminal::status(
            "Performing",
            format!("{} of length {}", counted(routes.len(), "sequence"), cell.n),
        );
        let (counts, passed) = replay.without_prefixes(explorer, &routes, cell.n)?;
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

/// The steps of a route before its last `length` events. The skipped menus that lead to the first
/// of those are among them.
fn prefix<'r>(flow: &Flow, route: &'r [EventId], length: usize) -> &'r [EventId] {
    let counted = (0..route.len()).filter(|&step| !flow.skips(route[step]));
    &route[..counted.rev().take(length).last().unwrap_or(0)]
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
        let names = self.script(&[&[]])?;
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

    /// The lines that the last `length` events of the routes ran, and how many routes could be
    /// performed. The others add nothing.
    fn without_prefixes(
        &mut self,
        explorer: &Executable,
        routes: &[Vec<EventId>],
        length: usize,
    ) -> Result<(Counts, usize)> {
        let routes = Vec::from_iter(routes.iter().map(Vec::as_slice));
        let (whole, passed) = self.perform(explorer, &routes)?;
        let mut unwanted = BTreeMap::<_, usize>::new();
        for (&route, &passed) in routes.iter().zip(&passed) {
            let steps = if passed {
                prefix(self.flow, route, length)
            } else {
                route
            };
            *unwanted.entry(steps).or_default() += 1;
        }
        // Many routes share a prefix, which is performed once and counted for each.
        let mut by_times = BTreeMap::<_, Vec<_>>::new();
        for (steps, times) in unwanted {
            by_times.entry(times).or_default().push(steps);
        }
        let mut profiles = Vec::new();
        for (times, tests) in by_times {
            profiles.push((self.perform(explorer, &tests)?.0, times));
        }
        let read = |profiles| (self.tools).read(self.rerun.build, profiles, Some(&explorer.id()));
        let whole = [(whole, 1)];
        let mut counts = read(&whole)?;
        counts.subtract(&read(&profiles)?);
        Ok((counts, passed.into_iter().filter(|&passed| passed).count()))
    }

    /// The folder in which the tests counted their lines, and whether each passed.
    fn perform(
        &mut self,
        explorer: &Executable,
        tests: &[&[EventId]],
    ) -> Result<(PathBuf, Vec<bool>)> {
        let names = self.script(tests)?;
        self.rounds += 1;
        let profiles = self.tools.folder(&format!("round-{}", self.rounds));
        self.rerun.variables.extend([profile_in(&profiles)]);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let passed = self.rerun.run(explorer, &names, Duration::MAX)?;
        Ok((profiles, passed.unwrap_or_default()))
    }

    /// Gives the explorer these tests, and returns their names.
    fn script(&mut self, tests: &[&[EventId]]) -> Result<Vec<String>> {
        let recording = |(number, steps): (usize, &&[EventId])| {
            Recording::new(format!("s{number}"), steps.to_vec())
        };
        let recordings: Vec<_> = tests.iter().enumerate().map(recording).collect();
        let lines = recordings
            .iter()
            .map(|recording| sequences_line(self.flow.model(), recording));
        let path = self.tools.folder("sequences.jsonl");
        files::write_atomic(&path, lines.collect::<String>())?;
        self.rerun
            .variables
            .insert(variables::REPLAY.into(), path.to_string_lossy().into());
        Ok(recordings
            .into_iter()
            .map(|recording| recording.test)
            .collect())
    }
}
