//! The text, its selection and its history. Positions are byte offsets.

use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub(crate) struct Document {
    text: String,
    saved_text: String,
    /// Where it is saved, inside the documents folder.
    path: Option<PathBuf>,
    /// Its file ends lines with CR LF. `text` never does.
    pub(crate) crlf: bool,
    /// Where the selection began, and the caret.
    pub(crate) cursor: (usize, usize),
    done: Vec<Edit>,
    undone: Vec<Edit>,
    revision: u64,
}

#[derive(Debug)]
struct Edit {
    at: usize,
    removed: String,
    inserted: String,
    typed: bool,
}

impl Edit {
    fn reversed(self) -> Self {
        Self {
            at: self.at,
            removed: self.inserted,
            inserted: self.removed,
            typed: false,
        }
    }
}

impl Document {
    pub(crate) fn loaded(contents: &str, path: PathBuf) -> Self {
        let text = contents.replace("\r\n", "\n");
        Self {
            crlf: text.len() != contents.len(),
            saved_text: text.clone(),
            text,
            path: Some(path),
            ..Self::default()
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn name(&self) -> String {
        let name = self.path().and_then(Path::file_name);
        name.map_or("Untitled.txt".into(), |name| name.display().to_string())
    }

    /// Counts the changes to the text.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn is_modified(&self) -> bool {
        self.text != self.saved_text
    }

    /// The text as its file holds it.
    pub(crate) fn contents(&self) -> String {
        self.text
            .replace('\n', if self.crlf { "\r\n" } else { "\n" })
    }

    pub(crate) fn mark_saved(&mut self, path: PathBuf) {
        self.saved_text.clone_from(&self.text);
        self.path = Some(path);
    }

    pub(crate) fn selection(&self) -> Range<usize> {
        let (anchor, caret) = self.cursor;
        anchor.min(caret)..anchor.max(caret)
    }

    pub(crate) fn selected_text(&self) -> &str {
        &self.text[self.selection()]
    }

    pub(crate) fn select(&mut self, range: Range<usize>) {
        self.cursor = (range.start, range.end);
    }

    /// The selection, or else the word at the caret.
    pub(crate) fn selection_or_word(&self) -> Range<usize> {
        let selection = self.selection();
        if !selection.is_empty() {
            return selection;
        }
        let (before, after) = self.text.split_at(selection.start);
        let start = before.trim_end_matches(char::is_alphanumeric).len();
        start..self.text.len() - after.trim_start_matches(char::is_alphanumeric).len()
    }

    /// Puts `text` in place of the selection.
    pub(crate) fn insert(&mut self, text: &str) {
        self.replace(self.selection(), text);
    }

    pub(crate) fn replace(&mut self, range: Range<usize>, text: &str) {
        if self.text[range.clone()] != *text {
            let edit = self.edit(range, text);
            self.apply(&edit);
            self.record(edit);
        }
    }

    /// Replaces the whole text, as one step of the history.
    pub(crate) fn rewrite(&mut self, text: &str) {
        let mut edit = self.edit(0..self.text.len(), text);
        self.apply(&edit);
        self.select(0..0);
        if cfg!(feature = "fault-undo-replace") {
            edit = edit.reversed();
        }
        self.record(edit);
    }

    /// Takes the text as typing left it. A run of typing is one step of the history.
    pub(crate) fn accept_typing(&mut self, text: &str) {
        let start = common_length(self.text.chars(), text.chars());
        let end = common_length(
            self.text[start..].chars().rev(),
            text[start..].chars().rev(),
        );
        let mut edit = self.edit(start..self.text.len() - end, &text[start..text.len() - end]);
        if edit.removed == edit.inserted {
            return;
        }
        edit.typed = true;
        self.apply(&edit);
        let continues = |last: &mut Edit| {
            last.typed && edit.removed.is_empty() && last.at + last.inserted.len() == edit.at
        };
        if let Some(mut run) = self.done.pop_if(continues) {
            run.inserted.push_str(&edit.inserted);
            edit = run;
        }
        self.record(edit);
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(crate) fn undo(&mut self) {
        if let Some(edit) = self.done.pop().map(Edit::reversed) {
            self.apply(&edit);
            self.undone.push(edit);
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(edit) = self.undone.pop().map(Edit::reversed) {
            self.apply(&edit);
            self.done.push(edit);
        }
    }

    fn edit(&self, range: Range<usize>, text: &str) -> Edit {
        Edit {
            at: range.start,
            removed: self.text[range].to_owned(),
            inserted: text.to_owned(),
            typed: false,
        }
    }

    fn apply(&mut self, edit: &Edit) {
        let range = edit.at..edit.at + edit.removed.len();
        assert!(
            self.text.get(range.clone()) == Some(&edit.removed),
            "the history does not match the text"
        );
        self.text.replace_range(range, &edit.inserted);
        let caret = edit.at + edit.inserted.len();
        self.select(caret..caret);
        self.revision += 1;
    }

    fn record(&mut self, edit: Edit) {
        self.done.push(edit);
        self.undone.clear();
    }
}

/// The bytes in the characters that both begin with.
fn common_length(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    let common = a.zip(b).take_while(|(a, b)| a == b);
    common.map(|(a, _)| a.len_utf8()).sum()
}
