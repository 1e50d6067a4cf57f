//! What a user can do in an application, and its figures leave out.

use eventcov_model::Location;
use eventcov_model::report::{MismatchCause, UnannotatedKind};

use super::tested::Tested;

/// Stands for the name of whatever may hide in code that the audit could not read.
const UNSEARCHED: &str = "(unsearched)";

/// One such thing, as a baseline knows it: with no file and no line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Omission {
    pub(super) kind: OmissionKind,
    /// The function around it, or for a skip the start of its id.
    pub(super) place: String,
    pub(super) name: String,
    /// The reason for a skip.
    pub(super) reason: String,
    /// How many buttons it stands for.
    pub(super) count: usize,
    pub(super) fingerprint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum OmissionKind {
    Skipped,
    /// A site with no annotation, or code that could not be searched.
    Unannotated,
    /// A read of input that the finder does not know.
    Input,
    /// A site that a `cfg` removes from this build.
    Unbuilt,
    /// A control that a test had on screen, and that no event owns.
    Control,
    /// A `forwards` that no test has seen lead to an event.
    Forwards,
    /// Several buttons that are one event.
    Merged,
    /// A choice that `each` lacks.
    Unlisted,
}

/// An omission of this run, with what to tell its author.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) omission: Omission,
    pub(super) location: Location,
    pub(super) message: String,
    pub(super) fix: String,
}

impl OmissionKind {
    pub(super) const ALL: [Self; 8] = [
        Self::Skipped,
        Self::Unannotated,
        Self::Input,
        Self::Unbuilt,
        Self::Control,
        Self::Forwards,
        Self::Merged,
        Self::Unlisted,
    ];

    /// The first word of its lines in a baseline.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Unannotated => "unannotated",
            Self::Input => "input",
            Self::Unbuilt => "unbuilt",
            Self::Control => "control",
            Self::Forwards => "forwards",
            Self::Merged => "merged",
            Self::Unlisted => "unlisted",
        }
    }

    /// Whether it is a site that could be an event, with the name and the code that this would have.
    pub(super) fn is_one_site(self) -> bool {
        !matches!(self, Self::Control | Self::Merged | Self::Unlisted)
    }

    pub(super) fn is_in_first_version(self) -> bool {
        matches!(self, Self::Skipped | Self::Unannotated)
    }
}

impl Omission {
    pub(super) fn new(kind: OmissionKind, place: &str, name: &str) -> Self {
        Self {
            kind,
            place: place.to_owned(),
            name: name.to_owned(),
            reason: String::new(),
            count: 1,
            fingerprint: None,
        }
    }

    pub(super) fn skip(id: &str, reason: &str) -> Self {
        let (place, name) = split_id(id);
        Self {
            reason: reason.to_owned(),
            ..Self::new(OmissionKind::Skipped, place, name)
        }
    }

    /// The id that a skipped site's event would have.
    pub(super) fn id(&self) -> String {
        match self.place.as_str() {
            "" => self.name.clone(),
            place => format!("{place}.{}", self.name),
        }
    }
}

/// The start of an id, and the name that ends it. A label such as `...` is a name too.
pub(super) fn split_id(id: &str) -> (&str, &str) {
    let dot = match id.trim_end_matches('.').len() {
        length if length < id.len() => Some(length),
        _ => id.rfind('.'),
    };
    let dot = dot.filter(|&dot| dot > 0);
    dot.map_or(("", id), |dot| (&id[..dot], &id[dot + 1..]))
}

impl Tested<'_> {
    pub(super) fn omissions(self) -> Vec<Found> {
        let mut all = Vec::new();
        let mut add = |omission: Omission, location: &Location, message: String, fix: &str| {
            // A control's place is only near it.
            let fingerprint = self.fingerprint(location).map(str::to_owned);
            let fingerprint = fingerprint.filter(|_| omission.kind != OmissionKind::Control);
            all.push(Found {
                omission: Omission {
                    fingerprint,
                    ..omission
                },
                location: location.clone(),
                message,
                fix: fix.to_owned(),
            });
        };
        for site in &self.report.unannotated {
            let (kind, what) = match site.kind {
                UnannotatedKind::Direct => (
                    OmissionKind::Unannotated,
                    "looks like an event, and has no annotation",
                ),
                UnannotatedKind::Indirect => (OmissionKind::Input, "takes input, and is no event"),
                UnannotatedKind::NotBuilt => (
                    OmissionKind::Unbuilt,
                    "is removed from this build by a `cfg`",
                ),
                UnannotatedKind::UnlistedLabel => {
                    (OmissionKind::Unlisted, "is a choice that `each` lacks")
                }
                UnannotatedKind::Control => {
                    (OmissionKind::Control, "is a control that no event owns")
                }
            };
            let (function, name) = (site.function.as_deref().unwrap_or_default(), &site.name);
            let omission = Omission::new(kind, function, name);
            add(
                omission,
                &site.location,
                format!("`{name}` {what}"),
                &site.fix,
            );
        }
        for site in &self.report.merged {
            let buttons = match site.buttons {
                0 => "several".to_owned(),
                count => count.to_string(),
            };
            add(
                Omission {
                    count: site.buttons,
                    ..Omission::new(OmissionKind::Merged, &site.function, &site.name)
                },
                &site.location,
                format!(
                    "`{}` is one event for {buttons} buttons, so a test of one counts for all",
                    site.name
                ),
                "give each its own event, with `each` or a `name`",
            );
        }
        for site in self.report.forwards.iter().filter(|it| !it.led_to_event) {
            add(
                Omission::new(OmissionKind::Forwards, &site.function, &site.name),
                &site.location,
                "no test shows that this `forwards` leads to an event".to_owned(),
                "use it in a test, or remove the `forwards`",
            );
        }
        let audit = self.source.and_then(|source| source.audit.as_ref());
        for warning in audit.into_iter().flat_map(|audit| &audit.unsearched) {
            add(
                Omission::new(OmissionKind::Unannotated, "", UNSEARCHED),
                &(warning.location.clone()).unwrap_or_else(|| Location::new("Cargo.toml", 1)),
                "this code could not be searched".to_owned(),
                &format!("{}; {}", warning.message, warning.fix),
            );
        }
        for site in &self.report.skipped {
            add(
                Omission::skip(&site.id, &site.reason),
                &site.location,
                format!("`{}` is newly skipped: {}", site.id, site.reason),
                "remove the `skip` and test it",
            );
        }
        let mismatches = self.report.mismatches.iter();
        for mismatch in mismatches.filter(|it| it.cause == MismatchCause::UnlistedLabel) {
            let Some(location) = &mismatch.location else {
                continue;
            };
            // The label itself may be the user's data, so the site is known by its first event.
            let mut events = self.model().file().events.iter();
            let first = events.find(|event| event.locations.contains(location));
            let (place, name) = split_id(first.map_or("", |event| &event.id));
            let omission = Omission::new(OmissionKind::Unlisted, place, name);
            add(omission, location, mismatch.message.clone(), &mismatch.fix);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_splits_before_its_name_and_joins_again() {
        for (id, name) in [
            ("Main.file.open", "open"),
            ("Main..", "."),
            ("Main....", "..."),
            ("plain", "plain"),
            (".a", ".a"),
        ] {
            assert_eq!(split_id(id).1, name);
            assert_eq!(Omission::skip(id, "").id(), id);
        }
    }
}
