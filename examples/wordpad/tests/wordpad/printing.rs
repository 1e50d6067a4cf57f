use egui::Key;

use crate::user::User;

fn with_two_pages() -> User {
    let mut user = User::typing("one");
    user.click("Insert > Page break").write("two");
    user
}

#[test]
fn prints_copies_collated_or_not() {
    let mut user = with_two_pages();
    user.click("File > Print…")
        .fill("Copies", "2")
        .click("Print");
    assert_eq!(
        user.file("Printout.txt"),
        "one\n\u{c}two\n\u{c}one\n\u{c}two\n"
    );
    user.click("Print > Collate > Print");
    assert_eq!(
        user.file("Printout 2.txt"),
        "one\n\u{c}one\n\u{c}two\n\u{c}two\n"
    );
}

#[test]
fn prints_a_range_of_pages() {
    let mut user = with_two_pages();
    user.ctrl(Key::P).click("Pages").fill("from", "2");
    assert!(!user.is_enabled("Print"));
    user.fill("to", "2").fill("Output name", "Last");
    user.click("Page numbers > Print");
    assert_eq!(user.file("Last.txt"), "two\nPage 2\n");
}

#[test]
fn prints_the_selection() {
    let mut user = User::typing("only this");
    user.click("Format > Change case > UPPERCASE > Print > Selection > Print");
    assert_eq!(user.file("Printout.txt"), "THIS\n");
}

#[test]
fn properties_shape_the_printout() {
    let mut user = with_two_pages();
    user.click("Print > Properties…").fill("Stamp", "DRAFT");
    user.click("Title > Line numbers > Double spacing > Dashed line > Last page first");
    user.click("OK > Print");
    let page = |text| format!("*** DRAFT ***\nUntitled.txt\n 1 {text}\n\n");
    let expected = format!("{}{}\n{}", page("two"), "-".repeat(66), page("one"));
    assert_eq!(user.file("Printout.txt"), expected);
}

#[test]
fn properties_can_be_cancelled_or_reset() {
    let mut user = User::typing("plain");
    user.click("Print > Properties… > Border")
        .press(Key::Escape);
    assert!(!user.click("Properties…").is_on("Border"));
    user.click("Title > Restore defaults > OK > Print");
    assert_eq!(user.file("Printout.txt"), "plain\n");
}

#[test]
fn page_setup_decides_where_lines_wrap() {
    let mut user = User::typing(&"word ".repeat(20));
    user.click("File > Page setup… > Letter");
    user.fill("Left", "70")
        .fill("Right", "70")
        .fill("Top", "50");
    assert!(user.sees("50 lines of 29 characters"));
    user.click("Printer… > Condensed type > OK > OK > Print > Print");
    let line = ["word"; 10].join(" ");
    assert_eq!(user.file("Printout.txt"), format!("{line}\n{line} \n"));
}

#[test]
fn the_ruler_moves_the_margins() {
    let mut user = User::new();
    user.drag("Left margin", 93.0).drag("Right margin", -400.0);
    assert!(
        user.click("File > Page setup…")
            .sees("63 lines of 35 characters")
    );
}
