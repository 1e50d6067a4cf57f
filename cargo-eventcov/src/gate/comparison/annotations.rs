//! The gate that keeps widgets in the model.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Comparison;
use crate::gate::omissions::{Found, Omission, OmissionKind, split_id};
use crate::gate::{ACCEPT, Failure, Gate, Status};
use crate::support::wording::counted;

const NAME: &str = "annotations";

pub(super) fn judge(comparison: &Comparison<'_>) -> Gate {
    if comparison.now.source.is_none() {
        let summary = "a model file has no source to search".to_owned();
        return Gate {
            status: Status::Skipped,
            ..comparison.now.gate(NAME, summary, [])
        };
    }
    let dropped = Dropped::of(comparison);
    let omitted = comparison.new_omissions.iter().map(|found| Failure {
        message: match dropped.id_of(&found.omission) {
            Some(id) => format!("`{id}` dropped out of the model, but its widget remains"),
            None => found.message.clone(),
        },
        location: Some(found.location.clone()),
        fix: Some(format!("{}, {ACCEPT}", found.fix)),
        ..Failure::default()
    });
    let mut failures = bare_handlers(comparison);
    failures.extend(joined_events(comparison).into_iter().chain(omitted));
    let summary = match failures.len() {
        0 => "no new site is left out of the model".to_owned(),
        count => format!("{} newly left out of the model", counted(count, "site")),
    };
    comparison.now.gate(NAME, summary, failures)
}

/// The omissions that the baseline does not excuse.
pub(super) fn new_omissions(comparison: &Comparison<'_>) -> Vec<Found> {
    let (known, now) = (&comparison.then.omissions, comparison.now.omissions());
    unexcused(
        known,
        now,
        &Dropped::of(comparison),
        comparison.is_first_version,
    )
}

/// The ids of the events that have left the model.
#[derive(Default)]
struct Dropped<'a> {
    by_name: HashMap<&'a str, &'a str>,
    by_fingerprint: HashMap<&'a str, &'a str>,
}

impl<'a> Dropped<'a> {
    fn of(comparison: &'a Comparison<'_>) -> Self {
        let mut dropped = Self::default();
        for id in comparison.renames.removed() {
            dropped.by_name.insert(split_id(id).1, id);
            let sites = comparison.then.fingerprints.get(id).into_iter().flatten();
            (dropped.by_fingerprint).extend(sites.map(|it| (it.as_str(), id)));
        }
        dropped
    }

    /// The event whose code an omission has.
    fn with_code_of(&self, omission: &Omission) -> Option<&'a str> {
        let id = self.by_fingerprint.get(omission.fingerprint.as_deref()?);
        id.copied().filter(|_| omission.kind.is_one_site())
    }

    /// The event that an omission may well be.
    fn id_of(&self, omission: &Omission) -> Option<&'a str> {
        let namesake = self.by_name.get(&*omission.name).copied();
        let namesake = namesake.filter(|_| omission.kind.is_one_site());
        namesake.or_else(|| self.with_code_of(omission))
    }
}

/// What an omission must share with one of the baseline.
type Likeness = fn(&Omission) -> Option<Vec<&str>>;

/// Each omission of the baseline excuses one: in its own place, or else moved or reworded.
fn unexcused(
    known: &[Omission],
    mut new: Vec<Found>,
    dropped: &Dropped<'_>,
    is_first_version: bool,
) -> Vec<Found> {
    let mut known = Vec::from_iter(known);
    let mut excused = excuse(&mut known, &mut new, |it| {
        Some(vec![&it.place, &it.name, it.fingerprint.as_ref()?])
    });
    // What is like an event that has gone does not pass for something else that changed or moved.
    let has_its_code = |found: &mut Found| dropped.with_code_of(&found.omission).is_some();
    let mut failed = Vec::from_iter(new.extract_if(.., has_its_code));
    excused.extend(excuse(&mut known, &mut new, |it| {
        Some(vec![&it.place, &it.name])
    }));
    failed.extend(new.extract_if(.., |found| dropped.id_of(&found.omission).is_some()));
    excuse(&mut known, &mut new, |it| {
        Some(vec![it.fingerprint.as_ref()?])
    });
    // The name of a `forwards` says only where it is drawn.
    excuse(&mut known, &mut new, |it| {
        (it.kind != OmissionKind::Forwards).then(|| vec![&*it.name])
    });
    if is_first_version {
        // That version lacks the other kinds, and what the finder has since learnt to see under a
        // `skip`. It has one line for several skips of one id.
        new.retain(|it| it.omission.kind.is_in_first_version());
        let by_reason: Likeness = |it| (!it.reason.is_empty()).then(|| vec![&*it.reason]);
        excused.extend(excuse(&mut known, &mut new, by_reason));
        let skip = |it: &Found| {
            let (place, reason) = (&it.omission.place, &it.omission.reason);
            (!reason.is_empty()).then(|| (place.clone(), reason.clone()))
        };
        let skips: HashSet<_> = excused.iter().filter_map(skip).collect();
        new.retain(|it| skip(it).is_none_or(|skip| !skips.contains(&skip)));
    }
    failed.extend(new);
    failed.sort_by(|a, b| a.location.cmp(&b.location));
    failed
}

/// Takes from both lists those that are alike, and returns the new ones among them.
fn excuse(known: &mut Vec<&Omission>, new: &mut Vec<Found>, likeness: Likeness) -> Vec<Found> {
    let key = |it: &Omission| {
        Some((
            it.kind,
            Vec::from_iter(likeness(it)?.into_iter().map(str::to_owned)),
        ))
    };
    let mut stock = HashMap::<_, Vec<_>>::new();
    for omission in known.drain(..) {
        stock.entry(key(omission)).or_default().push(omission);
    }
    let mut take = |found: &mut Found| {
        let now = &found.omission;
        let alike = stock.get_mut(&Some(key(now)?))?;
        let enough = (0..alike.len()).filter(|&it| alike[it].count >= now.count);
        let best =
            enough.min_by_key(|&it| (alike[it].fingerprint != now.fingerprint, alike[it].count));
        Some(alike.remove(best?))
    };
    let excused = new.extract_if(.., |found| take(found).is_some()).collect();
    known.extend(stock.into_values().flatten());
    // The order of a hash map must decide nothing.
    known.sort_by_key(|it| (&it.place, &it.name, &it.fingerprint));
    excused
}

/// The functions and variants that were events, and are still there without their annotation.
fn bare_handlers(comparison: &Comparison<'_>) -> Vec<Failure> {
    let plain = comparison.now.plain_definitions();
    let handlers = comparison.then.handlers.iter();
    let removed = handlers.filter(|(id, _)| !comparison.renames.is_carried(id));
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

/// The events whose code is now one of several sites of another event.
fn joined_events(comparison: &Comparison<'_>) -> Vec<Failure> {
    let (then, renames) = (&comparison.then.fingerprints, &comparison.renames);
    let removed = Dropped::of(comparison).by_fingerprint;
    let model = comparison.now.model();
    let mut failures = Vec::new();
    for (id, sites) in comparison
        .fingerprints
        .iter()
        .filter(|(_, it)| it.len() > 1)
    {
        let before = renames.old_id(id).and_then(|id| then.get(id));
        if before.is_some_and(|before| before.len() >= sites.len()) {
            continue;
        }
        let place = model
            .find_event(id)
            .and_then(|it| model.event(it).location());
        let joined: BTreeSet<_> = sites.iter().filter_map(|it| removed.get(&**it)).collect();
        failures.extend(joined.into_iter().map(|old| Failure {
            message: format!("`{old}` is merged into `{id}`, so a test of one counts for both"),
            location: place.cloned(),
            fix: Some(format!("give each its own `name`, {ACCEPT}")),
            ..Failure::default()
        }));
    }
    failures
}

#[cfg(test)]
mod tests {
    use eventcov_model::Location;

    use super::*;

    /// Each is `kind place name`, and then a fingerprint, a count or a skip's reason. `dropped`
    /// holds names and fingerprints.
    fn new(known: &[&str], now: &[&str], dropped: &[&str], is_first_version: bool) -> Vec<String> {
        let omission = |text: &&str| {
            let words = Vec::from_iter(text.split(' '));
            let mut kinds = OmissionKind::ALL.into_iter();
            let kind = kinds.find(|it| it.name() == words[0]).unwrap();
            let mut omission = Omission::new(kind, words[1], words[2]);
            match (kind, words.get(3)) {
                (OmissionKind::Merged, Some(count)) => omission.count = count.parse().unwrap(),
                (OmissionKind::Skipped, Some(&reason)) => omission.reason = reason.into(),
                (_, rest) => omission.fingerprint = rest.map(|&it| it.into()),
            }
            omission
        };
        let found = |text: &&str| Found {
            omission: omission(text),
            location: Location::new("a.rs", 1),
            message: (*text).into(),
            fix: String::new(),
        };
        let known = Vec::from_iter(known.iter().map(omission));
        let dropped: HashMap<_, _> = dropped.iter().map(|&it| (it, "")).collect();
        let dropped = Dropped {
            by_name: dropped.clone(),
            by_fingerprint: dropped,
        };
        let now = now.iter().map(found).collect();
        let new = unexcused(&known, now, &dropped, is_first_version);
        new.into_iter().map(|it| it.message).collect()
    }

    const NONE: [&str; 0] = [];
    const IN_F: &str = "unannotated f ok 1";
    const IN_G: &str = "unannotated g ok 2";

    #[test]
    fn a_known_site_may_move_or_be_reworded_but_not_multiply() {
        assert_eq!(new(&[IN_F], &[IN_G], &[], false), NONE);
        assert_eq!(new(&[IN_F], &["unannotated g yes 1"], &[], false), NONE);
        assert_eq!(new(&[IN_F], &[IN_G, IN_F], &[], false), [IN_G]);
        assert_eq!(new(&[IN_F], &[IN_F, IN_F], &[], false), [IN_F]);
        for other in ["unannotated f yes 2", "unbuilt f ok 1"] {
            assert_eq!(new(&[IN_F], &[other], &[], false), [other]);
        }
    }

    #[test]
    fn a_dropped_event_does_not_pass_for_a_moved_site() {
        assert_eq!(new(&[IN_F], &[IN_G], &["ok"], false), [IN_G]);
        assert_eq!(new(&[IN_F], &[IN_F], &["ok"], false), NONE);
        let [old, hiding] = ["forwards f Main 1", "forwards f Main 2"];
        assert_eq!(new(&[old], &[hiding], &[], false), NONE);
        assert_eq!(new(&[old], &[hiding], &["2"], false), [hiding]);
        assert_eq!(new(&[old], &[old], &["1"], false), NONE);
    }

    #[test]
    fn merged_buttons_may_become_fewer_but_not_more() {
        let [two, three] = ["merged f b 2", "merged f b 3"];
        assert_eq!(new(&[three], &[two], &[], false), NONE);
        assert_eq!(new(&[two], &[three], &[], false), [three]);
    }

    #[test]
    fn the_first_version_is_asked_only_what_it_could_know() {
        let [unbuilt, skip] = ["unbuilt f undo", "skipped Main tick timer"];
        assert_eq!(new(&[], &[unbuilt, IN_F, skip], &[], true), [IN_F, skip]);
        assert_eq!(new(&[], &[unbuilt], &["undo"], true), [unbuilt]);
        let found_since = ["skipped Main wheel timer", "skipped Main zoom timer"];
        assert_eq!(new(&[skip], &found_since, &[], true), NONE);
        assert_eq!(new(&[skip], &found_since, &[], false), found_since);
    }
}
