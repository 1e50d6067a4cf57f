//! What the gates decided, as plain data for every output.

use eventcov_model::report::SkippedSite;
use eventcov_model::{Exclusion, Fraction, Location};
use schemars::JsonSchema;
use serde::Serialize;

use super::item::Item;
use crate::support::wording::counted;

/// What the gates decided.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Verdict {
    /// No gate failed, and no test.
    pub(crate) passed: bool,
    /// Tests failed. They earn no coverage, so gates may have failed for that reason alone.
    pub(crate) tests_failed: bool,
    /// The gates counted planned tests beside written ones.
    pub(crate) counts_generated: bool,
    /// Every gate that was asked for.
    pub(crate) gates: Vec<Gate>,
    /// With a baseline, how each application differs from it.
    pub(crate) changes: Vec<Changes>,
    /// The baseline file in this tree differs from the one that this run would save, hashes aside.
    pub(crate) baseline_outdated: bool,
    /// With a diff, the events that it touches.
    pub(crate) touched: Vec<Touched>,
}

/// One condition on one application.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Gate {
    /// The application.
    pub(crate) application: String,
    /// What it checks: `events`, `interactions`, `invocations`, `terminations`, `length-N`,
    /// `lost-coverage`, `new-events`, `new-pairs`, `annotations` or `mismatches`. `settings` and
    /// `baseline` are there only if they fail.
    pub(crate) name: String,
    /// The component, if it checks only one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) component: Option<String>,
    /// The result.
    pub(crate) status: Status,
    /// The result in words.
    pub(crate) summary: String,
    /// The coverage that was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) measured: Option<Fraction>,
    /// The least percentage that passes, as a decimal number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) threshold: Option<String>,
    /// What to test or fix. The list is cut short; `summary` counts everything.
    pub(crate) failures: Vec<Failure>,
}

/// The result of a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    /// The condition holds.
    Passed,
    /// It does not.
    Failed,
    /// There was nothing to measure, which neither passes nor fails.
    Skipped,
}

/// One thing to test or fix.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Failure {
    /// What is wrong.
    pub(crate) message: String,
    /// The place in the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) location: Option<Location>,
    /// The events that have to be performed in a row.
    pub(crate) events: Vec<String>,
    /// A shortest test that performs them, from the start of the application.
    pub(crate) route: Vec<String>,
    /// What else to do, or to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fix: Option<String>,
}

/// How an application differs from the baseline.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Changes {
    /// The application.
    pub(crate) application: String,
    /// What was covered, still exists, and is no longer covered.
    pub(crate) lost: Vec<Item>,
    /// What is covered and was not.
    pub(crate) gained: Vec<Item>,
    /// What was covered and no longer exists, or no longer counts.
    pub(crate) gone: Vec<Item>,
    /// Events that count now and did not.
    pub(crate) new_events: Vec<String>,
    /// Events that are no longer in the model.
    pub(crate) removed_events: Vec<String>,
    /// Events whose ids changed, and whose coverage was carried over.
    pub(crate) renamed: Vec<Rename>,
    /// Events that only look renamed. They count as new, and owe what the old ones covered.
    pub(crate) suggested_renames: Vec<Rename>,
    /// Places newly declared to be no event.
    pub(crate) new_skips: Vec<SkippedSite>,
    /// Exclusions that the baseline does not have.
    pub(crate) new_exclusions: Vec<Exclusion>,
}

/// An event's old and new id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Rename {
    /// Its id in the baseline.
    pub(crate) from: String,
    /// Its id now.
    pub(crate) to: String,
}

/// The events of one application that a diff touches.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Touched {
    /// The application.
    pub(crate) application: String,
    /// Their ids.
    pub(crate) events: Vec<String>,
}

impl Verdict {
    /// What to say when `baseline_outdated` is set and the gates pass.
    pub(crate) const OUTDATED: &str = "The baseline does not describe this run. Update it with `--save-baseline`, so that it protects what is new.";

    pub(crate) fn failed_gates(&self) -> impl Iterator<Item = &Gate> {
        let gates = self.gates.iter();
        gates.filter(|gate| gate.status == Status::Failed)
    }

    /// The verdict in a few words, such as `2 of 5 gates failed`.
    pub(crate) fn headline(&self) -> String {
        let judged = self.gates.iter();
        let judged = judged.filter(|gate| gate.status != Status::Skipped).count();
        let gates = counted(judged, "gate");
        let outcome = match self.failed_gates().count() {
            0 if judged == 0 => "no gate had anything to measure".to_owned(),
            0 => format!("{gates} passed"),
            failed => format!("{failed} of {gates} failed"),
        };
        match self.tests_failed {
            true if self.gates.is_empty() => "tests failed".to_owned(),
            true => format!("tests failed; {outcome}"),
            false => outcome,
        }
    }
}

impl Status {
    pub(super) fn of(passed: Option<bool>) -> Self {
        match passed {
            Some(true) => Self::Passed,
            Some(false) => Self::Failed,
            None => Self::Skipped,
        }
    }
}

impl Gate {
    /// Its name, unique within its application: `interactions of Print`.
    pub(crate) fn title(&self) -> String {
        match &self.component {
            Some(component) => format!("{} of {component}", self.name),
            None => self.name.clone(),
        }
    }
}

impl Failure {
    /// The route on one line, if there is one.
    pub(crate) fn steps(&self) -> Option<String> {
        (!self.route.is_empty()).then(|| self.route.join(" → "))
    }

    /// The message, the steps and the help, a line each.
    pub(crate) fn lines(&self) -> Vec<String> {
        let route = self.steps().map(|route| format!("perform: {route}"));
        let help = self.fix.as_ref().map(|help| format!("help: {help}"));
        [Some(self.message.clone()), route, help]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Changes {
    /// Each list that is not empty, with its heading.
    pub(crate) fn lists(&self) -> Vec<(&'static str, Vec<String>)> {
        fn each<T>(entries: &[T], describe: impl Fn(&T) -> String) -> Vec<String> {
            entries.iter().map(describe).collect()
        }
        let rename = |rename: &Rename| format!("{} is now {}", rename.from, rename.to);
        let suggestion = |rename: &Rename| format!("{}: add was = {:?}", rename.to, rename.from);
        let skip = |skip: &SkippedSite| format!("{} ({}): {}", skip.id, skip.location, skip.reason);
        let exclusion = |entry: &Exclusion| format!("{}: {}", entry.target, entry.reason);
        let mut lists = vec![
            ("Lost", each(&self.lost, Item::to_string)),
            ("New events", self.new_events.clone()),
            ("Removed events", self.removed_events.clone()),
            ("Renamed", each(&self.renamed, rename)),
            ("Perhaps renamed", each(&self.suggested_renames, suggestion)),
            ("New skips", each(&self.new_skips, skip)),
            ("New exclusions", each(&self.new_exclusions, exclusion)),
            ("Gone from the model", each(&self.gone, Item::to_string)),
            ("Gained", each(&self.gained, Item::to_string)),
        ];
        lists.retain(|(_, entries)| !entries.is_empty());
        lists
    }
}
