use egui::Key;

use crate::user::User;

#[test]
fn a_run_of_typing_is_one_step_of_the_history() {
    let mut user = User::typing("naïve ");
    user.type_text("café").press(Key::Backspace);
    assert_eq!(user.text(), "naïve caf");
    assert_eq!(user.click("Undo").text(), "naïve café");
    assert_eq!(user.click("Edit > Undo").text(), "");
    assert_eq!(user.click("Redo").text(), "naïve café");
    assert_eq!(user.click("Edit > Redo").text(), "naïve caf");
    assert_eq!(user.ctrl(Key::Z).text(), "naïve café");
    assert_eq!(user.ctrl(Key::Y).text(), "naïve caf");
    assert!(!user.is_enabled("Redo"));
}

#[test]
fn cuts_copies_pastes_and_deletes() {
    let mut user = User::typing("ha");
    assert_eq!(user.click("Edit > Select all").selected_text(), "ha");
    assert_eq!(user.click("Edit > Cut").text(), "");
    assert_eq!(user.click("Edit > Paste > Edit > Paste").text(), "haha");
    user.click("Edit > Select all > Edit > Copy");
    assert_eq!(user.click("Edit > Delete").text(), "");
    assert_eq!(user.click("Edit > Paste").text(), "haha");
}

#[test]
fn a_selection_made_with_keys_outlives_the_focus() {
    let mut user = User::typing("loud");
    user.ctrl(Key::A).click("Edit");
    assert_eq!(user.selected_text(), "loud");
    assert_eq!(user.click("Delete").text(), "");
}

#[test]
fn changes_the_case_of_the_word_at_the_caret() {
    let mut user = User::typing("die Straße");
    user.click("Format > Change case > UPPERCASE");
    assert_eq!(user.text(), "die STRASSE");
    user.click("Format > Change case > lowercase");
    assert_eq!(user.text(), "die strasse");
}

#[test]
fn inserts_at_the_caret() {
    let mut user = User::new();
    user.click("Insert > Symbol > Copyright ©")
        .click("Insert > Symbol > Dash —")
        .click("Insert > File name")
        .click("Insert > Bullet");
    assert_eq!(user.text(), "• ©—Untitled.txt");
    assert!(user.click("Insert > Page break").sees("Pages: 2"));
}

#[test]
fn typing_does_not_reach_behind_a_dialog() {
    let mut user = User::typing("a");
    assert_eq!(user.ctrl(Key::P).type_text("b").text(), "a");
}

// Generated tests report the last two steps of these as blocked: they do not find such a beginning.

#[test]
fn typing_that_changes_nothing_keeps_what_was_undone() {
    let mut user = User::typing("a");
    user.click("Insert > Bullet > Undo > Document");
    user.ctrl(Key::A).type_text("a");
    assert_eq!(user.click("Redo").text(), "• a");
}

#[test]
fn inserting_an_empty_file_keeps_what_was_undone() {
    let mut user = User::new();
    user.click("File > Save as… > Save > Insert > Bullet > Undo");
    user.click("Open > Untitled.txt > Insert at the cursor > Open");
    assert_eq!(user.click("Redo").text(), "• ");
}
