//! Times the planner on large models.
//!
//! `cargo bench --bench planning` fails if any takes longer than its limit.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use eventcov_model::plan::plan;
use eventcov_model::{Criteria, EventEntry, Flow, Kind, Model, ModelFile};
use fastrand::Rng;

fn main() -> ExitCode {
    let within_limits = [
        timed("pairs of 500 plain events", 10, || {
            plan_pairs(one_component(0), 1)
        }),
        timed("pairs of 500 events, half of them in menus", 10, || {
            plan_pairs(one_component(25), 1)
        }),
        timed("one in 300 of those pairs", 10, || {
            plan_pairs(one_component(25), 300)
        }),
        timed(
            "pairs of 200 nested dialogs with shared openers",
            10,
            || plan_pairs(nested_dialogs(), 1),
        ),
    ];
    ExitCode::from(u8::from(within_limits.contains(&false)))
}

fn timed(name: &str, limit_seconds: u64, work: impl FnOnce() -> String) -> bool {
    let started = Instant::now();
    let result = work();
    let time = started.elapsed();
    println!(
        "{name}: {:.2} s (limit {limit_seconds} s); {result}",
        time.as_secs_f64()
    );
    time < Duration::from_secs(limit_seconds)
}

fn plan_pairs(file: ModelFile, one_in: usize) -> String {
    let model = Model::new(file).expect("the model is sound");
    let flow = Flow::new(&model, &Criteria::default()).expect("the criteria are sound");
    let mut random = Rng::with_seed(1);
    let pairs: Vec<_> = flow
        .sequences(2)
        .filter(|_| random.usize(..one_in) == 0)
        .collect();
    let plan = plan(&flow, &pairs, None).expect("it is within the limits");
    assert!(plan.unreachable.is_empty());
    let steps: usize = plan.tests.iter().map(Vec::len).sum();
    format!(
        "pairs {}, steps {steps}, tests {}",
        pairs.len(),
        plan.tests.len()
    )
}

/// Each menu holds ten of the 500 events.
fn one_component(menus: usize) -> ModelFile {
    let event = |number: usize| {
        let kind = if number < menus {
            Kind::MenuOpen
        } else {
            Kind::SystemInteraction
        };
        let within = (menus..11 * menus)
            .contains(&number)
            .then(|| (number % menus).to_string());
        EventEntry {
            within,
            ..EventEntry::new(number.to_string(), "Main", kind)
        }
    };
    ModelFile {
        events: (0..500).map(event).collect(),
        ..ModelFile::new("Main")
    }
}

/// Each dialog opens the next two, so the stacks grow like the Fibonacci numbers.
fn nested_dialogs() -> ModelFile {
    let mut file = ModelFile::new("0");
    for dialog in 0..=200 {
        let event = |name: &str, kind| {
            EventEntry::new(format!("{dialog}.{name}"), dialog.to_string(), kind)
        };
        file.events.extend([
            event("edit", Kind::SystemInteraction),
            event("close", Kind::Termination),
        ]);
        for next in (dialog + 1..=200).take(2).map(|next| next.to_string()) {
            file.events.push(EventEntry {
                opens: Some(next.clone()),
                ..event(&next, Kind::RestrictedFocus)
            });
        }
    }
    file
}
