//! The steps of a test, for people to follow and as Rust for `egui_kittest`.
//!
//! A skeleton is a [`head`], a [`step`] for each event, and the [`TAIL`]. It compiles where `egui`
//! and `egui_kittest` are dependencies. What the model does not know is marked `TODO`, and fails
//! until it is filled in.

use eventcov_model::{EventEntry, Kind};
use eventcov_protocol::{Chord, Gesture};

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

/// An expression for a harness whose application is still to be filled in.
pub(crate) const NEW_HARNESS: &str =
    r#"egui_kittest::Harness::new_ui(|_ui| todo!("draw the application"))"#;

/// What stands after the steps of a skeleton.
pub(crate) const TAIL: &str = "    // TODO: assert what should have happened.\n}\n";

/// What stands before the steps of a skeleton. `name` is made into an identifier.
pub(crate) fn head(name: &str, new_harness: &str) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_lowercase();
    // No keyword holds an underscore.
    let is_safe = name.contains('_') && name.starts_with(|c: char| c.is_ascii_alphabetic());
    let prefix = if is_safe { "" } else { "test_" };
    format!(
        "#[test]\nfn {prefix}{name}() {{\n    #[allow(unused_imports)]\n    \
         use egui_kittest::kittest::Queryable as _;\n    let mut harness = {new_harness};\n"
    )
}

/// The lines of a skeleton that perform one event.
pub(crate) fn step(event: &EventEntry) -> String {
    let id: String = event.id.chars().flat_map(char::escape_debug).collect();
    let lines = actions(event)
        .into_iter()
        .chain(["harness.run();".to_owned()]);
    lines.fold(format!("    // {id}\n"), |code, line| {
        format!("{code}    {line}\n")
    })
}

fn keys(event: &EventEntry) -> Option<&str> {
    let only_dismisses = event.dismiss && event.label.is_none() && event.kind == Kind::Termination;
    event
        .shortcut
        .as_deref()
        .or(only_dismisses.then_some("Escape"))
}

const WHEEL: &str = "MouseWheel { unit: egui::MouseWheelUnit::Point, delta: egui::vec2(0.0, -6.0), \
                     phase: egui::TouchPhase::Move, source: egui::MouseWheelSource::Unknown, \
                     modifiers: egui::Modifiers::NONE }";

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

fn actions(event: &EventEntry) -> Vec<String> {
    let send = |input: &str| format!("harness.event(egui::Event::{input});");
    let widget = match &event.label {
        // egui adds an arrow to the label of a submenu.
        Some(label) if event.kind == Kind::MenuOpen && event.within.is_some() => {
            format!("harness.get_by_label_contains({label:?})")
        }
        Some(label) => format!("harness.get_by_label({label:?})"),
        None => format!("harness.get_by_label({:?})", format!("TODO: {}", event.id)),
    };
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
        Some(Gesture::Wheel) => vec![hover(), send(WHEEL)],
        Some(Gesture::Zoom) => vec![hover(), send("Zoom(1.25)")],
        Some(Gesture::DropFiles) => DROP_FILE.lines().map(str::to_owned).collect(),
        Some(Gesture::Drop) => vec![
            r#"let from = harness.get_by_label("TODO: what to drag").rect().center();"#.to_owned(),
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

fn key_press(chord: &str) -> String {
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
    if modifiers.is_empty() {
        format!("harness.key_press({key});")
    } else {
        format!(
            "harness.key_press_modifiers({}, {key});",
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
        let code = "    // Main.a\\nb\n    harness.get_by_label(\"say \\\"hi\\\"\\\\\").click();\n    harness.run();\n";
        assert_eq!(step(&event), code);
        for (name, function) in [
            ("Main.+ → x", "main_x"),
            ("type", "test_type"),
            ("1.a", "test_1_a"),
            ("é", "test_"),
        ] {
            assert!(
                head(name, "").contains(&format!("fn {function}()")),
                "{name}"
            );
        }
    }

    #[test]
    fn shortcuts_become_key_presses() {
        assert_eq!(key_press("Escape"), "harness.key_press(egui::Key::Escape);");
        assert_eq!(
            key_press("alt + s"),
            "harness.key_press_modifiers(egui::Modifiers::ALT, egui::Key::S);"
        );
        assert_eq!(
            key_press("Shift++"),
            r#"harness.key_press_modifiers(egui::Modifiers::SHIFT, egui::Key::from_name("+").unwrap());"#
        );
    }
}
