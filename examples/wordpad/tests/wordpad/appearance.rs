use egui::epaint::{Galley, Shape};
use egui::{Align, FontFamily, FontId};

use crate::user::User;

/// How the document's text was last painted.
fn painted(user: &User) -> &Galley {
    let mut shapes = user.harness.output().shapes.iter();
    let galley = shapes.find_map(|clipped| match &clipped.shape {
        Shape::Text(text) if text.galley.text() == user.text() => Some(&text.galley),
        _ => None,
    });
    galley.expect("the text is painted")
}

#[test]
fn the_font_dialog_applies_only_on_ok() {
    let mut user = User::typing("sample");
    user.click("Format > Font… > Italic > Cancel");
    user.click("Format > Font… > Monospace > Strikeout > Red > OK");
    let format = &painted(&user).job.sections[0].format;
    assert_eq!(format.font_id, FontId::new(16.0, FontFamily::Monospace));
    assert!(!format.italics && !format.strikethrough.is_empty());
    assert!(format.color.r() > 2 * format.color.b());
}

#[test]
fn the_toolbar_and_the_font_dialog_agree() {
    let mut user = User::new();
    user.click("Italic > Underline > Format > Font…");
    assert!(user.is_on("Italic") && user.is_on("Underline"));
    user.click("Underline > OK");
    assert!(user.is_on("Italic") && !user.is_on("Underline"));
}

#[test]
fn aligns_and_zooms_the_text() {
    let mut user = User::typing("sample");
    user.click("Format > Align > Centre > View > Zoom > Zoom in");
    assert_eq!(painted(&user).job.halign, Align::Center);
    assert_eq!(painted(&user).job.sections[0].format.font_id.size, 20.0);
    assert!(user.click("View > Zoom > Actual size").sees("100%"));
    assert!(user.click("View > Zoom > Zoom out").sees("75%"));
}

#[test]
fn hides_each_bar() {
    let mut user = User::new();
    for (bar, part) in [
        ("Toolbar", "Italic"),
        ("Ruler", "Left margin"),
        ("Status bar", "Words"),
    ] {
        assert!(user.sees(part));
        assert!(!user.click("View").click(bar).sees(part));
    }
}

#[test]
fn shows_what_it_is() {
    let mut user = User::new();
    assert!(
        user.click("Help > About Wordpad")
            .sees("A small text editor")
    );
    assert!(!user.click("OK").sees("A small text editor"));
}
