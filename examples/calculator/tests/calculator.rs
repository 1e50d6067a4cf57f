//! Drives the calculator with real clicks and keys.

use calculator::Calculator;
use egui::accesskit::Role;
use egui::{Event, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

type App = Harness<'static, Calculator>;

fn calculator() -> App {
    Harness::builder()
        .with_size([320.0, 480.0])
        .build_ui_state(|ui, app| app.ui(ui), Calculator::default())
}

fn display(app: &App) -> String {
    let reading = app.get_all_by_role(Role::Label).last();
    reading.and_then(|label| label.value()).expect("a display")
}

/// What a new calculator shows after a click on each of the keys.
fn after(keys: &str) -> String {
    let mut app = calculator();
    for key in keys.split(' ') {
        app.get_by_role_and_label(Role::Button, key).click();
        app.run();
    }
    display(&app)
}

#[test]
fn every_key_works_alone() {
    for digit in ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"] {
        assert_eq!(after(digit), digit);
    }
    for key in ["C", "DEL", "%", "±", "√", "x²", "÷", "×", "−", "+", "="] {
        assert_eq!(after(key), "0", "after {key}");
    }
    assert_eq!(after("."), "0.");
    assert_eq!(after("log"), "Out of range");
}

#[test]
fn does_arithmetic_from_left_to_right() {
    assert_eq!(after("1 2 + 3 0 ="), "42");
    assert_eq!(after("5 − 8 ="), "-3");
    assert_eq!(after("2 + 4 × 7 ="), "42");
    assert_eq!(after("9 + ÷ 4 ="), "2.25");
}

#[test]
fn rounds_to_the_display() {
    assert_eq!(after(". 1 + . 2 ="), "0.3");
    assert_eq!(after("2 ÷ 3 ="), "0.66666666667");
    assert_eq!(after("1 0 x² x² x² x²"), "1.000000e16");
}

#[test]
fn applies_functions_to_the_operand() {
    assert_eq!(after("1 0 0 0 log"), "3");
    assert_eq!(after("1 + 8 1 √ ="), "10");
    assert_eq!(after("6 0 × 5 % ="), "3");
    assert_eq!(after("4 ± √"), "Out of range");
}

#[test]
fn corrects_typing() {
    assert_eq!(after("1 . 2 . 3 DEL"), "1.2");
    assert_eq!(after("7 + 1 C 2 ="), "2");
}

#[test]
fn recovers_from_a_division_by_zero() {
    assert_eq!(after("8 ÷ 0 ="), "Division by zero");
    assert_eq!(after("8 ÷ 0 = 6 + 1 ="), "7");
}

#[test]
fn takes_the_keyboard() {
    let mut app = calculator();
    for key in "6*79".chars() {
        app.event(Event::Text(key.into()));
    }
    app.key_press(Key::Backspace);
    app.key_press(Key::Enter);
    app.run();
    assert_eq!(display(&app), "42");
    app.key_press(Key::Escape);
    app.run();
    assert_eq!(display(&app), "0");
}

/// The only test that `--features seeded-fault` fails.
#[test]
fn log_keeps_a_division_by_zero() {
    assert_eq!(after("÷ 0 = log"), "Division by zero");
}
