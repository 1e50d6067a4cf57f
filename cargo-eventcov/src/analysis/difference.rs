//! Refuses to merge runs that are not of the same model.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::ModelFile;
use serde_json::Value;

use crate::record::runs::Run;
use crate::support::error::{Error, Result};

const SHOWN: usize = 8;

/// Checks what can be checked without assembling the models.
pub(super) fn check_selections(runs: &[Run]) -> Result<()> {
    let mut runs: Vec<_> = runs.iter().collect();
    runs.sort_by_key(|run| &run.folder);
    runs.array_windows()
        .try_for_each(|[first, second]| check_selection(first, second))
}

fn check_selection(first: &Run, second: &Run) -> Result<()> {
    let names = |run: &Run| run.applications.iter().map(|it| it.name.clone()).collect();
    let mut lines = only_in_one("application", &names(first), &names(second));
    lines.extend(only_in_one(
        "feature",
        &first.scope.features,
        &second.scope.features,
    ));
    refuse(first, second, lines)
}

/// Where things stand in the source does not matter: another checkout may have other line ends.
pub(super) fn check_models(mut runs: [&Run; 2], mut models: [&ModelFile; 2]) -> Result<()> {
    if runs[0].folder > runs[1].folder {
        runs.reverse();
        models.reverse();
    }
    let [first, second] = models.map(entries);
    let mut lines = Vec::new();
    if models[0].root != models[1].root {
        lines.push(format!(
            "the root is `{}` in the first and `{}` in the second",
            models[0].root, models[1].root
        ));
    }
    for ((kind, first), (_, second)) in first.iter().zip(&second) {
        lines.extend(only_in_one(
            kind,
            &first.keys().cloned().collect(),
            &second.keys().cloned().collect(),
        ));
        for (name, entry) in first {
            if let Some(other) = second.get(name).filter(|other| *other != entry) {
                lines.push(format!(
                    "{kind} `{name}` is {entry} in the first and {other} in the second"
                ));
            }
        }
    }
    refuse(runs[0], runs[1], lines)
}

fn entries(model: &ModelFile) -> [(&'static str, BTreeMap<String, Value>); 3] {
    fn placeless(entry: &impl serde::Serialize) -> Value {
        let mut value = serde_json::to_value(entry).unwrap_or_default();
        if let Some(fields) = value.as_object_mut() {
            fields.retain(|name, _| {
                !["id", "name", "location", "locations"].contains(&name.as_str())
            });
        }
        value
    }
    let window = |it: &eventcov_model::WindowEntry| {
        (format!("{} in {}", it.name, it.component), placeless(it))
    };
    [
        (
            "event",
            model
                .events
                .iter()
                .map(|it| (it.id.clone(), placeless(it)))
                .collect(),
        ),
        (
            "component",
            model
                .components
                .iter()
                .map(|it| (it.name.clone(), placeless(it)))
                .collect(),
        ),
        ("window", model.windows.iter().map(window).collect()),
    ]
}

fn only_in_one(kind: &str, first: &BTreeSet<String>, second: &BTreeSet<String>) -> Vec<String> {
    let line = |name| {
        let which = if first.contains(name) {
            "first"
        } else {
            "second"
        };
        format!("{kind} `{name}` is only in the {which}")
    };
    first.symmetric_difference(second).map(line).collect()
}

fn refuse(first: &Run, second: &Run, mut lines: Vec<String>) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    if lines.len() > SHOWN {
        let more = lines.split_off(SHOWN).len();
        lines.push(format!("and {more} more"));
    }
    Err(Error::input(format!(
        "these runs are of different models, and cannot be merged\nfirst:  {}\nsecond: {}\n{}",
        first.folder.display(),
        second.folder.display(),
        lines.join("\n")
    ))
    .help("record every shard from the same commit, with the same packages and features"))
}
