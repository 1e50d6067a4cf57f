//! Keys as annotations spell them: `Ctrl+Shift+S`.

use std::fmt;

use egui::{Key, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chord {
    pub(crate) modifiers: Modifiers,
    pub(crate) key: Key,
}

/// Outside macOS, the Ctrl key is both of egui's modifiers.
const CTRL: Modifiers = Modifiers::CTRL.plus(Modifiers::COMMAND);

impl Chord {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut modifiers = Modifiers::NONE;
        let mut rest = text.trim();
        while let Some((name, tail)) = rest.split_once('+').filter(|(name, _)| !name.is_empty()) {
            modifiers |= match name.trim().to_ascii_lowercase().as_str() {
                "ctrl" | "control" => CTRL,
                "cmd" | "command" => CTRL.plus(Modifiers::MAC_CMD),
                "shift" => Modifiers::SHIFT,
                "alt" | "option" => Modifiers::ALT,
                _ => return None,
            };
            rest = tail.trim_start();
        }
        let is_named = |key: &Key| format!("{key:?}").eq_ignore_ascii_case(rest);
        let key = Key::from_name(rest).or_else(|| Key::ALL.iter().copied().find(is_named))?;
        Some(Self { modifiers, key })
    }
}

/// Writes the call of kittest that presses the keys.
impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { modifiers, key } = *self;
        if modifiers.is_none() {
            write!(f, "key_press(Key::{key:?})")
        } else {
            write!(f, "key_press_modifiers({}, Key::{key:?})", code(modifiers))
        }
    }
}

/// The expression for these modifiers.
pub(crate) fn code(modifiers: Modifiers) -> String {
    let names = [
        (modifiers.is_none(), "NONE"),
        (modifiers.ctrl, "CTRL"),
        (modifiers.command, "COMMAND"),
        (modifiers.mac_cmd, "MAC_CMD"),
        (modifiers.alt, "ALT"),
        (modifiers.shift, "SHIFT"),
    ];
    let held = names.iter().filter(|(is_held, _)| *is_held);
    let held: Vec<_> = held.map(|(_, name)| format!("Modifiers::{name}")).collect();
    held.join(" | ")
}

/// The keys to try on an event whose annotation names none, the likeliest first.
pub(crate) fn guesses() -> Vec<String> {
    let plain = "Enter Delete Backspace Space ArrowUp ArrowDown ArrowLeft ArrowRight Home End PageUp PageDown Insert";
    let characters = || ('A'..='Z').chain('0'..='9').chain(['+', '-']);
    let mut keys = vec!["Escape".to_owned()];
    keys.extend(characters().map(|key| format!("Ctrl+{key}")));
    keys.extend(plain.split(' ').map(str::to_owned));
    keys.extend((1..=12).map(|number| format!("F{number}")));
    for modifiers in ["Ctrl+Shift+", "Alt+", ""] {
        keys.extend(characters().map(|key| format!("{modifiers}{key}")));
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_are_read_as_people_write_them() {
        let code = |text| Chord::parse(text).map(|chord| chord.to_string());
        assert_eq!(code("F5").unwrap(), "key_press(Key::F5)");
        assert_eq!(code("+").unwrap(), "key_press(Key::Plus)");
        assert_eq!(
            code("alt + arrowleft").unwrap(),
            "key_press_modifiers(Modifiers::ALT, Key::ArrowLeft)"
        );
        assert_eq!(
            code("Ctrl++").unwrap(),
            "key_press_modifiers(Modifiers::CTRL | Modifiers::COMMAND, Key::Plus)"
        );
        for nonsense in ["", "Ctrl+", "Hyper+A", "Ctrl+Banana"] {
            assert_eq!(code(nonsense), None, "{nonsense}");
        }
    }

    #[test]
    fn every_guess_is_a_chord() {
        assert!(guesses().iter().all(|keys| Chord::parse(keys).is_some()));
    }
}
