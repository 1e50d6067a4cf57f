//! What can be wrong with annotations that each compile.

use std::collections::BTreeSet;

use crate::annotations::Site;
use crate::{Diagnostic, FIXED, did_you_mean};

#[derive(Debug, Default)]
pub(super) struct Problems(Vec<Diagnostic>);

impl Problems {
    /// Errors first, in the order of the source. The copies of a part give one between them.
    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        self.0
            .sort_by(|a, b| (a.severity, &a.location).cmp(&(b.severity, &b.location)));
        let mut seen = BTreeSet::new();
        self.0
            .retain(|problem| seen.insert((problem.location.clone(), problem.message.clone())));
        self.0
    }

    pub(super) fn unknown_part<'a>(
        &mut self,
        site: &Site,
        part: &str,
        known: impl Iterator<Item = &'a str>,
    ) {
        let declare = format!("declare it with `#[eventcov::component(part = {part:?})]`");
        self.error(
            site,
            format!("unknown part `{part}`"),
            suggestion(part, known, declare),
        );
    }

    pub(super) fn recursive_part(&mut self, site: &Site, part: &str) {
        let fix = "remove this `uses`: the inner copies then count as the outer one";
        self.error(site, format!("the part `{part}` uses itself"), fix);
    }

    pub(super) fn too_many_copies(&mut self, site: &Site, limit: usize) {
        let message = format!("parts that use parts make more than {limit} sites");
        self.error(
            site,
            message,
            "remove some `uses`, so that their copies count as one",
        );
    }

    pub(super) fn unused_part(&mut self, site: &Site, part: &str) {
        let message = format!("nothing uses the part `{part}`, so its events do not count");
        let fix = format!("put `#[scope(uses = {part:?}, name = \"…\")]` where it is drawn");
        self.0
            .push(Diagnostic::warning(message, fix).at(site.location()));
    }

    pub(super) fn each_on_container(&mut self, site: &Site) {
        let message = "`each` stands on a menu or header that holds events of its own";
        self.error(
            site,
            message,
            "remove `each`: menus drawn by one loop are one event",
        );
    }

    pub(super) fn disagreement(&mut self, site: &Site, first: &Site, id: &str, option: &str) {
        let message = format!("`{id}` has another `{option}` at {}", first.location());
        self.error(
            site,
            message,
            format!("give both the same `{option}`, or different names"),
        );
    }

    pub(super) fn conflict(&mut self, site: &Site, id: &str, (one, other): (&str, &str)) {
        let message = format!("`{id}` has both `{one}` and `{other}`");
        self.error(
            site,
            message,
            "keep one of them, or give its sites different names",
        );
    }

    pub(super) fn numbered(&mut self, site: &Site, id: &str, shared: &str) {
        let message = format!("only its number tells `{id}` from `{shared}`");
        let fix = "give it a `name`; give both the same one if they are one event";
        (self.0).push(
            Diagnostic::warning(message, fix)
                .at(site.location())
                .fixed(),
        );
    }

    /// `path` and `known` are relative to the component.
    pub(super) fn unknown_container<'a>(
        &mut self,
        site: &Site,
        component: &str,
        path: &str,
        known: impl Iterator<Item = &'a str>,
    ) {
        let declare = format!("mark its button `opens_menu`, or {}", declare_window(path));
        let message = format!("unknown menu or window `{path}` in `{component}`");
        self.error(site, message, suggestion(path, known, declare));
    }

    pub(super) fn unknown_window<'a>(
        &mut self,
        site: &Site,
        component: &str,
        path: &str,
        known: impl Iterator<Item = &'a str>,
    ) {
        let message = format!("unknown window `{path}` in `{component}`");
        self.error(site, message, suggestion(path, known, declare_window(path)));
    }

    pub(super) fn menu_and_window(&mut self, site: &Site, id: &str) {
        self.error(
            site,
            format!("`{id}` is both a menu and a window"),
            "rename one of them",
        );
    }

    pub(super) fn window_in_menu(&mut self, site: &Site, window: &str) {
        let message = format!("the window `{window}` stands in a menu");
        self.error(
            site,
            message,
            "draw it outside the menu, or declare it with `menu` instead",
        );
    }

    pub(super) fn closes_the_root(&mut self, site: &Site, id: &str) {
        let message = format!("`{id}` has `closes_dialog`, but is in no dialog");
        let fix = "name its dialog with `component`, or write `quits` or `closes_window`";
        self.error(site, message, fix);
    }

    pub(super) fn quits_a_dialog(&mut self, site: &Site, id: &str) {
        self.error(
            site,
            format!("`{id}` has `quits`, but is in a dialog"),
            "write `closes_dialog`",
        );
    }

    pub(super) fn nothing_to_dismiss(&mut self, site: &Site) {
        let message = "this has `dismiss`, but is in no dialog or window";
        self.error(
            site,
            message,
            "name the dialog with `component`, or the window with `within`",
        );
    }

    pub(super) fn second_dismiss(&mut self, site: &Site, id: &str, first: &str) {
        let message = format!("both `{first}` and `{id}` have `dismiss`");
        self.error(site, message, "keep it on the one that Escape stands for");
    }

    pub(super) fn unscoped(&mut self, site: &Site, container: &str, title: Option<&str>) {
        let words = title
            .into_iter()
            .flat_map(|title| title.split(|c: char| !c.is_alphanumeric()));
        let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        if words.is_empty() {
            words.push("name");
        }
        let dialog: String = words.iter().map(|word| capitalised(word)).collect();
        let modal = format!("put `#[scope(component = {dialog:?})]` on its statement");
        let fix = if container == "Modal" {
            modal
        } else {
            let window = words.join("_").to_lowercase();
            format!("{modal} if it is used modally, or else `#[scope(window = {window:?})]`")
        };
        self.error(
            site,
            format!("this {container} holds events, but has no scope"),
            fix + FIXED,
        );
    }

    fn error(&mut self, site: &Site, message: impl Into<String>, fix: impl Into<String>) {
        self.0
            .push(Diagnostic::error(message, fix).at(site.location()));
    }
}

fn declare_window(path: &str) -> String {
    format!("declare it with `#[scope(window = {path:?})]` or `eventcov::window!({path:?})`")
}

/// A path may be misspelt, or lack the menus and windows around it.
fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>, otherwise: String) -> String {
    let known: Vec<_> = known.collect();
    let nested = known
        .iter()
        .copied()
        .find(|path| path.ends_with(&format!(".{given}")));
    match nested.or_else(|| did_you_mean(given, known)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => otherwise,
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
