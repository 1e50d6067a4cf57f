//! Plain snapshots and frames, against egui itself.

use egui::{Context, Id, Modal, Window, pos2};
use egui_kittest::Harness;

use super::Kittest;
use crate::input::{Button, Event, Gui, Modifiers, Point, common_keys};

fn gui(draw: fn(&mut egui::Ui)) -> (impl Gui, Context) {
    let harness = Harness::new_ui(draw);
    let (context, invariant) = (harness.ctx.clone(), |(): &()| Ok::<_, String>(()));
    (Kittest { harness, invariant }, context)
}

#[test]
fn a_snapshot_agrees_with_egui_on_the_layer_under_each_point() {
    fn windows(ui: &mut egui::Ui) {
        for (title, at) in [("Back", 20.0), ("Front", 50.0), ("Ghost", 80.0)] {
            let window = Window::new(title).default_pos([at, at]);
            (window.interactable(title != "Ghost")).show(ui.ctx(), |ui| ui.button("Inside"));
        }
    }
    fn modal(ui: &mut egui::Ui) {
        windows(ui);
        Modal::new(Id::unique("modal")).show(ui.ctx(), |ui| ui.button("OK"));
    }
    for draw in [windows, modal] {
        let (gui, context) = gui(draw);
        let snapshot = gui.snapshot();
        for (x, y) in (0..900_u16).map(|it| (f32::from(it % 30 * 15), f32::from(it / 30 * 11))) {
            let layer = snapshot.layer_at(Point(x, y)).map(|it| it.id);
            let expected = context.layer_id_at(pos2(x, y)).map(|it| it.id.value());
            assert_eq!(layer, expected, "at {x}, {y}");
        }
    }
}

#[test]
fn frames_are_printed_as_calls_of_kittest_unless_events_share_one() {
    let (gui, _) = gui(|ui| _ = [ui.button("Same"), ui.button("Same")]);
    let mut buttons = gui.snapshot().widgets;
    buttons.retain(|widget| widget.label.as_deref() == Some("Same"));
    let second = buttons[1].id();
    let at = gui.centre_of(second).unwrap();
    let button = |is_down| vec![Event::Button(at, Button::Primary, is_down)];
    let key = |is_down| vec![Event::Key("+".to_owned(), Modifiers::Command, is_down)];
    let frames = [
        vec![Event::MoveOnto(at, second)],
        button(true),
        button(false),
        vec![Event::Copy, Event::Cut],
        vec![Event::Modifiers(Modifiers::Command)],
        key(true),
        key(false),
        vec![Event::Modifiers(Modifiers::Keys(Default::default()))],
    ];
    let code = r#"harness.get_all_by_role_and_label(Role::Button, "Same").nth(1).unwrap().click();
harness.step();
harness.input_mut().events.push(Event::Copy);
harness.input_mut().events.push(Event::Cut);
harness.step();
harness.key_press_modifiers(Modifiers::COMMAND, Key::Plus);"#;
    assert_eq!(gui.code(&frames).join("\n"), code);
}

#[test]
fn keys_are_named_as_people_write_them() {
    let (gui, _) = gui(|_| {});
    let common = common_keys();
    let common = common
        .iter()
        .map(|it| eventcov_protocol::Chord::parse(it).key);
    for name in common.chain(["arrowleft", "Plus"]) {
        assert!(gui.has_key(name), "{name}");
    }
    assert!(!gui.has_key("") && !gui.has_key("Hyper+A"));
}
