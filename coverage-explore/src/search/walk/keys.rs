//! The keys that a walk presses.

use eventcov_model::exploration::Undo;
use rustc_hash::FxHashMap;

use crate::application::Application;
use crate::input::common_keys;

const NAVIGATION: &str = "Tab Enter Space Escape Delete Backspace ArrowUp ArrowDown ArrowLeft ArrowRight Home End PageUp PageDown";
/// Those of any text field or list.
const EDITING: [&str; 5] = ["Ctrl+A", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y", "F2"];
/// The window system turns these into commands, and no application sees them as keys.
const COMMANDS: [&str; 3] = ["Ctrl+C", "Ctrl+X", "Ctrl+V"];

/// Each chord, with its share of the presses before anything is known of it.
pub(super) fn chords(app: &Application) -> Vec<(String, f32)> {
    let navigation = |held: &[&str]| {
        let chords = held
            .iter()
            .flat_map(|held| NAVIGATION.split(' ').map(move |key| format!("{held}{key}")));
        chords.collect::<Vec<_>>()
    };
    let mut mentioned = app.settings.keys.clone();
    mentioned.extend(
        app.events()
            .filter_map(|event| app.entry(event).shortcut.clone()),
    );
    mentioned.extend(app.settings.rules.undo.iter().filter_map(|way| match way {
        Undo::Keys(keys) => Some(keys.clone()),
        _ => None,
    }));
    // The modifiers of a key may stand anywhere in the source.
    let bare = mentioned.iter().filter(|it| !it.contains('+'));
    let variants = bare.flat_map(|key| {
        ["Ctrl+", "Shift+", "Alt+", "Ctrl+Shift+"].map(|held| format!("{held}{key}"))
    });
    let groups = [
        (variants.collect(), 0.1),
        (mentioned, 0.35),
        (
            [navigation(&[""]), EDITING.map(str::to_owned).into()].concat(),
            0.3,
        ),
        (navigation(&["Shift+", "Ctrl+"]), 0.15),
        (
            [navigation(&["Alt+", "Ctrl+Shift+"]), common_keys()].concat(),
            0.2,
        ),
    ];
    let mut shares = FxHashMap::<String, f32>::default();
    for (group, share) in groups {
        let each = share / group.len() as f32;
        group
            .into_iter()
            .for_each(|chord| *shares.entry(chord).or_default() += each);
    }
    let mut chords = Vec::from_iter(
        shares
            .into_iter()
            .filter(|(chord, _)| !COMMANDS.contains(&&**chord)),
    );
    chords.sort_by(|a, b| a.0.cmp(&b.0));
    chords
}
