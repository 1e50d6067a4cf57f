use egui::Key;

use crate::user::User;

#[test]
fn finds_each_match_and_wraps_around() {
    let mut user = User::typing("Cat, cat, concatenate");
    user.click("Edit > Find…").fill("Find what", "cat");
    assert_eq!(user.click("Find next").selected_text(), "Cat");
    assert!(user.click("Find next").sees("Match 2 of 3"));
    assert!(user.click("Whole word > Find next").sees("Match 1 of 2"));
    assert!(user.click("Match case > Find next").sees("Match 1 of 1"));
    assert!(!user.click("Close").sees("Find next"));
}

#[test]
fn the_document_stays_editable_beside_find() {
    let mut user = User::typing("one");
    user.click("Find").write(" one");
    assert!(user.click("Find next").sees("Match 1 of 2"));
    user.fill("Find what", "two");
    assert!(user.click("Find next").sees("No matches"));
}

#[test]
fn the_title_bar_closes_find() {
    let mut user = User::new();
    assert!(!user.ctrl(Key::F).is_enabled("Find next"));
    assert!(!user.click("Close window").sees("Find next"));
}

#[test]
fn replaces_one_match_and_then_the_rest() {
    let mut user = User::typing("red, Red, reddish, red");
    user.click("Edit > Replace…").fill("Replace with", "blue");
    assert_eq!(user.click("Replace next").text(), "blue, Red, reddish, red");
    user.click("Match case > Whole word > Replace all");
    assert_eq!(user.text(), "blue, Red, reddish, blue");
    assert!(!user.click("Close").sees("Replace all"));
}

#[test]
fn find_takes_the_keyboard_from_the_document() {
    let mut user = User::new();
    user.type_text("a b ").ctrl(Key::F).type_text("b");
    assert_eq!(user.text(), "a b ");
    assert_eq!(user.click("Find next").selected_text(), "b");
}
