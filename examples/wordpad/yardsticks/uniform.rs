//! For the `explore_faults` benchmark: `uniform STEPS WALKS` clicks enabled controls uniformly at
//! random, and prints the walk, the step and the message of each failure.

use std::panic::{self, AssertUnwindSafe};

use egui::accesskit::{Action, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable, by};
use wordpad::Wordpad;

/// As many as the explorer takes between two starts.
const STEPS_PER_RUN: u64 = 100;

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
    let (mut rng, mut step) = (fastrand::Rng::with_seed(seed), 0);
    while step < steps {
        let folder = tempfile::tempdir().unwrap();
        let wordpad = Wordpad::with_samples(folder.path()).unwrap();
        let mut harness = Harness::new_ui_state(|ui, app| app.ui(ui), wordpad);
        for _ in 0..STEPS_PER_RUN.min(steps - step) {
            step += 1;
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| click(&mut harness, &mut rng)));
            let message = |panic: Box<dyn std::any::Any + Send>| {
                Err(panic
                    .downcast_ref::<&str>()
                    .map_or("a panic", |text| text)
                    .to_owned())
            };
            if let Err(message) = outcome.unwrap_or_else(message) {
                println!("failure {seed} {step} {message}");
                break;
            }
        }
    }
}

fn click(harness: &mut Harness<'_, Wordpad>, rng: &mut fastrand::Rng) -> Result<(), String> {
    // A click behind a dialog would only cancel it.
    let dialog = harness.query_all_by_role(Role::Dialog).last();
    let clickable = by().predicate(|node| {
        node.data().supports_action(Action::Click) && !node.is_disabled() && node.has_bounds()
    });
    let controls: Vec<_> = dialog
        .unwrap_or(harness.root())
        .query_all(clickable)
        .collect();
    let controls = controls
        .iter()
        .filter(|node| node.accesskit_node().role() != Role::GenericContainer);
    if let Some(control) = rng.choice(controls.collect::<Vec<_>>()) {
        control.click();
    }
    harness.run_ok();
    harness.state().check_invariants()
}
