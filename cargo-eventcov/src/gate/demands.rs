//! Keeps a change from passing by asking less in the settings.

use std::collections::BTreeMap;

use eventcov_model::Location;

use super::tested::Tested;
use super::thresholds::Thresholds;
use super::{ACCEPT, Failure, Gate};
use crate::project::Context;
use crate::project::settings::{Percent, Settings};
use crate::support::files;
use crate::support::wording::counted;

pub(super) const NEW_PAIRS: &str = "new-pairs";

/// The gates that the settings turn on, by their titles, each with its percentage if it has one.
pub(super) type Demands = BTreeMap<String, Option<Percent>>;

pub(super) fn of(settings: &Settings, tested: Tested<'_>) -> Demands {
    let thresholds = Thresholds::of_settings(settings);
    let thresholds = thresholds.titles(tested);
    let new_pairs = (settings.gates.new_pairs).map(|least| (NEW_PAIRS.to_owned(), least));
    let percentages = thresholds.chain(new_pairs);
    let mismatches = (settings.gates.deny_mismatch).then(|| ("mismatches".to_owned(), None));
    (percentages.map(|(title, least)| (title, Some(least))))
        .chain(mismatches)
        .collect()
}

/// There is a gate only if it fails.
pub(super) fn judge(context: &Context, tested: Tested<'_>, then: &Demands) -> Option<Gate> {
    let now = of(&context.settings, tested);
    let mut lowered = Vec::new();
    for (title, before) in then {
        let component = title.split_once(" of ").map(|(_, component)| component);
        match (before, now.get(title)) {
            _ if component.is_some_and(|it| tested.model().find_component(it).is_none()) => {}
            (Some(before), Some(&Some(least))) if is_less(least, *before) => {
                lowered.push(format!("lower `{title}` from {before}% to {least}%"));
            }
            (_, None) if !before.is_some_and(is_zero) => lowered.push(format!("drop `{title}`")),
            _ => {}
        }
    }
    // It is on without a setting.
    if !then.contains_key(NEW_PAIRS) && context.settings.gates.new_pairs.is_some_and(is_zero) {
        lowered.push(format!("turn `{NEW_PAIRS}` off"));
    }
    let file = context.settings.path.as_ref();
    let failure = |change: &String| Failure {
        message: format!("the settings {change}"),
        location: file.map(|file| Location::new(files::portable(file, &context.root), 1)),
        fix: Some(format!("restore the setting, {ACCEPT}")),
        ..Failure::default()
    };
    let summary = format!("{} asked less of", counted(lowered.len(), "gate"));
    (!lowered.is_empty()).then(|| tested.gate("settings", summary, lowered.iter().map(failure)))
}

fn is_less(one: Percent, other: Percent) -> bool {
    let [(a, b), (c, d)] = [one, other].map(Percent::fraction);
    u128::from(a) * u128::from(d) < u128::from(c) * u128::from(b)
}

fn is_zero(percent: Percent) -> bool {
    percent.fraction().0 == 0
}
