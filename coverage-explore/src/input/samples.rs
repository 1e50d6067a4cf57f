//! The texts, files and keys that the explorer has at hand.

use std::fs;
use std::path::{Path, PathBuf};

/// Each with how many times over it comes. Those with a control character can only be pasted.
/// None runs from right to left: egui's own text field then panics, in any application.
pub(crate) const AWKWARD_TEXTS: [(&str, usize); 24] = [
    ("a", 1),
    ("Two words", 1),
    ("12", 1),
    ("", 1),
    (" ", 1),
    ("é", 1),
    ("é😀", 40),
    ("😀", 1),
    ("a👩\u{200d}🔬e\u{301}", 1),
    ("İß語", 30),
    ("long text ", 60),
    ("x", 300),
    ("one\ntwo\n\nfour\n", 1),
    ("1\t2\r\n3\t4", 1),
    ("\"a\", <b> {} %s \\ ../*[(", 1),
    ("0", 1),
    ("-1", 1),
    ("0.5", 1),
    ("255", 1),
    ("4294967295", 1),
    ("9", 25),
    ("1e308", 1),
    ("-1e-308", 1),
    ("NaN", 1),
];

/// Saved failures and printed tests name these, so they must stay as they are. `None` is a folder.
pub(crate) const SAMPLE_FILES: [(&str, Option<&[u8]>); 7] = [
    ("notes.txt", Some(b"Two words\nand a second line\n")),
    ("empty.txt", Some(b"")),
    ("table.csv", Some(b"name,count\none,1\ntwo\n")),
    ("data.json", Some(b"{\"name\": [1, null]}")),
    ("damaged.png", Some(b"\x89PNG\r\n\x1a\n\xff\xfe\0")),
    ("sans extension é", Some(b"text")),
    ("folder", None),
];

/// Writes sample files into the application's folder, and gives their paths. A name always has the
/// same path, so that one file can be dropped twice.
///
/// # Panics
/// If there is no sample of a name, or it cannot be written.
pub fn write_samples(folder: &Path, names: &[&str]) -> Vec<PathBuf> {
    let folder = folder.join("dropped");
    fs::create_dir_all(&folder).expect("cannot create a folder for the files to drop");
    let write = |name: &&str| {
        let Some((_, contents)) = SAMPLE_FILES.iter().find(|(known, _)| known == name) else {
            panic!("the explorer has no sample file {name:?}");
        };
        let path = folder.join(name);
        // The application may have saved to it since the last drop.
        if !path.exists() {
            let written = contents.map_or_else(|| fs::create_dir(&path), |it| fs::write(&path, it));
            written.expect("cannot write a file to drop");
        }
        path
    };
    names.iter().map(write).collect()
}

/// The keys to try on an event whose annotation names none, the likeliest first.
pub(crate) fn common_keys() -> Vec<String> {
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
    fn a_file_that_is_dropped_again_is_the_same_and_keeps_its_edits() {
        let folder = tempfile::tempdir().unwrap();
        let first = write_samples(folder.path(), &["notes.txt", "folder"]);
        fs::write(&first[0], "edited").unwrap();
        assert_eq!(
            write_samples(folder.path(), &["notes.txt", "folder"]),
            first
        );
        assert_eq!(fs::read_to_string(&first[0]).unwrap(), "edited");
    }
}
