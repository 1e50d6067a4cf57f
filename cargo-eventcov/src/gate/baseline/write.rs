//! Writes a baseline: the same bytes for the same facts, in whatever order they came.

use eventcov_model::{Excluded, ModelFile};

use super::words::join;
use super::{Baseline, Snapshot};
use crate::gate::omissions::{Omission, OmissionKind};
use crate::project::baseline_file::MAGIC;

const COMMENT: &str = "# What the tests cover, and must go on covering. Update it with `cargo eventcov --save-baseline`.";

impl Baseline {
    pub(in crate::gate) fn to_text(&self) -> String {
        let mut lines = vec![COMMENT.to_owned()];
        lines.extend(self.head());
        for (name, snapshot) in &self.applications {
            lines.extend([String::new(), join(["application", name])]);
            let mut facts = snapshot.lines(true);
            facts.sort_unstable();
            lines.extend(facts);
        }
        // Without a last line, a file that was cut short would only ask for less.
        lines.extend([String::new(), "end\n".to_owned()]);
        lines.join("\n")
    }

    /// The lines before the first application.
    pub(super) fn head(&self) -> Vec<String> {
        let conditions = self.conditions.0.iter();
        let conditions = conditions.map(|(name, values)| line(&["run", name], values));
        let version = format!("{MAGIC} {}", self.version);
        std::iter::once(version).chain(conditions).collect()
    }
}

impl Snapshot {
    pub(super) fn lines(&self, with_fingerprints: bool) -> Vec<String> {
        let mut lines = model_lines(&self.model);
        for item in &self.covered {
            lines.push(line(&["covered", item.kind.name()], &item.events));
        }
        for (target, reason) in &self.exclusions {
            lines.push(match target {
                Excluded::Event(pattern) => join(["excluded", "event", pattern, reason]),
                Excluded::Pair(first, second) => join(["excluded", "pair", first, second, reason]),
            });
        }
        for (id, name) in &self.handlers {
            lines.push(join(["handler", id, name]));
        }
        for (title, least) in &self.demands {
            let least = Vec::from_iter(least.map(|least| least.to_string()));
            lines.push(line(&["requires", title], least));
        }
        for omission in &self.omissions {
            let fingerprint = omission.fingerprint.clone().filter(|_| with_fingerprints);
            let rest = Vec::from_iter(omission_words(omission).into_iter().chain(fingerprint));
            lines.push(line(&[omission.kind.name()], rest));
        }
        for (id, sites) in self.fingerprints.iter().filter(|_| with_fingerprints) {
            lines.push(line(&["code", id], sites));
        }
        lines
    }
}

fn omission_words(omission: &Omission) -> Vec<String> {
    let (place, name) = (omission.place.clone(), omission.name.clone());
    match omission.kind {
        OmissionKind::Skipped => vec![omission.id(), omission.reason.clone()],
        OmissionKind::Merged => vec![place, name, omission.count.to_string()],
        _ => vec![place, name],
    }
}

fn model_lines(model: &ModelFile) -> Vec<String> {
    let mut lines = vec![join(["model", "root", &model.root])];
    for component in &model.components {
        let details = details([], [("unprompted", component.unprompted)]);
        lines.push(line(&["model", "component", &component.name], details));
    }
    for window in &model.windows {
        let start = ["model", "window", &window.name, &window.component];
        let flags = [("open-at-start", window.open_at_start)];
        lines.push(line(&start, details([("within", &window.within)], flags)));
    }
    for event in &model.events {
        let kind = event.kind.to_string();
        let start = ["model", "event", &event.id, &event.component, &kind];
        let values = [("within", &event.within), ("opens", &event.opens)];
        let flags = [
            ("maybe", event.maybe),
            ("closes-window", event.closes_window),
            ("closes-dialog", event.closes_dialog),
            ("global", event.global),
        ];
        lines.push(line(&start, details(values, flags)));
    }
    if let Some(graph) = &model.graph {
        lines.extend(graph.start.iter().map(|id| join(["model", "start", id])));
        for (first, followers) in &graph.follows {
            let edge = |second: &String| join(["model", "edge", first, second]);
            lines.extend(followers.iter().map(edge));
        }
    }
    lines
}

/// The name and value of each option that has one, then the flags that are set.
fn details<'a, const V: usize, const F: usize>(
    values: [(&'a str, &'a Option<String>); V],
    flags: [(&'a str, bool); F],
) -> Vec<&'a str> {
    let values = values.into_iter();
    let values = values.filter_map(|(name, value)| Some([name, value.as_deref()?]));
    let flags = flags
        .into_iter()
        .filter_map(|(name, set)| set.then_some(name));
    values.flatten().chain(flags).collect()
}

fn line<T: AsRef<str>>(start: &[&str], rest: impl AsRef<[T]>) -> String {
    let rest = rest.as_ref().iter().map(AsRef::as_ref);
    join(start.iter().copied().chain(rest))
}
