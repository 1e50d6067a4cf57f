//! The gate that keeps widgets in the model.

use std::collections::HashMap;
use std::hash::Hash;

use eventcov_model::report::UnannotatedSite;

use super::Comparison;
use crate::gate::source::UNSEARCHED;
use crate::gate::{Failure, Gate, Status};
use crate::render::text::style::counted;

const NAME: &str = "annotations";

pub(super) fn judge(comparison: &Comparison<'_>) -> Gate {
    if comparison.now.source.is_none() {
        let summary = "a model file has no source to search".to_owned();
        return Gate {
            status: Status::Skipped,
            ..comparison.now.gate(NAME, summary, [])
        };
    }
    let removed = &comparison.changes.removed_events;
    let dropped: HashMap<&str, &String> = (removed.iter())
        .map(|id| {
            (
                id.rsplit_once('.').map_or(id.as_str(), |(_, name)| name),
                id,
            )
        })
        .collect();
    let sites = &comparison.now.unannotated_sites();
    let new = new_sites(&comparison.then.unannotated, sites, &dropped);
    let failures = new.into_iter().map(|site| Failure {
        message: match dropped.get(site.name.as_str()) {
            Some(id) => format!("`{id}` dropped out of the model, but its widget remains"),
            None if site.name == UNSEARCHED => "this code could not be searched".to_owned(),
            None => format!("`{}` looks like an event, and has no annotation", site.name),
        },
        location: Some(site.location.clone()),
        fix: Some(site.fix.clone()),
        ..Failure::default()
    });
    let failures: Vec<_> = bare_handlers(comparison)
        .into_iter()
        .chain(failures)
        .collect();
    let summary = match failures.len() {
        0 => "no new site lacks an annotation".to_owned(),
        count => counted(count, "new unannotated site"),
    };
    comparison.now.gate(NAME, summary, failures)
}

/// The functions and variants that were events, and are still there without their annotation.
fn bare_handlers(comparison: &Comparison<'_>) -> Vec<Failure> {
    let plain = comparison.now.plain_definitions();
    let handlers = comparison.then.handlers.iter();
    let removed = handlers.filter(|(id, _)| comparison.renames.new_id(id).is_none());
    let failure = |(id, name): &(String, String)| {
        let help = "restore its annotation, or put `was` on the event that replaces it";
        Some(Failure {
            location: Some((*plain.get(name.as_str())?).clone()),
            message: format!("`{id}` dropped out of the model, but `{name}` remains"),
            fix: Some(help.to_owned()),
            ..Failure::default()
        })
    };
    removed.filter_map(failure).collect()
}

/// Each site of the baseline excuses one site: in its own function, or else wherever it moved.
fn new_sites<'a>(
    known: &[(String, String)],
    sites: &'a [UnannotatedSite],
    dropped: &HashMap<&str, &String>,
) -> Vec<&'a UnannotatedSite> {
    let mut in_place = HashMap::new();
    for (function, name) in known {
        *in_place
            .entry((function.as_str(), name.as_str()))
            .or_default() += 1;
    }
    let mut new: Vec<_> = sites.iter().collect();
    new.retain(|site| {
        let function = site.function.as_deref().unwrap_or_default();
        !take(&mut in_place, (function, site.name.as_str()))
    });
    let mut moved = HashMap::new();
    for ((_, name), count) in in_place {
        // A site of this name may as well be the event that has gone.
        if !dropped.contains_key(name) {
            *moved.entry(name).or_default() += count;
        }
    }
    new.retain(|site| !take(&mut moved, site.name.as_str()));
    new
}

/// Uses up one of `key`, if one is left.
fn take<K: Eq + Hash>(stock: &mut HashMap<K, usize>, key: K) -> bool {
    let left = stock.get_mut(&key).filter(|left| **left > 0);
    left.map(|left| *left -= 1).is_some()
}

#[cfg(test)]
mod tests {
    use eventcov_model::Location;

    use super::*;

    /// The functions of those sites, all named `ok`, that are new.
    fn new(known: &[&str], now: &[&str], dropped: &[&str]) -> Vec<String> {
        let known: Vec<_> = known.iter().map(|&it| (it.into(), "ok".into())).collect();
        let site = |&function: &&str| UnannotatedSite {
            location: Location::new("a.rs", 1),
            function: Some(function.into()),
            name: "ok".into(),
            fix: String::new(),
            kind: Default::default(),
        };
        let sites: Vec<_> = now.iter().map(site).collect();
        let id = String::new();
        let dropped = dropped.iter().map(|&name| (name, &id)).collect();
        let new = new_sites(&known, &sites, &dropped).into_iter();
        new.flat_map(|site| site.function.clone()).collect()
    }

    #[test]
    fn a_known_site_may_move_but_not_multiply() {
        assert_eq!(new(&["f"], &["g"], &[]), [""; 0]);
        assert_eq!(new(&["f"], &["g", "f"], &[]), ["g"]);
        assert_eq!(new(&["f"], &["f", "f"], &[]), ["f"]);
    }

    #[test]
    fn a_dropped_event_does_not_pass_for_a_moved_site() {
        assert_eq!(new(&["f"], &["g"], &["ok"]), ["g"]);
        assert_eq!(new(&["f"], &["f"], &["ok"]), [""; 0]);
    }
}
