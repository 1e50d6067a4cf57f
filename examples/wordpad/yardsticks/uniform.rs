//! For the `explore_faults` benchmark: `uniform STEPS WALKS` uses controls uniformly at random, and
//! prints the step and the message of each failure, the first time that a walk meets it.
//!
//! It has the explorer's gestures, keys and length of a run, and lacks only its preferences.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};

use egui::accesskit::{Role, TreeId};
use egui::{Event, Key, Modifiers, Order, PointerButton, Pos2, WidgetRect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::NodeT;
use fastrand::Rng;
use wordpad::Wordpad;

const STEPS_PER_RUN: u64 = 100;
const TEXTS: [&str; 4] = ["a", "Two words", "12", "é"];
const SHORTCUTS: [Key; 8] = [
    Key::N,
    Key::O,
    Key::S,
    Key::P,
    Key::F,
    Key::H,
    Key::Y,
    Key::Z,
];

type Editor = Harness<'static, Wordpad>;

fn main() {
    let numbers: Vec<u64> = std::env::args()
        .filter_map(|arg| arg.parse().ok())
        .collect();
    let [steps, walks] = numbers[..] else {
        panic!("usage: uniform STEPS WALKS");
    };
    panic::set_hook(Box::new(|_| {}));
    std::thread::scope(|scope| {
        for seed in 0..walks {
            scope.spawn(move || walk(seed, steps));
        }
    });
}

fn walk(seed: u64, steps: u64) {
    let (mut rng, mut step, mut met) = (Rng::with_seed(seed), 0, BTreeSet::new());
    while step < steps {
        let folder = tempfile::tempdir().unwrap();
        let wordpad = Wordpad::with_samples(folder.path()).unwrap();
        let mut editor = Harness::new_ui_state(|ui, app| app.ui(ui), wordpad);
        for _ in 0..STEPS_PER_RUN.min(steps - step) {
            step += 1;
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| act(&mut editor, &mut rng)));
            let failure = match &outcome {
                Ok(()) => editor.state().check_invariants().err(),
                Err(panic) => Some(
                    panic
                        .downcast_ref::<&str>()
                        .unwrap_or(&"a panic")
                        .to_string(),
                ),
            };
            if let Some(message) = failure.filter(|message| met.insert(message.clone())) {
                println!("failure {step} {message}");
            }
            // A run goes on past a broken invariant, or the commonest fault would hide the others.
            if outcome.is_err() {
                break;
            }
        }
    }
}

/// Uses one control. The shortcuts together count as one more.
fn act(editor: &mut Editor, rng: &mut Rng) {
    let controls = controls(editor);
    match controls.get(rng.usize(..=controls.len())) {
        None => editor.key_press_modifiers(Modifiers::COMMAND, rng.choice(SHORTCUTS).unwrap()),
        Some(&(widget, role @ (Role::TextInput | Role::MultilineTextInput))) => {
            click(editor, widget.interact_rect.center());
            if role == Role::TextInput {
                editor.key_press_modifiers(Modifiers::COMMAND, Key::A);
            }
            editor.event(Event::Text(rng.choice(TEXTS).unwrap().to_owned()));
        }
        Some((widget, _)) if widget.sense.senses_drag() => {
            let from = widget.interact_rect.center();
            let reach = f32::from(rng.i8(12..48)) * if rng.bool() { 1.0 } else { -1.0 };
            let to = from + vec2(reach, 0.0);
            editor.hover_at(from);
            editor.drag_at(from);
            editor.hover_at(to);
            editor.drop_at(to);
        }
        Some((widget, _)) => click(editor, widget.interact_rect.center()),
    }
    editor.run_ok();
}

fn click(editor: &Editor, pos: Pos2) {
    editor.hover_at(pos);
    for pressed in [true, false] {
        editor.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
}

/// The enabled controls that the pointer can hit, in the order of the screen.
fn controls(editor: &Editor) -> Vec<(WidgetRect, Role)> {
    let context = &editor.ctx;
    let mut widgets: Vec<WidgetRect> = context.viewport(|viewport| {
        let layers = viewport.prev_pass.widgets.layers();
        layers.flat_map(|(_, widgets)| widgets).copied().collect()
    });
    widgets.retain(|widget| {
        let (layer, top) = (
            widget.layer_id,
            context.layer_id_at(widget.interact_rect.center()),
        );
        widget.enabled
            && widget.sense.interactive()
            && widget.interact_rect.is_positive()
            && context.memory(|memory| memory.allows_interaction(layer))
            && top.is_none_or(|top| top == layer || top.order == Order::Background)
    });
    widgets.sort_by_key(|widget| (widget.rect.top() as i32, widget.rect.left() as i32));
    let tree = editor.root().accesskit_node().tree_state;
    let with_role = |widget: WidgetRect| {
        let node = tree.node_by_tree_local_id(widget.id.accesskit_id(), TreeId::ROOT)?;
        // Backdrops, frames and scroll bars are not controls.
        let is_control = node.label().is_some()
            && !matches!(
                node.role(),
                Role::Window | Role::Dialog | Role::TitleBar | Role::ScrollBar
            );
        is_control.then_some((widget, node.role()))
    };
    widgets.into_iter().filter_map(with_role).collect()
}
