//! One test per seeded fault, named after its feature. Each fault fails its own test and no other.

use egui::Key;

use crate::user::User;

#[test]
fn stale_dialog() {
    let mut user = User::with_samples();
    user.click("Edit > Select all > Print > Selection > Print");
    assert!(user.click("New > Print").is_on("All"));
}

#[test]
fn undo_replace() {
    let mut user = User::typing("short");
    user.ctrl(Key::H).fill("Replace with", "much longer");
    assert_eq!(user.click("Replace all > Undo").text(), "short");
}

#[test]
fn cancel_applies() {
    let mut user = User::new();
    user.click("File > Page setup… > Printer… > Condensed type > OK > Cancel");
    assert!(
        user.click("File > Page setup… > Printer…")
            .is_on("Standard type")
    );
}

#[test]
fn drag() {
    let mut user = User::new();
    user.click("File > Page setup… > Landscape > OK")
        .drag("Left margin", 400.0);
    assert!(
        user.click("File > Page setup…")
            .sees("42 lines of 81 characters")
    );
}

#[test]
fn modal_shortcut() {
    let mut user = User::typing("kept");
    assert_eq!(user.click("Print").ctrl(Key::Z).text(), "kept");
}
