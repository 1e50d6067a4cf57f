//! The display and the keys.

use egui::{Align, Button, CentralPanel, Color32, Event, Frame, Key, Layout, RichText, Ui, Vec2};

use crate::Calculator;
use crate::arithmetic::rounded;

const KEYS: [[&str; 4]; 6] = [
    ["C", "DEL", "%", "±"],
    ["log", "√", "x²", "÷"],
    ["7", "8", "9", "×"],
    ["4", "5", "6", "−"],
    ["1", "2", "3", "+"],
    ["0", ".", "=", ""],
];
const GAP: f32 = 8.0;

pub(crate) fn show(ui: &mut Ui, calculator: &mut Calculator) {
    keyboard(ui, calculator);
    let case = Frame::new().fill(Color32::from_rgb(24, 26, 32));
    CentralPanel::default()
        .frame(case.inner_margin(14))
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            display(ui, calculator);
            keys(ui, calculator);
        });
}

fn press(calculator: &mut Calculator, key: &str) {
    match key {
        "C" => calculator.clear(),
        "DEL" => calculator.delete(),
        "%" => calculator.percent(),
        "±" => calculator.negate(),
        "log" => calculator.log(),
        "√" => calculator.square_root(),
        "x²" => calculator.square(),
        "÷" | "/" => calculator.divide(),
        "×" | "*" => calculator.multiply(),
        "−" | "-" => calculator.subtract(),
        "+" => calculator.add(),
        "=" => calculator.equals(),
        "." | "," => calculator.point(),
        _ => {
            if let Ok(digit @ '0'..='9') = key.parse() {
                calculator.digit(digit);
            }
        }
    }
}

fn display(ui: &mut Ui, calculator: &Calculator) {
    let pending = calculator
        .pending
        .map_or(String::new(), |(left, operator)| {
            format!("{} {}", rounded(left), operator.symbol())
        });
    let reading = RichText::new(calculator.reading.to_string());
    ui.with_layout(Layout::top_down(Align::Max), |ui| {
        ui.label(RichText::new(pending).size(17.0).color(Color32::GRAY));
        ui.label(reading.size(36.0).color(Color32::WHITE));
    });
    ui.add_space(GAP);
}

#[eventcov::handler(forwards)]
fn keys(ui: &mut Ui, calculator: &mut Calculator) {
    let cell = (ui.available_size() + Vec2::splat(GAP)) / Vec2::new(4.0, 6.0);
    for row in KEYS {
        ui.horizontal(|ui| {
            for key in row.into_iter().filter(|key| !key.is_empty()) {
                let columns = if key == "=" { 2.0 } else { 1.0 };
                let size = cell * Vec2::new(columns, 1.0) - Vec2::splat(GAP);
                let label = RichText::new(key).size(21.0).color(Color32::WHITE);
                let button = Button::new(label).fill(colour(key)).corner_radius(10);
                if ui.add_sized(size, button).clicked() {
                    press(calculator, key);
                }
            }
        });
    }
}

#[eventcov::handler(forwards)]
fn keyboard(ui: &Ui, calculator: &mut Calculator) {
    // Enter belongs to the key that has the focus, if one has.
    let focused = ui.memory(|memory| memory.focused().is_some());
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::Text(text) => press(calculator, &text),
            Event::Key {
                key, pressed: true, ..
            } => match key {
                Key::Enter if !focused => calculator.equals(),
                Key::Backspace => calculator.delete(),
                Key::Escape => calculator.clear(),
                _ => {}
            },
            _ => {}
        }
    }
}

fn colour(key: &str) -> Color32 {
    match key {
        "=" => Color32::from_rgb(214, 108, 24),
        "÷" | "×" | "−" | "+" => Color32::from_rgb(52, 92, 160),
        "C" | "DEL" | "%" | "±" | "log" | "√" | "x²" => Color32::from_rgb(42, 46, 56),
        _ => Color32::from_rgb(64, 69, 82),
    }
}
