//! Holds a run against a baseline, and saves the next one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use eventcov_model::{ModelFile, Origins};

use super::baseline::{Baseline, Conditions, FORMAT, Snapshot, damaged};
use super::comparison::Comparison;
use super::tested::Tested;
use super::{Failure, Gate, GateArgs, Status, Verdict, demands, edits};
use crate::analysis::Analyses;
use crate::project::settings::Settings;
use crate::project::{Context, overwriting};
use crate::support::error::{Error, Exit, Result};
use crate::support::{files, terminal};

const PACKAGES: &str = "packages";
/// Is added to the summary of a gate that fails against a baseline of the first version.
const UPGRADE: &str = "; eventcov's counting was corrected after this baseline was saved, and the \
    upgrade step is to save it again with `--save-baseline`";

#[derive(Debug)]
pub(super) struct Ratchet<'a> {
    context: &'a Context,
    args: &'a GateArgs,
    origins: Origins,
    /// With its name in messages.
    baseline: Option<(Baseline, PathBuf)>,
}

impl<'a> Ratchet<'a> {
    pub(super) fn prepare(
        context: &'a Context,
        args: &'a GateArgs,
        origins: Origins,
    ) -> Result<Self> {
        let baseline = match (&args.baseline, &args.baseline_ref) {
            (Some(file), Some(revision)) => {
                let name = PathBuf::from(format!("{revision}:{}", file.display()));
                Some((Baseline::read_from_git(revision, file, &name)?, name))
            }
            (Some(file), None) => Some((Baseline::read(file)?, file.clone())),
            (None, _) => None,
        };
        if let Some(file) = &args.save_baseline {
            let inputs = [&context.inputs[..], args.in_diff.as_slice()].concat();
            overwriting::check_baseline(file, &inputs)?;
        }
        Ok(Self {
            context,
            args,
            origins,
            baseline,
        })
    }

    pub(super) fn is_asked_for(&self) -> bool {
        self.baseline.is_some() || self.args.save_baseline.is_some()
    }

    /// Adds the gates and the changes, if there is a baseline.
    pub(super) fn judge(
        &self,
        analyses: &Analyses,
        applications: &[Tested<'_>],
        verdict: &mut Verdict,
    ) -> Result<()> {
        let (Some((baseline, name)), Some(file)) = (&self.baseline, &self.args.baseline) else {
            return Ok(());
        };
        let current = self.capture(analyses, applications);
        self.check_comparable(&baseline.conditions, &current.conditions)
            .map_err(|error| error.in_file(name))?;

        let only_in = |one: &Baseline, other: &Baseline| -> Vec<String> {
            let names = one.applications.keys().cloned();
            names
                .filter(|name| !other.applications.contains_key(name))
                .collect()
        };
        let mut missing = only_in(baseline, &current);
        // One that goes as another comes is a binary that was renamed.
        let is_renamed = missing.len() == 1 && only_in(&current, baseline).len() == 1;
        let former = missing.pop_if(|_| is_renamed);
        let nothing = Snapshot::new(ModelFile::new(""));
        let new_pairs = self.args.fail_under_new_pairs;
        let new_pairs = new_pairs.or(self.context.settings.gates.new_pairs);
        for &tested in applications {
            let names = [Some(&tested.report.name), former.as_ref()];
            let then = (names.into_iter()).find_map(|name| baseline.applications.get(name?));
            let is_first_version = baseline.is_first_version();
            let then = then.unwrap_or(&nothing);
            let comparison = Comparison::new(tested, then, is_first_version);
            let comparison = comparison.map_err(|error| damaged(error.message).in_file(name))?;
            // Only the baseline says what the settings were before the change.
            let knows_settings = !is_first_version && !then.model.events.is_empty();
            let is_accepted = !knows_settings
                || self.args.fail_under_new_pairs.is_some()
                || then.demands.contains_key(demands::NEW_PAIRS);
            let (gates, changes) = comparison.judge(new_pairs, is_accepted);
            verdict.gates.extend(gates);
            if knows_settings {
                (verdict.gates).extend(demands::judge(self.context, tested, &then.demands));
            }
            verdict.changes.push(changes);
        }
        verdict.gates.extend(missing.into_iter().map(vanished));
        if baseline.is_first_version() {
            let failed = verdict
                .gates
                .iter_mut()
                .filter(|it| it.status == Status::Failed);
            failed.for_each(|gate| gate.summary += UPGRADE);
        }
        let in_tree = Baseline::read(file);
        if let (Some(revision), Some(&first)) = (&self.args.baseline_ref, applications.first()) {
            let edited = edits::Edited {
                file,
                revision,
                before: baseline,
                after: &in_tree,
            };
            (verdict.gates).extend(edited.judge(&current, first, &self.context.root));
        }
        let is_current = in_tree.is_ok_and(|it| it.facts() == current.facts());
        verdict.baseline_outdated = !is_current && self.args.save_baseline.is_none();
        Ok(())
    }

    pub(super) fn save(
        &self,
        analyses: &Analyses,
        applications: &[Tested<'_>],
        verdict: Option<&Verdict>,
    ) -> Result<()> {
        let Some(file) = &self.args.save_baseline else {
            return Ok(());
        };
        let refuse = |exit, why: &str| {
            Error::new(exit, format!("the baseline is not saved, since {why}")).in_file(file)
        };
        if !analyses.tests_passed() {
            let error = refuse(Exit::TestsFailed, "tests failed");
            return Err(error.help("make them pass, and save it again"));
        }
        for analysis in &analyses.applications {
            if let Some(id) = (analysis.declared.assembly()).and_then(|it| it.numbered().first()) {
                let model = analysis.coverage.model();
                let place = model
                    .find_event(id)
                    .and_then(|it| model.event(it).location());
                let why = format!("the number in `{id}` would change when code moves");
                let error = refuse(Exit::BadInput, &why).help("give the event a `name`");
                return Err(match place {
                    Some(place) => error.at(&place.file, place.line as usize),
                    None => error,
                });
            }
        }
        // Otherwise running the same command twice would accept any loss.
        let is_compared = self
            .args
            .baseline
            .as_ref()
            .is_some_and(|it| files::are_same(it, file));
        if is_compared && verdict.is_some_and(|verdict| !verdict.passed) {
            return Err(refuse(Exit::GateFailed, "a gate failed")
                .help("to accept the changes, save it without `--baseline`"));
        }
        self.capture(analyses, applications).save(file)?;
        terminal::status("Saved", file.display());
        Ok(())
    }

    fn capture(&self, analyses: &Analyses, applications: &[Tested<'_>]) -> Baseline {
        let (criteria, scope) = (&self.context.criteria, analyses.scope());
        let counts_generated = self.origins != Origins::WRITTEN;
        let mut conditions = Conditions::default();
        conditions.set("length", [criteria.length]);
        conditions.set("skip-menus", criteria.skip_menus.then_some(true));
        conditions.set("count-generated", counts_generated.then_some(true));
        conditions.set(PACKAGES, scope.packages);
        conditions.set("features", scope.features);
        conditions.set("filters", scope.filters);
        let named = |&tested: &Tested<'_>| {
            let snapshot = snapshot(tested, &self.context.settings);
            (tested.report.name.clone(), snapshot)
        };
        Baseline {
            version: FORMAT.version.into(),
            conditions,
            applications: applications.iter().map(named).collect(),
        }
    }

    /// A change may add and delete packages. Leaving out one that still exists is a filter.
    fn check_comparable(&self, then: &Conditions, now: &Conditions) -> Result<()> {
        let is_deleted = |name: &str| {
            let workspace = self.context.workspace.as_ref();
            workspace.is_some_and(|workspace| workspace.package(name).is_none())
        };
        let selected: BTreeSet<_> = now.get(PACKAGES).iter().collect();
        let mut packages = then.get(PACKAGES).iter();
        let mut then = then.clone();
        if packages.all(|name| selected.contains(name) || is_deleted(name)) {
            then.set(PACKAGES, selected);
        }
        then.check_same(now)
    }
}

fn snapshot(tested: Tested<'_>, settings: &Settings) -> Snapshot {
    let report = tested.report;
    let exclusions = report.exclusions.iter().filter(|it| it.matched > 0);
    let exclusions =
        exclusions.map(|it| (it.exclusion.target.clone(), it.exclusion.reason.clone()));
    let omissions = tested.omissions().into_iter();
    Snapshot {
        model: tested.model().file().clone(),
        covered: tested.covered_items(),
        exclusions: exclusions.collect(),
        handlers: tested.handlers(),
        omissions: omissions.map(|it| it.omission).collect(),
        fingerprints: tested.event_fingerprints(),
        demands: demands::of(settings, tested),
    }
}

/// An application that lost all its annotations looks just like one that was deleted.
fn vanished(application: String) -> Gate {
    Gate {
        name: "annotations".to_owned(),
        component: None,
        status: Status::Failed,
        summary: "the whole application dropped out of the model".to_owned(),
        measured: None,
        threshold: None,
        failures: vec![Failure {
            message: format!("`{application}` is in the baseline, and not in this run"),
            fix: Some("restore its annotations, or accept this with a new baseline".to_owned()),
            ..Failure::default()
        }],
        application,
    }
}
