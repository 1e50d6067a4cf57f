use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};

use crate::user::User;

#[test]
fn save_asks_for_a_name_only_once() {
    let mut user = User::typing("one");
    user.click("File > Save")
        .fill("File name", "Notes.txt")
        .click("Save");
    assert_eq!(user.file("Notes.txt"), "one");
    user.write(" two").ctrl(Key::S);
    assert_eq!(user.file("Notes.txt"), "one two");
    user.write(" three").click("Save");
    assert_eq!(user.file("Notes.txt"), "one two three");
}

#[test]
fn saves_into_a_new_folder_with_windows_line_endings() {
    let mut user = User::typing("a");
    user.press(Key::Enter).click("File > Save as… > New folder");
    user.click("New folder Folder > Windows line endings > Save");
    assert_eq!(user.file("New folder/Untitled.txt"), "a\r\n");
}

#[test]
fn replaces_another_file_only_when_told_to() {
    let mut user = User::with_samples();
    user.click("File > Save as… > Letters > Invitation.txt");
    assert!(!user.is_enabled("Save"));
    user.click("Replace an existing file > Save");
    assert_eq!(user.file("Letters/Invitation.txt"), user.text());
}

#[test]
fn refuses_names_that_leave_the_folder() {
    let mut user = User::new();
    user.ctrl(Key::S);
    for name in ["../outside.txt", "..", "/outside.txt"] {
        assert!(!user.fill("File name", name).is_enabled("Save"), "{name}");
    }
    assert!(!user.press(Key::Escape).sees("File name"));
}

#[test]
fn opens_a_file_and_backs_up_unsaved_changes() {
    let mut user = User::with_samples();
    let edited = user.write("P.S.").text().to_owned();
    user.click("File > Open… > Letters > Invitation.txt");
    assert!(user.sees("Dear Ada,"));
    assert!(!user.click("Preview").sees("Dear Ada,"));
    assert!(user.click("Open").text().starts_with("Dear Ada,"));
    assert_eq!(user.file("Recovered.txt"), edited);
}

#[test]
fn inserts_a_file_of_any_type() {
    let mut user = User::typing("a, ");
    std::fs::write(user.documents.path().join("list.csv"), "b\r\n").unwrap();
    assert!(!user.ctrl(Key::O).sees("list.csv"));
    user.click("All files > list.csv > Insert at the cursor > Open");
    assert_eq!(user.text(), "a, b\n");
}

#[test]
fn a_file_that_is_not_text_leaves_the_document_alone() {
    let mut user = User::typing("mine");
    std::fs::write(user.documents.path().join("image.txt"), [0xff]).unwrap();
    user.click("Open")
        .fill("File name", "image.txt")
        .click("Open");
    assert!(user.sees("Cannot open image.txt"));
    assert_eq!(user.text(), "mine");
}

#[test]
fn browsing_stops_at_the_documents_folder() {
    let mut user = User::with_samples();
    user.click("Open > Letters > Up");
    assert!(!user.is_enabled("Up"));
    assert!(!user.click("Cancel").sees("Open a document"));
}

#[test]
fn new_asks_about_unsaved_changes() {
    let mut user = User::typing("draft");
    assert_eq!(user.click("New > Cancel").text(), "draft");
    assert_eq!(user.ctrl(Key::N).click("Save as… > Cancel").text(), "draft");
    assert_eq!(user.click("File > New > Save as… > Save").text(), "");
    assert_eq!(user.file("Untitled.txt"), "draft");
    assert_eq!(user.write("scrap").click("New > Discard").text(), "");
}

#[test]
fn new_saves_to_the_documents_own_file() {
    let mut user = User::with_samples();
    assert_eq!(user.write("P.S.").click("New > Save").text(), "");
    assert!(user.file("Welcome.txt").contains("P.S."));
}

#[test]
fn exit_closes_the_window_and_keeps_unsaved_changes() {
    let mut user = User::typing("unsaved");
    user.click("File").control("Exit").click();
    user.harness.step();
    let commands = &user.harness.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::Close));

    let viewports = &mut user.harness.input_mut().viewports;
    viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    user.harness.step();
    assert_eq!(user.file("Recovered.txt"), "unsaved");
}
