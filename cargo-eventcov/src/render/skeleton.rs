//! The steps of a test, for people to follow and as Rust for `egui_kittest`.
//!
//! A skeleton is a step for each event, inside a [`Frame`]. It compiles where `egui`
//! and `egui_kittest` are dependencies. What the model does not know is marked `TODO`, and fails
//! until it is filled in.

use eventcov_model::{EventEntry, Kind};
use eventcov_protocol::version::EXPLORED_EGUI;
use eventcov_protocol::{Chord, Gesture};

use crate::project::audit::Toolkit;
use crate::project::{DeclaredApplication, ExplorerTest};

/// What a user does, such as `click "Save"` or `press Ctrl+S`.
pub(crate) fn describe(event: &EventEntry) -> String {
    if let Some(keys) = keys(event) {
        let verb = match event.on {
            Some(Gesture::Text) => "type",
            _ => "press",
        };
        return format!("{verb} {keys}");
    }
    let target = event
        .label
        .as_ref()
        .map_or_else(|| event.id.clone(), |label| format!("\"{label}\""));
    let verb = match event.on {
        _ if event.kind == Kind::MenuOpen => "open the menu",
        Some(gesture) => gesture.verb(),
        None if event.label.is_some() => "click",
        None => "perform",
    };
    format!("{verb} {target}")
}

/// What stands around the steps of the tests in a file.
pub(crate) struct Frame {
    /// The items, which the file holds once.
    pub(crate) preamble: String,
    /// The lines that make the `harness`.
    pub(crate) start: &'static str,
    /// The line that checks the application's invariant, or nothing.
    pub(crate) check: &'static str,
}

impl Frame {
    /// What ends each test.
    pub(crate) const TAIL: &str = "    // TODO: assert what should have happened.\n}\n";

    /// The application starts as its explorer does. Without one, that is left to fill in.
    pub(crate) fn new(explorer: Option<&ExplorerTest>) -> Self {
        let Some(explorer) = explorer else {
            return Self {
                preamble: UNKNOWN_START.to_owned(),
                start: "    let mut harness = start();\n",
                check: "",
            };
        };
        Self {
            preamble: explorer.preamble.clone(),
            start: "    let folder = TempDir::new().unwrap();\n    let mut harness = start(folder.path());\n",
            check: match explorer.has_invariant {
                true => "    invariant(harness.state()).unwrap();\n",
                false => "",
            },
        }
    }
}

const UNKNOWN_START: &str = r#"fn start() -> egui_kittest::Harness<'static> {
    egui_kittest::Harness::new_ui(|_ui| todo!("draw the application"))
}
"#;

/// Finds a widget by the label that the source gives it.
const CONTROL: &str = r#"#[allow(unused_imports)]
use egui_kittest::kittest::Queryable as _;

/// The frontmost control with this label, to which egui may have added a shortcut or an arrow.
#[allow(dead_code)]
fn control<'a, State>(harness: &'a egui_kittest::Harness<State>, label: &'a str) -> NODE<'a> {
    let is_added = |rest: &str| rest.contains('+') || !rest.contains(char::is_lowercase);
    let found = harness.query_all_by(move |node| {
        let text = node.label().unwrap_or_default() + " ";
        let rest = text.strip_prefix(&format!("{label} "));
        rest.is_some_and(is_added) && node.role() != egui::accesskit::Role::Window
    });
    found.last().unwrap_or_else(|| panic!("no control is labelled {label:?}"))
}
"#;

/// The first egui whose kittest has a call for each gesture.
const FULL_KITTEST: u64 = 33;

/// The egui that the tests are written for.
#[derive(Clone, Copy)]
pub(crate) struct Dialect(Toolkit);

impl Dialect {
    pub(crate) fn of(declared: &DeclaredApplication) -> Self {
        let newest = Toolkit {
            version: *EXPLORED_EGUI.end(),
            is_only_eframe: false,
        };
        Self(declared.audit().and_then(|it| it.toolkit).unwrap_or(newest))
    }

    /// The items that the steps need.
    pub(crate) fn helpers(self) -> String {
        let node = if self.0.version < 32 {
            "egui_kittest::kittest::Node"
        } else {
            "egui_kittest::Node"
        };
        let import = if self.0.is_only_eframe {
            "use eframe::egui;\n"
        } else {
            ""
        };
        format!("{import}{}", CONTROL.replace("NODE", node))
    }

    /// The lines that perform one event.
    pub(crate) fn step(self, event: &EventEntry) -> String {
        let lines = actions(event, self.0.version)
            .into_iter()
            .chain(["harness.run();".to_owned()]);
        lines.fold(format!("    {}", comment(&event.id)), |code, line| {
            format!("{code}    {line}\n")
        })
    }
}

/// A line of comment, whatever the text holds.
pub(crate) fn comment(text: &str) -> String {
    format!(
        "// {}\n",
        crate::support::terminal::escape(&text.replace('\n', "\\n"))
    )
}

/// Makes any text into the name of a function.
pub(crate) fn function_name(text: &str) -> String {
    let mut spaced = String::new();
    for c in text.chars() {
        let begins_word =
            c.is_ascii_uppercase() && spaced.ends_with(|it: char| it.is_ascii_lowercase());
        spaced.extend(begins_word.then_some(' ').into_iter().chain([c]));
    }
    let words = spaced
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_lowercase();
    // No keyword holds an underscore, and no helper does.
    let is_safe = name.contains('_') && name.starts_with(|c: char| c.is_ascii_alphabetic());
    format!("{}{name}", if is_safe { "" } else { "test_" })
}

fn keys(event: &EventEntry) -> Option<&str> {
    let only_dismisses = event.dismiss && event.label.is_none() && event.kind == Kind::Termination;
    event
        .shortcut
        .as_deref()
        .or(only_dismisses.then_some("Escape"))
}

fn wheel(version: u64) -> String {
    let fields = [
        (34, "phase: egui::TouchPhase::Move, "),
        (37, "source: egui::MouseWheelSource::Unknown, "),
    ];
    let fields = String::from_iter(fields.iter().filter(|it| version >= it.0).map(|it| it.1));
    format!(
        "MouseWheel {{ unit: egui::MouseWheelUnit::Point, delta: egui::vec2(0.0, -6.0), \
         {fields}modifiers: egui::Modifiers::NONE }}"
    )
}

/// Up to egui 0.35.
const DROP_PATH: &str = r#"let path = Some("TODO: the file to drop".into());
harness.input_mut().dropped_files.push(egui::DroppedFile { path, ..Default::default() });"#;

/// The block keeps the type apart from that of another such step.
const DROP_FILE: &str = r#"{
    #[derive(Debug)]
    struct File(std::path::PathBuf);
    impl egui::DroppedFile for File {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let file = File("TODO: the file to drop".into());
    harness.input_mut().dropped_files.push(std::sync::Arc::new(file));
}"#;

fn actions(event: &EventEntry, version: u64) -> Vec<String> {
    let send = |input: &str| match version {
        ..FULL_KITTEST => format!("harness.input_mut().events.push(egui::Event::{input});"),
        _ => format!("harness.event(egui::Event::{input});"),
    };
    let key_press = |chord: &str| key_press(chord, version);
    let label = (event.label.clone()).unwrap_or_else(|| format!("TODO: {}", event.id));
    let widget = format!("control(&harness, {label:?})");
    let on_widget = |call| format!("{widget}.{call};");
    let clicks = |count| {
        let mut lines =
            vec!["// Quick clicks need `Harness::builder().with_step_dt(0.01)`.".to_owned()];
        lines.extend(vec![on_widget("click()"); count]);
        lines
    };
    let hover = || match event.label {
        Some(_) => on_widget("hover()"),
        None => "harness.hover_at(harness.ctx.content_rect().center());".to_owned(),
    };
    match event.on {
        Some(Gesture::Text) => {
            let text = keys(event).unwrap_or("a");
            vec![send(&format!("Text({text:?}.to_owned())"))]
        }
        _ if let Some(keys) = keys(event) => vec![key_press(keys)],
        Some(Gesture::Key | Gesture::KeyDown) => vec![key_press("TODO")],
        Some(Gesture::Copy) => vec![send("Copy")],
        Some(Gesture::Cut) => vec![send("Cut")],
        Some(Gesture::Paste) => vec![send(r#"Paste("a".to_owned())"#)],
        Some(Gesture::DropFiles) => {
            let code = if version < 36 { DROP_PATH } else { DROP_FILE };
            code.lines().map(str::to_owned).collect()
        }
        Some(
            Gesture::Wheel
            | Gesture::Zoom
            | Gesture::Drop
            | Gesture::Drag
            | Gesture::SecondaryClick
            | Gesture::MiddleClick,
        ) if version < FULL_KITTEST => {
            vec![format!("todo!(\"{{}}\", {:?});", describe(event))]
        }
        Some(Gesture::Wheel) => vec![hover(), send(&wheel(version))],
        Some(Gesture::Zoom) => vec![hover(), send("Zoom(1.25)")],
        Some(Gesture::Drop) => vec![
            r#"let from = control(&harness, "TODO: what to drag").rect().center();"#.to_owned(),
            format!("let to = {widget}.rect().center();"),
            "harness.hover_at(from);".to_owned(),
            "harness.drag_at(from);".to_owned(),
            "harness.hover_at(from.lerp(to, 0.5));".to_owned(),
            "harness.hover_at(to);".to_owned(),
            "harness.drop_at(to);".to_owned(),
        ],
        Some(Gesture::DoubleClick) => clicks(2),
        Some(Gesture::TripleClick) => clicks(3),
        Some(Gesture::SecondaryClick) => vec![on_widget("click_secondary()")],
        Some(Gesture::MiddleClick) => vec![on_widget("click_button(egui::PointerButton::Middle)")],
        Some(Gesture::Change) => {
            vec![on_widget("click()") + " // A text field also needs `.type_text(…)`."]
        }
        Some(Gesture::Drag) => vec![
            format!("let from = {widget}.rect().center();"),
            "harness.drag_at(from);".to_owned(),
            "harness.hover_at(from + egui::vec2(20.0, 20.0));".to_owned(),
            "harness.drop_at(from + egui::vec2(20.0, 20.0));".to_owned(),
        ],
        Some(Gesture::Focus) => vec![on_widget("focus()")],
        Some(Gesture::LostFocus) => vec![on_widget("focus()"), key_press("Enter")],
        None | Some(Gesture::Click) => vec![on_widget("click()")],
    }
}

fn key_press(chord: &str, version: u64) -> String {
    let Chord { modifiers, key } = Chord::parse(chord);
    let modifiers = Vec::from_iter(
        modifiers
            .constants()
            .map(|it| format!("egui::Modifiers::{it}")),
    );
    const VARIANTS: [&str; 6] = ["Escape", "Enter", "Tab", "Space", "Backspace", "Delete"];
    let key = match key.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => format!("egui::Key::{}", key.to_uppercase()),
        _ if VARIANTS.contains(&key) => format!("egui::Key::{key}"),
        // Any other name might be no variant, and then the test would not compile.
        _ => format!("egui::Key::from_name({key:?}).unwrap()"),
    };
    let call = if version < 32 {
        "press_key"
    } else {
        "key_press"
    };
    if modifiers.is_empty() {
        format!("harness.{call}({key});")
    } else {
        format!(
            "harness.{call}_modifiers({}, {key});",
            modifiers.join(" | ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_labels_cannot_break_out_of_the_code() {
        let event = EventEntry {
            label: Some("say \"hi\"\\".into()),
            ..EventEntry::new("Main.a\nb", "Main", Kind::SystemInteraction)
        };
        let code = "    // Main.a\\nb\n    control(&harness, \"say \\\"hi\\\"\\\\\").click();\n    harness.run();\n";
        let toolkit = Toolkit {
            version: 38,
            is_only_eframe: false,
        };
        assert_eq!(Dialect(toolkit).step(&event), code);
        for (name, function) in [
            ("Main.+ → x", "main_x"),
            ("type", "test_type"),
            ("FileOpen.up", "file_open_up"),
            ("1.a", "test_1_a"),
            ("é", "test_"),
        ] {
            assert_eq!(function_name(name), function);
        }
    }

    #[test]
    fn shortcuts_become_key_presses() {
        assert_eq!(
            key_press("Escape", 38),
            "harness.key_press(egui::Key::Escape);"
        );
        assert_eq!(
            key_press("alt + s", 38),
            "harness.key_press_modifiers(egui::Modifiers::ALT, egui::Key::S);"
        );
        assert_eq!(
            key_press("Shift++", 38),
            r#"harness.key_press_modifiers(egui::Modifiers::SHIFT, egui::Key::from_name("+").unwrap());"#
        );
    }
}
