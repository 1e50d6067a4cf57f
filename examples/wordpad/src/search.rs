//! Find and Replace: modeless windows, so their events belong to `Main`.

use std::ops::Range;

use egui::{Align2, Button, Context, Grid, Response, TextEdit, Ui, Window, vec2};

use crate::Wordpad;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchWindow {
    Find,
    Replace,
}

#[derive(Debug, Default)]
pub(crate) struct Search {
    window: Option<SearchWindow>,
    query: String,
    replacement: String,
    match_case: bool,
    whole_word: bool,
    /// The window was just asked for, and its first field has yet to take the keyboard.
    wants_focus: bool,
    /// A match was selected, and the sheet has yet to scroll to it.
    pub(crate) reveal: bool,
}

impl Search {
    fn claim_focus(&mut self, field: &Response) {
        // A new window is first measured unseen, and can take no focus until then.
        if field.enabled() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
    }

    /// The matches in `text`, in order and without overlaps.
    fn matches(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for (start, _) in text.char_indices() {
            if found.last().is_none_or(|last| last.end <= start) {
                found.extend(self.match_at(text, start));
            }
        }
        found
    }

    fn match_at(&self, text: &str, start: usize) -> Option<Range<usize>> {
        let mut rest = text[start..].chars();
        for wanted in self.query.chars() {
            rest.next().filter(|&c| {
                c == wanted || !self.match_case && c.to_lowercase().eq(wanted.to_lowercase())
            })?;
        }
        let end = text.len() - rest.as_str().len();
        let inside_word = text[..start].ends_with(char::is_alphanumeric)
            || text[end..].starts_with(char::is_alphanumeric);
        (start < end && !(self.whole_word && inside_word)).then_some(start..end)
    }
}

#[eventcov::component("Main")]
impl Wordpad {
    pub(crate) fn search_window(&mut self, ctx: &Context) {
        let mut open = true;
        #[scope(window = "find")]
        if self.search.window == Some(SearchWindow::Find) {
            Window::new("Find text")
                .open(&mut open)
                .collapsible(false)
                .auto_sized()
                .pivot(Align2::RIGHT_BOTTOM)
                .default_pos(ctx.content_rect().max - vec2(24.0, 48.0))
                .show(ctx, |ui| self.find_controls(ui));
        }
        #[scope(window = "replace")]
        if self.search.window == Some(SearchWindow::Replace) {
            Window::new("Replace text")
                .open(&mut open)
                .collapsible(false)
                .auto_sized()
                .pivot(Align2::RIGHT_BOTTOM)
                .default_pos(ctx.content_rect().max - vec2(24.0, 48.0))
                .show(ctx, |ui| self.replace_controls(ui));
        }
        if !open {
            self.search.window = None;
        }
    }
}

impl Wordpad {
    #[eventcov::component("Main", window = "find")]
    fn find_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let label = ui.label("Find what");
            let query = ui
                .add(TextEdit::singleline(&mut self.search.query).desired_width(190.0))
                .labelled_by(label.id);
            self.search.claim_focus(&query);
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.search.match_case, "Match case");
            ui.checkbox(&mut self.search.whole_word, "Whole word");
        });
        ui.horizontal(|ui| {
            let ready = !self.search.query.is_empty();
            if ui.add_enabled(ready, Button::new("Find next")).clicked() {
                self.find_next();
            }
            #[event(closes_window, dismiss)]
            if ui.button("Close").clicked() {
                self.search.window = None;
            }
        });
    }

    #[eventcov::component("Main", window = "replace")]
    fn replace_controls(&mut self, ui: &mut Ui) {
        Grid::new("fields").min_col_width(84.0).show(ui, |ui| {
            let label = ui.label("Find what");
            let query = ui
                .add_sized([200.0, 22.0], TextEdit::singleline(&mut self.search.query))
                .labelled_by(label.id);
            self.search.claim_focus(&query);
            ui.end_row();
            let label = ui.label("Replace with");
            ui.add_sized(
                [200.0, 22.0],
                TextEdit::singleline(&mut self.search.replacement),
            )
            .labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.search.match_case, "Match case");
            ui.checkbox(&mut self.search.whole_word, "Whole word");
        });
        ui.horizontal(|ui| {
            let ready = !self.search.query.is_empty();
            if ui.add_enabled(ready, Button::new("Replace next")).clicked() {
                self.replace_next();
            }
            if ui.add_enabled(ready, Button::new("Replace all")).clicked() {
                self.replace_all();
            }
            #[event(closes_window, dismiss)]
            if ui.button("Close").clicked() {
                self.search.window = None;
            }
        });
    }

    /// Shows one of the windows. It looks for the selection, or at first for the word at the caret.
    pub(crate) fn show_search(&mut self, window: SearchWindow) {
        let suggestion = &self.document.text()[self.document.selection_or_word()];
        let wanted = self.search.query.is_empty() || !self.document.selection().is_empty();
        if wanted && !suggestion.contains('\n') {
            suggestion.clone_into(&mut self.search.query);
        }
        self.search.window = Some(window);
        self.search.wants_focus = true;
    }

    /// Selects the first match after the selection, wrapping around. Returns whether there is one.
    fn find_next(&mut self) -> bool {
        let matches = self.search.matches(self.text());
        let from = self.document.selection().end;
        let next = matches.iter().position(|found| found.start >= from);
        let index = next.unwrap_or(0);
        let Some(found) = matches.get(index) else {
            self.notice = "No matches".to_owned();
            return false;
        };
        self.document.select(found.clone());
        self.search.reveal = true;
        self.notice = format!("Match {} of {}", index + 1, matches.len());
        true
    }

    fn replace_next(&mut self) {
        let matches = self.search.matches(self.text());
        if matches.contains(&self.document.selection()) || self.find_next() {
            self.document.insert(&self.search.replacement);
            self.find_next();
        }
    }

    fn replace_all(&mut self) {
        let matches = self.search.matches(self.text());
        let mut text = self.text().to_owned();
        for found in matches.iter().rev() {
            text.replace_range(found.clone(), &self.search.replacement);
        }
        if text != self.text() {
            self.document.rewrite(&text);
        }
        self.notice = format!("Replaced {}", matches.len());
    }
}
