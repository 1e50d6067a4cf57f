//! A person at the editor.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;
use wordpad::Wordpad;

pub(crate) struct User {
    pub(crate) harness: Harness<'static, Wordpad>,
    pub(crate) documents: TempDir,
}

impl User {
    /// Starts with an empty document in an empty folder.
    pub(crate) fn new() -> Self {
        Self::start(|documents| Wordpad::new(documents.path()))
    }

    /// Starts with `Welcome.txt` open.
    pub(crate) fn with_samples() -> Self {
        Self::start(|documents| Wordpad::with_samples(documents.path()).unwrap())
    }

    /// Starts by typing `text` into an empty document.
    pub(crate) fn typing(text: &str) -> Self {
        let mut user = Self::new();
        user.write(text);
        user
    }

    fn start(wordpad: impl FnOnce(&TempDir) -> Wordpad) -> Self {
        let documents = TempDir::new().unwrap();
        let harness = Harness::new_ui_state(|ui, app| app.ui(ui), wordpad(&documents));
        Self { harness, documents }
    }

    /// The frontmost control with this label, ignoring the note on the right of a row.
    pub(crate) fn control<'a>(&'a self, label: &'a str) -> Node<'a> {
        let is_note = |rest: &str| {
            rest.starts_with(" Ctrl+") || rest.ends_with(" bytes") || rest == " Folder"
        };
        let controls = self
            .harness
            .query_all_by_label_contains(label)
            .filter(|node| {
                let node = node.accesskit_node();
                let name = node.label().unwrap_or_default();
                let rest = name.strip_prefix(label).map(str::trim_end);
                node.role() != Role::Label
                    && rest.is_some_and(|rest| rest.is_empty() || is_note(rest))
            });
        // A menu comes right after its button in the tree, and so before the toolbar.
        let is_in_menu = |node: &Node<'_>| {
            std::iter::successors(node.parent(), Node::parent)
                .any(|around| around.accesskit_node().role() == Role::Menu)
        };
        controls
            .max_by_key(is_in_menu)
            .unwrap_or_else(|| panic!("no control is labelled {label:?}"))
    }

    /// Clicks each control of a path such as `File > Save as…`.
    pub(crate) fn click(&mut self, path: &str) -> &mut Self {
        for label in path.split(" > ") {
            assert!(self.is_enabled(label), "{label} is disabled");
            self.control(label).click();
            self.settle();
        }
        self
    }

    /// Clicks below the text and types.
    pub(crate) fn write(&mut self, text: &str) -> &mut Self {
        self.click("Document").type_text(text)
    }

    /// Replaces what a field holds.
    pub(crate) fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).ctrl(Key::A).type_text(text)
    }

    pub(crate) fn type_text(&mut self, text: &str) -> &mut Self {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle()
    }

    pub(crate) fn press(&mut self, key: Key) -> &mut Self {
        self.harness.key_press(key);
        self.settle()
    }

    pub(crate) fn ctrl(&mut self, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle()
    }

    /// Drags a control sideways from its centre.
    pub(crate) fn drag(&mut self, label: &str, points: f32) -> &mut Self {
        let from = self.control(label).rect().center();
        let to = from + vec2(points, 0.0);
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(to);
        self.harness.drop_at(to);
        self.settle()
    }

    pub(crate) fn text(&self) -> &str {
        self.harness.state().text()
    }

    pub(crate) fn selected_text(&self) -> &str {
        self.harness.state().selected_text()
    }

    pub(crate) fn sees(&self, text: &str) -> bool {
        self.harness
            .query_all_by_label_contains(text)
            .next()
            .is_some()
    }

    pub(crate) fn is_enabled(&self, label: &str) -> bool {
        !self.control(label).accesskit_node().is_disabled()
    }

    pub(crate) fn is_on(&self, label: &str) -> bool {
        self.control(label).accesskit_node().toggled() == Some(true.into())
    }

    pub(crate) fn file(&self, path: &str) -> String {
        std::fs::read_to_string(self.documents.path().join(path)).unwrap()
    }

    fn settle(&mut self) -> &mut Self {
        self.harness.run();
        self.harness.state().check_invariants().unwrap();
        self
    }
}
