//! Keys as annotations spell them: `Ctrl+Shift+S`.

/// The modifier keys that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Ctrl or Command, which egui treats alike for most shortcuts.
    pub ctrl: bool,
    /// It is the Command key of a Mac.
    pub mac_cmd: bool,
    /// Alt or Option.
    pub alt: bool,
    /// Shift.
    pub shift: bool,
}

impl Modifiers {
    /// The constants of egui's `Modifiers` that make these.
    pub fn constants(self) -> impl Iterator<Item = &'static str> {
        let all = [
            (self.ctrl, "CTRL"),
            (self.ctrl, "COMMAND"),
            (self.mac_cmd, "MAC_CMD"),
            (self.alt, "ALT"),
            (self.shift, "SHIFT"),
        ];
        (all.into_iter()).filter_map(|(is_down, name)| is_down.then_some(name))
    }
}

/// A key with its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord<'a> {
    /// The modifiers that it names.
    pub modifiers: Modifiers,
    /// All that follows them, which may name no key.
    pub key: &'a str,
}

impl<'a> Chord<'a> {
    /// Reads a chord as people write it.
    pub fn parse(text: &'a str) -> Self {
        let (mut modifiers, mut key) = (Modifiers::default(), text.trim());
        while let Some((name, rest)) = key.split_once('+') {
            match &*name.trim().to_ascii_lowercase() {
                "ctrl" | "control" => modifiers.ctrl = true,
                "cmd" | "command" => (modifiers.ctrl, modifiers.mac_cmd) = (true, true),
                "alt" | "option" => modifiers.alt = true,
                "shift" => modifiers.shift = true,
                _ => break,
            }
            key = rest.trim_start();
        }
        Self { modifiers, key }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_are_read_as_people_write_them() {
        for (text, constants, key) in [
            ("F5", "", "F5"),
            ("+", "", "+"),
            (" option + shift + left ", "ALT SHIFT", "left"),
            ("Ctrl++", "CTRL COMMAND", "+"),
            ("Cmd+S", "CTRL COMMAND MAC_CMD", "S"),
            ("Hyper+A", "", "Hyper+A"),
        ] {
            let chord = Chord::parse(text);
            let found = Vec::from_iter(chord.modifiers.constants()).join(" ");
            assert_eq!((&*found, chord.key), (constants, key), "{text}");
        }
    }
}
