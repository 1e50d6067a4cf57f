//! The events that a diff touches.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use eventcov_model::{EventId, Flow};

use super::diff::Diff;
use crate::support::error::{Error, Result};

/// The events that count, and whose site or handler body the diff changes.
pub(super) fn events(flow: &Flow, diff: &Diff, root: &Path) -> Result<BTreeSet<EventId>> {
    let mut canonical_paths = BTreeMap::new();
    let mut touched = BTreeSet::new();
    let events = &flow.model().file().events;
    let places = events.iter().flat_map(|event| &event.locations);
    for file in BTreeSet::from_iter(places.map(|place| &place.file)) {
        if is_source(file) && fs::canonicalize(root.join(file)).is_ok_and(|it| diff.leaves_out(&it))
        {
            let cause = "the diff leaves out this file, which holds events and is not yet in git";
            return Err(Error::input(cause)
                .in_file(file)
                .help("run `git add --intent-to-add` on it, and make the diff again"));
        }
    }
    if diff.is_empty() {
        return Ok(touched);
    }
    for id in flow.events() {
        let event = flow.model().event(id);
        let unknown = |cause: &str| {
            let id = event.id();
            Error::input(format!(
                "cannot tell whether the diff touches `{id}`: {cause}"
            ))
        };
        if !event.entry.locations.iter().any(|it| is_source(&it.file)) {
            return Err(unknown("it has no place in the source")
                .help("give the model's events their `locations`, or leave out `--in-diff`"));
        }
        for location in &event.entry.locations {
            let file = &location.file;
            let path = canonical_paths.entry(file);
            let path = path.or_insert_with(|| fs::canonicalize(root.join(file)));
            let path = path.as_ref().map_err(|error| {
                unknown(&format!("{file}: {error}"))
                    .help("run this in the checkout that was tested, or exclude the event")
            })?;
            let (site, body) = (location.line..=location.line, location.span());
            if location.line == 0 || body.is_empty() {
                return Err(unknown(&format!("its lines in {file} cannot exist"))
                    .help("count lines from 1, and write `lines` as [first, last]"));
            }
            if diff.touches(path, site)? || diff.touches(path, body)? {
                touched.insert(id);
            }
            for &(first, last) in &location.triggers {
                if diff.touches(path, first..=last)? {
                    touched.insert(id);
                }
            }
        }
    }
    Ok(touched)
}

/// An event that a model file gives no place has that of its own entry.
fn is_source(file: &str) -> bool {
    !file.to_lowercase().ends_with(".json")
}
