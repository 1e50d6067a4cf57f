//! What can be wrong with a model's file before any name in it is looked up.

use crate::diagnostic::brief;
use crate::{Diagnostic, EventEntry, Kind, ModelFile, limits};

/// Refuses a file of another version, or one beyond the limits.
pub(super) fn check_envelope(file: &ModelFile) -> Result<(), Diagnostic> {
    ModelFile::FORMAT.check(file.version)?;
    limits::check("events", file.events.len(), limits::EVENTS)?;
    let follows = file.graph.iter().flat_map(|graph| graph.follows.values());
    limits::check("pairs", follows.map(Vec::len).sum(), limits::GRAPH_PAIRS)?;
    limits::check("windows", file.windows.len(), limits::WINDOWS)?;

    let events = file.events.iter().flat_map(|event| {
        [&event.id, &event.component].map(|name| (name, event.locations.first()))
    });
    let windows = file
        .windows
        .iter()
        .map(|window| (&window.name, window.location.as_ref()));
    let components = file
        .components
        .iter()
        .map(|component| (&component.name, component.location.as_ref()));
    for (name, location) in events
        .chain(windows)
        .chain(components)
        .chain([(&file.root, None)])
    {
        let error = match name.len() {
            0 => Diagnostic::error("an id or a name is empty", "give it a name"),
            bytes if bytes > limits::NAME_BYTES => Diagnostic::error(
                format!(
                    "the name `{}` has {bytes} bytes, and the limit is {}",
                    brief(name),
                    limits::NAME_BYTES
                ),
                "give it a shorter name",
            ),
            _ => continue,
        };
        return Err(error.at(location.cloned()));
    }
    Ok(())
}

/// The options of an event that do not go with its kind.
pub(super) fn conflicts(event: &EventEntry, in_root: bool) -> impl Iterator<Item = Diagnostic> {
    let EventEntry { id, kind, .. } = event;
    let shows_or_opens = matches!(kind, Kind::RestrictedFocus | Kind::UnrestrictedFocus);
    let rules = [
        (
            event.opens.is_some() && !shows_or_opens,
            "has `opens`",
            "remove `opens`, or make it restricted-focus to open a dialog or unrestricted-focus to show a window",
        ),
        (
            event.opens.is_none() && *kind == Kind::RestrictedFocus,
            "names no dialog",
            "name the dialog in `opens`",
        ),
        (
            event.opens.is_none() && *kind == Kind::UnrestrictedFocus,
            "names no window",
            "name the window that it shows",
        ),
        (
            event.maybe && !matches!(kind, Kind::RestrictedFocus | Kind::Termination),
            "has `maybe`",
            "remove `maybe`, which is for events that open or close a dialog",
        ),
        (
            event.closes_window
                && !matches!(kind, Kind::SystemInteraction | Kind::UnrestrictedFocus),
            "has `closes_window`",
            "remove `closes_window`, which is for system-interaction and unrestricted-focus events",
        ),
        (
            event.closes_dialog && *kind != Kind::RestrictedFocus,
            "has `closes_dialog`",
            "remove `closes_dialog`, which is for a restricted-focus event whose dialog replaces its own; a termination closes its dialog anyway",
        ),
        (
            event.closes_dialog && *kind == Kind::RestrictedFocus && in_root,
            "has `closes_dialog` in the root, which no dialog can replace",
            "remove `closes_dialog`, or move the event into its dialog",
        ),
    ];
    rules
        .into_iter()
        .filter(|&(broken, ..)| broken)
        .map(move |(_, what, fix)| {
            Diagnostic::error(format!("the {kind} event `{id}` {what}"), fix)
                .at(event.locations.first().cloned())
        })
}
