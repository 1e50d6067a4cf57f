//! Plain snapshots and frames, against egui itself.

use egui::{Context, Id, Modal, Window};
use egui_kittest::Harness;

use super::{Checks, Gui, print};
use crate::input::{self, Button, Point, Snapshot, common_keys};

crate::prelude!();

fn gui(draw: fn(&mut egui::Ui)) -> (Box<dyn Gui>, Context) {
    let harness = Harness::new_ui(draw);
    let (context, invariant) = (harness.ctx.clone(), |(): &()| Ok::<_, String>(()));
    let checks = Checks {
        names: true,
        glyphs: true,
    };
    (
        __eventcov::Kittest::boxed(harness, "unused".as_ref(), invariant, checks),
        context,
    )
}

fn snapshot(gui: &dyn Gui) -> Snapshot {
    Snapshot::new(gui.read(true), |_, _| false)
}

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

#[test]
fn a_snapshot_agrees_with_egui_on_the_layer_under_each_point() {
    for draw in [windows, modal] {
        let (gui, context) = gui(draw);
        let snapshot = snapshot(&*gui);
        for (x, y) in (0..900_u16).map(|it| (f32::from(it % 30 * 15), f32::from(it / 30 * 11))) {
            let layer = snapshot.layer_at(Point(x, y)).map(|it| it.id);
            let expected = context.layer_id_at(pos2(x, y)).map(|it| it.id.value());
            assert_eq!(layer, expected, "at {x}, {y}");
        }
    }
}

#[test]
fn a_text_behind_a_modal_is_said_but_is_no_target() {
    let pass = gui(modal).0.read(true);
    assert_eq!(
        Vec::from_iter(pass.texts().into_iter().map(|it| it.text)),
        ["OK"]
    );
    assert!(pass.says().contains(&"Inside".to_owned()));
}

#[test]
fn frames_are_printed_as_calls_of_kittest_unless_events_share_one() {
    use input::{Event, Modifiers};
    let (gui, _) = gui(|ui| _ = [ui.button("Same"), ui.button("Same")]);
    let mut buttons = snapshot(&*gui).widgets;
    buttons.retain(|widget| widget.label.as_deref() == Some("Same"));
    let at = buttons[1].rect().centre();
    let button = |is_down| {
        vec![Event::Button(
            at,
            Button::Primary,
            is_down,
            Modifiers::none(),
        )]
    };
    let key = |is_down| vec![Event::Key("+".to_owned(), Modifiers::Command, is_down)];
    let frames = [
        vec![Event::Move(at)],
        button(true),
        button(false),
        vec![Event::Copy, Event::Cut],
        vec![Event::Modifiers(Modifiers::Command)],
        key(true),
        key(false),
        vec![Event::Modifiers(Modifiers::none())],
    ];
    let code = r#"harness.get_all_by_role_and_label(Role::Button, "Same").nth(1).unwrap().click();
harness.step();
harness.input_mut().events.push(Event::Copy);
harness.input_mut().events.push(Event::Cut);
harness.step();
harness.key_press_modifiers(Modifiers::COMMAND, Key::Plus);"#;
    assert_eq!(
        print::frames(&*gui, &frames, &[buttons[1].spot(at)]).join("\n"),
        code
    );
}

#[test]
fn what_comes_four_times_is_printed_as_a_loop() {
    let steps = format!(
        "{}{}",
        "a harness.run ".repeat(3),
        "b c harness.run ".repeat(40)
    );
    let lines = Vec::from_iter(steps.split_whitespace().map(str::to_owned));
    let looped = print::with_loops(&lines).join(" ").replace("    ", "");
    assert_eq!(
        looped,
        "a harness.run ".repeat(3) + "for _ in 0..40 { b c harness.run }"
    );
}

#[test]
fn keys_are_named_as_people_write_them() {
    let (gui, _) = gui(|_| {});
    let common = common_keys();
    let common = common
        .iter()
        .map(|it| eventcov_protocol::Chord::parse(it).key);
    for name in common.chain(["arrowleft", "Plus"]) {
        assert!(gui.key(name).is_some(), "{name}");
    }
    assert_eq!([gui.key(""), gui.key("Hyper+A")], [None, None]);
}
