//! The kinds of mismatch, each with the annotation that would fix it.

use eventcov_protocol::trace::Occurrence;

use super::Event;
use crate::annotations::{Assembly, Site, SiteKey};
use crate::report::{Mismatch, MismatchCause};
use crate::{EventEntry, Kind};

/// One cause. Everything that it explains is counted under it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finding {
    /// With the dialog, if it is known.
    InOtherDialog(Event, Option<String>),
    BehindDialog(Event),
    /// The dialog of this name has no modal layer, and was still drawn.
    BehindWindow(Event, String),
    InOtherMenu {
        event: Event,
        menu: Event,
    },
    WithoutMenu(Event),
    DidNotOpen(Event),
    DidNotClose(Event),
    UndeclaredOpening(Event, String),
    UndeclaredClosing(Event),
    /// A termination was followed by an event from beneath the dialog of its opener.
    ClosedBoth {
        event: Event,
        opener: Event,
    },
    UnexpectedPair(Event, Event),
    OnlyInside {
        inner: Event,
        outer: Event,
    },
    ForeignType(SiteKey),
    UnlistedLabel(SiteKey, Option<String>),
    UnplacedPart(SiteKey),
}

impl Finding {
    /// Whether it rests on something that was not drawn, or did not happen.
    pub(super) fn is_of_an_absence(&self) -> bool {
        !matches!(
            self,
            Self::InOtherDialog(..)
                | Self::BehindDialog(_)
                | Self::InOtherMenu { .. }
                | Self::UnlistedLabel(..)
        )
    }

    /// The mismatch, with no count and no tests yet.
    pub(super) fn describe(&self, assembly: &Assembly) -> Mismatch {
        use MismatchCause as Cause;

        let model = assembly.model_file();
        let entry = |event: &Event| &model.events[*event];
        let id = |event: &Event| &entry(event).id;
        // The location is that of the first event, whose annotation the fix is for.
        let of_events = |cause, events: &[&Event], message, fix: &str| Mismatch {
            cause,
            message,
            events: events.iter().map(|event| id(event).clone()).collect(),
            location: entry(events[0]).locations.first().cloned(),
            fix: fix.to_owned(),
            count: 0,
            tests: Vec::new(),
        };
        let of_site = |cause, site: &SiteKey, message, fix: &str| Mismatch {
            cause,
            message,
            events: assembly
                .events_of(*site, &[])
                .take(1)
                .map(|event| event.id.clone())
                .collect(),
            location: assembly.site(*site).map(Site::location),
            fix: fix.to_owned(),
            count: 0,
            tests: Vec::new(),
        };

        match self {
            Self::InOtherDialog(event, dialog) => of_events(
                Cause::WrongComponent,
                &[event],
                match dialog {
                    Some(dialog) => format!("`{}` was drawn in the dialog `{dialog}`", id(event)),
                    None => format!("`{}` was drawn in a modal dialog", id(event)),
                },
                &format!("add `component = {:?}`", dialog.as_deref().unwrap_or("…")),
            ),
            Self::BehindDialog(event) => of_events(
                Cause::WrongComponent,
                &[event],
                format!(
                    "`{}` fired while a modal dialog was open above it",
                    id(event)
                ),
                "add `global` if it is meant to stay live, or the dialog's `component` if it is in it",
            ),
            Self::BehindWindow(event, dialog) => of_events(
                Cause::WrongComponent,
                &[event],
                format!("`{}` fired behind `{dialog}`, which was open", id(event)),
                &format!(
                    "if `{dialog}` is meant to block the rest, draw it as a `Modal` or disable the \
                     rest; if not, declare it a `window`, or add `global` to this event"
                ),
            ),
            Self::InOtherMenu { event, menu } => of_events(
                Cause::WrongMenu,
                &[event, menu],
                format!("`{}` was drawn in the menu `{}`", id(event), id(menu)),
                &format!(
                    "add `within = {0:?}`, or `menu = {0:?}` to its function's `#[component]`",
                    path(entry(menu), id(menu))
                ),
            ),
            Self::WithoutMenu(event) => of_events(
                Cause::WrongMenu,
                &[event],
                format!(
                    "`{}` fired while its menu `{}` was not known to be open",
                    id(event),
                    entry(event).within.as_deref().unwrap_or_default()
                ),
                "give each shortcut or button that fires it an event of its own, or correct `within`",
            ),
            Self::DidNotOpen(event) => of_events(
                Cause::DidNotOpen,
                &[event],
                format!(
                    "`{}` did not open `{}`",
                    id(event),
                    entry(event).opens.as_deref().unwrap_or_default()
                ),
                "add `maybe` if it opens the dialog only sometimes, or remove `opens`",
            ),
            Self::DidNotClose(event) => of_events(
                Cause::DidNotClose,
                &[event],
                format!("`{}` did not close `{}`", id(event), entry(event).component),
                "add `maybe` if it closes only sometimes",
            ),
            Self::UndeclaredOpening(event, dialog) => of_events(
                Cause::UnexpectedPair,
                &[event],
                format!("`{dialog}` was open after `{}`", id(event)),
                &match entry(event).kind {
                    Kind::RestrictedFocus => {
                        format!("correct `opens`, or declare `{dialog}` `unprompted`")
                    }
                    _ => format!("add `opens = {dialog:?}`, or declare `{dialog}` `unprompted`"),
                },
            ),
            Self::UndeclaredClosing(event) => of_events(
                Cause::UnexpectedPair,
                &[event],
                format!(
                    "`{}` was closed after `{}`",
                    entry(event).component,
                    id(event)
                ),
                "add `closes_dialog`, or mark whatever else closed the dialog with `dismiss`",
            ),
            Self::ClosedBoth { event, opener } => {
                let outer = &entry(opener).component;
                of_events(
                    Cause::UnexpectedPair,
                    &[event],
                    format!("`{outer}` was closed too after `{}`", id(event)),
                    &format!(
                        "if it closes both dialogs, add `closes_dialog` to `{}`, and `opens = \
                         {outer:?}` to each event that goes back to `{outer}`; or else annotate \
                         what closed `{outer}`",
                        id(opener)
                    ),
                )
            }
            Self::UnexpectedPair(first, second) => of_events(
                Cause::UnexpectedPair,
                &[first, second],
                format!("`{}` followed `{}`", id(second), id(first)),
                &match &entry(second).within {
                    Some(window) => format!(
                        "add `shows = {:?}` to what shows that window",
                        path(entry(second), window)
                    ),
                    None => "annotate the event that comes between them".to_owned(),
                },
            ),
            Self::OnlyInside { inner, outer } => of_events(
                Cause::OnlyInside,
                &[outer, inner],
                format!("`{}` only ever ran inside `{}`", id(inner), id(outer)),
                &format!("add `forwards` to `{}` if it only hands on", id(outer)),
            ),
            Self::ForeignType(site) => of_site(
                Cause::NotAWidget,
                site,
                "this looks like a widget's event, but its type is not egui's `Response`"
                    .to_owned(),
                "add `#[event(skip = \"not a widget\")]`",
            ),
            Self::UnlistedLabel(site, Some(label)) if label == Occurrence::WITHHELD => of_site(
                Cause::UnlistedLabel,
                site,
                "this had a label that `each` does not list, with text that a test typed"
                    .to_owned(),
                "remove `each` if the labels are data, or add `label = …` with a fixed one",
            ),
            Self::UnlistedLabel(site, Some(label)) => of_site(
                Cause::UnlistedLabel,
                site,
                format!("this had the label {label:?}, which `each` does not list"),
                &format!("add {label:?} to `each`"),
            ),
            Self::UnlistedLabel(site, None) => of_site(
                Cause::UnlistedLabel,
                site,
                "this has `each`, and fired with no label".to_owned(),
                "add `label = …`, with an expression that gives one of the labels",
            ),
            Self::UnplacedPart(site) => of_site(
                Cause::UnplacedPart,
                site,
                "this event of a part fired outside any scope that uses the part".to_owned(),
                "put `#[scope(uses = \"…\", name = \"…\")]` where the part is drawn",
            ),
        }
    }
}

/// A menu's or window's id as the annotation of `event` would spell it.
pub(super) fn path<'a>(event: &EventEntry, id: &'a str) -> &'a str {
    id.strip_prefix(&event.component)
        .and_then(|rest| rest.strip_prefix('.'))
        .unwrap_or(id)
}
