//! The events that a diff touches.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use eventcov_model::{EventId, Location};

use super::diff::Diff;
use super::tested::Tested;
use crate::error::{Error, Result};

/// The events that count, and whose site or handler body the diff changes.
pub(super) fn events(tested: Tested<'_>, diff: &Diff, root: &Path) -> Result<BTreeSet<EventId>> {
    let mut canonical_paths = BTreeMap::new();
    let mut touched = BTreeSet::new();
    if diff.is_empty() {
        return Ok(touched);
    }
    for id in tested.flow().events() {
        let event = tested.model().event(id);
        let unknown = |cause: &str| {
            let id = event.id();
            Error::input(format!(
                "cannot tell whether the diff touches `{id}`: {cause}"
            ))
        };
        // An event that a model file gives no place has that of its own entry.
        let is_in_model = |place: &Location| place.file.to_lowercase().ends_with(".json");
        if event.entry.locations.iter().all(is_in_model) {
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
        }
    }
    Ok(touched)
}
