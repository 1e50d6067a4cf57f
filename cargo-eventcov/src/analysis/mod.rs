//! The middle of the pipeline: from runs or files to each application's coverage.

mod attribution;
mod difference;
mod explorer_output;
mod inputs;
mod instances;
mod lines;
mod sequences;
mod traces;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use eventcov_model::annotations::Repair;
use eventcov_model::exploration::{self, Exploration, Findings};
use eventcov_model::ranking::{Ranking, Relations};
use eventcov_model::report::{ReportOptions, UnannotatedSite};
use eventcov_model::{
    ApplicationReport, Coverage, EventId, Flow, Location, Origins, Recording, Report,
};

pub(crate) use self::inputs::{InputArgs, ModelArgs};
pub(crate) use self::lines::Lines;
use self::traces::{Evidence, Observations};
use crate::project::applications::Application;
use crate::project::{Context, DeclaredApplication};
use crate::record::runs::{Run, RunSelection};
use crate::support::error::{Error, Result};
use crate::support::wording::series;
use crate::support::{logging, terminal};

/// Everything that is known of one application.
#[derive(Debug)]
pub(crate) struct Analysis {
    pub(crate) declared: DeclaredApplication,
    pub(crate) coverage: Coverage,
    pub(crate) lines: Option<Lines>,
    pub(crate) relations: Relations,
    /// The events that a diff touches, if one was given.
    pub(crate) touched: BTreeSet<EventId>,
    /// What the explorer tried in vain.
    blocked: BTreeSet<Vec<EventId>>,
    /// The test behind each name in the recordings of a run.
    tests: BTreeMap<String, TestId>,
    evidence: Evidence,
    notes: Vec<String>,
    findings: Vec<Findings>,
}

/// A test, as its harness knows it.
#[derive(Clone, Debug)]
pub(crate) struct TestId {
    pub(crate) binary: String,
    pub(crate) name: String,
}

/// The analysis of each application, and the runs that they come from.
#[derive(Debug)]
pub(crate) struct Analyses {
    pub(crate) applications: Vec<Analysis>,
    /// Empty for `--model` and `--sequences`.
    pub(crate) runs: Vec<Run>,
}

impl Analyses {
    pub(crate) fn report(&self, options: ReportOptions) -> Report {
        let _progress = terminal::progress("reporting");
        let mut reports: Vec<_> = self
            .applications
            .iter()
            .map(|it| it.report(options))
            .collect();
        drop_foreign_exclusions(&mut reports);
        Report::new(reports)
    }

    /// The packages, features and filters of the runs. Files have none.
    pub(crate) fn scope(&self) -> RunSelection {
        RunSelection::of(&self.runs)
    }

    pub(crate) fn only_application(&self) -> Result<&Analysis> {
        only(&self.applications, |analysis| &analysis.declared.name)
    }

    pub(crate) fn tests_passed(&self) -> bool {
        if self.runs.is_empty() {
            let mut recordings = (self.applications.iter()).flat_map(|it| it.coverage.recordings());
            return recordings.all(|recording| !recording.failed);
        }
        // A run knows whether a failure was expected, as that of `should_panic` is.
        self.runs.iter().all(|run| run.passed)
    }
}

/// For what makes sense of one application only.
pub(crate) fn only<T>(applications: &[T], name: fn(&T) -> &String) -> Result<&T> {
    if let [only] = applications {
        return Ok(only);
    }
    let names = Vec::from_iter(applications.iter().map(|it| format!("`{}`", name(it))));
    let cause = format!("there are several applications: {}", series(&names));
    Err(Error::input(cause).help("choose one with `--application NAME`"))
}

/// The applications share one settings file. An exclusion that is meant for one of them is no
/// mistake in the others.
fn drop_foreign_exclusions(reports: &mut [ApplicationReport]) {
    let all = reports.iter().flat_map(|report| &report.exclusions);
    let used: Vec<_> = all
        .filter(|it| it.matched > 0)
        .map(|it| it.exclusion.clone())
        .collect();
    for report in reports {
        let foreign = (report.exclusions)
            .extract_if(.., |it| it.matched == 0 && used.contains(&it.exclusion));
        let places: Vec<_> = foreign.filter_map(|it| it.exclusion.location).collect();
        (report.warnings).retain(|it| {
            it.location
                .as_ref()
                .is_none_or(|place| !places.contains(place))
        });
    }
}

fn of_files(context: &Context, model: &Path, sequences: &[PathBuf]) -> Result<Analyses> {
    let declared = DeclaredApplication::of_file(model)?;
    let model = declared.model(context)?;
    let mut recordings = Vec::new();
    for path in sequences {
        let _progress = terminal::progress("reading the sequences");
        recordings.extend(sequences::read(path, model)?);
    }
    let analysis = Analysis::new(context, declared, recordings, Observations::default())?;
    Ok(Analyses {
        applications: vec![analysis],
        runs: Vec::new(),
    })
}

/// `declared` are some of the applications that the runs hold.
pub(crate) fn of_runs(
    context: &Context,
    runs: Vec<Run>,
    declared: Vec<DeclaredApplication>,
) -> Result<Analyses> {
    let analyse = |declared| of_application(context, &runs, declared);
    let applications = declared.into_iter().map(analyse).collect::<Result<_>>()?;
    Ok(Analyses { applications, runs })
}

fn of_application(
    context: &Context,
    runs: &[Run],
    declared: DeclaredApplication,
) -> Result<Analysis> {
    let name = declared.name.clone();
    let mut held: Vec<(&Run, &Application)> = (runs.iter())
        .flat_map(|run| {
            run.applications
                .iter()
                .map(move |application| (run, application))
        })
        .filter(|(_, application)| application.name == name)
        .collect();
    // Sites have other keys where lines have moved, or in a checkout on another system. Each trace
    // is read with the sites of its own run.
    held.sort_by_cached_key(|(_, it)| it.sites.iter().map(|site| site.key).collect::<Vec<_>>());
    let groups: Vec<_> = held.chunk_by(|(_, a), (_, b)| a == b).collect();
    let mut assembled = Some(declared);
    let declare = |alike: &&[(&Run, &Application)]| {
        let application = alike[0].1;
        (assembled.take_if(|it| it.application().is_ok_and(|it| it == application)))
            .unwrap_or_else(|| DeclaredApplication::of_annotations(application.clone()))
    };
    let mut declared: Vec<_> = groups.iter().map(declare).collect();
    let model = declared[0].model(context)?;
    let mut observations = Observations::new(
        explorer_output::findings(runs, &name)?,
        &context.settings.ignore_tests,
    );
    for (alike, declared) in groups.iter().zip(&declared) {
        let assembly = declared.assembly().expect("it is of annotations");
        if alike[0].1 != held[0].1 {
            difference::check_models(
                [held[0].0, alike[0].0],
                [model.file(), assembly.model_file()],
            )?;
        }
        let _progress = terminal::progress("reading the traces");
        observations.read(alike, assembly, model)?;
    }
    let recordings = observations.recordings();
    let mut analysis = Analysis::new(context, declared.swap_remove(0), recordings, observations)?;
    analysis.lines = Lines::of_runs(&held, &mut analysis.notes)?;
    Ok(analysis)
}

impl Analysis {
    fn new(
        context: &Context,
        declared: DeclaredApplication,
        recordings: Vec<Recording>,
        observations: Observations,
    ) -> Result<Self> {
        let flow = Flow::new(declared.model(context)?, &context.criteria)?;
        tracing::debug!(
            application = declared.name,
            recordings = recordings.len(),
            "counting"
        );
        let _progress = terminal::progress("counting");
        let coverage = Coverage::new(&flow, recordings)?;
        let blocked = exploration::still_blocked(&observations.findings, &coverage);
        let mut relations = declared.relations();
        relations.observe(coverage.model(), &observations.findings);
        Ok(Self {
            coverage,
            relations,
            touched: BTreeSet::new(),
            blocked: blocked.into_keys().collect(),
            declared,
            lines: None,
            tests: observations.tests(),
            notes: observations.notes(),
            findings: observations.findings,
            evidence: observations.evidence,
        })
    }

    pub(crate) fn ranking(&self) -> Ranking<'_> {
        Ranking {
            blocked: &self.blocked,
            touched: &self.touched,
            ..Ranking::new(&self.coverage, &self.relations, &self.evidence.sightings)
        }
    }

    /// The annotations that the tests which passed call for.
    pub(crate) fn repairs(&self) -> &[Repair] {
        &self.evidence.repairs
    }

    pub(crate) fn is_of_a_passing_test(&self, control: &UnannotatedSite) -> bool {
        (self.evidence.sure_controls).contains(&(control.location.clone(), control.name.clone()))
    }

    /// The test of a run whose recordings have this name.
    pub(crate) fn test(&self, name: &str) -> Option<&TestId> {
        self.tests.get(name)
    }

    /// The tests of these origins. A run's sessions, and its events of no known test, are none.
    pub(crate) fn test_names(&self, origins: Origins) -> BTreeSet<&str> {
        let recordings = self.coverage.recordings().iter();
        let wanted = recordings.filter(|recording| Origins::of(recording).intersects(origins));
        let is_of_files = self.declared.annotations.is_none();
        let names = wanted.map(|recording| recording.test.as_str());
        names
            .filter(|name| is_of_files || self.tests.contains_key(*name))
            .collect()
    }

    pub(crate) fn report(&self, options: ReportOptions) -> ApplicationReport {
        let mut report = logging::timed("ranked the gaps, and made the report", || {
            ApplicationReport::ranked(self.ranking(), options)
        });
        report.notes.extend_from_slice(&self.notes);
        report.lines =
            (self.lines.as_ref()).map(|lines| lines.report(self.coverage.model().file(), &report));
        report.exploration = Exploration::new(&self.findings, &self.coverage, &report);
        (report.warnings).extend(exploration::warnings(&self.findings));
        if let Some(assembly) = self.declared.assembly() {
            report.warnings.extend_from_slice(assembly.diagnostics());
            report.skipped = assembly.skipped().to_vec();
            report.forwards = assembly.forwards().to_vec();
            for site in &mut report.forwards {
                site.led_to_event = self.evidence.forwarded.contains(&site.location);
            }
            report.mismatches.clone_from(&self.evidence.mismatches);
            report.warnings.extend_from_slice(&self.evidence.warnings);
        } else {
            report.find_mismatches(&self.coverage);
        }
        if let Some(audit) = self.declared.audit() {
            report.audited = true;
            report.unannotated.clone_from(&audit.unannotated);
            report.merged.clone_from(&audit.merged);
            report.warnings.extend_from_slice(&audit.warnings);
        }
        let place = |it: &Location| (it.file.clone(), it.line, it.column);
        let listed = BTreeSet::from_iter(report.unannotated.iter().map(|it| place(&it.location)));
        let controls = self.evidence.controls.values();
        let controls = controls.filter(|it| !listed.contains(&place(&it.location)));
        report.unannotated.extend(controls.cloned());
        report
    }
}
