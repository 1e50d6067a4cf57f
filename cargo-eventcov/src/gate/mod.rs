//! Decides whether a run passes.

mod args;
mod baseline;
mod comparison;
mod demands;
mod diff;
mod edits;
#[cfg(test)]
mod fuzz;
mod item;
mod omissions;
mod ratchet;
mod source;
mod tested;
mod thresholds;
mod touched;
mod verdict;

use eventcov_model::ranking::Ranking;
use eventcov_model::{Origins, Report};

pub(crate) use self::args::GateArgs;
use self::diff::Diff;
pub(crate) use self::item::{Item, ItemKind};
use self::ratchet::Ratchet;
use self::tested::Tested;
use self::thresholds::Thresholds;
use self::verdict::Touched;
pub(crate) use self::verdict::{Changes, Failure, Gate, Status, Verdict};
use crate::analysis::Analyses;
use crate::project::Context;
use crate::support::error::Result;
use crate::support::terminal;
use crate::support::wording::counted;

/// Ends the help for whatever a maintainer may accept.
const ACCEPT: &str = "or have a maintainer accept this with a new baseline";

/// The gates that the settings and the flags ask for.
#[derive(Debug)]
pub(crate) struct Gates<'a> {
    context: &'a Context,
    /// The tests that count.
    origins: Origins,
    thresholds: Thresholds,
    diff: Option<Diff>,
    deny_mismatch: bool,
    ratchet: Ratchet<'a>,
}

impl<'a> Gates<'a> {
    /// Reads the baseline and the diff, so that a bad one is refused before any test runs.
    pub(crate) fn prepare(context: &'a Context, args: &'a GateArgs) -> Result<Self> {
        let settings = &context.settings.gates;
        let origins = match args.count_generated.unwrap_or(settings.count_generated) {
            true => Origins::WRITTEN | Origins::GENERATED,
            false => Origins::WRITTEN,
        };
        let thresholds = Thresholds::new(&context.settings, args);
        let diff = args.in_diff.as_ref();
        let diff = diff.map(|file| Diff::read(file, &context.root));
        let diff = diff.transpose()?;
        if diff.is_some() && thresholds.is_empty() {
            terminal::warning(
                "`--in-diff` narrows the thresholds, and none is set; try `--fail-under-events 100`",
            );
        }
        Ok(Self {
            context,
            origins,
            thresholds,
            diff,
            deny_mismatch: args.deny_mismatch.unwrap_or(settings.deny_mismatch),
            ratchet: Ratchet::prepare(context, args, origins)?,
        })
    }

    pub(crate) fn are_asked_for(&self) -> bool {
        let has_threshold = !self.thresholds.is_empty() || self.diff.is_some();
        has_threshold || self.deny_mismatch || self.ratchet.is_asked_for()
    }

    /// Finds the events that the diff touches, which the ranking puts first.
    pub(crate) fn mark_touched(&self, analyses: &mut Analyses) -> Result<()> {
        for (analysis, diff) in analyses
            .applications
            .iter_mut()
            .zip(self.diff.iter().cycle())
        {
            analysis.touched = touched::events(analysis.coverage.flow(), diff, &self.context.root)?;
        }
        Ok(())
    }

    /// There is no verdict if no gate was asked for.
    pub(crate) fn judge(&self, analyses: &Analyses, report: &Report) -> Result<Option<Verdict>> {
        let applications = self.tested(analyses, report);
        self.check_components(&applications)?;
        let mut verdict = Verdict {
            tests_failed: !analyses.tests_passed(),
            counts_generated: self.origins != Origins::WRITTEN,
            ..Verdict::default()
        };
        self.ratchet.judge(analyses, &applications, &mut verdict)?;
        for &tested in &applications {
            let touched = self.diff.as_ref().map(|_| tested.ranking.touched);
            (verdict.gates).extend(self.thresholds.judge(tested, touched)?);
            (verdict.gates).extend(self.deny_mismatch.then(|| mismatches(tested)));
            verdict.touched.extend(touched.map(|events| Touched {
                application: tested.report.name.clone(),
                events: tested.model().ids(&Vec::from_iter(events.iter().copied())),
            }));
        }
        (verdict.gates).sort_by(|a, b| a.application.cmp(&b.application));
        for gate in &verdict.gates {
            tracing::debug!(application = gate.application, gate = gate.title(), status = ?gate.status, "judged");
        }
        verdict.passed = !verdict.tests_failed && verdict.failed_gates().count() == 0;
        Ok((!verdict.gates.is_empty() || self.diff.is_some()).then_some(verdict))
    }

    /// Does what `--save-baseline` asks, if it was given.
    pub(crate) fn save_baseline(
        &self,
        analyses: &Analyses,
        report: &Report,
        verdict: Option<&Verdict>,
    ) -> Result<()> {
        self.ratchet
            .save(analyses, &self.tested(analyses, report), verdict)
    }

    fn tested<'b>(&self, analyses: &'b Analyses, report: &'b Report) -> Vec<Tested<'b>> {
        let applications = analyses.applications.iter().zip(&report.applications);
        let tested = applications.map(|(analysis, report)| Tested {
            report,
            source: (analysis.declared.annotations.as_ref()).map(|it| &it.application),
            coverage: &analysis.coverage,
            origins: self.origins,
            ranking: Ranking {
                origins: self.origins,
                ..analysis.ranking()
            },
        });
        tested.collect()
    }

    /// A threshold on a misspelt component would never fail.
    fn check_components(&self, applications: &[Tested<'_>]) -> Result<()> {
        let rows = applications.iter().flat_map(|it| &it.report.components);
        let known: Vec<&str> = rows.map(|row| row.name.as_str()).collect();
        let settings = &self.context.settings;
        let mut names = settings.components.keys();
        match names.find(|name| !known.contains(&name.get_ref().as_str())) {
            Some(name) => Err(settings
                .error(name, format!("unknown component `{name}`"))
                .suggest(name.get_ref(), known)),
            None => Ok(()),
        }
    }
}

fn mismatches(tested: Tested<'_>) -> Gate {
    let mismatches = &tested.report.mismatches;
    let summary = match mismatches.len() {
        0 => "the application behaved as its model says".to_owned(),
        count => counted(count, "mismatch"),
    };
    let failures = mismatches.iter().map(|mismatch| {
        // The model has no route through what it does not allow, but has one to where that begins.
        let first = mismatch.events.first();
        let route = first.and_then(|id| tested.flow().route(&[tested.model().find_event(id)?]));
        let steps = route.map(|it| [&tested.model().ids(&it), &mismatch.events[1..]].concat());
        Failure {
            message: mismatch.message.clone(),
            location: mismatch.location.clone(),
            events: mismatch.events.clone(),
            route: steps.unwrap_or_default(),
            fix: Some(mismatch.fix.clone()),
        }
    });
    tested.gate("mismatches", summary, failures)
}
