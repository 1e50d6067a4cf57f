//! What an application's source suggests to the explorer. It is read as text, so that tables and
//! macros count too. A wrong guess at a key costs a few steps.

use std::collections::BTreeSet;
use std::path::Path;

use cargo_metadata::Package;

use crate::project::cargo::is_library;
use crate::support::files;

/// How far from a key, in words, its modifiers are looked for.
const NEARBY: usize = 8;
/// A larger file holds data.
const MOST_BYTES: u64 = 4 << 20;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Hints {
    /// Chords, such as `Ctrl+D`.
    pub(super) keys: BTreeSet<String>,
    pub(super) min_size: Option<[u16; 2]>,
    /// The window cannot be resized.
    pub(super) is_fixed: bool,
}

impl Hints {
    pub(super) fn of<'a>(packages: impl Iterator<Item = &'a Package>) -> Self {
        let targets = packages.flat_map(|package| &package.targets);
        let targets = targets.filter(|target| is_library(target) || target.is_bin());
        let mut hints = Self::default();
        for folder in BTreeSet::from_iter(targets.filter_map(|target| target.src_path.parent())) {
            hints.read_folder(folder.as_std_path());
        }
        hints
    }

    fn read_folder(&mut self, folder: &Path) {
        for path in files::entries(folder).unwrap_or_default() {
            if path.extension().is_some_and(|it| it == "rs") {
                self.read(&files::read_lossy(&path, MOST_BYTES).unwrap_or_default());
            } else if path.is_dir() && !path.is_symlink() && !path.ends_with("target") {
                self.read_folder(&path);
            }
        }
    }

    fn read(&mut self, source: &str) {
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_:+".contains(c);
        let words = Vec::from_iter(source.split(|c| !is_in_word(c)).filter(|it| !it.is_empty()));
        for (index, word) in words.iter().enumerate() {
            if let Some(key) = key_in(word) {
                let is_apart = |word: &&&str| key_in(word).is_none();
                let before = words[..index]
                    .iter()
                    .rev()
                    .take(NEARBY)
                    .take_while(is_apart);
                let after = words[index + 1..]
                    .iter()
                    .take(NEARBY / 2)
                    .take_while(is_apart);
                let mut held = modifiers(before);
                if held.is_empty() {
                    held = modifiers(after);
                }
                self.keys.extend([format!("{held}{key}"), key.to_owned()]);
            } else if (word.split_once('+')).is_some_and(|(first, key)| {
                ["Ctrl", "Cmd", "Alt", "Shift"].contains(&first) && !key.is_empty()
            }) {
                self.keys.insert(word.replace("Cmd+", "Ctrl+"));
            }
        }
        self.is_fixed |= source.contains(".with_resizable(false)");
        for arguments in source.split(".with_min_inner_size(").skip(1) {
            let arguments = arguments.split(')').next().unwrap_or_default();
            let words = arguments.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
            let numbers = Vec::from_iter(words.filter_map(|it| it.parse::<f32>().ok()));
            if let [width, height] = numbers[..] {
                self.min_size = self
                    .min_size
                    .max(Some([width, height].map(|it| it.ceil() as u16)));
            }
        }
    }
}

/// The `D` of `egui::Key::D`.
fn key_in(word: &str) -> Option<&str> {
    let mut parts = word.rsplit("::");
    let (key, owner) = (parts.next()?, parts.next()?);
    (owner == "Key" && key.starts_with(|c: char| c.is_ascii_uppercase())).then_some(key)
}

/// The beginning of a chord with the modifiers that the words name.
fn modifiers<'a>(words: impl Iterator<Item = &'a &'a str>) -> String {
    let parts = words.flat_map(|word| word.split([':', '_', '+']));
    let parts = Vec::from_iter(parts.map(str::to_lowercase));
    let names = [
        ("Ctrl+", &["ctrl", "command", "cmd"][..]),
        ("Alt+", &["alt"]),
        ("Shift+", &["shift"]),
    ];
    let named = names
        .iter()
        .filter(|(_, words)| parts.iter().any(|it| words.contains(&&**it)));
    named.map(|(name, _)| *name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_and_the_size_of_the_window_are_found_however_they_are_spelled() {
        let mut hints = Hints::default();
        hints.read(
            r#"[(Modifiers::COMMAND | Modifiers::SHIFT, egui::Key::D), (Modifiers::NONE, Key::F2)];
               if input.key_pressed(Key::Tab) && input.modifiers.alt { SortKey::Name; Key::from_name(x) }
               bind("Cmd+K"); viewport.with_min_inner_size(egui::vec2(320.0, 240.5))"#,
        );
        let keys = "Alt+Tab Ctrl+K Ctrl+Shift+D D F2 Tab".split(' ');
        let expected = Hints {
            keys: keys.map(str::to_owned).collect(),
            min_size: Some([320, 241]),
            is_fixed: false,
        };
        assert_eq!(hints, expected);
    }
}
