//! Pins an output in a file, so that rewording it takes one command.

use std::fs;

use crate::repository;

/// Asserts that a file of the repository holds this text. `UPDATE_SNAPSHOTS=1` writes it there.
#[track_caller]
pub fn assert_snapshot(file: &str, actual: &str) {
    let path = repository().join(file);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap_or_default();
    let lacking = |text: &str, other: &str, sign: char| -> String {
        let lines = text.lines().filter(|&it| !other.lines().any(|o| o == it));
        lines.map(|line| format!("{sign} {line}\n")).collect()
    };
    assert!(
        actual == expected,
        "{file} differs; UPDATE_SNAPSHOTS=1 rewrites it\n{}{}",
        lacking(&expected, actual, '-'),
        lacking(actual, &expected, '+')
    );
}
